#include "core/launch.h"
#include "core/shapes.h"
#include "ops/filter/separable.h"
#include <math.h>

extern const ClimgSource climg_sliding_cl, climg_waves_cl;

static bool make_waves(const ClimgImage *waves, double period, GError **error)
{
    const guint32 phase_per_row = (guint32)llround(0x1p32 / period);
    return climg_launch(&(ClimgLaunch){&climg_waves_cl, "make_waves", climg_shape(&climg_wave_table, waves),
                                       waves->width, waves->height, NULL,
                                       CLIMG_ARGS(CLIMG_WRITES("waves", waves), CLIMG_VALUE(phase_per_row))},
                        error);
}

/* Filters down the columns of `src`, into the rows of `dst`. */
static bool slide(const ClimgImage *src, const ClimgImage *dst, const ClimgSeries *series, bool precise,
                  const ClimgBorderArg *border, GError **error)
{
    /* Each segment starts its sums afresh: short ones give a GPU more items, and long ones waste less. */
    const bool gpu = climg_wants_gpu_shape(src);
    const gint32 segment_rows = MIN(gpu ? MAX(series->count, 256) : 4096, src->height);
    const ClimgShape shape = climg_shape(&climg_sliding_columns, src);
    CosineSeries filter = {.taps = series->count, .anchor = series->anchor};
    for (int m = 0; m <= series->harmonics; m++)
        filter.amplitude[m] = (float)series->amplitude[m];

    g_auto(ClimgImage) waves = {0};
    /* One size for every filter, so that the image is recycled while the size changes. */
    if (!climg_scratch_image(&waves, src, CLIMG_MAX_HARMONICS, 8192, CLIMG_DEPTH_32F, 2, error))
        return false;
    waves.height = segment_rows + series->count;
    return (series->harmonics == 0 || make_waves(&waves, series->period, error)) &&
           climg_launch(&(ClimgLaunch){&climg_sliding_cl, "slide", shape, src->width * src->channels,
                                       climg_divide_up(src->height, segment_rows),
                                       CLIMG_DEFINES({"HARMONICS", series->harmonics}, {"PRECISE", precise}),
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_READS("waves", &waves), CLIMG_VALUE(filter),
                                                  CLIMG_VALUE(segment_rows), CLIMG_VALUE(*border))},
                        error);
}

bool climg_filter_by_sliding(const ClimgImage *src, const ClimgImage *dst, const ClimgSeries *across,
                             const ClimgSeries *down, const ClimgBorderArg *border, GError **error)
{
    const bool precise = src->depth != CLIMG_DEPTH_8U;
    g_auto(ClimgImage) turned = {0};
    return climg_check_apart(src, dst, error) &&
           climg_scratch_image(&turned, src, src->height, src->width, CLIMG_DEPTH_32F, src->channels,
                               error) &&
           slide(src, &turned, down, precise, border, error) &&
           slide(&turned, dst, across, precise, border, error);
}
