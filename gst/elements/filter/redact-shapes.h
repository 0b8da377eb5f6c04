/* The shapes that a user gives to be hidden, and their places on frames whose size may change. */
#pragma once

#include "elements/filter/redact-stencil.h"

/* Holds a reference to each of the first three, which are NULL where there is none. */
typedef struct {
    GArray *rectangles;  /* x y w h for each, as doubles */
    GPtrArray *polygons; /* a GArray of x y pairs for each */
    GstClimgStencil *mask;
    bool in_fractions; /* of the frame, or else in pixels */
    double margin;
} GstClimgShapes;

/* Each replaces what was there. NULL is none. */
bool gst_climg_shapes_set_rectangles(GstClimgShapes *shapes, const char *text, GError **error);
bool gst_climg_shapes_set_polygons(GstClimgShapes *shapes, const char *text, GError **error);
bool gst_climg_shapes_set_mask(GstClimgShapes *shapes, const char *path, GError **error);

/* Takes further references to the lists and the mask. */
GstClimgShapes gst_climg_shapes_copy(const GstClimgShapes *shapes);
void gst_climg_shapes_clear(GstClimgShapes *shapes);

/* Starts as zeros. */
typedef struct {
    GArray *boxes;                        /* a ClimgRegion for each rectangle */
    ClimgImage mask;                      /* the polygons and the mask together; zeros if there are none */
    GArray *parts;                        /* a ClimgRegion around each part of that */
    guint stray_rectangle, stray_polygon; /* the number of one that is wholly outside the frame, or 0 */
    bool mask_is_dark;

    GstClimgShapes shapes;
    int size[2];
    int rectangles_size[2], polygons_size[2]; /* of the frame that each list first met */
} GstClimgPlacedShapes;

/* Brings `placed` up to date for a frame of `size`. A list in pixels is meant for the first frame that it is
 * placed on, and is scaled to later ones. Fails for a shape with a side under one pixel. */
bool gst_climg_shapes_place(GstClimgPlacedShapes *placed, const GstClimgShapes *shapes, const int size[2],
                            ClimgDevice *device, GError **error);
void gst_climg_placed_shapes_clear(GstClimgPlacedShapes *placed);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstClimgShapes, gst_climg_shapes_clear)
