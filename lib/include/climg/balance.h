#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MIN_GAMMA 0.01
#define CLIMG_MAX_GAMMA 10

/* With the ranges and the meanings of GStreamer's videobalance and gamma elements. */
typedef struct {
    gsize size;
    double brightness; /* -1 to 1 of full scale, added to luma */
    double contrast;   /* 0 to 2: scales luma about level 16 of 256 */
    double saturation; /* 0 to 2 */
    double hue;        /* -1 to 1, in half turns */
    double gamma;      /* comes last, and raises luma over full scale to the power 1 / gamma */
} ClimgBalanceParams;

#define CLIMG_BALANCE_PARAMS_INIT                 \
    {                                             \
        sizeof(ClimgBalanceParams), 0, 1, 1, 0, 1 \
    }

/* Adjusts colours between frames of one size, layout and depth, and keeps alpha. Gray is seen as luma, and
 * RGB as limited-range BT.601 YUV. */
CLIMG_API bool climg_balance_frame(const ClimgFrame *src, const ClimgFrame *dst,
                                   const ClimgBalanceParams *params, GError **error);

G_END_DECLS
