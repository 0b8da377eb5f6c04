/* Sums that lose nothing. Each lane keeps a `subtotal` in two 32-bit parts, and a ClimgTotal joins many.
 *
 * A float subtotal is a rounded sum and what rounding took from it. An integer subtotal is a sum of low parts
 * and a sum of 65536s, and holds 32,767 terms. */
#include "statistics/samples.h"

typedef struct {
    vsample low, high;
} subtotal;

#if FLOATS
#pragma OPENCL FP_CONTRACT OFF

typedef float2 ClimgTotal; /* low, high */
#define ROUNDED_AWAY(a, b, sum) (((a) - ((sum) - ((sum) - (a)))) + ((b) - ((sum) - (a))))

INLINE void add_term(subtotal *sum, vsample term)
{
    const vfloat high = sum->high + term;
    sum->low += ROUNDED_AWAY(sum->high, term, high);
    sum->high = high;
}

/* PoCL's fma() takes a few lanes at a time, and a contracted expression takes them all. */
INLINE vfloat rounded_from_square(vfloat value, vfloat square)
{
#if GPU
    return fma(value, value, -square);
#else
#pragma OPENCL FP_CONTRACT ON
    return value * value - square;
#endif
}

INLINE void add_square(subtotal *sum, vsample value)
{
    const vfloat square = value * value;
    sum->low += rounded_from_square(value, square);
    add_term(sum, square);
}

INLINE ClimgTotal lane_total(subtotal sum, int lane)
{
    return (ClimgTotal)(LANE(float, sum.low, lane), LANE(float, sum.high, lane));
}

INLINE ClimgTotal add_totals(ClimgTotal a, ClimgTotal b)
{
    const float high = a.y + b.y;
    return (ClimgTotal)(a.x + b.x + ROUNDED_AWAY(a.y, b.y, high), high);
}
#else
typedef long ClimgTotal;

INLINE void add_term(subtotal *sum, vsample term)
{
    sum->low += term;
}

INLINE void add_square(subtotal *sum, vsample value)
{
    const vuint square = as_vuint(value) * as_vuint(value);
    const bool is_short = DEPTH_OF(src) == CLIMG_DEPTH_8U;
    sum->low += as_vint(is_short ? square : square & 0xffff);
    sum->high += is_short ? (vint)0 : as_vint(square >> 16);
}

INLINE ClimgTotal lane_total(subtotal sum, int lane)
{
    return LANE(int, sum.low, lane) + LANE(int, sum.high, lane) * 65536L;
}

INLINE ClimgTotal add_totals(ClimgTotal a, ClimgTotal b)
{
    return a + b;
}
#endif
