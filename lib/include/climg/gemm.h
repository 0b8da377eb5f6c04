#pragma once

#include <climg/image.h>

G_BEGIN_DECLS

typedef struct {
    gsize size;
    double alpha, beta;
    bool transpose_a, transpose_b, transpose_c;
} ClimgGemmParams;

#define CLIMG_GEMM_PARAMS_INIT                             \
    {                                                      \
        sizeof(ClimgGemmParams), 1, 1, false, false, false \
    }

/* cv::gemm: dst = alpha a b + beta c, where each image is a matrix by rows and `c` may be NULL. All have one
 * type: 32F, or 64F where the device has doubles, with one channel for real numbers or two for complex.
 * Needs a build with CLBlast, which the first call loads. */
CLIMG_API bool climg_gemm(const ClimgImage *a, const ClimgImage *b, const ClimgImage *c,
                          const ClimgImage *dst, const ClimgGemmParams *params, GError **error);

G_END_DECLS
