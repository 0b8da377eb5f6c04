/* Colour tables, from .cube, .vlt and .3dl files and from Hald pictures. */
#pragma once

#include "core/error.h"
#include "io/raster.h"
#include <climg/lut.h>

/* A table that the file lacks has 0 points. */
typedef struct {
    ClimgColorTable curves, cube;
    GArray *numbers; /* holds the entries of both */
} ClimgLutFile;

/* Tells the kind from the content. The caller clears the result, even after a failure. */
bool climg_lut_file_parse(ClimgLutFile *file, const char *bytes, gsize size, GError **error);
void climg_lut_file_clear(ClimgLutFile *file);

/* Each kind appends to `numbers`, and describes its tables but for their `entries`. Text is taken apart in
 * place. */
bool climg_lut_parse_cube(ClimgLutFile *file, char *text, GError **error);
bool climg_lut_parse_3dl(ClimgLutFile *file, char *text, GError **error);
bool climg_lut_from_picture(ClimgLutFile *file, const ClimgRaster *picture, GError **error);
bool climg_lut_is_3dl(const char *text);

/* Appends the finite numbers of a line. */
bool climg_lut_read_numbers(const char *line, GArray *numbers, GError **error);
/* The same for a line that must have `count`, and that errors call `what`. */
bool climg_lut_read_exactly(const char *line, const char *what, guint count, GArray *numbers, GError **error);

/* The greatest of the numbers if all are whole and none is negative, and otherwise -1. */
float climg_lut_greatest_code(const GArray *numbers);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgLutFile, climg_lut_file_clear)
