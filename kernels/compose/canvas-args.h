/* The frame that is drawn on. */
#pragma once

#include "common/args.h"

/* What a frame's fourth component is. */
enum {
    ALPHA_IGNORED,
    ALPHA_STRAIGHT,
    ALPHA_PREMULTIPLIED,
};

/* A value for each of R, G, B or Y, U, V, and alpha. */
typedef struct {
    float component[4];
} Color;

/* The right and bottom edges lie outside it. */
typedef struct {
    int left, top, right, bottom;
} Area;
