#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* The colours of the top left 2x2 samples, in reading order. */
typedef enum {
    CLIMG_BAYER_RGGB,
    CLIMG_BAYER_GRBG,
    CLIMG_BAYER_GBRG,
    CLIMG_BAYER_BGGR,
} ClimgBayerOrder;

typedef enum {
    CLIMG_DEMOSAIC_ADAPTIVE, /* interpolates colour differences, along edges rather than across them */
    CLIMG_DEMOSAIC_BILINEAR,
} ClimgDemosaic;

#define CLIMG_MAX_BAYER_GAIN 1000

/* The steps come in the order of their fields. */
typedef struct {
    gsize size;
    ClimgBayerOrder order;
    int bits;           /* 8 to 16, in the low end of a sample; 0 for all that it has */
    bool big_endian;    /* of a 16U sample */
    double black_level; /* in samples; from there to the highest becomes 0 to 1 */
    double gains[3];    /* for R, G and B, whose results stop at 1 so that blown highlights are white */
    ClimgDemosaic method;
    double color_matrix[9]; /* by row, from the sensor's R, G and B to the output's */
    double gamma;           /* results are raised to the power 1 / gamma; see CLIMG_MAX_GAMMA */
} ClimgDebayerParams;

#define CLIMG_DEBAYER_PARAMS_INIT                                                                      \
    {                                                                                                  \
        sizeof(ClimgDebayerParams), CLIMG_BAYER_RGGB, 0, false, 0, {1, 1, 1}, CLIMG_DEMOSAIC_ADAPTIVE, \
            {1, 0, 0, 0, 1, 0, 0, 0, 1}, 1                                                             \
    }

/* One stream's automatic white balance: gains that make its mean colour gray, and of which the least is 1.
 * They are measured on the device, and go an eighth of the way to each frame's. One thread at a time may use
 * it. */
typedef struct ClimgWhiteBalance ClimgWhiteBalance;

CLIMG_API ClimgWhiteBalance *climg_white_balance_new(ClimgDevice *device, GError **error);
CLIMG_API void climg_white_balance_free(ClimgWhiteBalance *balance);

/* Develops an 8UC1 or 16UC1 Bayer mosaic into a frame of its size with any layout and depth, which is
 * dithered if it has fewer bits. The gains of `balance`, which may be NULL, multiply those of the parameters.
 */
CLIMG_API bool climg_debayer(const ClimgImage *mosaic, const ClimgFrame *dst, ClimgWhiteBalance *balance,
                             const ClimgDebayerParams *params, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgWhiteBalance, climg_white_balance_free)

G_END_DECLS
