/* Raw video caps, in the library's terms. */
#pragma once

#include "library/shared/bayer.h"
#include <climg/climg.h>
#include <gst/video/video.h>

/* clang-format off */
#define GST_CLIMG_PADDED_RGB_FORMATS "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR"
#define GST_CLIMG_BYTE_YUV_FORMATS "NV12, I420, NV21, YV12, Y42B, Y444, NV16, YUY2, UYVY, A420, AYUV"
/* What every filter takes, with the commonest first. */
#define GST_CLIMG_FORMATS \
    "NV12, I420, " GST_CLIMG_PADDED_RGB_FORMATS ", RGB, BGR, NV21, YV12, Y42B, Y444, P010_10LE, I420_10LE, " \
    "RGBA64_LE, GRAY8, GRAY16_LE, YUY2, UYVY, NV16, A420, AYUV, GBR, I422_10LE, Y444_10LE, P012_LE, P016_LE, " \
    "Y444_16LE"
#define GST_CLIMG_ALL_FORMATS GST_CLIMG_FORMATS ", v210"
/* clang-format on */

typedef struct {
    GstVideoInfo info;
    ClimgFrame frame;     /* in the default layout, with no buffers */
    GstClimgBayer bayer;  /* the rest describes a mosaic as gray video */
    bool is_untagged_rgb; /* its caps have no colorimetry, so its primaries are only a guess */
} GstClimgVideo;

/* Fills in what the caps leave out as GStreamer does. Fails for frames beyond the limits of `device`, which
 * may be NULL. */
bool gst_climg_video_from_caps(GstClimgVideo *video, const GstCaps *caps, ClimgDevice *device,
                               GError **error);

/* Whether the same bytes mean the same picture in both. */
bool gst_climg_video_is_alike(const GstClimgVideo *a, const GstClimgVideo *b);

/* Whether they agree in transfer and primaries. */
bool gst_climg_video_has_same_light(const GstClimgVideo *a, const GstClimgVideo *b);

/* Whether it has an SDR transfer, and the SD or HD primaries. */
bool gst_climg_video_is_sdr(const GstClimgVideo *video);

/* Where the output's transfer or primaries are unknown, or the input is untagged RGB, nothing is converted.
 */
void gst_climg_video_inherit_light(GstClimgVideo *out, const GstClimgVideo *in);

/* Unknown primaries are BT.2020's for PQ and HLG, and otherwise BT.709's. */
ClimgTransfer gst_climg_transfer_of(const GstVideoColorimetry *colors);
ClimgPrimaries gst_climg_primaries_of(const GstVideoColorimetry *colors);

/* A pixel's width over its height. */
double gst_climg_pixel_aspect(const GstClimgVideo *video);

bool gst_climg_format_is_subsampled(const GstVideoFormatInfo *format);

/* With the colorimetry and chroma site that GStreamer assumes when caps state none. */
GstVideoInfo gst_climg_usual_info(GstVideoFormat format, int width, int height);
