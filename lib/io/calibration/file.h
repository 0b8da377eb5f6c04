/* The files of calibration tools, told apart by content. */
#pragma once

#include "core/error.h"
#include <climg/calibration.h>

/* Appends a ClimgCameraMode for each size that the file has for the chosen camera. Errors name the file. */
bool climg_read_camera_modes(GArray *modes, const char *path, const ClimgCalibrationParams *params,
                             GError **error);

/* The same from bytes, with no extrinsics. */
bool climg_parse_camera_modes(GArray *modes, const char *bytes, gsize size,
                              const ClimgCalibrationParams *params, GError **error);
