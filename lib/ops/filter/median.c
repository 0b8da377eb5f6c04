#include "core/shapes.h"
#include "ops/filter/edge-preserving.h"

#include <climg/blur.h>

extern const ClimgSource climg_median_cl, climg_median_bytes_cl, climg_median_wide_cl;

enum {
    LARGEST_SORTED = 7,
    COUNTED_ROWS = 4,
    MOST_COUNTED_BYTES = 45, /* in a window; beyond that, histograms are faster */
};

static bool wide_median(const ClimgWindow *window, GError **error)
{
    const ClimgImage *dst = window->dst;
    g_auto(ClimgImage) padded = {0};
    ClimgLaunch launch = {
        &climg_median_wide_cl,
        "median_by_bits",
        climg_padded_shape(dst, 4, COUNTED_ROWS),
        dst->width * dst->channels,
        dst->height,
        CLIMG_DEFINES(CLIMG_STORED_DEFINES(dst), {"ROWS", COUNTED_ROWS},
                      {"WIDEST", CLIMG_MAX_EDGE_PRESERVING_SIZE}),
        CLIMG_ARGS(CLIMG_READS("src", &padded), CLIMG_WRITES("dst", dst), CLIMG_VALUE(window->size))};
    if (dst->depth == CLIMG_DEPTH_8U && window->size[0] * window->size[1] > MOST_COUNTED_BYTES) {
        const bool gpu = climg_wants_gpu_shape(dst);
        launch.source = &climg_median_bytes_cl;
        launch.kernel = gpu ? "median_down_columns" : "median_along_rows";
        launch.shape = climg_shape(&climg_median_histograms, dst);
        launch.width = gpu ? launch.width : dst->width;
    }
    return climg_pad(&padded, window, error) && climg_launch(&launch, error);
}

bool climg_median(const ClimgWindow *window, GError **error)
{
    const int width = window->size[0], height = window->size[1];
    if (width == height && width > 1 && width <= LARGEST_SORTED)
        return climg_launch_tiled(
            &(ClimgTiledKernel){&climg_median_cl, "median", .lanes_on_gpu = width == LARGEST_SORTED ? 4 : 0},
            window, error);
    if (window->src->depth == CLIMG_DEPTH_32F)
        return climg_invalid(
            error, "kernel-width and kernel-height give %dx%d, but a median of 32F is 3x3, 5x5 or 7x7", width,
            height);
    return wide_median(window, error);
}
