/* An unsharp mask in one launch. The blur is the two stages of separable.cl, and is never stored. */
#include "filter/keep.h"
#include "filter/separable.cl"
#include "filter/unsharp.h"

PART sharpen(const int2 tile_index, SHARED group_memory *shared, IMAGE_ARG(src), IMAGE_ARG(dst),
             constant SeparableWeights *restrict filter, const int given_radius, const UnsharpMask mask,
             const uint kept_channels)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const border edge = {.rule = CLIMG_BORDER_REFLECT_101};
    const int radius = RADIUS ? RADIUS : given_radius;
    const int lead = (radius + LEAD_STEP - 1) / LEAD_STEP * LEAD_STEP;
    const int outputs = LESSER(TILE_WIDTH, row_samples(out) - TILE_X);
    const int rows = LESSER(ROWS, out.height - TILE_Y);

    for (int run = ITEM; run * LANES < outputs + (lead + radius) * CHANNELS; run += GROUP_SIZE) {
        vfloat sums[ROWS];
        filter_down(in, TILE_X - lead * CHANNELS + run * LANES, TILE_Y - radius, filter->down, 2 * radius + 1,
                    edge, rows, sums);
        UNROLLED_FOR (r, ROWS)
            shared->tile[r][run] = sums[r];
    }
    SYNC_GROUP();

    for (uint task = ITEM; task / ROWS * CHUNK < outputs; task += GROUP_SIZE) {
        const int row = task % ROWS, start = task / ROWS * CHUNK;
        if (row >= rows)
            continue;
        vfloat results[CHUNK_RUNS];
        filter_across((const SHARED float *)shared->tile[row] + start, filter->across, lead + radius + 1, 0,
                      results);
        UNROLLED_FOR (i, CHUNK_RUNS) {
            const int x = TILE_X + start + i * LANES;
            const vfloat original = load_samples(in, x < row_samples(in) ? x : 0, TILE_Y + row);
            results[i] =
                keep_channels(in, x, kept_channels, original, add_detail(out, original, results[i], mask));
        }
        store_samples(out, TILE_X + start, TILE_Y + row, CHUNK_RUNS, results);
    }
}
