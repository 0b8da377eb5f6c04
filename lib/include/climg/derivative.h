#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* In place of an aperture: Scharr's 3x3 operator, whose orders add up to 1. */
#define CLIMG_APERTURE_SCHARR (-1)

/* A result is derivative * scale + delta, rounded and saturated to the depth of `dst`. That may be any depth:
 * 16S or 32F keeps the sign. The images have one size and channel count. */
typedef struct {
    gsize size;
    double scale, delta;
    bool absolute; /* drops the sign, after delta is added */
    ClimgBorder border;
    double border_value[4];
    guint32 kept_channels; /* bit c copies channel c from the source, as for alpha */
} ClimgDerivativeParams;

#define CLIMG_DERIVATIVE_PARAMS_INIT                                                          \
    {                                                                                         \
        sizeof(ClimgDerivativeParams), 1, 0, false, CLIMG_BORDER_REFLECT_101, {0, 0, 0, 0}, 0 \
    }

/* cv::Sobel and cv::Scharr. The aperture is 3, 5 or 7, or 1 for three taps with no smoothing. The orders are
 * less than the number of taps, and not both 0. */
CLIMG_API bool climg_sobel(const ClimgImage *src, const ClimgImage *dst, int x_order, int y_order,
                           int aperture_size, const ClimgDerivativeParams *params, GError **error);

/* The length of the two first derivatives that climg_sobel() gives. */
CLIMG_API bool climg_gradient_magnitude(const ClimgImage *src, const ClimgImage *dst, int aperture_size,
                                        const ClimgDerivativeParams *params, GError **error);

/* cv::Laplacian: the sum of the two second derivatives, with an aperture of 1, 3, 5 or 7. */
CLIMG_API bool climg_laplacian(const ClimgImage *src, const ClimgImage *dst, int aperture_size,
                               const ClimgDerivativeParams *params, GError **error);

/* These treat R, G and B, or luma, and make chroma neutral. */
CLIMG_API bool climg_sobel_frame(const ClimgFrame *src, const ClimgFrame *dst, int x_order, int y_order,
                                 int aperture_size, guint32 border_color, const ClimgDerivativeParams *params,
                                 GError **error);
CLIMG_API bool climg_gradient_magnitude_frame(const ClimgFrame *src, const ClimgFrame *dst, int aperture_size,
                                              guint32 border_color, const ClimgDerivativeParams *params,
                                              GError **error);
CLIMG_API bool climg_laplacian_frame(const ClimgFrame *src, const ClimgFrame *dst, int aperture_size,
                                     guint32 border_color, const ClimgDerivativeParams *params,
                                     GError **error);

G_END_DECLS
