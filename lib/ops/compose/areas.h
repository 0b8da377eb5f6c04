/* Rectangles of a picture, and what others leave of them. */
#pragma once

#include "compose/canvas-args.h"
#include <climg/frame.h>

static inline bool climg_area_is_empty(Area area)
{
    return area.left >= area.right || area.top >= area.bottom;
}

static inline Area climg_area_intersect(Area a, Area b)
{
    return (Area){MAX(a.left, b.left), MAX(a.top, b.top), MIN(a.right, b.right), MIN(a.bottom, b.bottom)};
}

/* The part of `box`, less `inset` pixels on each side, that lies in `picture`. Zeros if there is none. */
Area climg_area_of(ClimgRegion box, int inset, Area picture);

/* The nearest areas whose edges are multiples of a step. The area has no negative edge. */
Area climg_area_grow(Area area, const int step[2]);
Area climg_area_shrink(Area area, const int step[2]);

/* The samples of a grid that the area's pixels belong to. */
Area climg_area_on_grid(Area area, ClimgGrid grid);

/* The bounds of what `covers` leave of `area`. */
Area climg_area_uncovered(Area area, const Area *covers, int count);
