/* libbrook defines each BRT_ flag as 0 or 1 for the launch at hand. */
#ifndef BRT_INSIDE
#define BRT_INSIDE 0
#define BRT_ALIGNED 0
#define BRT_STREAMING 0
#define BRT_EXCLUSIVE 0
#define BRT_FLAT 0
#define BRT_RESIZED 0
#define BRT_SHIFTED 0
#define BRT_CHECK_GATHER 0
#define BRT_DEBUG 0
#endif

/* brcc places every fma itself, so that all schedules round alike. */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

#if defined(__has_builtin) && (defined(__x86_64__) || defined(__aarch64__))
#define BRT_CPU_HAS(builtin) __has_builtin(builtin)
#else
#define BRT_CPU_HAS(builtin) 0
#endif

#define BRT_INLINE static inline __attribute__((always_inline))

/* Vectors of n scalars, at any scalar's address or at a multiple of their size. */
#if BRT_CPU_HAS(__builtin_nontemporal_store)
#define BRT_LOOSE(T, n) struct __attribute__((packed, may_alias)) { T##n vector; }
#define BRT_LOAD(T, n, p) (((const global BRT_LOOSE(T, n) *)(p))->vector)
#define BRT_STORE(T, n, p, v) (((global BRT_LOOSE(T, n) *)(p))->vector = (v))
#else
#define BRT_LOAD(T, n, p) vload##n(0, p)
#define BRT_STORE(T, n, p, v) vstore##n(v, 0, p)
#endif
#define BRT_LOAD_ALIGNED(T, n, p) (*(const global T##n *)(p))
#define BRT_STORE_ALIGNED(T, n, p, v) (*(global T##n *)(p) = (v))

#if BRT_ALIGNED
#define BRT_LOAD_TILE BRT_LOAD_ALIGNED
#define BRT_STORE_TILE BRT_STORE_ALIGNED
#else
#define BRT_LOAD_TILE BRT_LOAD
#define BRT_STORE_TILE BRT_STORE
#endif

#if BRT_STREAMING && BRT_CPU_HAS(__builtin_nontemporal_store)
#define BRT_STORE_STREAM(T, n, p, v) __builtin_nontemporal_store(v, (global T##n *)(p))
#else
#define BRT_STORE_STREAM BRT_STORE
#endif

#define BRT_LANE(T, v, lane) (((const T *)&(v))[lane])

#if BRT_CPU_HAS(__builtin_reduce_or)
#define BRT_ANY(mask) (__builtin_reduce_or(mask) < 0)
#else
#define BRT_ANY(mask) any(mask)
#endif

#if BRT_CPU_HAS(__builtin_expect)
BRT_INLINE long brt_clamp_by_branch(int subscript, int last)
{
    if (__builtin_expect((uint)subscript > (uint)last, 0)) {
        __asm__(""); /* or the branch becomes a conditional move */
        subscript = subscript < 0 ? 0 : last;
    }
    return (uint)subscript;
}
#else
#define brt_clamp_by_branch(subscript, last) (long)clamp((int)(subscript), 0, (int)(last))
#endif

/* Saturates, and takes NaN to 0, which OpenCL only recommends. */
#define BRT_TO_INTEGER(To, From, x) convert_##To##_sat((x) == (x) ? (x) : (From)0)

/* In some drivers one large lane spoils the others, so large lanes go one by one. */
#define BRT_PERIODIC(f, T, result, x)                                                              \
    result = f(fabs(x) <= (T)1e4f ? x : (T)0);                                                     \
    if (any(!(fabs(x) <= (T)1e4f)))                                                                \
        for (int brt_i = 0; brt_i < vec_step(x); brt_i++)                                          \
            if (!(fabs(BRT_LANE(T, x, brt_i)) <= (T)1e4f))                                         \
                ((T *)&result)[brt_i] = f(BRT_LANE(T, x, brt_i))

/* Within 2 ulps, like the driver's, but free of branches and calls. */
#define BRT_LN2_HIGH 0.693145751953125f
#define BRT_LN2_LOW 1.42860682e-6f
#define BRT_FMA(a, b, c) fma((float16)(a), (float16)(b), (float16)(c))

BRT_INLINE float16 brt_exp16(float16 x)
{
    x = x < -104.0f ? -104.0f : x > 89.0f ? 89.0f : x;
    const float16 shifted = BRT_FMA(x, M_LOG2E_F, 0x1.8p23f), n = shifted - 0x1.8p23f;
    const float16 r = BRT_FMA(n, -BRT_LN2_LOW, BRT_FMA(n, -BRT_LN2_HIGH, x));
    float16 p = BRT_FMA(BRT_FMA(BRT_FMA(r, 1.0f / 5040, 1.0f / 720), r, 1.0f / 120), r, 1.0f / 24);
    p = BRT_FMA(BRT_FMA(BRT_FMA(BRT_FMA(p, r, 1.0f / 6), r, 0.5f), r, 1.0f), r, 1.0f);
    /* Two factors, since one cannot reach the ends of the range. */
    const int16 power = as_int16(shifted) - as_int(0x1.8p23f), part = power >> 1;
    return p * as_float16((part + 127) << 23) * as_float16((power - part + 127) << 23);
}

BRT_INLINE float16 brt_log16(float16 x)
{
    const int16 is_tiny = x < FLT_MIN;
    const int16 bits = (as_int16(is_tiny ? x * 0x1p23f : x) & INT_MAX) - as_int(M_SQRT1_2_F);
    const float16 power = convert_float16((bits >> 23) - (is_tiny & 23));
    const float16 f = as_float16((bits & 0x7fffff) + as_int(M_SQRT1_2_F)) - 1.0f;
    const float16 s = f / (f + 2.0f), z = s * s;
    const float16 p = BRT_FMA(BRT_FMA(BRT_FMA(z, 2.0f / 9, 2.0f / 7), z, 2.0f / 5), z, 2.0f / 3);
    const float16 rest = BRT_FMA(power, BRT_LN2_LOW, BRT_FMA(s, BRT_FMA(p, z, -f), f));
    const float16 edge = x == 0.0f ? -INFINITY : x < 0.0f ? NAN : x;
    return (x > 0.0f) & (x < INFINITY) ? BRT_FMA(power, BRT_LN2_HIGH, rest) : edge;
}

/* Compare-and-exchange of 8 or 16 bits, through the word around them. */
#define BRT_NARROW_CMPXCHG(space, T, result, p, expected, wanted)                                  \
    do {                                                                                           \
        const size_t brt_skew = (size_t)(p) % 4;                                                   \
        volatile space uint *brt_word = (volatile space uint *)((space uchar *)(p) - brt_skew);    \
        union { uint word; T part[4 / sizeof(T)]; } brt_old, brt_new;                              \
        brt_new.word = brt_old.word = *brt_word;                                                   \
        brt_new.part[brt_skew / sizeof(T)] = wanted;                                               \
        result = brt_old.part[brt_skew / sizeof(T)];                                               \
        if (result != (expected) ||                                                                \
            atomic_cmpxchg(brt_word, brt_old.word, brt_new.word) == brt_old.word)                  \
            break;                                                                                 \
    } while (1)

/* OpenCL 1.2 has no atomic addition of floats. */
#define BRT_FLOAT_ADD(space, T, Bits, exchange, result, p, value)                                  \
    do {                                                                                           \
        volatile space Bits *brt_word = (volatile space Bits *)(p);                                \
        Bits brt_seen = *brt_word, brt_expected;                                                   \
        do {                                                                                       \
            result = as_##T(brt_expected = brt_seen);                                              \
            brt_seen = exchange(brt_word, brt_expected, as_##Bits(result + (value)));              \
        } while (brt_seen != brt_expected);                                                        \
    } while (0)

/* Records the launch's first access out of range: its site, instance and subscripts. */
#define BRT_FAULT(site, details)                                                                   \
    do {                                                                                           \
        global long *brt_record = faults + n.fault_index;                                          \
        if (*(volatile global int *)brt_record == 0 &&                                             \
            atomic_cmpxchg((volatile global int *)brt_record, 0, site + 1) == 0)                   \
            vstore8(details, 0, brt_record + 1);                                                   \
    } while (0)
