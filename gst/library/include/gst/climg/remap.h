#pragma once

#include <climg/error.h>
#include <gst/gst.h>

G_BEGIN_DECLS

/* Gives a clremap element the source x and y of each output pixel, in pairs by row, from its next frame on.
 * They are copied. */
CLIMG_API bool gst_climg_remap_set_map(GstElement *remap, const float *positions, int width, int height,
                                       GError **error);

G_END_DECLS
