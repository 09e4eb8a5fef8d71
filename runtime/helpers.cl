/* The runtime's own kernels. Each takes one work-item for each element of `count`. */
#pragma OPENCL FP_CONTRACT OFF

long4 position_of(long number, long4 extent)
{
    if (number < extent.x)
        return (long4)(number, 0, 0, 0);
    const long row = number / extent.x, x = number - row * extent.x;
    if (row < extent.y)
        return (long4)(x, row, 0, 0);
    return (long4)(x, row % extent.y, row / extent.y % extent.z, row / extent.y / extent.z);
}

long element_at(long4 position, long offset, long4 stride)
{
    return offset + position.x + position.y * stride.y + position.z * stride.z + position.w * stride.w;
}

long scaled(long position, long from, long to)
{
    return from == to ? position : from == 1 ? 0 : position * from / to;
}

/* `to` is dense. Elements move as words where their size allows. */
kernel void resize(long first, long count, global uchar *to, long4 extent, const global uchar *from,
                   long offset, long4 from_extent, long4 stride, long size)
{
    const long number = first + get_global_id(0);
    if (number >= count)
        return;
    const long4 p = position_of(number, extent);
    const long4 source = (long4)(scaled(p.x, from_extent.x, extent.x), scaled(p.y, from_extent.y, extent.y),
                                 scaled(p.z, from_extent.z, extent.z), scaled(p.w, from_extent.w, extent.w));
    from += element_at(source, offset, stride) * size;
    to += number * size;
    if (size % 4 == 0)
        for (int i = 0; i < size / 4; i++)
            ((global uint *)to)[i] = ((const global uint *)from)[i];
    else
        for (int i = 0; i < size; i++)
            to[i] = from[i];
}

/* In one dimension every component follows x; in more, component k follows dimension k. */
kernel void iterate(long first, long count, global float *to, long offset, long4 extent, long4 stride,
                    long rank, long width, float4 start, float4 end)
{
    const long number = first + get_global_id(0);
    if (number >= count)
        return;
    const long4 p = position_of(number, extent);
    const float4 steps = convert_float4(rank == 1 ? p.xxxx : p);
    const float4 value = start + steps * (end - start) / convert_float4(rank == 1 ? extent.xxxx : extent);
    const float components[] = {value.x, value.y, value.z, value.w};
    for (int i = 0; i < width; i++)
        to[element_at(p, offset, stride) * width + i] = components[i];
}

/* A scan has two steps at each level: sum runs of `run` values; and, once those sums have been
   scanned in turn, replace each value by the sum of all before it. */
kernel void sum_runs(long first, long count, global long *sums, const global long *values, long length, long run)
{
    const long number = first + get_global_id(0);
    if (number >= count)
        return;
    long sum = 0;
    for (long i = number * run; i < min(number * run + run, length); i++)
        sum += values[i];
    sums[number] = sum;
}

kernel void scan_runs(long first, long count, const global long *starts, global long *values, long length, long run)
{
    const long number = first + get_global_id(0);
    if (number >= count)
        return;
    long sum = count > 1 ? starts[number] : 0;
    for (long i = number * run; i < min(number * run + run, length); i++) {
        const long value = values[i];
        values[i] = sum;
        sum += value;
    }
}
