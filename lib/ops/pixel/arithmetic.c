#include "ops/pixel/pointwise.h"
#include "ops/planes.h"
#include "pixel/arithmetic-args.h"
#include <climg/arithmetic.h>
#include <float.h>
#include <math.h>

extern const ClimgSource climg_arithmetic_cl, climg_magnitude_cl, climg_whole_arithmetic_cl;

enum {
    LONGEST_SHIFT = 16, /* any longer one gives the same */
};

static bool check_float(double value, const char *name, GError **error)
{
    return climg_check_range(value, -FLT_MAX, FLT_MAX, name, error);
}

static bool is_on_bits(ClimgArithmeticOperation operation)
{
    return operation >= CLIMG_ARITHMETIC_AND && operation <= CLIMG_ARITHMETIC_SHIFT_RIGHT;
}

/* This ignores the operand's value, so that changing the value builds no kernel. */
static bool needs_no_rounding(const ClimgPointwise *job, double scale)
{
    const ClimgArithmeticOperation operation = job->operation;
    const bool is_sum = operation == CLIMG_ARITHMETIC_ADD || operation == CLIMG_ARITHMETIC_SUBTRACT ||
                        operation == CLIMG_ARITHMETIC_ABSDIFF;
    return is_on_bits(operation) ||
           (is_sum && job->inputs[1] && !job->mask && scale == 1 && job->dst->depth != CLIMG_DEPTH_32F);
}

static bool run(ClimgPointwise job, const ClimgArithmeticParams *params, GError **error)
{
    if (!check_float(params->scale, "scale", error) || !check_float(params->weight, "weight", error))
        return false;
    const Factors factors = {(float)params->scale, (float)params->weight};
    if (needs_no_rounding(&job, params->scale)) {
        job.source = &climg_whole_arithmetic_cl;
    } else {
        job.source = &climg_arithmetic_cl;
        job.arguments = (ClimgArg)CLIMG_VALUE(factors);
    }
    job.by_sample = true;
    job.kept_channels = params->kept_channels;
    return climg_pointwise(&job, error);
}

static bool make_whole_operand(ClimgSample *operand, double value, double lowest, double highest,
                               GError **error)
{
    if (!climg_check_range(value, lowest, highest, "value", error))
        return false;
    operand->whole = (gint32)value;
    return operand->whole == value || climg_invalid(error, "value must be a whole number for this operation");
}

/* The kernel's `b` for a value. */
static bool make_operand(ClimgSample *operand, double value, ClimgArithmeticOperation operation,
                         ClimgDepth depth, GError **error)
{
    const ClimgDepthInfo *info = climg_depth_info(depth);
    const bool is_shift = operation >= CLIMG_ARITHMETIC_SHIFT_LEFT;
    operand->real = (float)value;
    if (depth == CLIMG_DEPTH_32F)
        return !is_shift || climg_invalid(error, "A shift needs an integer depth, not 32F");
    if (is_shift) {
        const bool ok = make_whole_operand(operand, value, 0, G_MAXINT, error);
        operand->whole = MIN(operand->whole, LONGEST_SHIFT);
        return ok;
    }
    if (is_on_bits(operation))
        return make_whole_operand(operand, value, info->lowest, info->highest, error);
    if (operation == CLIMG_ARITHMETIC_SET)
        operand->real = (float)CLAMP(value, info->lowest, info->highest);
    return check_float(value, "value", error);
}

bool climg_arithmetic(const ClimgImage *src, const ClimgImage *dst, ClimgArithmeticOperation operation,
                      const double value[4], const ClimgArithmeticParams *params, GError **error)
{
    ClimgArithmeticParams p = CLIMG_ARITHMETIC_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_image(src, "source", error) ||
        !climg_check_alike(dst, "destination", src, error) ||
        !climg_check_enum((int)operation, CLIMG_ARITHMETIC_EXP, "operation", error))
        return false;

    ClimgSample operands[4] = {0};
    const bool has_operand = operation < CLIMG_ARITHMETIC_ABS;
    if (has_operand && !value)
        return climg_invalid(error, "The operation needs a value, not NULL");
    for (int c = 0; has_operand && c < src->channels; c++)
        if (!(p.kept_channels >> c & 1) &&
            !make_operand(&operands[c], value[c], operation, src->depth, error))
            return false;
    return run((ClimgPointwise){.operation = (int)operation,
                                .dst = dst,
                                .inputs = {src},
                                .values = has_operand ? operands : NULL},
               &p, error);
}

/* The kernel reads a mask's first channel, so a view of pairs skips every other column. */
static ClimgImage subsample_mask(ClimgImage mask, const ClimgArithmeticParams *params)
{
    if (params->subsampled_x) {
        mask.width = (mask.width + 1) / 2;
        mask.channels = 2;
    }
    if (params->subsampled_y) {
        mask.height = (mask.height + 1) / 2;
        mask.stride = mask.height > 1 ? 2 * mask.stride : 0;
    }
    return mask;
}

bool climg_combine(const ClimgImage *first, const ClimgImage *second, const ClimgImage *mask,
                   const ClimgImage *dst, ClimgArithmeticOperation operation,
                   const ClimgArithmeticParams *params, GError **error)
{
    ClimgArithmeticParams p = CLIMG_ARITHMETIC_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_image(first, "first source", error) ||
        !climg_check_alike(second, "second source", first, error) ||
        !climg_check_alike(dst, "destination", first, error) ||
        (mask && !climg_check_type(mask, "mask", CLIMG_DEPTH_8U, 1, error)))
        return false;
    if ((guint)operation > CLIMG_ARITHMETIC_XOR)
        return climg_invalid(error, "operation %d is not one for two images", operation);

    const ClimgImage used = mask ? subsample_mask(*mask, &p) : *dst;
    return climg_check_size(&used, "mask", dst->width, dst->height, error) &&
           run((ClimgPointwise){.operation = (int)operation,
                                .dst = dst,
                                .inputs = {first, second},
                                .mask = mask ? &used : NULL},
               &p, error);
}

static bool check_destination(const ClimgImage *dst, const ClimgImage *src, int channels, GError **error)
{
    return climg_check_image(dst, "destination", error) &&
           climg_check_type(dst, "destination", dst->depth, channels, error) &&
           climg_check_size(dst, "destination", src->width, src->height, error);
}

bool climg_convert_depth(const ClimgImage *src, const ClimgImage *dst, double scale, double offset,
                         GError **error)
{
    if (!climg_check_image(src, "source", error) || !check_destination(dst, src, src->channels, error) ||
        !check_float(offset, "offset", error))
        return false;
    const ClimgImage from = climg_as_samples(src), to = climg_as_samples(dst);
    return run((ClimgPointwise){.operation = SCALE_AND_ADD,
                                .dst = &to,
                                .inputs = {&from},
                                .values = (ClimgSample[4]){{.real = (float)offset}}},
               &(ClimgArithmeticParams){.scale = scale}, error);
}

static bool magnitude(const ClimgImage *src, const ClimgImage *dst, bool squared, GError **error)
{
    return climg_check_image(src, "source", error) && climg_check_type(src, "source", src->depth, 2, error) &&
           check_destination(dst, src, 1, error) &&
           climg_pointwise(&(ClimgPointwise){&climg_magnitude_cl, squared, .dst = dst, .inputs = {src}},
                           error);
}

bool climg_magnitude(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return magnitude(src, dst, false, error);
}

bool climg_squared_magnitude(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return magnitude(src, dst, true, error);
}

typedef struct {
    ClimgArithmeticOperation operation;
    const double *value;
    ClimgArithmeticParams params;
} FrameJob;

static bool calculate_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    double values[4] = {0};
    for (int c = 0; job.value && c < MIN(plane->src->channels, 3); c++)
        values[climg_layout_info(plane->frame)->places[c]] = job.value[c];
    job.params.kept_channels = climg_spare_channels(plane);
    return climg_arithmetic(plane->src, plane->dst, job.operation, job.value ? values : NULL, &job.params,
                            error);
}

bool climg_arithmetic_frame(const ClimgFrame *src, const ClimgFrame *dst, ClimgArithmeticOperation operation,
                            const double value[3], const ClimgArithmeticParams *params, GError **error)
{
    FrameJob job = {operation, value, CLIMG_ARITHMETIC_PARAMS_INIT};
    return climg_take_params(&job.params, params, error) &&
           climg_for_each_plane(
               src, dst, &(ClimgPlaneWork){calculate_plane, &job, CLIMG_CHROMA_KEPT, CLIMG_READS_IN_PLACE},
               error);
}
