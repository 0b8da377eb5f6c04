#include "base/filter.h"
#include "elements/filter/redact-detections.h"
#include "elements/filter/redact-shapes.h"

enum {
    UNITS_PIXELS,
    UNITS_FRACTION
};

typedef struct {
    GstClimgSettings shared;
    char *roi_type, *rectangles, *polygons, *mask_location;
    ClimgRedactParams params;
    int hold, units;
    double margin;

    GstClimgShapes shapes;
} Settings;

typedef struct {
    GstClimgDetections detections;
    GstClimgPlacedShapes placed;
    bool warned_of_rectangle, warned_of_polygon, warned_of_mask;
} State;

static const GstClimgEnum units = {
    "GstClimgRedactUnits",
    (const GEnumValue[]){{UNITS_PIXELS, "Pixels", "pixels"},
                         {UNITS_FRACTION, "Fractions of the frame's width and height", "fraction"},
                         {0}}};

static const GstClimgEnum methods = {"GstClimgRedactMethod",
                                     (const GEnumValue[]){{CLIMG_REDACT_BLUR, "Blur", "blur"},
                                                          {CLIMG_REDACT_PIXELATE, "Blocks", "pixelate"},
                                                          {CLIMG_REDACT_FILL, "fill-color", "fill"},
                                                          {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, roi_type, "roi-type",
                   "The types of region to hide, in any letter case (empty: all)"),
    GST_CLIMG_INT(Settings, hold, "hold",
                  "Milliseconds for which a region stays hidden after it was last seen", 0, G_MAXINT, 500),
    GST_CLIMG_TEXT(Settings, rectangles, "rectangles", "Further regions to hide: x y w h for each"),
    GST_CLIMG_TEXT(Settings, polygons, "polygons", "Polygons to hide: x y pairs, with | between polygons"),
    GST_CLIMG_TEXT(Settings, mask_location, "mask-location",
                   "A PNG or PGM, stretched over the frame, whose bright part is hidden"),
    GST_CLIMG_ENUM(Settings, units, "units", "The units of rectangles and polygons", units, UNITS_PIXELS),
    GST_CLIMG_ENUM(Settings, params.method, "method", "How to hide a region", methods, CLIMG_REDACT_BLUR),
    GST_CLIMG_DOUBLE(Settings, params.strength, "strength",
                     "The size of the detail that is lost, as a part of the region's longer side",
                     CLIMG_MIN_REDACT_STRENGTH, 1, 0.3),
    GST_CLIMG_DOUBLE(Settings, margin, "margin",
                     "Pixels added on every side of a region; below 1, a part of its width and height", 0,
                     CLIMG_MAX_SIDE, 0),
    {GST_CLIMG_FIELD(COLOR, Settings, params.fill_color, "fill-color", "The colour of a fill, as 0xAARRGGBB"),
     0xFF000000},
    {0},
};

/* A list that has not been set again is shared, which keeps it tied to the frame size that it was meant for.
 */
static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    const Settings *old = previous ? previous : &(const Settings){0};
    GstClimgShapes *shapes = &s->shapes;
    *shapes = gst_climg_shapes_copy(&old->shapes);
    shapes->in_fractions = s->units == UNITS_FRACTION;
    shapes->margin = s->margin;
    return (s->rectangles == old->rectangles ||
            gst_climg_shapes_set_rectangles(shapes, s->rectangles, error)) &&
           (s->polygons == old->polygons || gst_climg_shapes_set_polygons(shapes, s->polygons, error)) &&
           (s->mask_location == old->mask_location ||
            gst_climg_shapes_set_mask(shapes, s->mask_location, error));
}

static void unload(gpointer settings)
{
    gst_climg_shapes_clear(&((Settings *)settings)->shapes);
}

static void clear_state(gpointer state)
{
    gst_climg_detections_clear(&((State *)state)->detections);
    gst_climg_placed_shapes_clear(&((State *)state)->placed);
}

static bool is_first_time(bool happens, bool *has_happened)
{
    const bool is_first = happens && !*has_happened;
    *has_happened |= happens;
    return is_first;
}

static void warn_of_idle_shapes(const Settings *s, State *state, GstElement *element)
{
    const GstClimgPlacedShapes *placed = &state->placed;
    if (is_first_time(placed->stray_rectangle, &state->warned_of_rectangle))
        gst_climg_warn(element, "Number %u of rectangles is wholly outside the %dx%d frame",
                       placed->stray_rectangle, placed->size[0], placed->size[1]);
    if (is_first_time(placed->stray_polygon, &state->warned_of_polygon))
        gst_climg_warn(element, "Number %u of polygons is wholly outside the %dx%d frame",
                       placed->stray_polygon, placed->size[0], placed->size[1]);
    if (is_first_time(placed->mask_is_dark, &state->warned_of_mask))
        gst_climg_warn(element, "The mask %s has no bright part, so it hides nothing", s->mask_location);
}

static bool see_frame(GstClimgFilter *self, GstBuffer *frame, GError **error)
{
    const Settings *s = (Settings *)self->values.active;
    State *state = self->state;
    const GstVideoInfo *info = &self->stream.in.info;
    if (!gst_climg_shapes_place(&state->placed, &s->shapes, (int[]){info->width, info->height},
                                self->output.device, error))
        return false;
    warn_of_idle_shapes(s, state, GST_ELEMENT(self));
    return gst_climg_detections_update(&state->detections, frame, info, s->hold * GST_MSECOND, error);
}

/* A region is held even from a frame that QoS drops. */
static GstFlowReturn submit_input_buffer(GstBaseTransform *base, gboolean is_discont, GstBuffer *input)
{
    g_autoptr(GstBuffer) frame = gst_buffer_ref(input);
    g_autoptr(GError) error = NULL;
    const GstFlowReturn flow = GST_CLIMG_FILTER_CLASS->submit_input_buffer(base, is_discont, input);
    if (flow < GST_FLOW_OK || gst_buffer_get_size(frame) == 0 ||
        see_frame((GstClimgFilter *)base, frame, &error))
        return flow;
    gst_clear_buffer(&base->queued_buf);
    return gst_climg_post_error(base, error);
}

/* A subject may well be in the same place after a seek or new caps, so its region stays held. */
static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP || GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
        ((State *)((GstClimgFilter *)base)->state)->detections.has_last_time = false;
    return GST_CLIMG_FILTER_CLASS->sink_event(base, event);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    State *state = picture->state;
    /* While planning, a dummy region makes sure that the kernels are built. */
    if (!picture->input)
        return climg_redact(picture->src, picture->dst, &(ClimgRegion){0, 0, 1, 1}, 1, &s->params, error);

    const GstClimgPlacedShapes *placed = &state->placed;
    g_autoptr(GArray) regions = g_array_copy(placed->parts);
    g_array_append_vals(regions, placed->boxes->data, placed->boxes->len);
    gst_climg_detections_choose(&state->detections, picture->element, s->roi_type, &picture->stream->in.info,
                                s->margin, regions);
    return climg_redact_masked(picture->src, placed->mask.buffer ? &placed->mask : NULL, picture->dst,
                               (gpointer)regions->data, (int)regions->len, (int)placed->parts->len,
                               &s->params, error);
}

static void class_init(GstBaseTransformClass *klass)
{
    klass->submit_input_buffer = submit_input_buffer;
    klass->sink_event = sink_event;
}

GST_CLIMG_FILTER(redact) = {
    .name = "clredact",
    .type_name = "GstClRedact",
    .title = "OpenCL redaction",
    .classification = "Filter/Effect/Video",
    .description = "Hides regions of interest, such as faces and number plates",
    .by_frame = true,
    .never_reverts = true,
    .schema = {sizeof(Settings), properties, unload, &(const Settings){.params = CLIMG_REDACT_PARAMS_INIT}},
    .state_size = sizeof(State),
    .clear_state = clear_state,
    .outlasts_breaks = true,
    .load = load,
    .process = process,
    .class_init = class_init,
};
