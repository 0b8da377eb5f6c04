/* NumPy's .npz, with a key for each small array. */
#include "io/npy.h"
#include "io/npz.h"
#include "io/tree-builder.h"

#define LARGEST_ARRAY 4096

static void append_values(GString *text, const ClimgNpy *array)
{
    const char kind = array->type.kind;
    if (kind == 'U' || kind == 'S') { /* names are ASCII, which is the bytes that are not 0 */
        for (const guint8 *at = array->data; at < array->data + array->size; at++)
            if (*at)
                g_string_append_c(text, g_ascii_isprint(*at) ? (char)*at : '_');
        return;
    }
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    for (guint64 i = 0; i < array->shape[0]; i++)
        for (guint64 j = 0; j < array->shape[1]; j++)
            for (guint64 k = 0; k < array->shape[2]; k++)
                g_string_append_printf(
                    text, "%s ", g_ascii_dtostr(number, sizeof number, climg_npy_value(array, i, j, k)));
}

/* An array that cannot be read matters only if its key is needed, so its fault becomes its value. */
static bool add_array(void *builder, const char *name, const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    ClimgNpy array;
    if (!climg_npy_parse(&array, bytes, size, NULL) ||
        (array.type.kind != 'O' && !climg_npy_is_whole(&array)))
        g_string_append(text, "an-unreadable-array");
    else if (array.type.kind == 'O')
        g_string_append(text, "a-pickled-object");
    else
        append_values(text, &array);
    return climg_tree_add_entry(builder, name, g_strchomp(text->str), error);
}

bool climg_tree_parse_npz(ClimgTreeBuilder *builder, const char *bytes, gsize size, GError **error)
{
    return climg_tree_open(builder, NULL, error) &&
           climg_npz_for_each(bytes, size, LARGEST_ARRAY, add_array, builder, error);
}
