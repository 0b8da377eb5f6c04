#include "common/border.h"
#include "geometry/spans.h"

/* The run that starts at any (x, y) of the source. */
INLINE encoded load_anywhere(const image in, int x, int y, const border edge, const uint4 fill)
{
    folded row = {(vint)y, (vint)0};
    if (y < 0 || y >= in.height)
        row = fold(row.index, in.height, edge);

    encoded run;
    vint constant_if_negative = row.constant_if_negative;
    if (x >= 0 && x + LANES <= in.width) {
        run = load_encoded(in, x, LANE(int, row.index, 0));
    } else {
        const folded column = fold(x + lane_numbers(), in.width, edge);
        run = gather_encoded(in, column.index, LANE(int, row.index, 0));
        constant_if_negative |= column.constant_if_negative;
    }
    FOR_EACH_UNIT (u, in)
        run.units[u] = constant_if_negative < 0 ? (vuint)(LANE(uint, fill, u)) : run.units[u];
    return run;
}

/* `fill` holds the units of a constant border, which a float could not. WHOLE_RUNS says that the left border
 * is a multiple of LANES. */
KERNEL copy_with_border(IMAGE_ARG(src), IMAGE_ARG(dst), const int2 corner, const int rule, const uint4 fill)
{
    const image in = WHOLE_RUNS ? IMAGE(src) : unaligned(IMAGE(src)), out = IMAGE(dst);
    const border edge = {.rule = rule};
    FOR_EACH_BLOCK (x, y, SPAN, 1, out.width, out.height) {
        const int left = x - corner.x, row = y - corner.y;
        if ((left | (in.width - SPAN - left) | row | (in.height - 1 - row)) >= 0) {
            UNROLLED_FOR (i, SPAN_RUNS)
                store_encoded(out, x + i * LANES, y, load_encoded(in, left + i * LANES, row));
        } else {
#pragma unroll 1
            for (int at = x; at < LESSER(x + SPAN, out.width); at += LANES)
                store_encoded(out, at, y, load_anywhere(in, at - corner.x, row, edge, fill));
        }
    }
}
