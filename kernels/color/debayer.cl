/* From a Bayer mosaic to a frame without subsampled chroma, in three stages over a tile:
 *
 * 1. Samples become white-balanced light, with the border reflected.
 * 2. At each red or blue site, green's excess over that colour is estimated from the left, right, top and
 *    bottom, after Hamilton and Adams. The estimates are weighted by the inverse square of each side's
 * gradient.
 * 3. Each site takes the excesses that it lacks from its neighbours, weighted by how alike the mosaic is
 * across them, so that no colour bleeds over an edge. Then come the matrix and gamma.
 *
 *   ADAPTIVE      without it there is no stage 2, and stage 3 takes the mean of the neighbours
 *   AUTO_BALANCE  whether `figures` has further gains
 *   DITHERS */
#include "color/gamma.h"
#include "color/mosaic.h"
#include "common/dither.h"
#include "common/frame.h"

/* The tiles of stages 1 and 2 have a run more on each side, and these many rows above and below. */
#define LIGHT_HALO 4
#define EXCESS_HALO 1
#define PITCH (TILE_WIDTH / LANES + 2)

/* An item takes several rows at once, which on a GPU share their loads. Both numbers are even. */
#define LOADED_ROWS (GPU ? 8 : 2)
#define STRIP_ROWS (GPU ? 6 : 2)
#define ROUND_UP(count, step) (((count) + (step)-1) / (step) * (step))

#define FOR_EACH_STRIP(run, top, runs, rows, step)                              \
    for (int top = ITEM_Y * (step); top < (rows); top += GROUP_HEIGHT * (step)) \
        for (int run = ITEM_X; run < (runs); run += GROUP_WIDTH)

/* Gradients below these are taken for noise. They suit photographs and drawn edges alike. */
#define GREEN_NOISE (4 / 255.0f)
#define COLOR_NOISE (8 / 255.0f)

#define RGB_TERMS 0x777

typedef struct {
    vfloat light[ROUND_UP(TILE_HEIGHT + 2 * LIGHT_HALO, LOADED_ROWS) * PITCH];
    vfloat excess[ADAPTIVE ? ROUND_UP(TILE_HEIGHT + 2 * EXCESS_HALO, STRIP_ROWS) * PITCH : 1];
} group_memory;

/* The run that lies (dx, dy) samples from one in a tile. */
INLINE vfloat near(const SHARED vfloat *run, const int dx, const int dy)
{
#if GPU
    /* Whole runs come from local memory, and the shifts are then free. */
    const vfloat window[3] = {run[dy * PITCH - (dx < 0)], run[dy * PITCH], run[dy * PITCH + (dx > 0)]};
    vfloat shifted;
    FOR_EACH_LANE (i)
        LANE(float, shifted, i) = LANE(float, window, LANES + dx + i);
    return shifted;
#else
    return AT_ANY_ADDRESS(SHARED, vfloat, (const SHARED float *)(run + dy * PITCH) + dx);
#endif
}

/* Reflection keeps a site's colour. Where the picture is too small for it, the first site of that colour
 * serves. */
INLINE vint same_color_inside(vint i, int size)
{
    const vint reflected = i < 0 ? -i : i < size ? i : 2 * (size - 1) - i;
    return as_vuint(reflected) < (uint)size ? reflected : LESSER(i & 1, (vint)(size - 1));
}

INLINE void load_light(const image in, int x, int y, const SensorLevels levels, const float gains[3],
                       SHARED vfloat *light)
{
    vfloat samples[LOADED_ROWS];
    if (x >= 0 && x + LANES <= in.width && y >= 0 && y + LOADED_ROWS <= in.height) {
        UNROLLED_FOR (row, LOADED_ROWS)
            samples[row] = load_samples(in, x, y + row);
    } else {
        UNROLLED_FOR (row, LOADED_ROWS)
            samples[row] = gather_pixels(in, same_color_inside(x + lane_numbers(), in.width),
                                         same_color_inside(y + row, in.height))
                               .channel[0];
    }
    UNROLLED_FOR (row, LOADED_ROWS) {
        const vfloat gain = by_site(row, gains[GREEN], gains[row % 2 ? ODD_ROWS_COLOR : EVEN_ROWS_COLOR]);
        light[row * PITCH] = at_most(light_of(samples[row], levels) * gain, 1);
    }
}

/* A mean of estimates that are weighted by the inverse of their costs. It is kept as sum / weight, with both
 * multiplied by the product of the costs, so that it takes one division however many there are. */
typedef struct {
    vfloat sum, weight, product;
} blend;

INLINE blend estimate(vfloat value, vfloat cost)
{
    const blend alone = {value, 1, cost};
    return alone;
}

INLINE blend both(blend a, blend b)
{
    const blend joined = {a.sum * b.product + b.sum * a.product, a.weight * b.product + b.weight * a.product,
                          a.product * b.product};
    return joined;
}

INLINE vfloat mean_of(blend all)
{
    return all.sum * reciprocal_of(all.weight);
}

/* Twice green's excess, as the side in the direction (dx, dy) has it. */
INLINE blend excess_towards(const SHARED vfloat *light, const int dx, const int dy)
{
    const vfloat own = near(light, 0, 0), green = near(light, dx, dy), next = near(light, 2 * dx, 2 * dy);
    const vfloat gradient = absolute(green - near(light, -dx, -dy)) + GREEN_NOISE + absolute(own - next) +
                            absolute(green - near(light, 3 * dx, 3 * dy));
    return estimate(2 * green - (own + next), gradient * gradient);
}

INLINE void find_excess(const SHARED vfloat *light, SHARED vfloat *excess)
{
    vfloat rows[STRIP_ROWS];
    UNROLLED_FOR (row, STRIP_ROWS) {
        const SHARED vfloat *at = light + row * PITCH;
        const blend all = both(both(excess_towards(at, -1, 0), excess_towards(at, 1, 0)),
                               both(excess_towards(at, 0, -1), excess_towards(at, 0, 1)));
        rows[row] = by_site(row + EXCESS_HALO, 0, mean_of(all) / 2);
    }
    UNROLLED_FOR (row, STRIP_ROWS)
        excess[row * PITCH] = rows[row];
}

/* The excess at the neighbour in the direction (dx, dy). */
INLINE blend neighbour(const SHARED vfloat *light, const SHARED vfloat *excess, const int dx, const int dy)
{
    return estimate(near(excess, dx, dy),
                    absolute(near(light, 0, 0) - near(light, 2 * dx, 2 * dy)) + COLOR_NOISE);
}

INLINE blend opposites(const SHARED vfloat *light, const SHARED vfloat *excess, const int dx, const int dy)
{
    return both(neighbour(light, excess, dx, dy), neighbour(light, excess, -dx, -dy));
}

/* Green, the colour that this row has beside it, and that of the rows above and below. */
typedef struct {
    vfloat green, own, other;
} row_colors;

INLINE row_colors follow_edges(const SHARED vfloat *light, const SHARED vfloat *excess, const int parity)
{
    const vfloat sample = near(light, 0, 0), green = by_site(parity, sample, sample + near(excess, 0, 0));
    const blend upright = opposites(light, excess, 0, 1),
                diagonal = both(opposites(light, excess, 1, 1), opposites(light, excess, 1, -1));
    const blend other = {by_site(parity, upright.sum, diagonal.sum),
                         by_site(parity, upright.weight, diagonal.weight)};
    const row_colors colors = {green,
                               by_site(parity, sample - mean_of(opposites(light, excess, 1, 0)), sample),
                               green - mean_of(other)};
    return colors;
}

INLINE row_colors average_neighbours(const SHARED vfloat *light, const int parity)
{
    const vfloat sample = near(light, 0, 0), across = near(light, -1, 0) + near(light, 1, 0),
                 down = near(light, 0, -1) + near(light, 0, 1),
                 corners =
                     (near(light, -1, -1) + near(light, 1, -1)) + (near(light, -1, 1) + near(light, 1, 1));
    const row_colors colors = {by_site(parity, sample, (across + down) / 4),
                               by_site(parity, across / 2, sample), by_site(parity, down / 2, corners / 4)};
    return colors;
}

INLINE pixels develop(const row_colors colors, const int parity, const Development by)
{
    pixels sensor;
    sensor.channel[GREEN] = colors.green;
    sensor.channel[EVEN_ROWS_COLOR] = parity % 2 ? colors.other : colors.own;
    sensor.channel[ODD_ROWS_COLOR] = parity % 2 ? colors.own : colors.other;
    pixels rgb = transform_colors(by.to_rgb, RGB_TERMS, sensor);
    UNROLLED_FOR (c, 3)
        rgb.channel[c] = limit(rgb.channel[c], 0, 1);
    if (by.exponent != 1)
        UNROLLED_FOR (c, 3)
            rgb.channel[c] = apply_gamma(rgb.channel[c], by.exponent);
    return rgb;
}

PART debayer(const int2 tile_index, SHARED group_memory *shared, FRAME_ARG(src), FRAME_ARG(dst),
             const FrameColors colors, IMAGE_ARG(figures), const Development by)
{
    const image in = IMAGE(src0);
    const int runs = (LESSER(TILE_WIDTH, in.width - TILE_X) + LANES - 1) / LANES;
    const int rows = LESSER(TILE_HEIGHT, in.height - TILE_Y);
    const global float *measured = (const global float *)IMAGE(figures).bytes;
    float gains[3];
    UNROLLED_FOR (c, 3)
        gains[c] = by.gains[c] * (AUTO_BALANCE ? GREATER(measured[c], 1) : 1);

    FOR_EACH_STRIP(run, top, runs + 2, rows + 2 * LIGHT_HALO, LOADED_ROWS)
    load_light(in, TILE_X + (run - 1) * LANES, TILE_Y + top - LIGHT_HALO, by.levels, gains,
               shared->light + top * PITCH + run);
    SYNC_GROUP();

    if (ADAPTIVE) {
        FOR_EACH_STRIP(run, top, runs + 2, rows + 2 * EXCESS_HALO, STRIP_ROWS)
        find_excess(shared->light + (top + LIGHT_HALO - EXCESS_HALO) * PITCH + run,
                    shared->excess + top * PITCH + run);
        SYNC_GROUP();
    }

    FOR_EACH_STRIP(run, top, runs, rows, STRIP_ROWS)
    UNROLLED_FOR (row, STRIP_ROWS) {
        if (top + row >= rows)
            break;
        const int x = TILE_X + run * LANES, y = TILE_Y + top + row, place = (top + row) * PITCH + run + 1;
        const SHARED vfloat *light = shared->light + LIGHT_HALO * PITCH + place;
        const row_colors found = ADAPTIVE
                                     ? follow_edges(light, shared->excess + EXCESS_HALO * PITCH + place, row)
                                     : average_neighbours(light, row);
        const pixels samples = encode_colors(colors, develop(found, row, by));
        write_frame(FRAME(dst), x, y, DITHERS ? dither(samples, x, y) : samples);
    }
}
