/* Maps for climg_remap(), as files and applications hold them. */
#pragma once

#include <climg/image.h>

G_BEGIN_DECLS

/* What a map's numbers mean. For NORMALIZED and ST in a picture of integers, full scale counts as 1.
 */
typedef enum {
    CLIMG_COORDINATES_AUTO,       /* pixels, but a file that looks normalised is an error */
    CLIMG_COORDINATES_PIXELS,     /* centres lie on integers */
    CLIMG_COORDINATES_NORMALIZED, /* 0 to 1 from edge to edge */
    CLIMG_COORDINATES_ST,         /* the same, from the bottom up */
} ClimgCoordinates;

/* A source position for each output pixel, on the host. It never changes, so threads may share it. */
typedef struct ClimgWarpMap ClimgWarpMap;

/* From a file of x and a file of y, or from one with both and a NULL `y_path`. Their format is recognised
 * from their content. A path may end in #name to choose an array of its file. Errors name the file. */
CLIMG_API ClimgWarpMap *climg_warp_map_read(const char *x_path, const char *y_path,
                                            ClimgCoordinates coordinates, GError **error);

/* From an x and a y float for each pixel, by row. The map keeps a reference to them. */
CLIMG_API ClimgWarpMap *climg_warp_map_new(GBytes *positions, int width, int height,
                                           ClimgCoordinates coordinates, GError **error);

CLIMG_API ClimgWarpMap *climg_warp_map_ref(ClimgWarpMap *map);
CLIMG_API void climg_warp_map_unref(ClimgWarpMap *map);

CLIMG_API int climg_warp_map_width(const ClimgWarpMap *map);
CLIMG_API int climg_warp_map_height(const ClimgWarpMap *map);

/* Writes the positions in the pixels of a source of that size. `dst` is 32F with two channels, of the map's
 * size. */
CLIMG_API bool climg_warp_map_write(const ClimgWarpMap *map, const ClimgImage *dst, int source_width,
                                    int source_height, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgWarpMap, climg_warp_map_unref)

G_END_DECLS
