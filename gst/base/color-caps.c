#include "base/color-caps.h"

static void prefer(GstStructure *structure, const char *name, const char *value)
{
    if (value && gst_structure_has_field(structure, name))
        gst_structure_fixate_field_string(structure, name, value);
    else if (value)
        gst_structure_set(structure, name, G_TYPE_STRING, value, NULL);
}

/* The usual SDR tags count as one, and any others travel with the pixels. */
static GstVideoColorimetry carried_colorimetry(const GstClimgVideo *in, const GstVideoInfo *usual)
{
    if (in->info.finfo == usual->finfo || (GST_VIDEO_INFO_IS_YUV(&in->info) && GST_VIDEO_INFO_IS_YUV(usual)))
        return in->info.colorimetry;
    GstVideoColorimetry colors = usual->colorimetry;
    if (gst_climg_video_is_sdr(in))
        return colors;
    colors.transfer = in->info.colorimetry.transfer;
    colors.primaries = in->info.colorimetry.primaries;
    if (in->frame.primaries == CLIMG_PRIMARIES_BT2020) {
        colors.primaries = GST_VIDEO_COLOR_PRIMARIES_BT2020;
        colors.matrix = GST_VIDEO_INFO_IS_YUV(usual) ? GST_VIDEO_COLOR_MATRIX_BT2020 : colors.matrix;
    }
    return colors;
}

static GstVideoColorimetry sdr_colorimetry(const GstVideoInfo *usual)
{
    GstVideoColorimetry colors = usual->colorimetry;
    if (GST_VIDEO_INFO_IS_YUV(usual))
        gst_video_colorimetry_from_string(&colors, GST_VIDEO_COLORIMETRY_BT709);
    colors.transfer = GST_VIDEO_INFO_IS_GRAY(usual) ? GST_VIDEO_TRANSFER_BT709 : colors.transfer;
    colors.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
    return colors;
}

static int likeness(const char *name, const GstVideoColorimetry *wanted)
{
    GstVideoColorimetry offered;
    if (!name || !gst_video_colorimetry_from_string(&offered, name))
        return 0;
    return 8 * (gst_climg_transfer_of(&offered) == gst_climg_transfer_of(wanted)) +
           4 * (gst_climg_primaries_of(&offered) == gst_climg_primaries_of(wanted)) +
           2 * (offered.matrix == wanted->matrix && offered.range == wanted->range) +
           gst_video_colorimetry_is_equal(&offered, wanted);
}

/* Of a list, the entry that changes the picture least. */
static void prefer_colorimetry(GstStructure *structure, const GstVideoColorimetry *wanted)
{
    g_autofree char *name = gst_video_colorimetry_to_string(wanted);
    const GValue *list = gst_structure_get_value(structure, "colorimetry");
    const guint count = list && GST_VALUE_HOLDS_LIST(list) ? gst_value_list_get_size(list) : 0;
    for (guint i = 0; i < count; i++) {
        const GValue *entry = gst_value_list_get_value(list, i);
        const char *offered = G_VALUE_HOLDS_STRING(entry) ? g_value_get_string(entry) : NULL;
        if (i == 0 || likeness(offered, wanted) > likeness(name, wanted)) {
            g_free(name);
            name = g_strdup(offered);
        }
    }
    prefer(structure, "colorimetry", name);
}

static void carry_hdr_fields(GstStructure *out, const GstClimgVideo *in, const GstStructure *in_caps)
{
    GstVideoColorimetry colors;
    const char *name = gst_structure_get_string(out, "colorimetry");
    if (name && gst_video_colorimetry_from_string(&colors, name) &&
        colors.transfer != GST_VIDEO_TRANSFER_UNKNOWN && gst_climg_transfer_of(&colors) != in->frame.transfer)
        return;
    for (const char *const *field = (const char *const[]){GST_CLIMG_HDR_FIELDS, NULL}; *field; field++)
        prefer(out, *field, gst_structure_get_string(in_caps, *field));
}

/* Left out, the tags would be guessed from the output's height, and so change with it. */
void gst_climg_fixate_colors(GstStructure *out, const GstClimgVideo *in, const GstStructure *in_caps,
                             bool as_sdr)
{
    const GstVideoInfo usual =
        gst_climg_usual_info(gst_video_format_from_string(gst_structure_get_string(out, "format")),
                             in->info.width, in->info.height);
    const GstVideoColorimetry wanted = as_sdr ? sdr_colorimetry(&usual) : carried_colorimetry(in, &usual);
    prefer_colorimetry(out, &wanted);
    if (!as_sdr)
        carry_hdr_fields(out, in, in_caps);
    if (!gst_climg_format_is_subsampled(usual.finfo))
        return;
    /* Few SDR encoders and players know HDR's usual site, the top left. */
    const GstVideoChromaSite site = as_sdr ? GST_VIDEO_CHROMA_SITE_MPEG2
                                    : gst_climg_format_is_subsampled(in->info.finfo) ? in->info.chroma_site
                                                                                     : usual.chroma_site;
    g_autofree char *name = gst_video_chroma_site_to_string(site);
    prefer(out, "chroma-site", name);
}
