#include "analysis/disparity-args.h"
#include "common/image.h"

#ifdef KERNEL_disparity_to_color
/* Whole degrees, from 240 at no disparity to 0 at the greatest. */
INLINE vfloat hue_of(vfloat disparity, float disparities)
{
    const vfloat scaled = (disparities - limit(disparity, 0, disparities)) * 240;
    const vfloat nearest = CONVERT(float, round_to_int(scaled * (1 / disparities)));
    return nearest * disparities > scaled ? nearest - 1 : nearest;
}

INLINE vfloat ramp(vfloat degrees)
{
    return limit(degrees * (255.0f / 60), 0, 255);
}

KERNEL disparity_to_color(IMAGE_ARG(src), IMAGE_ARG(dst), const float disparities)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_RUN (x, y, out.width, out.height) {
        const vfloat hue = hue_of(load_samples(in, x, y), disparities);
        const pixels color = {{ramp(120 - hue), ramp(LESSER(hue, 240 - hue)), ramp(hue - 120), (vfloat)255}};
        store_pixels(out, x, y, color);
    }
}
#endif

#ifdef KERNEL_disparity_to_points
KERNEL disparity_to_points(IMAGE_ARG(src), IMAGE_ARG(dst), const Reprojection matrix)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_RUN (x, y, out.width, out.height) {
        const vfloat columns = CONVERT(float, x + lane_numbers()), disparity = load_samples(in, x, y);
        pixels point;
        UNROLLED_FOR (i, 4)
            point.channel[i] =
                matrix.q[i][0] * columns + (matrix.q[i][1] * y + matrix.q[i][3]) + matrix.q[i][2] * disparity;
        const vfloat scale = 1 / point.channel[3];
        UNROLLED_FOR (i, 3)
            point.channel[i] *= scale;
        point.channel[3] = 1;
        store_pixels(out, x, y, point);
    }
}
#endif
