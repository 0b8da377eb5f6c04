#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include "ops/planes.h"
#include "ops/statistics/histogram.h"
#include "statistics/equalize-args.h"
#include <climg/lut.h>
#include <float.h>
#include <math.h>

extern const ClimgSource climg_equalize_cl;

static LevelRange levels_of(ClimgRange range)
{
    return range == CLIMG_RANGE_LIMITED ? (LevelRange){16, 235} : (LevelRange){0, LEVELS - 1};
}

static bool check_images(const ClimgImage *src, const ClimgImage *dst, ClimgRange range, GError **error)
{
    return climg_check_enum((int)range, CLIMG_RANGE_LIMITED, "range", error) &&
           climg_check_type(src, "source", CLIMG_DEPTH_8U, 1, error) &&
           climg_check_alike(dst, "destination", src, error);
}

static bool equalize_in_range(const ClimgImage *src, const ClimgImage *dst, ClimgRange range, GError **error)
{
    const LevelRange levels = levels_of(range);
    g_auto(ClimgImage) histogram = {0};
    g_auto(ClimgImage) table = {0};
    return check_images(src, dst, range, error) &&
           climg_scratch_image(&histogram, src, LEVELS, 1, CLIMG_DEPTH_32S, 1, error) &&
           climg_scratch_image(&table, src, LEVELS, 1, CLIMG_DEPTH_8U, 1, error) &&
           climg_histogram(src, &histogram, NULL, error) &&
           climg_launch(&(ClimgLaunch){&climg_equalize_cl, "make_table", climg_shape(&climg_one_table, src),
                                       1, 1, NULL,
                                       CLIMG_ARGS(CLIMG_READS("histogram", &histogram),
                                                  CLIMG_WRITES("table", &table), CLIMG_VALUE(levels))},
                        error) &&
           climg_look_up(src, dst, &table, error);
}

bool climg_equalize_histogram(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return equalize_in_range(src, dst, CLIMG_RANGE_FULL, error);
}

/* As in OpenCV, cells grow along both axes unless both divide evenly. */
static ClimgCells cells_over(const ClimgImage *src, int across, int down)
{
    const bool padded = src->width % across || src->height % down;
    return (ClimgCells){across, down, src->width / across + padded, src->height / down + padded};
}

static bool make_clipped_tables(const ClimgImage *histograms, const ClimgImage *quads,
                                const ClimgCells *cells, double clip_limit, LevelRange levels, GError **error)
{
    const guint32 area = (guint32)cells->width * cells->height;
    const guint32 most = clip_limit > 0 ? (guint32)fmin(fmax(clip_limit * area / LEVELS, 1), area) : area;
    const float scale = (float)(levels.white - levels.black) / (float)area;
    return climg_launch(
        &(ClimgLaunch){&climg_equalize_cl, "make_clipped_tables", climg_shape(&climg_one_table, quads),
                       cells->across, cells->down, NULL,
                       CLIMG_ARGS(CLIMG_READS("histograms", histograms), CLIMG_WRITES("quads", quads),
                                  CLIMG_VALUE(area), CLIMG_VALUE(most), CLIMG_VALUE(scale),
                                  CLIMG_VALUE(levels))},
        error);
}

static bool blend_tables(const ClimgImage *src, const ClimgImage *dst, const ClimgImage *quads,
                         const ClimgCells *cells, GError **error)
{
    const ClimgShape shape = climg_shape(&climg_clahe_blend, dst);
    const float cells_per_pixel[] = {1 / (float)cells->width, 1 / (float)cells->height};
    return climg_launch(&(ClimgLaunch){&climg_equalize_cl, "blend_tables", shape, dst->width, dst->height,
                                       CLIMG_DEFINES({"ROWS", 4}),
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_READS("quads", quads), CLIMG_VALUE(cells_per_pixel))},
                        error);
}

static bool clahe_in_range(const ClimgImage *src, const ClimgImage *dst, ClimgRange range,
                           const ClimgClaheParams *params, GError **error)
{
    ClimgClaheParams clahe = CLIMG_CLAHE_PARAMS_INIT;
    if (!climg_take_params(&clahe, params, error) || !check_images(src, dst, range, error) ||
        !climg_check_range(clahe.clip_limit, 0, FLT_MAX, "clip_limit", error) ||
        !climg_check_range(clahe.tiles_x, 1, CLIMG_MAX_CLAHE_TILES, "tiles_x", error) ||
        !climg_check_range(clahe.tiles_y, 1, CLIMG_MAX_CLAHE_TILES, "tiles_y", error))
        return false;

    const ClimgCells cells = cells_over(src, clahe.tiles_x, clahe.tiles_y);
    g_auto(ClimgImage) histograms = {0};
    g_auto(ClimgImage) quads = {0};
    if (!climg_scratch_image(&histograms, src, LEVELS, cells.across * cells.down, CLIMG_DEPTH_32S, 1,
                             error) ||
        !climg_scratch_image(&quads, src, LEVELS * (cells.across + 1), cells.down + 1, CLIMG_DEPTH_8U, 4,
                             error))
        return false;
    return climg_histograms_of_cells(src, &histograms, &cells, error) &&
           make_clipped_tables(&histograms, &quads, &cells, clahe.clip_limit, levels_of(range), error) &&
           blend_tables(src, dst, &quads, &cells, error);
}

bool climg_clahe(const ClimgImage *src, const ClimgImage *dst, const ClimgClaheParams *params, GError **error)
{
    return clahe_in_range(src, dst, CLIMG_RANGE_FULL, params, error);
}

static ClimgRange range_of(const ClimgPlane *plane)
{
    return climg_frame_is_limited(plane->frame) ? CLIMG_RANGE_LIMITED : CLIMG_RANGE_FULL;
}

static bool equalize_plane(const ClimgPlane *plane, gconstpointer unused, GError **error)
{
    return equalize_in_range(plane->src, plane->dst, range_of(plane), error);
}

static bool clahe_plane(const ClimgPlane *plane, gconstpointer params, GError **error)
{
    return clahe_in_range(plane->src, plane->dst, range_of(plane), params, error);
}

bool climg_equalize_histogram_frame(const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    return climg_for_each_plane(src, dst,
                                &(ClimgPlaneWork){equalize_plane, NULL, CLIMG_CHROMA_KEPT,
                                                  CLIMG_READS_NEIGHBOURS, .needs_luma = true},
                                error);
}

bool climg_clahe_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgClaheParams *params,
                       GError **error)
{
    return climg_for_each_plane(
        src, dst,
        &(ClimgPlaneWork){clahe_plane, params, CLIMG_CHROMA_KEPT, CLIMG_READS_NEIGHBOURS, .needs_luma = true},
        error);
}
