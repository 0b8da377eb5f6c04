/* ClimgWarpMap: a map from files or from memory. */
#include "frame/mapping.h"
#include "io/map-files.h"
#include <climg/warp-map.h>
#include <math.h>
#include <string.h>

struct ClimgWarpMap {
    ClimgRaster positions;
    GBytes *given; /* owns the values of `positions`, unless they were read from files */
    ClimgCoordinates coordinates;
};

static void clear(gpointer data)
{
    ClimgWarpMap *map = data;
    if (map->given)
        g_bytes_unref(map->given);
    else
        climg_raster_clear(&map->positions);
}

ClimgWarpMap *climg_warp_map_ref(ClimgWarpMap *map)
{
    g_return_val_if_fail(map, NULL);
    return g_atomic_rc_box_acquire(map);
}

void climg_warp_map_unref(ClimgWarpMap *map)
{
    if (map)
        g_atomic_rc_box_release_full(map, clear);
}

/* Whether the map varies, but so little that it cannot be meant in pixels. A large one may also overscan, or
 * run from -1 to 1. */
static bool looks_normalized(const ClimgRaster *map)
{
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (gsize i = 0; i < (gsize)2 * map->width * map->height; i++) {
        low[i % 2] = map->values[i] < low[i % 2] ? map->values[i] : low[i % 2];
        high[i % 2] = map->values[i] > high[i % 2] ? map->values[i] : high[i % 2];
    }
    const bool is_large = MIN(map->width, map->height) >= 16 && !map->is_integer;
    return (low[0] < high[0] || low[1] < high[1]) && MIN(low[0], low[1]) >= (is_large ? -1.25 : 0) &&
           MAX(high[0], high[1]) <= (is_large ? 1.25 : 1);
}

ClimgWarpMap *climg_warp_map_read(const char *x_path, const char *y_path, ClimgCoordinates coordinates,
                                  GError **error)
{
    g_autoptr(ClimgWarpMap) map = g_atomic_rc_box_new0(ClimgWarpMap);
    bool from_colours;
    if (!climg_given(x_path, error) ||
        !climg_check_enum((int)coordinates, CLIMG_COORDINATES_ST, "coordinates", error) ||
        !climg_read_map_files(&map->positions, &from_colours, x_path, y_path, error))
        return NULL;
    const bool is_painted = from_colours && map->positions.is_integer;
    if (coordinates == CLIMG_COORDINATES_AUTO && (is_painted || looks_normalized(&map->positions))) {
        g_autofree char *name = g_filename_display_name(x_path);
        g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                    "The map \"%s\" %s: set coordinates to normalized, to st if it counts from the bottom, "
                    "or to pixels",
                    name, is_painted ? "is a colour picture" : "stays within about 0 to 1");
        return NULL;
    }
    map->coordinates = coordinates;
    return g_steal_pointer(&map);
}

ClimgWarpMap *climg_warp_map_new(GBytes *positions, int width, int height, ClimgCoordinates coordinates,
                                 GError **error)
{
    const bool is_valid = climg_given(positions, error) &&
                          climg_check_range(width, 1, CLIMG_MAX_SIDE, "width", error) &&
                          climg_check_range(height, 1, CLIMG_MAX_SIDE, "height", error) &&
                          climg_check_enum((int)coordinates, CLIMG_COORDINATES_ST, "coordinates", error) &&
                          (g_bytes_get_size(positions) == 2 * sizeof(float) * width * height ||
                           climg_invalid(error, "A map needs 8 bytes a pixel, not %zu bytes for %dx%d",
                                         g_bytes_get_size(positions), width, height));
    if (!is_valid)
        return NULL;
    ClimgWarpMap *map = g_atomic_rc_box_new(ClimgWarpMap);
    *map = (ClimgWarpMap){
        {width, height, 2, (float *)g_bytes_get_data(positions, NULL)}, g_bytes_ref(positions), coordinates};
    return map;
}

int climg_warp_map_width(const ClimgWarpMap *map)
{
    g_return_val_if_fail(map, 0);
    return map->positions.width;
}

int climg_warp_map_height(const ClimgWarpMap *map)
{
    g_return_val_if_fail(map, 0);
    return map->positions.height;
}

static bool convert_to_pixels(const ClimgWarpMap *map, int width, int height, ClimgRaster *pixels,
                              GError **error)
{
    const ClimgRaster *from = &map->positions;
    if (!climg_raster_alloc(pixels, from->width, from->height, 2, G_MAXUINT64, error))
        return false;
    const double one = from->maximum > 0 ? from->maximum : 1;
    for (gsize i = 0; i < (gsize)2 * from->width * from->height; i += 2) {
        const double down = from->values[i + 1] / one;
        pixels->values[i] = (float)(from->values[i] / one * width - 0.5);
        pixels->values[i + 1] =
            (float)((map->coordinates == CLIMG_COORDINATES_ST ? 1 - down : down) * height - 0.5);
    }
    return true;
}

/* The positions in the pixels of a source of that size, which `converted` holds if the map's are not. */
static const float *in_pixels(const ClimgWarpMap *map, int width, int height, ClimgRaster *converted,
                              GError **error)
{
    if (!climg_given(map, error) ||
        !climg_check_range(MIN(width, height), 1, CLIMG_MAX_SIDE, "A side of the source", error))
        return NULL;
    if (map->coordinates <= CLIMG_COORDINATES_PIXELS)
        return map->positions.values;
    return convert_to_pixels(map, width, height, converted, error) ? converted->values : NULL;
}

bool climg_warp_map_write(const ClimgWarpMap *map, const ClimgImage *dst, int source_width, int source_height,
                          GError **error)
{
    g_auto(ClimgRaster) converted = {0};
    const float *positions = in_pixels(map, source_width, source_height, &converted, error);
    return positions && climg_check_type(dst, "map image", CLIMG_DEPTH_32F, 2, error) &&
           climg_check_size(dst, "map image", map->positions.width, map->positions.height, error) &&
           climg_image_write(dst, positions, (gssize)(2 * sizeof(float)) * dst->width, error);
}

ClimgMapping *climg_mapping_new_map(const ClimgWarpMap *map, ClimgDevice *device, int input_width,
                                    int input_height, GError **error)
{
    g_auto(ClimgRaster) converted = {0};
    const float *positions = in_pixels(map, input_width, input_height, &converted, error);
    return positions ? climg_mapping_from_positions(map->positions.width, map->positions.height, positions,
                                                    device, error)
                     : NULL;
}
