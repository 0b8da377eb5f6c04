#include "library/shared/video.h"
#include "library/shared/errors.h"

#define SAME(name) [GST_VIDEO_FORMAT_##name] = CLIMG_LAYOUT_##name

static const ClimgLayout layouts[] = {
    SAME(RGB),
    SAME(BGR),
    SAME(RGBA),
    SAME(BGRA),
    SAME(ARGB),
    SAME(ABGR),
    SAME(NV12),
    SAME(NV21),
    SAME(I420),
    SAME(YV12),
    SAME(Y42B),
    SAME(Y444),
    SAME(YUY2),
    SAME(UYVY),
    SAME(NV16),
    SAME(A420),
    SAME(AYUV),
    SAME(GBR),
    [GST_VIDEO_FORMAT_v210] = CLIMG_LAYOUT_V210,
    [GST_VIDEO_FORMAT_RGBx] = CLIMG_LAYOUT_RGBX,
    [GST_VIDEO_FORMAT_BGRx] = CLIMG_LAYOUT_BGRX,
    [GST_VIDEO_FORMAT_xRGB] = CLIMG_LAYOUT_XRGB,
    [GST_VIDEO_FORMAT_xBGR] = CLIMG_LAYOUT_XBGR,
    [GST_VIDEO_FORMAT_RGBA64_LE] = CLIMG_LAYOUT_RGBA,
    [GST_VIDEO_FORMAT_GRAY8] = CLIMG_LAYOUT_GRAY,
    [GST_VIDEO_FORMAT_GRAY16_LE] = CLIMG_LAYOUT_GRAY,
    [GST_VIDEO_FORMAT_P010_10LE] = CLIMG_LAYOUT_NV12,
    [GST_VIDEO_FORMAT_I420_10LE] = CLIMG_LAYOUT_I420,
    [GST_VIDEO_FORMAT_I422_10LE] = CLIMG_LAYOUT_Y42B,
    [GST_VIDEO_FORMAT_Y444_10LE] = CLIMG_LAYOUT_Y444,
    [GST_VIDEO_FORMAT_Y444_16LE] = CLIMG_LAYOUT_Y444,
    [GST_VIDEO_FORMAT_P012_LE] = CLIMG_LAYOUT_NV12,
    [GST_VIDEO_FORMAT_P016_LE] = CLIMG_LAYOUT_NV12,
};

static ClimgDepth depth_of(const GstVideoFormatInfo *format)
{
    if (format->depth[0] == 10)
        return format->shift[0] ? CLIMG_DEPTH_10U_HIGH : CLIMG_DEPTH_10U;
    if (format->depth[0] == 12)
        return CLIMG_DEPTH_12U_HIGH;
    return format->depth[0] == 16 ? CLIMG_DEPTH_16U : CLIMG_DEPTH_8U;
}

static ClimgYuvMatrix matrix_of(const GstVideoInfo *info)
{
    switch (GST_VIDEO_INFO_IS_YUV(info) ? info->colorimetry.matrix : GST_VIDEO_COLOR_MATRIX_BT601) {
    case GST_VIDEO_COLOR_MATRIX_BT709:
        return CLIMG_YUV_BT709;
    case GST_VIDEO_COLOR_MATRIX_BT2020:
        return CLIMG_YUV_BT2020;
    case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
        return CLIMG_YUV_SMPTE240M;
    case GST_VIDEO_COLOR_MATRIX_FCC:
        return CLIMG_YUV_FCC;
    default:
        return CLIMG_YUV_BT601;
    }
}

ClimgTransfer gst_climg_transfer_of(const GstVideoColorimetry *colors)
{
    switch (colors->transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
        return CLIMG_TRANSFER_PQ;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
        return CLIMG_TRANSFER_HLG;
    case GST_VIDEO_TRANSFER_GAMMA10:
        return CLIMG_TRANSFER_LINEAR;
    default:
        return CLIMG_TRANSFER_SDR;
    }
}

static bool is_hdr(ClimgTransfer transfer)
{
    return transfer == CLIMG_TRANSFER_PQ || transfer == CLIMG_TRANSFER_HLG;
}

ClimgPrimaries gst_climg_primaries_of(const GstVideoColorimetry *colors)
{
    switch (colors->primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_UNKNOWN:
        return is_hdr(gst_climg_transfer_of(colors)) ? CLIMG_PRIMARIES_BT2020 : CLIMG_PRIMARIES_BT709;
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB:
        return CLIMG_PRIMARIES_ADOBE_RGB;
    case GST_VIDEO_COLOR_PRIMARIES_BT2020:
        return CLIMG_PRIMARIES_BT2020;
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432:
        return CLIMG_PRIMARIES_DISPLAY_P3;
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431:
        return CLIMG_PRIMARIES_DCI_P3;
    default:
        return CLIMG_PRIMARIES_BT709;
    }
}

static ClimgChromaSite site_of(const GstVideoInfo *info)
{
    const bool left = info->finfo->w_sub[1] && info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED;
    const bool top = info->finfo->h_sub[1] && info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED;
    return (left ? CLIMG_SITE_LEFT : 0) | (top ? CLIMG_SITE_TOP : 0);
}

bool gst_climg_format_is_subsampled(const GstVideoFormatInfo *format)
{
    return format->w_sub[1] || format->h_sub[1];
}

/* Newer versions of GStreamer leave the site out of gst_video_info_set_format(), and guess it only from caps.
 */
GstVideoInfo gst_climg_usual_info(GstVideoFormat format, int width, int height)
{
    GstVideoInfo info;
    gst_video_info_set_format(&info, format, width, height);
    if (GST_VIDEO_INFO_IS_YUV(&info))
        info.chroma_site = height > 576 ? GST_VIDEO_CHROMA_SITE_MPEG2 : GST_VIDEO_CHROMA_SITE_JPEG;
    return info;
}

static void fill_in_colors(GstVideoInfo *info, const GstStructure *caps)
{
    const GstVideoInfo usual = gst_climg_usual_info(GST_VIDEO_INFO_FORMAT(info), info->width, info->height);
    GstVideoColorimetry *colors = &info->colorimetry, stated;
    /* GStreamer throws away all of a colorimetry whose matrix does not suit the format. */
    const char *name = gst_structure_get_string(caps, "colorimetry");
    if (name && gst_video_colorimetry_from_string(&stated, name)) {
        if (!GST_VIDEO_INFO_IS_RGB(info) && stated.matrix != GST_VIDEO_COLOR_MATRIX_RGB)
            *colors = stated;
        else if (GST_VIDEO_INFO_IS_YUV(info))
            colors->matrix = GST_VIDEO_COLOR_MATRIX_UNKNOWN;
        colors->transfer = stated.transfer;
        colors->primaries = stated.primaries;
    }
    if (colors->range != GST_VIDEO_COLOR_RANGE_0_255 && colors->range != GST_VIDEO_COLOR_RANGE_16_235)
        colors->range = usual.colorimetry.range;
    if (colors->matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN ||
        (guint)colors->matrix > GST_VIDEO_COLOR_MATRIX_BT2020)
        colors->matrix =
            GST_VIDEO_INFO_IS_YUV(info) && gst_climg_primaries_of(colors) == CLIMG_PRIMARIES_BT2020
                ? GST_VIDEO_COLOR_MATRIX_BT2020
                : usual.colorimetry.matrix;

    /* GStreamer 1.22.0 forgets a stated site when the caps have no colorimetry. */
    const char *site = gst_structure_get_string(caps, "chroma-site");
    info->chroma_site = site ? gst_video_chroma_site_from_string(site) : GST_VIDEO_CHROMA_SITE_UNKNOWN;
    if (info->chroma_site == GST_VIDEO_CHROMA_SITE_UNKNOWN)
        info->chroma_site = usual.chroma_site;
}

static ClimgImage plane_of(const GstVideoInfo *info, int plane)
{
    int components[GST_VIDEO_MAX_COMPONENTS];
    gst_video_format_info_component(info->finfo, plane, components);
    const int first = components[0], sample_bytes = info->finfo->depth[0] > 8 ? 2 : 1;
    return (ClimgImage){.offset = info->offset[plane],
                        .stride = info->stride[plane],
                        .width = GST_VIDEO_INFO_COMP_WIDTH(info, first),
                        .height = GST_VIDEO_INFO_COMP_HEIGHT(info, first),
                        .depth = depth_of(info->finfo),
                        .channels = MAX(GST_VIDEO_INFO_COMP_PSTRIDE(info, first) / sample_bytes, 1)};
}

/* As in bayer2rgb, rows are padded to four samples. */
static bool mosaic_from_caps(GstClimgVideo *video, const GstStructure *caps, ClimgDevice *device,
                             GError **error)
{
    GstClimgBayer bayer;
    if (!gst_climg_bayer_from_format(&bayer, gst_structure_get_string(caps, "format"), error))
        return false;
    GstStructure *gray = gst_structure_copy(caps);
    gst_structure_set_name(gray, "video/x-raw");
    gst_structure_set(gray, "format", G_TYPE_STRING, bayer.bits > 8 ? "GRAY16_LE" : "GRAY8", NULL);
    gst_structure_remove_field(gray, "colorimetry");
    g_autoptr(GstCaps) gray_caps = gst_caps_new_full(gray, NULL);
    if (!gst_climg_video_from_caps(video, gray_caps, device, error))
        return false;
    GstVideoInfo *info = &video->info;
    info->stride[0] = video->frame.planes[0].stride = GST_ROUND_UP_4(info->width) * (bayer.bits > 8 ? 2 : 1);
    info->size = (gsize)info->stride[0] * info->height;
    video->bayer = bayer;
    return true;
}

bool gst_climg_video_from_caps(GstClimgVideo *video, const GstCaps *caps, ClimgDevice *device, GError **error)
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    if (gst_structure_has_name(structure, GST_CLIMG_BAYER))
        return mosaic_from_caps(video, structure, device, error);
    video->bayer = (GstClimgBayer){0};
    GstVideoInfo *info = &video->info;
    int width = 0, height = 0;
    gst_structure_get_int(structure, "width", &width);
    gst_structure_get_int(structure, "height", &height);
    if (width > CLIMG_MAX_SIDE || height > CLIMG_MAX_SIDE)
        return gst_climg_fail(error, CLIMG_ERROR_LIMIT,
                              "The frame is %dx%d, but a width or height is limited to %d", width, height,
                              CLIMG_MAX_SIDE);
    if (!gst_video_info_from_caps(info, caps) || (guint)GST_VIDEO_INFO_FORMAT(info) >= G_N_ELEMENTS(layouts))
        return gst_climg_invalid(error,
                                 "The caps do not describe a raw video frame within the limit of 2 GiB");
    if (device) {
        /* It takes no memory until it is used. */
        g_autoptr(ClimgBuffer) trial = climg_buffer_new(device, info->size, error);
        if (!trial)
            return false;
    }

    fill_in_colors(info, structure);
    video->is_untagged_rgb =
        GST_VIDEO_INFO_IS_RGB(info) && !gst_structure_has_field(structure, "colorimetry");
    const bool limited = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
    video->frame =
        (ClimgFrame){layouts[GST_VIDEO_INFO_FORMAT(info)],
                     matrix_of(info),
                     limited ? CLIMG_RANGE_LIMITED : CLIMG_RANGE_FULL,
                     site_of(info),
                     .transfer = gst_climg_transfer_of(&info->colorimetry),
                     .primaries = gst_climg_primaries_of(&info->colorimetry),
                     .interlaced = GST_VIDEO_INFO_IS_INTERLACED(info) &&
                                   GST_VIDEO_INFO_INTERLACE_MODE(info) != GST_VIDEO_INTERLACE_MODE_MIXED};
    for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES(info); i++)
        video->frame.planes[i] = plane_of(info, (int)i);
    return true;
}

double gst_climg_pixel_aspect(const GstClimgVideo *video)
{
    return video->info.par_n > 0 ? (double)video->info.par_n / video->info.par_d : 1;
}

void gst_climg_video_inherit_light(GstClimgVideo *out, const GstClimgVideo *in)
{
    const bool becomes_hdr = is_hdr(out->frame.transfer) && !is_hdr(in->frame.transfer);
    if (out->info.colorimetry.transfer == GST_VIDEO_TRANSFER_UNKNOWN)
        out->frame.transfer = in->frame.transfer;
    const bool lacks_primaries =
        out->info.colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN || in->is_untagged_rgb;
    if (lacks_primaries && !becomes_hdr)
        out->frame.primaries = in->frame.primaries;
}

bool gst_climg_video_is_sdr(const GstClimgVideo *video)
{
    return video->frame.transfer == CLIMG_TRANSFER_SDR && video->frame.primaries == CLIMG_PRIMARIES_BT709;
}

bool gst_climg_video_has_same_light(const GstClimgVideo *a, const GstClimgVideo *b)
{
    return a->frame.transfer == b->frame.transfer && a->frame.primaries == b->frame.primaries;
}

bool gst_climg_video_is_alike(const GstClimgVideo *a, const GstClimgVideo *b)
{
    return a->info.finfo == b->info.finfo && a->info.width == b->info.width &&
           a->info.height == b->info.height && a->frame.matrix == b->frame.matrix &&
           a->frame.range == b->frame.range && a->frame.site == b->frame.site &&
           gst_climg_video_has_same_light(a, b);
}
