/* What clcombine does to one set of frames. */
#pragma once

#include "base/settings.h"
#include "library/shared/video.h"

extern const GstClimgSchema gst_climg_combine_schema;

/* Whether the values are in range, and suit the format. */
bool gst_climg_combine_check(gpointer settings, gpointer video, GError **error);

typedef struct {
    GstClimgSettings *settings;
    const ClimgFrame *second, *mask; /* `mask` may be NULL */
} GstClimgCombineJob;

/* A ClimgFrameWork, for such a job. */
bool gst_climg_combine_frames(const ClimgFrame *first, const ClimgFrame *dst, gpointer job, GError **error);
