#pragma once

#include "core/error.h"
#include "math/camera.h"
#include <climg/calibration.h>

/* The camera, and its partner, in the pixels of a picture whose pixels have the shape `aspect`. The result's
 * size and view size are both known. */
bool climg_calibration_fit(const ClimgCalibration *calibration, const int size[2], double aspect,
                           ClimgCameraMode *fitted, GError **error);
