/* The arrays that a map file holds. */
#pragma once

#include "io/raster.h"

typedef struct {
    ClimgRaster raster;
    char *name; /* NULL in a file that has only one */
} ClimgNamedRaster;

/* An array of ClimgNamedRaster that frees them. */
GArray *climg_map_arrays_new(void);

/* Appends at least one, from an NPY, NPZ, PNG, PGM, TIFF, OpenCV FileStorage or text file. */
bool climg_map_arrays_parse(GArray *arrays, const char *bytes, gsize size, GError **error);
