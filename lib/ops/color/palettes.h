#pragma once

#include <climg/colorize.h>

/* Evenly spaced colours, as 0xRRGGBB, with straight lines between them. */
typedef struct {
    const guint32 *stops;
    int count;
} ClimgGradient;

ClimgGradient climg_palette_gradient(ClimgPalette palette);
