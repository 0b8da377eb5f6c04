/* The colour tags that output caps get where downstream leaves a choice. */
#pragma once

#include "library/shared/video.h"

/* HDR metadata, which is dropped when the transfer changes. */
#define GST_CLIMG_HDR_FIELDS "mastering-display-info", "content-light-level"

/* `out` has a fixed format. It keeps the transfer and primaries of `in`, whose caps are `in_caps`, unless it
 * is to be SDR. */
void gst_climg_fixate_colors(GstStructure *out, const GstClimgVideo *in, const GstStructure *in_caps,
                             bool as_sdr);
