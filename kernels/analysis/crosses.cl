/* A cross at each of a list of points, whose first two channels are x and y. The grid is the list. */
#include "common/image.h"

INLINE void plot(const image out, int x, int y, const pixels ink)
{
    if ((uint)x < (uint)out.width && (uint)y < (uint)out.height)
        store_pixels(unaligned(out), x, y, ink);
}

/* `shift` is 1 along an axis on which the plane is subsampled. */
KERNEL crosses(IMAGE_ARG(list), IMAGE_ARG(dst), const int count, const int2 shift, const float4 color)
{
    const int arm = 3;
    const image out = IMAGE(dst);
    const pixels ink = {{color.x, color.y, color.z, color.w}};
    FOR_EACH_RUN (i, row, count, 1) {
        const global int *point = (const global int *)pixel_address(IMAGE(list), i, 0);
        const long x = point[0], y = point[1];
        for (int step = -arm; step <= arm; step++) {
            plot(out, (x + step) >> shift.x, y >> shift.y, ink);
            plot(out, x >> shift.x, (y + step) >> shift.y, ink);
        }
    }
}
