#include "ops/planes.h"
#include "common/shrink-args.h"
#include <climg/color.h>
#include <climg/copy.h>

guint32 climg_spare_channels(const ClimgPlane *plane)
{
    return plane->spare_channel < 0 ? 0 : 1U << plane->spare_channel;
}

bool climg_keep_plane(const ClimgPlane *plane, GError **error)
{
    return climg_is_same_view(plane->src, plane->dst) || climg_copy(plane->src, plane->dst, error);
}

static bool has_straight_alpha(const ClimgFrame *frame)
{
    return climg_layout_info(frame)->has_alpha && frame->alpha == CLIMG_ALPHA_STRAIGHT;
}

int climg_straight_alpha(const ClimgPlane *plane)
{
    return has_straight_alpha(plane->frame) && plane->spare_channel >= 0 ? plane->spare_channel : NO_ALPHA;
}

static bool copy_in_form(ClimgFrame *copy, const ClimgFrame *frame, const ClimgFrame *form, GError **error)
{
    if (frame->layout == form->layout && frame->planes->depth == form->planes->depth &&
        climg_frame_is_limited(frame) == climg_frame_is_limited(form))
        return true;
    if (!climg_scratch_frame(copy, frame, form->layout, frame->planes->width, frame->planes->height,
                             form->planes->depth, error))
        return false;
    copy->range = form->range;
    return true;
}

bool climg_work_in_form(const ClimgFrame *src, const ClimgFrame *dst, const ClimgFrame *form,
                        ClimgFrameWork work, gpointer data, GError **error)
{
    g_auto(ClimgFrame) from = {0}, to = {0};
    if (!copy_in_form(&from, src, form, error) || !copy_in_form(&to, dst, form, error))
        return false;
    const bool converts_src = from.planes->buffer, converts_dst = to.planes->buffer;
    to.interlaced = src->interlaced;
    return (!converts_src || climg_convert_color(src, &from, NULL, error)) &&
           work(converts_src ? &from : src, converts_dst ? &to : dst, data, error) &&
           (!converts_dst || climg_convert_color(&to, dst, NULL, error));
}

static bool work_in_layout(const ClimgFrame *src, const ClimgFrame *dst, ClimgLayout layout,
                           ClimgFrameWork work, gpointer data, GError **error)
{
    ClimgFrame form = *src;
    form.range = climg_frame_is_limited(src) ? CLIMG_RANGE_LIMITED : CLIMG_RANGE_FULL;
    form.layout = layout;
    return layout == src->layout ? work(src, dst, data, error)
                                 : climg_work_in_form(src, dst, &form, work, data, error);
}

bool climg_work_unpacked(const ClimgFrame *src, const ClimgFrame *dst, ClimgFrameWork work, gpointer data,
                         GError **error)
{
    return work_in_layout(src, dst, climg_layout_info(src)->packing ? CLIMG_LAYOUT_Y42B : src->layout, work,
                          data, error);
}

ClimgLayout climg_working_layout(const ClimgFrame *frame, const ClimgPlaneWork *work)
{
    const bool by_colors = work->needs_whole_colors || work->chroma != CLIMG_ALL_PLANES;
    if (climg_layout_info(frame)->packing)
        return CLIMG_LAYOUT_Y42B;
    if (work->needs_luma && climg_layout_info(frame)->model == CLIMG_MODEL_RGB)
        return climg_layout_info(frame)->has_alpha ? CLIMG_LAYOUT_A444 : CLIMG_LAYOUT_Y444;
    if (by_colors && frame->layout == CLIMG_LAYOUT_GBR)
        return CLIMG_LAYOUT_RGB;
    if (by_colors && frame->layout == CLIMG_LAYOUT_AYUV)
        return CLIMG_LAYOUT_A444;
    if (work->weighs_alpha && has_straight_alpha(frame) && climg_view_count(frame) > 1)
        return CLIMG_LAYOUT_AYUV;
    return frame->layout;
}

static bool treat_plane(const ClimgFrame *src, const ClimgFrame *dst, int index, const ClimgPlaneWork *work,
                        GError **error)
{
    const int spare = climg_layout_info(src)->places[3];
    ClimgPlane plane = {src, &src->planes[index], &dst->planes[index], climg_plane_grid(src, index),
                        spare < PLACE(1, 0) ? spare : -1};
    if (index == 0 || work->chroma == CLIMG_ALL_PLANES)
        return climg_frame_color(src, index, work->border_color, plane.border_value, error) &&
               work->operate(&plane, work->data, error);
    if (work->chroma == CLIMG_CHROMA_KEPT || index == 3)
        return climg_keep_plane(&plane, error);
    double neutral[4];
    return climg_frame_color(dst, index, 0, neutral, error) && climg_set(plane.dst, neutral, error);
}

static bool treat_planes(const ClimgFrame *src, const ClimgFrame *dst, gpointer work, GError **error)
{
    bool ok = true;
    climg_begin_join();
    for (int i = 0; ok && i < climg_view_count(src); i++)
        ok = treat_plane(src, dst, i, work, error);
    return climg_end_join(ok, error);
}

static bool treat_fields(const ClimgFrame *src, const ClimgFrame *dst, gpointer work, GError **error)
{
    return climg_for_each_field(src, dst, treat_planes, work, error);
}

bool climg_for_each_plane(const ClimgFrame *src, const ClimgFrame *dst, const ClimgPlaneWork *work,
                          GError **error)
{
    if (!climg_check_frames(src, dst, error) ||
        (work->reach != CLIMG_READS_ANYWHERE && !climg_check_same_size(src, dst, error)))
        return false;
    if (work->reach == CLIMG_READS_ANYWHERE && src->interlaced)
        return climg_invalid(
            error, "Moving the pixels of an interlaced frame would mix its fields: deinterlace it first");
    return work_in_layout(src, dst, climg_working_layout(src, work),
                          work->reach == CLIMG_READS_NEIGHBOURS ? treat_fields : treat_planes, (gpointer)work,
                          error);
}
