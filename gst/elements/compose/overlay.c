/* cloverlay. It draws on the frame that it is given if that is its alone, and otherwise on a copy. */
#include "base/filter.h"
#include "elements/compose/overlay-boxes.h"
#include "elements/compose/overlay-pictures.h"
#include "library/shared/memory.h"

#define OVERLAY_META GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE

typedef struct {
    GstClimgSettings shared;
    char *location;
    int offset[2];
    double alpha;
    bool draws_regions;
    GstClimgBoxStyle style;

    ClimgFrame *logo;
} Settings;

typedef struct {
    GstClimgRectangles rectangles;
    GstClimgBoxes boxes;
} State;

#define OFFSET(axis, name, near, far)                                                          \
    GST_CLIMG_INT(Settings, offset[axis], name,                                                \
                  "Pixels from the frame's " near " to the picture's; negative, from its " far \
                  " to the picture's",                                                         \
                  -CLIMG_MAX_SIDE, CLIMG_MAX_SIDE, 0)

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, location, "location", "A PNG picture to draw, such as a logo"),
    OFFSET(0, "offset-x", "left", "right"),
    OFFSET(1, "offset-y", "top", "bottom"),
    GST_CLIMG_DOUBLE(Settings, alpha, "alpha", "The picture's opacity, which multiplies its own", 0, 1, 1),
    GST_CLIMG_SWITCH(Settings, draws_regions, "regions", "Draw each region's box, with its type as a label"),
    GST_CLIMG_INT(Settings, style.line_width, "line-width", "Of a box's outline, in pixels", 0,
                  CLIMG_MAX_SIDE, 2),
    {GST_CLIMG_FIELD(COLOR, Settings, style.color, "color",
                     "Of boxes and labels, as 0xAARRGGBB; 0 gives each type its own")},
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    const Settings *old = previous;
    if (s->location)
        s->logo = old && old->location == s->location ? gst_climg_logo_ref(old->logo)
                                                      : gst_climg_logo_read(device, s->location, error);
    if (!s->location || s->logo)
        return true;
    g_prefix_error(error, "location: ");
    return false;
}

static void unload(gpointer settings)
{
    g_clear_pointer(&((Settings *)settings)->logo, gst_climg_logo_unref);
}

static void clear_state(gpointer state)
{
    gst_climg_rectangles_clear(&((State *)state)->rectangles);
    gst_climg_boxes_clear(&((State *)state)->boxes);
}

static ClimgLayer place_logo(const Settings *s, const ClimgImage *picture)
{
    const ClimgImage *logo = s->logo->planes;
    return (ClimgLayer){*s->logo,
                        {s->offset[0] + (s->offset[0] < 0 ? picture->width - logo->width : 0),
                         s->offset[1] + (s->offset[1] < 0 ? picture->height - logo->height : 0), logo->width,
                         logo->height},
                        s->alpha};
}

static bool draw_layers(const ClimgLayer *layers, int count, const ClimgFrame *dst, GError **error)
{
    ClimgComposeParams params = CLIMG_COMPOSE_PARAMS_INIT;
    params.background = CLIMG_BACKGROUND_KEPT;
    for (int done = 0; done < count; done += CLIMG_MAX_LAYERS)
        if (!climg_compose(layers + done, MIN(count - done, CLIMG_MAX_LAYERS), dst, &params, error))
            return false;
    return true;
}

/* Any frame may bring an overlay, so planning builds every kernel. */
static bool rehearse(const Settings *s, const GstClimgPicture *picture, GError **error)
{
    g_auto(ClimgFrame) dot = {0};
    return climg_frame_alloc(&dot, picture->device, GST_CLIMG_OVERLAY_LAYOUT, 1, 1, CLIMG_DEPTH_8U, error) &&
           draw_layers(&(ClimgLayer){dot, {0, 0, 1, 1}, 1}, 1, picture->dst, error) &&
           (!s->draws_regions || gst_climg_boxes_rehearse(picture->dst, error));
}

static bool draw_regions(const Settings *s, const GstClimgPicture *picture, GError **error)
{
    g_autoptr(GArray) regions = gst_climg_regions_read(picture->input, error);
    return regions && (!regions->len || gst_climg_boxes_draw(&((State *)picture->state)->boxes, regions,
                                                             s->style, picture->dst, picture->device, error));
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const bool is_in_place = picture->input && picture->input == picture->output;
    if (!is_in_place && !climg_copy_frame(picture->src, picture->dst, error))
        return false;
    if (!picture->input)
        return rehearse(s, picture, error);

    g_autoptr(GArray) layers = g_array_new(FALSE, FALSE, sizeof(ClimgLayer));
    if ((s->draws_regions && !draw_regions(s, picture, error)) ||
        !gst_climg_rectangles_list(&((State *)picture->state)->rectangles, picture->input, picture->device,
                                   layers, error))
        return false;
    if (s->logo) {
        const ClimgLayer logo = place_logo(s, picture->dst->planes);
        g_array_append_val(layers, logo);
    }
    return draw_layers((gpointer)layers->data, (int)layers->len, picture->dst, error);
}

static bool has_drawing(const GstClimgFilter *self, GstBuffer *buffer)
{
    const Settings *s = (Settings *)self->values.active;
    gpointer position = NULL;
    for (const GstMeta *meta; (meta = gst_buffer_iterate_meta(buffer, &position));)
        if (meta->info->api == OVERLAY_META || (s->draws_regions && gst_climg_meta_holds_regions(meta)))
            return true;
    return s->logo && s->alpha > 0;
}

static bool can_draw_on(const GstClimgFilter *self, GstBuffer *buffer)
{
    GstMemory *memory = gst_buffer_peek_memory(buffer, 0);
    return gst_buffer_is_writable(buffer) && gst_buffer_n_memory(buffer) == 1 &&
           gst_memory_is_writable(memory) && !GST_MEMORY_IS_READONLY(memory) &&
           gst_climg_memory_is_usable_on(memory, self->output.device) && memory->offset == 0 &&
           memory->size >= self->stream.in.info.size;
}

static GstFlowReturn prepare_output_buffer(GstBaseTransform *base, GstBuffer *input, GstBuffer **output)
{
    const GstClimgFilter *self = (GstClimgFilter *)base;
    const GstClimgVideo *video = &self->stream.in;
    if (self->changes_memory || !gst_climg_buffer_check(input, video, NULL) ||
        !gst_climg_buffer_has_default_layout(input, video) ||
        (has_drawing(self, input) && !can_draw_on(self, input)))
        return GST_CLIMG_FILTER_CLASS->prepare_output_buffer(base, input, output);
    *output = input;
    return GST_FLOW_OK;
}

static gboolean remove_overlay(GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
    if ((*meta)->info->api == OVERLAY_META)
        *meta = NULL;
    return TRUE;
}

static GstFlowReturn transform(GstBaseTransform *base, GstBuffer *input, GstBuffer *output)
{
    if (output == input && !has_drawing((GstClimgFilter *)base, input))
        return GST_FLOW_OK;
    /* Its pool must not take upstream's writing for a reader downstream. */
    if (output == input)
        gst_climg_memory_take_mapped(gst_buffer_peek_memory(input, 0));
    const GstFlowReturn flow = GST_CLIMG_FILTER_CLASS->transform(base, input, output);
    gst_buffer_foreach_meta(output, remove_overlay, NULL);
    return flow;
}

static GstCaps *without_overlays(const GstCaps *caps)
{
    GstCaps *plain = gst_caps_copy(caps);
    for (guint i = 0; i < gst_caps_get_size(plain); i++)
        gst_caps_features_remove(gst_caps_get_features(plain, i),
                                 GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
    return plain;
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    g_autoptr(GstCaps) plain = without_overlays(caps);
    g_autoptr(GstCaps) result = gst_climg_filter_transform_caps(base, direction, plain, NULL);
    if (direction == GST_PAD_SRC)
        result = gst_climg_caps_add_overlays(result);
    return filter ? gst_caps_intersect_full(filter, result, GST_CAPS_INTERSECT_FIRST)
                  : g_steal_pointer(&result);
}

static GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *other)
{
    g_autoptr(GstCaps) plain = without_overlays(caps);
    return gst_climg_filter_fixate_caps(base, direction, plain, other);
}

static gboolean propose_allocation(GstBaseTransform *base, GstQuery *decided, GstQuery *query)
{
    gst_query_add_allocation_meta(query, OVERLAY_META, NULL);
    return GST_CLIMG_FILTER_CLASS->propose_allocation(base, decided, query);
}

static void class_init(GstBaseTransformClass *klass)
{
    klass->prepare_output_buffer = prepare_output_buffer;
    klass->transform = transform;
    klass->transform_caps = transform_caps;
    klass->fixate_caps = fixate_caps;
    klass->propose_allocation = propose_allocation;
}

GST_CLIMG_FILTER(overlay) = {
    .name = "cloverlay",
    .type_name = "GstClOverlay",
    .title = "OpenCL overlay",
    .classification = "Filter/Editor/Video/Overlay",
    .description = "Draws text, clocks, subtitles, a logo, and boxes around regions",
    .by_frame = true,
    .takes_overlays = true,
    .schema = {sizeof(Settings), properties, unload},
    .state_size = sizeof(State),
    .clear_state = clear_state,
    .outlasts_breaks = true,
    .load = load,
    .process = process,
    .class_init = class_init,
};
