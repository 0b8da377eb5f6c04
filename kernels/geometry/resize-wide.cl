/* Resizing with any number of taps. This filters down the columns and writes the result transposed, so that a
 * second launch does the other axis and turns the image back.
 *
 * A tile is LANES output rows. Each source row under them is read once, and has a vector of weights with a
 * lane for each output row. */
#include "common/alpha.h"
#include "geometry/resize-axis.h"

/* Weights beyond these are worked out where they are used. */
#define KEPT_WEIGHTS 512

typedef struct {
    pixels rows[LANES];
    vfloat weights;
} sums;

INLINE void add_row(sums *sum, const image in, int x, int y, vfloat weights)
{
    y = LESSER(GREATER(y, 0), in.height - 1);
    fetch_early(pixel_address(in, x + 4 * LANES, y));
    const pixels values = IS_FIRST_PASS ? weigh_by_alpha(in, load_pixels(in, x, y)) : load_pixels(in, x, y);
    sum->weights += weights;
    FOR_EACH_LANE (row)
        FOR_EACH_CHANNEL (c, in)
            sum->rows[row].channel[c] += LANE(float, weights, row) * values.channel[c];
}

INLINE void store_transposed(const image out, int x, const sums *sum)
{
    const vfloat gain = 1 / sum->weights;
#if GPU
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int i = 0; i < LANES; i++) {
        pixels column;
        FOR_EACH_CHANNEL (c, out) {
            FOR_EACH_LANE (row)
                LANE(float, column.channel[c], row) = LANE(float, sum->rows[row].channel[c], i);
            column.channel[c] *= gain;
        }
        if (!IS_FIRST_PASS)
            unweigh_by_alpha(out, column.channel);
        if (x + i < out.height)
            store_pixels(out, TILE_Y, x + i, saturate_pixels(out, column));
    }
}

KERNEL resize_wide(IMAGE_ARG(src), IMAGE_ARG(dst), const axis down)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    vfloat fractions;
    const vint firsts = first_tap(down, LESSER(TILE_Y + lane_numbers(), out.width - 1), &fractions);
    const int top = LANE(int, firsts, 0);
    const vfloat starts = CONVERT(float, firsts - top) + fractions;
    const int rows = LANE(int, firsts, LANES - 1) - top + down.taps, kept = LESSER(rows, KEPT_WEIGHTS);

    SHARED vfloat weights[KEPT_WEIGHTS];
    for (int j = ITEM; j < kept; j += GROUP_SIZE)
        weights[j] = tap_weight(down, j, starts);
    SYNC_GROUP();

    FOR_EACH_STEP (x, TILE_X, ITEM_X * LANES, GROUP_WIDTH * LANES, TILE_WIDTH, in.width) {
        sums sum = {0};
#if GPU
#pragma unroll 4
#endif
        for (int j = 0; j < kept; j++)
            add_row(&sum, in, x, top + j, weights[j]);
        for (int j = kept; j < rows; j++)
            add_row(&sum, in, x, top + j, tap_weight(down, j, starts));
        store_transposed(out, x, &sum);
    }
}
