#include "elements/color/conversion.h"

typedef struct {
    GstClimgSettings shared;
    ClimgConvertColorParams params;
    bool relabel;
} Settings;

static const GstClimgEnum interpolations = {
    "GstClimgChromaInterpolation",
    (const GEnumValue[]){{CLIMG_INTERPOLATION_NEAREST, "Repeat or drop samples", "nearest"},
                         {CLIMG_INTERPOLATION_LINEAR, "Filter at the sited positions", "linear"},
                         {0}}};

static const GstClimgEnum spaces = {
    "GstClimgSpace", (const GEnumValue[]){{CLIMG_SPACE_NONE, "Keep the colours", "none"},
                                          {CLIMG_SPACE_RGB_TO_HSV, "RGB to HSV", "rgb-to-hsv"},
                                          {CLIMG_SPACE_HSV_TO_RGB, "HSV to RGB", "hsv-to-rgb"},
                                          {CLIMG_SPACE_RGB_TO_XYZ, "RGB to XYZ", "rgb-to-xyz"},
                                          {CLIMG_SPACE_XYZ_TO_RGB, "XYZ to RGB", "xyz-to-rgb"},
                                          {CLIMG_SPACE_RGB_TO_YCRCB, "RGB to YCrCb", "rgb-to-ycrcb"},
                                          {CLIMG_SPACE_YCRCB_TO_RGB, "YCrCb to RGB", "ycrcb-to-rgb"},
                                          {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, params.interpolation, "interpolation", "How to resample chroma", interpolations,
                   CLIMG_INTERPOLATION_LINEAR),
    GST_CLIMG_ENUM(Settings, params.space, "space", "A colour space to hold in the R, G and B channels",
                   spaces, CLIMG_SPACE_NONE),
    GST_CLIMG_DITHER(Settings, params.dither),
    GST_CLIMG_SWITCH(Settings, relabel, "relabel",
                     "Change the tags for transfer and primaries without converting the pixels"),
    {0},
};

static ClimgFrame as_written(const Settings *s, ClimgFrame dst, const ClimgFrame *src)
{
    if (s->relabel) {
        dst.transfer = src->transfer;
        dst.primaries = src->primaries;
    }
    return dst;
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    const Settings *s = settings;
    const GstClimgVideo out = {stream->out.info, as_written(s, stream->out.frame, &stream->in.frame)};
    return s->params.space == CLIMG_SPACE_NONE && gst_climg_video_is_alike(&stream->in, &out);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const ClimgFrame dst = as_written(s, *picture->dst, picture->src);
    return gst_climg_convert(picture, &dst, s->params, error);
}

GST_CLIMG_FILTER(convert_color) = {
    .name = "clcvtcolor",
    .type_name = "GstClCvtColor",
    .title = "OpenCL colour converter",
    .classification = "Filter/Converter/Video",
    .description = "Converts video between formats and colour spaces",
    .formats = GST_CLIMG_ALL_FORMATS,
    .output_formats = GST_CLIMG_ALL_FORMATS,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_CONVERT_COLOR_PARAMS_INIT}},
    .state_size = sizeof(GstClimgConversionState),
    .clear_state = gst_climg_conversion_clear,
    .is_identity = is_identity,
    .process = process,
};
