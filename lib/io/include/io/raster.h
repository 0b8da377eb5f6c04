/* Grids of numbers, from the file formats that maps and pictures come in. */
#pragma once

#include <climg/error.h>

typedef struct {
    int width, height, channels;
    float *values;   /* interleaved, row by row */
    float maximum;   /* the value of white in a picture; 0 in other files */
    bool is_integer; /* in the file */
} ClimgRaster;

/* Checks the size against the limits of an image. */
bool climg_raster_check_size(guint64 width, guint64 height, int channels, GError **error);

/* Checks the size too. `room` is the most values that the file could hold, so that a header that lies costs
 * no memory. */
bool climg_raster_alloc(ClimgRaster *raster, guint64 width, guint64 height, int channels, guint64 room,
                        GError **error);
void climg_raster_clear(ClimgRaster *raster);

/* In all that follows, the caller clears the raster, even after a failure. */

/* Reads a PNG, PGM or TIFF, told apart by content. The channels are gray, gray and alpha, RGB or RGBA, from 0
 * to `maximum`. Errors name the file. */
bool climg_raster_read_picture(ClimgRaster *raster, const char *path, GError **error);

typedef bool (*ClimgRasterParser)(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);

/* The parser for bytes that start as a picture does, or as a picture or an NPY file does. NULL for others. */
ClimgRasterParser climg_picture_parser(const void *bytes, gsize size);
ClimgRasterParser climg_raster_parser(const void *bytes, gsize size);

/* For climg_read_large_file(): refuses a size above the limits, and binary data of no known kind. */
bool climg_raster_check_start(void *unused, const char *bytes, gsize size, GError **error);

bool climg_raster_parse_npy(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);
bool climg_raster_parse_pgm(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);
bool climg_raster_parse_png(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);
bool climg_raster_parse_tiff(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgRaster, climg_raster_clear)
