/* Interval arithmetic. Given single points it is exact, wrapping included, so one evaluator both
   proves accesses safe and finds an instance that is not. */
#include "range.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdio.h>
#include <string.h>

/* One instance and iteration: a bit for each dimension's last position, and one for loops' ends. */
enum { LAST_ROUND = 1 << BRT_MAX_RANK, CORNERS = 2 * LAST_ROUND, EVERYWHERE = -1 };

static const Interval NOTHING = {1, 0};

static Wide least(Wide a, Wide b)
{
    return a < b ? a : b;
}

static Wide most(Wide a, Wide b)
{
    return a > b ? a : b;
}

static bool is_point(Interval a)
{
    return a.low == a.high;
}

static bool is_empty(Interval a)
{
    return a.low > a.high;
}

static Interval point(Wide value)
{
    return (Interval){value, value};
}

static Interval whole_type(unsigned scalar)
{
    if (scalar == BRT_SCALAR_BOOL)
        return (Interval){0, 1};
    /* Signed and unsigned alternate, and each pair is twice as wide as the one before. */
    unsigned index = scalar - BRT_SCALAR_CHAR;
    Wide values = (Wide)1 << (8 << index / 2);
    return index % 2 ? (Interval){0, values - 1} : (Interval){-values / 2, values / 2 - 1};
}

static Interval wrapped(Interval a, unsigned scalar)
{
    Interval whole = whole_type(scalar);
    if (a.low >= whole.low && a.high <= whole.high)
        return a;
    return is_point(a) ? point(((a.low - whole.low) & (whole.high - whole.low)) + whole.low)
                       : whole;
}

static Interval truth(bool certainly, bool possibly)
{
    return (Interval){certainly, possibly};
}

/* For operations that are monotonic in each operand. */
static Interval over_corners(brt_range_op op, Interval a, Interval b, Interval unknown)
{
    Interval result = NOTHING;
    for (int corner = 0; corner < 4; corner++) {
        Wide x = corner & 1 ? a.high : a.low, y = corner & 2 ? b.high : b.low, value;
        if (op == BRT_RANGE_DIV || op == BRT_RANGE_SHR)
            value = op == BRT_RANGE_DIV ? x / y : x >> (int)y;
        else if (ckd_mul(&value, x, op == BRT_RANGE_MUL ? y : (Wide)1 << (int)y))
            return unknown;
        result =
            corner ? (Interval){least(result.low, value), most(result.high, value)} : point(value);
    }
    return result;
}

static Interval remainder_of(Interval a, Interval b)
{
    if (is_point(b) && a.low / b.low == a.high / b.low && (a.low >= 0 || a.high <= 0))
        return (Interval){a.low % b.low, a.high % b.low};
    Wide largest = most(b.high, -b.low) - 1;
    return (Interval){a.low < 0 ? most(a.low, -largest) : 0,
                      a.high > 0 ? least(a.high, largest) : 0};
}

static Interval bitwise(brt_range_op op, Interval a, Interval b, Interval whole)
{
    if (is_point(a) && is_point(b))
        return point(op == BRT_RANGE_AND  ? a.low & b.low
                     : op == BRT_RANGE_OR ? a.low | b.low
                                          : a.low ^ b.low);
    if (op == BRT_RANGE_AND && (a.low >= 0 || b.low >= 0))
        return (Interval){0, a.low < 0 ? b.high : b.low < 0 ? a.high : least(a.high, b.high)};
    if (a.low < 0 || b.low < 0)
        return whole;
    Wide ones = 0;
    while (ones < most(a.high, b.high))
        ones = 2 * ones + 1;
    return (Interval){op == BRT_RANGE_OR ? most(a.low, b.low) : 0, ones};
}

static Interval arithmetic(brt_range_op op, Interval a, Interval b, Interval whole)
{
    bool may_be_zero = b.low <= 0 && b.high >= 0, overlap = a.low <= b.high && b.low <= a.high;
    Wide bits = whole.high - whole.low > UINT32_MAX ? 64 : 32;
    switch (op) {
    case BRT_RANGE_ADD: return (Interval){a.low + b.low, a.high + b.high};
    case BRT_RANGE_SUB: return (Interval){a.low - b.high, a.high - b.low};
    case BRT_RANGE_MUL: return over_corners(op, a, b, whole);
    case BRT_RANGE_DIV: return may_be_zero ? whole : over_corners(op, a, b, whole);
    case BRT_RANGE_REM: return is_point(b) && may_be_zero ? whole : remainder_of(a, b);
    case BRT_RANGE_SHL:
    case BRT_RANGE_SHR: return b.low < 0 || b.high >= bits ? whole : over_corners(op, a, b, whole);
    case BRT_RANGE_MIN: return (Interval){least(a.low, b.low), least(a.high, b.high)};
    case BRT_RANGE_MAX: return (Interval){most(a.low, b.low), most(a.high, b.high)};
    case BRT_RANGE_EQ: return truth(overlap && is_point(a) && is_point(b), overlap);
    case BRT_RANGE_NE: return truth(!overlap, !is_point(a) || !is_point(b) || !overlap);
    case BRT_RANGE_LT: return truth(a.high < b.low, a.low < b.high);
    case BRT_RANGE_LE: return truth(a.high <= b.low, a.low <= b.high);
    default: return bitwise(op, a, b, whole);
    }
}

/* It starts at `first` and moves by a step for as long as it has not passed `limit`. */
static Interval counter(const brt_range_step *step, Interval first, Interval limit, int corner)
{
    Interval whole = whole_type(step->scalar);
    bool rises = step->value > 0;
    Wide start = rises ? first.low : first.high, end = rises ? limit.high : limit.low;
    if (end + step->value > whole.high || end + step->value < whole.low)
        return whole;
    if (rises ? start > end : start < end)
        return NOTHING;
    if (is_point(first))
        end = start + (end - start) / step->value * step->value;
    if (corner == EVERYWHERE)
        return (Interval){least(start, end), most(start, end)};
    return corner & LAST_ROUND && is_point(first) && is_point(limit) ? point(end) : first;
}

static Wide place_in_domain(const RangeQuery *query, int dimension, int corner)
{
    return corner >> dimension & 1 ? query->count[dimension] - 1 : 0;
}

static Interval position(const RangeQuery *query, int dimension, int corner)
{
    if (!query->knows_domain)
        return (Interval){0, INT32_MAX - 1};
    Wide first = query->origin[dimension];
    return corner == EVERYWHERE ? (Interval){first, first + query->count[dimension] - 1}
                                : point(first + place_in_domain(query, dimension, corner));
}

static Interval position_in_group(const RangeQuery *query, int dimension, int corner)
{
    Wide size = query->group[dimension];
    if (corner == EVERYWHERE)
        return (Interval){0, size - 1};
    if (!query->knows_domain)
        return point(query->has_whole_groups && corner >> dimension & 1 ? size - 1 : 0);
    Wide place = place_in_domain(query, dimension, corner), row = 1;
    for (int d = 1; d < BRT_MAX_RANK && query->group[1] == 1 && query->group[2] == 1; d++) {
        row *= query->count[d - 1];
        place += place_in_domain(query, d, corner) * row;
    }
    return point(place % size);
}

static Interval uniform(const RangeQuery *query, const brt_range_step *step)
{
    brt_slot slot = {(uint8_t)step->operands[0], (uint8_t)step->value, step->operands[1],
                     step->operands[2]};
    int64_t bits;
    float real;
    if (query->knows_domain && (slot.kind == BRT_SLOT_ORIGIN || slot.kind == BRT_SLOT_COUNT))
        return point((slot.kind == BRT_SLOT_ORIGIN ? query->origin : query->count)[slot.index]);
    if (!query->read_slot(query->context, slot, &bits))
        return whole_type(step->scalar);
    if (step->op == BRT_RANGE_UNIFORM)
        return point(bits);
    memcpy(&real, &bits, sizeof real);
    return real > -0x1p30f && real < 0x1p30f && real == (float)(int32_t)real
               ? point((int32_t)real)
               : whole_type(step->scalar);
}

static Interval evaluate(const RangeQuery *query, const brt_range_step *step,
                         const Interval *values, int corner)
{
    brt_range_op op = step->op;
    switch (op) {
    case BRT_RANGE_UNKNOWN: return whole_type(step->scalar);
    case BRT_RANGE_CONSTANT: return point(step->value);
    case BRT_RANGE_WHOLE_FLOAT:
    case BRT_RANGE_UNIFORM: return uniform(query, step);
    case BRT_RANGE_POSITION: return position(query, (int)step->value, corner);
    case BRT_RANGE_GROUP_POSITION: return position_in_group(query, (int)step->value, corner);
    default: break;
    }
    Interval a = values[step->operands[0]], b = values[step->operands[1]],
             c = values[step->operands[2]];
    if (is_empty(a) || is_empty(b) || is_empty(c))
        return NOTHING;
    switch (op) {
    case BRT_RANGE_CONVERT:
        return step->scalar == BRT_SCALAR_BOOL ? arithmetic(BRT_RANGE_NE, a, point(0), a) : a;
    case BRT_RANGE_SELECT:
        return a.low ? b : !a.high ? c : (Interval){least(b.low, c.low), most(b.high, c.high)};
    case BRT_RANGE_SHRINKING: return (Interval){least(a.low, 0), most(a.high, 0)};
    case BRT_RANGE_COUNTER:
        return counter(step, a, (Interval){b.low + c.low, b.high + c.low}, corner);
    /* At a corner the guards are still to be tested, so they must not be assumed. */
    case BRT_RANGE_AT_MOST:
        return corner == EVERYWHERE ? (Interval){a.low, least(a.high, b.high - step->value)} : a;
    case BRT_RANGE_AT_LEAST:
        return corner == EVERYWHERE ? (Interval){most(a.low, b.low + step->value), a.high} : a;
    case BRT_RANGE_AND:
        if (step->scalar == BRT_SCALAR_BOOL)
            return truth(a.low && b.low, a.high && b.high);
        break;
    default: break;
    }
    return arithmetic(op, a, b, whole_type(step->scalar));
}

static void evaluate_steps(const RangeQuery *query, Interval *values, int corner)
{
    for (unsigned i = 0; i < query->step_count; i++) {
        Interval value = evaluate(query, &query->steps[i], values, corner);
        values[i] = is_empty(value) ? NOTHING : wrapped(value, query->steps[i].scalar);
    }
}

void brt_bound_steps(const RangeQuery *query, Interval *bounds)
{
    evaluate_steps(query, bounds, EVERYWHERE);
}

int brt_doubtful_dimension(const brt_site *site, const Interval *bounds, const int64_t *extents)
{
    if (bounds[site->guard].high < 1)
        return -1;
    int doubtful = -1;
    for (int d = (int)site->rank; d-- > 0;) {
        Interval subscript = bounds[site->subscripts[d]];
        if (is_empty(subscript))
            return -1;
        if (subscript.low < 0 || subscript.high >= extents[d])
            doubtful = d;
    }
    return doubtful;
}

static bool repeats_a_corner(const RangeQuery *query, int corner)
{
    for (int d = 0; d < BRT_MAX_RANK; d++)
        if (corner >> d & 1 &&
            (query->knows_domain ? query->count[d] == 1 : d == 3 || query->group[d] <= 1))
            return true;
    return false;
}

int brt_find_overrun(const RangeQuery *query, const brt_site *site, const int64_t *extents,
                     Interval *scratch)
{
    for (int corner = 0; corner < CORNERS; corner++) {
        if (repeats_a_corner(query, corner))
            continue;
        evaluate_steps(query, scratch, corner);
        Interval guard = scratch[site->guard];
        for (unsigned d = 0; d < site->rank && is_point(guard) && guard.low; d++) {
            Interval subscript = scratch[site->subscripts[d]];
            if (!is_empty(subscript) && (subscript.high < 0 || subscript.low >= extents[d]))
                return (int)d;
        }
    }
    return -1;
}

bool brt_splits_group(const RangeQuery *query, unsigned condition, Interval *scratch)
{
    evaluate_steps(query, scratch, 0);
    Interval first = scratch[condition];
    evaluate_steps(query, scratch, LAST_ROUND - 1);
    return is_point(first) && is_point(scratch[condition]) && first.low != scratch[condition].low;
}

/* The largest count along one dimension with which the site is certainly inside; or 0. */
static int64_t largest_fit(RangeQuery query, const brt_site *site, const int64_t *extents,
                           int dimension, Interval *scratch)
{
    int64_t fits = 0, overruns = query.count[dimension];
    while (overruns - fits > 1) {
        query.count[dimension] = fits + (overruns - fits) / 2;
        brt_bound_steps(&query, scratch);
        *(brt_doubtful_dimension(site, scratch, extents) < 0 ? &fits : &overruns) =
            query.count[dimension];
    }
    return fits;
}

void brt_describe_overrun(const RangeQuery *query, const brt_site *site, const int64_t *extents,
                          int dimension, Interval *scratch, char *text, size_t size)
{
    brt_bound_steps(query, scratch);
    Interval reach = scratch[site->subscripts[dimension]];
    char range[64], along[16] = "", has[48] = "", fit[80] = "";
    snprintf(range, sizeof range, "index %" PRId64, (int64_t)least(reach.low, INT64_MAX));
    if (!is_point(reach))
        snprintf(range, sizeof range, "indices %" PRId64 "..%" PRId64,
                 (int64_t)least(reach.low, INT64_MAX), (int64_t)least(reach.high, INT64_MAX));
    if (site->rank > 1)
        snprintf(along, sizeof along, " along %c", "xyzw"[dimension]);
    if (extents[dimension] < INT64_MAX)
        snprintf(has, sizeof has, ", which has %" PRId64 "%s", extents[dimension],
                 site->rank > 1 ? " there" : " elements");
    for (int d = 0; d < BRT_MAX_RANK && query->knows_domain && !*fit; d++) {
        int64_t count = largest_fit(*query, site, extents, d, scratch);
        bool is_flat = query->count[1] == 1 && query->count[2] == 1 && query->count[3] == 1;
        if (count)
            snprintf(fit, sizeof fit, "; the largest domain that fits is %" PRId64 "%s%.*s", count,
                     is_flat ? "" : " along ", !is_flat, &"xyzw"[d]);
    }
    snprintf(text, size, "%s %s%s of '%s'%s%s", site->writes ? "write" : "read", range, along,
             site->array, has, fit);
}
