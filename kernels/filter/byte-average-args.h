#pragma once

#include "common/args.h"

#define MOST_CPU_RADIUS 31
#define MOST_GPU_RADIUS 4

typedef struct {
    guint16 weights[MOST_CPU_RADIUS + 1]; /* in units of 2^-16: the centre's, then each pair's together */
    int radius;
} AxisWeights;

typedef struct {
    AxisWeights across, down;
    int rounding;
} SymmetricWeights;

typedef struct {
    /* For each place in a quad: the bytes that weigh the quad before, its own and the next. */
    guint32 across[4][3];
    float down[2 * MOST_GPU_RADIUS + 1];
    float start; /* makes a whole sum 2^15 + 1/2 + the average, whose second byte is then the result */
} ByteWeights;

/* A dot product that is added to this float's bits is a float itself, in 1024ths. */
#define ACROSS_BIAS 0x1p13f
