#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    int top, bottom, left, right;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, top, "top", "Rows to add above", 0, CLIMG_MAX_SIDE, 0),
    GST_CLIMG_INT(Settings, bottom, "bottom", "Rows to add below", 0, CLIMG_MAX_SIDE, 0),
    GST_CLIMG_INT(Settings, left, "left", "Columns to add on the left", 0, CLIMG_MAX_SIDE, 0),
    GST_CLIMG_INT(Settings, right, "right", "Columns to add on the right", 0, CLIMG_MAX_SIDE, 0),
    GST_CLIMG_BORDER(GstClimgSettings, sampling.border, CLIMG_BORDER_CONSTANT),
    {0},
};

static int output_side(gconstpointer settings, int axis, int input_side)
{
    const Settings *s = settings;
    const gint64 added = axis ? s->top + s->bottom : s->left + s->right;
    return (int)MIN(input_side + added, G_MAXINT);
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    const Settings *s = settings;
    return s->top + s->bottom + s->left + s->right == 0;
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return gst_climg_map_scaling(picture, (double[]){1, 1}, (double[]){s->left, s->top}, error);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const ClimgBorderParams params = {sizeof params, s->shared.sampling.border};
    return climg_border_frame(picture->src, picture->dst, s->left, s->top, s->shared.border_color, &params,
                              error);
}

GST_CLIMG_FILTER(border) = {
    .name = "clborder",
    .type_name = "GstClBorder",
    .title = "OpenCL border",
    .classification = "Filter/Effect/Video",
    .description = "Adds a border around video",
    .geometry = GST_CLIMG_SIZE_FROM_HOOK,
    .schema = {sizeof(Settings), properties},
    .output_side = output_side,
    .map = map,
    .is_identity = is_identity,
    .process = process,
};
