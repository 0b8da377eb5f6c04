#pragma once

#include "common/args.h"

typedef struct {
    float q[4][4];
} Reprojection;
