/* Linear resizing to exactly two thirds, as from 1080p to 720p. Along each axis, three pixels a, b and c
 * become (3a + b) / 4 and (b + 3c) / 4. An item makes two runs on two rows, from three runs on three rows. */
#include "common/image.h"

/* Run `which` of the two that three runs become, times 4. */
INLINE vfloat shrink_across(const vfloat runs[3], const int which)
{
    vfloat outer, middle;
    FOR_EACH_LANE (i) {
        const int output = which * LANES + i, b = output / 2 * 3 + 1, a_or_c = output % 2 ? b + 1 : b - 1;
        LANE(float, outer, i) = LANE(float, runs[a_or_c / LANES], a_or_c % LANES);
        LANE(float, middle, i) = LANE(float, runs[b / LANES], b % LANES);
    }
    return 3 * outer + middle;
}

PART two_thirds(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst))
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int last_run = (in.width - 1) & -LANES;
    FOR_EACH_BLOCK (x, y, 2 * LANES, 2, out.width, out.height) {
        pixels block[3][3];
        UNROLLED_FOR (i, 9)
            block[i / 3][i % 3] =
                load_pixels(in, LESSER(x / 2 * 3 + i % 3 * LANES, last_run), y / 2 * 3 + i / 3);
        UNROLLED_FOR (row, 2) {
            pixels results[2];
            FOR_EACH_CHANNEL (c, in) {
                vfloat runs[3];
                UNROLLED_FOR (i, 3)
                    runs[i] = 3 * block[2 * row][i].channel[c] + block[1][i].channel[c];
                UNROLLED_FOR (i, 2)
                    results[i].channel[c] = shrink_across(runs, i) * (1 / 16.0f);
            }
            store_pixels(out, x, y + row, results[0]);
            if (x + LANES < out.width)
                store_pixels(out, x + LANES, y + row, results[1]);
        }
    }
}
