#include "elements/color/conversion.h"

typedef struct {
    GstClimgSettings shared;
    ClimgConvertColorParams params;
} Settings;

static const GstClimgEnum curves = {
    "GstClimgToneCurve",
    (const GEnumValue[]){{CLIMG_TONE_BT2390, "Roll off the highlights, as ITU-R BT.2390 does", "bt2390"},
                         {CLIMG_TONE_HABLE, "A filmic curve over the whole range", "hable"},
                         {CLIMG_TONE_CLIP, "Stop at SDR white, keeping the hue", "clip"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, params.tone.curve, "method", "The tone curve", curves, CLIMG_TONE_BT2390),
    GST_CLIMG_DOUBLE(Settings, params.tone.peak, "peak",
                     "The light in nits that becomes white; 0 measures it from the frames", 0, 10000, 0),
    GST_CLIMG_DITHER(Settings, params.dither),
    {0},
};

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return gst_climg_video_is_sdr(&stream->out) && gst_climg_video_is_alike(&stream->in, &stream->out);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    if (gst_climg_video_is_sdr(&picture->stream->out))
        return gst_climg_convert(picture, picture->dst, ((const Settings *)settings)->params, error);
    g_autofree char *asked = gst_video_colorimetry_to_string(&picture->stream->out.info.colorimetry);
    return gst_climg_invalid(
        error, "The output is BT.709 SDR, but downstream asks for the colorimetry %s; clcvtcolor makes that",
        asked);
}

GST_CLIMG_FILTER(tonemap) = {
    .name = "cltonemap",
    .type_name = "GstClToneMap",
    .title = "OpenCL tone mapper",
    .classification = "Filter/Converter/Video",
    .description = "Turns HDR10 and HLG video into BT.709 SDR",
    .formats = GST_CLIMG_ALL_FORMATS,
    .output_formats = GST_CLIMG_ALL_FORMATS,
    .makes_sdr = true,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_CONVERT_COLOR_PARAMS_INIT}},
    .state_size = sizeof(GstClimgConversionState),
    .clear_state = gst_climg_conversion_clear,
    .is_identity = is_identity,
    .process = process,
};
