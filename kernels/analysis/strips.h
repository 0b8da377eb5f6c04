/* Reading the source for kernels in which a work-item walks down a strip, keeping its window in registers.
 *
 *   RUNS                  a strip's width, in runs
 *   REACH_UP, REACH_DOWN  how many rows beyond it are read; the first, up to 8, serves for columns too
 *   MIRRORS               beyond the edge lies one reflection about the last pixel, rather than that pixel */
#include "common/image.h"

#define STRIP_WIDTH (RUNS * LANES)

/* A row of the strip and LEAD columns on each side. Each filtering step leaves fewer valid lanes at the ends,
 * and a GPU's compiler drops the work on the others. */
#define LEAD (REACH_UP > 4 ? 8 : 4)
#define SPAN_RUNS ((STRIP_WIDTH + 2 * LEAD + LANES - 1) / LANES)
typedef struct {
    vfloat run[SPAN_RUNS];
} span;

/* Drops the first of an array, and appends to it. */
#define PUSH(array, value)                                     \
    do {                                                       \
        UNROLLED_FOR (kept, sizeof(array) / sizeof *(array)-1) \
            (array)[kept] = (array)[kept + 1];                 \
        (array)[sizeof(array) / sizeof *(array)-1] = (value);  \
    } while (0)

/* The run that starts `first` lanes into the span. */
INLINE vfloat run_from(const span row, const int first)
{
    vfloat values;
    FOR_EACH_LANE (i)
        LANE(float, values, i) = LANE(float, row, LESSER(GREATER(first + i, 0), SPAN_RUNS * LANES - 1));
    return values;
}

/* All ones in the lanes of the span's run that are outside the image. */
INLINE vint outside_columns(const image in, int x, const int run)
{
    const vint columns = x - LEAD + run * LANES + lane_numbers();
    return (columns | (in.width - 1 - columns)) >> 31;
}

INLINE int outside_row(const image in, int y)
{
    return (y | (in.height - 1 - y)) >> 31;
}

/* In floats, because one GPU compiler has been seen to lose the first reflection in integers. */
INLINE vint bring_inside(vint i, int size)
{
    if (!MIRRORS)
        return limit_int(i, 0, size - 1);
    const float last = size - 1;
    return round_to_int(limit(last - fabs(last - fabs(CONVERT(float, i))), 0, last));
}

#if GPU
/* A group first copies all that its strips read. That copy, the stage, is in local memory and includes the
 * border, so the loop over a strip's rows unrolls with no tests for the edge. */
#define FOR_EACH_STRIP_ROW(i, count) UNROLLED_FOR (i, count)
#define STAGE_PITCH (TILE_WIDTH + 2 * LEAD)
#define STAGE_ROWS (REACH_UP + TILE_HEIGHT + REACH_DOWN)
#define STAGE_RUNS (STAGE_ROWS * STAGE_PITCH / LANES)

INLINE void fill_stage(SHARED vfloat *stage, const image in)
{
    const int left = TILE_X - LEAD;
    UNROLLED_FOR (step, (STAGE_RUNS + GROUP_SIZE - 1) / GROUP_SIZE) {
        const uint run = ITEM + step * GROUP_SIZE;
        const int x = left + run % (STAGE_PITCH / LANES) * LANES;
        const vint y =
            bring_inside((vint)(TILE_Y - REACH_UP + (int)(run / (STAGE_PITCH / LANES))), in.height);
        const vfloat values = load_samples(in, clamp(x, 0, (in.width - 1) & -LANES), LANE(int, y, 0));
        if (run < STAGE_RUNS)
            stage[run] = values;
    }
    SYNC_GROUP();

    if (left < 0 || left + STAGE_PITCH > in.width)
        for (int i = ITEM; i < STAGE_ROWS * 2 * LEAD; i += GROUP_SIZE) {
            SHARED float *row = (SHARED float *)stage + i / (2 * LEAD) * STAGE_PITCH;
            const int beyond = i % (2 * LEAD) - LEAD, x = beyond < 0 ? beyond : in.width + beyond;
            const vint source = bring_inside((vint)x, in.width);
            if ((uint)(x - left) < STAGE_PITCH)
                row[x - left] = row[LANE(int, source, 0) - left];
        }
    SYNC_GROUP();
}

INLINE span load_span(const SHARED vfloat *stage, const image in, int x, int y)
{
    span values;
    UNROLLED_FOR (i, SPAN_RUNS)
        values.run[i] =
            stage[(y - TILE_Y + REACH_UP) * (STAGE_PITCH / LANES) + (uint)(x - TILE_X) / LANES + i];
    return values;
}

#else
/* A CPU needs no stage, since it reads through its cache. */
#define FOR_EACH_STRIP_ROW(i, count) _Pragma("unroll 1") for (int i = 0; i < (count); i++)
#define STAGE_RUNS 1

INLINE void fill_stage(SHARED vfloat *stage, const image in)
{
}

INLINE span load_span(const SHARED vfloat *stage, const image in, int x, int y)
{
    const vint rows = (uint)y < (uint)in.height ? (vint)y : bring_inside((vint)y, in.height);
    /* For the strips to come: a CPU's prefetcher does not follow so many rows at once. */
    fetch_early(pixel_address(in, x + 4 * STRIP_WIDTH, LANE(int, rows, 0)));
    span values;
    UNROLLED_FOR (i, SPAN_RUNS) {
        const int first = x - LEAD + i * LANES;
        if (x >= LEAD && x + STRIP_WIDTH + LEAD <= in.width)
            values.run[i] = load_samples(in, first, LANE(int, rows, 0));
        else
            values.run[i] =
                gather_pixels(in, bring_inside(first + lane_numbers(), in.width), rows).channel[0];
    }
    return values;
}
#endif
