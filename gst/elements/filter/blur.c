#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgBlurParams params;
} Settings;

static const GstClimgEnum methods = {"GstClimgBlurMethod",
                                     (const GEnumValue[]){{CLIMG_BLUR_GAUSSIAN, "Gaussian", "gaussian"},
                                                          {CLIMG_BLUR_BOX, "Box", "box"},
                                                          {CLIMG_BLUR_MEDIAN, "Median", "median"},
                                                          {CLIMG_BLUR_BILATERAL, "Bilateral", "bilateral"},
                                                          {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, params.method, "method", "The kind of blur", methods, CLIMG_BLUR_GAUSSIAN),
    GST_CLIMG_INT(Settings, params.kernel_width, "kernel-width",
                  "Width in pixels, odd except for a box (0: from sigma, or 5)", 0, CLIMG_MAX_BLUR_SIZE, 0),
    GST_CLIMG_INT(Settings, params.kernel_height, "kernel-height",
                  "Height in pixels (0: as the width, or from sigma-y)", 0, CLIMG_MAX_BLUR_SIZE, 0),
    GST_CLIMG_DOUBLE(Settings, params.sigma, "sigma", "Standard deviation in pixels (0: from the width)", 0,
                     G_MAXFLOAT, 0),
    GST_CLIMG_DOUBLE(Settings, params.sigma_y, "sigma-y", "Vertical standard deviation (0: as sigma)", 0,
                     G_MAXFLOAT, 0),
    GST_CLIMG_DOUBLE(Settings, params.sigma_color, "sigma-color",
                     "Bilateral: standard deviation in levels (0: a tenth of full scale)", 0, G_MAXFLOAT, 0),
    GST_CLIMG_BORDER(Settings, params.border, CLIMG_BORDER_REFLECT_101),
    {0},
};

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_blur_frame(picture->src, picture->dst, s->shared.border_color, &s->params, error);
}

GST_CLIMG_FILTER(blur) = {
    .name = "clblur",
    .type_name = "GstClBlur",
    .title = "OpenCL blur",
    .classification = "Filter/Effect/Video",
    .description = "Blurs video with a Gaussian, a box, a median or a bilateral filter",
    .schema = {sizeof(Settings), properties, .defaults = &(const Settings){.params = CLIMG_BLUR_PARAMS_INIT}},
    .process = process,
};
