/* Gives each gray sample a colour of a palette, whose entries run from 0 to 255. An 8U palette is fine enough
 * to take the nearest entry, and a 32F one is interpolated.
 *
 *   COPIES_ENTRIES  the target's pixels are the bytes of an 8U palette, in some order
 *   DITHERS */
#include "common/dither.h"
#include "common/frame.h"

/* A sample of v falls on entry (v - low) * scale. */
typedef struct {
    float low, scale;
} stretch;

/* An end that is given as negative is the surveyed one, and stays a level clear of the other. */
INLINE stretch stretch_for(const image palette, float2 given, float2 surveyed)
{
    const float low = given.x >= 0 ? given.x : given.y >= 0 ? LESSER(surveyed.x, given.y - 1) : surveyed.x;
    const float high = given.y >= 0 ? given.y : GREATER(surveyed.y, low + 1);
    const stretch by = {low, (palette.width - 1) / (high - low)};
    return by;
}

INLINE vfloat position_of(const image palette, const stretch by, vfloat samples)
{
    return limit((samples - by.low) * by.scale, 0, palette.width - 1);
}

INLINE pixels color_of(const image palette, const stretch by, vfloat samples)
{
    const vfloat position = position_of(palette, by, samples);
    if (palette.depth == CLIMG_DEPTH_8U)
        return gather_pixels(palette, round_to_int(position), 0);
    const vint before = LESSER(CONVERT(int, position), (vint)(palette.width - 2));
    pixels ends[2];
    gather_neighbours(palette, before, 0, 2, ends);
    UNROLLED_FOR (c, 3)
        ends[0].channel[c] += (position - CONVERT(float, before)) * (ends[1].channel[c] - ends[0].channel[c]);
    return ends[0];
}

INLINE encoded entries_in_order(const image palette, const stretch by, vfloat samples, const int layout)
{
    vuint entries;
    gather_words(palette.bytes, 4 * round_to_int(position_of(palette, by, samples)), 4, 4, &entries);
    encoded run = {{0}};
    UNROLLED_FOR (c, 4)
        if (HAS_COMPONENT(layout, c))
            run.units[0] |= (entries >> 8 * c & 255u) << 8 * CHANNEL_OF(layout, c);
    return run;
}

/* A run of colours on the grid of the layout's chroma. They are filtered after the look-up, since the colour
 * of a mean may be nothing like the mean of the colours. */
INLINE pixels colors_on_grid(const image in, const image palette, const stretch by, const int layout, int x,
                             int y)
{
    const int across = rule_between(ON_EVERY_PIXEL, LAYOUT_SITING(layout, 0), false);
    const int down = rule_between(ON_EVERY_PIXEL, LAYOUT_SITING(layout, 1), false);
    const int lead = uses_tap(across, -1), left = centre_tap(across, x) - lead;
    const int span = lead + centre_tap(across, LANES), runs = (span + LANES - 1) / LANES;
    const bool is_inside = !uses_tap(across, 1) || (left >= 0 && left + span <= in.width);

    vfloat window[3][3];
    UNROLLED_FOR (run, runs)
        UNROLLED_FOR (t, 3) {
            const int tap = t == 2 ? -1 : t, start = left + run * LANES;
            const int row = LESSER(GREATER(centre_tap(down, y) + tap, 0), in.height - 1);
            if (!uses_tap(down, tap))
                continue;
            const vfloat samples =
                is_inside ? load_samples(lead ? unaligned(in) : in, start, row)
                          : gather_pixels(in, limit_int(start + lane_numbers(), 0, in.width - 1), (vint)row)
                                .channel[0];
            const pixels color = color_of(palette, by, samples);
            UNROLLED_FOR (c, 3) {
                const vfloat share = tap_weight(down, 0, tap) * color.channel[c];
                window[c][run] = t ? window[c][run] + share : share;
            }
        }
    pixels colors;
    UNROLLED_FOR (c, 3)
        colors.channel[c] = resample_across(window[c], across);
    return colors;
}

PART colorize(const int2 tile_index, FRAME_ARG(src), FRAME_ARG(dst), const FrameColors colors,
              IMAGE_ARG(palette), IMAGE_ARG(figures), const float2 range)
{
    const image in = IMAGE(src0), out = IMAGE(dst0), entries = IMAGE(palette);
    const stretch by = stretch_for(entries, range, *(const global float2 *)IMAGE(figures).bytes);
    FOR_EACH_TARGET_BLOCK (x, y) {
        if (COPIES_ENTRIES) {
            pixels rows[2];
            READ_FOR_TARGET(x, y, rows);
            UNROLLED_FOR (row, 2)
                if (y + row < out.height)
                    store_encoded(out, x, y + row,
                                  entries_in_order(entries, by, rows[row].channel[0], dst_LAYOUT));
        } else {
            pixels rows[2];
            UNROLLED_FOR (row, 2)
                rows[row] = encode_colors(colors, colors_on_grid(in, entries, by, dst_LAYOUT, x, y + row));
            UNROLLED_FOR (row, 2)
                write_frame(FRAME(dst), x, y + row, DITHERS ? dither(rows[row], x, y + row) : rows[row]);
        }
    }
}
