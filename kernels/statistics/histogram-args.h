/* ClimgSample is the image's own type in a kernel, and a union on the host. */
#pragma once

#include "common/args.h"

#define BYTE_VALUES 256
#define BIN_FRACTION_BITS 40

/* Which bin a sample falls in, and which bins a launch counts. */
typedef struct {
    guint64 scale, offset; /* for integer samples, in fixed point */
    float float_scale;
    ClimgSample first, last;
    int bins;
    int first_counter, counters, copy_bits; /* of one channel, in this launch */
} Binning;
