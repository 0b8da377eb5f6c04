#include "common/image.h"

/* Interleaves 4:2:2 planes as YUY2, or as UYVY if LUMA_FIRST is 0. Luma and the output are viewed by pairs,
 * and the spare half of an odd width's last pair repeats its neighbour. */
KERNEL pack_pairs(IMAGE_ARG(luma), IMAGE_ARG(blue), IMAGE_ARG(red), IMAGE_ARG(dst), const int width)
{
    const image out = IMAGE(dst);
    FOR_EACH_RUN (x, y, out.width, out.height) {
        const pixels pair = load_pixels(IMAGE(luma), x, y);
        pixels packed;
        packed.channel[1 - LUMA_FIRST] = pair.channel[0];
        packed.channel[3 - LUMA_FIRST] =
            2 * (x + lane_numbers()) + 1 < width ? pair.channel[1] : pair.channel[0];
        packed.channel[LUMA_FIRST] = load_samples(IMAGE(blue), x, y);
        packed.channel[2 + LUMA_FIRST] = load_samples(IMAGE(red), x, y);
        store_pixels(out, x, y, packed);
    }
}
