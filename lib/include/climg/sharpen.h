#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_SHARPEN_SIGMA 10
#define CLIMG_MAX_SHARPEN_AMOUNT 20

/* A sample's detail is what it has over climg_blur() with this sigma and a reflect-101 border. */
typedef struct {
    gsize size;
    double sigma;     /* in pixels */
    double amount;    /* how many times the detail is added */
    double threshold; /* in the frame's own levels; a sample with less detail is left as it is */
} ClimgSharpenParams;

#define CLIMG_SHARPEN_PARAMS_INIT           \
    {                                       \
        sizeof(ClimgSharpenParams), 1, 1, 0 \
    }

/* An unsharp mask on luma, or on R, G and B. Chroma and alpha are kept. */
CLIMG_API bool climg_sharpen_frame(const ClimgFrame *src, const ClimgFrame *dst,
                                   const ClimgSharpenParams *params, GError **error);

G_END_DECLS
