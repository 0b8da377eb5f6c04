/* The source's samples pass through SPACE as they are, and one matrix then makes the target's. */
#include "color/convert-color-args.h"
#include "color/hsv.h"
#include "common/dither.h"
#include "common/frame.h"
#include <climg/color.h>

PART convert_color(const int2 tile_index, FRAME_ARG(src), FRAME_ARG(dst), const FrameColors colors,
                   const HsvScales hsv)
{
    FOR_EACH_TARGET_BLOCK (x, y) {
        pixels rows[2];
        READ_FOR_TARGET(x, y, rows);
        UNROLLED_FOR (row, 2) {
            if (SPACE == CLIMG_SPACE_RGB_TO_HSV)
                rows[row] =
                    rgb_to_hsv(rows[row], hsv.full_scale, hsv.hue_scale, DEPTH_OF(dst0) == CLIMG_DEPTH_8U);
            if (SPACE == CLIMG_SPACE_HSV_TO_RGB)
                rows[row] = hsv_to_rgb(rows[row], hsv.full_scale, hsv.hue_scale);
            const pixels samples = encode_colors(colors, rows[row]);
            write_frame(FRAME(dst), x, y + row, DITHER ? dither(samples, x, y + row) : samples);
        }
    }
}
