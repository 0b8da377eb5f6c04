/* Where a frame keeps its components, and how they become colours. */
#pragma once

#include "common/args.h"

/* A component's plane and channel, in four bits. */
#define PLACE(plane, channel) ((plane)*4 + (channel))
#define NO_PLACE 15

/* Where a plane's samples lie along one axis of the picture. */
enum {
    ON_EVERY_PIXEL,
    ON_EVEN_PIXELS,
    BETWEEN_PAIRS,
};

/* A layout as one constant: the places of R, G, B or Y, U, V and then alpha, and where chroma lies. */
#define LAYOUT_PLACE(layout, component) ((layout) >> 4 * (component)&15)
#define LAYOUT_SITING_SHIFT(axis) (16 + 2 * (axis))
#define LAYOUT_SITING(layout, axis) ((layout) >> LAYOUT_SITING_SHIFT(axis) & 3)

/* out = factors in + offset, on the four components. */
typedef struct {
    float factors[4][4], offset[4];
} ColorMatrix;

/* In the constant that says which factors are not zero. */
#define TERM_BIT(row, column) (1 << (4 * (row) + (column)))

/* From the source's samples to what a kernel works on, and from that to the target's samples. */
typedef struct {
    ColorMatrix decode, encode;
} FrameColors;
