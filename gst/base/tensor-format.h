/* Tensors in caps, as NNStreamer writes them. */
#pragma once

#include "base/settings.h"

#define GST_CLIMG_TENSOR_RANK 4

typedef struct {
    ClimgTensorType type;
    int dimensions[GST_CLIMG_TENSOR_RANK]; /* from the innermost */
} GstClimgTensorFormat;

/* The nicks are the names in caps. */
extern const GstClimgEnum gst_climg_tensor_types;

/* Reads lengths with colons between them. Those of 1 at the end may be left out, or added. */
bool gst_climg_read_dimensions(const char *text, int dimensions[GST_CLIMG_TENSOR_RANK]);

/* Reads fixed caps, and gives the tensor's size in bytes. */
bool gst_climg_tensor_format_from_caps(GstClimgTensorFormat *format, const GstCaps *caps, gsize *size,
                                       GError **error);
