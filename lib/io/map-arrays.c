#include "io/map-arrays.h"
#include "io/npz.h"
#include "io/tree.h"

#define BLANKS " \t\n"

static void clear_array(gpointer data)
{
    ClimgNamedRaster *array = data;
    climg_raster_clear(&array->raster);
    g_free(array->name);
}

GArray *climg_map_arrays_new(void)
{
    GArray *arrays = g_array_new(FALSE, FALSE, sizeof(ClimgNamedRaster));
    g_array_set_clear_func(arrays, clear_array);
    return arrays;
}

static ClimgRaster *add_array(GArray *arrays, const char *name)
{
    g_array_append_vals(arrays, &(ClimgNamedRaster){.name = g_strdup(name)}, 1);
    return &g_array_index(arrays, ClimgNamedRaster, arrays->len - 1).raster;
}

/* Reads a number that ends at a blank or at `separator`. OpenCV writes .Nan and .Inf. */
static bool read_value(const char **text, char separator, float *value, GError **error)
{
    const char *word = *text + strspn(*text, BLANKS), *unsigned_word = word + (*word == '-');
    char *end;
    const bool is_named = *unsigned_word == '.' && g_ascii_isalpha(unsigned_word[1]);
    *value = (float)g_ascii_strtod(is_named ? unsigned_word + 1 : word, &end);
    *text = end + strspn(end, BLANKS);
    const bool is_ended = !**text || (separator ? **text == separator : *text > end);
    if (end > word && is_ended) {
        *text += separator && **text;
        return true;
    }
    g_autofree char *shown = g_utf8_make_valid(word, (gssize)MIN(strcspn(word, "\n"), 30));
    return climg_invalid(error, "\"%s\" does not start with a number", shown);
}

static bool read_row(const char *line, char separator, GArray *values, GError **error)
{
    for (float value; *line; g_array_append_val(values, value))
        if (!read_value(&line, separator, &value, error))
            return false;
    return true;
}

/* As numpy.savetxt and spreadsheets write: a line for each row. The first says what separates the numbers. */
static bool parse_table(ClimgRaster *raster, char *text, GError **error)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
    guint64 width = 0, height = 0;
    char separator = 0, *line;
    for (int number = 1; (line = climg_text_take_line(&text)); number++) {
        if (!*line)
            continue;
        if (height == 0)
            separator = strchr(line, ';') ? ';' : strchr(line, ',') ? ',' : '\0';
        if (!read_row(line, separator, values, error)) {
            g_prefix_error(error, "line %d: ", number);
            return false;
        }
        width = height++ ? width : values->len;
        if (values->len != width * height)
            return climg_invalid(error, "line %d is not as long as the first, so it is truncated or ragged",
                                 number);
        if (!climg_raster_check_size(width, height, 1, error))
            return false;
    }
    if (!climg_raster_check_size(width, height, 1, error))
        return false;
    *raster = (ClimgRaster){(int)width, (int)height, 1, g_array_steal(values, NULL)};
    return true;
}

static const char *child_text(const ClimgNode *node, const char *key)
{
    const ClimgNode *child = climg_node_child(node, key);
    return child && child->text ? child->text->str : "";
}

/* An opencv-matrix, whose `dt` is its channels, if it has several, and a letter for its depth. */
static bool parse_matrix(ClimgRaster *raster, const ClimgNode *node, GError **error)
{
    const char *text = child_text(node, "data");
    if (*text == '$' || *text == 'M') /* JSON's mark, or the start of a header that holds the `dt` */
        return climg_invalid(error, "its data is in base64, which is not supported");
    char *depth;
    const guint64 channels = g_ascii_strtoull(child_text(node, "dt"), &depth, 10);
    if (channels > 4)
        return climg_invalid(error, "it has more than 4 channels");
    if (!climg_raster_alloc(raster, g_ascii_strtoull(child_text(node, "cols"), NULL, 10),
                            g_ascii_strtoull(child_text(node, "rows"), NULL, 10), (int)MAX(channels, 1),
                            strlen(text), error))
        return false;
    raster->is_integer = *depth && strchr("ucwsi", *depth);
    for (int i = 0; i < raster->width * raster->height * raster->channels; i++)
        if (*text ? !read_value(&text, 0, &raster->values[i], error)
                  : !climg_invalid(error, "it is truncated"))
            return false;
    return !*text ||
           climg_invalid(error, "it has more values than its size of %dx%d", raster->width, raster->height);
}

static bool parse_matrices(GArray *arrays, const ClimgNode *node, GError **error)
{
    if (node->key && climg_node_child(node, "rows") && climg_node_child(node, "dt")) {
        if (g_str_equal(child_text(node, "rows"), "0") ||
            parse_matrix(add_array(arrays, node->key), node, error))
            return true;
        g_prefix_error(error, "%s: ", node->key);
        return false;
    }
    FOR_EACH_CHILD (child, node)
        if (!parse_matrices(arrays, child, error))
            return false;
    return true;
}

static bool parse_text(GArray *arrays, const char *bytes, gsize size, GError **error)
{
    if (!climg_check_text(bytes, size, error))
        return false;
    g_autofree char *start = climg_text_copy(bytes, MIN(size, 1 << 16));
    const char *word = climg_text_skip_comments(start, "#");
    char *end;
    g_ascii_strtod(word, &end);
    if (end > word) {
        g_autofree char *text = climg_text_copy(bytes, size);
        return parse_table(add_array(arrays, NULL), text, error);
    }
    g_autoptr(ClimgNode) root = climg_tree_parse(bytes, size, CLIMG_TREE_WHOLE_LISTS, error);
    return root && parse_matrices(arrays, root, error) &&
           (arrays->len > 0 ||
            climg_invalid(
                error, "it is not NPY, NPZ, PNG, PGM, TIFF, rows of numbers or an OpenCV file of matrices"));
}

typedef struct {
    GArray *arrays;
    GError *fault; /* of the largest array that cannot be a map */
    gsize fault_size, largest_size;
    guint64 values;
} Unpacking;

/* An .npz may hold anything beside its maps. */
static bool parse_member(void *data, const char *name, const guint8 *bytes, gsize size, GError **error)
{
    Unpacking *unpacking = data;
    ClimgRaster *raster = add_array(unpacking->arrays, name);
    g_autoptr(GError) fault = NULL;
    if (climg_raster_parse_npy(raster, bytes, size, &fault)) {
        unpacking->largest_size = MAX(unpacking->largest_size, size);
        unpacking->values += (guint64)raster->width * raster->height * raster->channels;
        return unpacking->values * sizeof(float) <= G_MAXINT32 ||
               climg_fail(error, CLIMG_ERROR_LIMIT, "unpacked, it is above the limit of 2 GiB");
    }
    g_array_set_size(unpacking->arrays, unpacking->arrays->len - 1);
    if (size >= unpacking->fault_size) {
        g_clear_error(&unpacking->fault);
        g_propagate_prefixed_error(&unpacking->fault, g_steal_pointer(&fault), "%s: ", name);
        unpacking->fault_size = size;
    }
    return true;
}

static bool parse_npz(GArray *arrays, const char *bytes, gsize size, GError **error)
{
    Unpacking unpacking = {arrays};
    const bool unpacked = climg_npz_for_each(bytes, size, G_MAXUINT64, parse_member, &unpacking, error);
    g_autoptr(GError) fault = unpacking.fault;
    if (unpacked && fault && (arrays->len == 0 || unpacking.fault_size > 2 * unpacking.largest_size))
        return climg_fail(error, fault->code, "%s", fault->message);
    return unpacked && (arrays->len > 0 || climg_invalid(error, "it is a zip with no NumPy array"));
}

bool climg_map_arrays_parse(GArray *arrays, const char *bytes, gsize size, GError **error)
{
    const ClimgRasterParser parse = climg_raster_parser(bytes, size);
    if (parse)
        return parse(add_array(arrays, NULL), (const guint8 *)bytes, size, error);
    return climg_is_zip(bytes, size) ? parse_npz(arrays, bytes, size, error)
                                     : parse_text(arrays, bytes, size, error);
}
