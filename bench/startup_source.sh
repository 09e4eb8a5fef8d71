#!/bin/sh
# Prints a program of 200 kernels that calls one. It checks the result, then prints when it had it,
# in nanoseconds as `date +%s%N` counts them, and on which device.
for i in $(seq 200); do
    echo "kernel void step$i(float k, float a<>, out float o<>) { o = k * a + $i.0f; }"
done
cat <<'END'

#include <stdio.h>
#include <time.h>

int main(void)
{
    enum { COUNT = 1024 };
    float data[COUNT];
    for (int i = 0; i < COUNT; i++)
        data[i] = (float)i;
    float a<COUNT>, o<COUNT>;
    streamRead(a, data);
    step100(2.0f, a, o);
    streamWrite(o, data);

    struct timespec done;
    clock_gettime(CLOCK_REALTIME, &done);
    for (int i = 0; i < COUNT; i++)
        if (data[i] != (float)(2 * i + 100))
            return 1;
    brt_device *device = brt_current_device();
    printf("%lld%09ld %s %s\n", (long long)done.tv_sec, done.tv_nsec,
           brt_device_is_gpu(device) ? "gpu" : "cpu", brt_device_name(device));
    return 0;
}
END
