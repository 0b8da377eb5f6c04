#include <gst/climg/tensor.h>

bool gst_climg_tensor_mapping(GstBuffer *buffer, ClimgTensorMapping *mapping)
{
    g_return_val_if_fail(buffer && mapping, false);
    GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, GST_CLIMG_TENSOR_META);
    return meta && gst_structure_get(gst_custom_meta_get_structure(meta), "scale-x", G_TYPE_DOUBLE,
                                     &mapping->scale[0], "scale-y", G_TYPE_DOUBLE, &mapping->scale[1],
                                     "offset-x", G_TYPE_DOUBLE, &mapping->offset[0], "offset-y",
                                     G_TYPE_DOUBLE, &mapping->offset[1], NULL);
}
