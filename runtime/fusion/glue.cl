/* What fused kernels share. glue.c defines the other macros. */
typedef uchar brt_bytes1;
typedef ushort __attribute__((may_alias)) brt_bytes2;
typedef uint __attribute__((may_alias)) brt_bytes4;
typedef uint2 brt_bytes8;
typedef uint4 brt_bytes16;
typedef uint16 brt_bytes64;

#define BRT_GET(n, tile, stream, i) ((brt_bytes##n *)(tile))[i] = ((const global brt_bytes##n *)(stream))[i];
#define BRT_PUT(n, tile, stream, i) ((global brt_bytes##n *)(stream))[i] = ((brt_bytes##n *)(tile))[i];
#define BRT_PUT_PAST_CACHE(n, tile, stream, i) BRT_STORE_STREAM(uint, 16, (global uint *)((stream) + n * i), ((uint16 *)(tile))[i]);
#define BRT_CLEAR(n, tile, stream, i) ((brt_bytes##n *)(tile))[i] = 0;

#ifdef BRT_SPAN
struct fused {
    long start_x, end_x, chunk_x;
};
kernel void fused(const struct fused n BRT_FED_ARGUMENTS)
{
    BRT_DECLARE_TILES
    long x = n.start_x + (long)get_global_id(0) * BRT_SPAN;
    const long end = min(x + BRT_SPAN, n.end_x);
    for (; x + BRT_WIDTH <= end; x += BRT_WIDTH)
        BRT_FEED_TILE(x);
#pragma unroll 1
    for (; x < end; x++)
        BRT_FEED_ONE(x);
}
#endif
