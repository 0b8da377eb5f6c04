#pragma once

#include "common/frame-args.h"
#include "compose/canvas-args.h"

/* A launch reads this many planes, of as many layers as they make. */
#define LAYER_IMAGES 6
#define POSITION_BITS 32

/* Where a canvas's samples lie along one axis of a layer's plane, and the filter that makes them: a tent that
 * gives way to Catmull and Rom's cubic as the picture shrinks. */
typedef struct {
    gint64 start, step; /* in fixed point, from the first sample of the area */
    float radius, inverse_tent, inverse_stretch, cubic_share;
    int taps; /* 1 if the samples coincide */
    int unused;
} LayerAxis;

/* A layer, for the canvas's planes on one grid. */
typedef struct {
    LayerAxis axes[2][2]; /* of its first plane and of its others; across and down */
    ColorMatrix
        matrix; /* to the canvas's samples, or to R, G and B if their light differs; alpha is from 0 to 1 */
    Color black;
    Area area;
    float edges[4]; /* the coverage of the area's outermost samples, in the order of its fields */
    int blend;
    int replaces;  /* it is opaque */
    int strip;     /* the width of its tiles */
    int first_row; /* of the launch's tiles */
} GridLayer;

/* Both grids share one, which halves the tables that a wall keeps on the device. */
typedef struct {
    GridLayer grids[2][LAYER_IMAGES];
    ColorMatrix encoding; /* from R, G and B */
    Color black;
} LayerTable;
