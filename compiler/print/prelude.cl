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

/* Marks a CPU's kernels. Without it Intel's compiler widens them again, and may crash. */
#define BRT_IN_LANES __attribute__((vec_type_hint(float16)))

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
