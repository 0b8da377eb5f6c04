#include "base/element.h"
#include "io/numbers.h"

enum {
    POINTS = 256
};

typedef struct {
    GstClimgSettings shared;
    char *table, *location;

    ClimgColorLut *lut; /* from the file */
    GArray *numbers;    /* from the table, which is in the format's own units */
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
        return gst_climg_invalid(error, "table and location are both set; empty one of them");
    if (s->location && old && old->location == s->location)
        return (s->lut = climg_color_lut_ref(old->lut));
    if (s->location)
        return (s->lut = climg_color_lut_read(device, s->location, error));
    if (!s->table)
        return gst_climg_invalid(error, "There is nothing to look up: set table or location");

    s->numbers = climg_parse_numbers(s->table, "table", error);
    return s->numbers && (s->numbers->len == POINTS || s->numbers->len == 3 * POINTS ||
                          gst_climg_invalid(error, "table needs 256 numbers, or 768 for R, G and B, not %u",
                                            s->numbers->len));
}

static void unload(gpointer settings)
{
    Settings *s = settings;
    g_clear_pointer(&s->lut, climg_color_lut_unref);
    g_clear_pointer(&s->numbers, g_array_unref);
}

static ClimgColorLut *table_for(const Settings *s, const GstVideoInfo *info, ClimgDevice *device,
                                GError **error)
{
    const int full_scale = (1 << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
    float entries[POINTS][3];
    for (guint i = 0; i < 3 * POINTS; i++) {
        const double number = g_array_index(s->numbers, double, i % s->numbers->len);
        if (number < 0 || number > full_scale) {
            g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                        "Number %u of table is outside the 0 to %d of %s", i + 1, full_scale,
                        GST_VIDEO_INFO_NAME(info));
            return NULL;
        }
        entries[i % POINTS][i / POINTS] = (float)(number / full_scale);
    }
    return climg_color_lut_new(device, &(ClimgColorTable){POINTS, *entries, .domain_max = {1, 1, 1}}, NULL,
                               error);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const GstVideoInfo *info = &picture->stream->in.info;
    g_autoptr(ClimgColorLut) lut =
        s->lut ? climg_color_lut_ref(s->lut) : table_for(s, info, picture->device, error);
    if (!lut)
        return false;
    /* A table speaks of the samples themselves, where those are R, G and B. */
    ClimgFrame src = *picture->src, dst = *picture->dst;
    if (s->numbers && !GST_VIDEO_INFO_IS_YUV(info))
        src.range = dst.range = CLIMG_RANGE_FULL;
    if (climg_apply_color_lut(&src, &dst, lut, error))
        return true;
    g_prefix_error(error, "Cannot use %s: ", s->location ? s->location : "table");
    return false;
}

GST_CLIMG_FILTER(color_lut) = {
    .name = "cllut",
    .type_name = "GstClLut",
    .title = "OpenCL look-up table",
    .classification = "Filter/Effect/Video",
    .description = "Maps colours through a table or a LUT file",
    .schema = {sizeof(Settings), properties, unload},
    .load = load,
    .process = process,
};
