#include "core/shapes.h"
#include "ops/pixel/pointwise.h"
#include "ops/planes.h"
#include <climg/histogram.h>
#include <climg/threshold.h>
#include <math.h>

extern const ClimgSource climg_otsu_cl, climg_threshold_cl;

enum {
    BINS_IN_A_ROW = 256
};

bool climg_otsu_threshold(const ClimgImage *src, const ClimgImage *thresholds, GError **error)
{
    if (!climg_check_image(src, "source", error) ||
        !climg_check_type(thresholds, "threshold image", CLIMG_DEPTH_32F, src->channels, error) ||
        !climg_check_size(thresholds, "threshold image", 1, 1, error))
        return false;
    const ClimgDepthInfo *depth = climg_depth_info(src->depth);
    if (depth->lowest != 0)
        return climg_invalid(error, "Otsu's method needs an unsigned depth, not %s", depth->name);

    /* A bin for each level. The rows have no padding, so the kernel can see them as one. */
    const int levels = (int)depth->highest + 1;
    g_auto(ClimgImage) histogram = {0};
    if (!climg_scratch_image(&histogram, src, BINS_IN_A_ROW, levels / BINS_IN_A_ROW, CLIMG_DEPTH_32S,
                             src->channels, error) ||
        !climg_histogram(src, &histogram, NULL, error))
        return false;
    ClimgImage counts = histogram;
    counts.width = levels;
    counts.height = 1;
    const ClimgShape shape = climg_shape(&climg_one_table, src);
    return climg_launch(
        &(ClimgLaunch){&climg_otsu_cl, "otsu", shape, 1, src->channels, NULL,
                       CLIMG_ARGS(CLIMG_READS("counts", &counts), CLIMG_WRITES("thresholds", thresholds))},
        error);
}

bool climg_threshold(const ClimgImage *src, const ClimgImage *dst, double threshold, double max_value,
                     const ClimgThresholdParams *params, GError **error)
{
    ClimgThresholdParams p = CLIMG_THRESHOLD_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_image(src, "source", error) ||
        !climg_check_alike(dst, "destination", src, error) ||
        !climg_check_enum((int)p.type, CLIMG_THRESHOLD_TO_ZERO_INV, "type", error) ||
        !climg_check_finite(&threshold, 1, "threshold", error) ||
        !climg_check_finite(&max_value, 1, "max_value", error))
        return false;

    g_auto(ClimgImage) chosen = {0};
    if (p.otsu && (!climg_scratch_image(&chosen, src, 1, 1, CLIMG_DEPTH_32F, src->channels, error) ||
                   !climg_otsu_threshold(src, &chosen, error)))
        return false;

    const ClimgDepthInfo *depth = climg_depth_info(src->depth);
    const ClimgSample level = {.real = (float)(src->depth == CLIMG_DEPTH_32F ? threshold : floor(threshold))};
    const float highest = (float)CLAMP(max_value, depth->lowest, depth->highest);
    return climg_pointwise(&(ClimgPointwise){&climg_threshold_cl,
                                             (int)p.type,
                                             CLIMG_VALUE(highest),
                                             dst,
                                             {src},
                                             .by_sample = true,
                                             .kept_channels = p.kept_channels,
                                             .values = (ClimgSample[]){level, level, level, level},
                                             .device_values = p.otsu ? &chosen : NULL},
                           error);
}

typedef struct {
    double threshold, max_value;
    ClimgThresholdParams params;
} FrameJob;

static bool threshold_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    job.params.kept_channels = climg_spare_channels(plane);
    return climg_threshold(plane->src, plane->dst, job.threshold, job.max_value, &job.params, error);
}

bool climg_threshold_frame(const ClimgFrame *src, const ClimgFrame *dst, double threshold, double max_value,
                           const ClimgThresholdParams *params, GError **error)
{
    FrameJob job = {threshold, max_value, CLIMG_THRESHOLD_PARAMS_INIT};
    return climg_take_params(&job.params, params, error) &&
           climg_for_each_plane(
               src, dst, &(ClimgPlaneWork){threshold_plane, &job, CLIMG_CHROMA_NEUTRAL, CLIMG_READS_IN_PLACE},
               error);
}
