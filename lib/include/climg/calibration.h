/* What is known of a real camera, and the views that can be made from it. */
#pragma once

#include <climg/lens.h>

G_BEGIN_DECLS

/* It never changes, so threads may share it. */
typedef struct ClimgCalibration ClimgCalibration;

typedef struct {
    gsize size;
    const char *camera;     /* left, right, an index, or its name in the file; NULL for the first */
    const char *extrinsics; /* the path of a stereo pair's second file, or NULL */
    ClimgLensModel model;   /* overrides the file's */
} ClimgCalibrationParams;

/* clang-format off */
#define CLIMG_CALIBRATION_PARAMS_INIT {sizeof(ClimgCalibrationParams), 0, 0, CLIMG_LENS_AUTO}
/* clang-format on */

/* Reads the file of a calibration tool, whose format is recognised from its content. Errors name the file. */
CLIMG_API ClimgCalibration *climg_calibration_read(const char *path, const ClimgCalibrationParams *params,
                                                   GError **error);

/* From the 9 numbers of K, by row, and `count` coefficients in the model's order. It is in the pixels of
 * whatever picture it is used with. `distortion` may be NULL if `count` is 0. */
CLIMG_API ClimgCalibration *climg_calibration_new(ClimgLensModel model, const double camera_matrix[9],
                                                  const double *distortion, int count, GError **error);

/* A perfect fisheye or equirectangular lens that is centred in the picture and sees `degrees` across it. */
CLIMG_API ClimgCalibration *climg_calibration_new_ideal(ClimgLensModel model, double degrees, GError **error);

CLIMG_API ClimgCalibration *climg_calibration_ref(ClimgCalibration *calibration);
CLIMG_API void climg_calibration_unref(ClimgCalibration *calibration);

/* A calibration that states no size is taken to be in the picture's pixels. This is false, with the reason,
 * if its principal point makes that unlikely. */
CLIMG_API bool climg_calibration_suits(const ClimgCalibration *calibration, int width, int height,
                                       GError **reason);

/* Where the camera is fixed. On a ceiling or a floor, a view with no pitch looks at the horizon. */
typedef enum {
    CLIMG_MOUNT_WALL,
    CLIMG_MOUNT_CEILING, /* it looks down, and a yaw of 0 is towards the top of its picture */
    CLIMG_MOUNT_FLOOR,   /* it looks up, and a yaw of 0 is towards the bottom of its picture */
} ClimgMount;

/* A virtual camera. Angles are in degrees, and matrices are given by row. */
typedef struct {
    gsize size;
    int input_size[2], output_size[2];  /* width and height; an output of 0 by 0 is the input's size */
    double input_aspect, output_aspect; /* of a pixel: its width over its height */
    ClimgProjection projection;
    ClimgMount mount;
    double yaw, pitch, roll; /* to the right, then up, then clockwise */
    double zoom;             /* multiplies the focal length */
    double fov;              /* across the output, in place of zoom and alpha; 0 is unset */
    double alpha;            /* from 0, only valid pixels, to 1, all of the input; below 0 is unset */
    double output_matrix[9]; /* the view's camera matrix in output pixels; zeros are unset */
    double homography[9];    /* from the view to the output; zeros are unset */
} ClimgViewParams;

/* clang-format off */
#define CLIMG_VIEW_PARAMS_INIT {sizeof(ClimgViewParams), {0, 0}, {0, 0}, 1, 1, CLIMG_PROJECTION_PLANE, \
    CLIMG_MOUNT_WALL, 0, 0, 0, 1, 0, -1, {0, 0}, {0, 0}}
/* clang-format on */

/* Fits the calibration to the input's size, and writes the view that climg_undistort() draws. */
CLIMG_API bool climg_calibration_view(const ClimgCalibration *calibration, ClimgLensView *view,
                                      const ClimgViewParams *params, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgCalibration, climg_calibration_unref)

G_END_DECLS
