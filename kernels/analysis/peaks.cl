/* The positive pixels of a response that no neighbour exceeds. They are counted by strength first, so that
 * the host can ask for the strongest few. The grid is the image less its outermost pixels. */
#include "analysis/corner-args.h"
#include "common/image.h"

INLINE vfloat load_inner(const image in, int x, int y)
{
    return load_samples(unaligned(in), x + 1, y + 1);
}

/* The greatest of each pixel, those beside it and 0. It is 0 past the grid. */
INLINE vfloat dilate_across(const image in, int x, int y)
{
    vfloat highest = 0;
    UNROLLED_FOR (i, 3) {
        const vfloat value = load_inner(in, x + i - 1, y);
        highest = GREATER(value, highest);
    }
    return x + lane_numbers() < in.width - 2 ? highest : 0;
}

INLINE vfloat dilate_down(const vfloat rows[3])
{
    const vfloat outer = GREATER(rows[0], rows[2]);
    return GREATER(outer, rows[1]);
}

/* A bit for each lane that holds a peak. */
INLINE uint peak_lanes(vfloat values, vfloat dilated)
{
    const vint flags = (values == dilated ? values : 0) > 0 ? (vint)1 << lane_numbers() : 0;
    uint lanes = 0;
    FOR_EACH_LANE (i)
        lanes |= LANE(int, flags, i);
    return lanes;
}

INLINE int first_lane(uint lanes)
{
    return LANES == 1 ? 0 : 31 - clz(lanes & -lanes);
}

#ifdef KERNEL_count_peaks
#define ROWS 8

#if GROUP_SIZE > 1
#define COUNT(counter) atomic_inc(&(counter))
#define RAISE(highest, value) atomic_max(&(highest), value)
#else
#define COUNT(counter) (counter)++
#define RAISE(highest, value) (highest) = GREATER(highest, value)
#endif

KERNEL count_peaks(IMAGE_ARG(response), IMAGE_ARG(totals))
{
    SHARED PeakTally own;
    const image in = IMAGE(response);
    global PeakTally *all = (global PeakTally *)IMAGE(totals).bytes;
    for (int bin = ITEM; bin < BINS; bin += GROUP_SIZE)
        own.counts[bin] = 0;
    if (ITEM == 0)
        own.highest = 0;
    SYNC_GROUP();

    vfloat highest = 0;
    FOR_EACH_BLOCK (x, y, LANES, ROWS, in.width - 2, in.height - 2) {
        vfloat rows[ROWS + 2], values[ROWS + 2];
        UNROLLED_FOR (i, ROWS + 2) {
            const int row = LESSER(y + i - 1, in.height - 2);
            fetch_early(pixel_address(in, x + 8 * LANES, row + 1));
            rows[i] = dilate_across(in, x, row);
            values[i] = load_inner(in, x, row);
        }
        UNROLLED_FOR (i, ROWS) {
            const vfloat dilated = dilate_down(rows + i);
            highest = GREATER(dilated, highest);
            for (uint lanes = y + i < in.height - 2 ? peak_lanes(values[i + 1], dilated) : 0; lanes;
                 lanes &= lanes - 1)
                COUNT(own.counts[LANE(int, dilated, first_lane(lanes)) >> BIN_SHIFT]);
        }
    }
    FOR_EACH_LANE (i)
        RAISE(own.highest, LANE(int, highest, i));
    SYNC_GROUP();

    for (int bin = ITEM; bin < BINS; bin += GROUP_SIZE)
        if (own.counts[bin])
            atomic_add(&all->counts[bin], own.counts[bin]);
    if (ITEM == 0)
        atomic_max(&all->highest, own.highest);
}
#endif

#ifdef KERNEL_list_peaks
/* Those in the bins from `bins.x` to `bins.y`, in any order. Each is a Peak. */
KERNEL list_peaks(IMAGE_ARG(response), IMAGE_ARG(totals), IMAGE_ARG(list), const int2 bins,
                  const int listed_before)
{
    const image in = IMAGE(response);
    global PeakTally *all = (global PeakTally *)IMAGE(totals).bytes;
    global ulong *peaks = (global ulong *)IMAGE(list).bytes;
    FOR_EACH_RUN (x, y, in.width - 2, in.height - 2) {
        vfloat values = load_inner(in, x, y);
        const vint bin = as_vint(values) >> BIN_SHIFT;
        const vint unwanted_if_negative = (bin - bins.x) | (bins.y - bin);
        if (!any_negative(~unwanted_if_negative))
            continue;
        values = unwanted_if_negative < 0 ? 0 : values;
        const vfloat rows[3] = {dilate_across(in, x, y - 1), dilate_across(in, x, y),
                                dilate_across(in, x, y + 1)};
        for (uint lanes = peak_lanes(values, dilate_down(rows)); lanes; lanes &= lanes - 1) {
            const int lane = first_lane(lanes);
            peaks[atomic_inc(&all->listed) - listed_before] =
                upsample(LANE(uint, values, lane), (uint)(y + 1) << 16 | (x + 1 + lane));
        }
    }
}
#endif
