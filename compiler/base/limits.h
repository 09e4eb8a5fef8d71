/* Bounds that keep time, memory and stack finite on any input. docs/language.md lists them. */
#ifndef BRCC_BASE_LIMITS_H
#define BRCC_BASE_LIMITS_H

enum {
    MAX_SOURCE_BYTES = 64 << 20, /* of one file, and of the preprocessor's output */
    MAX_INCLUDE_DEPTH = 200,
    MAX_PREPROCESSOR_SECONDS = 20,
    MAX_SYNTAX_DEPTH = 2000,    /* of statements and expressions, helpers inlined */
    MAX_CONTROL_DEPTH = 200,    /* OpenCL compilers stop at 256 nested braces */
    MAX_KERNEL_SIZE = 1000000,  /* operations in a kernel, helpers inlined */
    MAX_ELEMENT_SCALARS = 1024, /* in one struct */
    MAX_ARRAY_BYTES = 1 << 20,  /* of a local, shared or constant array */
    MAX_LOCAL_BYTES = 64 << 10, /* of all the local arrays of a kernel */
    MAX_PARAMETERS = 1024,
    MAX_ERRORS = 50,
};

#endif
