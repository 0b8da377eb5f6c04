/* Luma and chroma are adjusted apart, so a plane of a YUV frame is made from the same plane alone. */
#include "color/balance-args.h"
#include "color/gamma.h"
#include "common/frame.h"

INLINE pixels adjust(pixels yuv, const Balance by)
{
    const vfloat u = yuv.channel[1] - by.neutral, v = yuv.channel[2] - by.neutral;
    yuv.channel[0] = limit(yuv.channel[0] * by.luma_gain + by.luma_offset, 0, by.full_scale);
    yuv.channel[1] = limit(by.neutral + u * by.chroma_cosine + v * by.chroma_sine, 0, by.full_scale);
    yuv.channel[2] = limit(by.neutral + v * by.chroma_cosine - u * by.chroma_sine, 0, by.full_scale);
    if (by.exponent != 1)
        yuv.channel[0] = by.full_scale * apply_gamma(yuv.channel[0] * (1 / by.full_scale), by.exponent);
    return yuv;
}

PART balance(const int2 tile_index, FRAME_ARG(src), FRAME_ARG(dst), const FrameColors colors,
             const Balance by)
{
    FOR_EACH_TARGET_BLOCK (x, y) {
        pixels rows[2];
        READ_FOR_TARGET(x, y, rows);
        UNROLLED_FOR (row, 2)
            write_frame(FRAME(dst), x, y + row,
                        encode_colors(colors, adjust(decode_colors(colors, rows[row]), by)));
    }
}
