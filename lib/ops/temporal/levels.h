/* A pyramid that owns its levels. */
#pragma once

#include <climg/pyramid.h>

typedef struct {
    ClimgImage images[CLIMG_MAX_PYRAMID_LEVELS];
    int count;
} ClimgLevels;

/* Adds halves of `picture` until the next would have a side under `least_side`, or there are `most` levels.
 */
bool climg_levels_add_halves(ClimgLevels *levels, const ClimgImage *picture, int least_side, int most,
                             GError **error);
void climg_levels_clear(ClimgLevels *levels);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgLevels, climg_levels_clear)
