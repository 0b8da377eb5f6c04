#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* How the source is sampled. A position that is NaN or beyond 2^24 gives border_value with every border. */
typedef struct {
    gsize size;
    ClimgInterpolation interpolation;
    ClimgBorder border;
    double border_value[4];
} ClimgWarpParams;

#define CLIMG_WARP_PARAMS_INIT                                                      \
    {                                                                               \
        sizeof(ClimgWarpParams), CLIMG_INTERPOLATION_LINEAR, CLIMG_BORDER_CONSTANT, \
        {                                                                           \
            0, 0, 0, 0                                                              \
        }                                                                           \
    }

typedef enum {
    CLIMG_MAPS_INPUT_TO_OUTPUT,
    CLIMG_MAPS_OUTPUT_TO_INPUT,
} ClimgMatrixDirection;

/* Warps between images of one type by a 2x3 matrix, given by row. A singular matrix is an error. */
CLIMG_API bool climg_warp_affine(const ClimgImage *src, const ClimgImage *dst, const double matrix[6],
                                 ClimgMatrixDirection direction, const ClimgWarpParams *params,
                                 GError **error);

/* A perspective warp's horizon is the line where w, the third coordinate, is 0. Clipping shows border_value
 * on one side of it, with every border. */
typedef enum {
    CLIMG_HORIZON_CLIP_MIRRORED, /* if it crosses the output, the side where the picture is mirrored */
    CLIMG_HORIZON_CLIP_NEGATIVE, /* wherever w is negative, so that the matrix's sign chooses */
    CLIMG_HORIZON_IGNORE,        /* as cv::warpPerspective */
} ClimgHorizon;

/* The same by a 3x3 matrix. */
CLIMG_API bool climg_warp_perspective(const ClimgImage *src, const ClimgImage *dst, const double matrix[9],
                                      ClimgMatrixDirection direction, ClimgHorizon horizon,
                                      const ClimgWarpParams *params, GError **error);

/* Turns `src` counter-clockwise about its centre, which lands on the centre of `dst`. */
CLIMG_API bool climg_rotate(const ClimgImage *src, const ClimgImage *dst, double degrees,
                            const ClimgWarpParams *params, GError **error);

/* Gives each pixel of `dst` the value of `src` at the position in the maps. They are 32F and of the size of
 * `dst`: two of one channel, or `map_x` with x and y in two channels and `map_y` NULL. */
CLIMG_API bool climg_remap(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *map_x,
                           const ClimgImage *map_y, const ClimgWarpParams *params, GError **error);

/* From a picture's two-channel map, makes the one that moves a subsampled plane in the same way. `plane_map`
 * has the size of the output's plane, and both the input's plane and the output's lie on `grid`. */
CLIMG_API bool climg_subsample_map(const ClimgImage *map, const ClimgImage *plane_map, const ClimgGrid *grid,
                                   GError **error);

/* The 3x3 matrix that takes four x y pairs to four others, as cv::getPerspectiveTransform. It is signed so
 * that w is positive at the last of them. Three points on one line are an error. */
CLIMG_API bool climg_four_point_matrix(const double from[8], const double to[8], double matrix[9],
                                       GError **error);

G_END_DECLS
