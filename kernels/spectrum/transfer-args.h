#pragma once

#include "common/args.h"

/* What climg_transfer() finds beyond the source. */
typedef enum {
    CLIMG_BEYOND_ZEROS,
    CLIMG_BEYOND_SYMMETRIC,      /* the other half of a real signal's spectrum */
    CLIMG_BEYOND_SYMMETRIC_ROWS, /* the same, where each row is a spectrum */
} ClimgBeyond;
