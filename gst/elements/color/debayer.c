#include "base/element.h"
#include "io/numbers.h"
#include "library/shared/bayer.h"

typedef struct {
    GstClimgSettings shared;
    ClimgDebayerParams params;
    char *gains, *color_matrix;
    bool auto_white_balance;
} Settings;

static const GstClimgEnum methods = {
    "GstClimgDemosaic",
    (const GEnumValue[]){{CLIMG_DEMOSAIC_ADAPTIVE, "Follow edges", "adaptive"},
                         {CLIMG_DEMOSAIC_BILINEAR, "The mean of the neighbours", "bilinear"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, params.method, "method", "How to find the colours that a pixel lacks", methods,
                   CLIMG_DEMOSAIC_ADAPTIVE),
    GST_CLIMG_DOUBLE(Settings, params.black_level, "black-level",
                     "The sample value that the sensor gives in the dark", 0, G_MAXUINT16 - 1, 0),
    GST_CLIMG_TEXT(Settings, gains, "gains", "Factors for R, G and B (empty: 1 1 1)"),
    GST_CLIMG_SWITCH(Settings, auto_white_balance, "auto-white-balance",
                     "Apply further gains that make the mean colour gray"),
    GST_CLIMG_TEXT(Settings, color_matrix, "color-matrix",
                   "Nine numbers by row, from the sensor's R, G and B to the output's (empty: no change)"),
    GST_CLIMG_DOUBLE(Settings, params.gamma, "gamma",
                     "Results are raised to the power 1 / gamma; 2.2 suits a display", CLIMG_MIN_GAMMA,
                     CLIMG_MAX_GAMMA, 1),
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    bool given;
    return climg_parse_optional_numbers(s->gains, "gains", 3, s->params.gains, &given, error) &&
           climg_parse_optional_numbers(s->color_matrix, "color-matrix", 9, s->params.color_matrix, &given,
                                        error);
}

static void clear_state(gpointer state)
{
    climg_white_balance_free(*(ClimgWhiteBalance **)state);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    ClimgWhiteBalance **balance = picture->state;
    if (picture->src->interlaced)
        return gst_climg_invalid(error, "The mosaic is interlaced, and it takes only progressive frames");
    if (!s->auto_white_balance)
        g_clear_pointer(balance, climg_white_balance_free);
    else if (!*balance && !(*balance = climg_white_balance_new(picture->device, error)))
        return false;

    const GstClimgBayer *bayer = &picture->stream->in.bayer;
    ClimgDebayerParams params = s->params;
    params.order = bayer->order;
    params.bits = bayer->bits;
    params.big_endian = bayer->big_endian;
    return climg_debayer(picture->src->planes, picture->dst, *balance, &params, error);
}

GST_CLIMG_FILTER(debayer) = {
    .name = "cldebayer",
    .type_name = "GstClDebayer",
    .title = "OpenCL Bayer demosaic",
    .classification = "Filter/Converter/Video",
    .description = "Develops a raw camera's Bayer mosaic into colour video",
    .input_type = GST_CLIMG_BAYER,
    .formats = GST_CLIMG_BAYER_FORMATS,
    .output_formats = GST_CLIMG_ALL_FORMATS,
    .makes_colors = true,
    .by_frame = true,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_DEBAYER_PARAMS_INIT}},
    .state_size = sizeof(ClimgWhiteBalance *),
    .clear_state = clear_state,
    .load = load,
    .process = process,
};
