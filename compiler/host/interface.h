/* How kernels and their types look to host code. */
#ifndef BRCC_HOST_INTERFACE_H
#define BRCC_HOST_INTERFACE_H

#include "host/host.h"

/* As in uint64_t or float4; and as in BRT_FLOAT4 or BRT_STRUCT(16, ...). */
const char *host_type(Arena *arena, const Type *type);
const char *element_constant(Arena *arena, const Type *type);

/* Whether its stubs can be written only after the host code has defined a struct. */
bool takes_struct_value(const Function *kernel);

/* Whether host code names it, in any of its forms. */
bool is_mentioned(const Host *host, const Function *kernel);

bool is_exported(const Host *host, const Function *kernel);

/* The prototypes and the inline callers. In a header, C++ gets the plain name too. */
void declare_kernel(const Host *host, Text *out, const Function *kernel, bool in_header);
void define_kernel(const Host *host, Text *out, const Function *kernel);

/* descriptor.c. Defines a C string, a literal for each line. */
void write_string(Text *out, const char *name, const char *text);

/* files.c */
const char *prelude_name(const Host *host);
void write_line_directive(const Host *host, Text *out, const File *file, unsigned line);

/* As an #include in a generated file must spell it. */
const char *path_from_output(const Host *host, const File *file);

/* libc.c. The header that declares a function of this name; or NULL. */
const char *libc_header_of(const char *name);

#endif
