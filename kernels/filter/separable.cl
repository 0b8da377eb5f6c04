/* A separable filter in one launch: down the columns into a tile of floats, then across the tile. Positions
 * are samples, so every channel count runs the same code.
 *
 *   RADIUS    1, 2 or 4 unrolls a centred filter of that radius; 0 takes the size at run time
 *   STEP      2 keeps every other pixel and row, and rounds as cv::pyrDown
 *   SATURATE  whether sums can leave the output's range */
#include "common/border.h"
#include "filter/separable-args.h"

#define CHANNELS CHANNELS_OF(src)
#define ROWS TILE_HEIGHT

/* Weights across count from the start of the tile, and a size given at run time is taken in blocks. */
#define FIRST_TAP (RADIUS ? LEAD_STEP - RADIUS : 0)
#define BLOCK (RADIUS ? LEAD_STEP + RADIUS + 1 : 4)

/* Outputs are made a chunk at a time, and a chunk that is thinned out must hold whole pixels. */
#define CHUNK_RUNS (STEP == 2 && CHANNELS == 3 ? 3 : 4)
#define CHUNK (CHUNK_RUNS * LANES)
#define WINDOW_RUNS (STEP * CHUNK_RUNS + ((BLOCK - 1) * CHANNELS + LANES - 1) / LANES)

/* An odd number of runs, so that neighbouring rows fall in different banks of a GPU's local memory. */
#define PITCH_RUNS ((TILE_WIDTH * STEP + (RADIUS ? BLOCK : PADDED_TAPS) * CHANNELS + LANES - 1) / LANES | 1)

/* Skipping a zero keeps a NaN from spreading past the true kernel, and saves work in a padded one. */
INLINE bool counts(float weight)
{
    return RADIUS || weight != 0;
}

INLINE void add_row(vfloat sums[ROWS], vfloat row, int index, constant float *down, int taps)
{
    UNROLLED_FOR (r, ROWS) {
        const int tap = index - r * STEP;
        if (RADIUS && tap == 0)
            sums[r] = down[0] * row;
        else if (tap >= 0 && tap < taps)
            sums[r] += down[tap] * row;
    }
}

/* Only the first `wanted` sums need be right. */
INLINE void filter_down(const image in, int x, int top, constant float *down, int taps, const border edge,
                        int wanted, vfloat sums[ROWS])
{
    const int rows = (ROWS - 1) * STEP + taps;
    UNROLLED_FOR (r, ROWS)
        sums[r] = 0;

    if (x >= 0 && x < row_samples(in) - (LANES - 1) && top >= 0 && top + rows <= in.height) {
#if RADIUS
#pragma unroll
#else
#pragma unroll 4
#endif
        for (int j = 0; j < rows; j++)
            add_row(sums, load_samples(in, x, top + j), j, down, taps);
    } else {
        const columns run = fold_columns(in, x, edge);
#if RADIUS && GPU
        /* Most edge tiles need only their columns folded, and a GPU wants no branch between its loads. */
        folded places[(ROWS - 1) * STEP + 2 * RADIUS + 1];
        UNROLLED_FOR (j, rows) {
            places[j].index = top + j;
            places[j].constant_if_negative = 0;
        }
        if (top < 0 || top + rows > in.height)
            UNROLLED_FOR (j, rows)
                places[j] = fold(places[j].index, in.height, edge);
        UNROLLED_FOR (j, rows)
            add_row(sums, load_folded_row(in, run, places[j]), j, down, taps);
#else
#pragma unroll 1
        for (int j = 0; j < (wanted - 1) * STEP + taps; j++)
            add_row(sums, load_columns(in, run, top + j, edge), j, down, taps);
#endif
    }
}

INLINE void add_block(vfloat sums[STEP * CHUNK_RUNS], const SHARED float *row, constant float *across)
{
#if GPU
    /* Whole runs come from local memory, and the shifts are then free. */
    vfloat window[WINDOW_RUNS];
    UNROLLED_FOR (i, WINDOW_RUNS)
        window[i] = ((const SHARED vfloat *)row)[i];
#endif
    UNROLLED_FOR (tap, BLOCK)
        if (tap >= FIRST_TAP && counts(across[tap]))
            UNROLLED_FOR (i, STEP * CHUNK_RUNS) {
                vfloat shifted;
#if GPU
                FOR_EACH_LANE (lane)
                    LANE(float, shifted, lane) = LANE(float, window, i *LANES + tap * CHANNELS + lane);
#else
                shifted = AT_ANY_ADDRESS(SHARED, vfloat, row + i * LANES + tap * CHANNELS);
#endif
                sums[i] += across[tap] * shifted;
            }
}

INLINE void filter_across(const SHARED float *row, constant float *across, int taps, float delta,
                          vfloat results[CHUNK_RUNS])
{
    vfloat sums[STEP * CHUNK_RUNS];
    UNROLLED_FOR (i, STEP * CHUNK_RUNS)
        sums[i] = delta;
    for (int tap = 0; tap < taps; tap += BLOCK)
        add_block(sums, row + tap * CHANNELS, across + tap);
    UNROLLED_FOR (i, CHUNK)
        LANE(float, *results, i) = LANE(float, sums, i / CHANNELS * STEP * CHANNELS + i % CHANNELS);
}

typedef struct {
    vfloat tile[ROWS][PITCH_RUNS];
} group_memory;

PART separable(const int2 tile_index, SHARED group_memory *shared, IMAGE_ARG(src), IMAGE_ARG(dst),
               constant SeparableWeights *restrict filter, const int2 given_taps, const int2 given_lead,
               const float delta, const border edge)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int2 taps = RADIUS ? (int2)(BLOCK, 2 * RADIUS + 1) : given_taps;
    const int2 lead = RADIUS ? (int2)(LEAD_STEP, RADIUS) : given_lead;
    const int outputs = LESSER(TILE_WIDTH, row_samples(out) - TILE_X);
    const int rows = GPU ? ROWS : LESSER(ROWS, out.height - TILE_Y);

    for (int run = ITEM; run * LANES < outputs * STEP + (taps.x - STEP) * CHANNELS; run += GROUP_SIZE) {
        vfloat sums[ROWS];
        filter_down(in, TILE_X * STEP - lead.x * CHANNELS + run * LANES, TILE_Y * STEP - lead.y, filter->down,
                    taps.y, edge, rows, sums);
        UNROLLED_FOR (r, ROWS)
            shared->tile[r][run] = sums[r];
    }
    SYNC_GROUP();

    for (uint task = ITEM; task / ROWS * CHUNK < outputs; task += GROUP_SIZE) {
        const int row = task % ROWS, x = task / ROWS * CHUNK;
        if (TILE_Y + row >= out.height)
            continue;
        vfloat results[CHUNK_RUNS];
        filter_across((const SHARED float *)shared->tile[row] + x * STEP, filter->across, taps.x, delta,
                      results);
        UNROLLED_FOR (i, CHUNK_RUNS) {
            if (STEP == 2)
                results[i] = tip_ties_up(out, results[i]);
            if (SATURATE)
                results[i] = saturate(out, results[i]);
        }
        store_samples(out, TILE_X + x, TILE_Y + row, CHUNK_RUNS, results);
    }
}
