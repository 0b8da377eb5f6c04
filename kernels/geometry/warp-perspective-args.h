#pragma once

#include "common/border-args.h"

/* One row of the output-to-input matrix, scaled to fill its integers. */
typedef struct {
    gint64 across, down, offset;
} HomographyRow;

typedef struct {
    HomographyRow to_x, to_y, to_w;
    float least_w; /* where w is not above this, the output is border */
    float aspect;  /* of the plane's samples */
    ClimgBorderArg edge;
} WarpPerspectiveArgs;
