/* One level of a coarse-to-fine motion search, after dense inverse search (Kroeger and others, 2016). Each
 * block of `current` takes the best of the vectors near it on the coarser level, and refines it by
 * Lucas-Kanade steps. A vector points to where the block was in `previous`, in this level's pixels. */
#include "temporal/blocks.h"
#include "temporal/denoise-args.h"

enum {
    CANDIDATES = 5, /* no motion, and four from the coarser level */
    STEPS = 2,
};

/* Added to the gradients' energy, so that a flat block keeps the vector that it was given. */
#define DAMPING (BLOCK * BLOCK * 4.0f * CLIMG_SHEET_LEVEL * CLIMG_SHEET_LEVEL)
/* Noise alone always finds a slightly better match somewhere. */
#define PREFERENCE_FOR_REST 0.95f

/* Central differences, and one-sided ones at the block's edges. */
INLINE float8 slope_across(float8 row)
{
    return (row.s12345677 - row.s00123456) * (float8)(1, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 1);
}

INLINE float8 slope_down(const float8 *rows, const int i)
{
    return (rows[LESSER(i + 1, BLOCK - 1)] - rows[GREATER(i - 1, 0)]) * (i == 0 || i == BLOCK - 1 ? 1 : 0.5f);
}

/* The squared difference from the block at `at`, and that difference's products with the two gradients. */
INLINE float4 compare(const float8 *block, const image im, float2 at)
{
    const int x = (int)at.x, y = (int)at.y;
    float8 squares = 0, x_pull = 0, y_pull = 0, upper = 0;
    UNROLLED_FOR (j, BLOCK + 1) {
        const float8 left = load_samples(im, x, y + j);
        const float8 lower = left + (at.x - x) * (load_samples(im, x + 1, y + j) - left);
        if (j > 0) {
            const float8 change = upper + (at.y - y) * (lower - upper) - block[j - 1];
            squares += change * change;
            x_pull += change * slope_across(block[j - 1]);
            y_pull += change * slope_down(block, j - 1);
        }
        upper = lower;
    }
    return (float4)(sum_of_lanes(x_pull), sum_of_lanes(y_pull), sum_of_lanes(squares), 0);
}

/* The two coarser blocks on each axis are on either side of this one, and do not overlap. */
INLINE float2 coarser_vector(const image coarser, int column, int row, int corner)
{
    const int x = clamp((column - 2) / 2 + corner % 2 * 2, 0, coarser.width - 1);
    const int y = clamp((row - 2) / 2 + corner / 2 * 2, 0, coarser.height - 1);
    return 2 * *(global float2 *)pixel_address(coarser, x, y);
}

KERNEL block_motion(IMAGE_ARG(current), IMAGE_ARG(previous), IMAGE_ARG(coarser), IMAGE_ARG(vectors),
                    const int has_coarser)
{
    const image now = IMAGE(current), before = unaligned(IMAGE(previous)), out = IMAGE(vectors);
    const float2 farthest = (float2)(now.width, now.height) - (BLOCK + 1);
    FOR_EACH_BLOCK (column, row, 1, 1, out.width, out.height) {
        const int x = min(column * CLIMG_BLOCK_STEP, now.width - BLOCK - 1);
        const int y = min(row * CLIMG_BLOCK_STEP, now.height - BLOCK - 1);
        float8 block[BLOCK], xx = 0, xy = 0, yy = 0;
        load_block(now, x, y, block);
        UNROLLED_FOR (i, BLOCK) {
            const float8 dx = slope_across(block[i]), dy = slope_down(block, i);
            xx += dx * dx, xy += dx * dy, yy += dy * dy;
        }
        const float2 diagonal = (float2)(sum_of_lanes(yy), sum_of_lanes(xx)) + DAMPING;
        const float cross = sum_of_lanes(xy), determinant = diagonal.x * diagonal.y - cross * cross;

        const float2 origin = (float2)(x, y);
        float2 best = origin, next = origin;
        float least = INFINITY;
#pragma unroll 1
        for (int turn = 0; turn < CANDIDATES + STEPS; turn++) {
            const bool is_candidate = turn > 0 && turn < CANDIDATES && has_coarser;
            float2 at = is_candidate ? origin + coarser_vector(IMAGE(coarser), column, row, turn - 1) : next;
            at = GREATER(at, (float2)0);
            at = LESSER(at, farthest);
            const float4 found = compare(block, before, at);
            const float cost = turn == 0 ? PREFERENCE_FOR_REST * found.z : found.z;
            if (cost < least || !is_candidate)
                next = at + (cross * found.yx - diagonal * found.xy) / determinant;
            if (cost < least)
                least = cost, best = at;
        }
        *(global float2 *)pixel_address(out, column, row) = best - origin;
    }
}
