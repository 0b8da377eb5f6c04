/* Checks a ClimgLensView, and makes the kernels' argument from it. */
#pragma once

#include "core/params.h"
#include "lens/lens-args.h"
#include "math/matrix.h"
#include <climg/lens.h>

/* Also gives the inverses of the view's output matrix and rotation. */
bool climg_check_lens_view(const ClimgLensView *view, ClimgMatrix *to_view, ClimgMatrix *to_camera,
                           GError **error);

/* Checks the view, which is for pixels of `output`. */
bool climg_lens_arg(ClimgLensArg *arg, const ClimgLensView *view, const ClimgImage *output, GError **error);

bool climg_invert_named(const double numbers[9], const char *name, ClimgMatrix *inverse, GError **error);
