#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_BLUR_SIZE 2047
#define CLIMG_MAX_EDGE_PRESERVING_SIZE 255 /* for a median or a bilateral blur */

typedef enum {
    CLIMG_BLUR_GAUSSIAN,
    CLIMG_BLUR_BOX,
    CLIMG_BLUR_MEDIAN,    /* cv::medianBlur, given the replicate border; 3x3, 5x5 or 7x7 only in 32F */
    CLIMG_BLUR_BILATERAL, /* cv::bilateralFilter, over the circle or ellipse that fits the kernel */
} ClimgBlurMethod;

typedef struct {
    gsize size;
    ClimgBlurMethod method;
    ClimgBorder border;
    /* Only a box may have an even size, and is anchored at size / 2. A width of 0 is round(6 sigma + 1)
     * made odd, or 5 when sigma is 0 too. A height of 0 is the width, or follows from sigma_y when the width
     * is 0 too. */
    int kernel_width, kernel_height;
    /* A sigma of 0 gives the weights of cv::getGaussianKernel. A sigma_y of 0 is sigma. */
    double sigma, sigma_y;
    double border_value[4];
    /* For a plane that is subsampled along an axis. Sigma is halved there, and the radius halved and rounded
     * up, so that the blur covers the same part of the picture. */
    bool subsampled_x, subsampled_y;
    /* For a bilateral blur. A sigma_color is in levels, and 0 is a tenth of full scale. Two pixels differ in
     * colour by the sum of the differences in color_channels, which has a bit for each channel. With no bit
     * set, every channel is blurred on its own. */
    double sigma_color;
    guint32 color_channels;
} ClimgBlurParams;

#define CLIMG_BLUR_PARAMS_INIT                                                                            \
    {                                                                                                     \
        sizeof(ClimgBlurParams), CLIMG_BLUR_GAUSSIAN, CLIMG_BORDER_REFLECT_101, 0, 0, 0, 0, {0, 0, 0, 0}, \
            false, false, 0, 15                                                                           \
    }

/* Blurs between images of one size and type. Above 63 wide the cost of a Gaussian or a box stops growing,
 * because sums are carried from pixel to pixel; a NaN or infinity in a 32F image then spreads further than
 * the kernel reaches. */
CLIMG_API bool climg_blur(const ClimgImage *src, const ClimgImage *dst, const ClimgBlurParams *params,
                          GError **error);

CLIMG_API bool climg_blur_frame(const ClimgFrame *src, const ClimgFrame *dst, guint32 border_color,
                                const ClimgBlurParams *params, GError **error);

G_END_DECLS
