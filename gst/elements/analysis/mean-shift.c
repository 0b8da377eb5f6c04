#include "base/element.h"

enum {
    MODE_FILTER,
    MODE_SEGMENT,
};

typedef struct {
    GstClimgSettings shared;
    ClimgMeanShiftParams params;
    int mode, min_size;
} Settings;

static const GstClimgEnum modes = {
    "GstClimgMeanShiftMode",
    (const GEnumValue[]){{MODE_FILTER, "Give each pixel the colour at which its shift ends", "filter"},
                         {MODE_SEGMENT, "Give each region its mean colour", "segment"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, mode, "mode", "What to make of the shift", modes, MODE_FILTER),
    GST_CLIMG_INT(Settings, params.spatial_radius, "spatial-radius", "The radius of the window, in pixels", 1,
                  CLIMG_MAX_MEAN_SHIFT_RADIUS, 5),
    GST_CLIMG_DOUBLE(Settings, params.color_radius, "color-radius", "How far a colour may be and still count",
                     0, G_MAXFLOAT, 20),
    GST_CLIMG_INT(Settings, min_size, "min-size",
                  "A segment of fewer pixels joins the neighbour nearest in colour", 0, G_MAXINT, 0),
    {0},
};

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return s->mode == MODE_SEGMENT
               ? climg_mean_shift_segment_frame(picture->src, picture->dst, s->min_size, &s->params, error)
               : climg_mean_shift_frame(picture->src, picture->dst, &s->params, error);
}

GST_CLIMG_FILTER(mean_shift) = {
    .name = "clmeanshift",
    .type_name = "GstClMeanShift",
    .title = "OpenCL mean shift",
    .classification = "Filter/Effect/Video",
    .description = "Flattens colours within edges, or splits the picture into regions of one colour",
    .formats = GST_CLIMG_PADDED_RGB_FORMATS,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_MEAN_SHIFT_PARAMS_INIT}},
    .process = process,
};
