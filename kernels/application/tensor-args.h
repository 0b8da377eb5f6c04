#pragma once

#include "common/frame-args.h"

typedef struct {
    guint64 first, step; /* the position in the frame of the tensor's pixels, in 32.32 */
    int start, end;      /* the part of the tensor that the picture fills */
} TensorAxis;

typedef struct {
    ColorMatrix to_rgb;        /* gives 0..1 */
    float scale[3], offset[3]; /* these and the bars are in the tensor's order */
    float bars[3];
    int blue_first;
} TensorColors;
