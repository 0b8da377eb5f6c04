#include "analysis/corner-args.h"
#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include "frame/color.h"
#include <climg/color.h>
#include <climg/corners.h>
#include <math.h>

extern const ClimgSource climg_corner_strips_cl, climg_corner_blocks_cl;

enum {
    LARGEST_STRIP_BLOCK = 9, /* whose sums fill a GPU's registers */
};

/* For derivatives that are still to be multiplied by `scale`. */
static Scoring scoring_of(const ClimgCornerResponseParams *p, double scale)
{
    return (Scoring){(gint32)p->method, (float)p->k,
                     (float)pow(scale, p->method == CLIMG_CORNER_HARRIS ? 4 : 2)};
}

static bool check_output(const ClimgImage *image, const char *role, const ClimgImage *src, GError **error)
{
    return climg_check_type(image, role, CLIMG_DEPTH_32F, 1, error) &&
           climg_check_size(image, role, src->width, src->height, error);
}

static bool check_params(const ClimgCornerResponseParams *p, GError **error)
{
    return climg_check_enum((int)p->method, CLIMG_CORNER_MIN_EIGENVALUE, "method", error) &&
           climg_check_range(p->block_size, 1, CLIMG_MAX_CORNER_BLOCK, "block-size", error) &&
           climg_check_range(p->k, -G_MAXFLOAT, G_MAXFLOAT, "k", error) &&
           ((p->aperture_size >= CLIMG_APERTURE_SCHARR && p->aperture_size <= 7 &&
             p->aperture_size % 2 != 0) ||
            climg_invalid(error, "aperture-size must be 1, 3, 5, 7 or -1 (Scharr), not %d",
                          p->aperture_size));
}

static double derivative_scale(const ClimgImage *src, const ClimgCornerResponseParams *p)
{
    const int gain = p->aperture_size == CLIMG_APERTURE_SCHARR ? 8 : 1 << (p->aperture_size - 1);
    return 1 / (climg_depth_info(src->depth)->full_scale * gain * p->block_size);
}

static bool fits_strips(const ClimgImage *src, const ClimgCornerResponseParams *p)
{
    return p->border == CLIMG_BORDER_REFLECT_101 && p->aperture_size >= 3 &&
           p->block_size <= LARGEST_STRIP_BLOCK &&
           MIN(src->width, src->height) > p->aperture_size / 2 + p->block_size / 2;
}

static bool score_strips(const ClimgImage *src, const ClimgImage *dst, const ClimgCornerResponseParams *p,
                         GError **error)
{
    const bool gpu = climg_wants_gpu_shape(dst);
    const ClimgShape shape = climg_shape(&climg_corner_strips, dst);
    const int rows = shape.tile_height / shape.group_height;
    const Scoring scoring = scoring_of(p, derivative_scale(src, p));
    return climg_launch(
        &(ClimgLaunch){&climg_corner_strips_cl, "corner_strips", shape, dst->width, dst->height,
                       CLIMG_DEFINES({"APERTURE", p->aperture_size}, {"BLOCK", p->block_size},
                                     {"RUNS", gpu ? 1 : 2}, {"ROWS", rows}),
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst), CLIMG_VALUE(scoring))},
        error);
}

/* Into `wanted`, or without it into a new image. `derivative` then holds a reference to either. */
static bool differentiate(ClimgImage *derivative, const ClimgImage *src, const ClimgImage *wanted, int axis,
                          const ClimgCornerResponseParams *p, GError **error)
{
    if (wanted) {
        if (!check_output(wanted, axis ? "image dy" : "image dx", src, error))
            return false;
        *derivative = *wanted;
        climg_buffer_ref(wanted->buffer);
    } else if (!climg_scratch_image(derivative, src, src->width, src->height, CLIMG_DEPTH_32F, 1, error)) {
        return false;
    }
    ClimgDerivativeParams params = CLIMG_DERIVATIVE_PARAMS_INIT;
    params.scale = derivative_scale(src, p);
    params.border = p->border;
    return climg_sobel(src, derivative, axis == 0, axis == 1, p->aperture_size, &params, error);
}

static bool score_blocks(const ClimgImage *dx, const ClimgImage *dy, const ClimgImage *dst,
                         const ClimgCornerResponseParams *p, GError **error)
{
    const ClimgShape shape = climg_shape(&climg_corner_blocks, dst);
    const Scoring scoring = scoring_of(p, 1);
    const ClimgBorderArg border = {.rule = (gint32)p->border};
    return climg_check_apart(dx, dy, error) &&
           climg_launch(&(ClimgLaunch){&climg_corner_blocks_cl, "corner_blocks", shape, dst->width,
                                       dst->height, CLIMG_DEFINES({"LARGEST_BLOCK", CLIMG_MAX_CORNER_BLOCK}),
                                       CLIMG_ARGS(CLIMG_READS("across", dx), CLIMG_READS("down", dy),
                                                  CLIMG_WRITES("dst", dst), CLIMG_VALUE(p->block_size),
                                                  CLIMG_VALUE(scoring), CLIMG_VALUE(border))},
                        error);
}

bool climg_corner_response(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *dx,
                           const ClimgImage *dy, const ClimgCornerResponseParams *params, GError **error)
{
    ClimgCornerResponseParams p = CLIMG_CORNER_RESPONSE_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !check_params(&p, error) ||
        !climg_check_image(src, "source", error) || !climg_check_type(src, "source", src->depth, 1, error) ||
        !check_output(dst, "destination", src, error))
        return false;
    if (!dx && !dy && fits_strips(src, &p))
        return score_strips(src, dst, &p, error);

    g_auto(ClimgImage) across = {0};
    g_auto(ClimgImage) down = {0};
    return differentiate(&across, src, dx, 0, &p, error) && differentiate(&down, src, dy, 1, &p, error) &&
           score_blocks(&across, &down, dst, &p, error);
}

bool climg_frame_corner_response(const ClimgFrame *src, const ClimgImage *dst,
                                 const ClimgCornerResponseParams *params, GError **error)
{
    if (!climg_check_frame(src, "source", error) || !climg_check_image(dst, "destination", error))
        return false;
    const ClimgLayoutInfo *layout = climg_layout_info(src);
    if (layout->model != CLIMG_MODEL_RGB && !layout->packing && layout->channels[0] == 1)
        return climg_corner_response(src->planes, dst, NULL, NULL, params, error);

    g_auto(ClimgFrame) luma = {0};
    if (!climg_scratch_frame(&luma, src, CLIMG_LAYOUT_GRAY, src->planes->width, src->planes->height,
                             src->planes->depth, error))
        return false;
    luma.range = layout->model == CLIMG_MODEL_YUV && climg_frame_is_limited(src) ? CLIMG_RANGE_LIMITED
                                                                                 : CLIMG_RANGE_FULL;
    return climg_convert_color(src, &luma, NULL, error) &&
           climg_corner_response(luma.planes, dst, NULL, NULL, params, error);
}
