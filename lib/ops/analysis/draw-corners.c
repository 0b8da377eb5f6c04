#include "core/launch.h"
#include "core/shapes.h"
#include "frame/packing.h"
#include <climg/color.h>
#include <climg/corners.h>

extern const ClimgSource climg_crosses_cl;

/* Every list has this size, so that they are recycled. */
enum {
    LIST_LENGTH = 4096
};

static bool upload(ClimgImage *list, const ClimgImage *beside, const ClimgCorner *corners, int count,
                   GError **error)
{
    if (!climg_scratch_image(list, beside, LIST_LENGTH, 1, CLIMG_DEPTH_32S, sizeof *corners / sizeof(gint32),
                             error))
        return false;
    list->width = count;
    return climg_image_write(list, corners, 0, error);
}

static bool draw_on_plane(const ClimgFrame *frame, int plane, const ClimgImage *list, guint32 argb,
                          GError **error)
{
    const ClimgImage *dst = &frame->planes[plane];
    double values[4] = {0};
    if (!climg_frame_color(frame, plane, argb, values, error))
        return false;

    const float color[] = {(float)values[0], (float)values[1], (float)values[2], (float)values[3]};
    const ClimgGrid grid = climg_plane_grid(frame, plane);
    const gint32 shift[] = {grid.step[0] / 2, grid.step[1] / 2};
    const ClimgShape shape = climg_shape(&climg_list, dst);
    return climg_launch(
        &(ClimgLaunch){&climg_crosses_cl, "crosses", shape, list->width, 1, NULL,
                       CLIMG_ARGS(CLIMG_READS("list", list), CLIMG_WRITES("dst", dst),
                                  CLIMG_VALUE(list->width), CLIMG_VALUE(shift), CLIMG_VALUE(color))},
        error);
}

static bool draw(const ClimgFrame *dst, const ClimgCorner *corners, int count, guint32 argb, GError **error)
{
    for (gint64 first = 0; first < count; first += LIST_LENGTH) {
        g_auto(ClimgImage) list = {0};
        if (!upload(&list, dst->planes, corners + first, (int)MIN(count - first, LIST_LENGTH), error))
            return false;
        for (int plane = 0; plane < climg_view_count(dst); plane++)
            if (!draw_on_plane(dst, plane, &list, argb, error))
                return false;
    }
    return true;
}

bool climg_draw_corners(const ClimgFrame *dst, const ClimgCorner *corners, int count, guint32 argb,
                        GError **error)
{
    if (!climg_check_frame(dst, "destination", error) ||
        !climg_check_range(count, 0, G_MAXINT, "count", error) || (count && !climg_given(corners, error)))
        return false;
    if (!climg_layout_info(dst)->packing)
        return draw(dst, corners, count, argb, error);
    g_auto(ClimgFrame) planar = {0};
    return climg_planar_twin(&planar, dst, error) && climg_convert_color(dst, &planar, NULL, error) &&
           draw(&planar, corners, count, argb, error) && climg_pack(&planar, dst, error);
}
