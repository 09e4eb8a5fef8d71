/* brook-info: lists the OpenCL devices that libbrook can use, and the one that it would choose. */
#include <brook/brook.h>
#include <brook/opencl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] =
    "Usage: brook-info\n"
    "Lists the devices that Brook programs can use, their limits, and the one they would choose.\n"
    "BRT_RUNTIME=cpu or gpu, and BRT_ADAPTER=NUMBER, change the choice.\n"
    "\n"
    "  -h, --help       show this text\n"
    "  --version        show the version\n";

typedef enum { TEXT, COUNT, SIZE, BYTES, CAPABILITY } Format;

typedef struct {
    const char *label;
    cl_device_info query;
    Format format;
    cl_device_fp_config flag; /* of a capability */
} Property;

static const Property PROPERTIES[] = {
    {"vendor", CL_DEVICE_VENDOR, TEXT},
    {"version", CL_DEVICE_VERSION, TEXT},
    {"driver", CL_DRIVER_VERSION, TEXT},
    {"compute units", CL_DEVICE_MAX_COMPUTE_UNITS, COUNT},
    {"memory", CL_DEVICE_GLOBAL_MEM_SIZE, BYTES},
    {"largest stream", CL_DEVICE_MAX_MEM_ALLOC_SIZE, BYTES},
    {"largest group", CL_DEVICE_MAX_WORK_GROUP_SIZE, SIZE},
    {"shared memory", CL_DEVICE_LOCAL_MEM_SIZE, BYTES},
    {"doubles", CL_DEVICE_DOUBLE_FP_CONFIG, CAPABILITY, CL_FP_ROUND_TO_NEAREST},
    {"exact / and sqrt", CL_DEVICE_SINGLE_FP_CONFIG, CAPABILITY,
     CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
};

static void print_bytes(cl_ulong bytes)
{
    static const char *const UNITS[] = {"KiB", "MiB", "GiB", "TiB", NULL};
    const char *const *unit = UNITS;
    double amount = (double)bytes / 1024;
    for (; amount >= 1024 && unit[1]; unit++)
        amount /= 1024;
    printf("%.4g %s (%llu bytes)\n", amount, *unit, (unsigned long long)bytes);
}

static void print_property(cl_device_id device, const Property *property)
{
    union {
        char text[1024];
        cl_uint count;
        size_t size;
        cl_ulong bytes;
        cl_device_fp_config flags;
    } value;
    printf("    %-18s", property->label);
    cl_int code = clGetDeviceInfo(device, property->query, sizeof value, &value, NULL);
    if (code != CL_SUCCESS) {
        printf("unknown (OpenCL error %d)\n", code);
        return;
    }
    switch (property->format) {
    case TEXT: puts(value.text); break;
    case COUNT: printf("%u\n", value.count); break;
    case SIZE: printf("%zu\n", value.size); break;
    case BYTES: print_bytes(value.bytes); break;
    case CAPABILITY: puts(value.flags & property->flag ? "yes" : "no"); break;
    }
}

/* A message starts with what failed, which here is only a probe. */
static void print_cause(brt_status status, const char *message, void *context)
{
    (void)status;
    (void)context;
    const char *colon = strstr(message, ": ");
    fprintf(stderr, "brook-info: error: %s\n", colon ? colon + 2 : message);
}

static bool list_devices(void)
{
    const brt_device *chosen = brt_current_device();
    for (unsigned i = 0; i < brt_device_count(); i++) {
        const brt_device *device = brt_device_at(i);
        printf("%s%u: %s, a %s%s\n", i ? "\n" : "", i, brt_device_name(device),
               brt_device_is_gpu(device) ? "GPU" : "CPU", device == chosen ? " (chosen)" : "");
        for (size_t p = 0; p < sizeof PROPERTIES / sizeof *PROPERTIES; p++)
            print_property(brt_opencl_device(device), &PROPERTIES[p]);
    }
    if (!chosen) {
        /* Making a stream has libbrook say why, in the words that a program would get. */
        fflush(stdout);
        brt_set_error_handler(print_cause, NULL);
        brt_release(brt_stream_1d(BRT_FLOAT, 1));
    }
    return chosen != NULL;
}

static bool answer_option(const char *option)
{
    if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0)
        return fputs(USAGE, stdout) != EOF;
    if (strcmp(option, "--version") == 0)
        return puts("brook-info " PACKAGE_VERSION) != EOF;
    fprintf(stderr, "brook-info: error: unknown argument '%s'; see --help\n", option);
    return false;
}

int main(int argc, char *argv[])
{
    return (argc > 1 ? answer_option(argv[1]) : list_devices()) ? EXIT_SUCCESS : EXIT_FAILURE;
}
