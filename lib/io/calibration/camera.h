/* The checks that hold for a camera's numbers, wherever they came from. Errors call them `name`. */
#pragma once

#include "core/error.h"
#include "math/camera.h"

/* Starts a perfect pinhole with no rectification. */
bool climg_camera_init(ClimgCamera *camera, ClimgMatrix matrix, const char *name, GError **error);

/* The coefficients are in the model's order. */
bool climg_camera_set_lens(ClimgCamera *camera, ClimgLensModel model, const double *coefficients, int count,
                           const char *name, GError **error);

/* Tools write zeros or worse where they have no R or P, so these pass over what makes no sense, and say so.
 */
bool climg_camera_offer_rotation(ClimgCamera *camera, ClimgMatrix rotation);
bool climg_camera_offer_projection(ClimgCamera *camera, ClimgMatrix projection);
