// Brook+'s C++ API, against kernels that were compiled as C.
#include "brook/Device.h"
#include "brook/Stream.h"
#include "kernels.h"

#include "expect.h"

#include <pthread.h>
#include <strings.h>

static unsigned sizes[] = {3, 2};
static brook::Stream<int> outlives_main(2, sizes);

static void *call_without_domain(void *stream)
{
    number(*static_cast<brook::Stream<int> *>(stream));
    return 0;
}

static void test_domains()
{
    brook::Stream<int> grid(2, sizes), other(2, sizes);
    number.domainOffset(uint4(1, 1, 0, 0));
    number.domainSize(uint4(2, 1, 1, 1));
    pthread_t thread;
    pthread_create(&thread, 0, call_without_domain, &other);
    pthread_join(thread, 0);
    number(grid);
    EXPECT_STREAM(grid, int, 0, 0, 0, 0, 11, 12);
    EXPECT_STREAM(other, int, 0, 1, 2, 10, 11, 12);

    unsigned start[] = {1, 0}, end[] = {3, 1};
    brook::Stream<int> view = grid.domain(start, end), alias = grid;
    view.assign(other.domain(int2(0, 1), int2(2, 2)));
    EXPECT_STREAM(alias, int, 0, 10, 11, 0, 11, 12);
}

static void test_transfers_and_errors()
{
    unsigned two = 2, one = 1;
    Stream<Point> points(1, &two);
    Stream<float> result(1, &two), total(1, &one);
    const Point data[] = {{float2(3, 0), 1}, {float2(4, 0), 0}};
    const float weights[] = {10, 100};
    float got[2], variable;
    points.read(data, "async nocopy");
    index(weights, points, result);
    result.write(got, "async");
    result.finish();
    EXPECT(result.isSync() && got[0] == 300 && got[1] == 40);
    sum(result, variable);
    sum(result, total);
    EXPECT(variable == 340);
    EXPECT_STREAM(total, float, 340);

    capture_messages();
    brook::kernels::index(weights, result, result);
    EXPECT(result.error() == BR_ERROR_INVALID_PARAMATER && result.error() == brook::BR_NO_ERROR);
    EXPECT(strstr(result.errorLog(), "needs a stream of Point") && !*result.errorLog());
}

static void test_devices()
{
    unsigned count = 0, old_count = 0, owners = 0;
    Device *devices = getDevices("cal", &count);
    EXPECT(count >= 1 && !getDevices("abacus", &old_count) && old_count == 0);
    Device *old = useDevices(devices + count - 1, 1, &old_count);
    Stream<int> fresh(2, sizes);
    EXPECT(old_count == 1 &&
           strcmp(fresh.getDevices(&owners)->getType(), devices[count - 1].getType()) == 0 &&
           owners == 1);
    useDevices(old, 1, 0);
}

int main()
{
    test_domains();
    test_transfers_and_errors();
    test_devices();
    // Still being built and run when main returns.
    shift(float4(), Stream<float>(2, sizes), Stream<float>(2, sizes));
    number(outlives_main);
    return failures;
}
