#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

#define CLIMG_MAX_BINS 65536

typedef struct {
    gsize size;
    /* The bins share low <= value < high evenly, and other values are not counted. When both are 0, the bins
     * share every value of an integer depth, or 0 to 1 inclusive in 32F. */
    double low, high;
} ClimgHistogramParams;

#define CLIMG_HISTOGRAM_PARAMS_INIT        \
    {                                      \
        sizeof(ClimgHistogramParams), 0, 0 \
    }

/* Counts the samples of each channel. `histogram` is 32S with the channels of `src`, and its pixels are the
 * bins in reading order: 256x1 has a bin for each value of 8U, and 256x256 for each of 16U. */
CLIMG_API bool climg_histogram(const ClimgImage *src, const ClimgImage *histogram,
                               const ClimgHistogramParams *params, GError **error);

/* cv::equalizeHist, between 8UC1 images of one size. */
CLIMG_API bool climg_equalize_histogram(const ClimgImage *src, const ClimgImage *dst, GError **error);

#define CLIMG_MAX_CLAHE_TILES 128

typedef struct {
    gsize size;
    double clip_limit; /* the most that a bin may hold, as a multiple of the mean; 0 for no limit */
    int tiles_x, tiles_y;
} ClimgClaheParams;

#define CLIMG_CLAHE_PARAMS_INIT            \
    {                                      \
        sizeof(ClimgClaheParams), 40, 8, 8 \
    }

/* cv::CLAHE, between 8UC1 images of one size. */
CLIMG_API bool climg_clahe(const ClimgImage *src, const ClimgImage *dst, const ClimgClaheParams *params,
                           GError **error);

/* These treat luma or gray, and keep chroma. In the limited range, 16 to 235 takes the place of 0 to 255. */
CLIMG_API bool climg_equalize_histogram_frame(const ClimgFrame *src, const ClimgFrame *dst, GError **error);
CLIMG_API bool climg_clahe_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgClaheParams *params,
                                 GError **error);

G_END_DECLS
