/* BrookGPU's C++ API. */
#ifndef BROOK_BROOK_HPP
#define BROOK_BROOK_HPP

#include "cxx/brook_gpu.hpp"
#include "fixed.h"

/* Programs count on Brook's headers for this. */
#include <iostream>

#define BRTALIGNED __attribute__((aligned(16)))

namespace brook
{

template <> struct element<fixed> {
    static brt_type type() { return BRT_FIXED; }
};

template <> struct element<shortfixed> {
    static brt_type type() { return BRT_SHORTFIXED; }
};

} /* namespace brook */

#endif
