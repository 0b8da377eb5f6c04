#pragma once

#include <climg/lens.h>
#include <climg/warp-map.h>

G_BEGIN_DECLS

/* Where each pixel of an output lies in its input: by a matrix, through a lens, or by a map. It never
 * changes, so threads may share it. Each is made for an output of `width` by `height`. */
typedef struct ClimgMapping ClimgMapping;

/* From a 3x3 matrix, given by row. That of an affine transform ends in 0 0 1. */
CLIMG_API ClimgMapping *climg_mapping_new_matrix(int width, int height, const double matrix[9],
                                                 ClimgMatrixDirection direction, ClimgHorizon horizon,
                                                 GError **error);

CLIMG_API ClimgMapping *climg_mapping_new_lens(int width, int height, const ClimgLensView *view,
                                               GError **error);

/* From a map, for an input of that size. The output has the size of the map. */
CLIMG_API ClimgMapping *climg_mapping_new_map(const ClimgWarpMap *map, ClimgDevice *device, int input_width,
                                              int input_height, GError **error);

/* One mapping that moves pixels as `first` and then `second` do. `second` must be a matrix, and `first` a
 * matrix or a lens. */
CLIMG_API ClimgMapping *climg_mapping_then(const ClimgMapping *first, const ClimgMapping *second,
                                           GError **error);

CLIMG_API ClimgMapping *climg_mapping_ref(ClimgMapping *mapping);
CLIMG_API void climg_mapping_unref(ClimgMapping *mapping);

/* Replaces a point. False if the output does not show it, or shows nothing there. A map gives the output's
 * pixel that reads nearest to it. */
CLIMG_API bool climg_mapping_move_point(const ClimgMapping *mapping, ClimgMatrixDirection direction,
                                        double point[2]);

#define CLIMG_MAX_REGION_COPIES 64

/* Gives boxes that cover all that the output shows of a region of an input of `input_width` by
 * `input_height`, and returns their count. There is one for each copy that `border` makes, or one for all if
 * there are too many. */
CLIMG_API int climg_mapping_move_region(const ClimgMapping *mapping, int input_width, int input_height,
                                        ClimgBorder border, const ClimgRegion *region,
                                        ClimgRegion moved[CLIMG_MAX_REGION_COPIES]);

/* Resamples a progressive frame into one of the mapping's size, with chroma at its sites. */
CLIMG_API bool climg_warp_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgMapping *mapping,
                                guint32 border_color, const ClimgWarpParams *params, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgMapping, climg_mapping_unref)

G_END_DECLS
