#include "ops/filter/separable.h"
#include "core/shapes.h"
#include "filter/separable-args.h"
#include "ops/filter/byte-average.h"
#include <math.h>

extern const ClimgSource climg_separable_cl;

static int reach(const ClimgTaps *taps)
{
    return MAX(taps->anchor, taps->count - 1 - taps->anchor);
}

static int filter_reach(const ClimgSeparable *filter)
{
    return MAX(reach(&filter->across), reach(&filter->down));
}

int climg_unrolled_radius(const ClimgSeparable *filter)
{
    const int needed = filter_reach(filter);
    return needed <= 2 ? MAX(needed, 1) : needed <= CLIMG_MAX_UNROLLED_RADIUS ? CLIMG_MAX_UNROLLED_RADIUS : 0;
}

/* Padding floats' weights with zeros would spread a NaN. */
static int safe_radius(const ClimgImage *src, const ClimgSeparable *filter)
{
    const int radius = climg_unrolled_radius(filter);
    const bool padded = filter->across.count < 2 * radius + 1 || filter->down.count < 2 * radius + 1;
    return padded && src->depth == CLIMG_DEPTH_32F ? 0 : radius;
}

/* Puts the anchor's weight at `lead`, and returns where the weights end. */
static int place(float *weights, const ClimgTaps *taps, int lead)
{
    for (int i = 0; i < taps->count; i++)
        weights[lead - taps->anchor + i] = (float)taps->weights[i];
    return lead - taps->anchor + taps->count;
}

static bool is_average(const ClimgTaps *taps)
{
    double sum = 0;
    for (int i = 0; i < taps->count; i++) {
        if (taps->weights[i] < 0)
            return false;
        sum += taps->weights[i];
    }
    return fabs(sum - 1) < 1e-7;
}

static ClimgAttempt average_bytes(const ClimgImage *src, const ClimgImage *dst, const ClimgSeparable *filter,
                                  GError **error)
{
    if (src->depth != CLIMG_DEPTH_8U || filter->border.rule == CLIMG_BORDER_CONSTANT ||
        filter->border.rule == CLIMG_BORDER_WRAP || filter_reach(filter) >= MIN(src->width, src->height))
        return CLIMG_UNSUITED;
    return climg_wants_gpu_shape(src) ? climg_average_bytes_on_gpu(src, dst, filter, error)
                                      : climg_average_bytes_on_cpu(src, dst, filter, error);
}

bool climg_filter_directly(const ClimgImage *src, const ClimgImage *dst, const ClimgSeparable *filter,
                           GError **error)
{
    const bool stays_in_range = src->depth == dst->depth && filter->delta == 0 &&
                                is_average(&filter->across) && is_average(&filter->down);
    const ClimgAttempt attempt = stays_in_range ? average_bytes(src, dst, filter, error) : CLIMG_UNSUITED;
    if (attempt != CLIMG_UNSUITED)
        return attempt == CLIMG_QUEUED;

    const int radius = safe_radius(src, filter), step = filter->halves ? 2 : 1;
    const gint32 lead[2] = {radius ? LEAD_STEP : climg_round_up(filter->across.anchor, LEAD_STEP),
                            radius ? radius : filter->down.anchor};
    SeparableWeights weights = {0};
    const gint32 taps[2] = {place(weights.across, &filter->across, lead[0]),
                            place(weights.down, &filter->down, lead[1])};
    /* Ties go up, as in the averages of bytes. */
    const float delta =
        stays_in_range && dst->depth == CLIMG_DEPTH_8U && !filter->halves ? 0x1p-9F : filter->delta;

    ClimgShape shape = climg_shape(&climg_separable, dst);
    shape.tile_width /= step;
    return climg_launch(
        &(ClimgLaunch){&climg_separable_cl, "separable", shape, dst->width * dst->channels, dst->height,
                       CLIMG_DEFINES({"RADIUS", radius}, {"STEP", step}, {"SATURATE", !stays_in_range}),
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst), CLIMG_TABLE(weights),
                                  CLIMG_VALUE(taps), CLIMG_VALUE(lead), CLIMG_VALUE(delta),
                                  CLIMG_VALUE(filter->border))},
        error);
}
