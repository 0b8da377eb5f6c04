/* GStreamer's CUDA library, which is loaded only on a device that can share memory with CUDA. */
#pragma once

#include "library/shared/video.h"

bool gst_climg_is_cuda_buffer(GstBuffer *buffer);

/* Whether CUDA memory can cross the pad with no trip through the host: the device can share it, and what lies
 * beyond the pad is not on another GPU. */
bool gst_climg_pad_can_share_cuda(GstPad *pad, ClimgDevice *device);

/* An active pool of CUDA memory for a source pad, in the pipeline's CUDA context. */
GstBufferPool *gst_climg_cuda_pool_new(GstPad *pad, ClimgDevice *device, GstCaps *caps, GError **error);

/* Copies on the GPU between `frame` and a checked CUDA buffer, to which `access` refers. */
bool gst_climg_cuda_copy(GstBuffer *buffer, const GstClimgVideo *video, ClimgAccess access,
                         const ClimgFrame *frame, GError **error);
