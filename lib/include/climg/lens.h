#pragma once

#include <climg/warp.h>

G_BEGIN_DECLS

/* Each comment ends with the model's coefficients. The rest of a view's distortion must be zero. */
typedef enum {
    CLIMG_LENS_AUTO = -1,       /* for a calibration: whatever its file or its coefficients say */
    CLIMG_LENS_PINHOLE,         /* cv::projectPoints: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau_x tau_y */
    CLIMG_LENS_FISHEYE,         /* cv::fisheye: k1 k2 k3 k4 */
    CLIMG_LENS_EQUIRECTANGULAR, /* longitude and latitude, to be sampled with CLIMG_BORDER_WRAP: none */
    CLIMG_LENS_UNIFIED,         /* Mei's, and cv::omnidir: xi k1 k2 p1 p2 */
    CLIMG_LENS_EUCM,            /* the enhanced unified model: alpha beta */
    CLIMG_LENS_DOUBLE_SPHERE,   /* xi alpha */
} ClimgLensModel;

/* The direction that a point (u, v) of a view of unit focal length looks in. */
typedef enum {
    CLIMG_PROJECTION_PLANE,       /* (u, v, 1) */
    CLIMG_PROJECTION_CYLINDRICAL, /* (sin u, v, cos u) */
    CLIMG_PROJECTION_SPHERICAL,   /* (sin u cos v, sin v, cos u cos v) */
} ClimgProjection;

/* A real camera, and an ideal view from the same place. Matrices are given by row.
 *
 * A pixel of the view sees nothing if it looks behind a pinhole camera, beyond the radius where the lens
 * polynomial turns back, or if the inverse of output_matrix gives it a third coordinate that is not positive.
 */
typedef struct {
    gsize size;
    ClimgLensModel model;
    double camera_matrix[9]; /* K. As in OpenCV's maps, only the last three models use its skew */
    double distortion[14];
    double rotation[9]; /* R, from the camera's axes to the view's */
    ClimgProjection projection;
    double output_matrix[9]; /* P, from (u, v, 1) to pixels: a camera matrix, or a homography times one */
} ClimgLensView;

/* clang-format off */
#define CLIMG_LENS_VIEW_INIT {sizeof(ClimgLensView), CLIMG_LENS_PINHOLE, {1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 0}, \
    {1, 0, 0, 0, 1, 0, 0, 0, 1}, CLIMG_PROJECTION_PLANE, {1, 0, 0, 0, 1, 0, 0, 0, 1}}
/* clang-format on */

/* Draws the view of the camera's picture `src`. No map is stored, so a view that changes with every frame
 * costs no more than a fixed one. Pixels that see nothing get border_value. */
CLIMG_API bool climg_undistort(const ClimgImage *src, const ClimgImage *dst, const ClimgLensView *view,
                               const ClimgWarpParams *params, GError **error);

/* Writes the view's maps in either form that climg_remap() takes, as cv::initUndistortRectifyMap does. Pixels
 * that see nothing get NaN. */
CLIMG_API bool climg_lens_map(const ClimgImage *map_x, const ClimgImage *map_y, const ClimgLensView *view,
                              GError **error);

/* Moves `count` x y pairs in place: from the camera's picture into the view, or back. A point that the view
 * does not see becomes NaN. */
CLIMG_API bool climg_lens_move_points(const ClimgLensView *view, ClimgMatrixDirection direction,
                                      double *points, int count, GError **error);

/* One picture's place in a panorama, in the terms of cv::detail::RotationWarper. */
typedef struct {
    gsize size;
    ClimgProjection projection;
    double camera_matrix[9]; /* K */
    double rotation[9];      /* R, from the camera's axes to the panorama's */
    double scale;            /* the panorama's pixels to a radian, or to a unit of the plane */
    int left, top;           /* the panorama's pixel at the maps' first; a sphere's rows count from its top */
} ClimgPanoramaParams;

/* clang-format off */
#define CLIMG_PANORAMA_PARAMS_INIT {sizeof(ClimgPanoramaParams), CLIMG_PROJECTION_PLANE, \
    {1, 0, 0, 0, 1, 0, 0, 0, 1}, {1, 0, 0, 0, 1, 0, 0, 0, 1}, 1, 0, 0}
/* clang-format on */

/* Writes the maps that warp the picture into a region of the panorama, in either form that climg_remap()
 * takes. What lies behind the camera gets -1. */
CLIMG_API bool climg_panorama_map(const ClimgImage *map_x, const ClimgImage *map_y,
                                  const ClimgPanoramaParams *params, GError **error);

G_END_DECLS
