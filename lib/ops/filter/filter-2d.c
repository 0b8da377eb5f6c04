#include "core/shapes.h"
#include "ops/filter/neighbourhood.h"
#include "ops/filter/separable.h"
#include "ops/planes.h"
#include <climg/filter.h>
#include <string.h>

extern const ClimgSource climg_filter_2d_cl, climg_filter_2d_spectral_cl, climg_filter_2d_wide_cl;

enum {
    ALWAYS_TILED_SIDE = 7,
    MOST_TILED_SIDE = 11,
    SPECTRAL_POINTS = 128,
    LEAST_SPECTRAL_AREA = 10 * 10,
    LEAST_SPECTRAL_HEIGHT = 8,
    MOST_SPECTRAL_SIDE = 64,
};

static bool check_images(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    if (!climg_check_any_image(src, "source", error) || !climg_check_any_image(dst, "destination", error) ||
        !climg_check_type(dst, "destination", dst->depth, src->channels, error))
        return false;
    if (dst->depth != CLIMG_DEPTH_64F)
        return climg_check_image(src, "source", error) && climg_check_image(dst, "destination", error);
    if (!climg_device_has_doubles(climg_image_device(dst)))
        return climg_fail(error, CLIMG_ERROR_LIMIT, "The destination is 64F, but %s has no double precision",
                          climg_device_name(climg_image_device(dst)));
    return src->depth == CLIMG_DEPTH_64F || climg_check_image(src, "source", error);
}

/* That the type in which the sums are made can hold the number. */
static bool check_number(const ClimgImage *dst, double number, const char *name, GError **error)
{
    const double largest = dst->depth == CLIMG_DEPTH_64F ? G_MAXDOUBLE : G_MAXFLOAT;
    return climg_check_finite(&number, 1, name, error) &&
           climg_check_range(number, -largest, largest, name, error);
}

/* Checks the window's images and size, and fills in the rest from `p`. */
static bool finish_window(ClimgWindow *window, const ClimgFilterParams *p, GError **error)
{
    const ClimgImage *src = window->src, *dst = window->dst;
    if (!check_images(src, dst, error) ||
        !climg_check_range(window->size[0], 1, CLIMG_MAX_FILTER_SIZE, "The kernel's width", error) ||
        !climg_check_range(window->size[1], 1, CLIMG_MAX_FILTER_SIZE, "The kernel's height", error) ||
        !climg_window_set_anchor(window, p->anchor_x, p->anchor_y, error) ||
        !check_number(dst, p->delta, "delta", error))
        return false;
    if (p->origin_x < 0 || p->origin_x > src->width - dst->width || p->origin_y < 0 ||
        p->origin_y > src->height - dst->height)
        return climg_invalid(error, "The destination (%dx%d at the origin %d,%d) leaves the source (%dx%d)",
                             dst->width, dst->height, p->origin_x, p->origin_y, src->width, src->height);
    window->origin[0] = p->origin_x;
    window->origin[1] = p->origin_y;
    window->border = p->border;
    window->border_value = p->border_value;
    return true;
}

static bool check_weights(const ClimgImage *dst, const double *weights, int count, GError **error)
{
    if (!climg_given(weights, error))
        return false;
    for (int i = 0; i < count; i++)
        if (!check_number(dst, weights[i], "kernel", error))
            return false;
    return true;
}

static bool fits_a_tile(const ClimgWindow *window)
{
    const int side = 2 * climg_window_reach(window) + 1;
    const int area = window->size[0] * window->size[1];
    /* Padding with zeros would spread a NaN. */
    if (window->dst->depth == CLIMG_DEPTH_64F ||
        (area < side * side && window->src->depth == CLIMG_DEPTH_32F))
        return false;
    return side <= ALWAYS_TILED_SIDE ||
           (climg_wants_gpu_shape(window->dst) && side <= MOST_TILED_SIDE && 2 * area > side * side);
}

/* A strip for each column, without the zeros at its ends. The length of the whole follows from the window's
 * size alone, so that the weights do not choose between builds. */
static GByteArray *encode_strips(const ClimgWindow *window, const double *weights, ClimgDepth depth)
{
    const int width = window->size[0], height = window->size[1];
    const guint step = climg_depth_info(depth)->bytes;
    GByteArray *strips = g_byte_array_new();
    for (int x = 0; x < width; x++) {
        int top = 0, end = height;
        while (top < end && weights[top * width + x] == 0)
            top++;
        while (top < end && weights[(end - 1) * width + x] == 0)
            end--;
        climg_append_strip(strips, x, top, end - top);
        for (int y = top; y < end; y++) {
            guint8 weight[sizeof(double)];
            climg_encode_sample(depth, weights[y * width + x], weight);
            g_byte_array_append(strips, weight, step);
        }
    }
    climg_lengthen_strips(strips, width * ((guint)sizeof(ClimgStrip) + height * step));
    return strips;
}

/* A transform would spread a NaN over whole columns. */
static bool gains_from_spectra(const ClimgWindow *window)
{
    const int width = window->size[0], height = window->size[1];
    return !climg_wants_gpu_shape(window->dst) && window->src->depth != CLIMG_DEPTH_32F &&
           window->dst->depth != CLIMG_DEPTH_64F && width * height >= LEAST_SPECTRAL_AREA &&
           height >= LEAST_SPECTRAL_HEIGHT && MAX(width, height) <= MOST_SPECTRAL_SIDE;
}

static bool correlate_by_strips(const ClimgWindow *window, const double *weights, double delta,
                                guint32 kept_channels, GError **error)
{
    const bool doubles = window->dst->depth == CLIMG_DEPTH_64F;
    const float single_delta = (float)delta;
    const ClimgArg delta_arg = doubles ? (ClimgArg)CLIMG_VALUE(delta) : (ClimgArg)CLIMG_VALUE(single_delta);
    g_autoptr(GByteArray) strips =
        encode_strips(window, weights, doubles ? CLIMG_DEPTH_64F : CLIMG_DEPTH_32F);
    const int rows = climg_wants_gpu_shape(window->dst) ? 8 : 4;
    ClimgStencilKernel kernel = {
        &climg_filter_2d_wide_cl,
        "filter_2d_wide",
        climg_padded_shape(window->dst, 8, rows),
        rows,
        strips,
        window->size[0],
        CLIMG_DEFINES({"KEEPS_CHANNELS", kept_channels != 0}, {"DOUBLES", doubles},
                      {"POINTS", SPECTRAL_POINTS}, {"WIDEST", MOST_SPECTRAL_SIDE}),
        CLIMG_ARGS(CLIMG_VALUE(window->anchor), delta_arg, CLIMG_VALUE(kept_channels))};
    if (gains_from_spectra(window)) {
        const int band = SPECTRAL_POINTS - (window->size[1] <= 32 ? 32 : MOST_SPECTRAL_SIDE);
        kernel.source = &climg_filter_2d_spectral_cl;
        kernel.kernel = "filter_2d_spectral";
        kernel.shape = climg_spectral_bands.cpu;
        kernel.shape.tile_height *= band;
    }
    return climg_launch_stencil(&kernel, window, error);
}

static bool correlate(const ClimgWindow *window, const double *weights, double delta, guint32 kept_channels,
                      GError **error)
{
    if (!fits_a_tile(window))
        return correlate_by_strips(window, weights, delta, kept_channels, error);

    const float single_delta = (float)delta;
    const gsize side = 2 * climg_window_reach(window) + 1;
    float square[MOST_TILED_SIDE * MOST_TILED_SIDE] = {0};
    for (int y = 0; y < window->size[1]; y++)
        for (int x = 0; x < window->size[0]; x++)
            square[climg_window_place(window, x, y)] = (float)weights[y * window->size[0] + x];
    return climg_launch_tiled(
        &(ClimgTiledKernel){&climg_filter_2d_cl, "filter_2d",
                            .defines = CLIMG_DEFINES({"KEEPS_CHANNELS", kept_channels != 0}),
                            CLIMG_ARGS({"square", .value = square, .size = side * side * sizeof *square},
                                       CLIMG_VALUE(single_delta), CLIMG_VALUE(kept_channels))},
        window, error);
}

bool climg_filter_2d(const ClimgImage *src, const ClimgImage *dst, const double *weights, int width,
                     int height, const ClimgFilterParams *params, GError **error)
{
    ClimgFilterParams p = CLIMG_FILTER_PARAMS_INIT;
    ClimgWindow window = {src, dst, {width, height}};
    return climg_take_params(&p, params, error) && finish_window(&window, &p, error) &&
           check_weights(dst, weights, width * height, error) &&
           correlate(&window, weights, p.delta, p.kept_channels, error);
}

static bool separate_in_one_pass(const ClimgWindow *window, const double *across, const double *down,
                                 double delta, GError **error)
{
    ClimgSeparable filter = {
        {window->size[0], window->anchor[0]}, {window->size[1], window->anchor[1]}, .delta = (float)delta};
    memcpy(filter.across.weights, across, window->size[0] * sizeof *across);
    memcpy(filter.down.weights, down, window->size[1] * sizeof *down);
    return climg_border_arg(&filter.border, window->border, window->border_value, window->src, error) &&
           climg_filter_directly(window->src, window->dst, &filter, error);
}

/* The first pass also makes the rows above and below, so that the second meets no border. */
static bool separate_in_two_passes(const ClimgWindow *window, const double *across, const double *down,
                                   double delta, GError **error)
{
    ClimgImage like = *window->dst;
    like.depth = like.depth == CLIMG_DEPTH_64F ? CLIMG_DEPTH_64F : CLIMG_DEPTH_32F;
    g_auto(ClimgImage) between = {0};
    ClimgWindow first = *window, second = *window;
    first.dst = second.src = &between;
    first.size[1] = second.size[0] = 1;
    first.anchor[1] = second.anchor[0] = second.origin[0] = 0;
    first.origin[1] -= window->anchor[1];
    second.origin[1] = window->anchor[1];
    return climg_check_apart(window->src, window->dst, error) &&
           climg_image_with_margin(&between, &like, (gint32[]){0, window->size[1] - 1}, error) &&
           correlate(&first, across, 0, 0, error) && correlate(&second, down, delta, 0, error);
}

bool climg_filter_separable(const ClimgImage *src, const ClimgImage *dst, const double *across, int width,
                            const double *down, int height, const ClimgFilterParams *params, GError **error)
{
    ClimgFilterParams p = CLIMG_FILTER_PARAMS_INIT;
    ClimgWindow window = {src, dst, {width, height}};
    if (!climg_take_params(&p, params, error) || !finish_window(&window, &p, error) ||
        !check_weights(dst, across, width, error) || !check_weights(dst, down, height, error))
        return false;
    if (p.kept_channels)
        return climg_invalid(error, "A separable filter takes no kept_channels");
    const bool whole = dst->width == src->width && dst->height == src->height;
    return whole && MAX(width, height) <= CLIMG_MAX_DIRECT_TAPS && dst->depth != CLIMG_DEPTH_64F
               ? separate_in_one_pass(&window, across, down, p.delta, error)
               : separate_in_two_passes(&window, across, down, p.delta, error);
}

typedef struct {
    const double *weights;
    int width, height;
    ClimgFilterParams params;
} FrameJob;

static bool filter_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    memcpy(job.params.border_value, plane->border_value, sizeof job.params.border_value);
    job.params.kept_channels = climg_spare_channels(plane);
    return climg_filter_2d(plane->src, plane->dst, job.weights, job.width, job.height, &job.params, error);
}

bool climg_filter_2d_frame(const ClimgFrame *src, const ClimgFrame *dst, const double *weights, int width,
                           int height, guint32 border_color, const ClimgFilterParams *params, GError **error)
{
    FrameJob job = {weights, width, height, CLIMG_FILTER_PARAMS_INIT};
    return climg_take_params(&job.params, params, error) &&
           climg_for_each_plane(
               src, dst,
               &(ClimgPlaneWork){filter_plane, &job, CLIMG_CHROMA_KEPT, .border_color = border_color}, error);
}
