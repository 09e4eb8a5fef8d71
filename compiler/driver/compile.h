/* The pipeline, from preprocessed tokens to the text of the outputs. */
#ifndef BRCC_DRIVER_COMPILE_H
#define BRCC_DRIVER_COMPILE_H

#include "host/host.h"

typedef struct {
    Text source, header, opencl, explanation;
} Generated;

/* The result counts only if there were no errors. */
Generated compile(Diagnostics *diag, HostOptions options, Files files, Tokens tokens);

#endif
