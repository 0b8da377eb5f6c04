#pragma once

#define PADDED_TAPS 72

/* A tile starts a multiple of this many pixels before its first output, which keeps loads aligned. */
#define LEAD_STEP 4

typedef struct {
    float across[PADDED_TAPS], down[PADDED_TAPS];
} SeparableWeights;
