/* Old programs include this name. */
#include "brook.h"
