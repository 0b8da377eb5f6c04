/* The pictures that cloverlay keeps on the device. All are BGRA with straight alpha, so one kernel serves. */
#pragma once

#include <climg/compose.h>
#include <gst/video/video.h>

/* GStreamer's "ARGB" is a word. */
#define GST_CLIMG_OVERLAY_LAYOUT (G_BYTE_ORDER == G_LITTLE_ENDIAN ? CLIMG_LAYOUT_BGRA : CLIMG_LAYOUT_ARGB)

/* A reference-counted frame. */
ClimgFrame *gst_climg_logo_read(ClimgDevice *device, const char *path, GError **error);
ClimgFrame *gst_climg_logo_ref(ClimgFrame *logo);
void gst_climg_logo_unref(ClimgFrame *logo);

/* Those of the last frame's overlay rectangles. It starts as zeros. */
typedef struct {
    GPtrArray *pictures;
} GstClimgRectangles;

void gst_climg_rectangles_clear(GstClimgRectangles *kept);

/* Appends a ClimgLayer for each rectangle of the buffer's compositions. Only new pixels are uploaded. */
bool gst_climg_rectangles_list(GstClimgRectangles *kept, GstBuffer *buffer, ClimgDevice *device,
                               GArray *layers, GError **error);
