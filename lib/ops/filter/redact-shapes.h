/* The shapes that a user gives to be hidden, and their places on frames whose size may change. */
#pragma once

#include "ops/filter/redact-stencil.h"

/* Holds a reference to each of the first three, which are NULL where there is none. */
typedef struct {
    GArray *rectangles;  /* x y w h for each, as doubles */
    GPtrArray *polygons; /* a GArray of x y pairs for each */
    ClimgStencil *mask;
    bool in_fractions; /* of the frame, or else in pixels */
    double margin;
} ClimgShapes;

/* Each replaces what was there. NULL is none. */
bool climg_shapes_set_rectangles(ClimgShapes *shapes, const char *text, GError **error);
bool climg_shapes_set_polygons(ClimgShapes *shapes, const char *text, GError **error);
bool climg_shapes_set_mask(ClimgShapes *shapes, const char *path, GError **error);

/* Takes further references to the lists and the mask. */
ClimgShapes climg_shapes_copy(const ClimgShapes *shapes);
void climg_shapes_clear(ClimgShapes *shapes);

/* Starts as zeros. */
typedef struct {
    GArray *boxes;                        /* a ClimgRegion for each rectangle */
    ClimgImage mask;                      /* the polygons and the mask together; zeros if there are none */
    GArray *parts;                        /* a ClimgRegion around each part of that */
    guint stray_rectangle, stray_polygon; /* the number of one that is wholly outside the frame, or 0 */
    bool mask_is_dark;

    ClimgShapes shapes;
    int size[2];
    int rectangles_size[2], polygons_size[2]; /* of the frame that each list first met */
} ClimgPlacedShapes;

/* Brings `placed` up to date for a frame of `size`. A list in pixels is meant for the first frame that it is
 * placed on, and is scaled to later ones. Fails for a shape with a side under one pixel. */
bool climg_shapes_place(ClimgPlacedShapes *placed, const ClimgShapes *shapes, const int size[2],
                        ClimgDevice *device, GError **error);
void climg_placed_shapes_clear(ClimgPlacedShapes *placed);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgShapes, climg_shapes_clear)
