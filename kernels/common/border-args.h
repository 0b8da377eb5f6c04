#pragma once

#include "common/args.h"

typedef struct {
    float value[4];
    int rule; /* a ClimgBorder */
} ClimgBorderArg;
