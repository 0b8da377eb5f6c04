/* A camera as a calibration describes it, before it is fitted to a picture. */
#pragma once

#include "math/lens.h"

typedef struct {
    ClimgLensModel model;
    double distortion[LENS_COEFFICIENTS];
    ClimgMatrix matrix, rotation, output; /* K, R and the left three columns of P */
} ClimgCamera;

typedef enum {
    CLIMG_PAIR_NONE,
    CLIMG_PAIR_RECTIFIED, /* both cameras have their R and P */
    CLIMG_PAIR_POSED,     /* R and P are to be worked out from the pose */
} ClimgPairState;

/* The other camera of a stereo pair. */
typedef struct {
    ClimgPairState state;
    ClimgCamera partner;
    bool partner_is_first;
    ClimgMatrix rotation; /* with the translation, from the first camera's axes to the second's */
    double translation[3];
    bool crops; /* its tool rectifies with an alpha of 0 */
} ClimgStereoPair;

/* A camera at one size of picture. Sizes are width and height, and zeros where they are unknown. */
typedef struct {
    ClimgCamera camera;
    ClimgStereoPair pair;
    int size[2];
    bool size_is_guessed; /* from a key that is not known to be the size */
    int view_size[2];     /* that P is for */
    int window_origin[2], window_size[2], binning[2];
} ClimgCameraMode;

/* Where pixel centres go when a picture is stretched. */
static inline ClimgMatrix climg_matrix_resizing(double across, double down)
{
    return climg_matrix_scaling(across, (across - 1) / 2, down, (down - 1) / 2);
}

/* How far the principal point is from the middle of a picture, as a share of its side: 0.5 is on its edge. */
static inline double climg_camera_off_centre(const ClimgCamera *camera, double width, double height)
{
    return fmax(fabs((camera->matrix.m[0][2] + 0.5) / width - 0.5),
                fabs((camera->matrix.m[1][2] + 0.5) / height - 0.5));
}

/* A view of the camera through its R, with a unit focal length. */
static inline ClimgLensView climg_camera_unit_view(const ClimgCamera *camera, ClimgProjection projection)
{
    ClimgLensView view = CLIMG_LENS_VIEW_INIT;
    view.model = camera->model;
    view.projection = projection;
    memcpy(view.camera_matrix, camera->matrix.m, sizeof view.camera_matrix);
    memcpy(view.distortion, camera->distortion, sizeof view.distortion);
    memcpy(view.rotation, camera->rotation.m, sizeof view.rotation);
    return view;
}
