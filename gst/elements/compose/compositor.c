/* clcompositor. GstVideoAggregator chooses each input's frame for an output frame, and this draws them. */
#include "base/cuda-caps.h"
#include "base/device.h"
#include "base/element.h"
#include "base/output.h"
#include "elements/compose/compositor-caps.h"
#include "elements/compose/compositor-copies.h"
#include <string.h>

typedef struct {
    GstVideoAggregator parent;
    GstClimgValues values;
    GstClimgOutput output;
    GstTaskPool *copiers;
    GstClimgVideo video; /* of the output; no `finfo` before its caps. Changed under the object lock */
} GstClCompositor;

typedef GstVideoAggregatorClass GstClCompositorClass;
static GType gst_climg_compositor_get_type(void);
static void child_proxy_init(gpointer interface, gpointer unused);
G_DEFINE_TYPE_WITH_CODE(GstClCompositor, gst_climg_compositor, GST_TYPE_VIDEO_AGGREGATOR,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_CHILD_PROXY, child_proxy_init))
#define PARENT GST_AGGREGATOR_CLASS(gst_climg_compositor_parent_class)

static const GstClimgSceneSettings *settings_of(const GstClCompositor *self)
{
    return (GstClimgSceneSettings *)self->values.active;
}

static bool refresh(GstClCompositor *self, const GPtrArray *pads, GError **error)
{
    for (guint i = 0; i < pads->len; i++)
        gst_climg_compositor_pad_release_sets(pads->pdata[i], &self->values);
    bool ok = gst_climg_values_refresh(&self->values, NULL, NULL, error);
    for (guint i = 0; ok && i < pads->len; i++)
        ok = gst_climg_compositor_pad_refresh(pads->pdata[i], self->output.device, error);
    return ok;
}

/* One for each pad. That of a pad with nothing to show is zeros. */
static ClimgLayer *place_layers(GstClCompositor *self, const GPtrArray *pads)
{
    const GstVideoInfo *out = &self->video.info;
    const GstClimgLayout layout = {
        settings_of(self), (int)pads->len, {out->width, out->height}, {MAX(out->par_n, 1), out->par_d}};
    ClimgLayer *layers = g_new0(ClimgLayer, pads->len);
    for (guint i = 0; i < pads->len; i++) {
        GstClimgCompositorPad *pad = pads->pdata[i];
        GstClimgLayerSettings settings;
        if (gst_climg_compositor_pad_settings_for_frame(pad, &settings))
            layers[i] = gst_climg_place_layer(&layout, gst_climg_compositor_pad_rank(pad, pads), &settings,
                                              &pad->input.video);
    }
    return layers;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not follow automatic cleanup. */
static bool draw(GstClCompositor *self, const GPtrArray *pads, GstBuffer *output, GError **error)
{
    g_autofree ClimgLayer *layers = place_layers(self, pads);
    g_autofree bool *shows = g_new(bool, pads->len);
    if (!climg_find_shown_layers(layers, (int)pads->len, self->video.info.width, self->video.info.height,
                                 shows, error))
        return false;
    for (guint i = 0; i < pads->len; i++)
        if (shows[i])
            gst_climg_compositor_pad_stamp(pads->pdata[i], output);
    gst_climg_copy_inputs(self->copiers, pads, shows, self->output.device);
    for (guint i = 0; i < pads->len; i++) {
        GstClimgCompositorPad *pad = pads->pdata[i];
        if (!shows[i]) {
            gst_climg_compositor_pad_hide(pad);
            continue;
        }
        if (!gst_climg_compositor_pad_show(pad, &layers[i], &self->video, self->output.device, error))
            return false;
        gst_climg_compositor_pad_copy_regions(pad, output);
    }

    ClimgFrame dst;
    const ClimgComposeParams params = gst_climg_background(settings_of(self));
    gst_climg_buffer_view(output, &self->video, self->output.device, &dst);
    gst_climg_profile_begin_frame(&self->output.profile);
    const bool ok = climg_compose(layers, (int)pads->len, &dst, &params, error);
    gst_climg_profile_end_frame(&self->output.profile);
    return ok && gst_climg_output_submit(&self->output, output, error);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

static GstFlowReturn aggregate_frames(GstVideoAggregator *base, GstBuffer *output)
{
    GstClCompositor *self = (GstClCompositor *)base;
    if (gst_climg_has_failed(self))
        return GST_FLOW_ERROR;
    g_autoptr(GPtrArray) pads = gst_climg_compositor_pads(self);
    g_autoptr(GError) error = NULL;
    gst_climg_values_sync(&self->values, &GST_AGGREGATOR_PAD(base->aggregator.srcpad)->segment, output);
    if (!refresh(self, pads, &error) || !draw(self, pads, output, &error))
        return gst_climg_post_error(self, error);
    gst_aggregator_set_ignore_inactive_pads(&base->aggregator, settings_of(self)->ignores_inactive_pads);
    return GST_FLOW_OK;
}

static bool have_all_ended(const GPtrArray *pads)
{
    bool have_ended = pads->len > 0;
    for (guint i = 0; i < pads->len; i++)
        have_ended &= gst_aggregator_pad_is_eos(pads->pdata[i]);
    return have_ended;
}

static GstFlowReturn update_src_caps(GstAggregator *base, GstCaps *downstream, GstCaps **result)
{
    GstClCompositor *self = (GstClCompositor *)base;
    g_autoptr(GPtrArray) pads = gst_climg_compositor_pads(self);
    g_autoptr(GError) error = NULL;
    if (!refresh(self, pads, &error))
        return gst_climg_post_error(self, error);
    g_autoptr(GstCaps) plain = gst_climg_plain_caps(downstream);
    *result = gst_climg_compositor_choose_caps(plain, pads, settings_of(self),
                                               self->video.info.finfo ? &self->video : NULL,
                                               gst_aggregator_get_force_live(base) || have_all_ended(pads));
    if (*result) {
        *result = gst_climg_choose_memory(base->srcpad, self->output.device, *result, downstream);
        return GST_FLOW_OK;
    }
    gst_pad_mark_reconfigure(base->srcpad);
    return GST_AGGREGATOR_FLOW_NEED_DATA;
}

/* Builds the kernels for a pad's newest caps, wherever its layer may go. A failure shows at its first frame.
 */
static void build_for(GstClCompositor *self, GstClimgCompositorPad *pad)
{
    g_autoptr(ClimgDevice) device = gst_climg_context_load(GST_ELEMENT(self), &self->output.device);
    GST_OBJECT_LOCK(self);
    const GstClimgVideo out = self->video;
    GST_OBJECT_UNLOCK(self);
    GST_OBJECT_LOCK(pad);
    const GstClimgVideo in = pad->newest;
    GST_OBJECT_UNLOCK(pad);
    if (device && in.info.finfo && out.info.finfo)
        climg_compose_build(device, &in.frame, &out.frame, NULL);
}

static void set_video(GstClCompositor *self, const GstClimgVideo *video)
{
    GST_OBJECT_LOCK(self);
    self->video = *video;
    GST_OBJECT_UNLOCK(self);
}

static gboolean negotiated_src_caps(GstAggregator *base, GstCaps *caps)
{
    GstClCompositor *self = (GstClCompositor *)base;
    GstClimgVideo video;
    g_autoptr(GError) error = NULL;
    if (!gst_climg_video_from_caps(&video, caps, self->output.device, &error)) {
        gst_climg_post_error(self, error);
        return FALSE;
    }
    const bool is_new = !gst_climg_video_is_alike(&video, &self->video);
    set_video(self, &video);
    g_autoptr(GPtrArray) pads = gst_climg_compositor_pads(self);
    for (guint i = 0; is_new && i < pads->len; i++)
        build_for(self, pads->pdata[i]);
    return PARENT->negotiated_src_caps(base, caps);
}

static gboolean decide_allocation(GstAggregator *base, GstQuery *query)
{
    GstClCompositor *self = (GstClCompositor *)base;
    return gst_climg_output_decide(&self->output, self->video.info.size, query);
}

static bool read_caps(GstClCompositor *self, GstAggregatorPad *pad, GstEvent *event, GstClimgVideo *video)
{
    GstCaps *caps;
    gst_event_parse_caps(event, &caps);
    g_autoptr(GError) error = NULL;
    if (gst_climg_input_check_caps(GST_PAD(pad), caps, &error) &&
        gst_climg_video_from_caps(video, caps, NULL, &error))
        return true;
    g_prefix_error(&error, "On %s: ", GST_PAD_NAME(pad));
    gst_climg_post_error(self, error);
    return false;
}

/* On the input's own thread, so that building its kernels holds up no other input. */
static GstFlowReturn sink_event_pre_queue(GstAggregator *base, GstAggregatorPad *pad, GstEvent *event)
{
    GstClCompositor *self = (GstClCompositor *)base;
    GstClimgVideo video;
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS)
        return PARENT->sink_event_pre_queue(base, pad, event);
    if (!read_caps(self, pad, event, &video)) {
        gst_event_unref(event);
        return GST_FLOW_ERROR;
    }
    GST_OBJECT_LOCK(pad);
    ((GstClimgCompositorPad *)pad)->newest = video;
    GST_OBJECT_UNLOCK(pad);
    build_for(self, (GstClimgCompositorPad *)pad);
    return PARENT->sink_event_pre_queue(base, pad, event);
}

/* Takes over `event`. The parent is told the colours in full, since frames follow its reading of them, and
 * that the stream is progressive, since it wants one mode on all pads. */
static gboolean take_caps(GstClCompositor *self, GstAggregatorPad *pad, GstEvent *event)
{
    g_autoptr(GstEvent) given = event;
    GstAggregator *base = GST_AGGREGATOR(self);
    GstClimgVideo video;
    if (!read_caps(self, pad, given, &video))
        return FALSE;
    ((GstClimgCompositorPad *)pad)->may_have_fields |= GST_VIDEO_INFO_IS_INTERLACED(&video.info);
    video.info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    g_autoptr(GstCaps) caps = gst_video_info_to_caps(&video.info);

    /* The input's latency may have been unknown so far. */
    g_autoptr(GstQuery) latency = gst_query_new_latency();
    gst_pad_query(base->srcpad, latency);
    gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
    return PARENT->sink_event(base, pad, gst_event_new_caps(caps));
}

static gboolean sink_event(GstAggregator *base, GstAggregatorPad *pad, GstEvent *event)
{
    GstClCompositor *self = (GstClCompositor *)base;
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
        return take_caps(self, pad, event);
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
        g_atomic_int_set(&((GstClimgCompositorPad *)pad)->was_flushed, true);
    if (GST_EVENT_IS_SERIALIZED(event) && gst_event_has_name(event, "climg-set"))
        gst_climg_compositor_pad_hold_set((GstClimgCompositorPad *)pad, event, &self->values);
    else
        gst_climg_values_take_event(&self->values, event, NULL);
    return PARENT->sink_event(base, pad, event);
}

static gboolean src_event(GstAggregator *base, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) != GST_EVENT_NAVIGATION ||
        !gst_navigation_event_get_coordinates(event, NULL, NULL))
        return PARENT->src_event(base, event);
    g_autoptr(GPtrArray) pads = gst_climg_compositor_pads(base);
    bool is_taken = false;
    for (guint i = pads->len; i-- > 0;)
        is_taken |= gst_climg_compositor_pad_point(pads->pdata[i], event);
    gst_event_unref(event);
    return is_taken;
}

/* A query that GstAggregator has queued is freed under its thread if the pad is released or flushed. So
 * these are answered at once, which is safe since queued data cannot change their answers. */
static gboolean sink_query_pre_queue(GstAggregator *base, GstAggregatorPad *pad, GstQuery *query)
{
    if (GST_QUERY_TYPE(query) != GST_QUERY_ALLOCATION)
        return !GST_QUERY_IS_SERIALIZED(query) && PARENT->sink_query_pre_queue(base, pad, query);
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
    return gst_climg_output_propose(&((GstClCompositor *)base)->output, query);
}

/* An input may be anything that the template takes, whatever the output is. */
static gboolean sink_query(GstAggregator *base, GstAggregatorPad *pad, GstQuery *query)
{
    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(GST_PAD(pad));
    GstCaps *asked;
    if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) {
        gst_climg_output_answer_caps(&((GstClCompositor *)base)->output, GST_PAD(pad), known, query);
    } else if (GST_QUERY_TYPE(query) == GST_QUERY_ACCEPT_CAPS) {
        gst_query_parse_accept_caps(query, &asked);
        gst_query_set_accept_caps_result(query, gst_caps_can_intersect(asked, known));
    } else {
        return gst_climg_output_answer(&((GstClCompositor *)base)->output, query) ||
               PARENT->sink_query(base, pad, query);
    }
    gst_climg_input_widen_answer(GST_PAD(pad), query);
    return TRUE;
}

static gboolean src_query(GstAggregator *base, GstQuery *query)
{
    return gst_climg_output_answer_source(&((GstClCompositor *)base)->output, base->srcpad, query) ||
           PARENT->src_query(base, query);
}

static gboolean start(GstAggregator *base)
{
    GstClCompositor *self = (GstClCompositor *)base;
    gst_climg_settings_unref(gst_climg_values_start(&self->values));
    gst_climg_output_start(&self->output);
    return PARENT->start(base);
}

static gboolean stop(GstAggregator *base)
{
    GstClCompositor *self = (GstClCompositor *)base;
    g_autoptr(GPtrArray) pads = gst_climg_compositor_pads(self);
    for (guint i = 0; i < pads->len; i++)
        gst_climg_compositor_pad_reset(pads->pdata[i]);
    set_video(self, &(GstClimgVideo){0});
    gst_climg_values_activate(&self->values, NULL);
    gst_climg_output_stop(&self->output);
    return PARENT->stop(base);
}

static GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
    return gst_climg_context_change_state(element, &((GstClCompositor *)element)->output.device, transition,
                                          GST_ELEMENT_CLASS(PARENT));
}

static GstPadTemplate *sink_template_new(void)
{
    return gst_object_ref_sink(gst_climg_template_new("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST,
                                                      gst_climg_compositor_template_caps(GST_PAD_SINK),
                                                      gst_climg_compositor_pad_get_type()));
}

static GstAggregatorPad *create_new_pad(GstAggregator *base, GstPadTemplate *template, const char *name,
                                        const GstCaps *caps)
{
    g_autoptr(GstPadTemplate) usable = sink_template_new();
    GstAggregatorPad *pad = PARENT->create_new_pad(base, usable, name, caps);
    if (pad)
        ((GstClimgCompositorPad *)pad)->number =
            g_ascii_strtoull(GST_PAD_NAME(pad) + strlen("sink_"), NULL, 10);
    return pad;
}

static GstPad *request_new_pad(GstElement *element, GstPadTemplate *template, const char *name,
                               const GstCaps *caps)
{
    GstPad *pad = GST_ELEMENT_CLASS(PARENT)->request_new_pad(element, template, name, caps);
    if (pad)
        gst_child_proxy_child_added(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_PAD_NAME(pad));
    return pad;
}

static void release_pad(GstElement *element, GstPad *pad)
{
    gst_child_proxy_child_removed(GST_CHILD_PROXY(element), G_OBJECT(pad), GST_PAD_NAME(pad));
    GST_ELEMENT_CLASS(PARENT)->release_pad(element, pad);
}

static GObject *get_child_by_index(GstChildProxy *proxy, guint index)
{
    g_autoptr(GPtrArray) pads = gst_climg_compositor_pads(proxy);
    return index < pads->len ? gst_object_ref(pads->pdata[index]) : NULL;
}

/* The default goes by index, and so can miss a pad while others come and go. */
static GObject *get_child_by_name(GstChildProxy *proxy, const char *name)
{
    return g_str_equal(name, "src") ? NULL : (GObject *)gst_element_get_static_pad(GST_ELEMENT(proxy), name);
}

static guint get_children_count(GstChildProxy *proxy)
{
    g_autoptr(GPtrArray) pads = gst_climg_compositor_pads(proxy);
    return pads->len;
}

static void child_proxy_init(gpointer interface, gpointer unused)
{
    GstChildProxyInterface *proxy = interface;
    proxy->get_child_by_index = get_child_by_index;
    proxy->get_child_by_name = get_child_by_name;
    proxy->get_children_count = get_children_count;
}

static void finalize(GObject *object)
{
    GstClCompositor *self = (GstClCompositor *)object;
    gst_climg_values_clear(&self->values);
    gst_climg_output_clear(&self->output);
    gst_task_pool_cleanup(self->copiers);
    gst_object_unref(self->copiers);
    G_OBJECT_CLASS(PARENT)->finalize(object);
}

/* A link is refused outright if no request template takes its caps. So the class's takes any raw video, and a
 * pad with the true one says what is wrong. */
static void add_templates(GstElementClass *klass)
{
    g_autoptr(GstPadTemplate) usable = sink_template_new();
    g_autoptr(GstCaps) caps = gst_caps_make_writable(gst_pad_template_get_caps(usable));
    gst_caps_append_structure(caps, gst_structure_new_empty("video/x-raw"));
    gst_element_class_add_pad_template(
        klass, gst_pad_template_new_with_gtype("sink_%u", GST_PAD_SINK, GST_PAD_REQUEST, caps,
                                               gst_climg_compositor_pad_get_type()));
    gst_element_class_add_pad_template(klass,
                                       gst_climg_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS,
                                                              gst_climg_compositor_template_caps(GST_PAD_SRC),
                                                              GST_TYPE_AGGREGATOR_PAD));
}

static void gst_climg_compositor_class_init(GstClCompositorClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    gst_climg_values_install(klass, &gst_climg_scene_schema, offsetof(GstClCompositor, values));

    GstElementClass *element = GST_ELEMENT_CLASS(klass);
    element->change_state = change_state;
    element->request_new_pad = request_new_pad;
    element->release_pad = release_pad;
    add_templates(element);
    gst_element_class_set_static_metadata(element, "OpenCL compositor", "Filter/Editor/Video/Compositor",
                                          "Scales, converts and blends any number of streams into one",
                                          GST_CLIMG_AUTHORS);

    GstAggregatorClass *aggregator = GST_AGGREGATOR_CLASS(klass);
    aggregator->start = start;
    aggregator->stop = stop;
    aggregator->create_new_pad = create_new_pad;
    aggregator->sink_event_pre_queue = sink_event_pre_queue;
    aggregator->sink_event = sink_event;
    aggregator->sink_query_pre_queue = sink_query_pre_queue;
    aggregator->sink_query = sink_query;
    aggregator->src_event = src_event;
    aggregator->src_query = src_query;
    aggregator->update_src_caps = update_src_caps;
    aggregator->negotiated_src_caps = negotiated_src_caps;
    aggregator->decide_allocation = decide_allocation;
    klass->aggregate_frames = aggregate_frames;
}

static void gst_climg_compositor_init(GstClCompositor *self)
{
    self->copiers = gst_climg_copiers_new();
    gst_climg_output_init(&self->output, self);
    gst_climg_values_init(&self->values, self, &gst_climg_scene_schema);
}

GST_CLIMG_REGISTER(compositor)
{
    return gst_element_register(plugin, "clcompositor", GST_RANK_NONE, gst_climg_compositor_get_type());
}
