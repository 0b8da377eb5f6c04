#include "ops/geometry/sampler.h"
#include <climg/border.h>
#include <climg/copy.h>

static bool crop_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    const int *corner = data, *step = plane->grid.step;
    if (corner[0] % step[0] || corner[1] % step[1])
        return climg_move_plane(plane, climg_matrix_scaling(1, corner[0], 1, corner[1]),
                                CLIMG_INTERPOLATION_LINEAR, CLIMG_BORDER_REPLICATE, error);
    ClimgImage part;
    return climg_image_crop(plane->src, &part, corner[0] / step[0], corner[1] / step[1], plane->dst->width,
                            plane->dst->height, error) &&
           climg_copy(&part, plane->dst, error);
}

bool climg_crop_frame(const ClimgFrame *src, const ClimgFrame *dst, int left, int top, GError **error)
{
    if (!climg_check_frames(src, dst, error))
        return false;
    ClimgFrame whole = *src, part;
    if (climg_frame_crop(src, &part, left, top, dst->planes->width, dst->planes->height, NULL))
        return climg_copy_frame(&part, dst, error);
    /* Rows that keep their field, and their chroma's, can be moved as if there were no fields. */
    whole.interlaced &= top % (2 * climg_plane_grid(src, 1).step[1]) != 0;
    return climg_for_each_plane(
        &whole, dst, &(ClimgPlaneWork){crop_plane, (int[]){left, top}, .reach = CLIMG_READS_ANYWHERE}, error);
}
