#pragma once

#include "common/args.h"

/* The part of each image that shows is base + slope * (the other's alpha). */
typedef struct {
    float source_base, source_slope, backdrop_base, backdrop_slope;
    float full_scale;
} Shares;
