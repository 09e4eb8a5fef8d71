/* The command line. */
#ifndef BRCC_DRIVER_OPTIONS_H
#define BRCC_DRIVER_OPTIONS_H

#include "host/host.h"

typedef struct {
    const char *input, *prefix;
    Strings include_directories;
    WarningOptions warnings;
    HostOptions host;
    bool verbose, explains;

    bool writes_dependencies, adds_phony_targets;
    const char *dependency_file;
    Strings dependency_targets;
} Options;

typedef enum { OPTIONS_COMPILE, OPTIONS_DONE, OPTIONS_INVALID } OptionsResult;

/* Prints the help, the version, or what is wrong. */
OptionsResult parse_options(Arena *arena, int argc, char *argv[], Options *options);

#endif
