/* A conversion that passes through linear light. */
#include "common/dither.h"
#include "common/frame.h"
#include "common/light.h"

PART convert_through_light(const int2 tile_index, FRAME_ARG(src), FRAME_ARG(dst), const FrameColors colors,
                           LIGHT_ARG)
{
    const light_map map = LIGHT_MAP;
    FOR_EACH_TARGET_BLOCK (x, y) {
        pixels rows[2];
        READ_FOR_TARGET(x, y, rows);
        UNROLLED_FOR (row, 2) {
            pixels color = decode_colors(colors, rows[row]);
            const vfloat alpha = color.channel[3];
            if (PREMULTIPLIED)
                color = scale_color(color, reciprocal_of(at_least(alpha, NEARLY_BLACK)));
            color = convert_light(&map, color);
            color = encode_colors(colors, PREMULTIPLIED ? scale_color(color, alpha) : color);
            write_frame(FRAME(dst), x, y + row, DITHER ? dither(color, x, y + row) : color);
        }
    }
}
