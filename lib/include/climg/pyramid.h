#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* Enough to bring the longest side down to 1. */
#define CLIMG_MAX_PYRAMID_LEVELS 17

/* cv::pyrDown, exact for integers. `dst` has the type of `src`, and half its size rounded either way. */
CLIMG_API bool climg_pyr_down(const ClimgImage *src, const ClimgImage *dst, GError **error);

/* cv::pyrUp, exact for integers. `dst` has the type of `src`, and twice its size give or take one. */
CLIMG_API bool climg_pyr_up(const ClimgImage *src, const ClimgImage *dst, GError **error);

/* levels[0] is the picture. Fills each of the others by climg_pyr_down() from the one before. */
CLIMG_API bool climg_build_pyramid(const ClimgImage *levels, int count, GError **error);

/* The picture at the size of `dst`, sampled linearly from the smallest level that is no smaller. It lies on
 * climg_resize()'s grid whichever level that is, so nothing shifts from one scale to the next. */
CLIMG_API bool climg_pyramid_layer(const ClimgImage *levels, int count, const ClimgImage *dst,
                                   GError **error);

/* Halve or double `levels` times, from 1. */
CLIMG_API bool climg_pyr_down_frame(const ClimgFrame *src, const ClimgFrame *dst, int levels, GError **error);
CLIMG_API bool climg_pyr_up_frame(const ClimgFrame *src, const ClimgFrame *dst, int levels, GError **error);

G_END_DECLS
