#pragma once

#include "compose/canvas-args.h"

/* Of the light and the dark squares, which for a plain colour are alike. */
typedef struct {
    Color colors[2];
} Checker;

#define CHECKER_SIDE 8
