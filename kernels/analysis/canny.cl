/* The ridges of the gradient, in cv::Canny's integers, and the hysteresis within each block.
 *
 *   L2  whether a magnitude is dx^2 + dy^2, rather than |dx| + |dy| */
#define REACH_UP (APERTURE / 2 + 1)
#define REACH_DOWN REACH_UP
#define MIRRORS false
#include "analysis/edge-blocks.h"
#include "analysis/gradient.h"

/* Magnitudes are whole numbers. Floats are faster, but too short for the squares of the wider apertures. */
#if L2 && APERTURE > 3
typedef vint magnitude;
#define as_magnitude as_vint
#define TO_MAGNITUDE(value) round_to_int(value)
#else
typedef vfloat magnitude;
#define as_magnitude as_vfloat
#define TO_MAGNITUDE(value) (value)
#endif

/* Rounded as OpenCV's derivatives are, which must fit 16 bits. */
INLINE vfloat whole(vfloat derivative)
{
    return APERTURE == 7 ? derivative / 16 + ROUNDING_BIAS - ROUNDING_BIAS : derivative;
}

/* In the bits of a span's lanes. They are 0 outside the image. */
INLINE span magnitudes(const image in, int x, int y, const gradient slope)
{
    span result;
    UNROLLED_FOR (i, SPAN_RUNS) {
        const magnitude dx = TO_MAGNITUDE(fabs(whole(slope.dx.run[i]))),
                        dy = TO_MAGNITUDE(fabs(whole(slope.dy.run[i])));
        result.run[i] = as_vfloat(as_vint(L2 ? dx * dx + dy * dy : dx + dy) &
                                  ~(outside_columns(in, x, i) | outside_row(in, y)));
    }
    return result;
}

#define MAGNITUDE_AT(across, down) as_magnitude(run_from(rows[1 + (down)], first + (across)))

/* Unless both are negative, floats have the order of their bits as integers, for which a GPU has a three-way
 * maximum. */
INLINE magnitude greater(magnitude a, magnitude b)
{
#if GPU
    return as_magnitude(max(as_vint(a), as_vint(b)));
#else
    return GREATER(a, b);
#endif
}

/* In 32768ths, as OpenCV has them. */
#define TAN_22_5 13573
#define TAN_67_5 (TAN_22_5 + 65536)

/* Has the exact sign of |dx| tangent - |dy|, since it is rounded once. Not every CPU has a fast fma(). */
INLINE vfloat below_slope(vfloat dx, vfloat dy, const int tangent)
{
    if (GPU)
        return fma(fabs(dx), (vfloat)(tangent / 32768.0f), -fabs(dy));
    return fabs(dx) * ((tangent & ~255) / 32768.0f) - fabs(dy) + fabs(dx) * ((tangent & 255) / 32768.0f);
}

/* What a run of the middle row must exceed to be a ridge: its neighbours along the gradient. */
INLINE magnitude rivals(const span rows[3], const gradient slope, const int first)
{
    const vfloat dx = whole(run_from(slope.dx, first)), dy = whole(run_from(slope.dy, first));

    /* Of two equals side by side or one above the other, the first counts. */
    const magnitude across = greater(MAGNITUDE_AT(-1, 0), MAGNITUDE_AT(1, 0) - 1);
    const magnitude down = greater(MAGNITUDE_AT(0, -1), MAGNITUDE_AT(0, 1) - 1);
    const magnitude rising = greater(MAGNITUDE_AT(1, -1), MAGNITUDE_AT(-1, 1));
    const magnitude falling = greater(MAGNITUDE_AT(-1, -1), MAGNITUDE_AT(1, 1));

    magnitude rival = dx * dy < 0 ? rising : falling;
    rival = below_slope(dx, dy, TAN_22_5) > 0 ? across : rival;
    return below_slope(dx, dy, TAN_67_5) < 0 ? down : rival;
}

/* Each lane gets a bit for each row: of the ridges above the low threshold, and of all above the high one. */
INLINE void find_ridges(const SHARED vfloat *stage, const image in, int x, int y, int2 thresholds,
                        vuint ridges[RUNS], vuint strong[RUNS])
{
    span source[APERTURE] = {0}, rows[3] = {0};
    gradient middle = {0};
    UNROLLED_FOR (i, APERTURE - 1)
        PUSH(source, load_span(stage, in, x, y - REACH_UP + i));

    FOR_EACH_STRIP_ROW (i, BLOCK_SIDE + 2) {
        PUSH(source, load_span(stage, in, x, y - 1 + i + SOBEL_RADIUS));
        const gradient lowest = sobel(source);
        PUSH(rows, magnitudes(in, x, y - 1 + i, lowest));
        if (i >= 2)
            UNROLLED_FOR (r, RUNS) {
                const int first = LEAD + r * LANES;
                const magnitude height = MAGNITUDE_AT(0, 0);
                const magnitude rival = greater(rivals(rows, middle, first), (magnitude)thresholds.x);
                ridges[r] = height > rival ? ridges[r] | 1u << (i - 2) : ridges[r];
                strong[r] = height > (magnitude)thresholds.y ? strong[r] | 1u << (i - 2) : strong[r];
            }
        middle = lowest;
    }
}

INLINE bitmap gather_columns(const vuint *columns, int index)
{
    VECTOR(uchar) bytes[RUNS];
    UNROLLED_FOR (r, RUNS)
        bytes[r] = CONVERT(uchar, columns[r]);
    return as_ulong(vload8(index, (uchar *)bytes));
}

INLINE bitmap flood(bitmap seeds, bitmap within)
{
    for (bitmap before = 0; seeds != before;) {
        before = seeds;
        seeds = touched(touched(seeds, 0, 0) & within, 0, 0) & within;
    }
    return seeds;
}

INLINE block sort_out(bitmap candidates, bitmap strong)
{
    const bitmap rim = TOP_ROW | BOTTOM_ROW | 0xff000000000000fful;
    block own = {flood(strong & candidates, candidates)};
    for (bitmap seeds = candidates & ~own.sure & rim; seeds; seeds &= ~own.undecided) {
        const bitmap piece = flood(seeds & -seeds, candidates);
        own.undecided |= piece;
        own.labels |= labelled(cells_with(piece), own.pieces++);
    }
    return own;
}

KERNEL find_candidates(IMAGE_ARG(src), IMAGE_ARG(blocks), IMAGE_ARG(forest), const int2 thresholds)
{
    SHARED vfloat stage[STAGE_RUNS];
    const image in = IMAGE(src), grid = IMAGE(blocks);
    global int *parents = (global int *)IMAGE(forest).bytes;
    fill_stage(stage, in);
    FOR_EACH_BLOCK (x, y, STRIP_WIDTH, BLOCK_SIDE, in.width, in.height) {
        vuint ridges[RUNS] = {0}, strong[RUNS] = {0};
        find_ridges(stage, in, x, y, thresholds, ridges, strong);

        const int row = y / BLOCK_SIDE;
        for (int i = 0, column = x / BLOCK_SIDE; i < STRIP_WIDTH / BLOCK_SIDE && column < grid.width;
             i++, column++) {
            const block own = sort_out(gather_columns(ridges, i), gather_columns(strong, i));
            *block_at(grid, column, row) = own;
            for (int piece = 0; piece < own.pieces; piece++)
                parents[node_of(grid, column, row, piece)] = node_of(grid, column, row, piece);
        }
    }
}
