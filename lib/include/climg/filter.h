#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_FILTER_SIZE 2047

typedef struct {
    gsize size;
    int anchor_x, anchor_y; /* the weight that lies on the output's pixel; -1 is size / 2 */
    double delta;           /* is added before the result is rounded and saturated */
    ClimgBorder border;
    double border_value[4];
    /* The pixel of `src` under the first of `dst`, which may be the smaller. A part of an image is thus
     * filtered with the real pixels around it. To isolate the part, pass a view of it as `src` instead. */
    int origin_x, origin_y;
    guint32 kept_channels; /* bit c copies channel c from the source, as for alpha */
} ClimgFilterParams;

#define CLIMG_FILTER_PARAMS_INIT                                                              \
    {                                                                                         \
        sizeof(ClimgFilterParams), -1, -1, 0, CLIMG_BORDER_REFLECT_101, {0, 0, 0, 0}, 0, 0, 0 \
    }

/* Correlates with `width` by `height` weights, given by row, as cv::filter2D. The images have one channel
 * count and any two depths. Where the device has doubles `dst` may be 64F, and `src` may then be. */
CLIMG_API bool climg_filter_2d(const ClimgImage *src, const ClimgImage *dst, const double *weights, int width,
                               int height, const ClimgFilterParams *params, GError **error);

/* The same, for the weights across[x] * down[y], as cv::sepFilter2D. It keeps no channels. */
CLIMG_API bool climg_filter_separable(const ClimgImage *src, const ClimgImage *dst, const double *across,
                                      int width, const double *down, int height,
                                      const ClimgFilterParams *params, GError **error);

/* On R, G and B, or luma. Chroma is kept. */
CLIMG_API bool climg_filter_2d_frame(const ClimgFrame *src, const ClimgFrame *dst, const double *weights,
                                     int width, int height, guint32 border_color,
                                     const ClimgFilterParams *params, GError **error);

G_END_DECLS
