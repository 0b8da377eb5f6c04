#include "library/shared/errors.h"
#include <climg/image.h>
#include <gst/climg/remap.h>

bool gst_climg_remap_set_map(GstElement *remap, const float *positions, int width, int height, GError **error)
{
    if (!gst_climg_given(remap, error) || !gst_climg_given(positions, error))
        return false;
    if (!GST_IS_ELEMENT(remap) || !g_signal_lookup("set-map", G_OBJECT_TYPE(remap)))
        return gst_climg_invalid(error, "The element is not a clremap");
    if (width < 1 || height < 1)
        return gst_climg_invalid(error, "The map is empty (%dx%d)", width, height);
    const guint64 size = (guint64)width * height * 2 * sizeof(float);
    if (width > CLIMG_MAX_SIDE || height > CLIMG_MAX_SIDE || size > G_MAXINT32)
        return gst_climg_fail(error, CLIMG_ERROR_LIMIT,
                              "The map is %dx%d, but is limited to %d a side and 2 GiB", width, height,
                              CLIMG_MAX_SIDE);

    g_autoptr(GBytes) bytes = g_bytes_new(positions, size);
    gboolean taken = FALSE;
    g_signal_emit_by_name(remap, "set-map", bytes, width, height, &taken);
    return taken || gst_climg_invalid(error, "The element refused the map");
}
