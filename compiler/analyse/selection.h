/* Recognizes a reduction's fields that are replaced together when one of them, the key, is beaten:
   if (a < r.value) { r.value = a; r.at = instance().x; } */
#ifndef BRCC_ANALYSE_SELECTION_H
#define BRCC_ANALYSE_SELECTION_H

#include "ir/ir.h"

typedef struct {
    const Value *test; /* NULL for a field that is not selected */
    unsigned key;
    Operator op; /* OP_MIN or OP_MAX */
    bool last_wins;
    unsigned rank; /* if not 0, a field whose lesser value breaks ties, so order does not matter */
} Selection;

/* `is_free` says, by id, which values do not depend on the target. */
Selection find_selection(const Routine *body, const bool *is_free, unsigned field);

#endif
