#pragma once

#include "common/args.h"

/* Neighbouring pixels down a column of a window. Any weights follow it. */
typedef struct {
    guint16 x, y, length, padding;
} ClimgStrip;
