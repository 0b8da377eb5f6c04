#pragma once

#include <climg/tensor.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/* The GstCustomMeta on each buffer from cltensor, which any language can read. Its structure has:
 *
 *   count   an int: how many of the batch's slots are used
 *   slots   a GstValueArray with a structure for each of those: the int region-id, and its
 *           ClimgTensorMapping as the doubles scale-x, scale-y, offset-x and offset-y
 *
 * and the first slot's four doubles. */
#define GST_CLIMG_TENSOR_META "GstClimgTensorMeta"

typedef struct {
    ClimgTensorMapping mapping;
    int region_id; /* -1 for a whole frame or a tile */
} GstClimgTensorSlot;

/* Of the first slot. False if the buffer has no such meta. */
CLIMG_API bool gst_climg_tensor_mapping(GstBuffer *buffer, ClimgTensorMapping *mapping);

/* Returns how many slots are used, or 0 if the buffer has no such meta, and gives as many of them as
 * `capacity` allows. `slots` may be NULL if that is 0. */
CLIMG_API int gst_climg_tensor_slots(GstBuffer *buffer, GstClimgTensorSlot *slots, int capacity);

G_END_DECLS
