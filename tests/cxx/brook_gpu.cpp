// BrookGPU's C++ API: one kernel is declared by hand, and one by a header made from a .brh.
#include <brook/brook.hpp>

#include "declared.hpp"
#include "expect.h"

extern void sum(::brook::stream a, float &r);

int main()
{
    using namespace brook;
    initialize("cpu", NULL);
    stream a = stream::create<float>(2, 3), b(getStreamType((float *)0), 2, 3, -1);
    iter steps(__BRTFLOAT, 3, -1, 1.0f, 4.0f, -1);
    shift(float4(0, 0, 0, 10), steps, a);
    streamSwap(a, b);
    EXPECT(b->getDimension() == 2 && b->getExtents()[1] == 3 && streamSize(b).x == 3);
    float total;
    sum(b, total);
    EXPECT(total == 72);
    shift(float4(), *sentinelStream(2), a);
    sum(a, total);
    EXPECT(total == getSentinel());
    EXPECT(BRT_SIZE_OF(brt_element_type(stream::create<Point>(1))) == sizeof(Point));
    return failures;
}
