/* Reduces each tile to one record for each channel, always in the same order. SUMS, MAGNITUDES, SQUARES and
 * EXTREMES say which of its fields are wanted, and DIFFERENCE that they are those of src - other.
 *
 * An item takes blocks of RUN vectors by ROWS. With a tally for each channel, and vector i going to tally
 * i % CHANNELS, each lane of a tally only ever sees one channel. */
#include "statistics/total.h"

#include "statistics/measure-args.h"

#define CHANNELS CHANNELS_OF(src)
#define HIGHEST ((sample)(FLOATS ? INFINITY : 0x1p30f))

typedef struct {
    subtotal sum, magnitude, squares;
    vsample min, max;
} tally;

/* Lanes from `valid` on are past the row's end. */
INLINE void add_values(tally *to, vsample values, int valid)
{
    const vsample terms = lane_numbers() < valid ? values : (vsample)0;
    if (SUMS)
        add_term(&to->sum, terms);
    if (MAGNITUDES)
        add_term(&to->magnitude, GREATER(terms, -terms));
    if (SQUARES)
        add_square(&to->squares, terms);
    if (EXTREMES) {
        to->min = lane_numbers() < valid ? LESSER(values, to->min) : to->min;
        to->max = lane_numbers() < valid ? GREATER(values, to->max) : to->max;
    }
}

INLINE void read_values(const image in, const image subtrahend, int x, int y, vsample *values)
{
    read_run(in, x, y, RUN, values);
    if (DIFFERENCE) {
        vsample others[RUN];
        read_run(subtrahend, x, y, RUN, others);
        UNROLLED_FOR (i, RUN)
            values[i] -= others[i];
    }
}

INLINE void add_block(tally *tallies, const image in, const image subtrahend, int x, int y, const int rows,
                      int valid)
{
    vsample values[ROWS][RUN];
    UNROLLED_FOR (row, rows)
        read_values(in, subtrahend, x, y + row, values[row]);
    UNROLLED_FOR (row, rows)
        UNROLLED_FOR (i, RUN)
            add_values(&tallies[i % CHANNELS], values[row][i], valid - i * LANES);
}

INLINE TileRecord lane_record(const tally from, int lane)
{
    const TileRecord result = {lane_total(from.sum, lane), lane_total(from.magnitude, lane),
                               lane_total(from.squares, lane), LANE(sample, from.min, lane),
                               LANE(sample, from.max, lane)};
    return result;
}

INLINE void join(TileRecord *to, const TileRecord from)
{
    if (SUMS)
        to->sum = add_totals(to->sum, from.sum);
    if (MAGNITUDES)
        to->magnitude = add_totals(to->magnitude, from.magnitude);
    if (SQUARES)
        to->squares = add_totals(to->squares, from.squares);
    if (EXTREMES) {
        to->min = LESSER(from.min, to->min);
        to->max = GREATER(from.max, to->max);
    }
}

/* Field by field, so that neighbouring items use neighbouring banks and unwanted fields use none. */
typedef struct {
    ClimgTotal sum[GROUP_SIZE / 2 + 1], magnitude[GROUP_SIZE / 2 + 1], squares[GROUP_SIZE / 2 + 1];
    sample min[GROUP_SIZE / 2 + 1], max[GROUP_SIZE / 2 + 1];
} shared_records;

INLINE void share_record(SHARED shared_records *passed, int i, const TileRecord from)
{
    if (SUMS)
        passed->sum[i] = from.sum;
    if (MAGNITUDES)
        passed->magnitude[i] = from.magnitude;
    if (SQUARES)
        passed->squares[i] = from.squares;
    if (EXTREMES) {
        passed->min[i] = from.min;
        passed->max[i] = from.max;
    }
}

/* The upper half of the items hand their records to the lower half, until the first item has them all. */
INLINE void join_group(TileRecord *records, SHARED shared_records *passed)
{
    for (int half_size = GROUP_SIZE / 2; half_size; half_size /= 2) {
        const int i = ITEM & half_size - 1;
        if (ITEM >= half_size && ITEM < 2 * half_size)
            UNROLLED_FOR (c, CHANNELS)
                share_record(&passed[c], i, records[c]);
        SYNC_GROUP();
        if (ITEM < half_size)
            UNROLLED_FOR (c, CHANNELS) {
                const TileRecord theirs = {passed[c].sum[i], passed[c].magnitude[i], passed[c].squares[i],
                                           passed[c].min[i], passed[c].max[i]};
                join(&records[c], theirs);
            }
        SYNC_GROUP();
    }
}

/* The grid is in samples. */
KERNEL measure(IMAGE_ARG(src), IMAGE_ARG(other), IMAGE_ARG(results))
{
    const image in = IMAGE(src), subtrahend = IMAGE(other);
    tally tallies[CHANNELS];
    UNROLLED_FOR (c, CHANNELS)
        tallies[c] = (tally){.min = (vsample)HIGHEST, .max = (vsample)-HIGHEST};

    FOR_EACH_BLOCK (x, y, RUN * LANES, ROWS, row_samples(in), in.height) {
        if (x + RUN * LANES <= row_samples(in) && y + ROWS <= in.height)
            add_block(tallies, in, subtrahend, x, y, ROWS, RUN * LANES);
        else
            for (int row = y; row < LESSER(y + ROWS, in.height); row++)
                add_block(tallies, in, subtrahend, x, row, 1, row_samples(in) - x);
    }

    TileRecord records[CHANNELS];
    tally indexable[CHANNELS];
    UNROLLED_FOR (c, CHANNELS) {
        records[c] = (TileRecord){.min = HIGHEST, .max = -HIGHEST};
        indexable[c] = tallies[c];
    }
    for (int i = 0; i < CHANNELS * LANES; i += CHANNELS)
        UNROLLED_FOR (c, CHANNELS)
            join(&records[c], lane_record(indexable[(i + c) / LANES], (i + c) % LANES));
    SHARED shared_records passed[CHANNELS];
    join_group(records, passed);

    global TileRecord *row = (global TileRecord *)pixel_address(IMAGE(results), 0, get_group_id(1));
    if (ITEM == 0)
        UNROLLED_FOR (c, CHANNELS)
            row[get_group_id(0) * CHANNELS + c] = records[c];
}
