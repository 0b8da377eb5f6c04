#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgSharpenParams params;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_DOUBLE(Settings, params.sigma, "sigma", "Standard deviation of the blur, in pixels", 0,
                     CLIMG_MAX_SHARPEN_SIGMA, 1),
    GST_CLIMG_DOUBLE(Settings, params.amount, "amount",
                     "How many times the difference from the blur is added", 0, CLIMG_MAX_SHARPEN_AMOUNT, 1),
    GST_CLIMG_DOUBLE(Settings, params.threshold, "threshold",
                     "Samples that differ from the blur by fewer levels are left as they are", 0, G_MAXFLOAT,
                     0),
    {0},
};

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    const Settings *s = settings;
    return s->params.sigma == 0 || s->params.amount == 0;
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_sharpen_frame(picture->src, picture->dst, &s->params, error);
}

GST_CLIMG_FILTER(sharpen) = {
    .name = "clsharpen",
    .type_name = "GstClSharpen",
    .title = "OpenCL sharpening",
    .classification = "Filter/Effect/Video",
    .description = "Sharpens video with an unsharp mask",
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_SHARPEN_PARAMS_INIT}},
    .is_identity = is_identity,
    .process = process,
};
