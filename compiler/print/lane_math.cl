
/* Math for a CPU's lanes, where the drivers' is slow or faulty. No lane depends on another, and
   each function keeps to OpenCL's bound. */

/* In some drivers one large lane spoils the others, so large lanes go one by one. */
#define BRT_PERIODIC(f, vector_f, limit, T, result, x)                                             \
    result = vector_f(fabs(x) <= (T)limit ? x : (T)0);                                             \
    if (BRT_ANY(!(fabs(x) <= (T)limit)))                                                           \
        for (int brt_i = 0; brt_i < vec_step(x); brt_i++)                                          \
            if (!(fabs(BRT_LANE(T, x, brt_i)) <= (T)limit))                                        \
                ((T *)&result)[brt_i] = f(BRT_LANE(T, x, brt_i))

/* Processors divide no vectors of integers. For 32 bits a double quotient truncates exactly. */
#ifdef cl_khr_fp64
#define BRT_QUOTIENT(T, n, a, b) convert_##T##n(convert_double##n(a) / convert_double##n(b))
#else
#define BRT_QUOTIENT(T, n, a, b) ((a) / (b))
#endif
#define BRT_REMAINDER(T, n, a, b) ((a) - BRT_QUOTIENT(T, n, a, b) * (b))

/* Even and odd lanes are multiplied where they lie. */
BRT_INLINE uint16 brt_mul_hi16(uint16 a, uint16 b)
{
    const ulong8 left = as_ulong8(a), right = as_ulong8(b), low = 0xffffffff;
    return as_uint16((left & low) * (right & low) >> 32 | ((left >> 32) * (right >> 32) & ~low));
}

#define BRT_LN2_HIGH 0.693145751953125f
#define BRT_LN2_LOW 1.42860682e-6f
#define BRT_ROUNDER 0x1.8p23f /* adding it leaves a whole number in the low bits */
#define BRT_FMA(a, b, c) fma((float16)(a), (float16)(b), (float16)(c))

/* exp(x + low), where low is tiny. */
BRT_INLINE float16 brt_exp_of_sum(float16 x, float16 low)
{
    x = x < -104.0f ? -104.0f : x > 89.0f ? 89.0f : x;
    const float16 shifted = BRT_FMA(x, M_LOG2E_F, BRT_ROUNDER), n = shifted - BRT_ROUNDER;
    const float16 r = BRT_FMA(n, -BRT_LN2_LOW, BRT_FMA(n, -BRT_LN2_HIGH, x)) + low;
    float16 p = BRT_FMA(BRT_FMA(BRT_FMA(r, 1.0f / 5040, 1.0f / 720), r, 1.0f / 120), r, 1.0f / 24);
    p = BRT_FMA(BRT_FMA(BRT_FMA(BRT_FMA(p, r, 1.0f / 6), r, 0.5f), r, 1.0f), r, 1.0f);
    /* Two factors, since one cannot reach the ends of the range. */
    const int16 power = as_int16(shifted) - as_int(BRT_ROUNDER), part = power >> 1;
    return p * as_float16((part + 127) << 23) * as_float16((power - part + 127) << 23);
}

BRT_INLINE float16 brt_exp16(float16 x)
{
    return brt_exp_of_sum(x, -0.0f);
}

/* Returns the f near 0 for which |x| = (1 + f) * 2^power. */
BRT_INLINE float16 brt_split(float16 x, float16 *power)
{
    const int16 is_tiny = x < FLT_MIN;
    const int16 bits = (as_int16(is_tiny ? x * 0x1p23f : x) & INT_MAX) - as_int(M_SQRT1_2_F);
    *power = convert_float16((bits >> 23) - (is_tiny & 23));
    return as_float16((bits & 0x7fffff) + as_int(M_SQRT1_2_F)) - 1.0f;
}

/* With s = f / (f + 2) and z = s * s, log(1 + f) is 2 * s + s * z * this. */
BRT_INLINE float16 brt_log_series(float16 z)
{
    return BRT_FMA(BRT_FMA(BRT_FMA(z, 0.230175284f, 0.285701322f), z, 0.399997524f), z, 2.0f / 3);
}

BRT_INLINE float16 brt_log_or_edge(float16 x, float16 logarithm)
{
    const float16 edge = x == 0.0f ? -INFINITY : x < 0.0f ? NAN : x;
    return (x > 0.0f) & (x < INFINITY) ? logarithm : edge;
}

BRT_INLINE float16 brt_log16(float16 x)
{
    float16 power;
    const float16 f = brt_split(x, &power), s = f / (f + 2.0f), z = s * s;
    const float16 rest = BRT_FMA(s, BRT_FMA(brt_log_series(z), z, -f), f);
    return brt_log_or_edge(x, BRT_FMA(power, BRT_LN2_HIGH, BRT_FMA(power, BRT_LN2_LOW, rest)));
}

/* y magnifies the logarithm's error, so each `_low` carries what rounding took from its partner. */
BRT_INLINE float16 brt_pow16(float16 x, float16 y)
{
    float16 power;
    const float16 size = fabs(x), f = brt_split(size, &power), d = f + 2.0f, inverse = 1.0f / d;
    const float16 s = f * inverse, z = s * s;
    const float16 s_low = BRT_FMA(-s, f - (d - 2.0f), BRT_FMA(-s, d, f)) * inverse;
    const float16 whole = power * BRT_LN2_HIGH, head = BRT_FMA(s, 2.0f, whole);
    const float16 small = BRT_FMA(BRT_FMA(s_low, z, s_low), 2.0f, BRT_FMA(s, 2.0f, whole - head));
    const float16 tail = BRT_FMA(s * z, brt_log_series(z), BRT_FMA(power, BRT_LN2_LOW, small));
    const float16 l = head + tail, l_low = head - l + tail;
    const float16 t = (y == 0.0f) | (size == 1.0f) ? 0.0f : y * brt_log_or_edge(size, l);
    const float16 t_low = BRT_FMA(y, l_low, BRT_FMA(y, l, -t));
    const float16 result = brt_exp_of_sum(t, fabs(t_low) < 0x1p-10f ? t_low : 0.0f);
    const int16 is_whole = trunc(y) == y, is_odd = is_whole & (trunc(y * 0.5f) != y * 0.5f);
    return (x < 0.0f) & (x > -INFINITY) & ~is_whole
               ? NAN
               : as_float16(as_int16(result) | (as_int16(x) & is_odd & INT_MIN));
}

/* sin(x - turns * pi), for x up to BRT_LANE_ANGLE, with the sign flipped by the top bit of `flips`. */
#define BRT_LANE_ANGLE 0x1p20f
BRT_INLINE float16 brt_sine_near(float16 x, float16 turns, int16 flips)
{
    const float16 rough = BRT_FMA(turns, 0x1.777a5cp-24f, BRT_FMA(turns, -M_PI_F, x));
    const float16 r = BRT_FMA(turns, 0x1.ee59dap-49f, rough), z = r * r;
    float16 p = BRT_FMA(BRT_FMA(z, -2.36580733e-8f, 2.75112763e-6f), z, -1.98405719e-4f);
    p = BRT_FMA(BRT_FMA(p, z, 8.33332866e-3f), z, -1.0f / 6);
    return as_float16(as_int16(BRT_FMA(p * z, r, r)) ^ (flips & INT_MIN));
}

BRT_INLINE float16 brt_sin16(float16 x)
{
    const float16 shifted = BRT_FMA(fabs(x), M_1_PI_F, BRT_ROUNDER);
    return brt_sine_near(fabs(x), shifted - BRT_ROUNDER, as_int16(shifted) << 31 ^ as_int16(x));
}

BRT_INLINE float16 brt_cos16(float16 x)
{
    const float16 shifted = BRT_FMA(fabs(x), M_1_PI_F, 0.5f) + BRT_ROUNDER;
    return brt_sine_near(fabs(x), shifted - BRT_ROUNDER - 0.5f, as_int16(shifted) << 31);
}

BRT_INLINE float16 brt_rsqrt16(float16 x)
{
#if defined(__AVX512F__) && BRT_CPU_HAS(__builtin_ia32_rsqrt14ps512_mask)
    /* One step of Newton's method. At 0 and infinity it gives NaN, but the estimate is exact. */
    const float16 y = __builtin_ia32_rsqrt14ps512_mask(x, x, 0xffff), e = BRT_FMA(-x * y, y, 1.0f);
    return e == e ? BRT_FMA(y * 0.5f, e, y) : y;
#else
    return rsqrt(x);
#endif
}

/* For 8 lanes. */
#define BRT_HALF(f, x) f((x).s0123456701234567).lo
#define BRT_HALF2(f, x, y) f((x).s0123456701234567, (y).s0123456701234567).lo
#define brt_mul_hi8(x, y) BRT_HALF2(brt_mul_hi16, x, y)
#define brt_exp8(x) BRT_HALF(brt_exp16, x)
#define brt_log8(x) BRT_HALF(brt_log16, x)
#define brt_pow8(x, y) BRT_HALF2(brt_pow16, x, y)
#define brt_sin8(x) BRT_HALF(brt_sin16, x)
#define brt_cos8(x) BRT_HALF(brt_cos16, x)
#define brt_rsqrt8(x) BRT_HALF(brt_rsqrt16, x)
