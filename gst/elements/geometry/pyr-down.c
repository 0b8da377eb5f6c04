#include "base/element.h"

/* Enough to bring the largest side down to 1. */
#define MOST_LEVELS 16

typedef struct {
    GstClimgSettings shared;
    int levels;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, levels, "levels", "How many times to halve the size", 0, MOST_LEVELS, 1),
    {0},
};

static int output_side(gconstpointer settings, int axis, int input_side)
{
    return ((input_side - 1) >> ((const Settings *)settings)->levels) + 1;
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return ((const Settings *)settings)->levels == 0;
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const double scale = ldexp(1, -s->levels), shift = (scale - 1) / 2;
    return gst_climg_map_scaling(picture, (double[]){scale, scale}, (double[]){shift, shift}, error);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_pyr_down_frame(picture->src, picture->dst, s->levels, error);
}

GST_CLIMG_FILTER(pyr_down) = {
    .name = "clpyrdown",
    .type_name = "GstClPyrDown",
    .title = "OpenCL pyramid down",
    .classification = "Filter/Effect/Video",
    .description = "Smooths video and halves its size",
    .geometry = GST_CLIMG_SIZE_FROM_HOOK,
    .keeps_views = true,
    .schema = {sizeof(Settings), properties},
    .output_side = output_side,
    .map = map,
    .is_identity = is_identity,
    .process = process,
};
