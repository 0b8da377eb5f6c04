/* The life of a filter: registration, states, events and queries. */
#include "filter.h"
#include "context.h"
#include "control.h"
#include "fences.h"
#include "memory.h"
#include <string.h>

typedef struct {
    GstBaseTransformClass parent;
    const GstClimgElement *element;
} GstClimgFilterClass;

G_DEFINE_ABSTRACT_TYPE(GstClimgFilter, gst_climg_filter, GST_TYPE_BASE_TRANSFORM)
#define PARENT GST_BASE_TRANSFORM_CLASS(gst_climg_filter_parent_class)

static GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
    return gst_climg_context_change_state(element, &((GstClimgFilter *)element)->device, transition,
                                          GST_ELEMENT_CLASS(PARENT));
}

static void clear_state(GstClimgFilter *self)
{
    if (self->element->clear_state)
        self->element->clear_state(self->state);
    if (self->state)
        memset(self->state, 0, self->element->state_size);
}

static void interrupt(GstClimgFilter *self)
{
    if (self->element->interrupt)
        self->element->interrupt(self->state);
    else
        clear_state(self);
}

static void drain(GstClimgFilter *self)
{
    g_autoptr(GError) error = NULL;
    if (self->element->drain && !self->element->drain(GST_ELEMENT(self), self->state, &error))
        gst_climg_post_error(self, error);
}

/* Takes over `allocator`, which may be NULL. */
static void replace_allocator(GstClimgFilter *self, GstAllocator *allocator)
{
    GST_OBJECT_LOCK(self);
    GstAllocator *old = self->allocator;
    self->allocator = allocator;
    GST_OBJECT_UNLOCK(self);
    gst_climg_stop_allocator(&old);
}

static gboolean start(GstBaseTransform *base)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    replace_allocator(self, gst_climg_start_allocator(GST_ELEMENT(self), self->device));
    gst_climg_filter_preload(self);
    return TRUE;
}

static gboolean stop(GstBaseTransform *base)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    self->has_stream = self->refuses_frames = false;
    clear_state(self);
    gst_climg_filter_unload(self);
    gst_climg_drop_pool(&self->import_pool);
    gst_climg_fences_clear(&self->fences);
    gst_climg_profile_stop(&self->profile);
    replace_allocator(self, NULL);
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

static gboolean set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GError) error = NULL;
    drain(self);
    interrupt(self);
    gst_climg_drop_pool(&self->import_pool);
    self->has_stream = gst_climg_video_from_caps(&self->stream.in, in, self->device, &error) &&
                       gst_climg_video_from_caps(&self->stream.out, out, self->device, &error);
    if (!self->has_stream) {
        gst_climg_post_error(self, error);
        return FALSE;
    }
    gst_climg_filter_follow_settings(self);
    /* A live pipeline has no preroll in which to build kernels. */
    const bool runs_kernels = self->element->inspects || !gst_base_transform_is_passthrough(base);
    if (!self->proven && runs_kernels && upstream_is_live(base)) {
        gst_climg_filter_warm_up(self);
        interrupt(self);
    }
    return TRUE;
}

static GstFlowReturn submit_and_see(GstClimgFilter *self, gboolean is_discont, GstBuffer *input)
{
    g_autoptr(GstBuffer) frame = gst_buffer_ref(input);
    g_autoptr(GError) error = NULL;
    const GstFlowReturn flow = PARENT->submit_input_buffer(&self->parent, is_discont, input);
    const GstClimgPicture picture = {GST_ELEMENT(self), self->device, &self->stream, frame, self->state};
    if (flow < GST_FLOW_OK || self->element->see_frame(self->active, &picture, &error))
        return flow;
    gst_clear_buffer(&self->parent.queued_buf);
    return gst_climg_post_error(self, error);
}

/* The parent renegotiates in its part of this, so new values that change the size hold for this frame. */
static GstFlowReturn submit_input_buffer(GstBaseTransform *base, gboolean is_discont, GstBuffer *input)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (gst_climg_sync_controls(GST_ELEMENT(base), &base->segment, input))
        gst_climg_draft_commit(&self->draft);
    if (self->refuses_frames || gst_climg_has_failed(self) || !gst_climg_filter_refresh(self)) {
        gst_buffer_unref(input);
        return GST_FLOW_ERROR;
    }
    if (gst_base_transform_is_passthrough(base) && !self->element->inspects)
        gst_climg_filter_keep_settings(self);
    return self->element->see_frame ? submit_and_see(self, is_discont, input)
                                    : PARENT->submit_input_buffer(base, is_discont, input);
}

static GstFlowReturn prepare_output_buffer(GstBaseTransform *base, GstBuffer *input, GstBuffer **output)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    /* Until upstream asks again, its frames may have layouts that downstream never agreed to. */
    if (self->offered_any_layout && gst_base_transform_is_passthrough(base))
        return gst_climg_filter_pass_plainly(self, input, output);
    return PARENT->prepare_output_buffer(base, input, output);
}

static void take_set_event(GstClimgFilter *self, GstEvent *event)
{
    g_autoptr(GError) error = NULL;
    if (gst_climg_try_set_event(GST_ELEMENT(self), event, &error)) {
        gst_climg_draft_commit(&self->draft);
    } else if (error && self->element->never_reverts) {
        self->refuses_frames = true;
        gst_climg_post_error(self, error);
    } else if (error) {
        gst_climg_post_refusal(self, error);
    }
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    take_set_event(self, event);
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS || GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT_DONE)
        drain(self);
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
        interrupt(self);
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS &&
        (!self->proven || self->element->output_side || self->element->axes)) {
        /* The new caps are worked out with the newest values, and the old stream no longer judges them. */
        const bool had_stream = self->has_stream;
        self->has_stream = false;
        const bool usable = gst_climg_filter_refresh(self);
        self->has_stream = had_stream;
        if (!usable) {
            gst_event_unref(event);
            return FALSE;
        }
        gst_climg_filter_follow_settings(self);
    }
    return PARENT->sink_event(base, event);
}

static gboolean src_event(GstBaseTransform *base, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
        event = gst_climg_filter_map_navigation((GstClimgFilter *)base, event);
    return PARENT->src_event(base, event);
}

static gboolean answer_query(GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (gst_climg_context_answer(GST_ELEMENT(base), &self->device, query))
        return TRUE;
    if (GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM) {
        g_autoptr(ClimgDevice) device = gst_climg_context_load(GST_ELEMENT(base), &self->device);
        if (device)
            gst_climg_profile_answer(&self->profile, GST_ELEMENT(base), device, query);
    }
    return PARENT->query(base, direction, query);
}

static gboolean propose_allocation(GstBaseTransform *base, GstQuery *decided, GstQuery *query)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    self->offered_any_layout = decided != NULL;
    if (decided) {
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
        return gst_climg_filter_propose_pool(base, query);
    }
    const bool answered = PARENT->propose_allocation(base, NULL, query);
    /* Frames must come cropped, since they are read here, or may be at the next change of values. */
    for (guint index; gst_query_find_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, &index);)
        gst_query_remove_nth_allocation_meta(query, index);
    /* Frames that are read on their way through need no copy if they start in our memory. */
    const bool wants_ours = self->element->inspects && !gst_query_get_n_allocation_pools(query);
    return (wants_ours && gst_climg_filter_propose_pool(base, query)) || answered;
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    gst_climg_draft_set(&((GstClimgFilter *)object)->draft, id, value);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    gst_climg_draft_get(&((GstClimgFilter *)object)->draft, id, value);
}

/* GObject calls this after the last property of a g_object_set(), so no frame sees half of one. */
static void dispatch_properties_changed(GObject *object, guint count, GParamSpec **specs)
{
    gst_climg_draft_commit(&((GstClimgFilter *)object)->draft);
    G_OBJECT_CLASS(PARENT)->dispatch_properties_changed(object, count, specs);
}

static void finalize(GObject *object)
{
    GstClimgFilter *self = (GstClimgFilter *)object;
    gst_climg_filter_unload(self);
    gst_climg_draft_clear(&self->draft);
    g_free(self->state);
    gst_climg_profile_stop(&self->profile);
    g_mutex_clear(&self->profile.lock);
    g_clear_pointer(&self->device, climg_device_unref);
    G_OBJECT_CLASS(PARENT)->finalize(object);
}

static void gst_climg_filter_class_init(GstClimgFilterClass *klass)
{
    GstBaseTransformClass *base = &klass->parent;
    G_OBJECT_CLASS(klass)->dispatch_properties_changed = dispatch_properties_changed;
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
    base->decide_allocation = gst_climg_filter_decide_allocation;
    base->transform_caps = gst_climg_filter_transform_caps;
    base->fixate_caps = gst_climg_filter_fixate_caps;
    base->transform_meta = gst_climg_filter_transform_meta;
    base->transform = gst_climg_filter_transform;
}

static void gst_climg_filter_init(GstClimgFilter *self)
{
    g_mutex_init(&self->profile.lock);
    self->to_output = climg_matrix_scaling(1, 0, 1, 0);
    gst_base_transform_set_qos_enabled(&self->parent, TRUE);
}

static void add_template(GstElementClass *klass, const GstClimgElement *element, GstPadDirection direction,
                         const char *name)
{
    g_autoptr(GstCaps) caps = gst_climg_filter_template_caps(element, direction);
    gst_element_class_add_pad_template(klass, gst_pad_template_new(name, direction, GST_PAD_ALWAYS, caps));
}

static void element_class_init(gpointer klass, gpointer data)
{
    const GstClimgElement *element = data;
    ((GstClimgFilterClass *)klass)->element = element;
    G_OBJECT_CLASS(klass)->set_property = set_property;
    G_OBJECT_CLASS(klass)->get_property = get_property;
    gst_climg_settings_install(&element->schema, klass);

    add_template(klass, element, GST_PAD_SINK, "sink");
    gst_element_class_set_static_metadata(klass, element->title, element->classification,
                                          element->description, GST_CLIMG_AUTHORS);
    if (element->inspects)
        GST_BASE_TRANSFORM_CLASS(klass)->transform_ip = gst_climg_filter_inspect;
    if (element->class_init)
        element->class_init(klass);
    /* The element may have given its own, and GStreamer 1.22 leaks a template that is replaced. */
    if (!gst_element_class_get_pad_template(klass, "src"))
        add_template(klass, element, GST_PAD_SRC, "src");
}

static void element_init(GTypeInstance *instance, gpointer klass)
{
    GstClimgFilter *self = (GstClimgFilter *)instance;
    self->element = ((GstClimgFilterClass *)klass)->element;
    gst_climg_draft_init(&self->draft, GST_ELEMENT(self), &self->element->schema);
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
    if (element->marker_interface)
        g_type_add_interface_static(type, element->marker_interface(), &(GInterfaceInfo){0});
    return gst_element_register(plugin, element->name, GST_RANK_NONE, type);
}
