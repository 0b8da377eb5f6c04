#pragma once

#include <climg/tensor.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/* The GstCustomMeta on each buffer from cltensor. Its structure holds a ClimgTensorMapping as the doubles
 * scale-x, scale-y, offset-x and offset-y, so that any language can read it. */
#define GST_CLIMG_TENSOR_META "GstClimgTensorMeta"

/* False if the buffer has no such meta. */
CLIMG_API bool gst_climg_tensor_mapping(GstBuffer *buffer, ClimgTensorMapping *mapping);

G_END_DECLS
