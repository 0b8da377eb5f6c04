#pragma once

#include "common/args.h"

#define MOST_REGIONS 336 /* in a launch: what a table holds */

typedef struct {
    guint16 left, top, right, bottom; /* inside the picture */
    guint8 columns, rows;             /* of cells */
    guint16 is_masked;
} RedactRegion;

typedef struct {
    float colors[4]; /* for a fill: the channels of each plane in turn, as in a cell */
    int count;
    int method; /* a ClimgRedactMethod */
    RedactRegion regions[MOST_REGIONS];
} RedactBatch;
