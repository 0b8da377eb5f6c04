#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* What a sample becomes if it is above the threshold, and what otherwise. */
typedef enum {
    CLIMG_THRESHOLD_BINARY,      /* max_value, or 0 */
    CLIMG_THRESHOLD_BINARY_INV,  /* 0, or max_value */
    CLIMG_THRESHOLD_TRUNC,       /* the threshold, or itself */
    CLIMG_THRESHOLD_TO_ZERO,     /* itself, or 0 */
    CLIMG_THRESHOLD_TO_ZERO_INV, /* 0, or itself */
} ClimgThresholdType;

typedef struct {
    gsize size;
    ClimgThresholdType type;
    bool otsu;             /* each channel's threshold is that of climg_otsu_threshold(), not the given one */
    guint32 kept_channels; /* bit c copies channel c, as for alpha */
} ClimgThresholdParams;

#define CLIMG_THRESHOLD_PARAMS_INIT                                    \
    {                                                                  \
        sizeof(ClimgThresholdParams), CLIMG_THRESHOLD_BINARY, false, 0 \
    }

/* cv::threshold, between images of one size and type. In integer depths the threshold is rounded down, and
 * max_value is rounded and saturated. */
CLIMG_API bool climg_threshold(const ClimgImage *src, const ClimgImage *dst, double threshold,
                               double max_value, const ClimgThresholdParams *params, GError **error);

/* The lowest threshold that best splits each channel of an unsigned image in two, or 0 for a flat one.
 * `thresholds` is one 32F pixel, with the channels of `src`. */
CLIMG_API bool climg_otsu_threshold(const ClimgImage *src, const ClimgImage *thresholds, GError **error);

/* On R, G and B, or luma, with neutral chroma. */
CLIMG_API bool climg_threshold_frame(const ClimgFrame *src, const ClimgFrame *dst, double threshold,
                                     double max_value, const ClimgThresholdParams *params, GError **error);

G_END_DECLS
