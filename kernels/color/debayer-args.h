#pragma once

#include "common/frame-args.h"

/* Kernels know red and blue only as the colour that the even rows have beside green, and that of the odd
 * rows. So they are built for two orders, not four. */
enum {
    EVEN_ROWS_COLOR,
    GREEN,
    ODD_ROWS_COLOR,
};

/* A sample of v has the light (v - black) * scale, from 0 to 1. */
typedef struct {
    float black, scale;
} SensorLevels;

typedef struct {
    SensorLevels levels;
    float gains[3];
    ColorMatrix to_rgb;
    float exponent;
} Development;
