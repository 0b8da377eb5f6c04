#include "io/npy.h"
#include "io/raster.h"
#include <string.h>

enum {
    VERSION_AT = 6,
    HEADER_SIZE_AT = 8,
    LONGEST_HEADER = 65535,
};

/* The groups that `pattern` captures in the value of `key`, or NULL. */
static GStrv find(const char *text, const char *key, const char *pattern)
{
    g_autofree char *entry = g_strdup_printf("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
    g_autoptr(GRegex) regex = g_regex_new(entry, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

static bool parse_header(ClimgNpy *array, const char *text, GError **error)
{
    g_auto(GStrv) type = find(text, "descr", "['\"]([<>=|])(f[248]|[iu][1248]|b1|[US]\\d+|O\\d?)['\"]");
    g_auto(GStrv) order = find(text, "fortran_order", "(True|False)");
    g_auto(GStrv) shape =
        find(text, "shape", "\\(\\s*(?:(\\d+)L?\\s*(?:,\\s*(\\d+)L?\\s*(?:,\\s*(\\d+)L?\\s*)?)?,?\\s*)?\\)");
    if (!order)
        return climg_invalid(error, "its NPY header is damaged");
    if (!type)
        return climg_invalid(error, "its dtype must be a float or an integer");
    if (!shape)
        return climg_invalid(error, "its shape must be HxW or HxWx2");

    const char kind = *type[2];
    array->type = (ClimgSampleType){kind, strchr("USO", kind) ? 1 : type[2][1] - '0', *type[1] == '>'};
    array->by_column = *order[1] == 'T';
    array->rank = (int)g_strv_length(shape) - 1;
    for (int i = 0; i < 3; i++)
        array->shape[i] = i < array->rank ? g_ascii_strtoull(shape[i + 1], NULL, 10) : 1;
    return true;
}

bool climg_npy_parse(ClimgNpy *array, const guint8 *bytes, gsize size, GError **error)
{
    if (size < HEADER_SIZE_AT + 4)
        return climg_invalid(error, "it is truncated in its header");
    if (bytes[VERSION_AT] < 1 || bytes[VERSION_AT] > 3)
        return climg_invalid(error, "NPY version %d is not supported", bytes[VERSION_AT]);
    const int size_bytes = bytes[VERSION_AT] == 1 ? 2 : 4;
    const gsize text_at = HEADER_SIZE_AT + size_bytes;
    const gsize text_size = climg_read_unsigned(bytes + HEADER_SIZE_AT, size_bytes, false);
    if (text_size > MIN(size - text_at, LONGEST_HEADER))
        return climg_invalid(error, "its header is truncated or damaged");

    g_autofree char *text = g_strndup((const char *)bytes + text_at, text_size);
    array->data = bytes + text_at + text_size;
    array->size = size - text_at - text_size;
    return parse_header(array, text, error);
}

/* An empty side counts as 1, so that the others are still bounded by the file's size. */
bool climg_npy_is_whole(const ClimgNpy *array)
{
    const double sides[] = {(double)array->shape[0], (double)array->shape[1], (double)array->shape[2]};
    const double bound = fmax(sides[0], 1) * fmax(sides[1], 1) * fmax(sides[2], 1);
    return sides[0] * sides[1] * sides[2] * array->type.bytes <= (double)array->size &&
           bound <= (double)array->size + 16;
}

bool climg_raster_parse_npy(ClimgRaster *raster, const guint8 *bytes, gsize size, GError **error)
{
    ClimgNpy array;
    if (!climg_npy_parse(&array, bytes, size, error))
        return false;
    if (array.type.kind == 'O')
        return climg_invalid(error, "it holds pickled objects, which are never loaded");
    if (strchr("US", array.type.kind))
        return climg_invalid(error, "its dtype must be a float or an integer");
    const guint64 *shape = array.shape;
    const bool planes_first = shape[0] == 2 && shape[2] > 4;
    if (array.rank < 2 || (shape[2] != 1 && shape[2] != 2 && !planes_first))
        return climg_invalid(error, "its shape must be HxW, HxWx2 or 2xHxW");
    if (!climg_raster_alloc(raster, shape[1 + planes_first], shape[planes_first],
                            planes_first ? 2 : (int)shape[2], array.size / array.type.bytes, error))
        return false;

    raster->is_integer = array.type.kind != 'f';
    float *value = raster->values;
    for (int y = 0; y < raster->height; y++)
        for (int x = 0; x < raster->width; x++)
            for (int c = 0; c < raster->channels; c++)
                *value++ = (float)(planes_first ? climg_npy_value(&array, c, y, x)
                                                : climg_npy_value(&array, y, x, c));
    return true;
}
