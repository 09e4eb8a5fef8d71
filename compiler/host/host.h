/* Writes the host side: foo.h, and foo.c, which is the descriptors, the stubs, and the user's host
   code with its stream syntax rewritten. Both are valid as C11 and as C++. */
#ifndef BRCC_HOST_HOST_H
#define BRCC_HOST_HOST_H

#include "analyse/hazards.h"
#include "check/program.h"
#include "print/opencl.h"

typedef struct {
    const char *output_directory;
    Strings macro_flags; /* host code sees them too */
    bool is_cxx;
    bool is_header;      /* the input is a .brh, and the one output is a header */
    bool omits_lines;    /* no #line directives */
    bool uses_c_linkage; /* for host functions */
    bool skips_call_checks;
    bool debugs_kernels;
} HostOptions;

typedef struct {
    Diagnostics *diag;
    Arena *arena;
    HostOptions options;
    Files files;
    const Program *program;
    Map kernels;       /* by name: those that host code can call */
    Map uses;          /* by kernel name */
    Map mentioned;     /* names in the host code */
    uint64_t identity; /* of the input, for names that must differ between files */
    bool *inlined;     /* by file number: headers with Brook in them, which foo.c takes in */
} Host;

Host host_new(Diagnostics *diag, HostOptions options, Files files, const Program *program);

/* Whether it needs a descriptor. Valid after rewrite_host_code. */
bool host_can_call(const Host *host, const Function *function);

/* calls.c. Complete after rewrite_host_code. */
KnownUses *uses_of(Host *host, const Function *kernel);

/* rewrite.c. `prologue_at` is where generated code may go without upsetting a feature macro. */
typedef struct {
    Text text;
    size_t prologue_at;
    unsigned prologue_line;
} HostCode;

HostCode rewrite_host_code(Host *host);

/* descriptor.c. Appends a kernel's descriptor to `c`, and its schedules to `opencl`. */
void write_descriptor(const Host *host, Arena *scratch, const Function *function,
                      const Kernel *kernel, Text *c, Text *opencl);

/* files.c */
Text write_source(const Host *host, HostCode code, Text descriptors);
Text write_header(const Host *host);
const char *banner(const Host *host);

#endif
