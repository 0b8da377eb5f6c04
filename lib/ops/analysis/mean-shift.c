#include "analysis/mean-shift-args.h"
#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include "ops/analysis/regions.h"
#include "ops/planes.h"
#include <climg/mean-shift.h>
#include <math.h>

extern const ClimgSource climg_mean_shift_cl;

enum {
    MOST_ITERATIONS = 100,
    LONGEST_SIDE_FOR_POSITIONS = G_MAXINT16 + 1,
};

static bool prepare(ClimgMeanShiftParams *p, const ClimgImage *src, const ClimgImage *dst,
                    const ClimgMeanShiftParams *params, GError **error)
{
    *p = (ClimgMeanShiftParams)CLIMG_MEAN_SHIFT_PARAMS_INIT;
    return climg_take_params(p, params, error) && climg_check_type(src, "source", CLIMG_DEPTH_8U, 4, error) &&
           climg_check_alike(dst, "destination", src, error) &&
           climg_check_range(p->spatial_radius, 1, CLIMG_MAX_MEAN_SHIFT_RADIUS, "spatial-radius", error) &&
           climg_check_range(p->color_radius, 0, G_MAXFLOAT, "color-radius", error) &&
           climg_check_range(p->max_iterations, 1, MOST_ITERATIONS, "max-iterations", error) &&
           climg_check_range(p->epsilon, 0, G_MAXFLOAT, "epsilon", error);
}

static bool check_positions(const ClimgImage *positions, const ClimgImage *src, GError **error)
{
    return climg_check_type(positions, "image of positions", CLIMG_DEPTH_16S, 2, error) &&
           climg_check_size(positions, "image of positions", src->width, src->height, error) &&
           (MAX(src->width, src->height) <= LONGEST_SIDE_FOR_POSITIONS ||
            climg_fail(error, CLIMG_ERROR_LIMIT,
                       "The source is %dx%d, but positions and segments limit a side to %d", src->width,
                       src->height, LONGEST_SIDE_FOR_POSITIONS));
}

bool climg_mean_shift(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *positions,
                      const ClimgMeanShiftParams *params, GError **error)
{
    ClimgMeanShiftParams p;
    if (!prepare(&p, src, dst, params, error) ||
        (positions && (!check_positions(positions, src, error) || !climg_check_apart(dst, positions, error))))
        return false;

    const ModeSearch search = {p.spatial_radius,
                               (gint32)rint(fmin(p.color_radius * p.color_radius, G_MAXINT32)),
                               p.max_iterations, (gint32)fmin(p.epsilon, G_MAXINT32)};
    const ClimgShape shape = climg_shape(&climg_mode_search, dst);
    return climg_launch(
        &(ClimgLaunch){&climg_mean_shift_cl, "mean_shift", shape, dst->width, dst->height,
                       CLIMG_DEFINES({"FIRST_COLOR", p.alpha_first}, {"POSITIONS", positions != NULL}),
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                  CLIMG_WRITES("positions", positions ? positions : dst),
                                  CLIMG_VALUE(search))},
        error);
}

/* NULL on failure. */
static void *read_packed(const ClimgImage *image, GError **error)
{
    g_autofree void *pixels = g_malloc_n(image->height, climg_row_bytes(image));
    return climg_image_read(image, pixels, climg_row_bytes(image), error) ? g_steal_pointer(&pixels) : NULL;
}

bool climg_mean_shift_segment(const ClimgImage *src, const ClimgImage *dst, int min_size,
                              const ClimgMeanShiftParams *params, GError **error)
{
    ClimgMeanShiftParams p;
    g_auto(ClimgImage) shifted = {0};
    g_auto(ClimgImage) positions = {0};
    if (!prepare(&p, src, dst, params, error) ||
        !climg_check_range(min_size, 0, G_MAXINT, "min-size", error) ||
        !climg_scratch_image(&shifted, src, src->width, src->height, CLIMG_DEPTH_8U, 4, error) ||
        !climg_scratch_image(&positions, src, src->width, src->height, CLIMG_DEPTH_16S, 2, error) ||
        !climg_mean_shift(src, &shifted, &positions, &p, error))
        return false;

    g_autofree void *pixels = read_packed(src, error);
    g_autofree void *colors = pixels ? read_packed(&shifted, error) : NULL;
    g_autofree void *places = colors ? read_packed(&positions, error) : NULL;
    if (!places)
        return false;
    climg_paint_regions(pixels, &(ClimgModes){src->width, src->height, colors, places}, min_size, &p);
    return climg_image_write(dst, pixels, climg_row_bytes(dst), error);
}

typedef struct {
    bool segments;
    int min_size;
    ClimgMeanShiftParams params;
} FrameJob;

static bool shift_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    job.params.alpha_first = plane->spare_channel == 0;
    return job.segments ? climg_mean_shift_segment(plane->src, plane->dst, job.min_size, &job.params, error)
                        : climg_mean_shift(plane->src, plane->dst, NULL, &job.params, error);
}

static bool shift_frame(const ClimgFrame *src, const ClimgFrame *dst, FrameJob job,
                        const ClimgMeanShiftParams *params, GError **error)
{
    job.params = (ClimgMeanShiftParams)CLIMG_MEAN_SHIFT_PARAMS_INIT;
    return climg_take_params(&job.params, params, error) &&
           climg_for_each_plane(src, dst, &(ClimgPlaneWork){shift_plane, &job}, error);
}

bool climg_mean_shift_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgMeanShiftParams *params,
                            GError **error)
{
    return shift_frame(src, dst, (FrameJob){false}, params, error);
}

bool climg_mean_shift_segment_frame(const ClimgFrame *src, const ClimgFrame *dst, int min_size,
                                    const ClimgMeanShiftParams *params, GError **error)
{
    return shift_frame(src, dst, (FrameJob){true, min_size}, params, error);
}
