#include "base/element.h"

/* One more would take a single pixel past the limit. */
#define MOST_LEVELS 15

typedef struct {
    GstClimgSettings shared;
    int levels;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, levels, "levels", "How many times to double the size", 0, MOST_LEVELS, 1),
    {0},
};

static int output_side(gconstpointer settings, int axis, int input_side)
{
    return (int)MIN((gint64)input_side << ((const Settings *)settings)->levels, G_MAXINT);
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return ((const Settings *)settings)->levels == 0;
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const double scale = ldexp(1, s->levels), shift = (scale - 1) / 2;
    return gst_climg_map_scaling(picture, (double[]){scale, scale}, (double[]){shift, shift}, error);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_pyr_up_frame(picture->src, picture->dst, s->levels, error);
}

GST_CLIMG_FILTER(pyr_up) = {
    .name = "clpyrup",
    .type_name = "GstClPyrUp",
    .title = "OpenCL pyramid up",
    .classification = "Filter/Effect/Video",
    .description = "Doubles the size of video and smooths it",
    .geometry = GST_CLIMG_SIZE_FROM_HOOK,
    .keeps_views = true,
    .schema = {sizeof(Settings), properties},
    .output_side = output_side,
    .map = map,
    .is_identity = is_identity,
    .process = process,
};
