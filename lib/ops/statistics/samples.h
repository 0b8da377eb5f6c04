/* The host's side of kernels/statistics/samples.h. */
#pragma once

#include "core/image.h"

#define CLIMG_FLOATS_DEFINE(src)                  \
    {                                             \
        "FLOATS", (src)->depth == CLIMG_DEPTH_32F \
    }

/* The samples of as many whole pixels as a GPU loads at once. */
static inline int climg_samples_per_load(const ClimgImage *image)
{
    return (image->channels == 3 ? 12 : 16) / climg_depth_info(image->depth)->bytes;
}
