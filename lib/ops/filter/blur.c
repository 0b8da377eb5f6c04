#include "ops/filter/edge-preserving.h"
#include "ops/filter/separable.h"
#include "ops/planes.h"
#include <climg/blur.h>
#include <math.h>
#include <string.h>

/* A blur along one axis. */
typedef struct {
    ClimgBlurMethod method;
    int size;
    double sigma;
} Profile;

static bool keeps_edges(ClimgBlurMethod method)
{
    return method == CLIMG_BLUR_MEDIAN || method == CLIMG_BLUR_BILATERAL;
}

static bool choose_size(Profile *profile, const char *size_name, const char *sigma_name, GError **error)
{
    const int largest = keeps_edges(profile->method) ? CLIMG_MAX_EDGE_PRESERVING_SIZE : CLIMG_MAX_BLUR_SIZE;
    if (!climg_check_range(profile->size, 0, largest, size_name, error) ||
        !climg_check_range(profile->sigma, 0, G_MAXFLOAT, sigma_name, error))
        return false;
    if (profile->size == 0) {
        const double size = profile->sigma > 0 ? round(6 * profile->sigma + 1) : 5;
        if (size > largest)
            return climg_fail(error, CLIMG_ERROR_LIMIT, "%s asks for a blur wider than the limit of %d",
                              sigma_name, largest);
        profile->size = (int)size | 1;
    }
    return profile->method == CLIMG_BLUR_BOX || profile->size % 2 ||
           climg_invalid(error, "%s must be odd for every method but box, not %d", size_name, profile->size);
}

static Profile halved(Profile profile)
{
    return (Profile){profile.method, climg_subsampled_size(profile.size), profile.sigma / 2};
}

static double effective_sigma(Profile profile)
{
    return profile.sigma > 0 ? profile.sigma : 0.15 * (profile.size - 1) + 0.5;
}

static ClimgTaps direct_taps(Profile profile)
{
    /* What cv::getGaussianKernel gives for no sigma, by radius and from the centre outwards. */
    static const double fixed[5][5] = {{1}, {2, 1}, {6, 4, 1}, {9, 7, 3.5, 1}, {60, 51, 30, 13, 4}};
    ClimgTaps taps = {profile.size, profile.size / 2};
    double sum = 0;
    for (int i = 0; i < taps.count; i++) {
        const int distance = ABS(i - taps.anchor);
        if (profile.method == CLIMG_BLUR_BOX)
            taps.weights[i] = 1;
        else if (profile.sigma == 0 && taps.anchor < 5)
            taps.weights[i] = fixed[taps.anchor][distance];
        else
            taps.weights[i] = exp(-0.5 * pow(distance / effective_sigma(profile), 2));
        sum += taps.weights[i];
    }
    for (int i = 0; i < taps.count; i++)
        taps.weights[i] /= sum;
    return taps;
}

/* The sum of a harmonic over the window. */
static double harmonic_sum(const ClimgSeries *series, int m)
{
    const double half_angle = G_PI * m / series->period;
    return m == 0 ? series->count : sin(half_angle * series->count) / sin(half_angle);
}

/* A Gaussian that repeats every `period` is a fast-falling series. The window is trimmed to where the
 * Gaussian matters, and the period leaves the next repeat as far beyond it. */
static ClimgSeries gaussian_series(Profile profile, bool deep)
{
    const double sigma = effective_sigma(profile), reach = (deep ? 4.9 : 3.6) * sigma;
    const int radius = (int)fmin(profile.size >> 1, round(reach));
    ClimgSeries series = {2 * radius + 1, radius, deep ? CLIMG_MAX_HARMONICS : 4, radius + reach};

    if (radius <= series.harmonics) { /* few enough taps to be matched exactly */
        profile.sigma = series.count < profile.size ? sigma : profile.sigma;
        profile.size = series.count;
        const ClimgTaps taps = direct_taps(profile);
        series.period = series.count;
        for (int m = 0; m <= radius; m++)
            for (int i = 0; i < taps.count; i++)
                series.amplitude[m] += (m ? 2 : 1) * taps.weights[i] *
                                       cos(2 * G_PI * m * (i - radius) / taps.count) / taps.count;
        return series;
    }

    double sum = 0;
    for (int m = 0; m <= series.harmonics; m++) {
        series.amplitude[m] = (m ? 2 : 1) * exp(-2 * pow(G_PI * m * sigma / series.period, 2));
        sum += series.amplitude[m] * harmonic_sum(&series, m);
    }
    for (int m = 0; m <= series.harmonics; m++)
        series.amplitude[m] /= sum;
    return series;
}

static ClimgSeries sliding_series(Profile profile, const ClimgImage *image)
{
    if (profile.method == CLIMG_BLUR_BOX)
        return (ClimgSeries){profile.size, profile.size / 2, .amplitude = {1.0 / profile.size}};
    return gaussian_series(profile, image->depth != CLIMG_DEPTH_8U);
}

static bool blur_within_edges(const ClimgImage *src, const ClimgImage *dst, Profile across, Profile down,
                              const ClimgBlurParams *p, GError **error)
{
    const ClimgWindow window = {src,
                                dst,
                                {across.size, down.size},
                                {across.size / 2, down.size / 2},
                                .border = p->border,
                                p->border_value};
    if (p->method == CLIMG_BLUR_MEDIAN)
        return climg_median(&window, error);
    const ClimgBilateral filter = {effective_sigma(across), effective_sigma(down),
                                   p->sigma_color > 0 ? p->sigma_color
                                                      : climg_depth_info(src->depth)->full_scale / 10,
                                   p->color_channels};
    return climg_check_range(p->sigma_color, 0, G_MAXFLOAT, "sigma-color", error) &&
           climg_bilateral(&window, &filter, error);
}

bool climg_blur(const ClimgImage *src, const ClimgImage *dst, const ClimgBlurParams *params, GError **error)
{
    ClimgBlurParams p = CLIMG_BLUR_PARAMS_INIT;
    ClimgBorderArg border;
    if (!climg_take_params(&p, params, error) || !climg_check_same_type(src, dst, error) ||
        !climg_check_size(dst, "destination", src->width, src->height, error) ||
        !climg_check_enum((int)p.method, CLIMG_BLUR_BILATERAL, "method", error) ||
        !climg_border_arg(&border, p.border, p.border_value, src, error))
        return false;

    Profile across = {p.method, p.kernel_width, p.sigma};
    Profile down = {p.method, p.kernel_height ? p.kernel_height : p.kernel_width,
                    p.sigma_y != 0 ? p.sigma_y : p.sigma};
    if (!choose_size(&across, "kernel-width", "sigma", error) ||
        !choose_size(&down, "kernel-height", "sigma-y", error))
        return false;
    across = p.subsampled_x ? halved(across) : across;
    down = p.subsampled_y ? halved(down) : down;

    if (keeps_edges(p.method))
        return blur_within_edges(src, dst, across, down, &p, error);
    if (MAX(across.size, down.size) <= CLIMG_MAX_DIRECT_TAPS)
        return climg_filter_directly(
            src, dst, &(ClimgSeparable){direct_taps(across), direct_taps(down), .border = border}, error);
    const ClimgSeries series[] = {sliding_series(across, src), sliding_series(down, src)};
    return climg_filter_by_sliding(src, dst, &series[0], &series[1], &border, error);
}

static bool blur_plane(const ClimgPlane *plane, gconstpointer given, GError **error)
{
    const ClimgLayoutInfo *layout = climg_layout_info(plane->frame);
    ClimgBlurParams params = *(const ClimgBlurParams *)given;
    memcpy(params.border_value, plane->border_value, sizeof params.border_value);
    params.subsampled_x = plane->grid.step[0] > 1;
    params.subsampled_y = plane->grid.step[1] > 1;
    /* U and V are blurred alike whether or not they share a plane, and padding is no part of a colour. */
    params.color_channels = layout->model != CLIMG_MODEL_RGB ? 0
                            : layout->has_alpha              ? 15
                                                             : 15 & ~climg_spare_channels(plane);
    return climg_blur(plane->src, plane->dst, &params, error);
}

bool climg_blur_frame(const ClimgFrame *src, const ClimgFrame *dst, guint32 border_color,
                      const ClimgBlurParams *params, GError **error)
{
    ClimgBlurParams p = CLIMG_BLUR_PARAMS_INIT;
    return climg_take_params(&p, params, error) &&
           climg_for_each_plane(src, dst,
                                &(ClimgPlaneWork){blur_plane, &p, .border_color = border_color,
                                                  .needs_whole_colors = p.method == CLIMG_BLUR_BILATERAL},
                                error);
}
