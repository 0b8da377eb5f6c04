#include "elements/geometry/sampling.h"
#include "filter.h"

typedef struct {
    GstClimgSettings shared;
    char *map_x, *map_y;
    int coordinates;
    GBytes *given_map; /* from set-map; files, when set later, come first */
    int given_width, given_height;

    ClimgWarpMap *positions;
    ClimgImage map, chroma_map;
    int source_size[2]; /* that `map` was written for */
    ClimgGrid chroma_grid;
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
    GST_CLIMG_INTERPOLATION,
    GST_CLIMG_BORDER(CLIMG_BORDER_CONSTANT),
    {GST_CLIMG_FIELD(BYTES, Settings, given_map, "map", NULL)},
    GST_CLIMG_INT(Settings, given_width, "map width", NULL, 0, CLIMG_MAX_SIDE, 0),
    GST_CLIMG_INT(Settings, given_height, "map height", NULL, 0, CLIMG_MAX_SIDE, 0),
    {0},
};

static ClimgImage share(ClimgImage image)
{
    if (image.buffer)
        climg_buffer_ref(image.buffer);
    return image;
}

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    const Settings *old = previous;
    if (old && old->positions && old->map_x == s->map_x && old->map_y == s->map_y &&
        old->given_map == s->given_map && old->coordinates == s->coordinates) {
        s->positions = climg_warp_map_ref(old->positions);
        s->map = share(old->map);
        memcpy(s->source_size, old->source_size, sizeof s->source_size);
        s->chroma_map = share(old->chroma_map);
        s->chroma_grid = old->chroma_grid;
        return true;
    }
    if (s->map_x)
        return (s->positions = climg_warp_map_read(s->map_x, s->map_y, s->coordinates, error));
    if (s->map_y)
        return climg_invalid(error, "map-y is set, but map-x is not");
    return !s->given_map || (s->positions = climg_warp_map_new(s->given_map, s->given_width, s->given_height,
                                                               s->coordinates, error));
}

static void unload(gpointer settings)
{
    Settings *s = settings;
    g_clear_pointer(&s->positions, climg_warp_map_unref);
    climg_image_clear(&s->map);
    climg_image_clear(&s->chroma_map);
}

static int output_side(gconstpointer settings, int axis, int input_side)
{
    const Settings *s = settings;
    return !s->positions ? 0
           : axis        ? climg_warp_map_height(s->positions)
                         : climg_warp_map_width(s->positions);
}

static bool update_map(Settings *s, const GstClimgPlane *plane, GError **error)
{
    const GstVideoInfo *in = &plane->stream->in.info;
    if (s->source_size[0] == in->width && s->source_size[1] == in->height)
        return true;

    climg_image_clear(&s->map);
    s->chroma_grid = (ClimgGrid){0};
    const bool made = climg_image_alloc(&s->map, plane->device, climg_warp_map_width(s->positions),
                                        climg_warp_map_height(s->positions), CLIMG_DEPTH_32F, 2, error) &&
                      climg_warp_map_write(s->positions, &s->map, in->width, in->height, error);
    s->source_size[0] = made ? in->width : 0;
    s->source_size[1] = in->height;
    return made;
}

static bool update_chroma_map(Settings *s, const GstClimgPlane *plane, GError **error)
{
    const ClimgGrid *a = &s->chroma_grid, *b = &plane->grid;
    if (a->step[0] == b->step[0] && a->step[1] == b->step[1] && a->origin[0] == b->origin[0] &&
        a->origin[1] == b->origin[1])
        return true;

    climg_image_clear(&s->chroma_map);
    const bool made = climg_image_alloc(&s->chroma_map, plane->device, plane->dst->width, plane->dst->height,
                                        CLIMG_DEPTH_32F, 2, error) &&
                      climg_subsample_map(&s->map, &s->chroma_map, &plane->grid, error);
    s->chroma_grid = made ? plane->grid : (ClimgGrid){0};
    return made;
}

static bool process_plane(gpointer settings, const GstClimgPlane *plane, GError **error)
{
    Settings *s = settings;
    if (!s->positions)
        return climg_invalid(error, "There is no map: set map-x and map-y, or emit set-map");
    const bool subsampled = plane->grid.step[0] > 1 || plane->grid.step[1] > 1;
    const ClimgWarpParams params = gst_climg_warp_params(&s->shared, plane);
    return update_map(s, plane, error) && (!subsampled || update_chroma_map(s, plane, error)) &&
           climg_remap(plane->src, plane->dst, subsampled ? &s->chroma_map : &s->map, NULL, &params, error);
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

    GST_OBJECT_LOCK(self);
    Settings *s = (Settings *)self->draft.wanted;
    g_clear_pointer(&s->given_map, g_bytes_unref);
    /* A new pointer each time, so that the same bytes in another shape count as a change. */
    s->given_map = g_bytes_new_with_free_func(g_bytes_get_data(xy, NULL), g_bytes_get_size(xy),
                                              (GDestroyNotify)g_bytes_unref, g_bytes_ref(xy));
    s->given_width = (int)width;
    s->given_height = (int)height;
    GST_OBJECT_UNLOCK(self);
    g_object_set(self, "map-x", NULL, "map-y", NULL, NULL);
    return TRUE;
}

static void class_init(GstBaseTransformClass *klass)
{
    g_signal_new_class_handler("set-map", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
                               G_CALLBACK(set_map), NULL, NULL, NULL, G_TYPE_BOOLEAN, 3, G_TYPE_BYTES,
                               G_TYPE_UINT, G_TYPE_UINT);
}

const GstClimgElement gst_climg_remap = {
    .name = "clremap",
    .type_name = "GstClRemap",
    .title = "OpenCL remap",
    .classification = "Filter/Effect/Video",
    .description = "Takes each output pixel from the position that a map gives",
    .formats = GST_CLIMG_PLANE_FORMATS,
    .geometry = GST_CLIMG_SIZE_FROM_HOOK,
    .schema = {sizeof(Settings), properties, unload},
    .load = load,
    .output_side = output_side,
    .process_plane = process_plane,
    .class_init = class_init,
};
