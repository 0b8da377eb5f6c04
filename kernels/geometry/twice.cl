/* Linear or cubic resizing to exactly twice the size, as from 1080p to 4K. Every output lies a quarter of a
 * pixel from an input, so the weights are constants. An item makes two runs on each of the two rows that lie
 * between a pair of input rows.
 *
 *   TAPS  2 or 4 */
#include "common/cubic.h"
#include "common/image.h"

#define REACH (TAPS / 2)

/* `phase` is 0 for the output that is a quarter of the way between the middle taps, and 1 for three quarters.
 */
INLINE vfloat weigh(const vfloat *taps, const int phase)
{
    const vfloat t = phase ? 0.75f : 0.25f;
    if (TAPS == 2)
        return (1 - t) * taps[0] + t * taps[1];
    vfloat sum = cubic_weight(0, t) * taps[0];
    UNROLLED_FOR (tap, TAPS - 1)
        sum += cubic_weight(tap + 1, t) * taps[tap + 1];
    return sum;
}

/* The two runs that the middle one of `runs`, which starts at `x`, becomes. */
INLINE void widen(const vfloat runs[3], int x, int width, vfloat results[2])
{
    vfloat shifted[TAPS + 1];
    UNROLLED_FOR (tap, TAPS + 1)
        FOR_EACH_LANE (i) {
            const int from = LANES + i + tap - REACH;
            LANE(float, shifted[tap], i) = LANE(float, runs[from / LANES], from % LANES);
        }
    /* The row's first and last pixels repeat. */
    UNROLLED_FOR (step, REACH) {
        vfloat *before = &shifted[REACH - 1 - step], *after = &shifted[REACH + 1 + step];
        *before = x + lane_numbers() > step ? *before : before[1];
        *after = x + lane_numbers() + step + 1 < width ? *after : after[-1];
    }
    const vfloat even = weigh(shifted, 1), odd = weigh(shifted + 1, 0);
    UNROLLED_FOR (run, 2)
        FOR_EACH_LANE (i) {
            const int from = (run * LANES + i) / 2;
            LANE(float, results[run], i) = i % 2 ? LANE(float, odd, from) : LANE(float, even, from);
        }
}

/* Row `y` of the grid lies between rows `y` - 1 and `y` of the input. */
PART twice(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(dst))
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int last_run = (in.width - 1) & -LANES;
    FOR_EACH_RUN (x, y, in.width, in.height + 1) {
        pixels block[3][TAPS];
        UNROLLED_FOR (run, 3)
            UNROLLED_FOR (tap, TAPS)
                block[run][tap] = load_pixels(in, LESSER(GREATER(x + (run - 1) * LANES, 0), last_run),
                                              LESSER(GREATER(y + tap - REACH, 0), in.height - 1));
        UNROLLED_FOR (phase, 2) {
            pixels results[2];
            FOR_EACH_CHANNEL (c, in) {
                vfloat runs[3], taps[TAPS], wide[2];
                UNROLLED_FOR (run, 3) {
                    UNROLLED_FOR (tap, TAPS)
                        taps[tap] = block[run][tap].channel[c];
                    runs[run] = weigh(taps, phase);
                }
                widen(runs, x, in.width, wide);
                UNROLLED_FOR (run, 2)
                    results[run].channel[c] = TAPS == 2 ? wide[run] : saturate(out, wide[run]);
            }
            const int row = 2 * y - 1 + phase;
            UNROLLED_FOR (run, 2)
                if (row >= 0 && row < out.height && 2 * x + run * LANES < out.width)
                    store_pixels(out, 2 * x + run * LANES, row, results[run]);
        }
    }
}
