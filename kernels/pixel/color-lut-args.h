#pragma once

/* An input of v falls on entry v * scale + offset. Entries lie in one row, with red changing fastest. */
typedef struct {
    float scale[3], offset[3];
    int size;
} LutAxes;

/* Of each of R, G and B in a compact entry. */
#define COMPACT_BITS 10

/* The entries that stand for 0 and for full scale, in each of R, G and B. */
typedef struct {
    float black[3], white[3];
} LutLimits;
