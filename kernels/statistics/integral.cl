/* Running sums in three steps. The picture is cut into bands of BAND rows. sum_bands adds up each band's
 * columns, carry_down turns those into the sums above each band, and then every band can run on by itself.
 *
 * Grids are samples across and bands down. SQUARED says that the terms are squares. */
#include "statistics/samples.h"

#if FLOATS && WIDE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SUM double
#elif FLOATS
#define SUM float
#elif WIDE
#define SUM long
#else
#define SUM int
#endif
typedef VECTOR(SUM) vsum;
#define CONVERT_EXPANDED(type, value) CONVERT(type, value)
#define TO_SUMS(value) CONVERT_EXPANDED(SUM, value)

/* What an item takes at a time: `lanes` samples by `rows`, which at an edge may be none. */
typedef struct {
    int x, top, lanes, rows;
} block;

/* Makes `call` with the block `at`, whose sizes the compiler knows wherever it is whole. */
#define WITH_BLOCK(at, im, x, top, lanes, call)                                                       \
    if (x + lanes <= row_samples(im) && top + ROWS <= im.height) {                                    \
        const block at = {x, top, lanes, ROWS};                                                       \
        call;                                                                                         \
    } else if (x < row_samples(im)) {                                                                 \
        const block at = {x, top, LESSER(lanes, row_samples(im) - x), LESSER(ROWS, im.height - top)}; \
        call;                                                                                         \
    }

INLINE vsum load_terms(const image in, const block at, int row)
{
    vsample values = 0;
    if (row < at.rows)
        read_run(in, at.x, at.top + row, 1, &values);
#if SQUARED && !FLOATS
    return TO_SUMS(as_vuint(values) * as_vuint(values));
#else
    return SQUARED ? TO_SUMS(values) * TO_SUMS(values) : TO_SUMS(values);
#endif
}

#define SUM_VECTORS (WIDE ? 2 : 1)

typedef union {
    vsum sums;
    vuint words[SUM_VECTORS];
} stored_sums;

/* Another item may be writing what follows the `lanes`. */
INLINE vsum load_sums(const image im, int x, int y, int lanes)
{
    const global uchar *at = pixel_address(as_samples(im), x, y);
    stored_sums stored;
    if (lanes >= LANES)
        read_units(at, 4, SUM_VECTORS, im.alignment, stored.words);
    else
        FOR_EACH_LANE (i)
            LANE(SUM, stored.sums, i) = i < lanes ? ((const global SUM *)at)[i] : 0;
    return stored.sums;
}

INLINE void store_sums(const image im, int x, int y, vsum sums, int lanes)
{
    const stored_sums stored = {sums};
    write_some_units(pixel_address(as_samples(im), x, y), 4, SUM_VECTORS, im.alignment, stored.words,
                     lanes * SUM_VECTORS);
}

#ifdef KERNEL_sum_bands
INLINE void add_to_band(const block at, const image in, const image out)
{
    vsum sums = at.top % BAND ? load_sums(out, at.x, at.top / BAND, at.lanes) : (vsum)0;
    UNROLLED_FOR (i, ROWS)
        sums += load_terms(in, at, i);
    store_sums(out, at.x, at.top / BAND, sums, at.lanes);
}

KERNEL sum_bands(IMAGE_ARG(src), IMAGE_ARG(carries))
{
    const image in = IMAGE(src), out = IMAGE(carries);
    FOR_EACH_STEP (band, TILE_Y, ITEM_Y, GROUP_HEIGHT, TILE_HEIGHT, out.height)
        for (int top = band * BAND; top < (band + 1) * BAND; top += ROWS)
            FOR_EACH_STEP (x, TILE_X, ITEM_X * LANES, GROUP_WIDTH * LANES, TILE_WIDTH, row_samples(out)) {
                WITH_BLOCK(at, in, x, top, LANES, add_to_band(at, in, out));
            }
}
#endif

#ifdef KERNEL_carry_down
/* The items down a group share out the bands, and each starts from the total of those above it. */
KERNEL carry_down(IMAGE_ARG(carries))
{
    const image im = IMAGE(carries);
    const int share = (im.height + GROUP_HEIGHT - 1) / GROUP_HEIGHT;
    const int first = ITEM_Y * share, end = LESSER(first + share, im.height);
    SHARED vsum totals[GROUP_HEIGHT][GROUP_WIDTH];
    for (int left = TILE_X; left < TILE_X + TILE_WIDTH; left += GROUP_WIDTH * LANES) {
        const int x = left + ITEM_X * LANES, last = x < row_samples(im) ? end : first;
        vsum total = 0, above = 0;
        for (int band = first; GROUP_HEIGHT > 1 && band < last; band++)
            total += load_sums(im, x, band, row_samples(im) - x);
        totals[ITEM_Y][ITEM_X] = total;
        SYNC_GROUP();
        for (int i = 0; i < ITEM_Y; i++)
            above += totals[i][ITEM_X];
        for (int band = first; band < last; band++) {
            const vsum own = load_sums(im, x, band, row_samples(im) - x);
            store_sums(im, x, band, above, row_samples(im) - x);
            above += own;
        }
        SYNC_GROUP();
    }
}
#endif

/* Gives the column sums above each of the ROWS + 1 rows from `top`. The last is carried into the next call.
 */
INLINE void run_down(const block at, const image in, const image carries, vsum *above)
{
    above[0] = load_sums(carries, at.x, at.top / BAND, at.lanes);
    UNROLLED_FOR (i, ROWS)
        above[i + 1] = above[i] + load_terms(in, at, i);
    if (BAND > ROWS)
        store_sums(carries, at.x, at.top / BAND, above[ROWS], at.lanes);
}

INLINE void store_block(const block at, const image out, const vsum *sums)
{
    UNROLLED_FOR (i, ROWS)
        if (i < at.rows) {
            stream_ahead(pixel_address(as_samples(out), at.x, at.top + i), sizeof(vsum));
            store_sums(out, at.x, at.top + i, sums[i], at.lanes);
        }
}

#ifdef KERNEL_sum_columns
INLINE void sum_block(const block at, const image in, const image carries, const image out)
{
    vsum above[ROWS + 1];
    run_down(at, in, carries, above);
    store_block(at, out, above + 1);
}

KERNEL sum_columns(IMAGE_ARG(src), IMAGE_ARG(carries), IMAGE_ARG(dst))
{
    const image out = IMAGE(dst);
    FOR_EACH_STEP (band, TILE_Y, ITEM_Y, GROUP_HEIGHT, TILE_HEIGHT, IMAGE(carries).height)
        for (int top = band * BAND; top < LESSER((band + 1) * BAND, out.height); top += ROWS)
            FOR_EACH_STEP (x, TILE_X, ITEM_X * LANES, GROUP_WIDTH * LANES, TILE_WIDTH, row_samples(out)) {
                WITH_BLOCK(at, out, x, top, LANES, sum_block(at, IMAGE(src), IMAGE(carries), out));
            }
}
#endif

#ifdef KERNEL_integrate
#define CHANNELS CHANNELS_OF(src)
#define RUN (LANES - LANES % CHANNELS) /* the lanes that hold whole pixels */

INLINE vsum shifted_up(vsum values, const int lanes)
{
    vsum result;
    FOR_EACH_LANE (i)
        LANE(SUM, result, i) = i < lanes ? 0 : LANE(SUM, values, (i + LANES - lanes) % LANES);
    return result;
}

/* Each pixel becomes the sum of those up to it. */
INLINE vsum run_across(vsum values)
{
    UNROLLED_FOR (step, 4)
        if (CHANNELS << step < RUN)
            values += shifted_up(values, CHANNELS << step);
    return values;
}

INLINE vsum last_pixel(vsum values)
{
    vsum result;
    FOR_EACH_LANE (i)
        LANE(SUM, result, i) = LANE(SUM, values, RUN - CHANNELS + i % CHANNELS);
    return result;
}

#define STRETCH LESSER(GROUP_SIZE, 16)
#define STRETCHES (GROUP_SIZE / STRETCH)

/* A number for each item and a slot for their total, in two levels. The extra slots also avoid bank
 * conflicts. */
typedef struct {
    SUM items[STRETCHES][STRETCH + 1], stretches[STRETCHES + 1];
} ladder;

INLINE SUM to_sums_before(SHARED SUM *values, const int count)
{
    SUM total = 0;
    UNROLLED_FOR (i, count) {
        const SUM own = values[i];
        values[i] = total;
        total += own;
    }
    return total;
}

/* For each row, makes `totals` the group's, and gives the part of it from the items before this one. */
INLINE void run_across_group(vsum *totals, vsum *before, SHARED ladder *ladders)
{
    const int stretch = ITEM / STRETCH, rung = ITEM % STRETCH;
    UNROLLED_FOR (i, ROWS * CHANNELS)
        ladders[i].items[stretch][rung] = LANE(SUM, totals[i / CHANNELS], i % CHANNELS);
    SYNC_GROUP();
    for (int i = ITEM; i < ROWS * CHANNELS * STRETCHES; i += GROUP_SIZE)
        ladders[i / STRETCHES].stretches[i % STRETCHES] =
            to_sums_before(ladders[i / STRETCHES].items[i % STRETCHES], STRETCH);
    SYNC_GROUP();
    for (int i = ITEM; i < ROWS * CHANNELS; i += GROUP_SIZE)
        ladders[i].stretches[STRETCHES] = to_sums_before(ladders[i].stretches, STRETCHES);
    SYNC_GROUP();
    UNROLLED_FOR (row, ROWS)
        FOR_EACH_LANE (i) {
            const SHARED ladder *own = &ladders[row * CHANNELS + i % CHANNELS];
            LANE(SUM, before[row], i) = own->stretches[stretch] + own->items[stretch][rung];
            LANE(SUM, totals[row], i) = own->stretches[STRETCHES];
        }
    SYNC_GROUP();
}

INLINE image for_runs(const image im)
{
    return RUN == LANES ? im : unaligned(im);
}

/* A group takes a band from side to side. A sum leaves out its own row and column, so nothing that is read
 * past the source's edge reaches the output. */
KERNEL integrate(IMAGE_ARG(src), IMAGE_ARG(carries), IMAGE_ARG(dst))
{
    const image in = for_runs(IMAGE(src)), out = for_runs(IMAGE(dst));
    SHARED ladder ladders[ROWS * CHANNELS];
    for (int top = TILE_Y * BAND; top < LESSER((TILE_Y + 1) * BAND, out.height); top += ROWS) {
        vsum carried[ROWS] = {0};
        for (int left = 0; left < row_samples(out); left += GROUP_SIZE * RUN) {
            const int x = left + ITEM * RUN;
            vsum sums[ROWS + 1] = {0}, totals[ROWS], before[ROWS] = {0};
            WITH_BLOCK(at, in, x, top, RUN, run_down(at, in, for_runs(IMAGE(carries)), sums));
            UNROLLED_FOR (i, ROWS) {
                sums[i] = run_across(sums[i]);
                totals[i] = last_pixel(sums[i]);
            }
            if (GROUP_SIZE > 1)
                run_across_group(totals, before, ladders);
            UNROLLED_FOR (i, ROWS) {
                sums[i] = carried[i] + before[i] + shifted_up(sums[i], CHANNELS);
                carried[i] += totals[i];
            }
            WITH_BLOCK(at, out, x, top, RUN, store_block(at, out, sums));
        }
    }
}
#endif
