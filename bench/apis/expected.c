/* The right result of each feature. */
#include "trial.h"

static float line_sum(const float *first, size_t count, size_t stride)
{
    float total = 0;
    for (size_t i = 0; i < count; i++)
        total += first[i * stride];
    return total;
}

static float element(const float *signs, size_t n, Feature feature, size_t i)
{
    size_t x = i % n, y = i / n;
    switch (feature) {
    /* Outside the view, the copy before it is left. */
    case VIEWS: return signs[x + 1 < n && y + 1 < n ? i + n + 1 : i];
    case RESIZE: return signs[y / 2 * (n / 2) + x / 2];
    case STRUCTS: return i % MOST_COMPONENTS ? signs[i] : signs[i] + signs[i + 1];
    case ROW_SUMS: return line_sum(signs + i * n, n, 1);
    case COLUMN_SUMS: return line_sum(signs + i, n, n);
    case ITERATOR: return (float)i * signs[i];
    case GATHER_OP: return signs[n * n - 1 - i];
    case SCATTER_OP: return signs[n * n - 1 - i] > 0 ? 1 : 0;
    default: return signs[i];
    }
}

static size_t composition(const float *maps, size_t count, float *result)
{
    result[0] = 1;
    result[1] = 0;
    for (size_t i = 0; i < count; i++) {
        result[0] *= maps[2 * i];
        result[1] = maps[2 * i] * result[1] + maps[2 * i + 1];
    }
    return 2;
}

static size_t positions_of_positives(const float *signs, size_t count, float *result)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (signs[i] > 0)
            result[kept++] = (float)i;
    return kept;
}

size_t expected_result(const Trial *trial, Feature feature, float *result)
{
    size_t n = (size_t)trial->side;
    if (feature == ORDERED_FOLD)
        return composition(trial->signs, n * n, result);
    if (feature == VOUT)
        return positions_of_positives(trial->signs, n * n, result);
    size_t count = feature == ROW_SUMS || feature == COLUMN_SUMS ? n
                   : feature == STRUCTS                          ? MOST_COMPONENTS * n * n
                                                                 : n * n;
    for (size_t i = 0; i < count; i++)
        result[i] = element(trial->signs, n, feature, i);
    return count;
}
