/* Hides regions of a frame. Each is cut into a few cells and redrawn from their mean colours alone. One
 * launch serves every plane and region, since a launch costs a GPU more than this work does. */
#include "common/image.h"
#include "filter/redact-args.h"
#include <climg/redact.h>

typedef struct {
    image im;
    int2 shift;        /* of its subsampling */
    int first_channel; /* in a cell */
} plane;

#define PLANE(name, i)                                                    \
    (plane)                                                               \
    {                                                                     \
        IMAGE(name##i), i ? chroma_shift : (int2)0,                       \
            i ? CHANNELS_OF(name##0) + (i - 1) * CHANNELS_OF(name##1) : 0 \
    }

/* Left, top, right and bottom of the samples that show any part of the region. A field's last row may have
 * no chroma row of its own, and then shares the one above. */
INLINE int4 covered(const global RedactRegion *r, int2 shift, int height)
{
    const int4 area =
        (int4)(r->left, r->top, r->right + shift.x, r->bottom + shift.y) >> (int4)(shift, shift);
    return (int4)(area.x, LESSER(area.y, height - 1), area.z, LESSER(area.w, height));
}

/* `cells` has a row for each region. */
INLINE global float *cell_at(const image cells, int index, int cell, const plane p)
{
    return (global float *)pixel_address(cells, cell, index) + p.first_channel;
}

#ifdef KERNEL_measure
/* The groups that share a cell take its bands of rows in turn. */
typedef struct {
    int index, count;
} slice;

INLINE int cell_edge(int first, int end, int cells, int index)
{
    return first + (uint)(index * (end - first)) / cells;
}

/* This item's part of the sum over an area, less the area's first pixel, which keeps a flat one exact. */
INLINE void sum_area(const plane p, int4 area, const slice own, SHARED float *parts)
{
    const pixels pivot = gather_pixels(p.im, (vint)area.x, (vint)area.y);
    pixels sums = {{0}};
    for (int y = area.y + own.index * GROUP_HEIGHT + ITEM_Y; y < area.w; y += own.count * GROUP_HEIGHT)
#pragma unroll 4
        for (int x = area.x / LANES * LANES + ITEM_X * LANES; x < area.z; x += GROUP_WIDTH * LANES) {
            const pixels values = load_pixels(p.im, x, y);
            const vint outside = (x + lane_numbers() - area.x) | (area.z - 1 - x - lane_numbers());
            FOR_EACH_CHANNEL (c, p.im)
                sums.channel[c] += outside < 0 ? (vfloat)0 : values.channel[c] - pivot.channel[c];
        }
    FOR_EACH_CHANNEL (c, p.im) {
        float part = 0;
        FOR_EACH_LANE (i)
            part += LANE(float, sums.channel[c], i);
        part /= (float)(area.z - area.x) * (area.w - area.y);
        parts[p.first_channel + c] =
            part + (ITEM == 0 && own.index == 0 ? LANE(float, pivot.channel[c], 0) : 0);
    }
}

INLINE void sum_cell(const plane p, const global RedactRegion *r, int cell, const slice own,
                     SHARED float *parts)
{
    const int4 whole = covered(r, p.shift, p.im.height);
    const int column = cell % r->columns, row = cell / r->columns;
    sum_area(p,
             (int4)(cell_edge(whole.x, whole.z, r->columns, column),
                    cell_edge(whole.y, whole.w, r->rows, row),
                    cell_edge(whole.x, whole.z, r->columns, column + 1),
                    cell_edge(whole.y, whole.w, r->rows, row + 1)),
             own, parts);
}

/* A group takes one slice of a cell. The grid is cells across, and each region's slices down. With several
 * slices, their sums go below the regions' own rows of `cells`, and a launch that `joins` adds them up. */
KERNEL measure(IMAGE_ARG(src0), IMAGE_ARG(src1), IMAGE_ARG(src2), IMAGE_ARG(cells),
               const global RedactBatch *restrict work, const int2 chroma_shift, const int slices,
               const int joins)
{
    SHARED float parts[GROUP_SIZE][4];
    const bool is_slice = slices > 1 && !joins;
    const int region = is_slice ? TILE_Y / slices : TILE_Y;
    const global RedactRegion *r = &work->regions[region];
    UNROLLED_FOR (c, 4)
        parts[ITEM][c] = 0;
    if (joins) {
        for (int i = ITEM; i < slices; i += GROUP_SIZE)
            UNROLLED_FOR (c, 4)
                parts[ITEM][c] +=
                    cell_at(IMAGE(cells), work->count + region * slices + i, TILE_X, PLANE(src, 0))[c];
    } else if (TILE_X < r->columns * r->rows) {
        const slice own = {TILE_Y - region * slices, slices};
        sum_cell(PLANE(src, 0), r, TILE_X, own, parts[ITEM]);
        if (PLANES > 1)
            sum_cell(PLANE(src, 1), r, TILE_X, own, parts[ITEM]);
        if (PLANES > 2)
            sum_cell(PLANE(src, 2), r, TILE_X, own, parts[ITEM]);
    }
    SYNC_GROUP();
    for (int c = ITEM_X; c < 4; c += GROUP_WIDTH)
        for (int item = GROUP_WIDTH - 1; item > 0; item--)
            parts[ITEM_Y * GROUP_WIDTH][c] += parts[ITEM_Y * GROUP_WIDTH + item][c];
    SYNC_GROUP();
    for (int c = ITEM; c < 4; c += GROUP_SIZE) {
        float mean = 0;
        UNROLLED_FOR (row, GROUP_HEIGHT)
            mean += parts[(GROUP_HEIGHT - 1 - row) * GROUP_WIDTH][c];
        cell_at(IMAGE(cells), is_slice * work->count + TILE_Y, TILE_X, PLANE(src, 0))[c] = mean;
    }
}
#endif

#ifdef KERNEL_paint
/* A region along one axis. */
typedef struct {
    int first, length, cells;
    float cells_per_sample;
} span;

INLINE span make_span(int first, int end, int cells)
{
    const span s = {first, end - first, cells, (float)cells / (end - first)};
    return s;
}

/* How much a cell counts at a run of positions. A blur's bell-shaped weights reach two cells. */
INLINE vfloat cell_weights(int method, const span s, int cell, int first)
{
    const vint position = first + lane_numbers();
    if (method == CLIMG_REDACT_PIXELATE) {
        const vint into_cell = (position - s.first + 1) * s.cells - 1 - cell * s.length;
        return as_vuint(into_cell) < (uint)s.length ? (vfloat)1 : (vfloat)0;
    }
    const vfloat distance = (CONVERT(float, position - s.first) + 0.5f) * s.cells_per_sample - (cell + 0.5f);
    const vfloat bell = limit(1 - 0.25f * distance * distance, 0, 1);
    return bell * bell * bell;
}

/* The first and last cell that can count between two positions. */
INLINE int2 cells_near(int method, const span s, int from, int to)
{
    const float reach = method == CLIMG_REDACT_PIXELATE ? 0.01f : 1.5f;
    return (int2)(GREATER((int)((from + 0.5f - s.first) * s.cells_per_sample - reach), 0),
                  LESSER((int)((to + 1 - s.first) * s.cells_per_sample + reach), s.cells - 1));
}

/* A block has no more ROWS than LANES, since each takes a lane while a column of cells is mixed. */
INLINE void redraw(const plane p, const image cells, const global RedactBatch *restrict work, int index,
                   int x, int y, pixels block[ROWS])
{
    const global RedactRegion *r = &work->regions[index];
    const int4 area = covered(r, p.shift, p.im.height);
    const span across = make_span(area.x, area.z, r->columns), down = make_span(area.y, area.w, r->rows);
    const int2 columns = cells_near(work->method, across, x, x + LANES - 1);
    const int2 rows = cells_near(work->method, down, y, y + ROWS - 1);
    vfloat across_total = 0, down_total = 0;
    UNROLLED_FOR (row, ROWS)
        block[row] = (pixels){{0}};
#pragma unroll 1
    for (int i = columns.x; i <= columns.y; i++) {
        pixels mixed = {{0}};
        down_total = 0;
#pragma unroll 1
        for (int j = rows.x; j <= rows.y; j++) {
            const vfloat weights = cell_weights(work->method, down, j, y);
            down_total += weights;
            FOR_EACH_CHANNEL (c, p.im)
                mixed.channel[c] += weights * cell_at(cells, index, j * r->columns + i, p)[c];
        }
        const vfloat weights = cell_weights(work->method, across, i, x);
        across_total += weights;
        UNROLLED_FOR (row, ROWS)
            FOR_EACH_CHANNEL (c, p.im)
                block[row].channel[c] += weights * LANE(float, mixed.channel[c], row);
    }
    const vfloat across_scale = reciprocal_of(across_total), down_scale = reciprocal_of(down_total);
    UNROLLED_FOR (row, ROWS)
        FOR_EACH_CHANNEL (c, p.im)
            block[row].channel[c] =
                saturate(p.im, block[row].channel[c] * across_scale * LANE(float, down_scale, row));
}

#define SET_WORDS ((MOST_REGIONS + 31) / 32)

/* Sets a bit for each region that reaches into the group's tile. */
INLINE void find_nearby(SHARED uint *nearby, int2 shift, int height, const global RedactBatch *restrict work,
                        int top)
{
    for (int word = ITEM; word < SET_WORDS; word += GROUP_SIZE)
        nearby[word] = 0;
    SYNC_GROUP();
    for (int index = ITEM; index < work->count; index += GROUP_SIZE) {
        const int4 area = covered(&work->regions[index], shift, height);
        if (area.x >= TILE_X + TILE_WIDTH || area.z <= TILE_X || area.y >= top + TILE_HEIGHT || area.w <= top)
            continue;
#if GROUP_SIZE > 1
        atomic_or(&nearby[index / 32], 1u << index % 32);
#else
        nearby[index / 32] |= 1u << index % 32;
#endif
    }
    SYNC_GROUP();
}

/* Not 0 for each sample of a run under which the mask's row `y` has a pixel set. */
INLINE vfloat mask_under(const image mask, int shift, int x, int y)
{
    if (!shift)
        return load_samples(mask, x, y);
    image pairs = mask;
    pairs.channels = 2;
    const pixels pair = load_pixels(pairs, x, y);
    return pair.channel[0] + (2 * (x + lane_numbers()) + 1 < mask.width ? pair.channel[1] : (vfloat)0);
}

/* For each sample of a run, a bit for each row of the block where it shows any pixel of the mask. */
INLINE vint masked_rows(const image mask, const plane p, int x, int y)
{
    const int end = y + ROWS >= p.im.height ? mask.height : (y + ROWS) << p.shift.y;
    vint rows = 0;
#pragma unroll 1
    for (int mask_y = y << p.shift.y; mask_y < end; mask_y++) {
        const int row = LESSER(mask_y >> p.shift.y, p.im.height - 1) - y;
        rows |= mask_under(mask, p.shift.x, x, mask_y) > 0 ? (vint)(1 << row) : (vint)0;
    }
    return rows;
}

/* Each pixel shows the last region that covers it. */
INLINE void cover_block(pixels block[ROWS], const plane p, const image cells, const image mask,
                        const global RedactBatch *restrict work, const SHARED uint *nearby, int x, int y)
{
    vint open_rows = (1 << ROWS) - 1; /* a bit for each */
    for (int word = (work->count + 31) / 32 - 1; word >= 0; word--)
        for (uint bits = nearby[word]; bits; bits ^= 0x80000000u >> clz(bits)) {
            /* llvmpipe makes these reads even in a turn that no item takes, when `bits` is 0. */
            const int index = GREATER(32 * word + 31 - (int)clz(bits), 0);
            const int4 area = covered(&work->regions[index], p.shift, p.im.height);
            const int rows =
                (1 << LESSER(GREATER(area.w - y, 0), ROWS)) - (1 << LESSER(GREATER(area.y - y, 0), ROWS));
            vint taken =
                open_rows & rows & ((area.x - 1 - x - lane_numbers()) & (x + lane_numbers() - area.z)) >> 31;
            if (work->regions[index].is_masked && any_negative(-taken))
                taken &= masked_rows(mask, p, x, y);
            if (!any_negative(-taken))
                continue;
            pixels hidden[ROWS];
            UNROLLED_FOR (row, ROWS)
                FOR_EACH_CHANNEL (c, p.im)
                    hidden[row].channel[c] = work->colors[p.first_channel + c];
            if (work->method != CLIMG_REDACT_FILL)
                redraw(p, cells, work, index, x, y, hidden);
            UNROLLED_FOR (row, ROWS)
                FOR_EACH_CHANNEL (c, p.im)
                    block[row].channel[c] =
                        (taken & 1 << row) != 0 ? hidden[row].channel[c] : block[row].channel[c];
            open_rows &= ~taken;
        }
}

INLINE void paint_plane(const image under, const plane p, const image cells, const image mask,
                        const global RedactBatch *restrict work, const SHARED uint *nearby, int first_row)
{
    FOR_EACH_BLOCK (x, grid_row, LANES, ROWS, p.im.width, first_row + p.im.height) {
        const int y = grid_row - first_row;
        pixels block[ROWS];
        UNROLLED_FOR (row, ROWS)
            block[row] = load_pixels(under, x, LESSER(y + row, p.im.height - 1));
        cover_block(block, p, cells, mask, work, nearby, x, y);
        UNROLLED_FOR (row, ROWS)
            if (y + row < p.im.height)
                store_pixels(p.im, x, y + row, block[row]);
    }
}

#define UNDER(i) (IS_FIRST_BATCH ? IMAGE(src##i) : IMAGE(dst##i))

/* The planes lie one below the other in the grid, each from a whole tile. */
KERNEL paint(IMAGE_ARG(src0), IMAGE_ARG(src1), IMAGE_ARG(src2), IMAGE_ARG(dst0), IMAGE_ARG(dst1),
             IMAGE_ARG(dst2), IMAGE_ARG(cells), IMAGE_ARG(mask), const global RedactBatch *restrict work,
             const int2 chroma_shift, const int2 chroma_rows)
{
    SHARED uint nearby[SET_WORDS];
    const int first_row = TILE_Y >= chroma_rows.y   ? chroma_rows.y
                          : TILE_Y >= chroma_rows.x ? chroma_rows.x
                                                    : 0;
    find_nearby(nearby, first_row ? chroma_shift : (int2)0,
                first_row ? IMAGE(dst1).height : IMAGE(dst0).height, work, TILE_Y - first_row);

    if (first_row == 0)
        paint_plane(UNDER(0), PLANE(dst, 0), IMAGE(cells), IMAGE(mask), work, nearby, first_row);
    else if (PLANES > 1 && first_row == chroma_rows.x)
        paint_plane(UNDER(1), PLANE(dst, 1), IMAGE(cells), IMAGE(mask), work, nearby, first_row);
    else if (PLANES > 2)
        paint_plane(UNDER(2), PLANE(dst, 2), IMAGE(cells), IMAGE(mask), work, nearby, first_row);
}
#endif
