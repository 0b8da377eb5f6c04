/* The mean of each 2x2 block, which is what linear and area resizing come to at exactly half the size. */
#include "common/image.h"

/* Lanes `first`, `first` + 2 and so on of two vectors. */
INLINE vfloat every_other(const vfloat pair[2], const int first)
{
    vfloat picked;
    FOR_EACH_LANE (i)
        LANE(float, picked, i) = LANE(float, pair[2 * i / LANES], 2 * i % LANES + first);
    return picked;
}

PART halve(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst))
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_RUN (x, y, out.width, out.height) {
        pixels blocks[2][2], mean;
        UNROLLED_FOR (i, 4)
            blocks[i / 2][i % 2] = load_pixels(in, 2 * x + i % 2 * LANES, 2 * y + i / 2);
        FOR_EACH_CHANNEL (c, in) {
            const vfloat sums[2] = {blocks[0][0].channel[c] + blocks[1][0].channel[c],
                                    blocks[0][1].channel[c] + blocks[1][1].channel[c]};
            mean.channel[c] = tip_ties_up(out, 0.25f * (every_other(sums, 0) + every_other(sums, 1)));
        }
        store_pixels(out, x, y, mean);
    }
}
