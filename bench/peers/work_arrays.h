/* programs.h on plain arrays. A temporary is allocated before the timing starts. */
typedef float *Array;
typedef Arguments Operands;

#define take_temporary(o, slot) ((Array)(o)->work[slot])
#define drop_temporary(array) ((void)(array))
#define host_result(o) ((float *)(o)->host_out)

#include "../programs.h"
