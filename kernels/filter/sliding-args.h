#pragma once

#include "common/args.h"

#define CLIMG_MAX_HARMONICS 7

/* A filter's weights, as a constant and the amplitudes of cosines. */
typedef struct {
    float amplitude[CLIMG_MAX_HARMONICS + 1];
    int taps, anchor;
} CosineSeries;
