#pragma once

#include "common/args.h"

#define AXIS_FRACTION_BITS 40
#define LANCZOS_LOBES 4
#define CUBIC_LOBES 2

/* Output i has its footprint from `start` + i * `step`, in fixed point and counted so that the whole part is
 * the first tap. */
typedef struct {
    gint64 start, step;
    float inverse_stretch; /* of the filter */
    int taps;
    /* For CLIMG_INTERPOLATION_AUTO: the footprint's radius, and how much of the filter is cubic and not
     * linear. */
    float radius, cubic_share;
} ResizeAxis;
