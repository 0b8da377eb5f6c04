#include "ops/filter/separable.h"
#include "ops/planes.h"
#include <climg/pyramid.h>

bool climg_pyr_down(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    if (!climg_check_same_type(src, dst, error))
        return false;
    if (ABS(2 * dst->width - src->width) > 1 || ABS(2 * dst->height - src->height) > 1)
        return climg_invalid(error, "The destination (%dx%d) is not half the size of the source (%dx%d)",
                             dst->width, dst->height, src->width, src->height);

    const ClimgTaps binomial = {5, 2, {1 / 16.0, 4 / 16.0, 6 / 16.0, 4 / 16.0, 1 / 16.0}};
    return climg_filter_directly(
        src, dst,
        &(ClimgSeparable){binomial, binomial, .halves = true, .border.rule = CLIMG_BORDER_REFLECT_101},
        error);
}

static bool halve_plane(const ClimgPlane *plane, gconstpointer unused, GError **error)
{
    return climg_pyr_down(plane->src, plane->dst, error);
}

bool climg_pyr_down_frame(const ClimgFrame *src, const ClimgFrame *dst, int levels, GError **error)
{
    if (!climg_check_frames(src, dst, error) ||
        !climg_check_range(levels, 1, CLIMG_MAX_PYRAMID_LEVELS, "levels", error))
        return false;
    if (levels == 1)
        return climg_for_each_plane(src, dst, &(ClimgPlaneWork){halve_plane, .reach = CLIMG_READS_ANYWHERE},
                                    error);
    const ClimgImage *whole = src->planes;
    g_auto(ClimgFrame) half = {0};
    return climg_scratch_frame(&half, src, src->layout, (whole->width + 1) / 2, (whole->height + 1) / 2,
                               whole->depth, error) &&
           climg_pyr_down_frame(src, &half, 1, error) && climg_pyr_down_frame(&half, dst, levels - 1, error);
}
