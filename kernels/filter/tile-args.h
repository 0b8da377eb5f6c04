#pragma once

#include "common/args.h"

#ifndef __OPENCL_VERSION__
typedef guint8 stored; /* in a kernel, the type of the source's samples */
#endif

/* What lies around the source, and where the output lies in it. */
typedef struct {
    stored constants[4 * sizeof(guint64) / sizeof(stored)]; /* a pixel, for a constant border */
    int x, y;                                               /* the source's pixel under the output's first */
    int rule, padding;
} Surroundings;
