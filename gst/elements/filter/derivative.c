/* clsobel and cllaplacian. */
#include "base/element.h"

typedef enum {
    OPERATOR_SOBEL,
    OPERATOR_SCHARR,
} Operator;

typedef enum {
    RESULT_MAGNITUDE,
    RESULT_ABSOLUTE,
    RESULT_SATURATE,
} Result;

typedef struct {
    GstClimgSettings shared;
    ClimgDerivativeParams params;
    int stencil, x_order, y_order, aperture, result;
} Settings;

static const GstClimgEnum operators = {
    "GstClimgSobelOperator",
    (const GEnumValue[]){{OPERATOR_SOBEL, "Sobel", "sobel"}, {OPERATOR_SCHARR, "Scharr", "scharr"}, {0}}};

static const GEnumValue results[] = {
    {RESULT_MAGNITUDE, "The length of the first-order gradient", "magnitude"},
    {RESULT_ABSOLUTE, "The derivative without its sign", "absolute"},
    {RESULT_SATURATE, "The derivative, with 0 where it is negative", "saturate"},
    {0},
};
static const GstClimgEnum sobel_results = {"GstClimgSobelResult", results};
static const GstClimgEnum laplacian_results = {"GstClimgLaplacianResult", &results[RESULT_ABSOLUTE]};

#define DERIVATIVE_PROPERTIES(initial_aperture)                                                     \
    GST_CLIMG_INT(Settings, aperture, "aperture-size", "1, 3, 5 or 7", 1, 7, initial_aperture),     \
        GST_CLIMG_DOUBLE(Settings, params.scale, "scale", "Multiplies the derivative", -G_MAXFLOAT, \
                         G_MAXFLOAT, 1),                                                            \
        GST_CLIMG_DOUBLE(Settings, params.delta, "delta", "Levels added after scale", -G_MAXFLOAT,  \
                         G_MAXFLOAT, 0),                                                            \
        GST_CLIMG_BORDER(Settings, params.border, CLIMG_BORDER_REFLECT_101)

static const GstClimgProperty sobel_properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, stencil, "operator", "The weights; Scharr's are 3x3", operators, OPERATOR_SOBEL),
    GST_CLIMG_ENUM(Settings, result, "result", "What is drawn", sobel_results, RESULT_MAGNITUDE),
    GST_CLIMG_INT(Settings, x_order, "x-order", "Order of the derivative across; not for a magnitude", 0, 6,
                  1),
    GST_CLIMG_INT(Settings, y_order, "y-order", "Order of the derivative down; not for a magnitude", 0, 6, 0),
    DERIVATIVE_PROPERTIES(3),
    {0},
};

static const GstClimgProperty laplacian_properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, result, "result", "What is drawn", laplacian_results, RESULT_ABSOLUTE),
    DERIVATIVE_PROPERTIES(1),
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    s->params.absolute = s->result == RESULT_ABSOLUTE;
    return s->stencil != OPERATOR_SCHARR || s->aperture == 3 ||
           gst_climg_invalid(error, "aperture-size must be 3 with operator=scharr, not %d", s->aperture);
}

static bool process_sobel(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const int aperture = s->stencil == OPERATOR_SCHARR ? CLIMG_APERTURE_SCHARR : s->aperture;
    if (s->result == RESULT_MAGNITUDE)
        return climg_gradient_magnitude_frame(picture->src, picture->dst, aperture, s->shared.border_color,
                                              &s->params, error);
    return climg_sobel_frame(picture->src, picture->dst, s->x_order, s->y_order, aperture,
                             s->shared.border_color, &s->params, error);
}

static bool process_laplacian(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_laplacian_frame(picture->src, picture->dst, s->aperture, s->shared.border_color, &s->params,
                                 error);
}

static const GstClimgElement sobel = {
    .name = "clsobel",
    .type_name = "GstClSobel",
    .title = "OpenCL Sobel",
    .classification = "Filter/Effect/Video",
    .description = "Draws edges with Sobel's or Scharr's derivatives",
    .schema = {sizeof(Settings), sobel_properties,
               .defaults = &(const Settings){.params = CLIMG_DERIVATIVE_PARAMS_INIT}},
    .load = load,
    .process = process_sobel,
};

static const GstClimgElement laplacian = {
    .name = "cllaplacian",
    .type_name = "GstClLaplacian",
    .title = "OpenCL Laplacian",
    .classification = "Filter/Effect/Video",
    .description = "Draws edges with the sum of the second derivatives",
    .schema = {sizeof(Settings), laplacian_properties,
               .defaults = &(const Settings){.params = CLIMG_DERIVATIVE_PARAMS_INIT}},
    .load = load,
    .process = process_laplacian,
};

GST_CLIMG_REGISTER(derivative)
{
    return gst_climg_filter_register(plugin, &sobel) && gst_climg_filter_register(plugin, &laplacian);
}
