/* libbrook: the C API, and in C++ Brook+'s classes too. */
#ifndef BROOK_BROOK_H
#define BROOK_BROOK_H

#include "api.h"

#ifdef __cplusplus
#include "cxx/brook_plus.hpp"
#endif

#endif
