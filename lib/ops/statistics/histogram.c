#include "ops/statistics/histogram.h"
#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include "ops/statistics/samples.h"
#include "statistics/histogram-args.h"
#include <climg/copy.h>
#include <float.h>
#include <math.h>

extern const ClimgSource climg_histogram_cl;

/* Rounded up, so that a value on the edge between two bins lands in the upper. */
static guint64 fixed_point(double quotient)
{
    return (guint64)ceil(ldexp(nextafter(quotient, INFINITY), BIN_FRACTION_BITS));
}

static Binning integer_binning(const ClimgDepthInfo *depth, double low, double high, int bins)
{
    const double first = fmax(ceil(low), depth->lowest), last = fmin(ceil(high) - 1, depth->highest);
    if (first > last)
        return (Binning){.first.whole = 1, .last.whole = 0, .bins = bins};
    return (Binning){.scale = first < last ? fixed_point(bins / (high - low)) : 0,
                     .offset = fixed_point((first - low) * bins / (high - low)),
                     .first.whole = (gint32)first,
                     .last.whole = (gint32)last,
                     .bins = bins};
}

static float float_from(double value)
{
    const float nearest = (float)value;
    return nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

static bool is_whole_range(const ClimgHistogramParams *range)
{
    return range->low == 0 && range->high == 0;
}

static Binning make_binning(ClimgDepth depth, const ClimgHistogramParams *range, int bins)
{
    const ClimgDepthInfo *info = climg_depth_info(depth);
    if (depth != CLIMG_DEPTH_32F)
        return is_whole_range(range) ? integer_binning(info, info->lowest, info->highest + 1, bins)
                                     : integer_binning(info, range->low, range->high, bins);
    if (is_whole_range(range))
        return (Binning){.float_scale = (float)bins, .first.real = 0, .last.real = 1, .bins = bins};
    return (Binning){.float_scale = (float)fmin(bins / (range->high - range->low), FLT_MAX),
                     .first.real = float_from(range->low),
                     .last.real = nextafterf(float_from(range->high), -INFINITY),
                     .bins = bins};
}

/* RANGE_BITS of the kernel. Bytes are counted by value, and have no use for it. */
static int range_bits(ClimgDepth depth, const ClimgHistogramParams *range)
{
    const ClimgDepthInfo *info = climg_depth_info(depth);
    return info->bytes == 2 && is_whole_range(range) ? (int)log2(info->highest + 1 - info->lowest) : 0;
}

/* The counters that a group can keep for each channel. Bytes fill a GPU's 32 KiB, with no spare counter. */
static int room_for_counters(const ClimgImage *src)
{
    const int on_gpu = src->depth == CLIMG_DEPTH_8U ? 8192 : 4096;
    return (climg_wants_gpu_shape(src) ? on_gpu : 16384) / src->channels;
}

/* With no `grid`, the picture is one cell. Bins for which a group has no room take further launches. */
static bool count(const ClimgImage *src, const ClimgImage *histogram, const ClimgHistogramParams *range,
                  int bins, const ClimgCells *grid, GError **error)
{
    const bool gpu = climg_wants_gpu_shape(src), bytes = src->depth == CLIMG_DEPTH_8U;
    const int run = gpu ? climg_samples_per_load(src) : src->channels == 3 ? 12 : 16;
    ClimgShape shape = climg_shape(&climg_histogram_runs, src);
    shape.tile_width *= run;
    shape.tile_height *= gpu ? src->channels : 1;
    const int room = room_for_counters(src), needed = bytes ? BYTE_VALUES : bins;
    const int most_copies = gpu ? 32 : src->channels == 1 ? 8 : 4;
    Binning by = make_binning(src->depth, range, bins);
    by.copy_bits = g_bit_nth_msf(CLAMP(room / needed, 1, most_copies), -1);
    const int counters = (bytes ? BYTE_VALUES << by.copy_bits : room + most_copies) * src->channels;

    const ClimgCells *cells = grid ? grid : &(ClimgCells){1, 1, src->width, src->height};
    const gint32 cell_size[] = {cells->width * src->channels, cells->height};
    const ClimgLaunch launch = {
        &climg_histogram_cl,
        "count",
        shape,
        cells->across * climg_round_up(cell_size[0], shape.tile_width),
        cells->down * climg_round_up(cell_size[1], shape.tile_height),
        CLIMG_DEFINES(CLIMG_FLOATS_DEFINE(src), {"RUN", run}, {"ROWS", gpu ? 4 : 1}, {"CELLS", grid != NULL},
                      {"RANGE_BITS", range_bits(src->depth, range)}, {"BYTES", bytes}, {"COUNTERS", counters},
                      {"BYTE_COPY_BITS", bytes ? by.copy_bits : 0}),
        CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("histogram", histogram), CLIMG_VALUE(by),
                   CLIMG_VALUE(cell_size))};

    bool ok = climg_set(histogram, (double[4]){0}, error);
    for (; ok && by.first_counter < needed; by.first_counter += room) {
        by.counters = MIN(needed - by.first_counter, room);
        ok = climg_launch(&launch, error);
    }
    return ok;
}

static bool check_bounds(const ClimgHistogramParams *range, GError **error)
{
    return climg_check_range(range->low, -FLT_MAX / 2, FLT_MAX / 2, "low", error) &&
           climg_check_range(range->high, -FLT_MAX / 2, FLT_MAX / 2, "high", error) &&
           (range->low < range->high || is_whole_range(range) ||
            climg_invalid(error, "low must be less than high"));
}

bool climg_histogram(const ClimgImage *src, const ClimgImage *histogram, const ClimgHistogramParams *params,
                     GError **error)
{
    ClimgHistogramParams range = CLIMG_HISTOGRAM_PARAMS_INIT;
    if (!climg_take_params(&range, params, error) || !check_bounds(&range, error) ||
        !climg_check_image(src, "source", error) ||
        !climg_check_type(histogram, "histogram", CLIMG_DEPTH_32S, src->channels, error) ||
        !climg_check_range((double)histogram->width * histogram->height, 1, CLIMG_MAX_BINS,
                           "The number of bins", error) ||
        !climg_check_apart(src, histogram, error))
        return false;
    return count(src, histogram, &range, histogram->width * histogram->height, NULL, error);
}

bool climg_histograms_of_cells(const ClimgImage *src, const ClimgImage *histograms, const ClimgCells *cells,
                               GError **error)
{
    const ClimgHistogramParams every_value = CLIMG_HISTOGRAM_PARAMS_INIT;
    return count(src, histograms, &every_value, BYTE_VALUES, cells, error);
}
