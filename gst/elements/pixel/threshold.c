#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgThresholdParams params;
    double threshold, max_value;
} Settings;

static const GstClimgEnum types = {
    "GstClimgThresholdType",
    (const GEnumValue[]){{CLIMG_THRESHOLD_BINARY, "max-value above the threshold, else 0", "binary"},
                         {CLIMG_THRESHOLD_BINARY_INV, "0 above the threshold, else max-value", "binary-inv"},
                         {CLIMG_THRESHOLD_TRUNC, "No higher than the threshold", "trunc"},
                         {CLIMG_THRESHOLD_TO_ZERO, "Kept above the threshold, else 0", "to-zero"},
                         {CLIMG_THRESHOLD_TO_ZERO_INV, "0 above the threshold, else kept", "to-zero-inv"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_DOUBLE(Settings, threshold, "threshold", "In the format's own units", -G_MAXFLOAT, G_MAXFLOAT,
                     127),
    GST_CLIMG_DOUBLE(Settings, max_value, "max-value",
                     "The binary types' bright value, capped at the format's full scale", 0, G_MAXFLOAT,
                     G_MAXUINT16),
    GST_CLIMG_ENUM(Settings, params.type, "type", "What becomes of a sample", types, CLIMG_THRESHOLD_BINARY),
    GST_CLIMG_SWITCH(Settings, params.otsu, "otsu", "Choose each frame's threshold by Otsu's method"),
    {0},
};

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_threshold_frame(picture->src, picture->dst, s->threshold, s->max_value, &s->params, error);
}

GST_CLIMG_FILTER(threshold) = {
    .name = "clthreshold",
    .type_name = "GstClThreshold",
    .title = "OpenCL threshold",
    .classification = "Filter/Effect/Video",
    .description = "Compares each sample with a fixed threshold, or with Otsu's",
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_THRESHOLD_PARAMS_INIT}},
    .process = process,
};
