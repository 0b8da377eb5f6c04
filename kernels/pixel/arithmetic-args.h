#pragma once

#include "common/args.h"
#include <climg/arithmetic.h>

/* An operation beyond the public ones: a * scale + b. */
#define SCALE_AND_ADD (CLIMG_ARITHMETIC_EXP + 1)

typedef struct {
    float scale, weight;
} Factors;
