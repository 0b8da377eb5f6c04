#pragma once

/* That of the default sigma. Kernels are unrolled for it, and a smaller one is padded with zeros. */
#define USUAL_RADIUS 3

typedef struct {
    float amount, threshold;
} UnsharpMask;

/* From the centre outwards. */
typedef struct {
    float weights[USUAL_RADIUS + 1];
} SmallGaussian;
