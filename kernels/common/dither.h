/* Ordered dither, for samples that are about to be rounded. climg_loses_bits() says when it is due. */
#include "common/image.h"

/* A little under a level wide, so that a whole number with a float's error in it is rounded to itself. */
#define DITHER_WIDTH (31 / 32.0f)

/* The pattern is the R2 sequence, frac(x / g + y / g^2) for the plastic number g. It spreads evenly over any
 * patch, and has no grid for the eye to find. Channels share it, so that gray stays gray. Alpha has none. */
INLINE pixels dither(pixels samples, int x, int y)
{
    const uint across = 0xc13fa9a9u, down = 0x91e10da5u;
    const vuint phase = as_vuint(lane_numbers()) * across + (x * across + y * down);
    const vfloat offset = as_vfloat(phase >> 9 | as_uint(1.0f)) * DITHER_WIDTH - 1.5f * DITHER_WIDTH;
    UNROLLED_FOR (c, 3)
        samples.channel[c] += offset;
    return samples;
}
