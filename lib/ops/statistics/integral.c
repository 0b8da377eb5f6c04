#include "core/launch.h"
#include "core/shapes.h"
#include "ops/statistics/samples.h"
#include <climg/integral.h>
#include <math.h>

extern const ClimgSource climg_integral_cl;

typedef struct {
    const ClimgImage *src, *dst;
    bool across, squared;
} Job;

static bool check_sum_depth(const Job *job, GError **error)
{
    const ClimgDepthInfo *from = climg_depth_info(job->src->depth), *to = climg_depth_info(job->dst->depth);
    const bool floats = job->src->depth == CLIMG_DEPTH_32F;
    const ClimgDepth narrow = floats ? CLIMG_DEPTH_32F : CLIMG_DEPTH_32S;
    const ClimgDepth wide = floats ? CLIMG_DEPTH_64F : CLIMG_DEPTH_64S;
    if (job->dst->depth != narrow && job->dst->depth != wide)
        return climg_invalid(error, "Sums of %s are %s or %s, not %s", from->name,
                             climg_depth_info(narrow)->name, climg_depth_info(wide)->name, to->name);
    if (job->dst->depth == CLIMG_DEPTH_64F && !climg_device_has_doubles(climg_image_device(job->dst)))
        return climg_fail(error, CLIMG_ERROR_LIMIT, "The device has no doubles, which 64F sums need");

    const double terms = (double)job->src->height * (job->across ? job->src->width : 1);
    const double largest_term = pow(fmax(from->highest, -from->lowest), job->squared ? 2 : 1);
    return terms * largest_term <= to->highest ||
           climg_fail(error, CLIMG_ERROR_LIMIT, "The sums of %dx%d %s pixels can overflow %s; use 64S",
                      job->src->width, job->src->height, from->name, to->name);
}

static bool check(const Job *job, GError **error)
{
    const ClimgImage *src = job->src, *dst = job->dst;
    return climg_check_image(src, "source", error) && climg_check_any_image(dst, "destination", error) &&
           climg_check_type(dst, "destination", dst->depth, src->channels, error) &&
           climg_check_size(dst, "destination", src->width + job->across, src->height + job->across, error) &&
           check_sum_depth(job, error);
}

static bool run(const Job *job, GError **error)
{
    if (!check(job, error))
        return false;
    const ClimgImage *src = job->src, *dst = job->dst;
    const bool gpu = climg_wants_gpu_shape(dst), wide = climg_depth_info(dst->depth)->bytes == 8;
    /* One work-group integrates a band of rows, so a GPU needs short bands to be kept busy. */
    const int rows = gpu ? 8 : 2, band = !gpu ? 64 : job->across ? 8 : 16;
    const int samples = src->width * src->channels;
    const ClimgDefine *defines = CLIMG_DEFINES(CLIMG_FLOATS_DEFINE(src), {"WIDE", wide},
                                               {"SQUARED", job->squared}, {"ROWS", rows}, {"BAND", band});
    const ClimgShape by_band = climg_shape(&climg_integral_bands, dst);
    const ClimgShape by_column = climg_shape(&climg_integral_columns, dst);
    const ClimgShape by_row = climg_shape(
        climg_pixel_bytes(dst) <= 8 ? &climg_integral_rows_narrow : &climg_integral_rows_wide, dst);

    g_auto(ClimgImage) carries = {0};
    const int bands = climg_divide_up(dst->height, band);
    if (!climg_scratch_image(&carries, src, src->width, bands, dst->depth, src->channels, error))
        return false;
    const ClimgArg *all =
        CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("carries", &carries), CLIMG_WRITES("dst", dst));
    const ClimgLaunch steps[] = {
        {&climg_integral_cl, "sum_bands", by_band, samples, bands, defines, CLIMG_ARGS(all[0], all[1])},
        {&climg_integral_cl, "carry_down", by_column, samples, 1, defines, CLIMG_ARGS(all[1])},
        job->across ? (ClimgLaunch){&climg_integral_cl, "integrate", by_row, 1, bands, defines, all}
                    : (ClimgLaunch){&climg_integral_cl, "sum_columns", by_band, samples, bands, defines, all},
    };
    return climg_launch(&steps[0], error) && climg_launch(&steps[1], error) && climg_launch(&steps[2], error);
}

bool climg_integral(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return run(&(Job){src, dst, .across = true}, error);
}

bool climg_squared_integral(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return run(&(Job){src, dst, .across = true, .squared = true}, error);
}

bool climg_column_sum(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return run(&(Job){src, dst}, error);
}
