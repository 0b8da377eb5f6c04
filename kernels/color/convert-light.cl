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
            rows[row] = decode_colors(colors, rows[row]);
            if (PREMULTIPLIED)
                rows[row] =
                    scale_color(rows[row], reciprocal_of(at_least(rows[row].channel[3], NEARLY_BLACK)));
        }
        convert_light_of_runs(&map, rows, 2);
        UNROLLED_FOR (row, 2) {
            const pixels color = encode_colors(
                colors, PREMULTIPLIED ? scale_color(rows[row], rows[row].channel[3]) : rows[row]);
            write_frame(FRAME(dst), x, y + row, DITHER ? dither(color, x, y + row) : color);
        }
    }
}
