/* Erosion and dilation with large elements. */
#include "filter/extreme.h"
#include "filter/stencil.h"

#define CHANNELS CHANNELS_OF(src)

/* A rectangle holds its own anchor, so a repeat of the nearest row changes nothing. */
INLINE vrank load_row(const image in, int x, int y)
{
#ifdef KERNEL_rectangle
    y = clamp(y, 0, in.height - 1);
#endif
    return load_ranks(in, x, y);
}

INLINE void add_strip(const image in, int x, int y, int length, vrank results[ROWS])
{
    if (length < RAMP) {
#pragma unroll 1
        for (int j = 0; j < length; j++)
            UNROLLED_FOR (r, ROWS)
                results[r] = extreme(results[r], load_row(in, x, y + j + r));
        return;
    }
    vrank above = same_ranks(NEUTRAL);
#pragma unroll 4
    for (int j = RAMP; j < length; j++)
        above = extreme(above, load_row(in, x, y + j));
    results[RAMP] = extreme(results[RAMP], above);

    vrank below = same_ranks(NEUTRAL);
    UNROLLED_FOR (j, RAMP) {
        above = extreme(above, load_row(in, x, y + RAMP - 1 - j));
        results[RAMP - 1 - j] = extreme(results[RAMP - 1 - j], above);
        below = extreme(below, load_row(in, x, y + length + j));
        results[j + 1] = extreme(results[j + 1], below);
    }
}

INLINE void clear(vrank results[ROWS])
{
    UNROLLED_FOR (r, ROWS)
        results[r] = same_ranks(NEUTRAL);
}

#ifdef KERNEL_masked_wide
#if GPU
typedef int counter;
#else
typedef volatile int counter; /* PoCL 7.1 miscompiles the loop over the strips if it can follow its counter */
#endif

KERNEL masked_wide(IMAGE_ARG(src), IMAGE_ARG(dst), STENCIL_ARGS)
{
    const image in = unaligned(as_samples(IMAGE(src))), out = IMAGE(dst);
    STENCIL_SPACE ClimgStrip *strips = (STENCIL_SPACE ClimgStrip *)stencil_bytes;
    FOR_EACH_BLOCK (x, y, RANKS, ROWS, row_samples(out), out.height) {
        vrank results[ROWS];
        clear(results);
        for (counter i = 0; i < strip_count; i++)
            add_strip(in, x + strips[i].x * CHANNELS, y + strips[i].y, strips[i].length, results);
        store_ranks(out, x, y, results);
    }
}
#endif

#ifdef KERNEL_rectangle
/* A row of the tile has HALO more samples than its outputs, and as many again that are read to no effect. */
#define SPAN (TILE_WIDTH + HALO)
typedef stored tile_row[SPAN + HALO];

INLINE void join(const SHARED tile_row *tile, int x, int offset, vrank results[ROWS])
{
    UNROLLED_FOR (r, ROWS)
        results[r] = extreme(shared_ranks(tile[r], x), shared_ranks(tile[r], x + offset));
}

INLINE void share(SHARED tile_row *tile, int x, const vrank values[ROWS])
{
    UNROLLED_FOR (r, ROWS)
        share_ranks(tile[r], x, values[r]);
}

/* The tile takes the extremes of the rectangle's columns. Each step then doubles the width that one of its
 * samples stands for. `corner` is where the first output's rectangle starts, and the tile is ROWS high. */
KERNEL rectangle(IMAGE_ARG(src), IMAGE_ARG(dst), const int2 corner, const int2 size)
{
    SHARED tile_row tile[ROWS] VECTOR_ALIGNED;
    const image in = as_samples(IMAGE(src)), out = IMAGE(dst);
    const int lead = corner.x * CHANNELS & (RANKS - 1), left = TILE_X + corner.x * CHANNELS - lead;
    const int outputs = LESSER(TILE_WIDTH, row_samples(out) - TILE_X);
    const int needed = lead + outputs + (size.x - 1) * CHANNELS;
    vrank results[ROWS];

    for (int x = ITEM * RANKS; x < needed; x += GROUP_SIZE * RANKS) {
        clear(results);
        if (left + x >= 0 && left + x < in.width)
            add_strip(in, left + x, TILE_Y + corner.y, size.y, results);
        share(tile, x, results);
    }
    SYNC_GROUP();
    /* The source's last run may pass the end of its row. */
    for (int r = ITEM; r < ROWS; r += GROUP_SIZE)
        for (int x = in.width - left; x > 0 && x < needed && x % RANKS; x++)
            tile[r][x] = NEUTRAL;
    SYNC_GROUP();

    int covered = 1;
    for (; 2 * covered < size.x; covered *= 2)
        for (int first = 0; first < (GROUP_SIZE > 1 ? SPAN : needed); first += GROUP_SIZE * RANKS) {
            const int x = first + ITEM * RANKS;
            if (x < needed)
                join(tile, x, covered * CHANNELS, results);
            SYNC_GROUP();
            if (x < needed)
                share(tile, x, results);
            SYNC_GROUP();
        }

    for (int x = ITEM * RANKS; x < outputs; x += GROUP_SIZE * RANKS) {
        join(tile, lead + x, (size.x - covered) * CHANNELS, results);
        store_ranks(out, TILE_X + x, TILE_Y, results);
    }
}
#endif

#ifdef KERNEL_lattice
/* Joins rectangles of size `step` into larger ones, by taking the extreme of pixels that far apart. The last
 * of them is at the offset `last`. */
KERNEL lattice(IMAGE_ARG(src), IMAGE_ARG(dst), const int2 step, const int2 last)
{
    const image in = unaligned(as_samples(IMAGE(src))), out = IMAGE(dst);
    FOR_EACH_BLOCK (x, y, RANKS, ROWS, row_samples(out), out.height) {
        vrank results[ROWS];
        UNROLLED_FOR (r, ROWS)
            results[r] = load_ranks(in, x, y + r);
        for (int dy = 0; dy < last.y + step.y; dy += step.y)
            for (int dx = dy ? 0 : step.x; dx < last.x + step.x; dx += step.x)
                UNROLLED_FOR (r, ROWS)
                    results[r] = extreme(results[r], load_ranks(in, x + LESSER(dx, last.x) * CHANNELS,
                                                                y + r + LESSER(dy, last.y)));
        store_ranks(out, x, y, results);
    }
}
#endif
