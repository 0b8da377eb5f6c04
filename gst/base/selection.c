#include "base/selection.h"
#include "base/regions.h"
#include <math.h>
#include <string.h>

/* The words of `list` with their case folded and a space on either side of each, or "" if it has none. A
 * list holds a type if it holds that type's words in a row, so "license plate" needs no quotes. */
char *gst_climg_type_words(const char *list)
{
    g_autofree char *valid = g_utf8_make_valid(list ? list : "", -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_auto(GStrv) words = g_strsplit_set(folded, " \t\r\n,;|[]<>(){}\"'", -1);
    GString *joined = g_string_new(NULL);
    for (char **word = words; *word; word++)
        if (**word)
            g_string_append_printf(joined, " %s ", *word);
    return g_string_free(joined, FALSE);
}

bool gst_climg_lists_type(const char *list_words, GQuark type)
{
    if (!*list_words)
        return true;
    g_autofree char *type_words = gst_climg_type_words(g_quark_to_string(type));
    return *type_words && strstr(list_words, type_words);
}

ClimgRegion gst_climg_region_around(const double box[4], double margin)
{
    const int far = GST_CLIMG_FARTHEST_EDGE;
    int first[2], end[2];
    for (int axis = 0; axis < 2; axis++) {
        const double side = box[2 + axis], extra = margin < 1 ? margin * side : margin;
        first[axis] = gst_climg_clamp(floor(box[axis] - extra + GST_CLIMG_EDGE_SLACK), -far, far);
        end[axis] = gst_climg_clamp(ceil(box[axis] + side + extra - GST_CLIMG_EDGE_SLACK), first[axis], far);
    }
    return (ClimgRegion){first[0], first[1], end[0] - first[0], end[1] - first[1]};
}

ClimgRegion gst_climg_visible_part(ClimgRegion region, int width, int height)
{
    const int left = CLAMP(region.x, 0, width), top = CLAMP(region.y, 0, height);
    return (ClimgRegion){left, top, CLAMP(region.x + region.width, 0, width) - left,
                         CLAMP(region.y + region.height, 0, height) - top};
}
