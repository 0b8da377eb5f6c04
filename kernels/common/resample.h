/* Moving a plane to a grid of the same, twice or half its density, with edges replicated.
 *
 * A `rule` is step * 8 + phase + 4, and puts output i at (step * i + phase) / 4 in the plane. A step of 2
 * enlarges and one of 8 shrinks. A phase of -4 takes the sample at or before step * i / 4 as it is. */
#include "common/image.h"

INLINE int rule_step(const int rule)
{
    return rule / 8;
}

INLINE int centre_tap(const int rule, int i)
{
    return rule_step(rule) * i / 4;
}

/* The weight in output `i` of the sample that lies `tap` (-1, 0 or 1) from its centre tap. */
INLINE float tap_weight(const int rule, const int i, const int tap)
{
    const int phase = rule % 8 - 4;
    if (phase == -4)
        return tap == 0;
    if (rule_step(rule) == 8 && phase == 0)
        return tap ? 0.25f : 0.5f;
    const int quarters = rule_step(rule) * i % 4 + phase - 4 * tap;
    return GREATER(4 - GREATER(quarters, -quarters), 0) / 4.0f;
}

INLINE bool uses_tap(const int rule, const int tap)
{
    return tap_weight(rule, 0, tap) + tap_weight(rule, 1, tap) > 0;
}

/* A run of outputs across, from the runs of the plane that hold its taps. */
INLINE vfloat resample_across(const vfloat *window, const int rule)
{
    vfloat sum;
    UNROLLED_FOR (t, 3) {
        const int tap = t == 2 ? -1 : t;
        if (!uses_tap(rule, tap))
            continue;
        vfloat values, weights;
        FOR_EACH_LANE (i) {
            LANE(float, values, i) = LANE(float, *window, uses_tap(rule, -1) + centre_tap(rule, i) + tap);
            LANE(float, weights, i) = tap_weight(rule, i, tap);
        }
        sum = t ? sum + weights * values : weights * values;
    }
    return sum;
}

/* The two rows of outputs from (x, y), where y is even if rows are resampled. */
INLINE void resample(const image plane, const int across, const int down, int x, int y, pixels rows[2])
{
    const int lead = uses_tap(across, -1), left = centre_tap(across, x) - lead;
    const int span = lead + centre_tap(across, LANES - 1) + 1 + uses_tap(across, 1);
    const int runs = (span + LANES - 1) / LANES;
    const bool shifts = uses_tap(across, -1) || uses_tap(across, 1);
    image source = lead ? unaligned(plane) : plane;
    source.alignment = common_alignment(source.alignment, centre_tap(across, LANES) * pixel_bytes(plane));

    /* Every row that either output reads, from the one above the first's centre tap. */
    pixels loaded[5][3];
#define FOR_EACH_LOAD(j, run) \
    UNROLLED_FOR (j, 5)       \
        UNROLLED_FOR (run, runs)
#define ROW(j) LESSER(GREATER(centre_tap(down, y) + j - 1, 0), plane.height - 1)
    if (!shifts || (left >= 0 && left + span <= plane.width)) {
        FOR_EACH_LOAD (j, run)
            loaded[j][run] = load_pixels(source, left + run * LANES, ROW(j));
    } else {
        FOR_EACH_LOAD (j, run)
            loaded[j][run] = gather_pixels(
                plane, limit_int(left + run * LANES + lane_numbers(), 0, plane.width - 1), (vint)ROW(j));
    }

    UNROLLED_FOR (row, 2)
        FOR_EACH_CHANNEL (c, plane) {
            vfloat window[3];
            UNROLLED_FOR (run, runs) {
                const int centre = centre_tap(down, row) + 1;
                window[run] = tap_weight(down, row, 0) * loaded[centre][run].channel[c];
                UNROLLED_FOR (side, 2)
                    if (tap_weight(down, row, 2 * side - 1) > 0)
                        window[run] += tap_weight(down, row, 2 * side - 1) *
                                       loaded[centre + 2 * side - 1][run].channel[c];
            }
            rows[row].channel[c] = resample_across(window, across);
        }
}
