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

#define BOX_WORDS 4
#define MOST_BOXES (32 * BOX_WORDS)
#define BOX_BANDS 32

/* The picture is cut into bands across and down, each of 2 ^ `band_shift` pixels. A band has a bit for each
 * box that reaches into it, so a tile looks only at the boxes that are near. */
typedef struct {
    guint32 bands[2][BOX_BANDS][BOX_WORDS];
    int band_shift[2];
    BoxArg boxes[MOST_BOXES];
} BoxTable;
