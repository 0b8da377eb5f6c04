/* Remembers regions for a while, so that a subject stays hidden on the frames where a detector misses it. */
#pragma once

#include <glib.h>

typedef struct {
    double box[4]; /* x y w h as fractions of the frame, which hold at any size of it */
    GQuark type;
    guint64 age; /* nanoseconds since it was seen */
} GstClimgHeldRegion;

/* Moves `held` on to a frame that comes `step` nanoseconds later and has the regions `seen`. Those join it,
 * each in place of at most one that it takes over. Regions older than `hold` leave it. */
void gst_climg_hold_regions(GArray *held, const GArray *seen, guint64 step, guint64 hold);
