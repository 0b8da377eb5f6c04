#pragma once

#include "common/frame-args.h"

typedef struct {
    guint64 first, step; /* the position in the frame of the tensor's pixels, in 32.32 */
    guint16 start, end;  /* the part of the tensor that the picture fills */
    guint16 low, high;   /* the first and the last pixel of the frame that it is made from */
} TensorAxis;

typedef struct {
    TensorAxis across, down;
} TensorSlot;

typedef struct {
    ColorMatrix to_rgb;        /* gives 0..1 */
    float scale[3], offset[3]; /* these and the bars are in the tensor's order */
    float bars[3];
    int blue_first;
} TensorColors;

#define GRAY_OF(red, green, blue) (0.299f * (red) + 0.587f * (green) + 0.114f * (blue))
