#include "analysis/canny-args.h"
#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include "ops/planes.h"
#include <climg/canny.h>
#include <math.h>

extern const ClimgSource climg_canny_cl, climg_hysteresis_cl;

static bool check(const ClimgImage *src, const ClimgImage *dst, const ClimgCannyParams *p, GError **error)
{
    return climg_check_type(src, "source", CLIMG_DEPTH_8U, 1, error) &&
           climg_check_alike(dst, "destination", src, error) &&
           climg_check_range(p->threshold1, 0, G_MAXFLOAT, "threshold1", error) &&
           climg_check_range(p->threshold2, 0, G_MAXFLOAT, "threshold2", error) &&
           (p->aperture_size == 3 || p->aperture_size == 5 || p->aperture_size == 7 ||
            climg_invalid(error, "aperture-size must be 3, 5 or 7, not %d", p->aperture_size));
}

/* In the units of the kernel's magnitudes, which stay below 32767 or its square. */
static gint32 whole_threshold(double threshold, const ClimgCannyParams *p)
{
    const double scaled = fmin(p->aperture_size == 7 ? threshold / 16 : threshold, 32767);
    return (gint32)(p->l2_gradient ? scaled * scaled : scaled);
}

static bool find_candidates(const ClimgImage *src, const ClimgImage *blocks, const ClimgImage *forest,
                            const ClimgCannyParams *p, GError **error)
{
    const gint32 thresholds[] = {whole_threshold(fmin(p->threshold1, p->threshold2), p),
                                 whole_threshold(fmax(p->threshold1, p->threshold2), p)};
    const ClimgShape shape = climg_shape(&climg_edge_strips, src);
    return climg_launch(
        &(ClimgLaunch){&climg_canny_cl, "find_candidates", shape, src->width, src->height,
                       CLIMG_DEFINES({"APERTURE", p->aperture_size}, {"L2", p->l2_gradient}, {"RUNS", 2}),
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("blocks", blocks),
                                  CLIMG_WRITES("forest", forest), CLIMG_VALUE(thresholds))},
        error);
}

static bool follow_edges(const ClimgImage *blocks, const ClimgImage *forest, const ClimgImage *dst,
                         GError **error)
{
    const ClimgShape shape = climg_shape(&climg_edge_blocks, dst);
    return climg_launch(
               &(ClimgLaunch){&climg_hysteresis_cl, "join_pieces", shape, blocks->width, blocks->height, NULL,
                              CLIMG_ARGS(CLIMG_READS("blocks", blocks), CLIMG_WRITES("forest", forest))},
               error) &&
           climg_launch(&(ClimgLaunch){&climg_hysteresis_cl, "draw_edges", shape, blocks->width,
                                       blocks->height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("blocks", blocks),
                                                  CLIMG_WRITES("forest", forest), CLIMG_WRITES("dst", dst))},
                        error);
}

bool climg_canny(const ClimgImage *src, const ClimgImage *dst, const ClimgCannyParams *params, GError **error)
{
    ClimgCannyParams p = CLIMG_CANNY_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !check(src, dst, &p, error))
        return false;

    const int columns = climg_divide_up(src->width, BLOCK_SIDE);
    const int rows = climg_divide_up(src->height, BLOCK_SIDE);
    g_auto(ClimgImage) blocks = {0};
    g_auto(ClimgImage) forest = {0};
    return climg_scratch_image(&blocks, src, columns, rows, CLIMG_DEPTH_64S, 4, error) &&
           climg_scratch_image(&forest, src, columns * MOST_PIECES / 4, rows, CLIMG_DEPTH_32S, 4, error) &&
           find_candidates(src, &blocks, &forest, &p, error) && follow_edges(&blocks, &forest, dst, error);
}

static bool find_edges_of_plane(const ClimgPlane *plane, gconstpointer params, GError **error)
{
    return climg_canny(plane->src, plane->dst, params, error);
}

bool climg_canny_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgCannyParams *params,
                       GError **error)
{
    return climg_for_each_plane(
        src, dst, &(ClimgPlaneWork){find_edges_of_plane, params, CLIMG_CHROMA_NEUTRAL, .needs_luma = true},
        error);
}
