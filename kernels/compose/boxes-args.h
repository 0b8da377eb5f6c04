#pragma once

#include "compose/canvas-args.h"

/* An Area inside a picture. */
typedef struct {
    guint16 left, top, right, bottom;
} SmallArea;

/* In pixels of the picture. */
typedef struct {
    SmallArea outline, hole, plate;
    guint16 label_x, label_y; /* of the plate's corner, in the image of labels */
    guint16 color[4];         /* the canvas's samples and then alpha, with full scale at 65535 */
    guint32 has_white_text;
} BoxArg;
