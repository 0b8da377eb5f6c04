/* Checks and conversions of the parameters that many operations have. */
#pragma once

#include "common/border-args.h"
#include "core/image.h"

/* Copies the caller's struct, which may be an older and shorter one, over the defaults in `params`. */
bool climg_take_params(void *params, const void *given, GError **error);

/* `last` is the enumeration's highest value. */
bool climg_check_enum(int value, int last, const char *name, GError **error);
bool climg_check_range(double value, double lowest, double highest, const char *name, GError **error);
bool climg_check_finite(const double *values, int count, const char *name, GError **error);

/* The values are saturated to the image's depth. */
bool climg_border_arg(ClimgBorderArg *arg, ClimgBorder rule, const double value[4], const ClimgImage *image,
                      GError **error);
