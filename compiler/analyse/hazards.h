/* Reports what is certain, or all but certain, to go wrong when a kernel runs. */
#ifndef BRCC_ANALYSE_HAZARDS_H
#define BRCC_ANALYSE_HAZARDS_H

#include "base/diag.h"
#include "ir/kernel.h"

/* What host code shows of one argument. */
typedef struct {
    bool is_known;
    int64_t extents[MAX_RANK]; /* of a stream */
    int64_t value;             /* of an integer constant */
} KnownArgument;

typedef struct {
    Span span;
    KnownArgument *arguments;
    bool has_domain;
    int64_t origin[MAX_RANK], count[MAX_RANK];
} KnownCall;

/* What host code shows of a kernel's launches. */
typedef struct {
    bool sets_domain;
    VEC(KnownCall) calls; /* those whose domain is certain */
} KnownUses;

/* The ranges must have been analysed. */
void report_hazards(Arena *arena, Diagnostics *diag, const Kernel *kernel, const KnownUses *uses);

#endif
