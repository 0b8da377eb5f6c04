/* What clcombine does to one set of frames. */
#pragma once

#include "base/settings.h"
#include "library/shared/video.h"

extern const GstClimgSchema gst_climg_combine_schema;

/* Whether the values are in range, and suit the format. */
bool gst_climg_combine_check(gpointer settings, gpointer video, GError **error);

/* The pictures are all of `video`. `mask` is gray, or NULL. */
bool gst_climg_combine_frames(gconstpointer settings, ClimgDevice *device, const GstClimgVideo *video,
                              const ClimgFrame *first, const ClimgFrame *second, const ClimgFrame *mask,
                              const ClimgFrame *dst, GError **error);
