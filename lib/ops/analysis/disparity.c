#include "analysis/disparity-args.h"
#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include <climg/disparity.h>

extern const ClimgSource climg_disparity_cl;

static bool check_images(const ClimgImage *src, const ClimgImage *dst, ClimgDepth depth, int channels,
                         GError **error)
{
    return climg_check_image(src, "source", error) && climg_check_type(src, "source", src->depth, 1, error) &&
           climg_check_type(dst, "destination", depth, channels, error) &&
           climg_check_size(dst, "destination", src->width, src->height, error);
}

bool climg_disparity_to_color(const ClimgImage *src, const ClimgImage *dst, int disparities, GError **error)
{
    const float greatest = (float)disparities;
    return check_images(src, dst, CLIMG_DEPTH_8U, 4, error) &&
           climg_check_range(disparities, 1, G_MAXUINT16, "disparities", error) &&
           climg_launch(&(ClimgLaunch){&climg_disparity_cl, "disparity_to_color", climg_streaming_shape(dst),
                                       dst->width, dst->height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(greatest))},
                        error);
}

bool climg_disparity_to_points(const ClimgImage *src, const ClimgImage *dst, const double q[16],
                               GError **error)
{
    if (!climg_check_finite(q, 16, "q", error) ||
        !check_images(src, dst, CLIMG_DEPTH_32F, dst && dst->channels == 4 ? 4 : 3, error))
        return false;

    Reprojection matrix;
    for (int i = 0; i < 16; i++)
        matrix.q[i / 4][i % 4] = (float)q[i];
    const ClimgShape shape = climg_shape(&climg_point_cloud, dst);
    return climg_launch(
        &(ClimgLaunch){&climg_disparity_cl, "disparity_to_points", shape, dst->width, dst->height, NULL,
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst), CLIMG_VALUE(matrix))},
        error);
}
