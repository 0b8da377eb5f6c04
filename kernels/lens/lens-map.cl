#include "common/image.h"
#include "lens/lens.h"

KERNEL lens_map(IMAGE_ARG(map_x), IMAGE_ARG(map_y), const ClimgLensArg view)
{
    const image out = IMAGE(map_x);
    FOR_EACH_RUN (x, y, out.width, out.height) {
        const points at = positions_in_picture(view, x, y);
        pixels both;
        both.channel[0] = at.x;
        both.channel[1] = at.y;
        store_pixels(out, x, y, both);
        if (out.channels == 1)
            store_samples(IMAGE(map_y), x, y, 1, &at.y);
    }
}
