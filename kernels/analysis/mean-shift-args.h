#pragma once

#include "common/args.h"

typedef struct {
    int spatial_radius;
    int squared_color_radius;
    int iterations;
    int epsilon;
} ModeSearch;
