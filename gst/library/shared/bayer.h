/* The formats of video/x-bayer, by the names of GStreamer 1.24. */
#pragma once

#include <climg/debayer.h>

#define GST_CLIMG_BAYER "video/x-bayer"

/* clang-format off */
#define GST_CLIMG_BAYER_ORDERS(depth) "bggr" depth ", gbrg" depth ", grbg" depth ", rggb" depth
#define GST_CLIMG_BAYER_DEPTHS(ending) \
    GST_CLIMG_BAYER_ORDERS("10" ending) ", " GST_CLIMG_BAYER_ORDERS("12" ending) ", " \
    GST_CLIMG_BAYER_ORDERS("14" ending) ", " GST_CLIMG_BAYER_ORDERS("16" ending)
#define GST_CLIMG_BAYER_FORMATS GST_CLIMG_BAYER_ORDERS("") ", " GST_CLIMG_BAYER_DEPTHS("le") ", " GST_CLIMG_BAYER_DEPTHS("be")
/* clang-format on */

typedef struct {
    ClimgBayerOrder order;
    int bits; /* 0 for video that is no mosaic */
    bool big_endian;
} GstClimgBayer;

/* `format` may be NULL, and then fails. */
bool gst_climg_bayer_from_format(GstClimgBayer *bayer, const char *format, GError **error);
