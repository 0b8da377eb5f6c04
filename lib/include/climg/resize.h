#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

typedef struct {
    gsize size;
    ClimgInterpolation interpolation;
    /* The part of the source that fills the destination, counted from the corner of the first pixel. It may
     * be fractional and may pass the edges, and filters read the pixels around it. A width or height of 0 is
     * the source's. */
    double source_x, source_y, source_width, source_height;
} ClimgResizeParams;

#define CLIMG_RESIZE_PARAMS_INIT                                          \
    {                                                                     \
        sizeof(ClimgResizeParams), CLIMG_INTERPOLATION_LINEAR, 0, 0, 0, 0 \
    }

/* Scales between images of one type on cv::resize's grid, with edges replicated. Nearest is
 * cv::INTER_NEAREST_EXACT. Area, Lanczos and auto widen their filters when they shrink. A NaN or infinity in
 * a 32F image may reach outputs in which its weight is 0. */
CLIMG_API bool climg_resize(const ClimgImage *src, const ClimgImage *dst, const ClimgResizeParams *params,
                            GError **error);

/* The picture fills `box`, with bars of `border_color` around it, or all of `dst` if that is NULL. */
CLIMG_API bool climg_resize_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgRegion *box,
                                  guint32 border_color, const ClimgResizeParams *params, GError **error);

/* The largest centred box in `width` by `height` whose width over its height is nearest to `aspect`. It is
 * never empty, and an odd pixel goes to the bar on the right or at the bottom. */
CLIMG_API ClimgRegion climg_letterbox(double aspect, int width, int height);

G_END_DECLS
