#include "core/shapes.h"
#include "ops/statistics/samples.h"
#include <climg/copy.h>
#include <climg/statistics.h>

extern const ClimgSource climg_extremes_cl;

static ClimgSample as_sample(double value, ClimgDepth depth)
{
    return depth == CLIMG_DEPTH_32F ? (ClimgSample){.real = (float)value}
                                    : (ClimgSample){.whole = (gint32)value};
}

static ClimgExtreme extreme_at(double value, guint32 index, int width)
{
    return index == G_MAXUINT32 ? (ClimgExtreme){value, -1, -1}
                                : (ClimgExtreme){value, (int)(index % width), (int)(index / width)};
}

bool climg_find_extremes(const ClimgImage *src, ClimgExtreme *min, ClimgExtreme *max, GError **error)
{
    if (!climg_given(min, error) || !climg_given(max, error) || !climg_check_image(src, "source", error) ||
        !climg_check_type(src, "source", src->depth, 1, error))
        return false;
    double lows[4], highs[4];
    g_autoptr(ClimgMeasurement) measurement =
        climg_measure(src, CLIMG_STATISTIC_MIN | CLIMG_STATISTIC_MAX, error);
    if (!measurement || !climg_measurement_read(measurement, CLIMG_STATISTIC_MIN, lows, error) ||
        !climg_measurement_read(measurement, CLIMG_STATISTIC_MAX, highs, error))
        return false;

    const ClimgSample least = as_sample(lows[0], src->depth), greatest = as_sample(highs[0], src->depth);
    g_auto(ClimgImage) places = {0};
    guint32 indices[2];
    if (!climg_scratch_image(&places, src, 2, 1, CLIMG_DEPTH_32S, 1, error) ||
        !climg_set(&places, (double[4]){-1}, error) ||
        !climg_launch(&(ClimgLaunch){&climg_extremes_cl, "find_places", climg_shape(&climg_scalar, src),
                                     src->width, src->height, CLIMG_DEFINES(CLIMG_FLOATS_DEFINE(src)),
                                     CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("places", &places),
                                                CLIMG_VALUE(least), CLIMG_VALUE(greatest))},
                      error) ||
        !climg_image_read(&places, indices, sizeof indices, error))
        return false;
    *min = extreme_at(lows[0], indices[0], src->width);
    *max = extreme_at(highs[0], indices[1], src->width);
    return true;
}
