// Calls the kernel of blocks.br through Brook+'s C++ API.
#include "blocks.h"

#include <cstdio>

int main()
{
    const unsigned length = 256, block = 16;
    float left[length], right[length], sums[length];
    for (unsigned i = 0; i < length; i++) {
        left[i] = static_cast<float>(i);
        right[i] = static_cast<float>(1000 + 2 * i);
    }

    brook::Stream<float> a(1, &length), b(1, &length), c(1, &length);
    a.read(left);
    b.read(right);
    add_blocks.domainSize(uint4(length / block, 1, 1, 1));
    add_blocks(a, b, c);
    c.write(sums);

    bool right_sums = c.error() == BR_NO_ERROR;
    for (unsigned i = 0; i < length && right_sums; i++)
        right_sums = sums[i] == left[i] + right[i];
    std::printf("%u sums in blocks of %u: %s\n", length, block, right_sums ? "right" : "WRONG");
    return right_sums ? 0 : 1;
}
