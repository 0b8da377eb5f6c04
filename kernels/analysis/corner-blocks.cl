/* A corner response from the derivatives, for any block and border: down the columns into a tile of sums,
 * then across the tile.
 *
 *   LARGEST_BLOCK  the limit of `block` */
#include "analysis/corner-score.h"
#include "common/border.h"

#define PITCH_RUNS ((TILE_WIDTH + LARGEST_BLOCK + LANES - 2) / LANES)

/* Rows whose loads are made together. */
#define BATCH (GPU ? 4 : 1)

INLINE vfloat sum_across(const SHARED vfloat *row, int x, int block)
{
    vfloat sum = 0;
    for (int i = 0; i < block; i++)
#if GPU
        sum += ((const SHARED float *)row)[x + i];
#else
        sum += AT_ANY_ADDRESS(SHARED, vfloat, (const SHARED float *)row + x + i);
#endif
    return sum;
}

KERNEL corner_blocks(IMAGE_ARG(across), IMAGE_ARG(down), IMAGE_ARG(dst), const int block, const Scoring rule,
                     const border edge)
{
    SHARED vfloat xx[TILE_HEIGHT][PITCH_RUNS], xy[TILE_HEIGHT][PITCH_RUNS], yy[TILE_HEIGHT][PITCH_RUNS];
    const image dx = unaligned(IMAGE(across)), dy = unaligned(IMAGE(down)), out = IMAGE(dst);
    const int anchor = block / 2, outputs = LESSER(TILE_WIDTH, out.width - TILE_X);

    for (int run = ITEM; run * LANES < outputs + block - 1; run += GROUP_SIZE) {
        const columns at = fold_columns(dx, TILE_X - anchor + run * LANES, edge);
        vfloat sums[TILE_HEIGHT][3] = {0};
        for (int first = 0; first < TILE_HEIGHT + block - 1; first += BATCH) {
            const int top = TILE_Y - anchor + first;
            folded lines[BATCH];
            UNROLLED_FOR (i, BATCH)
                lines[i] = (folded){(vint)(top + i), (vint)0};
            if (top < 0 || top + BATCH > dx.height)
                UNROLLED_FOR (i, BATCH)
                    lines[i] = fold(lines[i].index, dx.height, edge);
            UNROLLED_FOR (i, BATCH) {
                const vfloat u = load_folded_row(dx, at, lines[i]), v = load_folded_row(dy, at, lines[i]);
                UNROLLED_FOR (row, TILE_HEIGHT)
                    if ((uint)(first + i - row) < (uint)block) {
                        sums[row][0] += u * u;
                        sums[row][1] += u * v;
                        sums[row][2] += v * v;
                    }
            }
        }
        UNROLLED_FOR (row, TILE_HEIGHT) {
            xx[row][run] = sums[row][0];
            xy[row][run] = sums[row][1];
            yy[row][run] = sums[row][2];
        }
    }
    SYNC_GROUP();

    FOR_EACH_RUN (x, y, out.width, out.height) {
        const int column = x - TILE_X, row = y - TILE_Y;
        const vfloat score =
            corner_score(rule, sum_across(xx[row], column, block), sum_across(xy[row], column, block),
                         sum_across(yy[row], column, block));
        store_samples(out, x, y, 1, &score);
    }
}
