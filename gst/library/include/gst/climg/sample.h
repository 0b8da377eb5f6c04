#pragma once

#include <climg/frame.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/* Views of a raw video sample where it is, with the colorimetry of its caps. Nothing is copied or waited for,
 * and operations on the views run after the pipeline's. They are for reading, and valid for as long as the
 * sample, which may be released with work still queued. Fails if no cl* element has put the frame on a
 * device. */
CLIMG_API bool gst_climg_sample_frame(GstSample *sample, ClimgFrame *frame, GError **error);

/* A sample of undefined pixels for fixed raw video `caps`, and views to write them through. Its buffer is
 * writable, and may be pushed as soon as the work is queued. Memory is recycled, so no pool is needed. */
CLIMG_API GstSample *gst_climg_sample_new(ClimgDevice *device, GstCaps *caps, ClimgFrame *frame,
                                          GError **error);

G_END_DECLS
