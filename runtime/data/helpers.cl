/* The runtime's kernels for elements of any type. Each takes one work-item for each of `count`. */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define NUMBER_OR_RETURN                                                                           \
    const long number = first + get_global_id(0);                                                  \
    if (number >= count)                                                                           \
        return

/* A box is cut into runs along x; `cut` holds the runs in a row, the step and the length. A run's elements are `step` apart, so that on a GPU those of
   neighbouring work-items are side by side. */
typedef struct {
    long4 start;
    long end;
} Run;

long quotient(long a, long b)
{
    return a < b ? 0 : (a | b) >> 32 ? a / b : (uint)a / (uint)b;
}

Run run_of(long number, long4 extent, long4 cut)
{
    const long runs_in_row = cut.x, step = cut.y, length = cut.z;
    const long row = quotient(number, runs_in_row), run = number - row * runs_in_row;
    const long plane = quotient(row, extent.y), w = quotient(plane, extent.z);
    const long x = (run & -step) * length + (run & (step - 1));
    return (Run){(long4)(x, row - plane * extent.y, plane - w * extent.z, w), min(x + length * step, extent.x)};
}

long row_at(long4 position, long offset, long4 stride)
{
    return offset + position.y * stride.y + position.z * stride.z + position.w * stride.w;
}

/* The source's position is carried as a quotient and a remainder; cut.w is a step's quotient. */
#define SAMPLE(T)                                                                                  \
    for (long x = p.x, n = size / sizeof(T); x < run.end; x += cut.y) {                            \
        ((global T *)to)[x * n] = ((const global T *)from)[source * n];                            \
        for (long i = 1; i < n; i++)                                                               \
            ((global T *)to)[x * n + i] = ((const global T *)from)[source * n + i];                \
        rest += cut.y * from_extent.x - cut.w * extent.x;                                          \
        source += cut.w + (rest >= extent.x);                                                      \
        rest -= rest >= extent.x ? extent.x : 0;                                                   \
    }

kernel void resize(long first, long count, global uchar *restrict to, long offset, long4 extent, long4 stride, long4 cut,
                   const global uchar *restrict from, long from_offset, long4 from_extent, long4 from_stride, long size)
{
    NUMBER_OR_RETURN;
    const Run run = run_of(number, extent, cut);
    const long4 p = run.start, scaled = p * from_extent;
    long source = quotient(scaled.x, extent.x), rest = scaled.x - source * extent.x;
    to += row_at(p, offset, stride) * size;
    from += row_at((long4)(0, quotient(scaled.y, extent.y), quotient(scaled.z, extent.z), quotient(scaled.w, extent.w)),
                   from_offset, from_stride) * size;
    if (size == 4)
        SAMPLE(uint)
    else if (size % 16 == 0)
        SAMPLE(uint4)
    else if (size % 4 == 0)
        SAMPLE(uint)
    else
        SAMPLE(uchar)
}

/* In one dimension every component follows x; in more, component k follows dimension k. */
kernel void iterate(long first, long count, global float *to, long offset, long4 extent, long4 stride, long4 cut,
                    long rank, long width, float4 start, float4 end)
{
    NUMBER_OR_RETURN;
    const Run run = run_of(number, extent, cut);
    const float4 range = end - start;
    const float4 fixed = rank == 1 ? 0 : start + convert_float4(run.start) * range / convert_float4(extent);
    const float length = extent.x;
    to += row_at(run.start, offset, stride) * width;
    if (width == 1) {
        long x = run.start.x;
        for (; cut.y == 1 && x + 8 <= min(run.end, (long)INT_MAX); x += 8)
            vstore8(start.x + convert_float8((int)x + (int8)(0, 1, 2, 3, 4, 5, 6, 7)) * range.x / length, 0, to + x);
        for (; x < run.end; x += cut.y)
            to[x] = start.x + (float)x * range.x / length;
        return;
    }
    for (long x = run.start.x; x < run.end; x += cut.y) {
        const float4 value = rank == 1 ? start + (float)x * range / length
                                       : (float4)(start.x + (float)x * range.x / length, fixed.yzw);
        if (width == 2)
            ((global float2 *)to)[x] = value.xy;
        else if (width == 3)
            vstore3(value.xyz, x, to);
        else
            ((global float4 *)to)[x] = value;
    }
}

/* The stream operators. helpers.c defines the scalars' numbers. */
#define NEAREST(value) ((value) > 0x1p62f ? LONG_MAX : (value) > 0 ? (long)(value) + ((value) - (long)(value) >= 0.5f) : 0)
#define EACH_OF_RUN for (long i = number * run; i < min(number * run + run, length); i++)

long nearest_integer(const global void *data, long at, int scalar)
{
    switch (scalar) {
    case BRT_SCALAR_CHAR: return ((const global char *)data)[at];
    case BRT_SCALAR_BOOL:
    case BRT_SCALAR_UCHAR: return ((const global uchar *)data)[at];
    case BRT_SCALAR_SHORT: return ((const global short *)data)[at];
    case BRT_SCALAR_USHORT: return ((const global ushort *)data)[at];
    case BRT_SCALAR_INT: return ((const global int *)data)[at];
    case BRT_SCALAR_UINT: return ((const global uint *)data)[at];
    case BRT_SCALAR_LONG: return ((const global long *)data)[at];
    case BRT_SCALAR_ULONG: return convert_long_sat(((const global ulong *)data)[at]);
    case BRT_SCALAR_FIXED: return ((const global uchar *)data)[at] >> 7;
    case BRT_SCALAR_SHORTFIXED: return ((const global ushort *)data)[at] >> 15;
#ifdef cl_khr_fp64
    case BRT_SCALAR_DOUBLE: return NEAREST(((const global double *)data)[at]);
#endif
    default: return NEAREST(((const global float *)data)[at]);
    }
}

/* The element that each index names; with a shift, followed by the index's own number. */
kernel void locate(long first, long count, global ulong *restrict keys, long length, long run, const global uchar *indices,
                   int scalar, long width, long4 extent, int shift)
{
    NUMBER_OR_RETURN;
    const long sizes[] = {extent.x, extent.y, extent.z, extent.w};
    EACH_OF_RUN {
        ulong element = 0;
#pragma unroll
        for (int d = 3; d >= 0; d--)
            if (d < width)
                element = element * sizes[d] + clamp(nearest_integer(indices, i * width + d, scalar), 0L, sizes[d] - 1);
        keys[i] = shift ? element << shift | i : element;
    }
}

/* One pass of a stable radix sort. Counts are laid out by digit and then by run, so a scan of them
   says where each run's keys of each digit go. */
#define MOST_DIGITS 256

kernel void count_digits(long first, long count, global long *counts, const global ulong *keys, long length, long run,
                         int shift, int digits)
{
    NUMBER_OR_RETURN;
    int seen[MOST_DIGITS];
    for (int digit = 0; digit < digits; digit++)
        seen[digit] = 0;
    EACH_OF_RUN
        seen[keys[i] >> shift & (digits - 1)]++;
    for (int digit = 0; digit < digits; digit++)
        counts[digit * count + number] = seen[digit];
}

kernel void move_keys(long first, long count, const global long *starts, const global ulong *restrict keys, long length,
                      long run, int shift, int digits, global ulong *restrict moved)
{
    NUMBER_OR_RETURN;
    long next[MOST_DIGITS];
    for (int digit = 0; digit < digits; digit++)
        next[digit] = starts[digit * count + number];
    EACH_OF_RUN
        moved[next[keys[i] >> shift & (digits - 1)]++] = keys[i];
}

/* Where the sorted keys of each element begin. Each search gallops on from the one before. */
kernel void find_starts(long first, long count, global long *starts, const global ulong *keys, long length, long run, long elements, int shift)
{
    NUMBER_OR_RETURN;
    long low = 0;
    for (long element = number * run; element < min(number * run + run, elements); element++) {
        long reach = element == number * run ? length : 1;
        while (low + reach < length && keys[low + reach - 1] >> shift < element)
            reach *= 2;
        for (long high = min(low + reach, length); low < high;) {
            const long middle = (low + high) / 2;
            if (keys[middle] >> shift < element)
                low = middle + 1;
            else
                high = middle;
        }
        starts[element] = low;
    }
}
