/* A shift, a turn and a scale, as the map z -> factor z + shift of the complex plane. */
#pragma once

#include <complex.h>

typedef struct {
    double complex factor, shift;
} ClimgSimilarity;

#define CLIMG_NO_MOTION ((ClimgSimilarity){1, 0})

static inline ClimgSimilarity climg_similarity_then(ClimgSimilarity first, ClimgSimilarity second)
{
    return (ClimgSimilarity){second.factor * first.factor, second.factor * first.shift + second.shift};
}

static inline ClimgSimilarity climg_similarity_inverse(ClimgSimilarity map)
{
    const double complex factor = 1 / map.factor;
    return (ClimgSimilarity){factor, -factor * map.shift};
}
