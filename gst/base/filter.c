/* The life of a filter: registration, states, events and queries. */
#include "base/filter.h"
#include "base/cuda-caps.h"
#include "base/cuda-library.h"
#include "base/device.h"
#include "base/metas.h"
#include <string.h>

typedef struct {
    GstBaseTransformClass parent;
    const GstClimgElement *element;
    /* The element's own or the usual ones, which see only plain caps. */
    GstCaps *(*transform_plain_caps)(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                     GstCaps *filter);
    GstCaps *(*fixate_plain_caps)(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                  GstCaps *other);
} GstClimgFilterClass;

G_DEFINE_ABSTRACT_TYPE(GstClimgFilter, gst_climg_filter, GST_TYPE_BASE_TRANSFORM)
#define PARENT GST_BASE_TRANSFORM_CLASS(gst_climg_filter_parent_class)

static GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
    return gst_climg_context_change_state(element, &((GstClimgFilter *)element)->output.device, transition,
                                          GST_ELEMENT_CLASS(PARENT));
}

void gst_climg_filter_clear_state(GstClimgFilter *self)
{
    if (self->element->clear_state)
        self->element->clear_state(self->state);
    if (self->state)
        memset(self->state, 0, self->element->state_size);
}

static gboolean start(GstBaseTransform *base)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    gst_climg_output_start(&self->output);
    gst_climg_filter_preload(self);
    return TRUE;
}

static gboolean stop(GstBaseTransform *base)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    self->has_stream = self->has_made_frame = self->refuses_frames = false;
    g_atomic_int_set(&self->is_paced, false);
    gst_climg_filter_clear_state(self);
    gst_climg_filter_unload(self);
    gst_climg_input_clear(&self->input);
    gst_climg_output_stop(&self->output);
    return TRUE;
}

static bool upstream_is_live(GstBaseTransform *base)
{
    g_autoptr(GstQuery) query = gst_query_new_latency();
    gboolean live = FALSE;
    if (gst_pad_peer_query(base->sinkpad, query))
        gst_query_parse_latency(query, &live, NULL, NULL);
    return live;
}

static const GstClimgFilterClass *class_of(GstBaseTransform *base)
{
    return (const GstClimgFilterClass *)GST_BASE_TRANSFORM_GET_CLASS(base);
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    g_autoptr(ClimgDevice) device =
        gst_climg_context_load(GST_ELEMENT(base), &((GstClimgFilter *)base)->output.device);
    g_autoptr(GstCaps) plain = gst_climg_plain_caps(caps);
    g_autoptr(GstCaps) other = class_of(base)->transform_plain_caps(base, direction, plain, NULL);
    return gst_climg_caps_in_each_memory(direction == GST_PAD_SINK ? base->srcpad : base->sinkpad, device,
                                         other, filter);
}

static GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *other)
{
    g_autoptr(GstCaps) plain = gst_climg_plain_caps(caps), allowed = other;
    GstCaps *fixed = class_of(base)->fixate_plain_caps(base, direction, plain, gst_climg_plain_caps(allowed));
    return gst_climg_choose_memory(base->srcpad, ((GstClimgFilter *)base)->output.device, fixed, allowed);
}

static gboolean set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GError) error = NULL;
    if (!self->element->outlasts_breaks)
        gst_climg_filter_clear_state(self);
    self->has_stream = gst_climg_input_set_caps(&self->input, in, self->output.device, &error) &&
                       gst_climg_filter_read_output(self, out, &self->stream, &error);
    if (!self->has_stream) {
        gst_climg_post_error(self, error);
        return FALSE;
    }
    self->stream.in = self->input.video;
    self->changes_memory = gst_climg_caps_have_cuda(in) != gst_climg_caps_have_cuda(out);
    if (upstream_is_live(base))
        g_atomic_int_set(&self->is_paced, true);
    /* A live pipeline has no preroll in which to build kernels. Values may still change before the first
     * frame, so a failure is reported only then. */
    if (self->values.active)
        gst_climg_filter_prepare(self, NULL);
    return TRUE;
}

void gst_climg_filter_push_gap(GstClimgFilter *self, GstBuffer *input)
{
    if (GST_BUFFER_PTS_IS_VALID(input))
        gst_pad_push_event(self->parent.srcpad,
                           gst_event_new_gap(GST_BUFFER_PTS(input), GST_BUFFER_DURATION(input)));
}

/* The parent renegotiates in its part of this, so new values that change the size hold for this frame. */
static GstFlowReturn submit_input_buffer(GstBaseTransform *base, gboolean is_discont, GstBuffer *input)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (gst_climg_is_gap(input)) {
        gst_climg_filter_push_gap(self, input);
        gst_buffer_unref(input);
        return GST_FLOW_OK;
    }
    gst_climg_values_sync(&self->values, &base->segment, input);
    if (self->refuses_frames || gst_climg_has_failed(self) ||
        (self->has_stream && !gst_climg_filter_refresh(self))) {
        gst_buffer_unref(input);
        return GST_FLOW_ERROR;
    }
    const GstFlowReturn flow = PARENT->submit_input_buffer(base, is_discont, input);
    g_autoptr(GError) error = NULL;
    if (flow < GST_FLOW_OK)
        return flow;
    if (!self->job && (!gst_climg_filter_prepare(self, &error) || !gst_base_transform_reconfigure(base))) {
        gst_clear_buffer(&base->queued_buf);
        return error ? gst_climg_post_error(self, error) : GST_FLOW_NOT_NEGOTIATED;
    }
    self->has_made_frame = true;
    return flow;
}

static gboolean copy_metadata(GstBaseTransform *base, GstBuffer *input, GstBuffer *output)
{
    const GstClimgFilter *self = (GstClimgFilter *)base;
    gst_buffer_copy_into(output, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP);
    const bool moves = self->element->geometry != GST_CLIMG_KEEPS_GEOMETRY && !self->job->passes_through;
    gst_climg_copy_metas(output, input,
                         &(GstClimgChange){&self->stream.in, &self->stream.out, moves, self->job->mapping,
                                           self->job->settings->sampling.border});
    return TRUE;
}

/* Gives a frame that passes through, copied into the default layout if it has another, or is in CUDA
 * memory that downstream does not take. */
static GstFlowReturn pass_in_default_layout(GstClimgFilter *self, GstBuffer *input, GstBuffer **output)
{
    const GstClimgVideo *video = &self->stream.in;
    g_autoptr(GError) error = NULL;
    if (!gst_climg_buffer_check(input, video, &error))
        return gst_climg_post_error(self, error);
    if (gst_climg_is_cuda_buffer(input) ? !self->changes_memory
                                        : gst_climg_buffer_has_default_layout(input, video)) {
        *output = input;
        return GST_FLOW_OK;
    }

    g_autoptr(GstBuffer) copy = gst_buffer_new_allocate(self->output.allocator, video->info.size, NULL);
    if (!copy)
        return GST_FLOW_ERROR; /* the allocator has said why */
    if (!gst_climg_input_copy(&self->input, input, copy, &error))
        return gst_climg_post_error(self, error);
    copy_metadata(&self->parent, input, copy);
    *output = g_steal_pointer(&copy);
    return GST_FLOW_OK;
}

static GstFlowReturn prepare_output_buffer(GstBaseTransform *base, GstBuffer *input, GstBuffer **output)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    /* Until upstream asks again, its frames may have layouts that downstream never agreed to. */
    if ((self->offered_any_layout || self->changes_memory) && gst_base_transform_is_passthrough(base))
        return pass_in_default_layout(self, input, output);
    return PARENT->prepare_output_buffer(base, input, output);
}

static GstFlowReturn transform(GstBaseTransform *base, GstBuffer *input, GstBuffer *output)
{
    g_autoptr(GError) error = NULL;
    return gst_climg_filter_run((GstClimgFilter *)base, input, output, &error)
               ? GST_FLOW_OK
               : gst_climg_post_error(base, error);
}

static GstFlowReturn inspect(GstBaseTransform *base, GstBuffer *input)
{
    return transform(base, input, NULL);
}

static bool take_caps_event(GstClimgFilter *self, GstEvent *event)
{
    GstCaps *caps;
    g_autoptr(GError) error = NULL;
    gst_event_parse_caps(event, &caps);
    if (gst_climg_input_check_caps(self->parent.sinkpad, caps, &error))
        return gst_climg_filter_refresh_for_caps(self);
    gst_climg_post_error(self, error);
    return false;
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GError) error = NULL;
    gst_climg_values_take_event(&self->values, event, self->element->never_reverts ? &error : NULL);
    if (error) {
        self->refuses_frames = true;
        gst_climg_post_error(self, error);
    }
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP && !self->element->outlasts_breaks) {
        gst_climg_filter_clear_state(self);
        if (self->job && self->job->own_state)
            gst_climg_filter_prepare(self, NULL); /* the next frame reports a failure */
    }
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS && !take_caps_event(self, event)) {
        gst_event_unref(event);
        return FALSE;
    }
    return PARENT->sink_event(base, event);
}

static gboolean src_event(GstBaseTransform *base, GstEvent *event)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (GST_EVENT_TYPE(event) == GST_EVENT_QOS)
        g_atomic_int_set(&self->is_paced, true);
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION) {
        GST_OBJECT_LOCK(self);
        g_autoptr(ClimgMapping) mapping = self->mapping ? climg_mapping_ref(self->mapping) : NULL;
        GST_OBJECT_UNLOCK(self);
        event = gst_climg_map_navigation(event, mapping);
    }
    return PARENT->src_event(base, event);
}

/* An unusable input gets a clear error once its caps arrive, so it must not make a link fail before that. */
static void link_in_spite_of_input(GstBaseTransform *base, GstQuery *query)
{
    GstCaps *filter, *answer;
    gst_query_parse_caps(query, &filter);
    gst_query_parse_caps_result(query, &answer);
    if (!gst_caps_is_empty(answer))
        return;
    g_autoptr(GstCaps) offered = gst_pad_peer_query_caps(base->sinkpad, NULL),
                       known = gst_pad_get_pad_template_caps(base->sinkpad),
                       made = gst_pad_get_pad_template_caps(base->srcpad);
    g_autoptr(GstCaps) wider = filter ? gst_caps_intersect(filter, made) : gst_caps_ref(made);
    if (!gst_caps_can_intersect(offered, known))
        gst_query_set_caps_result(query, wider);
}

static gboolean answer_query(GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
    if (gst_climg_output_answer(&((GstClimgFilter *)base)->output, query))
        return TRUE;
    const gboolean answered = PARENT->query(base, direction, query);
    if (direction == GST_PAD_SINK)
        gst_climg_input_widen_answer(base->sinkpad, query);
    else if (answered && GST_QUERY_TYPE(query) == GST_QUERY_CAPS)
        link_in_spite_of_input(base, query);
    return answered;
}

static gboolean decide_allocation(GstBaseTransform *base, GstQuery *query)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    return gst_climg_output_decide(&self->output, self->stream.out.info.size, query);
}

static gboolean propose_allocation(GstBaseTransform *base, GstQuery *decided, GstQuery *query)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    self->offered_any_layout = decided || self->changes_memory;
    if (self->offered_any_layout) {
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
        return gst_climg_output_propose(&self->output, query);
    }
    const bool answered = PARENT->propose_allocation(base, NULL, query);
    /* Frames must come cropped, since they are read here, or may be at the next change of values. */
    for (guint index; gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, &index);)
        gst_query_remove_nth_allocation_meta(query, index);
    /* Frames that are read on their way through need no copy if they start in our memory. */
    const bool wants_ours = self->element->by_frame && !gst_query_get_n_allocation_pools(query);
    return (wants_ours && gst_climg_output_propose(&self->output, query)) || answered;
}

static void finalize(GObject *object)
{
    GstClimgFilter *self = (GstClimgFilter *)object;
    gst_climg_filter_unload(self);
    gst_climg_values_clear(&self->values);
    gst_climg_output_clear(&self->output);
    g_free(self->state);
    G_OBJECT_CLASS(PARENT)->finalize(object);
}

static void gst_climg_filter_class_init(GstClimgFilterClass *klass)
{
    GstBaseTransformClass *base = &klass->parent;
    G_OBJECT_CLASS(klass)->finalize = finalize;
    GST_ELEMENT_CLASS(klass)->change_state = change_state;
    base->start = start;
    base->stop = stop;
    base->set_caps = set_caps;
    base->submit_input_buffer = submit_input_buffer;
    base->prepare_output_buffer = prepare_output_buffer;
    base->sink_event = sink_event;
    base->src_event = src_event;
    base->query = answer_query;
    base->propose_allocation = propose_allocation;
    base->decide_allocation = decide_allocation;
    base->transform_caps = gst_climg_filter_transform_caps;
    base->fixate_caps = gst_climg_filter_fixate_caps;
    base->copy_metadata = copy_metadata;
    base->transform = transform;
}

static void gst_climg_filter_init(GstClimgFilter *self)
{
    gst_climg_output_init(&self->output, self);
    gst_base_transform_set_qos_enabled(&self->parent, TRUE);
}

static void add_template(GstElementClass *klass, const GstClimgElement *element, GstPadDirection direction,
                         const char *name)
{
    GstCaps *caps = gst_climg_filter_template_caps(element, direction);
    gst_element_class_add_pad_template(
        klass, gst_climg_template_new(name, direction, GST_PAD_ALWAYS, caps, GST_TYPE_PAD));
}

static void element_class_init(gpointer klass, gpointer data)
{
    const GstClimgElement *element = data;
    GstClimgFilterClass *filter = klass;
    filter->element = element;
    gst_climg_values_install(klass, &element->schema, offsetof(GstClimgFilter, values));

    add_template(klass, element, GST_PAD_SINK, "sink");
    gst_element_class_set_static_metadata(klass, element->title, element->classification,
                                          element->description, GST_CLIMG_AUTHORS);
    if (element->by_frame)
        GST_BASE_TRANSFORM_CLASS(klass)->transform_ip = inspect;
    if (element->history)
        gst_climg_history_install(klass);
    if (element->makes_colors)
        GST_BASE_TRANSFORM_CLASS(klass)->fixate_caps = gst_climg_filter_fixate_from_rgb;
    if (element->class_init)
        element->class_init(klass);
    filter->transform_plain_caps = filter->parent.transform_caps;
    filter->fixate_plain_caps = filter->parent.fixate_caps;
    filter->parent.transform_caps = transform_caps;
    filter->parent.fixate_caps = fixate_caps;
    /* The element may have given its own, and GStreamer 1.22 leaks a template that is replaced. */
    if (!gst_element_class_get_pad_template(klass, "src"))
        add_template(klass, element, GST_PAD_SRC, "src");
}

static void element_init(GTypeInstance *instance, gpointer klass)
{
    GstClimgFilter *self = (GstClimgFilter *)instance;
    self->element = ((GstClimgFilterClass *)klass)->element;
    gst_climg_values_init(&self->values, self, &self->element->schema);
    self->state = g_malloc0(self->element->state_size);
}

bool gst_climg_filter_register(GstPlugin *plugin, const GstClimgElement *element)
{
    const GTypeInfo info = {.class_size = sizeof(GstClimgFilterClass),
                            .class_init = element_class_init,
                            .class_data = element,
                            .instance_size = sizeof(GstClimgFilter),
                            .instance_init = element_init};
    const GType type = g_type_register_static(gst_climg_filter_get_type(), element->type_name, &info, 0);
    if (element->type_init)
        element->type_init(type);
    return gst_element_register(plugin, element->name, GST_RANK_NONE, type);
}
