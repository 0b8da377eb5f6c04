/* The parts of a camera, each read from its keys. */
#pragma once

#include "io/calibration/cameras.h"
#include "math/camera.h"

static inline const ClimgKey *climg_camera_key(const ClimgCameraKeys *camera, ClimgKeyMeaning meaning)
{
    return climg_keys_find(camera->keys, camera->scope, meaning);
}

/* The model that the keys name, or CLIMG_LENS_AUTO. `given` overrides one that is supported. */
bool climg_read_lens_model(const ClimgCameraKeys *keys, ClimgLensModel given, ClimgLensModel *model,
                           GError **error);

/* Refuses, by its key, whatever would change the picture in a way that is not supported. */
bool climg_check_supported(const ClimgCameraKeys *keys, GError **error);

/* The camera matrix and the distortion. */
bool climg_read_intrinsics(const ClimgCameraKeys *keys, ClimgLensModel given, ClimgCamera *camera,
                           GError **error);

/* The sizes, the window and the binning of a mode whose camera has been read. */
bool climg_read_sizes(const ClimgCameraKeys *keys, ClimgCameraMode *mode, GError **error);

/* The name that a ZED section gives its mode, such as "hd"; NULL for any other camera. */
const char *climg_named_mode(const ClimgCameraKeys *keys);

/* R and P, or the pose of a pair. `extrinsics` are the keys of a second file, or NULL. `partner` is NULL
 * unless the mode's partner has been read. */
bool climg_read_rectification(const ClimgCameraKeys *keys, const ClimgCameraKeys *partner,
                              const ClimgKeys *extrinsics, ClimgCameraMode *mode, GError **error);
