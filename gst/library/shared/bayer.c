#include "library/shared/bayer.h"
#include "library/shared/errors.h"

bool gst_climg_bayer_from_format(GstClimgBayer *bayer, const char *format, GError **error)
{
    static const char *const orders[] = {[CLIMG_BAYER_RGGB] = "rggb",
                                         [CLIMG_BAYER_GRBG] = "grbg",
                                         [CLIMG_BAYER_GBRG] = "gbrg",
                                         [CLIMG_BAYER_BGGR] = "bggr"};
    g_auto(GStrv) known = g_strsplit(GST_CLIMG_BAYER_FORMATS, ", ", -1);
    if (!format || !g_strv_contains((const char *const *)known, format))
        return gst_climg_invalid(
            error,
            "The Bayer format is %s, but must be bggr, gbrg, grbg or rggb, which may go on "
            "with 10, 12, 14 or 16 bits and le or be",
            format ? format : "missing");
    *bayer = (GstClimgBayer){0, format[4] ? (int)g_ascii_strtoll(format + 4, NULL, 10) : 8,
                             g_str_has_suffix(format, "be")};
    while (!g_str_has_prefix(format, orders[bayer->order]))
        bayer->order++;
    return true;
}
