/* One call of a kernel on its way to the queue. */
#ifndef BRT_LAUNCH_H
#define BRT_LAUNCH_H

#include "data/stream.h"

typedef struct {
    View view;
    const void *value; /* a constant, or a reduction's variable */
    Storage *scratch;  /* released when the call is queued */
    int64_t unresized[BRT_MAX_RANK];
    int64_t launch_limit; /* see brt_stream */
} Binding;

/* An OpenCL argument, in the first bytes of `value`. A buffer has size 0. */
typedef struct {
    int64_t value;
    uint8_t size;
} Word;

/* They follow the schedule's own. */
typedef struct {
    const Word *words;
    unsigned count;
    size_t moved_bytes;
} FusedArguments;

typedef struct {
    const brt_kernel *kernel;
    brt_device *device;
    Binding *bindings; /* one for each parameter */
    int64_t geometry[BRT_SLOT_BUFFER][BRT_MAX_RANK];
    unsigned rank;  /* of the shape */
    unsigned flags; /* bit set of brt_flag */
    int leader;     /* the parameter that gave the shape, or -1 */
    bool has_own_domain;
    uint64_t suspects; /* of its inputs, and its own watch */
    unsigned watch;    /* one more than its index; 0 if it has none */
    FusedArguments fused;
    uint64_t plan; /* launches with the same number differ only in buffers and constants; or 0 */
} Launch;

/* A schedule built for one device and one set of flags. */
typedef struct Variant Variant;
typedef struct Memo Memo;
struct Variant {
    Variant *next;
    const brt_device *device;
    const brt_schedule *schedule;
    unsigned flags;
    cl_kernel kernel;
    size_t max_group;
    double build_seconds;
    const char *fused_name;
    Memo *memo;
    uint64_t last_plan; /* if that took one OpenCL launch, of these sizes */
    size_t global[3], local[3];
    uint64_t timed_signature; /* of the launch that took `seconds_per_group` */
    double seconds_per_group;
    bool has_arguments;
    unsigned size_count;   /* the packed slots come first */
    uint64_t buffers_gone; /* by then; a new buffer may have the address of one that has gone */
    int64_t arguments[];   /* as last set, to save setting them again */
};

static inline bool brt_writes(const brt_parameter *parameter)
{
    return parameter->role == BRT_ROLE_OUTPUT || parameter->role == BRT_ROLE_SCATTER;
}

static inline bool brt_reads(const brt_parameter *parameter)
{
    return !brt_writes(parameter) || parameter->uses & BRT_USE_READS;
}

/* Whether each instance has an element of its own in it. */
static inline bool brt_is_elementwise(const brt_parameter *parameter)
{
    return parameter->role == BRT_ROLE_INPUT || parameter->role == BRT_ROLE_OUTPUT;
}

/* Whether a fused kernel keeps it in private memory. */
static inline bool brt_has_tile(const brt_kernel *kernel, unsigned index)
{
    return kernel->traits & BRT_TRAIT_REDUCES ? kernel->parameters[index].role == BRT_ROLE_INPUT
                                              : brt_is_elementwise(&kernel->parameters[index]);
}

/* The cursors of a kernel that pushes come last, and are the runtime's to supply. */
static inline unsigned brt_argument_count(const brt_kernel *kernel)
{
    return (kernel->count ? kernel->count : kernel)->parameter_count;
}

/* bind.c */
brt_status brt_bind(Launch *launch, const brt_argument *arguments);

/* Makes the arguments fit to read: good, of the launch's shape, and apart from the outputs. */
brt_status brt_prepare_inputs(Launch *launch);
brt_status brt_require_good_inputs(Launch *launch);
brt_status brt_materialize_inputs(const Launch *launch);

/* Replaces a binding's view by a dense copy of it. */
brt_status brt_bind_copy(Binding *binding);
void brt_release_bindings(const Launch *launch);

/* domain.c. Sets the shape, the origin and the count. `domain` may be NULL. */
brt_status brt_find_domain(Launch *launch, const brt_domain *domain);
brt_status brt_check_positions(const Launch *launch);

/* Moves this thread's pending domain for the kernel, if any, into `domain`. */
brt_status brt_take_next_domain(const brt_kernel *kernel, brt_domain *domain, bool *is_set);

/* map.c. The arguments are bound. */
brt_status brt_run_map(Launch *launch, const brt_domain *domain);

/* A map in steps: the checks and choices, which leave no variant if the domain is empty; the work;
   and the marks. */
brt_status brt_plan_map(Launch *launch, const brt_domain *domain, Variant **variant);
brt_status brt_start_map(Launch *launch, Variant *variant);
void brt_note_outputs(const Launch *launch);

/* choice.c. Sets the flags that go with the schedule. */
const brt_schedule *brt_choose_schedule(Launch *launch);

/* Of the binned arrays that are small enough. Clearing and emptying bins costs a chunk about as
   much as a few instances for each. */
enum { INSTANCES_PER_BIN = 8 };
int64_t brt_bin_count(const Launch *launch);

/* ranges.c. May set BRT_FLAG_INSIDE, and may switch to the tuned kernel. */
brt_status brt_check_ranges(Launch *launch);
bool brt_is_gather(const brt_kernel *kernel, const brt_site *site);

/* arguments.c. A slot's value is in the first bytes of the word. */
int64_t brt_slot_value(const Launch *launch, brt_slot slot);
Word brt_buffer_word(cl_mem memory);
brt_status brt_set_arguments(const Launch *launch, Variant *variant, bool has_same_sizes);

/* grid.c */
bool brt_is_flat(const Launch *launch);
const brt_schedule *brt_find_schedule(const brt_kernel *kernel, brt_plan plan);

/* Whether every tile of that width starts on a multiple of it in the streams of that role. */
bool brt_tiles_align(const Launch *launch, brt_role role, unsigned width);

/* Queues the schedule over the origin and the count. */
brt_status brt_enqueue(Launch *launch, const brt_schedule *schedule);
brt_status brt_enqueue_variant(Launch *launch, Variant *variant);

/* variants.c */
brt_status brt_find_variant(const Launch *launch, const brt_schedule *schedule, Variant **found);
brt_status brt_new_variant(brt_device *device, const char *prelude, const brt_schedule *schedule,
                           unsigned flags, unsigned more_arguments, Variant **made);

Variant *brt_variants_of(const brt_kernel *kernel);

/* Positive while its calls are worth keeping in the backlog. The kernel must have a variant. */
atomic_int *brt_trust(const brt_kernel *kernel);

/* memo.c, for calls without a domain. `offsets` are those of the views before they were planned. */
Variant *brt_recall_plan(Launch *launch);
void brt_remember_plan(Launch *planned, const brt_kernel *called, const int64_t *offsets,
                       Variant *variant);

/* report.c */
void brt_log_launch(const Launch *launch, const Variant *variant);
cl_event *brt_time_launch(const Launch *launch, const Variant *variant, bool continues);

/* True the first time that it is asked of a kernel and a topic. */
typedef enum { ONCE_RESIZE, ONCE_RANK, ONCE_SPARSE_GROUPS } Topic;
bool brt_first_time(const brt_kernel *kernel, Topic topic);

#endif
