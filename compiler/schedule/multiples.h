/* Shows that an index starts a chunk, so that a launch can check that once instead of each access.
 */
#ifndef BRCC_SCHEDULE_MULTIPLES_H
#define BRCC_SCHEDULE_MULTIPLES_H

#include "ir/builder.h"

/* Whether it is a multiple of BRT_STAGED_CHUNK under BRT_FLAG_ALIGNED. If so, that flag now
   requires the same of the uniforms that this rests on. Any phi in it must be such a multiple. */
bool require_multiple(Builder *b, Value *index);

#endif
