#pragma once

#include <climg/image.h>

G_BEGIN_DECLS

typedef enum {
    CLIMG_STATISTIC_SUM = 1 << 0,
    CLIMG_STATISTIC_MEAN = 1 << 1,
    CLIMG_STATISTIC_STDDEV = 1 << 2, /* of the whole population, as cv::meanStdDev */
    CLIMG_STATISTIC_MIN = 1 << 3,    /* the two extremes and the infinity norm ignore NaN */
    CLIMG_STATISTIC_MAX = 1 << 4,
    CLIMG_STATISTIC_NORM_L1 = 1 << 5,
    CLIMG_STATISTIC_NORM_L2 = 1 << 6,
    CLIMG_STATISTIC_NORM_INF = 1 << 7,
} ClimgStatistic;

/* Statistics of an image that are on their way to the host. */
typedef struct ClimgMeasurement ClimgMeasurement;

/* Starts measuring each channel in one pass. `wanted` is a set of ClimgStatistic. Sums of integers are exact,
 * and sums of 32F carry twice a float's digits. On one device, equal pixels always give equal results. */
CLIMG_API ClimgMeasurement *climg_measure(const ClimgImage *src, guint32 wanted, GError **error);

/* The same for a - b, without saturation. The two have one size and type. */
CLIMG_API ClimgMeasurement *climg_measure_difference(const ClimgImage *a, const ClimgImage *b, guint32 wanted,
                                                     GError **error);

/* Waits for one of the wanted statistics, and gives its value in each channel; 0 past the last. */
CLIMG_API bool climg_measurement_read(ClimgMeasurement *measurement, ClimgStatistic statistic,
                                      double values[4], GError **error);
CLIMG_API void climg_measurement_free(ClimgMeasurement *measurement);

typedef struct {
    double value;
    int x, y; /* where it first occurs, by rows; -1 if every sample is NaN */
} ClimgExtreme;

/* cv::minMaxLoc, for one channel. It waits for the result. */
CLIMG_API bool climg_find_extremes(const ClimgImage *src, ClimgExtreme *min, ClimgExtreme *max,
                                   GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgMeasurement, climg_measurement_free)

G_END_DECLS
