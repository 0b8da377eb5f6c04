/* Moves real or complex samples into and out of a transform's workspace. */
#include "common/image.h"
#include "spectrum/transfer-args.h"

KERNEL transfer(IMAGE_ARG(src), IMAGE_ARG(dst), const float scale, const int beyond)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_RUN (x, y, out.width, out.height) {
        const bool mirrored = beyond != CLIMG_BEYOND_ZEROS && x >= in.width;
        const int from_x = mirrored ? out.width - x : x;
        const int from_y = mirrored && beyond == CLIMG_BEYOND_SYMMETRIC && y ? out.height - y : y;
        pixels value = {0};
        if (from_x < in.width && from_y < in.height)
            value = load_pixels(in, from_x, from_y);
        value.channel[0] *= scale;
        value.channel[1] = in.channels == 2 ? value.channel[1] * (mirrored ? -scale : scale) : 0;
        store_pixels(out, x, y, value);
    }
}
