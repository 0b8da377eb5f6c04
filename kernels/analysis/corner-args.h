#pragma once

#include "common/args.h"

typedef struct {
    int method; /* a ClimgCornerMethod */
    float k, scale;
} Scoring;

/* A peak's bin is the bits of its float, shifted by this: eight bins to an octave. */
#define BIN_SHIFT 20
#define BINS (1 << (31 - BIN_SHIFT))

typedef struct {
    int counts[BINS];
    int highest; /* the bits of the greatest pixel, peak or not */
    int listed;
} PeakTally;
