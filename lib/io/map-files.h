#pragma once

#include "io/raster.h"

/* A map of x and y in two channels, from a file for each or, when `y_path` is NULL, from one with both. A
 * path may end in #name to choose an array of its file. `from_colours` tells whether x and y were red and
 * green. */
bool climg_read_map_files(ClimgRaster *map, bool *from_colours, const char *x_path, const char *y_path,
                          GError **error);
