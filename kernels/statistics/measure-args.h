/* ClimgSample and ClimgTotal are the image's own types in a kernel, and unions on the host. */
#pragma once

#include "common/args.h"

#ifndef __OPENCL_VERSION__
typedef union {
    gint64 whole;
    struct {
        float low, high;
    };
} ClimgTotal;
#endif

/* One channel of a tile. */
typedef struct {
    ClimgTotal sum, magnitude, squares;
    ClimgSample min, max;
} TileRecord;
