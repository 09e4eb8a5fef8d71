/* Old programs include this name. */
#include "brook.hpp"
