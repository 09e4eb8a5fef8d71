/* One pass of a reduction, which a scan begins with too. */
#ifndef BRT_REDUCE_H
#define BRT_REDUCE_H

#include "api/passes.h"

unsigned brt_index_of_role(const brt_kernel *kernel, brt_role role);

/* The shape is the first input's. */
void brt_take_input_shape(Launch *launch);

/* Checks the inputs, and stands dense copies in where need be. */
brt_status brt_prepare_dense_inputs(Launch *launch);

/* The schedule that shares rows of that length out, if there is one, and its team's size. */
const brt_schedule *brt_plan_rows(Launch *pass, int64_t row, bool is_alone);

/* With the pass's geometry set, reduces inputs of that extent into new scratch storage. */
brt_status brt_reduce_cells(Launch *pass, const brt_schedule *schedule,
                            const int64_t extent[BRT_MAX_RANK], View *cells, bool is_fed);

/* Turns the pass into one that only combines what `partial` holds. */
void brt_switch_to_merging(Launch *pass, Binding spare[2], const View *partial);

#endif
