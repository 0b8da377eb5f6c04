/* A stencil says which pixels to hide, with a byte for each. A shape marks every pixel that it touches.
 * Positions count from the picture's corner, so the first pixel reaches from 0 to 1. */
#pragma once

#include <climg/redact.h>

typedef struct {
    int width, height;
    guint8 pixels[];
} GstClimgStencil;

/* Stencils start blank, and are reference counted. */
GstClimgStencil *gst_climg_stencil_new(int width, int height);
GstClimgStencil *gst_climg_stencil_ref(GstClimgStencil *stencil);
void gst_climg_stencil_unref(GstClimgStencil *stencil);

/* The bright part of a PNG or PGM: where any colour, laid over black, reaches half of white. */
GstClimgStencil *gst_climg_stencil_read(const char *path, GError **error);

/* Both are false if they touch no pixel. `points` has x y pairs, which `scale` turns into pixels; the inside
 * is by the non-zero winding rule. */
bool gst_climg_stencil_add_polygon(GstClimgStencil *stencil, const GArray *points, const double scale[2]);
bool gst_climg_stencil_add_stretched(GstClimgStencil *stencil, const GstClimgStencil *other);

/* Grows each connected part by `margin`, and returns a ClimgRegion around each. Of a stencil in very many
 * parts, such as a dithered one, it returns one region around them all. */
GArray *gst_climg_stencil_grow_parts(GstClimgStencil *stencil, double margin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClimgStencil, gst_climg_stencil_unref)
