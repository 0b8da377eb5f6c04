/* Runs a kernel made from kernels/geometry/stretch.h. */
#pragma once

#include "common/shrink-args.h"
#include "core/launch.h"
#include <climg/warp.h>

typedef struct {
    ClimgArg arg; /* the kernel's `axis` */
    int taps;
    double scale; /* source pixels to an output pixel */
} ClimgStretchAxis;

typedef struct {
    const ClimgSource *source;
    ClimgInterpolation interpolation; /* for the kernels that ask */
    ClimgStretchAxis across, down;
    int alpha; /* the channel to weight colours by, or NO_ALPHA */
} ClimgStretch;

/* Whether the taps are few enough. Four always are. */
bool climg_can_stretch(const ClimgImage *dst, const ClimgStretch *stretch);

/* The images have passed climg_check_same_type(). */
bool climg_stretch(const ClimgImage *src, const ClimgImage *dst, const ClimgStretch *stretch, GError **error);
