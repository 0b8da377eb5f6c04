#include "base/element.h"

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

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    if (s->method == METHOD_GLOBAL)
        return climg_equalize_histogram_frame(picture->src, picture->dst, error);
    const ClimgClaheParams params = {sizeof params, s->clip_limit, s->tiles, s->tiles};
    return climg_clahe_frame(picture->src, picture->dst, &params, error);
}

GST_CLIMG_FILTER(equalize) = {
    .name = "clequalizehist",
    .type_name = "GstClEqualizeHist",
    .title = "OpenCL histogram equalisation",
    .classification = "Filter/Effect/Video",
    .description = "Spreads the luma over all levels, for the whole picture or tile by tile (CLAHE)",
    .formats = GST_CLIMG_BYTE_YUV_FORMATS ", GRAY8, GBR",
    .schema = {sizeof(Settings), properties},
    .process = process,
};
