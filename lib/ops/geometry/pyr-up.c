#include "geometry/pyr-up-args.h"
#include "ops/geometry/stretch.h"
#include "ops/planes.h"
#include <climg/pyramid.h>

extern const ClimgSource climg_pyr_up_cl;

bool climg_pyr_up(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    if (!climg_check_same_type(src, dst, error))
        return false;
    if (ABS(dst->width - 2 * src->width) > 1 || ABS(dst->height - 2 * src->height) > 1)
        return climg_invalid(error, "The destination (%dx%d) is not twice the size of the source (%dx%d)",
                             dst->width, dst->height, src->width, src->height);

    /* OpenCV's extra column repeats the last one, but its extra row repeats the last but one. */
    const PyrUpAxis across = {2 * src->width, 2 * src->width - 1, 3},
                    down = {2 * src->height, 2 * src->height - 2, 3};
    return climg_stretch(src, dst,
                         &(ClimgStretch){&climg_pyr_up_cl, .alpha = NO_ALPHA,
                                         .across = {CLIMG_VALUE(across), across.taps, 0.5},
                                         .down = {CLIMG_VALUE(down), down.taps, 0.5}},
                         error);
}

static bool double_plane(const ClimgPlane *plane, gconstpointer unused, GError **error)
{
    return climg_pyr_up(plane->src, plane->dst, error);
}

bool climg_pyr_up_frame(const ClimgFrame *src, const ClimgFrame *dst, int levels, GError **error)
{
    if (!climg_check_frames(src, dst, error) ||
        !climg_check_range(levels, 1, CLIMG_MAX_PYRAMID_LEVELS, "levels", error))
        return false;
    if (levels == 1)
        return climg_for_each_plane(src, dst, &(ClimgPlaneWork){double_plane, .reach = CLIMG_READS_ANYWHERE},
                                    error);
    const ClimgImage *whole = dst->planes;
    g_auto(ClimgFrame) half = {0};
    return climg_scratch_frame(&half, src, src->layout, whole->width / 2, whole->height / 2, whole->depth,
                               error) &&
           climg_pyr_up_frame(src, &half, levels - 1, error) && climg_pyr_up_frame(&half, dst, 1, error);
}
