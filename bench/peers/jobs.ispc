// The compute jobs in ISPC. Each function covers [from, to) of row y.

#define JOB(name)                                                                                  \
    export void name##_ispc(const uniform float a[], const uniform float b[], uniform float out[], \
                            uniform int w, uniform int h, uniform int k, uniform int from,         \
                            uniform int to, uniform int y)

JOB(matmul)
{
    foreach (x = from ... to) {
        float sum = 0;
        for (uniform int i = 0; i < k; i++)
            sum += a[y * k + i] * b[i * w + x];
        out[y * w + x] = sum;
    }
}

JOB(gram)
{
    foreach (x = from ... to) {
        float sum = 0;
        for (uniform int i = 0; i < k; i++)
            sum += a[y * k + i] * a[x * k + i];
        out[y * w + x] = sum;
    }
}

JOB(flat_gram)
{
    foreach (x = from ... to) {
        float sum = 0;
        for (uniform int i = 0; i < k; i++)
            sum += a[i * w + x] * a[i * w + y];
        out[y * w + x] = sum;
    }
}

JOB(min_plus)
{
    foreach (x = from ... to) {
        float best = 1e30f;
        for (uniform int i = 0; i < k; i++)
            best = min(best, a[y * k + i] + b[i * w + x]);
        out[y * w + x] = best;
    }
}

JOB(nbody)
{
    foreach (x = from ... to) {
        float px = a[4 * x], py = a[4 * x + 1], pz = a[4 * x + 2], fx = 0, fy = 0, fz = 0;
        for (uniform int j = 0; j < k; j++) {
            float dx = a[4 * j] - px, dy = a[4 * j + 1] - py, dz = a[4 * j + 2] - pz;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
            float scale = a[4 * j + 3] * inverse * inverse * inverse;
            fx += dx * scale;
            fy += dy * scale;
            fz += dz * scale;
        }
        out[4 * x] = fx;
        out[4 * x + 1] = fy;
        out[4 * x + 2] = fz;
        out[4 * x + 3] = 0;
    }
}

JOB(nearest)
{
    foreach (x = from ... to) {
        float px = a[4 * x], py = a[4 * x + 1], pz = a[4 * x + 2], pw = a[4 * x + 3], best = 1e30f;
        int at = 0;
        for (uniform int j = 0; j < k; j++) {
            float dx = b[4 * j] - px, dy = b[4 * j + 1] - py, dz = b[4 * j + 2] - pz, dw = b[4 * j + 3] - pw;
            float distance = dx * dx + dy * dy + dz * dz + dw * dw;
            if (distance < best) {
                best = distance;
                at = j;
            }
        }
        out[x] = at;
    }
}

static inline float pixel(const uniform float image[], uniform int w, uniform int h, int x, uniform int y)
{
    return image[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
}

JOB(convolve)
{
    foreach (x = from ... to) {
        float sum = 0;
        for (uniform int dy = 0; dy < 7; dy++)
            for (uniform int dx = 0; dx < 7; dx++)
                sum += pixel(a, w, h, x + dx - 3, y + dy - 3) * b[dy * 7 + dx];
        out[y * w + x] = sum;
    }
}

JOB(stencil)
{
    foreach (x = from ... to)
        out[y * w + x] = 0.2f * (a[y * w + x] + pixel(a, w, h, x - 1, y) + pixel(a, w, h, x + 1, y) +
                                 a[max(y - 1, 0) * w + x] + a[min(y + 1, h - 1) * w + x]);
}

JOB(transpose)
{
    foreach (x = from ... to)
        out[y * w + x] = a[x * h + y];
}

JOB(matvec)
{
    foreach (x = from ... to) {
        float sum = 0;
        for (uniform int i = 0; i < k; i++)
            sum += a[x * k + i] * b[i];
        out[x] = sum;
    }
}

static inline float normal_cdf(float d)
{
    float k = 1 / (1 + 0.2316419f * abs(d));
    float poly = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * d * d) * poly;
    return d > 0 ? 1 - tail : tail;
}

JOB(black_scholes)
{
    foreach (x = from ... to) {
        float price = 10 + 90 * a[x], years = 0.25f + 5 * b[x];
        float spread = 0.3f * sqrt(years);
        float d1 = (log(price / 50) + 0.065f * years) / spread;
        out[x] = price * normal_cdf(d1) - 50 * exp(-0.02f * years) * normal_cdf(d1 - spread);
    }
}

JOB(mandelbrot)
{
    foreach (x = from ... to) {
        float cx = -2 + 3 * (float)x / w, cy = -1.5f + 3 * (float)y / w, re = 0, im = 0;
        int i = 0;
        while (i < k && re * re + im * im <= 4) {
            float next = re * re - im * im + cx;
            im = 2 * re * im + cy;
            re = next;
            i++;
        }
        out[y * w + x] = i;
    }
}

JOB(hash)
{
    foreach (x = from ... to) {
        unsigned int value = intbits(a[x]);
        for (uniform int i = 0; i < k; i++) {
            value = (value ^ value >> 16) * 0x7feb352du;
            value = (value ^ value >> 15) * 0x846ca68bu + i;
        }
        out[x] = floatbits(value);
    }
}
