/* Filtering colours in proportion to their straight alpha, which is channel ALPHA of four, or NO_ALPHA. */
#include "common/image.h"
#include "common/shrink-args.h"

/* Every pixel counts for a little, so that a wholly transparent area keeps its colour. */
INLINE float least_weight(const image im)
{
    return (im.depth == CLIMG_DEPTH_32F ? 1 : highest_sample(im)) * 0x1p-16f;
}

INLINE pixels weigh_by_alpha(const image im, pixels values)
{
#if ALPHA != NO_ALPHA
    UNROLLED_FOR (c, 4)
        if (c != ALPHA)
            values.channel[c] *= values.channel[ALPHA] + least_weight(im);
#endif
    return values;
}

/* Loads and weighs a run of samples, which may be shorter than a pixel. */
INLINE vfloat load_weighted_samples(const image im, int x, int y)
{
    vfloat samples = load_samples(im, x, y);
#if ALPHA != NO_ALPHA && LANES < 4
    const vfloat with_alpha = load_samples(im, (x & -4) + (ALPHA & -LANES), y);
    const vfloat weight = LANE(float, with_alpha, ALPHA % LANES) + least_weight(im);
    samples *= ((x + lane_numbers()) & 3) == ALPHA ? (vfloat)1 : weight;
#elif ALPHA != NO_ALPHA
    vfloat alphas;
    FOR_EACH_LANE (i)
        LANE(float, alphas, i) = LANE(float, samples, i / 4 * 4 + ALPHA);
    samples *= (lane_numbers() & 3) == ALPHA ? (vfloat)1 : alphas + least_weight(im);
#endif
    return samples;
}

/* From the four channels' weighted means to straight colours again. */
INLINE void unweigh_by_alpha(const image im, vfloat *means)
{
#if ALPHA != NO_ALPHA
    const vfloat gain = reciprocal_of(GREATER(means[ALPHA], (vfloat)0) + least_weight(im));
    UNROLLED_FOR (c, 4)
        if (c != ALPHA)
            means[c] *= gain;
#endif
}
