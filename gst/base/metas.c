#include "base/metas.h"
#include "base/regions.h"
#include "library/shared/buffer.h"
#include <math.h>

static int find_boxes(const GstClimgChange *change, ClimgBorder border, const ClimgRegion *box,
                      ClimgRegion *boxes)
{
    return change->mapping ? climg_mapping_move_region(change->mapping, change->in->info.width,
                                                       change->in->info.height, border, box, boxes)
                           : 0;
}

static void move_region(const ClimgRegion *box, GArray *moved, gpointer data)
{
    const GstClimgChange *change = data;
    ClimgRegion boxes[CLIMG_MAX_REGION_COPIES];
    g_array_append_vals(moved, boxes, find_boxes(change, change->border, box, boxes));
}

/* Positions here count from the picture's corner, and a mapping's from the centre of its first pixel. */
static bool move_position(const ClimgMapping *mapping, ClimgMatrixDirection direction, double x, double y,
                          double moved[2])
{
    moved[0] = x - 0.5;
    moved[1] = y - 0.5;
    const bool shows = climg_mapping_move_point(mapping, direction, moved);
    moved[0] += 0.5;
    moved[1] += 0.5;
    return shows;
}

/* output = input * scale + shift */
typedef struct {
    double scale[2], shift[2];
} Scaling;

/* False if the picture is turned, mirrored or bent. */
static bool find_scaling(const GstClimgChange *change, Scaling *scaling)
{
    const double size[2] = {change->out->info.width, change->out->info.height}, slack = 1e-6;
    const double shares[][2] = {{0, 0}, {1, 1}, {1, 0}, {0.25, 0.5}};
    double from[G_N_ELEMENTS(shares)][2];
    for (gsize i = 0; i < G_N_ELEMENTS(shares); i++)
        if (!change->mapping || !move_position(change->mapping, CLIMG_MAPS_OUTPUT_TO_INPUT,
                                               shares[i][0] * size[0], shares[i][1] * size[1], from[i]))
            return false;
    for (int axis = 0; axis < 2; axis++) {
        const double span = from[1][axis] - from[0][axis];
        for (gsize i = 0; i < G_N_ELEMENTS(shares); i++)
            if (span < slack || fabs(from[0][axis] + shares[i][axis] * span - from[i][axis]) > slack)
                return false;
        scaling->scale[axis] = size[axis] / span;
        scaling->shift[axis] = -from[0][axis] * scaling->scale[axis];
    }
    return true;
}

static void scale_overlay(GstBuffer *output, GstVideoOverlayComposition *overlay, Scaling by)
{
    GstVideoOverlayComposition *scaled = gst_video_overlay_composition_copy(overlay);
    for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(scaled); i++) {
        GstVideoOverlayRectangle *rectangle = gst_video_overlay_composition_get_rectangle(scaled, i);
        int x, y;
        guint width, height;
        gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
        gst_video_overlay_rectangle_set_render_rectangle(
            rectangle, (int)lround(x * by.scale[0] + by.shift[0]), (int)lround(y * by.scale[1] + by.shift[1]),
            MAX(lround(width * by.scale[0]), 1), MAX(lround(height * by.scale[1]), 1));
    }
    gst_buffer_add_video_overlay_composition_meta(output, scaled);
    gst_video_overlay_composition_unref(scaled);
}

static void move_crop(GstBuffer *output, const GstVideoCropMeta *crop, const GstClimgChange *change)
{
    const ClimgRegion box = {(int)MIN(crop->x, CLIMG_MAX_SIDE), (int)MIN(crop->y, CLIMG_MAX_SIDE),
                             (int)MIN(crop->width, CLIMG_MAX_SIDE), (int)MIN(crop->height, CLIMG_MAX_SIDE)};
    ClimgRegion boxes[CLIMG_MAX_REGION_COPIES] = {box};
    if (change->moves_pixels && !find_boxes(change, CLIMG_BORDER_CONSTANT, &box, boxes))
        return;
    GstVideoCropMeta *moved = gst_buffer_add_video_crop_meta(output);
    moved->x = boxes->x;
    moved->y = boxes->y;
    moved->width = boxes->width;
    moved->height = boxes->height;
}

static bool has_tag(const GstMeta *meta, const char *tag)
{
    return gst_meta_api_type_has_tag(meta->info->api, g_quark_try_string(tag));
}

/* Whether the meta is still valid after the change, apart from any positions in it. */
static bool is_true_but_for_positions(const GstMeta *meta, const GstClimgChange *change)
{
    const GstVideoColorimetry *from = &change->in->info.colorimetry, *to = &change->out->info.colorimetry;
    for (const char *const *tag = gst_meta_api_type_get_tags(meta->info->api); tag && *tag; tag++) {
        const bool is_position = g_str_equal(*tag, GST_META_TAG_VIDEO_SIZE_STR) ||
                                 g_str_equal(*tag, GST_META_TAG_VIDEO_ORIENTATION_STR);
        const bool is_kept_color = g_str_equal(*tag, GST_META_TAG_VIDEO_COLORSPACE_STR) &&
                                   change->in->info.finfo == change->out->info.finfo &&
                                   from->matrix == to->matrix &&
                                   gst_climg_video_has_same_light(change->in, change->out);
        if (!is_position && !is_kept_color && !g_str_equal(*tag, GST_META_TAG_VIDEO_STR))
            return false;
    }
    return true;
}

static void copy_other_meta(GstBuffer *output, GstBuffer *input, GstMeta *meta, const GstClimgChange *change)
{
    /* An overlay has positions, though GStreamer 1.22 does not tag it so. */
    const bool is_overlay = meta->info->api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE;
    const bool has_size = change->moves_pixels && has_tag(meta, GST_META_TAG_VIDEO_SIZE_STR);
    const bool has_positions =
        has_size ||
        (change->moves_pixels && (is_overlay || has_tag(meta, GST_META_TAG_VIDEO_ORIENTATION_STR)));
    Scaling by;
    if (!meta->info->transform_func || !is_true_but_for_positions(meta, change) ||
        (has_positions && !find_scaling(change, &by)))
        return;
    GstVideoInfo in = change->in->info, out = change->out->info;
    if (is_overlay && has_positions)
        scale_overlay(output, ((GstVideoOverlayCompositionMeta *)meta)->overlay, by);
    else if (!has_size)
        meta->info->transform_func(output, meta, input, _gst_meta_transform_copy,
                                   &(GstMetaTransformCopy){FALSE, 0, -1});
    else if (fabs(by.shift[0]) + fabs(by.shift[1]) + fabs(by.scale[0] * in.width - out.width) +
                 fabs(by.scale[1] * in.height - out.height) <
             1)
        meta->info->transform_func(output, meta, input, gst_video_meta_transform_scale_get_quark(),
                                   &(GstVideoMetaTransform){&in, &out});
}

void gst_climg_copy_metas(GstBuffer *output, GstBuffer *input, const GstClimgChange *change)
{
    gpointer position = NULL;
    for (GstMeta *meta; (meta = gst_buffer_iterate_meta(input, &position));) {
        const GType api = meta->info->api;
        if (gst_climg_meta_holds_regions(meta))
            gst_climg_regions_copy_meta(output, input, meta, change->moves_pixels ? move_region : NULL,
                                        (gpointer)change);
        else if (api == GST_VIDEO_CROP_META_API_TYPE && !gst_climg_buffer_window(input, change->in))
            move_crop(output, (GstVideoCropMeta *)meta, change);
        else if (api != GST_VIDEO_CROP_META_API_TYPE && api != GST_VIDEO_META_API_TYPE)
            copy_other_meta(output, input, meta, change);
    }
}

GstEvent *gst_climg_map_navigation(GstEvent *event, const ClimgMapping *mapping)
{
    double x, y, moved[2];
    if (!mapping || !gst_navigation_event_get_coordinates(event, &x, &y))
        return event;
    const bool shows = move_position(mapping, CLIMG_MAPS_OUTPUT_TO_INPUT, x, y, moved);
    event = gst_event_make_writable(event);
    gst_navigation_event_set_coordinates(event, shows ? moved[0] : -1, shows ? moved[1] : -1);
    return event;
}
