/* Where the outputs along one axis lie in the source, and what each tap weighs. */
#include "common/cubic.h"
#include "geometry/resize-args.h"

typedef ResizeAxis axis;

INLINE vint first_tap(const axis along, vint index, vfloat *fraction)
{
    const VECTOR(long) position = along.start + along.step * CONVERT(long, index);
    *fraction =
        as_vfloat(CONVERT(uint, position >> (AXIS_FRACTION_BITS - 23)) & 0x7fffff | as_uint(1.0f)) - 1.0f;
    return CONVERT(int, position >> AXIS_FRACTION_BITS);
}

/* sinc(d) sinc(d / 4), within 2e-5: the factors that give its zeros, times a fit to what is left. */
INLINE vfloat lanczos(vfloat distance)
{
    const float terms[] = {
        1, -0.261554904f, 0.0321457513f, -0.00243976941f, 0.000121840999f, -3.72999984e-6f, 5.26376732e-8f};
    const vfloat s = LESSER(distance * distance, (vfloat)(LANCZOS_LOBES * LANCZOS_LOBES));
    vfloat value = terms[6];
    UNROLLED_FOR (i, 6)
        value = value * s + terms[5 - i];
    const vfloat last = 1 - s * (1 / 16.0f);
    return value * (1 - s) * (1 - s * (1 / 4.0f)) * (1 - s * (1 / 9.0f)) * last * last;
}

/* Catmull and Rom's cubic, widened to the output's pixels, which takes over from a tent as the picture
 * shrinks. */
INLINE vfloat automatic_weight(const axis along, vfloat distance)
{
    const vfloat near = absolute(distance), d = LESSER(near * along.inverse_stretch, (vfloat)CUBIC_LOBES);
    const vfloat cubic = d < 1 ? (1.5f * d - 2.5f) * d * d + 1 : 0.5f * (1 - d) * (2 - d) * (2 - d);
    return along.cubic_share * along.inverse_stretch * cubic +
           (1 - along.cubic_share) * GREATER(1 - near, (vfloat)0);
}

/* The weights of these add up to only about 1. */
#define NORMALISES (INTERPOLATION == CLIMG_INTERPOLATION_LANCZOS || INTERPOLATION == CLIMG_INTERPOLATION_AUTO)

INLINE vfloat tap_weight(const axis along, int tap, vfloat t)
{
    if (INTERPOLATION == CLIMG_INTERPOLATION_AUTO)
        return automatic_weight(along, (float)(tap + 1) - t - along.radius);
    const vfloat from = ((float)tap - t) * along.inverse_stretch;
    const vfloat to = ((float)(tap + 1) - t) * along.inverse_stretch;
    return INTERPOLATION == CLIMG_INTERPOLATION_LANCZOS ? lanczos(to - LANCZOS_LOBES) * along.inverse_stretch
           : INTERPOLATION == CLIMG_INTERPOLATION_AREA  ? limit(to, 0, 1) - limit(from, 0, 1)
           : INTERPOLATION == CLIMG_INTERPOLATION_CUBIC ? cubic_weight(tap, t)
           : tap == 0                                   ? 1 - t
                                                        : t;
}
