/* What travels with a picture: metas downstream, and pointer positions upstream. */
#pragma once

#include "library/shared/video.h"

/* What an element does to a picture. */
typedef struct {
    const GstClimgVideo *in, *out;
    bool moves_pixels;
    const ClimgMapping *mapping; /* NULL if they stay, or do not become a picture */
    ClimgBorder border;
} GstClimgChange;

/* Gives `output` the metas of `input` that are still true, moved with the picture. */
void gst_climg_copy_metas(GstBuffer *output, GstBuffer *input, const GstClimgChange *change);

/* Takes over `event`, and returns it with its pointer position in the input's coordinates. */
GstEvent *gst_climg_map_navigation(GstEvent *event, const ClimgMapping *mapping);
