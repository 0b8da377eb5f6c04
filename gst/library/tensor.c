#include <gst/climg/tensor.h>

static const GstStructure *meta_of(GstBuffer *buffer)
{
    GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, GST_CLIMG_TENSOR_META);
    return meta ? gst_custom_meta_get_structure(meta) : NULL;
}

static bool read_mapping(const GstStructure *fields, ClimgTensorMapping *mapping)
{
    return gst_structure_get(fields, "scale-x", G_TYPE_DOUBLE, &mapping->scale[0], "scale-y", G_TYPE_DOUBLE,
                             &mapping->scale[1], "offset-x", G_TYPE_DOUBLE, &mapping->offset[0], "offset-y",
                             G_TYPE_DOUBLE, &mapping->offset[1], NULL);
}

bool gst_climg_tensor_mapping(GstBuffer *buffer, ClimgTensorMapping *mapping)
{
    g_return_val_if_fail(buffer && mapping, false);
    const GstStructure *meta = meta_of(buffer);
    return meta && read_mapping(meta, mapping);
}

int gst_climg_tensor_slots(GstBuffer *buffer, GstClimgTensorSlot *slots, int capacity)
{
    g_return_val_if_fail(buffer && (slots || capacity <= 0), 0);
    const GstStructure *meta = meta_of(buffer);
    const GValue *list = meta ? gst_structure_get_value(meta, "slots") : NULL;
    const int count = list ? (int)gst_value_array_get_size(list) : 0;
    for (int i = 0; i < MIN(count, capacity); i++) {
        const GstStructure *slot = gst_value_get_structure(gst_value_array_get_value(list, i));
        read_mapping(slot, &slots[i].mapping);
        gst_structure_get_int(slot, "region-id", &slots[i].region_id);
    }
    return count;
}
