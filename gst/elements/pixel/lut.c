#include "elements/elements.h"
#include "io/numbers.h"

enum {
    POINTS = 256
};

typedef struct {
    GstClimgSettings shared;
    char *table, *location;

    ClimgColorLut *lut;
    /* A table is in the format's own units, so it becomes a LUT only when a frame comes. */
    GArray *numbers;
    int full_scale;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, table, "table",
                   "256 results in the format's own units, or 256 for R, then 256 for G, then 256 for B"),
    GST_CLIMG_TEXT(Settings, location, "location", "A .cube, .vlt or .3dl file, or a Hald picture"),
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    const Settings *old = previous;
    if (s->table && s->location)
        return climg_invalid(error, "table and location are both set; empty one of them");
    if (s->location && old && old->location == s->location)
        return (s->lut = climg_color_lut_ref(old->lut));
    if (s->location)
        return (s->lut = climg_color_lut_read(device, s->location, error));
    if (!s->table)
        return climg_invalid(error, "There is nothing to look up: set table or location");

    s->numbers = climg_parse_numbers(s->table, "table", error);
    return s->numbers &&
           (s->numbers->len == POINTS || s->numbers->len == 3 * POINTS ||
            climg_invalid(error, "table needs 256 numbers, or 768 for R, G and B, not %u", s->numbers->len));
}

static void unload(gpointer settings)
{
    Settings *s = settings;
    g_clear_pointer(&s->lut, climg_color_lut_unref);
    g_clear_pointer(&s->numbers, g_array_unref);
}

static bool fit_table(Settings *s, const GstVideoInfo *info, ClimgDevice *device, GError **error)
{
    const int full_scale = (1 << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
    if (s->lut && s->full_scale == full_scale)
        return true;

    float entries[POINTS][3];
    for (guint i = 0; i < 3 * POINTS; i++) {
        const double number = g_array_index(s->numbers, double, i % s->numbers->len);
        if (number < 0 || number > full_scale)
            return climg_invalid(error, "Number %u of table is outside the 0 to %d of %s", i + 1, full_scale,
                                 GST_VIDEO_INFO_NAME(info));
        entries[i % POINTS][i / POINTS] = (float)(number / full_scale);
    }
    g_clear_pointer(&s->lut, climg_color_lut_unref);
    s->lut = climg_color_lut_new(device, &(ClimgColorTable){POINTS, *entries, .domain_max = {1, 1, 1}}, NULL,
                                 error);
    s->full_scale = full_scale;
    return s->lut;
}

static bool process(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    Settings *s = settings;
    if (s->numbers && !fit_table(s, &picture->stream->in.info, picture->device, error))
        return false;
    if (climg_apply_color_lut(picture->src, picture->dst, s->lut, error))
        return true;
    g_prefix_error(error, "Cannot use %s: ", s->location ? s->location : "table");
    return false;
}

const GstClimgElement gst_climg_lut = {
    .name = "cllut",
    .type_name = "GstClLut",
    .title = "OpenCL look-up table",
    .classification = "Filter/Effect/Video",
    .description = "Maps colours through a table or a LUT file",
    .formats = "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, RGBA64_LE, GRAY8, GRAY16_LE",
    .ignores_fields = true,
    .schema = {sizeof(Settings), properties, unload},
    .load = load,
    .process = process,
};
