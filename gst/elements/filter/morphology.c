#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgMorphologyParams params;
    int operation;
} Settings;

static const GstClimgEnum operations = {
    "GstClimgMorphologyOperation",
    (const GEnumValue[]){{CLIMG_MORPHOLOGY_ERODE, "The least value under the kernel", "erode"},
                         {CLIMG_MORPHOLOGY_DILATE, "The greatest value under the kernel", "dilate"},
                         {CLIMG_MORPHOLOGY_OPEN, "Erode, then dilate", "open"},
                         {CLIMG_MORPHOLOGY_CLOSE, "Dilate, then erode", "close"},
                         {CLIMG_MORPHOLOGY_GRADIENT, "Dilated less eroded", "gradient"},
                         {CLIMG_MORPHOLOGY_TOP_HAT, "The input less its opening", "top-hat"},
                         {CLIMG_MORPHOLOGY_BLACK_HAT, "The closing less the input", "black-hat"},
                         {0}}};

static const GstClimgEnum shapes = {
    "GstClimgMorphologyShape", (const GEnumValue[]){{CLIMG_MORPHOLOGY_SHAPE_RECT, "Rectangle", "rect"},
                                                    {CLIMG_MORPHOLOGY_SHAPE_CROSS, "Cross", "cross"},
                                                    {CLIMG_MORPHOLOGY_SHAPE_ELLIPSE, "Ellipse", "ellipse"},
                                                    {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, operation, "operation", "What to do", operations, CLIMG_MORPHOLOGY_ERODE),
    GST_CLIMG_ENUM(Settings, params.shape, "shape", "The structuring element", shapes,
                   CLIMG_MORPHOLOGY_SHAPE_RECT),
    GST_CLIMG_INT(Settings, params.kernel_width, "kernel-width",
                  "Width in pixels; up to 255 for a cross or an ellipse", 1, CLIMG_MAX_MORPHOLOGY_RECT_SIZE,
                  3),
    GST_CLIMG_INT(Settings, params.kernel_height, "kernel-height", "Height in pixels (0: as the width)", 0,
                  CLIMG_MAX_MORPHOLOGY_RECT_SIZE, 0),
    GST_CLIMG_INT(Settings, params.iterations, "iterations", "How often each erosion and dilation is applied",
                  0, CLIMG_MAX_MORPHOLOGY_ITERATIONS, 1),
    {0},
};

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_morphology_frame(picture->src, picture->dst, s->operation, &s->params, error);
}

GST_CLIMG_FILTER(morphology) = {
    .name = "clmorphology",
    .type_name = "GstClMorphology",
    .title = "OpenCL morphology",
    .classification = "Filter/Effect/Video",
    .description = "Erodes, dilates, opens and closes video",
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_MORPHOLOGY_PARAMS_INIT}},
    .process = process,
};
