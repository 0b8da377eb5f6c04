/* The device reduces each tile to a record. The host has doubles, so it adds up those few. */
#include "core/launch.h"
#include "core/shapes.h"
#include "ops/statistics/samples.h"
#include "statistics/measure-args.h"
#include <climg/statistics.h>
#include <math.h>
#include <string.h>

extern const ClimgSource climg_measure_cl;

/* The statistics that need each field of a record. */
enum {
    NEED_SUMS = CLIMG_STATISTIC_SUM | CLIMG_STATISTIC_MEAN | CLIMG_STATISTIC_STDDEV,
    NEED_MAGNITUDES = CLIMG_STATISTIC_NORM_L1,
    NEED_SQUARES = CLIMG_STATISTIC_STDDEV | CLIMG_STATISTIC_NORM_L2,
    NEED_EXTREMES = CLIMG_STATISTIC_MIN | CLIMG_STATISTIC_MAX | CLIMG_STATISTIC_NORM_INF,
    ALL_STATISTICS = NEED_SUMS | NEED_MAGNITUDES | NEED_SQUARES | NEED_EXTREMES,
    STATISTIC_COUNT = 8,
};

struct ClimgMeasurement {
    guint32 wanted;
    bool floats;
    double pixels;
    ClimgImage records; /* a row for each row of tiles */

    GMutex lock;
    bool arrived;
    double values[4][STATISTIC_COUNT]; /* in the order of the bits */
};

/* One channel of the whole image. Where a long double has 64 digits, sums of integers stay exact. */
typedef struct {
    long double sum, magnitude, squares;
    double min, max;
} Summary;

static long double total_value(const ClimgTotal *total, bool floats)
{
    if (!floats)
        return total->whole;
    return isfinite(total->high) ? (double)total->high + total->low : total->high;
}

static Summary summarize(const ClimgMeasurement *self, const guint8 *rows, int channel)
{
    const ClimgImage *image = &self->records;
    const int row_length = climg_row_bytes(image) / (int)sizeof(TileRecord);
    Summary all = {.min = INFINITY, .max = -INFINITY};
    for (int y = 0; y < image->height; y++)
        for (int i = channel; i < row_length; i += image->channels) {
            const TileRecord *record = (const TileRecord *)(rows + y * image->stride) + i;
            const double min = self->floats ? record->min.real : (double)record->min.whole;
            const double max = self->floats ? record->max.real : (double)record->max.whole;
            all.sum += total_value(&record->sum, self->floats);
            all.magnitude += total_value(&record->magnitude, self->floats);
            all.squares += total_value(&record->squares, self->floats);
            all.min = MIN(all.min, min);
            all.max = MAX(all.max, max);
        }
    return all;
}

static void derive(Summary all, double pixels, double values[STATISTIC_COUNT])
{
    const long double mean = all.sum / pixels, variance = all.squares / pixels - mean * mean;
    if (all.min > all.max)
        all.min = all.max = NAN;
    const double derived[STATISTIC_COUNT] = {(double)all.sum,
                                             (double)mean,
                                             variance < 0 ? 0 : (double)sqrtl(variance),
                                             all.min,
                                             all.max,
                                             (double)all.magnitude,
                                             (double)sqrtl(all.squares),
                                             fmax(fabs(all.min), fabs(all.max))};
    memcpy(values, derived, sizeof derived);
}

static bool await_values(ClimgMeasurement *self, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    if (self->arrived)
        return true;
    const guint8 *rows = climg_buffer_map(self->records.buffer, CLIMG_ACCESS_READ, error);
    if (!rows)
        return false;
    for (int c = 0; c < self->records.channels; c++)
        derive(summarize(self, rows, c), self->pixels, self->values[c]);
    climg_buffer_unmap(self->records.buffer);
    self->arrived = true;
    return true;
}

bool climg_measurement_read(ClimgMeasurement *measurement, ClimgStatistic statistic, double values[4],
                            GError **error)
{
    if (!climg_given(measurement, error) || !climg_given(values, error))
        return false;
    if (!(measurement->wanted & statistic) || statistic & (statistic - 1))
        return climg_invalid(error, "The statistic %d is not one of those that were measured", statistic);
    if (!await_values(measurement, error))
        return false;
    for (int c = 0; c < 4; c++)
        values[c] = measurement->values[c][g_bit_nth_lsf(statistic, -1)];
    return true;
}

void climg_measurement_free(ClimgMeasurement *measurement)
{
    if (!measurement)
        return;
    climg_image_clear(&measurement->records);
    g_mutex_clear(&measurement->lock);
    g_free(measurement);
}

static bool launch(ClimgMeasurement *self, const ClimgImage *src, const ClimgImage *other, GError **error)
{
    const bool gpu = climg_wants_gpu_shape(src);
    ClimgShape shape = climg_shape(&climg_reduction, src);
    shape.tile_width *= src->channels;
    const int run = gpu ? climg_samples_per_load(src) : src->channels == 3 ? 3 : 4;
    const ClimgDefine *defines = CLIMG_DEFINES(
        CLIMG_FLOATS_DEFINE(src), {"DIFFERENCE", other != NULL}, {"RUN", run}, {"ROWS", gpu ? 4 : 1},
        {"SUMS", !!(self->wanted & NEED_SUMS)}, {"MAGNITUDES", !!(self->wanted & NEED_MAGNITUDES)},
        {"SQUARES", !!(self->wanted & NEED_SQUARES)}, {"EXTREMES", !!(self->wanted & NEED_EXTREMES)});

    const int samples = src->width * src->channels, record_words = sizeof(TileRecord) / sizeof(gint64);
    return climg_scratch_image(&self->records, src, climg_divide_up(samples, shape.tile_width) * record_words,
                               climg_divide_up(src->height, shape.tile_height), CLIMG_DEPTH_64S,
                               src->channels, error) &&
           climg_launch(
               &(ClimgLaunch){&climg_measure_cl, "measure", shape, samples, src->height, defines,
                              CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_READS("other", other ? other : src),
                                         CLIMG_WRITES("results", &self->records))},
               error);
}

static ClimgMeasurement *start(const ClimgImage *src, const ClimgImage *other, guint32 wanted, GError **error)
{
    if (!wanted || wanted & ~(guint32)ALL_STATISTICS) {
        g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID, "%u is not a set of statistics", wanted);
        return NULL;
    }
    g_autoptr(ClimgMeasurement) self = g_new0(ClimgMeasurement, 1);
    g_mutex_init(&self->lock);
    self->wanted = wanted;
    self->floats = src->depth == CLIMG_DEPTH_32F;
    self->pixels = (double)src->width * src->height;
    return launch(self, src, other, error) &&
                   climg_buffer_prefetch(self->records.buffer, CLIMG_SIDE_HOST, error)
               ? g_steal_pointer(&self)
               : NULL;
}

ClimgMeasurement *climg_measure(const ClimgImage *src, guint32 wanted, GError **error)
{
    return climg_check_image(src, "source", error) ? start(src, NULL, wanted, error) : NULL;
}

ClimgMeasurement *climg_measure_difference(const ClimgImage *a, const ClimgImage *b, guint32 wanted,
                                           GError **error)
{
    return climg_check_image(a, "first image", error) && climg_check_alike(b, "second image", a, error)
               ? start(a, b, wanted, error)
               : NULL;
}
