/* Passes R, G and B through a curve each, through a cube, or through both in turn.
 *
 *   CURVES, CUBE  which of them there are
 *   CLIPS         whether results are kept within `limits` before they are encoded */
#include "common/frame.h"
#include "pixel/color-lut-args.h"

/* The entry before the input, and in `fraction` how far the input is towards the next. */
INLINE vint locate(vfloat input, const LutAxes along, const int component, vfloat *fraction)
{
    const vfloat position =
        limit(input * along.scale[component] + along.offset[component], 0, along.size - 1);
    const vfloat before = LESSER(position - 0.5f, (vfloat)(along.size - 2)) + ROUNDING_BIAS;
    *fraction = position - (before - ROUNDING_BIAS);
    return as_vint(before) - as_int(ROUNDING_BIAS);
}

INLINE vfloat follow_curve(const image curves, const LutAxes along, const int component, vfloat input)
{
    vfloat fraction;
    pixels ends[2];
    gather_neighbours(curves, locate(input, along, component, &fraction), component, 2, ends);
    return ends[0].channel[0] + fraction * (ends[1].channel[0] - ends[0].channel[0]);
}

/* A compact entry is one word, with ten bits for each of R, G and B. G is left in its place, for
 * the last matrix to scale. */
INLINE pixels cube_entries(const image cube, vint places)
{
    if (cube.depth == CLIMG_DEPTH_32F)
        return gather_pixels(cube, places, 0);
    const uint field = (1 << COMPACT_BITS) - 1;
    vuint words;
    gather_words(cube.bytes, places * 4, 4, 4, &words);
    const vuint fields[] = {words & field, words & field << COMPACT_BITS, words >> 2 * COMPACT_BITS};
    pixels entries;
    UNROLLED_FOR (c, 3)
        entries.channel[c] = as_vfloat(fields[c] | as_uint(0x1p23f)) - 0x1p23f;
    return entries;
}

/* Tetrahedral interpolation: a walk from a cell's first corner to its last, which takes the axes in order of
 * falling fraction. */
INLINE void follow_cube(const image cube, const LutAxes along, vfloat *rgb)
{
    const vint red = 1, green = along.size, blue = along.size * along.size;
    vfloat r, g, b;
    const vint first = locate(rgb[0], along, 0, &r) + locate(rgb[1], along, 1, &g) * green +
                       locate(rgb[2], along, 2, &b) * blue;
    const vint last = first + red + green + blue;
    const vfloat most = GREATER(r, GREATER(g, b)), least = LESSER(r, LESSER(g, b));
    const vfloat middle = r + g + b - most - least;

    const vint corners[] = {first,
                            first + (r == most   ? red
                                     : g == most ? green
                                                 : blue),
                            last - (b == least   ? blue
                                    : g == least ? green
                                                 : red),
                            last};
    const vfloat weights[] = {1 - most, most - middle, middle - least, least};
    UNROLLED_FOR (i, 4) {
        const pixels corner = cube_entries(cube, corners[i]);
        UNROLLED_FOR (c, 3)
            rgb[c] = i ? rgb[c] + weights[i] * corner.channel[c] : weights[i] * corner.channel[c];
    }
}

/* A CPU has too few registers for a second row, and reads one only where chroma joins them. */
#define PAIRS_ROWS(layout) (LAYOUT_SITING(layout, 1) != ON_EVERY_PIXEL)
#define ROWS (GPU || PAIRS_ROWS(src_LAYOUT) || PAIRS_ROWS(dst_LAYOUT) ? 2 : 1)

PART color_lut(const int2 tile_index, FRAME_ARG(src), FRAME_ARG(dst), const FrameColors colors,
               IMAGE_ARG(curves), IMAGE_ARG(cube), const LutAxes curve_axes, const LutAxes cube_axes,
               const LutLimits limits)
{
    FOR_EACH_BLOCK (x, y, LANES, ROWS, IMAGE(dst0).width, IMAGE(dst0).height) {
        pixels rows[2];
        READ_FOR_TARGET(x, y, rows);
#pragma unroll 1
        for (int row = 0; row < ROWS; row++) {
            pixels values = decode_colors(colors, row ? rows[1] : rows[0]);
            UNROLLED_FOR (c, CURVES ? 3 : 0)
                values.channel[c] = follow_curve(IMAGE(curves), curve_axes, c, values.channel[c]);
            if (CUBE)
                follow_cube(IMAGE(cube), cube_axes, values.channel);
            UNROLLED_FOR (c, CLIPS ? 3 : 0)
                values.channel[c] = limit(values.channel[c], limits.black[c], limits.white[c]);
            write_frame(FRAME(dst), x, y + row, encode_colors(colors, values));
        }
    }
}
