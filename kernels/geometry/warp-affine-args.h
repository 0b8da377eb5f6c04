#pragma once

#include "common/border-args.h"

/* One row of the output-to-input matrix. */
typedef struct {
    guint64 fixed[3]; /* 32.32, modulo 2^64: right wherever the coordinate is near */
    float rough[3];   /* enough to tell where it is not */
    int reaches_far;
} AffineRow;

/* Within a tile's patch, coordinates fit a word with this many bits of fraction. */
#define PATCH_FRACTION_BITS 23

typedef struct {
    int across, down; /* steps */
    int lead;         /* from the tile's least coordinate to that of its first pixel */
    int pixels;
} PatchAxis;

typedef struct {
    AffineRow to_x, to_y;
    PatchAxis patch_x, patch_y;
    int patch_chunks; /* across a patch; with none, every tile reads the source where it is */
    ClimgBorderArg edge;
} WarpAffineArgs;
