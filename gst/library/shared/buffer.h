/* The planes of a GstBuffer, as views for the library. */
#pragma once

#include "library/shared/video.h"

/* Checks that every plane lies inside the buffer. The calls below need a buffer that has passed. */
bool gst_climg_buffer_check(GstBuffer *buffer, const GstClimgVideo *video, GError **error);

/* Views of the planes where they are. False if any is foreign to `device`. */
bool gst_climg_buffer_view(GstBuffer *buffer, const GstClimgVideo *video, const ClimgDevice *device,
                           ClimgFrame *frame);

/* Copies the pixels of any buffer, on the host, into one of ours in the default layout. */
bool gst_climg_buffer_import(GstBuffer *buffer, const GstClimgVideo *video, GstBuffer *ours, GError **error);

/* The offset of a plane's top row among all the bytes of the buffer. */
gsize gst_climg_buffer_find_plane(GstBuffer *buffer, const GstClimgVideo *video, guint index, gssize *stride);

bool gst_climg_buffer_has_default_layout(GstBuffer *buffer, const GstClimgVideo *video);

bool gst_climg_buffer_is_interlaced(GstBuffer *buffer, const GstClimgVideo *video);

/* The crop meta, if it says where the caps' frame lies in a larger one. The calls above apply such a meta. */
const GstVideoCropMeta *gst_climg_buffer_window(GstBuffer *buffer, const GstClimgVideo *video);
