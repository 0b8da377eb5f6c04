#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

typedef struct {
    gsize size;
    /* In either order. Edges start above the greater, and are followed while they stay above the lesser. */
    double threshold1, threshold2;
    int aperture_size; /* of the Sobel operator: 3, 5 or 7 */
    bool l2_gradient;  /* measures the gradient by its length, rather than by |dx| + |dy| */
} ClimgCannyParams;

#define CLIMG_CANNY_PARAMS_INIT                     \
    {                                               \
        sizeof(ClimgCannyParams), 50, 150, 3, false \
    }

/* cv::Canny between 8UC1 images of one size: edges are 255, and the rest 0. A weak edge is followed for any
 * length, and the host waits for none of it. */
CLIMG_API bool climg_canny(const ClimgImage *src, const ClimgImage *dst, const ClimgCannyParams *params,
                           GError **error);

/* On luma, with neutral chroma. */
CLIMG_API bool climg_canny_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgCannyParams *params,
                                 GError **error);

G_END_DECLS
