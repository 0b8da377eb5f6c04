#include "base/element.h"
#include "io/numbers.h"

enum {
    LARGEST_SIDE = 31
};

typedef struct {
    GstClimgSettings shared;
    ClimgFilterParams params;
    char *kernel;
    int kernel_width;
    bool normalize;

    GArray *weights;
    int width, height;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, kernel, "kernel", "The weights by row, up to 31x31"),
    GST_CLIMG_INT(Settings, kernel_width, "kernel-width", "Weights in a row (0: the kernel is square)", 0,
                  LARGEST_SIDE, 0),
    GST_CLIMG_INT(Settings, params.anchor_x, "anchor-x",
                  "The column that lies on the output's pixel (-1: the centre)", -1, LARGEST_SIDE - 1, -1),
    GST_CLIMG_INT(Settings, params.anchor_y, "anchor-y",
                  "The row that lies on the output's pixel (-1: the centre)", -1, LARGEST_SIDE - 1, -1),
    GST_CLIMG_DOUBLE(Settings, params.delta, "delta", "Levels added to the result", -G_MAXFLOAT, G_MAXFLOAT,
                     0),
    GST_CLIMG_SWITCH(Settings, normalize, "normalize", "Divide the weights by their sum"),
    GST_CLIMG_BORDER(Settings, params.border, CLIMG_BORDER_REFLECT_101),
    {0},
};

static bool find_size(Settings *s, GError **error)
{
    const int count = (int)s->weights->len;
    if (count == 0)
        return gst_climg_invalid(error,
                                 "kernel is not set; give it weights, as in \"0 -1 0 -1 5 -1 0 -1 0\"");
    s->width = s->kernel_width ? s->kernel_width : (int)ceil(sqrt(count));
    s->height = count / s->width;
    if (MAX(s->width, s->height) > LARGEST_SIDE)
        return gst_climg_fail(error, CLIMG_ERROR_LIMIT,
                              "kernel has %d numbers in rows of %d, but is limited to %dx%d", count, s->width,
                              LARGEST_SIDE, LARGEST_SIDE);
    if (!s->kernel_width && count != s->width * s->width)
        return gst_climg_invalid(error, "kernel has %d numbers, which make no square; set kernel-width",
                                 count);
    return count % s->width == 0 ||
           gst_climg_invalid(error, "kernel has %d numbers, which do not fill rows of kernel-width %d", count,
                             s->width);
}

static bool normalize(double *weights, guint count, GError **error)
{
    double sum = 0, size = 0;
    for (guint i = 0; i < count; i++) {
        sum += weights[i];
        size += fabs(weights[i]);
    }
    /* Decimal weights that cancel leave a rounding error. */
    if (fabs(sum) <= 1e-9 * size)
        return gst_climg_invalid(error, "normalize cannot divide by the sum of kernel, which is 0");
    for (guint i = 0; i < count; i++)
        weights[i] /= sum;
    return true;
}

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    s->weights = climg_parse_numbers(s->kernel, "kernel", error);
    return s->weights && find_size(s, error) &&
           (!s->normalize || normalize(&g_array_index(s->weights, double, 0), s->weights->len, error));
}

static void unload(gpointer settings)
{
    g_clear_pointer(&((Settings *)settings)->weights, g_array_unref);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_filter_2d_frame(picture->src, picture->dst, &g_array_index(s->weights, double, 0), s->width,
                                 s->height, s->shared.border_color, &s->params, error);
}

GST_CLIMG_FILTER(filter_2d) = {
    .name = "clfilter2d",
    .type_name = "GstClFilter2d",
    .title = "OpenCL 2D filter",
    .classification = "Filter/Effect/Video",
    .description = "Correlates video with a kernel of weights",
    .schema = {sizeof(Settings), properties, unload,
               .defaults = &(const Settings){.params = CLIMG_FILTER_PARAMS_INIT}},
    .load = load,
    .process = process,
};
