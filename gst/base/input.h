/* A sink pad's frames on their way to the device. For its streaming thread. */
#pragma once

#include "library/shared/buffer.h"

#define GST_CLIMG_NEEDS_PROGRESSIVE \
    "The video is interlaced, and it takes only progressive frames: put cldeinterlace in front"

/* Starts as zeros. */
typedef struct {
    GstClimgVideo video;
    GstBufferPool *copies; /* of frames in foreign memory; made when first needed */
    bool cuda_has_failed;  /* so its frames come through the host, until new caps */
} GstClimgInput;

bool gst_climg_input_set_caps(GstClimgInput *input, const GstCaps *caps, ClimgDevice *device, GError **error);
void gst_climg_input_clear(GstClimgInput *input);

/* Checks `buffer`, and gives its planes in `frame`. Returns what keeps those alive: the buffer itself, or a
 * copy that the device can use. */
GstBuffer *gst_climg_input_take(GstClimgInput *input, GstBuffer *buffer, ClimgDevice *device,
                                ClimgFrame *frame, GError **error);

/* For an aggregator's pad. A source that has not started cannot tell its latency, and until all have, the
 * aggregator waits with no time limit. This makes it count for nothing; ask again when its caps come. */
void gst_climg_input_excuse_latency(GstPad *pad);

/* Copies the pixels of a checked buffer into one of ours in the default layout: on the GPU if they are in
 * CUDA memory, and otherwise on the host. */
bool gst_climg_input_copy(GstClimgInput *input, GstBuffer *buffer, GstBuffer *ours, GError **error);

/* An empty buffer that stands for a gap. An aggregator queues gap events as such buffers. */
bool gst_climg_is_gap(GstBuffer *buffer);

/* Caps for raw video in a list of formats. */
GstCaps *gst_climg_raw_caps(const char *formats);

/* Checks caps against the pad's template. Where upstream cannot convert, the pad accepts any raw video, so
 * that the error can name the cause instead of being "not-negotiated".
 */
bool gst_climg_input_check_caps(GstPad *pad, const GstCaps *caps, GError **error);

/* Call it with the pad's usual answer to a caps or accept-caps query, and it widens that if need be. */
void gst_climg_input_widen_answer(GstPad *pad, GstQuery *query);
