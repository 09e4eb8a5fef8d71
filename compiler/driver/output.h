/* Writes the output files: all of them or none, and never over a file that someone wrote. */
#ifndef BRCC_DRIVER_OUTPUT_H
#define BRCC_DRIVER_OUTPUT_H

#include "driver/compile.h"
#include "driver/options.h"

void write_outputs(Diagnostics *diag, const Options *options, Files files,
                   const Generated *generated);

/* After an error, so that nothing stale looks up to date. */
void remove_outputs(Arena *arena, const Options *options);

#endif
