/* What the properties roi-type and margin mean, for the elements that act on regions. */
#pragma once

#include <climg/frame.h>
#include <math.h>

/* An edge that is scaled onto a pixel's border must not spill over it by a rounding error. */
#define GST_CLIMG_EDGE_SLACK 1e-6

/* NaN gives `lowest`. */
static inline int gst_climg_clamp(double value, int lowest, int highest)
{
    return (int)fmin(fmax(value, lowest), highest);
}

/* A roi-type, which may be NULL, in the form that gst_climg_lists_type() takes. */
char *gst_climg_type_words(const char *list);

/* An empty list holds every type. */
bool gst_climg_lists_type(const char *list_words, GQuark type);

/* The pixels that the box x y w h and its margin touch. A margin below 1 is a part of the box's sides. */
ClimgRegion gst_climg_region_around(const double box[4], double margin);

/* The part of a region that is inside a picture, which may be empty. */
ClimgRegion gst_climg_visible_part(ClimgRegion region, int width, int height);
