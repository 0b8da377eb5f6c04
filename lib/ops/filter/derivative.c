#include "ops/filter/neighbourhood.h"
#include "ops/planes.h"
#include <climg/derivative.h>
#include <string.h>

extern const ClimgSource climg_derivative_cl;

typedef enum {
    SINGLE,
    SUM,
    LENGTH,
} Combination;

static int taps_of(int aperture)
{
    return MAX(aperture, 3);
}

static bool check_aperture(int aperture, bool may_be_scharr, GError **error)
{
    return (aperture > 0 && aperture <= 7 && aperture % 2) ||
           (may_be_scharr && aperture == CLIMG_APERTURE_SCHARR) ||
           climg_invalid(error, "aperture-size must be 1, 3, 5 or 7, not %d", aperture);
}

static bool differentiate(const ClimgImage *src, const ClimgImage *dst, Combination combination, int x_order,
                          int y_order, int aperture, const ClimgDerivativeParams *params, GError **error)
{
    ClimgDerivativeParams p = CLIMG_DERIVATIVE_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_image(src, "source", error) ||
        !climg_check_image(dst, "destination", error) ||
        !climg_check_type(dst, "destination", dst->depth, src->channels, error) ||
        !climg_check_size(dst, "destination", src->width, src->height, error) ||
        !climg_check_range(p.scale, -G_MAXFLOAT, G_MAXFLOAT, "scale", error) ||
        !climg_check_range(p.delta, -G_MAXFLOAT, G_MAXFLOAT, "delta", error))
        return false;

    const float scale = (float)p.scale, delta = (float)p.delta;
    const int taps = taps_of(aperture);
    return climg_launch_tiled(
        &(ClimgTiledKernel){&climg_derivative_cl, "differentiate", .rows_on_gpu = taps < 7 ? 8 : 4,
                            .defines = CLIMG_DEFINES({"COMBINATION", combination}, {"X_ORDER", x_order},
                                                     {"Y_ORDER", y_order}, {"APERTURE", aperture},
                                                     {"ABSOLUTE", p.absolute},
                                                     {"KEEPS_CHANNELS", p.kept_channels != 0}),
                            CLIMG_ARGS(CLIMG_VALUE(scale), CLIMG_VALUE(delta), CLIMG_VALUE(p.kept_channels))},
        &(ClimgWindow){src, dst, {taps, taps}, {taps / 2, taps / 2}, .border = p.border, p.border_value},
        error);
}

bool climg_sobel(const ClimgImage *src, const ClimgImage *dst, int x_order, int y_order, int aperture_size,
                 const ClimgDerivativeParams *params, GError **error)
{
    if (!check_aperture(aperture_size, true, error) ||
        !climg_check_range(x_order, 0, taps_of(aperture_size) - 1, "x-order, for this aperture,", error) ||
        !climg_check_range(y_order, 0, taps_of(aperture_size) - 1, "y-order, for this aperture,", error))
        return false;
    if (x_order + y_order == 0)
        return climg_invalid(error, "x-order and y-order are both 0");
    if (aperture_size == CLIMG_APERTURE_SCHARR && x_order + y_order > 1)
        return climg_invalid(error, "x-order and y-order must add up to 1 for Scharr's operator");
    return differentiate(src, dst, SINGLE, x_order, y_order, aperture_size, params, error);
}

bool climg_gradient_magnitude(const ClimgImage *src, const ClimgImage *dst, int aperture_size,
                              const ClimgDerivativeParams *params, GError **error)
{
    return check_aperture(aperture_size, true, error) &&
           differentiate(src, dst, LENGTH, 1, 0, aperture_size, params, error);
}

bool climg_laplacian(const ClimgImage *src, const ClimgImage *dst, int aperture_size,
                     const ClimgDerivativeParams *params, GError **error)
{
    return check_aperture(aperture_size, false, error) &&
           differentiate(src, dst, SUM, 2, 0, aperture_size, params, error);
}

typedef struct {
    enum {
        SOBEL,
        MAGNITUDE,
        LAPLACIAN
    } kind;
    int aperture_size, x_order, y_order;
    ClimgDerivativeParams params;
} FrameJob;

static bool differentiate_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    memcpy(job.params.border_value, plane->border_value, sizeof job.params.border_value);
    job.params.kept_channels = climg_spare_channels(plane);
    if (job.kind == SOBEL)
        return climg_sobel(plane->src, plane->dst, job.x_order, job.y_order, job.aperture_size, &job.params,
                           error);
    return (job.kind == MAGNITUDE ? climg_gradient_magnitude : climg_laplacian)(
        plane->src, plane->dst, job.aperture_size, &job.params, error);
}

static bool differentiate_frame(const ClimgFrame *src, const ClimgFrame *dst, FrameJob job,
                                guint32 border_color, const ClimgDerivativeParams *params, GError **error)
{
    job.params = (ClimgDerivativeParams)CLIMG_DERIVATIVE_PARAMS_INIT;
    return climg_take_params(&job.params, params, error) &&
           climg_for_each_plane(src, dst,
                                &(ClimgPlaneWork){differentiate_plane, &job, CLIMG_CHROMA_NEUTRAL,
                                                  .border_color = border_color},
                                error);
}

bool climg_sobel_frame(const ClimgFrame *src, const ClimgFrame *dst, int x_order, int y_order,
                       int aperture_size, guint32 border_color, const ClimgDerivativeParams *params,
                       GError **error)
{
    return differentiate_frame(src, dst, (FrameJob){SOBEL, aperture_size, x_order, y_order}, border_color,
                               params, error);
}

bool climg_gradient_magnitude_frame(const ClimgFrame *src, const ClimgFrame *dst, int aperture_size,
                                    guint32 border_color, const ClimgDerivativeParams *params, GError **error)
{
    return differentiate_frame(src, dst, (FrameJob){MAGNITUDE, aperture_size}, border_color, params, error);
}

bool climg_laplacian_frame(const ClimgFrame *src, const ClimgFrame *dst, int aperture_size,
                           guint32 border_color, const ClimgDerivativeParams *params, GError **error)
{
    return differentiate_frame(src, dst, (FrameJob){LAPLACIAN, aperture_size}, border_color, params, error);
}
