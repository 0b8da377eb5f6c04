/* Single points through a lens view, on the host. Pixel centres are on integers. */
#pragma once

#include "math/lens.h"

typedef struct {
    ClimgLens lens;
    ClimgProjection projection;
    ClimgMatrix to_output, from_output, to_view, to_camera, to_picture, from_picture;
    double reach;
} ClimgLensPoints;

/* The view must be valid. */
ClimgLensPoints climg_lens_points(const ClimgLensView *view);

/* Each replaces the point, and returns false if the view does not see it. */
bool climg_lens_point_to_input(const ClimgLensPoints *points, double point[2]);
bool climg_lens_point_to_output(const ClimgLensPoints *points, double point[2]);

/* The same, but a point that lies beyond the lens's reach, or more than `widest` radians from its axis, is
 * first brought in to there. */
bool climg_lens_nearest_point_to_output(const ClimgLensPoints *points, double widest, double point[2]);
