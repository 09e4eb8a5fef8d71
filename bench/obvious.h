/* One output element of each job, written the obvious way in what C, CUDA and OpenCL C share. The
   includer defines ELEMENT, GLOBAL, real, STORE and OLD, and the math functions for `real`. */

#define ELEMENT_PARAMETERS                                                                         \
    GLOBAL const void *first, GLOBAL const void *second, GLOBAL void *out, int w, int h, int k,    \
        int x, int y
#define JOB(name) ELEMENT void name##_at(ELEMENT_PARAMETERS)
#define A(T) ((GLOBAL const T *)first)
#define B(T) ((GLOBAL const T *)second)

/* Jobs share one signature, and index with int as obvious code does. */
/* NOLINTBEGIN(misc-unused-parameters, bugprone-implicit-widening-*) */
JOB(saxpy_float)
{
    STORE(float, x, 3 * (real)A(float)[x] + B(float)[x]);
}
JOB(saxpy_in_place)
{
    STORE(float, x, 3 * (real)A(float)[x] + OLD(float)[x]);
}
JOB(saxpy_uchar)
{
    STORE(unsigned char, x, (unsigned char)(3 * A(unsigned char)[x] + B(unsigned char)[x]));
}
JOB(product_float)
{
    STORE(float, x, (real)A(float)[x] * B(float)[x]);
}
JOB(product_uchar)
{
    STORE(unsigned char, x, (unsigned char)(A(unsigned char)[x] * B(unsigned char)[x]));
}
JOB(reverse)
{
    STORE(float, x, A(float)[w - 1 - x]);
}
JOB(permute)
{
    STORE(float, B(int)[x], A(float)[x]);
}
JOB(transpose)
{
    STORE(float, y *w + x, A(float)[x * h + y]);
}

JOB(saxpy_float3)
{
    for (int c = 0; c < 3; c++)
        STORE(float, 3 * x + c, 3 * (real)A(float)[3 * x + c] + B(float)[3 * x + c]);
}

JOB(product_float3)
{
    for (int c = 0; c < 3; c++)
        STORE(float, 3 * x + c, (real)A(float)[3 * x + c] * B(float)[3 * x + c]);
}

JOB(matmul)
{
    real sum = 0;
    for (int i = 0; i < k; i++)
        sum += (real)A(float)[y * k + i] * B(float)[i * w + x];
    STORE(float, y *w + x, sum);
}

JOB(gram)
{
    real sum = 0;
    for (int i = 0; i < k; i++)
        sum += (real)A(float)[y * k + i] * A(float)[x * k + i];
    STORE(float, y *w + x, sum);
}

JOB(flat_gram)
{
    real sum = 0;
    for (int i = 0; i < k; i++)
        sum += (real)A(float)[i * w + x] * A(float)[i * w + y];
    STORE(float, y *w + x, sum);
}

JOB(min_plus)
{
    real best = 1e30f;
    for (int i = 0; i < k; i++)
        best = MIN(best, (real)A(float)[y * k + i] + B(float)[i * w + x]);
    STORE(float, y *w + x, best);
}

JOB(nbody)
{
    real fx = 0, fy = 0, fz = 0;
    real px = A(float)[4 * x], py = A(float)[4 * x + 1], pz = A(float)[4 * x + 2];
    for (int j = 0; j < k; j++) {
        real dx = A(float)[4 * j] - px, dy = A(float)[4 * j + 1] - py,
             dz = A(float)[4 * j + 2] - pz;
        real inverse = RSQRT(dx * dx + dy * dy + dz * dz + 0.01f);
        real scale = A(float)[4 * j + 3] * inverse * inverse * inverse;
        fx += dx * scale;
        fy += dy * scale;
        fz += dz * scale;
    }
    STORE(float, 4 * x, fx);
    STORE(float, 4 * x + 1, fy);
    STORE(float, 4 * x + 2, fz);
    STORE(float, 4 * x + 3, 0);
}

JOB(nearest)
{
    real best = 1e30f;
    int at = 0;
    for (int j = 0; j < k; j++) {
        real distance = 0;
        for (int c = 0; c < 4; c++) {
            real d = (real)B(float)[4 * j + c] - A(float)[4 * x + c];
            distance += d * d;
        }
        if (distance < best) {
            best = distance;
            at = j;
        }
    }
    STORE(float, x, (real)at);
}

ELEMENT real pixel(GLOBAL const float *image, int w, int h, int x, int y)
{
    return image[(y < 0 ? 0 : y >= h ? h - 1 : y) * w + (x < 0 ? 0 : x >= w ? w - 1 : x)];
}

JOB(convolve)
{
    real sum = 0;
    for (int dy = 0; dy < 7; dy++)
        for (int dx = 0; dx < 7; dx++)
            sum += pixel(A(float), w, h, x + dx - 3, y + dy - 3) * B(float)[dy * 7 + dx];
    STORE(float, y *w + x, sum);
}

JOB(stencil)
{
    GLOBAL const float *u = A(float);
    STORE(float, y *w + x,
          0.2f * (pixel(u, w, h, x, y) + pixel(u, w, h, x - 1, y) + pixel(u, w, h, x + 1, y) +
                  pixel(u, w, h, x, y - 1) + pixel(u, w, h, x, y + 1)));
}

/* With the weight of the centre above 4, the operator is positive definite. */
JOB(diffuse)
{
    GLOBAL const float *u = A(float);
    STORE(float, y *w + x,
          4.04f * pixel(u, w, h, x, y) - pixel(u, w, h, x - 1, y) - pixel(u, w, h, x + 1, y) -
              pixel(u, w, h, x, y - 1) - pixel(u, w, h, x, y + 1));
}

JOB(shift)
{
    STORE(float, x, A(float)[(x + 1) % w] + 1);
}

JOB(matvec)
{
    real sum = 0;
    for (int i = 0; i < k; i++)
        sum += (real)A(float)[x * k + i] * B(float)[i];
    STORE(float, x, sum);
}

ELEMENT real normal_cdf(real d)
{
    real k = 1 / (1 + 0.2316419f * FABS(d));
    real poly =
        k * (0.31938153f +
             k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    real tail = 0.39894228f * EXP(-0.5f * d * d) * poly;
    return d > 0 ? 1 - tail : tail;
}

JOB(black_scholes)
{
    real price = 10 + 90 * (real)A(float)[x], years = 0.25f + 5 * (real)B(float)[x];
    real spread = 0.3f * SQRT(years);
    real d1 = (LOG(price / 50) + 0.065f * years) / spread;
    STORE(float, x, price *normal_cdf(d1) - 50 * EXP(-0.02f * years) * normal_cdf(d1 - spread));
}

JOB(mandelbrot)
{
    real cx = -2 + 3 * (real)x / (real)w, cy = -1.5f + 3 * (real)y / (real)w, re = 0, im = 0;
    int i = 0;
    while (i < k && re * re + im * im <= 4) {
        real next = re * re - im * im + cx;
        im = 2 * re * im + cy;
        re = next;
        i++;
    }
    STORE(float, y *w + x, (real)i);
}

JOB(hash)
{
    unsigned value = A(unsigned)[x];
    for (int i = 0; i < k; i++) {
        value = (value ^ value >> 16) * 0x7feb352du;
        value = (value ^ value >> 15) * 0x846ca68bu + (unsigned)i;
    }
    STORE(unsigned, x, value);
}
/* NOLINTEND(misc-unused-parameters, bugprone-implicit-widening-*) */
