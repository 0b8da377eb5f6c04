#include "elements/elements.h"
#include <climg/histogram.h>

enum {
    METHOD_GLOBAL,
    METHOD_CLAHE,
};

typedef struct {
    GstClimgSettings shared;
    int method, tiles;
    double clip_limit;
} Settings;

static const GstClimgEnum methods = {
    "GstClimgEqualizeMethod",
    (const GEnumValue[]){{METHOD_GLOBAL, "One curve for the whole picture", "global"},
                         {METHOD_CLAHE, "A curve for each tile, with limited contrast", "clahe"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, method, "method", "The kind of equalisation", methods, METHOD_GLOBAL),
    GST_CLIMG_DOUBLE(Settings, clip_limit, "clip-limit",
                     "For clahe, the most that a level may count, as a multiple of the mean (0: no limit)", 0,
                     G_MAXFLOAT, 40),
    GST_CLIMG_INT(Settings, tiles, "tiles", "For clahe, the tiles along each side", 1, CLIMG_MAX_CLAHE_TILES,
                  8),
    {0},
};

static bool process_plane(gpointer settings, const GstClimgPlane *plane, GError **error)
{
    const Settings *s = settings;
    const ClimgRange range = plane->picture->src->range;
    if (s->method == METHOD_GLOBAL)
        return climg_equalize_histogram_in_range(plane->src, plane->dst, range, error);
    ClimgClaheParams params = CLIMG_CLAHE_PARAMS_INIT;
    params.clip_limit = s->clip_limit;
    params.tiles_x = params.tiles_y = s->tiles;
    return climg_clahe_in_range(plane->src, plane->dst, range, &params, error);
}

const GstClimgElement gst_climg_equalize_hist = {
    .name = "clequalizehist",
    .type_name = "GstClEqualizeHist",
    .title = "OpenCL histogram equalisation",
    .classification = "Filter/Effect/Video",
    .description = "Spreads the luma over all levels, for the whole picture or tile by tile (CLAHE)",
    .formats = "NV12, I420, NV21, YV12, Y42B, Y444, GRAY8",
    .chroma = GST_CLIMG_CHROMA_KEPT,
    .schema = {sizeof(Settings), properties},
    .process_plane = process_plane,
};
