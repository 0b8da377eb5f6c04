#include "base/filter.h"

typedef struct {
    GstClimgSettings shared;
    char *map_x, *map_y;
    int coordinates;
    GBytes *given_map; /* from set-map; files, when set later, come first */
    int given_width, given_height;

    ClimgWarpMap *positions;
    ClimgMapping *mapping;
    int input_size[2]; /* that the mapping was made for */
} Settings;

static const GstClimgEnum coordinates = {
    "GstClimgCoordinates",
    (const GEnumValue[]){
        {CLIMG_COORDINATES_AUTO, "Pixels, but a file that stays within 0 to 1 is an error", "auto"},
        {CLIMG_COORDINATES_PIXELS, "Pixels, with centres on integers", "pixels"},
        {CLIMG_COORDINATES_NORMALIZED, "0 to 1 from edge to edge", "normalized"},
        {CLIMG_COORDINATES_ST, "0 to 1 from edge to edge, and from the bottom up", "st"},
        {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, map_x, "map-x",
                   "A file with the source x of each output pixel, or with x and y: NumPy, OpenCV, TIFF, "
                   "PNG, PGM or text"),
    GST_CLIMG_TEXT(Settings, map_y, "map-y", "A file with the source y of each output pixel"),
    GST_CLIMG_ENUM(Settings, coordinates, "coordinates", "What the map's numbers mean", coordinates,
                   CLIMG_COORDINATES_AUTO),
    GST_CLIMG_INTERPOLATION(GstClimgSettings, sampling.interpolation),
    GST_CLIMG_BORDER(GstClimgSettings, sampling.border, CLIMG_BORDER_CONSTANT),
    {GST_CLIMG_FIELD(BYTES, Settings, given_map, "map", NULL)},
    GST_CLIMG_INT(Settings, given_width, "map width", NULL, 0, CLIMG_MAX_SIDE, 0),
    GST_CLIMG_INT(Settings, given_height, "map height", NULL, 0, CLIMG_MAX_SIDE, 0),
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    const Settings *old = previous;
    if (old && old->positions && old->map_x == s->map_x && old->map_y == s->map_y &&
        old->given_map == s->given_map && old->coordinates == s->coordinates) {
        s->positions = climg_warp_map_ref(old->positions);
        s->mapping = old->mapping ? climg_mapping_ref(old->mapping) : NULL;
        memcpy(s->input_size, old->input_size, sizeof s->input_size);
        return true;
    }
    if (s->map_x)
        return (s->positions = climg_warp_map_read(s->map_x, s->map_y, s->coordinates, error));
    if (s->map_y)
        return gst_climg_invalid(error, "map-y is set, but map-x is not");
    return !s->given_map || (s->positions = climg_warp_map_new(s->given_map, s->given_width, s->given_height,
                                                               s->coordinates, error));
}

static void unload(gpointer settings)
{
    Settings *s = settings;
    g_clear_pointer(&s->positions, climg_warp_map_unref);
    climg_mapping_unref(s->mapping);
}

static int output_side(gconstpointer settings, int axis, int input_side)
{
    const Settings *s = settings;
    return !s->positions ? 0
           : axis        ? climg_warp_map_height(s->positions)
                         : climg_warp_map_width(s->positions);
}

static ClimgMapping *map(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    Settings *s = settings;
    const int size[2] = {picture->stream->in.info.width, picture->stream->in.info.height};
    if (!s->positions) {
        g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                            "There is no map: set map-x and map-y, or emit set-map");
        return NULL;
    }
    if (!s->mapping || memcmp(size, s->input_size, sizeof size) != 0) {
        climg_mapping_unref(s->mapping);
        s->mapping = climg_mapping_new_map(s->positions, picture->device, size[0], size[1], error);
        memcpy(s->input_size, size, sizeof size);
    }
    return s->mapping ? climg_mapping_ref(s->mapping) : NULL;
}

static gboolean set_map(GstClimgFilter *self, GBytes *xy, guint width, guint height)
{
    if (!xy || width < 1 || height < 1 || width > CLIMG_MAX_SIDE || height > CLIMG_MAX_SIDE ||
        g_bytes_get_size(xy) != 2 * sizeof(float) * width * height) {
        g_autoptr(GError) error =
            g_error_new(CLIMG_ERROR, CLIMG_ERROR_INVALID,
                        "set-map needs sides from 1 to %d and 8 bytes a pixel, not %zu bytes for %ux%u",
                        CLIMG_MAX_SIDE, xy ? g_bytes_get_size(xy) : 0, width, height);
        gst_climg_post_refusal(self, error);
        return FALSE;
    }

    Settings *s = gst_climg_values_begin_edit(&self->values);
    g_clear_pointer(&s->given_map, g_bytes_unref);
    /* A new pointer each time, so that the same bytes in another shape count as a change. */
    s->given_map = g_bytes_new_with_free_func(g_bytes_get_data(xy, NULL), g_bytes_get_size(xy),
                                              (GDestroyNotify)g_bytes_unref, g_bytes_ref(xy));
    s->given_width = (int)width;
    s->given_height = (int)height;
    gst_climg_values_end_edit(&self->values, false); /* they are offered with the properties */
    g_object_set(self, "map-x", NULL, "map-y", NULL, NULL);
    return TRUE;
}

static void class_init(GstBaseTransformClass *klass)
{
    g_signal_new_class_handler("set-map", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
                               G_CALLBACK(set_map), NULL, NULL, NULL, G_TYPE_BOOLEAN, 3, G_TYPE_BYTES,
                               G_TYPE_UINT, G_TYPE_UINT);
}

GST_CLIMG_FILTER(remap) = {
    .name = "clremap",
    .type_name = "GstClRemap",
    .title = "OpenCL remap",
    .classification = "Filter/Effect/Video",
    .description = "Takes each output pixel from the position that a map gives",
    .geometry = GST_CLIMG_SIZE_FROM_HOOK,
    .schema = {sizeof(Settings), properties, unload},
    .load = load,
    .output_side = output_side,
    .map = map,
    .class_init = class_init,
};
