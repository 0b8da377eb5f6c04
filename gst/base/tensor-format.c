#include "base/tensor-format.h"
#include "base/messages.h"
#include <math.h>

const GstClimgEnum gst_climg_tensor_types = {
    "GstClimgTensorType", (const GEnumValue[]){{CLIMG_TENSOR_FLOAT32, "Single precision", "float32"},
                                               {CLIMG_TENSOR_FLOAT16, "Half precision", "float16"},
                                               {CLIMG_TENSOR_UINT8, "The value times 255", "uint8"},
                                               {0}}};

bool gst_climg_read_dimensions(const char *text, int dimensions[GST_CLIMG_TENSOR_RANK])
{
    g_auto(GStrv) lengths = g_strsplit(text, ":", -1);
    const guint rank = g_strv_length(lengths);
    for (guint axis = 0; axis < MAX(rank, GST_CLIMG_TENSOR_RANK); axis++) {
        const guint64 most = axis < GST_CLIMG_TENSOR_RANK ? G_MAXINT : 1;
        guint64 length = 1;
        if (axis < rank && !g_ascii_string_to_unsigned(g_strstrip(lengths[axis]), 10, 1, most, &length, NULL))
            return false;
        if (axis < GST_CLIMG_TENSOR_RANK)
            dimensions[axis] = (int)length;
    }
    return rank > 0;
}

bool gst_climg_tensor_format_from_caps(GstClimgTensorFormat *format, const GstCaps *caps, gsize *size,
                                       GError **error)
{
    static const int value_bytes[] = {
        [CLIMG_TENSOR_FLOAT32] = 4, [CLIMG_TENSOR_FLOAT16] = 2, [CLIMG_TENSOR_UINT8] = 1};
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    const char *dimensions = gst_structure_get_string(structure, "dimensions");
    const GEnumValue *type = gst_climg_tensor_types.values;
    while (type->value_nick && g_strcmp0(type->value_nick, gst_structure_get_string(structure, "types")) != 0)
        type++;
    if (!type->value_nick || !dimensions || !gst_climg_read_dimensions(dimensions, format->dimensions))
        return gst_climg_invalid(error, "The caps give no types or dimensions that it can make");
    format->type = type->value;
    double bytes = value_bytes[format->type];
    for (int axis = 0; axis < GST_CLIMG_TENSOR_RANK; axis++)
        bytes *= format->dimensions[axis];
    *size = (gsize)fmin(bytes, G_MAXSSIZE / 2);
    return true;
}
