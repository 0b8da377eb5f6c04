#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* Porter and Duff's operators. */
typedef enum {
    CLIMG_COMPOSITE_OVER, /* the source, and the backdrop where that lets it through */
    CLIMG_COMPOSITE_IN,   /* the source where the backdrop is */
    CLIMG_COMPOSITE_OUT,  /* the source where the backdrop is not */
    CLIMG_COMPOSITE_ATOP, /* as OVER, but only where the backdrop is */
    CLIMG_COMPOSITE_XOR,  /* each where the other is not */
    CLIMG_COMPOSITE_PLUS, /* their sum */
} ClimgCompositeMode;

typedef struct {
    gsize size;
    ClimgCompositeMode mode;
    /* Whether colours are multiplied by alpha, in the output as in the inputs. If not, a result that is
     * wholly transparent is black. */
    bool premultiplied;
    bool alpha_first; /* as in ARGB; otherwise it is the last channel */
} ClimgCompositeParams;

#define CLIMG_COMPOSITE_PARAMS_INIT                                      \
    {                                                                    \
        sizeof(ClimgCompositeParams), CLIMG_COMPOSITE_OVER, false, false \
    }

/* Lays `source` on `backdrop`. The images have one size and type, with alpha and 1 to 3 other channels.
 * Opaque is the largest value of an integer depth, and 1 in 32F. `mask` is 8UC1 or NULL; where it is 0 the
 * result is the backdrop. */
CLIMG_API bool climg_composite(const ClimgImage *backdrop, const ClimgImage *source, const ClimgImage *mask,
                               const ClimgImage *dst, const ClimgCompositeParams *params, GError **error);

/* The same on frames. `source` and `mask`, which may be NULL, are converted and stretched to suit `backdrop`.
 */
CLIMG_API bool climg_composite_frames(const ClimgFrame *backdrop, const ClimgFrame *source,
                                      const ClimgFrame *mask, const ClimgFrame *dst, ClimgCompositeMode mode,
                                      GError **error);

/* cv::blendLinear: (first * first_weights + second * second_weights) / (their sum + 1e-5). The images have
 * one size and type, but the weights have one channel, of any depth. */
CLIMG_API bool climg_blend_linear(const ClimgImage *first, const ClimgImage *second,
                                  const ClimgImage *first_weights, const ClimgImage *second_weights,
                                  const ClimgImage *dst, GError **error);

G_END_DECLS
