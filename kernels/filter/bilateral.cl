/* An average whose weights fall with the distance in space and in colour. The source is padded.
 *
 *   COLOR_CHANNELS  a bit for each channel that counts in the distance; 0 treats every sample on its own */
#include "common/image.h"
#include "common/powers.h"

#define CHANNELS (COLOR_CHANNELS ? CHANNELS_OF(src) : 1)

typedef float weight; /* the exponent of two that the distance in space gives */
typedef pixels vterm;

/* Summing differences from the centre keeps a flat picture exact. */
typedef struct {
    pixels centre, differences;
    vfloat total;
    float per_square; /* the exponent for a squared distance in colour */
} vsum;

/* For exponents that are not positive. */
INLINE vfloat power_of_two(vfloat exponent)
{
#if GPU
    return exp2_of(exponent, DEPTH_OF(src) != CLIMG_DEPTH_8U);
#else
    /* Taps run side by side, so one chain of products is a tenth faster here than exp2_of()'s two. */
    exponent = GREATER(exponent, (vfloat)-100);
    const vfloat rounded = exponent + ROUNDING_BIAS, t = exponent - (rounded - ROUNDING_BIAS);
    const vfloat power = 1 + t * (0.69312420f + t * (0.24022649f + t * (0.05590643f + t * 0.00966637f)));
    return as_vfloat(as_vint(power) + (as_vint(rounded) << 23));
#endif
}

INLINE vterm load_terms(const image in, int x, int y)
{
    if (COLOR_CHANNELS)
        return load_pixels(unaligned(in), x, y);
    return (pixels){{load_samples(unaligned(as_samples(in)), x, y)}};
}

INLINE void add_terms(vsum *sum, weight in_space, vterm terms)
{
    vfloat distance = -0.0f;
    UNROLLED_FOR (c, CHANNELS) {
        terms.channel[c] -= sum->centre.channel[c];
        if (!COLOR_CHANNELS)
            distance = terms.channel[c];
        else if (COLOR_CHANNELS >> c & 1)
            distance += absolute(terms.channel[c]);
    }
    const vfloat factor = power_of_two(sum->per_square * distance * distance + in_space);
    sum->total += factor;
    UNROLLED_FOR (c, CHANNELS)
        sum->differences.channel[c] += factor * terms.channel[c];
}

#include "filter/weighted-stencil.h"

KERNEL bilateral(IMAGE_ARG(src), IMAGE_ARG(dst), STENCIL_ARGS, const int2 anchor, const float per_square)
{
    const image in = IMAGE(src), out = COLOR_CHANNELS ? IMAGE(dst) : as_samples(IMAGE(dst));
    const int step = COLOR_CHANNELS ? 1 : in.channels;
    FOR_EACH_BLOCK (x, y, LANES, ROWS, out.width, out.height) {
        vsum sums[ROWS];
        UNROLLED_FOR (r, ROWS)
            sums[r] = (vsum){load_terms(in, x + anchor.x * step, y + r + anchor.y), .per_square = per_square};
        add_stencil(in, x, y, step, stencil_bytes, strip_count, sums);
        UNROLLED_FOR (r, ROWS) {
            const vfloat reciprocal = reciprocal_of(sums[r].total);
            UNROLLED_FOR (c, CHANNELS)
                sums[r].centre.channel[c] += sums[r].differences.channel[c] * reciprocal;
            if (y + r < out.height)
                store_pixels(out, x, y + r, sums[r].centre);
        }
    }
}
