/* Grids of numbers, from the file formats that maps and pictures come in. */
#pragma once

#include "core/error.h"

typedef struct {
    int width, height, channels;
    float *values; /* interleaved, row by row */
    float maximum; /* the value of white in a picture; 0 in other files */
} ClimgRaster;

/* Checks the size against the limits of an image. */
bool climg_raster_check_size(guint64 width, guint64 height, int channels, GError **error);

/* Checks the size too. `room` is the most values that the file could hold, so
 * that a header that lies costs no memory. */
bool climg_raster_alloc(ClimgRaster *raster, guint64 width, guint64 height, int channels, guint64 room,
                        GError **error);
void climg_raster_clear(ClimgRaster *raster);

/* Reads a PNG or a PGM, told apart by content. The channels are gray, gray and alpha, RGB or RGBA, from 0 to
 * `maximum`. Errors name the file. The caller clears the raster, even after a failure. */
bool climg_raster_read_picture(ClimgRaster *raster, const char *path, GError **error);

/* Reads an NPY, PNG or PGM file, told apart by content. Errors name the file. */
bool climg_raster_read(ClimgRaster *raster, const char *path, GError **error);

/* The caller clears the raster, even after a failure. The last three take bytes that start as their format's.
 */
bool climg_raster_parse(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);
bool climg_raster_parse_npy(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);
bool climg_raster_parse_pgm(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);
bool climg_raster_parse_png(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgRaster, climg_raster_clear)
