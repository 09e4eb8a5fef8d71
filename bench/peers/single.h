/* obvious.h in single precision, with C's math library. */
#include <math.h>

typedef float real;
#define GLOBAL
#define STORE(T, index, value) (((T *)out)[index] = (value))
#define OLD(T) ((T *)out)
#define FABS fabsf
#define EXP expf
#define LOG logf
#define SQRT sqrtf
#include "../obvious.h"
