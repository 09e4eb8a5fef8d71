/* Times each job through libbrook's public API, beside the peers that were built, and checks every
   result. Usage: bench PEER.so... [WORD...], where the words select jobs by title. */
#include "clock.h"
#include "data.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_PEERS = 8, MAX_RUNNERS = 8, ROUNDS = 3, MOST_RUNS = 9 };
static const double SECONDS_PER_ROUND = 0.15;

static const double PEER_SUM_SLACK = 3e4;

/* Brook, if there is no entry. */
typedef struct {
    const Peer *peer;
    const Entry *entry;
    Arguments arguments;
    Streams streams;
    double times[ROUNDS * MOST_RUNS], median;
    size_t runs;
    bool is_right;
} Runner;

typedef struct {
    const Peer *peers[MAX_PEERS];
    size_t peer_count;
    bool is_gpu, any_wrong;
    double log_ratios;
    unsigned ratio_count, misses;
} Bench;

static double run_once(const Job *job, Runner *runner)
{
    double start = now();
    if (runner->entry)
        runner->entry->run(&runner->arguments);
    else if (job->run(&runner->streams, runner->arguments.size) != BRT_OK ||
             brt_finish_device(brt_current_device()) != BRT_OK)
        runner->is_right = false;
    return now() - start;
}

static void set_up_brook(const Data *data, Runner *runner)
{
    const Job *job = data->job;
    Streams *streams = &runner->streams;
    streams->host = &runner->arguments;
    for (int i = 0; i < MAX_INPUTS; i++)
        if ((streams->in[i] = stream_for(job->in[i], data->host.size)))
            brt_upload(streams->in[i], data->host.host_in[i]);
    for (int i = 0; i < job->work_count; i++)
        streams->work[i] = stream_for(job->in[0], data->host.size);
    streams->out = stream_for(job->out, data->host.size);
    brt_upload(streams->out, data->host.host_out);
}

static void *peer_array(const Peer *peer, size_t bytes)
{
    return peer->allocate ? peer->allocate(bytes + 1) : allocate(bytes);
}

static void *peer_copy(const Peer *peer, void *host, size_t bytes)
{
    if (!peer->allocate)
        return host;
    void *memory = peer_array(peer, bytes);
    if (bytes)
        peer->upload(memory, host, bytes);
    return memory;
}

static void set_up_peer(const Data *data, Runner *runner, bool is_copy)
{
    Arguments *arguments = &runner->arguments;
    if (is_copy) {
        arguments->in[0] = peer_array(runner->peer, data->host.moved_bytes / 2);
        arguments->out = peer_array(runner->peer, data->host.moved_bytes / 2);
        return;
    }
    for (int i = 0; i < MAX_INPUTS; i++)
        arguments->in[i] = peer_copy(runner->peer, arguments->host_in[i], data->in_bytes[i]);
    for (int i = 0; i < data->job->work_count; i++)
        arguments->work[i] = peer_array(runner->peer, data->in_bytes[0]);
    arguments->out = peer_copy(runner->peer, arguments->host_out, data->out_bytes);
}

/* The first run also builds kernels and touches pages, and is not timed. */
static void set_up_and_check(const Data *data, Runner *runner)
{
    const Job *job = data->job;
    bool is_copy = runner->entry && strcmp(runner->entry->job, COPY_JOB) == 0;
    runner->arguments = data->host;
    runner->is_right = true;
    reset_output(data);
    if (runner->entry)
        set_up_peer(data, runner, is_copy);
    else
        set_up_brook(data, runner);
    run_once(job, runner);
    if (is_copy)
        return;
    if (!(job->traits & RESULT_ON_HOST) && !runner->entry)
        brt_download(runner->streams.out, data->host.host_out);
    else if (!(job->traits & RESULT_ON_HOST) && runner->peer->download)
        runner->peer->download(data->host.host_out, runner->arguments.out, data->out_bytes);
    runner->is_right &=
        output_is_right(data, runner->entry && job->traits & PEER_SUMS ? PEER_SUM_SLACK : 1);
}

static void release_array(const Runner *runner, brt_stream *stream, void *memory, const void *host)
{
    brt_release(stream);
    if (memory && memory != host)
        (runner->peer->release ? runner->peer->release : free)(memory);
}

static void tear_down(const Runner *runner)
{
    const Arguments *arguments = &runner->arguments;
    for (int i = 0; i < MAX_INPUTS; i++)
        release_array(runner, runner->streams.in[i], arguments->in[i], arguments->host_in[i]);
    for (int i = 0; i < MAX_WORK; i++)
        release_array(runner, runner->streams.work[i], arguments->work[i], NULL);
    release_array(runner, runner->streams.out, arguments->out, arguments->host_out);
}

/* Rounds spread each runner over the same stretch of time. The pause lets idle threads of the one
   before stop spinning. */
static void measure(const Job *job, Runner *runners, size_t count)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (Runner *runner = runners; runner < runners + count; runner++) {
            nanosleep(&(struct timespec){0, 30000000}, NULL);
            double spent = 0;
            for (int run = 0; run < MOST_RUNS && spent < SECONDS_PER_ROUND; run++)
                spent += runner->times[runner->runs++] = run_once(job, runner);
        }
    }
    for (Runner *runner = runners; runner < runners + count; runner++)
        runner->median = median(runner->times, runner->runs);
}

static bool is_among(const char *label, const char *labels)
{
    size_t length = strlen(label);
    for (const char *at = labels; at && *at; at = strchr(at, ',') + 1)
        if (strncmp(at, label, length) == 0 && at[length] == ',')
            return true;
    return false;
}

static void report(Bench *bench, const Job *job, const Setting *setting, const Runner *runners,
                   size_t count)
{
    printf("%-26s %9.3f ms%s", job->title, 1e3 * runners[0].median,
           runners[0].is_right ? "" : " WRONG");
    for (const Runner *peer = runners + 1; peer < runners + count; peer++) {
        double ratio = peer->median / runners[0].median;
        printf(" | %s %.2fx%s", peer->entry->label, ratio, peer->is_right ? "" : " WRONG");
        for (const Target *target = setting->targets; target < setting->targets + 2; target++) {
            bool is_fastest = is_among(peer->entry->label, target->labels);
            for (const Runner *other = runners + 1; other < runners + count; other++)
                is_fastest &=
                    !is_among(other->entry->label, target->labels) || other->median >= peer->median;
            if (!is_fastest || target->ratio == 0)
                continue;
            printf(" (%s %.2f)", ratio >= target->ratio ? "meets" : "MISSES", target->ratio);
            bench->misses += ratio < target->ratio;
            if (job->traits & IN_MEAN && target == setting->targets) {
                bench->log_ratios += log(ratio);
                bench->ratio_count++;
            }
        }
    }
    putchar('\n');
    fflush(stdout);
}

/* The peers that a target names; and for the jobs in the mean, all that have the job. */
static size_t find_runners(const Bench *bench, const Job *job, const Setting *setting,
                           Runner *runners)
{
    size_t count = 1;
    for (size_t p = 0; p < bench->peer_count; p++) {
        for (const Entry *entry = bench->peers[p]->entries; entry->job && count < MAX_RUNNERS;
             entry++) {
            bool is_wanted = is_among(entry->label, setting->targets[0].labels) ||
                             is_among(entry->label, setting->targets[1].labels);
            if (strcmp(entry->job, job->name) == 0 ? is_wanted || job->traits & IN_MEAN
                                                   : is_wanted && strcmp(entry->job, COPY_JOB) == 0)
                runners[count++] = (Runner){.peer = bench->peers[p], .entry = entry};
        }
    }
    return count;
}

static void run_job(Bench *bench, const Job *job)
{
    const Setting *setting = bench->is_gpu ? &job->gpu : &job->cpu;
    if (!setting->size.w)
        return;
    Runner runners[MAX_RUNNERS] = {{0}};
    size_t count = find_runners(bench, job, setting, runners);
    Data data = data_new(job, setting->size);
    for (size_t i = 0; i < count; i++)
        set_up_and_check(&data, &runners[i]);
    if (runners[0].is_right) {
        measure(job, runners, count);
        report(bench, job, setting, runners, count);
    } else {
        printf("%-26s WRONG\n", job->title);
    }
    for (size_t i = 0; i < count; i++) {
        bench->any_wrong |= !runners[i].is_right;
        tear_down(&runners[i]);
    }
    data_free(&data);
}

static void load_peer(Bench *bench, const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    const Peer *peer = library ? dlsym(library, "bench_peer") : NULL;
    if (!peer)
        printf("No peer: %s\n", dlerror());
    else if (bench->peer_count < MAX_PEERS &&
             peer->open(bench->is_gpu, brt_device_name(brt_current_device())))
        bench->peers[bench->peer_count++] = peer;
}

int main(int argc, char *argv[])
{
    /* The targets are for the steady state, which a few runs would not reach. */
    setenv("BRT_FUSE", "always", 0);
    brt_stream *probe = brt_stream_1d(BRT_FLOAT, 1);
    brt_status status = brt_error(probe);
    brt_release(probe);
    if (status != BRT_OK)
        return EXIT_FAILURE;
    Bench bench = {.is_gpu = brt_device_is_gpu(brt_current_device())};
    printf("Device: %s\nBrook's median time, then each peer's time over it and the target.\n",
           brt_device_name(brt_current_device()));

    int first_word = 1;
    for (; first_word < argc && strstr(argv[first_word], ".so"); first_word++)
        load_peer(&bench, argv[first_word]);
    for (size_t j = 0; j < JOB_COUNT; j++) {
        bool is_selected = first_word == argc;
        for (int i = first_word; i < argc; i++)
            is_selected |= strstr(JOBS[j].title, argv[i]) != NULL;
        if (is_selected)
            run_job(&bench, &JOBS[j]);
    }
    if (bench.ratio_count)
        printf("Geometric mean of %u compute jobs against the best peer: %.2fx (target 2.00)\n",
               bench.ratio_count, exp(bench.log_ratios / bench.ratio_count));
    printf("%u targets missed; %s\n", bench.misses,
           bench.any_wrong ? "SOME RESULTS ARE WRONG" : "all results are right");
    return bench.any_wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
