/* Which of the files' arrays are x and y, and how they make one map. */
#include "io/map-files.h"
#include "core/error.h"
#include "io/file.h"
#include "io/map-arrays.h"
#include <math.h>
#include <string.h>

/* cv::convertMaps keeps five bits of each fraction, with x's below y's. */
#define FRACTION_STEPS 32

typedef struct {
    GArray *arrays;
    const char *wanted; /* the name of an array, or NULL */
} Reading;

static guint64 area(const ClimgNamedRaster *array)
{
    return (guint64)array->raster.width * array->raster.height;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return g_strcmp0(((const ClimgNamedRaster *)a)->name, ((const ClimgNamedRaster *)b)->name);
}

static bool is_fixed_point(const ClimgRaster *whole, const ClimgRaster *fraction)
{
    return whole->channels == 2 && whole->is_integer && fraction->channels == 1 && fraction->is_integer;
}

/* Whether the names differ in one letter, as those of map_x and map_y or of map1 and map2 do. */
static bool are_x_and_y(const char *x, const char *y)
{
    for (; *x && *x == *y; y++)
        x++;
    return *x && strchr("xXuU01", *x) && *y == *x + 1 && g_str_equal(x + 1, y + 1);
}

/* Leaves one array, or an x and a y. Smaller ones are the calibration that is often saved beside them. */
static bool choose_arrays(GArray *arrays, const char *wanted, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint64 largest = 0;
    for (guint i = 0; i < arrays->len; i++)
        largest = MAX(largest, area(&g_array_index(arrays, ClimgNamedRaster, i)));
    for (guint i = arrays->len; i-- > 0;) {
        const ClimgNamedRaster *array = &g_array_index(arrays, ClimgNamedRaster, i);
        if (array->name && area(array) == largest && names->len < 200)
            g_string_prepend(g_string_prepend(names, array->name), " #");
        if (wanted ? g_strcmp0(array->name, wanted) != 0 : area(array) < largest)
            g_array_remove_index_fast(arrays, i);
    }

    g_array_sort(arrays, compare_names);
    ClimgNamedRaster *left = (gpointer)arrays->data;
    if (arrays->len == 2 && is_fixed_point(&left[1].raster, &left[0].raster)) {
        const ClimgNamedRaster fraction = left[0];
        left[0] = left[1];
        left[1] = fraction;
    }
    if (arrays->len == 1 || (arrays->len == 2 && (is_fixed_point(&left[0].raster, &left[1].raster) ||
                                                  are_x_and_y(left[0].name, left[1].name))))
        return true;
    return climg_invalid(error, "%s: end the paths in map-x and map-y with those that you want of%s",
                         wanted ? "it has no such array" : "it holds several maps", names->str);
}

static bool parse_file(void *data, const char *bytes, gsize size, GError **error)
{
    const Reading *reading = data;
    return climg_map_arrays_parse(reading->arrays, bytes, size, error) &&
           choose_arrays(reading->arrays, reading->wanted, error);
}

static bool read_arrays(GArray *arrays, const char *location, GError **error)
{
    const char *mark = g_file_test(location, G_FILE_TEST_EXISTS) ? NULL : strrchr(location, '#');
    g_autofree char *path = mark ? g_strndup(location, mark - location) : g_strdup(location);
    return climg_read_large_file(path, climg_raster_check_start, parse_file,
                                 &(Reading){arrays, mark ? mark + 1 : NULL}, error);
}

/* `y` may be NULL if `x` has both. */
static bool join(ClimgRaster *map, const ClimgRaster *x, const ClimgRaster *y, GError **error)
{
    if (!climg_raster_alloc(map, x->width, x->height, 2, G_MAXUINT64, error))
        return false;
    map->maximum = x->maximum;
    map->is_integer = x->is_integer;
    for (gsize i = 0; i < (gsize)x->width * x->height; i++) {
        float *position = &map->values[2 * i];
        position[0] = x->values[i * x->channels];
        position[1] = x->channels > 1 ? x->values[i * x->channels + 1] : y->values[i];
        if (x->channels == 1 || !y)
            continue;
        if (y->values[i] < 0 || y->values[i] >= FRACTION_STEPS * FRACTION_STEPS)
            return climg_invalid(error, "the second array of a fixed-point pair must stay from 0 to 1023");
        position[0] += fmodf(y->values[i], FRACTION_STEPS) / FRACTION_STEPS;
        position[1] += floorf(y->values[i] / FRACTION_STEPS) / FRACTION_STEPS;
    }
    return true;
}

static bool check_pair(const ClimgRaster *x, const ClimgRaster *y, GError **error)
{
    if (!y)
        return x->channels > 1 || climg_invalid(error, "it holds only x, so map-y is needed too");
    if ((x->channels != 1 || y->channels != 1) && !is_fixed_point(x, y))
        return climg_invalid(error, "an array that holds both x and y goes in map-x, with no map-y");
    return (x->width == y->width && x->height == y->height) ||
           climg_invalid(error, "they differ in size: %dx%d and %dx%d", x->width, x->height, y->width,
                         y->height);
}

bool climg_read_map_files(ClimgRaster *map, bool *from_colours, const char *x_path, const char *y_path,
                          GError **error)
{
    g_autoptr(GArray) first = climg_map_arrays_new();
    g_autoptr(GArray) second = climg_map_arrays_new();
    if (!read_arrays(first, x_path, error) || (y_path && !read_arrays(second, y_path, error)))
        return false;

    const GArray *with_y = y_path ? second : first->len > 1 ? first : NULL;
    const ClimgRaster *x = &g_array_index(first, ClimgNamedRaster, 0).raster;
    const ClimgRaster *y = with_y ? &g_array_index(with_y, ClimgNamedRaster, with_y->len - 1).raster : NULL;
    *from_colours = x->channels > 2;
    if (check_pair(x, y, error) && join(map, x, y, error))
        return true;
    g_autofree char *x_name = g_filename_display_name(x_path),
                    *y_name = y_path ? g_filename_display_name(y_path) : NULL;
    g_prefix_error(error, "Cannot use the map \"%s%s%s\": ", x_name, y_name ? "\" with \"" : "",
                   y_name ? y_name : "");
    return false;
}
