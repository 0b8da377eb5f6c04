/* Correlation with a stencil of any size. With DOUBLES the output is 64F, and the source may be. */
#include "filter/block.h"
#include "filter/keep.h"

#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double weight;
typedef VECTOR(double) vterm;

INLINE vterm load_terms(const image in, int x, int y)
{
    if (in.depth == CLIMG_DEPTH_64F)
        return VECTOR(vload)(0, (const global double *)pixel_address(as_samples(in), x, y));
    return CONVERT(double, load_samples(unaligned(as_samples(in)), x, y));
}

INLINE vterm keep_terms(const image in, int x, uint kept, vterm original, vterm sums)
{
    return CONVERT(long, is_kept(in, x, kept)) != 0 ? original : sums;
}

INLINE void store_sums(const image out, int x, int y, const vterm sums[ROWS])
{
    UNROLLED_FOR (r, ROWS)
        if (y + r < out.height) {
            const vterm indexable = sums[r];
            global double *at = (global double *)pixel_address(as_samples(out), x, y + r);
            for (int i = 0; i < LESSER(LANES, row_samples(out) - x); i++)
                at[i] = LANE(double, indexable, i);
        }
}
#else
typedef float weight;
typedef vfloat vterm;

INLINE vterm load_terms(const image in, int x, int y)
{
    return load_samples(unaligned(as_samples(in)), x, y);
}

#define keep_terms keep_channels
#define store_sums store_block
#endif

typedef vterm vsum;

INLINE void add_terms(vsum *sum, weight factor, vterm terms)
{
    *sum += factor * terms;
}

#include "filter/weighted-stencil.h"

KERNEL filter_2d_wide(IMAGE_ARG(src), IMAGE_ARG(dst), STENCIL_ARGS, const int2 anchor, const weight delta,
                      const uint kept_channels)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, LANES, ROWS, row_samples(out), out.height) {
        vterm sums[ROWS];
        UNROLLED_FOR (r, ROWS)
            sums[r] = delta;
        add_stencil(in, x, y, in.channels, stencil_bytes, strip_count, sums);
        UNROLLED_FOR (r, KEEPS_CHANNELS ? ROWS : 0)
            sums[r] = keep_terms(in, x, kept_channels,
                                 load_terms(in, x + anchor.x * in.channels, y + r + anchor.y), sums[r]);
        store_sums(out, x, y, sums);
    }
}
