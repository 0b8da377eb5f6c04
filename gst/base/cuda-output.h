/* Frames that leave under CUDA caps, each copied into GStreamer's CUDA memory as it is pushed. */
#pragma once

#include "base/input.h"

/* Starts as zeros. For the streaming thread. */
typedef struct {
    GstCaps *caps; /* NULL unless they name CUDA memory */
    GstClimgInput source;
    GstBufferPool *pool;
} GstClimgCudaOutput;

void gst_climg_cuda_output_set_caps(GstClimgCudaOutput *output, GstCaps *caps);
void gst_climg_cuda_output_clear(GstClimgCudaOutput *output);

/* Replaces a buffer that the source pad is about to push, if it is not in the memory that the caps name. */
bool gst_climg_cuda_output_convert(GstClimgCudaOutput *output, GstPad *pad, ClimgDevice *device,
                                   GstBuffer **buffer, GError **error);
