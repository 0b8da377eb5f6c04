/* cv::pyrMeanShiftFiltering on one level. An item follows one pixel at a time.
 *
 *   FIRST_COLOR  0, or 1 where alpha comes first
 *   POSITIONS    whether to store where each pixel ended */
#include "analysis/mean-shift-args.h"
#include "analysis/mean-shift-window.h"

/* OpenCV rounds sum * (1.0 / count) in doubles. Where the mean is `below` + 1/2, that goes to the even
 * number, unless the reciprocal's own error survives in the product. This is that, without doubles. */
INLINE int break_tie(int below, uint count)
{
    /* The reciprocal is (2^(52 + bits) + excess) / count, in units of its last place. */
    const int bits = 32 - clz(count - 1);
    const uint root = (1u << 26) % count, remainder = (root * root % count << bits) % count;
    const bool rounded_up = 2 * remainder > count;
    const uint excess = rounded_up ? count - remainder : remainder, halves = 2 * below + 1;
    const bool survives = halves * excess > 1u << (30 - clz(halves) + bits);
    return below + (survives ? rounded_up : below & 1);
}

INLINE int round_mean(int centre, int sum, int count)
{
    const int nearest = as_int((float)sum * (1.0f / count) + ROUNDING_BIAS) - as_int(ROUNDING_BIAS);
    const int twice_left = 2 * (sum - nearest * count), mean = centre + nearest;
    if (twice_left == count || twice_left == -count)
        return break_tie(mean - (twice_left < 0), count);
    return mean + (twice_left > count) - (twice_left < -count);
}

INLINE point climb(const image in, point at, const ModeSearch rule)
{
    for (int iteration = 0; iteration < rule.iterations; iteration++) {
        point sums;
        const int count = sum_window(in, at, rule.spatial_radius, rule.squared_color_radius, &sums);
        if (count == 0)
            break;

        int moved = 0, recolored = 0;
        UNROLLED_FOR (i, AXES) {
            const int step = round_mean(at.axis[i], sums.axis[i], count) - at.axis[i];
            at.axis[i] += step;
            if (i < 2)
                moved += GREATER(step, -step);
            else
                recolored += step * step;
        }
        if (moved == 0 || moved + recolored <= rule.epsilon)
            break;
    }
    return at;
}

KERNEL mean_shift(IMAGE_ARG(src), IMAGE_ARG(dst), IMAGE_ARG(positions), const ModeSearch rule)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, 1, 1, in.width, in.height) {
        uchar4 pixel = vload4(0, pixel_address(in, x, y));
        point at = {{x, y}};
        UNROLLED_FOR (c, 3)
            at.axis[2 + c] = LANE(uchar, pixel, FIRST_COLOR + c);
        at = climb(in, at, rule);
        UNROLLED_FOR (c, 3)
            LANE(uchar, pixel, FIRST_COLOR + c) = at.axis[2 + c];
        vstore4(pixel, 0, pixel_address(out, x, y));
        if (POSITIONS)
            vstore2((short2)(at.axis[0], at.axis[1]), 0,
                    (global short *)pixel_address(IMAGE(positions), x, y));
    }
}
