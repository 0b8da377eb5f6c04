/* The boxes and labels that cloverlay draws for regions. */
#pragma once

#include "base/regions.h"
#include <climg/compose.h>

#define GST_CLIMG_BOX_COLORS 12

/* What is kept from frame to frame. It starts as zeros. */
typedef struct {
    GQuark color_owners[GST_CLIMG_BOX_COLORS];
    ClimgImage labels;  /* side by side, in rows */
    GHashTable *places; /* from a type to its ClimgRegion there */
    ClimgRegion next;   /* where the next one goes, and the height of all */
} GstClimgBoxes;

typedef struct {
    int line_width;
    guint color; /* 0 for one for each type */
} GstClimgBoxStyle;

void gst_climg_boxes_clear(GstClimgBoxes *boxes);

/* `regions` is an array of GstClimgRegion. */
bool gst_climg_boxes_draw(GstClimgBoxes *boxes, const GArray *regions, GstClimgBoxStyle style,
                          const ClimgFrame *dst, ClimgDevice *device, GError **error);

/* For a plan: makes the launch that any boxes do, and loads the fonts. */
bool gst_climg_boxes_rehearse(const ClimgFrame *dst, GError **error);
