#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgCannyParams params;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_DOUBLE(Settings, params.threshold1, "threshold1",
                     "An edge is followed while its gradient is above this", 0, G_MAXFLOAT, 50),
    GST_CLIMG_DOUBLE(Settings, params.threshold2, "threshold2",
                     "An edge starts where its gradient is above this", 0, G_MAXFLOAT, 150),
    GST_CLIMG_INT(Settings, params.aperture_size, "aperture-size",
                  "The size of the Sobel operator: 3, 5 or 7", 3, 7, 3),
    GST_CLIMG_SWITCH(Settings, params.l2_gradient, "l2-gradient",
                     "Measure the gradient by its length, rather than by |dx| + |dy|"),
    {0},
};

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_canny_frame(picture->src, picture->dst, &s->params, error);
}

GST_CLIMG_FILTER(canny) = {
    .name = "clcanny",
    .type_name = "GstClCanny",
    .title = "OpenCL Canny edge detector",
    .classification = "Filter/Effect/Video",
    .description = "Draws the edges of the luma in white on black",
    .formats = "GRAY8, " GST_CLIMG_BYTE_YUV_FORMATS ", GBR",
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_CANNY_PARAMS_INIT}},
    .process = process,
};
