/* From histograms to look-up tables, with OpenCV's arithmetic, and CLAHE's blend of neighbouring tables. */
#include "common/image.h"
#include "statistics/equalize-args.h"

INLINE void fetch_counts(SHARED uint *counts, const image histograms, int row)
{
    for (int level = ITEM; level < LEVELS; level += GROUP_SIZE)
        counts[level] = *(const global uint *)pixel_address(histograms, level, row);
    SYNC_GROUP();
}

/* Makes each count the sum of those up to it: within stretches, and then from stretch to stretch. */
INLINE void accumulate(SHARED uint *counts)
{
    const int stretch = 16;
    SYNC_GROUP();
    for (int first = ITEM * stretch; first < LEVELS; first += GROUP_SIZE * stretch)
        UNROLLED_FOR (i, stretch - 1)
            counts[first + i + 1] += counts[first + i];
    SYNC_GROUP();
    if (ITEM == 0)
        for (int last = 2 * stretch - 1; last < LEVELS; last += stretch)
            counts[last] += counts[last - stretch];
    SYNC_GROUP();
    for (int level = ITEM; level < LEVELS; level += GROUP_SIZE)
        if (level >= stretch && level % stretch != stretch - 1)
            counts[level] += counts[level - level % stretch - 1];
    SYNC_GROUP();
}

INLINE uchar level_at(uint rank, float scale, LevelRange levels)
{
    return levels.black + convert_uchar_sat_rte(rank * scale);
}

#ifdef KERNEL_make_table
/* A device's division may be off in the last place, which would move the ties. */
INLINE float rounded_quotient(float a, float b)
{
    const float estimate = a / b;
    return estimate + fma(-estimate, b, a) / b;
}

KERNEL make_table(IMAGE_ARG(histogram), IMAGE_ARG(table), const LevelRange levels)
{
    SHARED uint ranks[LEVELS], darkest[1];
    fetch_counts(ranks, IMAGE(histogram), 0);
    accumulate(ranks);
    for (int level = ITEM; level < LEVELS; level += GROUP_SIZE)
        if (ranks[level] && (level == 0 || !ranks[level - 1]))
            *darkest = ranks[level];
    SYNC_GROUP();

    const uint brighter = ranks[LEVELS - 1] - *darkest;
    for (int level = ITEM; level < LEVELS; level += GROUP_SIZE)
        *pixel_address(IMAGE(table), level, 0) =
            brighter ? level_at(sub_sat(ranks[level], *darkest),
                                rounded_quotient(levels.white - levels.black, brighter), levels)
                     : clamp(level, levels.black, levels.white);
}
#endif

/* CLAHE blends the tables of the four cells around a pixel, so `quads` keeps them in the four channels of a
 * pixel and one load fetches them all. It has a table for each corner of the grid, by row. */
INLINE int quad_offset(const image quads, int corner_x, int corner_y)
{
    return corner_y * quads.stride + corner_x * LEVELS * 4;
}

#ifdef KERNEL_make_clipped_tables
/* What the limit cuts off is shared among all levels, and the remainder among evenly spaced ones. */
INLINE uint share_up_to(int level, uint excess)
{
    const uint remainder = excess % LEVELS, spacing = LEVELS / GREATER(remainder, 1);
    return excess / LEVELS * (level + 1) + LESSER(level / spacing + 1, remainder);
}

/* The excess is shared as if the picture were in full range, so that no share goes to levels it cannot have.
 */
INLINE int in_full_range(int level, LevelRange levels)
{
    const int span = levels.white - levels.black;
    return (clamp(level - levels.black, 0, span) * (LEVELS - 1) + span / 2) / span;
}

/* The grid is the cells. */
KERNEL make_clipped_tables(IMAGE_ARG(histograms), IMAGE_ARG(quads), const uint area, const uint most,
                           const float scale, const LevelRange levels)
{
    const int2 cell = {get_group_id(0), get_group_id(1)}, cells = {get_num_groups(0), get_num_groups(1)};
    SHARED uint ranks[LEVELS];
    fetch_counts(ranks, IMAGE(histograms), cell.y * cells.x + cell.x);
    for (int level = ITEM; level < LEVELS; level += GROUP_SIZE)
        ranks[level] = LESSER(ranks[level], most);
    accumulate(ranks);

    /* Along an axis, the cell is slot 2 i + 1 after one corner and 2 i + 2 before the next. A cell at an
     * edge also fills the slot beyond it. */
    const image out = IMAGE(quads);
    for (int level = ITEM; level < LEVELS; level += GROUP_SIZE) {
        const uint share = share_up_to(in_full_range(level, levels), area - ranks[LEVELS - 1]);
        const uchar value = level_at(ranks[level] + share, scale, levels);
        for (int y = 2 * cell.y + (cell.y > 0); y <= 2 * cell.y + 2 + (cell.y == cells.y - 1); y++)
            for (int x = 2 * cell.x + (cell.x > 0); x <= 2 * cell.x + 2 + (cell.x == cells.x - 1); x++)
                out.bytes[quad_offset(out, x / 2, y / 2) + level * 4 + y % 2 * 2 + x % 2] = value;
    }
}
#endif

#ifdef KERNEL_blend_tables
/* The nearest corner of the grid along an axis, and the weight of the cell after it. */
typedef struct {
    vint corner;
    vfloat weight;
} place;

INLINE place place_of(vint position, float cells_per_pixel, int cells)
{
    const vfloat rounding = CONVERT(float, position) * cells_per_pixel + 0.5f;
    const vint corner = CONVERT(int, rounding);
    const place result = {LESSER(corner, (vint)cells), rounding - CONVERT(float, corner)};
    return result;
}

INLINE vfloat between(vfloat a, vfloat b, vfloat weight)
{
    return a + (b - a) * weight;
}

KERNEL blend_tables(IMAGE_ARG(src), IMAGE_ARG(dst), IMAGE_ARG(quads), const float2 cells_per_pixel)
{
    const image in = IMAGE(src), out = IMAGE(dst), tables = IMAGE(quads);
    FOR_EACH_BLOCK (x, top, LANES, ROWS, out.width, out.height) {
        const place across = place_of(x + lane_numbers(), cells_per_pixel.x, tables.width / LEVELS - 1);
        vuint levels[ROWS];
        UNROLLED_FOR (i, ROWS)
            read_units(pixel_address(in, x, LESSER(top + i, in.height - 1)), 1, 1, in.alignment, &levels[i]);
        UNROLLED_FOR (i, ROWS) {
            const place down = place_of((vint)(top + i), cells_per_pixel.y, tables.height - 1);
            const pixels quad =
                gather_pixels(tables, across.corner * LEVELS + as_vint(levels[i]), down.corner);
            const vfloat value =
                between(between(quad.channel[0], quad.channel[1], across.weight),
                        between(quad.channel[2], quad.channel[3], across.weight), down.weight);
            if (top + i < out.height)
                store_samples(out, x, top + i, 1, &value);
        }
    }
}
#endif
