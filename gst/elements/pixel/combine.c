/* clcombine. The output has the caps, segments, times and metas of sink_0, and the other pads follow it. */
#include "base/builder.h"
#include "base/cuda-caps.h"
#include "base/device.h"
#include "base/element.h"
#include "base/metas.h"
#include "base/output.h"
#include "base/regions.h"
#include "base/values.h"
#include "elements/pixel/combine-caps.h"
#include "elements/pixel/combine-frames.h"

/* How much longer a live stream waits for a pad that has matched sink_0 frame for frame. */
#define PATIENCE GST_SECOND
/* How long after sink_0 starts another pad may be linked, as a demuxer's is. */
#define SECONDS_TO_LINK 5

typedef struct {
    GstAggregator parent;
    GstClimgCombinePad *first, *second;
    GstClimgValues values;
    GstClimgOutput output;

    /* Held while the pads' frames are in use, since any thread may flush a pad or release the mask. */
    GRecMutex frames_lock;

    /* For the aggregator's thread. */
    GstClockTime longer_wait_end; /* in running time; 0 unless this frame is waiting longer */
    GstClimgSettings *awaited;    /* values that wait for `builder` */
    GstClimgBuilder builder;
    GQueue early_tags; /* events that came before the output had a segment */
} GstClCombine;

typedef GstAggregatorClass GstClCombineClass;
static GType gst_climg_combine_get_type(void);
G_DEFINE_TYPE(GstClCombine, gst_climg_combine, GST_TYPE_AGGREGATOR)
#define PARENT GST_AGGREGATOR_CLASS(gst_climg_combine_parent_class)

static void end_build(GstClCombine *self)
{
    /* Any failure shows again when a frame runs the same kernels. */
    gst_climg_builder_end(&self->builder, NULL);
    g_clear_pointer(&self->builder.plan, climg_plan_free);
    if (self->awaited)
        gst_climg_values_activate(&self->values, self->awaited);
    g_clear_pointer(&self->awaited, gst_climg_settings_unref);
}

/* A live stream keeps its old values while the kernels for new ones are built. */
static bool refresh_values(GstClCombine *self, GstClimgCombineJob job, GError **error)
{
    const bool is_tied = gst_climg_values_are_tied(&self->values);
    if (gst_climg_builder_is_busy(&self->builder) && !is_tied)
        return true;
    end_build(self);
    GstClimgVideo *video = &self->first->input.video;
    g_autoptr(GstClimgSettings) old = gst_climg_values_ref_active(&self->values);
    if (!gst_climg_values_refresh(&self->values, gst_climg_combine_check, video, error))
        return false;
    job.settings = self->values.active;
    if (!old || old == job.settings || is_tied ||
        !GST_CLOCK_TIME_IS_VALID(gst_aggregator_get_latency(&self->parent)))
        return true;
    g_autoptr(ClimgPlan) plan = climg_plan_new(self->output.device, &self->first->frame, &video->frame,
                                               gst_climg_combine_frames, &job, NULL);
    if (plan && !climg_plan_is_built(plan)) {
        self->awaited = gst_climg_settings_ref(job.settings);
        gst_climg_values_activate(&self->values, old);
        gst_climg_builder_begin(&self->builder, g_steal_pointer(&plan));
    }
    return true;
}

static bool draw(GstClCombine *self, const GstClimgCombinePad *mask, GstBuffer *output, GError **error)
{
    GstClimgVideo *video = &self->first->input.video;
    GstClimgCombineJob job = {NULL, &self->second->frame, mask ? &mask->frame : NULL};
    if (!refresh_values(self, job, error) || !gst_climg_combine_check(self->values.active, video, error))
        return false;
    job.settings = self->values.active;

    ClimgFrame dst;
    gst_climg_buffer_view(output, video, self->output.device, &dst);
    dst.interlaced = self->first->frame.interlaced;
    gst_climg_profile_begin_frame(&self->output.profile);
    const bool ok = gst_climg_combine_frames(&self->first->frame, &dst, &job, error);
    gst_climg_profile_end_frame(&self->output.profile);
    return ok && gst_climg_output_pad_fields(video, &dst, error) &&
           gst_climg_output_submit(&self->output, output, error);
}

/* From sink_1's picture to the output. */
static void stretch_region(const ClimgRegion *box, GArray *moved, gpointer data)
{
    const GstClCombine *self = data;
    const ClimgImage *from = self->second->frame.planes, *to = self->first->frame.planes;
    const double across = (double)to->width / from->width, down = (double)to->height / from->height;
    const double farthest = GST_CLIMG_FARTHEST_EDGE;
    const int left = (int)CLAMP(floor(box->x * across), -farthest, farthest),
              top = (int)CLAMP(floor(box->y * down), -farthest, farthest);
    const ClimgRegion stretched = {
        left, top, (int)CLAMP(ceil((box->x + box->width) * across), -farthest, farthest) - left,
        (int)CLAMP(ceil((box->y + box->height) * down), -farthest, farthest) - top};
    g_array_append_val(moved, stretched);
}

static void copy_all_but_pixels(GstBuffer *output, GstBuffer *input, const GstClimgVideo *video)
{
    gst_buffer_copy_into(output, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP);
    gst_climg_copy_metas(output, input, &(GstClimgChange){video, video});
}

static GstFlowReturn make_output(GstClCombine *self, const GstClimgCombinePad *mask, GstBuffer **result)
{
    GstBuffer *input = self->first->given;
    if (gst_climg_has_failed(self))
        return GST_FLOW_ERROR;
    g_autoptr(GstBufferPool) pool = gst_aggregator_get_buffer_pool(&self->parent);
    if (!pool || !gst_buffer_pool_set_active(pool, TRUE))
        return GST_FLOW_NOT_NEGOTIATED;
    g_autoptr(GstBuffer) output = NULL;
    const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool, &output, NULL);
    if (flow != GST_FLOW_OK)
        return flow;

    GstClimgVideo *video = &self->first->input.video;
    gst_climg_values_sync(&self->values, &self->first->parent.segment, input);
    g_autoptr(GError) error = NULL;
    if (!draw(self, mask, output, &error))
        return gst_climg_post_error(self, error);
    copy_all_but_pixels(output, input, video);
    gst_climg_regions_copy(output, self->second->given, stretch_region, self);
    *result = g_steal_pointer(&output);
    return GST_FLOW_OK;
}

static GstClimgCombinePad *ref_mask(GstClCombine *self)
{
    return (GstClimgCombinePad *)gst_element_get_static_pad(GST_ELEMENT(self), "mask");
}

/* Puts the partner of sink_0's frame to use on `pad`, or clears `complete` if it has none. */
static bool find_partner(GstClCombine *self, GstClimgCombinePad *pad, GstClimgSpan span, bool *complete,
                         GstClimgWait *wait, GError **error)
{
    const GstClimgPartner partner = gst_climg_follower_find(&pad->follower, &pad->parent, span);
    *complete = *complete && partner.frame;
    *wait = MAX(*wait, partner.wait);
    if (pad->follower.frame)
        return gst_climg_combine_pad_use(pad, pad->follower.frame, self->output.device, error);
    return !gst_aggregator_pad_is_eos(&pad->parent) || gst_aggregator_pad_has_buffer(&pad->parent) ||
           gst_climg_invalid(error, "The stream on %s ended without a frame", GST_PAD_NAME(pad));
}

static bool goes_on_waiting(GstClCombine *self, GstClimgWait wait, bool timeout)
{
    if (wait == GST_CLIMG_WAIT_NONE || !timeout)
        return wait != GST_CLIMG_WAIT_NONE;
    const GstClockTime now = gst_element_get_current_running_time(GST_ELEMENT(self));
    if (wait != GST_CLIMG_WAIT_LONGER || self->longer_wait_end || !GST_CLOCK_TIME_IS_VALID(now))
        return false;
    self->longer_wait_end = now + PATIENCE;
    return true;
}

/* A gap event needs a time, so without one there is nothing to say. */
static GstBuffer *gap_in_place_of(GstBuffer *input)
{
    if (!GST_BUFFER_PTS_IS_VALID(input))
        return NULL;
    GstBuffer *gap = gst_buffer_copy_region(input, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    GST_BUFFER_FLAG_SET(gap, GST_BUFFER_FLAG_GAP);
    return gap;
}

/* Turns the next frame of sink_0 into a frame, or into a gap if it lacks a partner. */
static GstFlowReturn take_input(GstClCombine *self, bool timeout, GstBuffer **output)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&self->frames_lock);
    GstAggregatorPad *first = &self->first->parent;
    g_autoptr(GstBuffer) input = gst_aggregator_pad_peek_buffer(first);
    if (!input)
        return gst_aggregator_pad_is_eos(first) ? GST_FLOW_EOS : GST_AGGREGATOR_FLOW_NEED_DATA;

    g_autoptr(GstClimgCombinePad) mask = ref_mask(self);
    const GstClimgSpan span = gst_climg_span_of(input, &first->segment);
    g_autoptr(GError) error = NULL;
    bool complete = !gst_climg_is_gap(input);
    GstClimgWait wait = GST_CLIMG_WAIT_NONE;
    if ((complete && !gst_climg_combine_pad_use(self->first, input, self->output.device, &error)) ||
        !find_partner(self, self->second, span, &complete, &wait, &error) ||
        (mask && !find_partner(self, mask, span, &complete, &wait, &error)))
        return gst_climg_post_error(self, error);
    if (goes_on_waiting(self, wait, timeout))
        return GST_AGGREGATOR_FLOW_NEED_DATA;

    self->longer_wait_end = 0;
    const GstFlowReturn flow = complete ? make_output(self, mask, output) : GST_FLOW_OK;
    if (!complete)
        *output = gap_in_place_of(input);
    gst_climg_combine_pad_forget(self->first);
    gst_aggregator_pad_drop_buffer(first);
    gst_climg_follower_step(&self->second->follower, &self->second->parent, span);
    if (mask)
        gst_climg_follower_step(&mask->follower, &mask->parent, span);
    return flow;
}

static GstFlowReturn aggregate(GstAggregator *base, gboolean timeout)
{
    GstBuffer *output = NULL;
    const GstFlowReturn flow = take_input((GstClCombine *)base, timeout, &output);
    return output ? gst_aggregator_finish_buffer(base, output) : flow;
}

/* GstAggregator sends the segment only ahead of a buffer, so events that must follow it go out from here. */
static GstPadProbeReturn push_tags_and_gaps(GstPad *src, GstPadProbeInfo *info, gpointer self)
{
    for (GstEvent *tags; (tags = g_queue_pop_head(&((GstClCombine *)self)->early_tags));)
        gst_pad_push_event(src, tags);
    GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER(info);
    if (!gst_climg_is_gap(buffer))
        return GST_PAD_PROBE_OK;
    gst_pad_push_event(src, gst_event_new_gap(GST_BUFFER_PTS(buffer), GST_BUFFER_DURATION(buffer)));
    return GST_PAD_PROBE_DROP;
}

static gboolean pass_on_tags(GstClCombine *self, GstEvent *tags)
{
    g_autoptr(GstEvent) segment = gst_pad_get_sticky_event(self->parent.srcpad, GST_EVENT_SEGMENT, 0);
    if (segment)
        return gst_pad_push_event(self->parent.srcpad, tags);
    g_queue_push_tail(&self->early_tags, tags);
    return TRUE;
}

/* When live, a frame of sink_0 waits for the others until it is due, and its end waits for nothing. */
static GstClockTime get_next_time(GstAggregator *base)
{
    GstClCombine *self = (GstClCombine *)base;
    GstAggregatorPad *first = &self->first->parent;
    g_autoptr(GstBuffer) input = gst_aggregator_pad_peek_buffer(first);
    if (!input)
        return gst_aggregator_pad_is_eos(first) ? 0 : GST_CLOCK_TIME_NONE;
    return MAX(gst_climg_span_of(input, &first->segment).start, (GstClockTimeDiff)self->longer_wait_end);
}

static GstFlowReturn update_src_caps(GstAggregator *base, GstCaps *downstream, GstCaps **result)
{
    const GstClimgCombinePad *first = ((GstClCombine *)base)->first;
    if (!first->caps)
        return GST_AGGREGATOR_FLOW_NEED_DATA;
    g_autoptr(GstCaps) plain = gst_climg_plain_caps(downstream);
    *result = gst_climg_choose_memory(base->srcpad, ((GstClCombine *)base)->output.device,
                                      gst_climg_combine_output_caps(first, plain), downstream);
    return GST_FLOW_OK;
}

/* A query that GstAggregator has queued is freed under its thread if the pad is released or flushed. So
 * allocation queries are answered at once, and only sink_0 passes other serialized queries on. */
static gboolean sink_query_pre_queue(GstAggregator *base, GstAggregatorPad *pad, GstQuery *query)
{
    GstClCombine *self = (GstClCombine *)base;
    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION) {
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
        return gst_climg_output_propose(&self->output, query);
    }
    return (pad == &self->first->parent || !GST_QUERY_IS_SERIALIZED(query)) &&
           PARENT->sink_query_pre_queue(base, pad, query);
}

static gboolean decide_allocation(GstAggregator *base, GstQuery *query)
{
    GstClCombine *self = (GstClCombine *)base;
    return gst_climg_output_decide(&self->output, self->first->input.video.info.size, query);
}

/* The aggregator would wait for ever for a pad that nothing feeds. */
static bool await_link(GstClCombine *self, GstClimgCombinePad *pad, GError **error)
{
    const gint64 end = g_get_monotonic_time() + SECONDS_TO_LINK * G_TIME_SPAN_SECOND;
    while (pad && !gst_pad_is_linked(GST_PAD(pad)) && gst_pad_is_active(self->parent.srcpad)) {
        if (g_get_monotonic_time() > end)
            return gst_climg_invalid(error, "Nothing is linked to %s", GST_PAD_NAME(pad));
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
    return true;
}

static bool take_caps(GstClCombine *self, GstClimgCombinePad *pad, GstEvent *event, GError **error)
{
    GstCaps *caps;
    gst_event_parse_caps(event, &caps);
    const bool starts = !pad->caps;
    if (!gst_climg_combine_pad_set_caps(pad, caps, self->output.device, error))
        return false;
    if (pad != self->first) {
        gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
        return true;
    }
    gst_pad_mark_reconfigure(self->parent.srcpad);
    g_autoptr(GstClimgCombinePad) mask = ref_mask(self);
    return !starts || (await_link(self, self->second, error) && await_link(self, mask, error));
}

static void flush_pad(GstClCombine *self, GstClimgCombinePad *pad)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&self->frames_lock);
    gst_climg_combine_pad_forget(pad);
    gst_climg_follower_clear(&pad->follower);
}

static gboolean sink_event(GstAggregator *base, GstAggregatorPad *pad, GstEvent *event)
{
    GstClCombine *self = (GstClCombine *)base;
    const bool is_first = pad == &self->first->parent;
    gst_climg_values_take_event(&self->values, event, NULL);
    if (GST_EVENT_TYPE(event) == GST_EVENT_SEGMENT && is_first) {
        const GstSegment *segment;
        gst_event_parse_segment(event, &segment);
        gst_aggregator_update_segment(base, segment);
    }
    if (GST_EVENT_TYPE(event) == GST_EVENT_TAG && is_first)
        return pass_on_tags(self, event);
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
        flush_pad(self, (GstClimgCombinePad *)pad);
    g_autoptr(GError) error = NULL;
    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS &&
        !take_caps(self, (GstClimgCombinePad *)pad, event, &error)) {
        gst_event_unref(event);
        gst_climg_post_error(self, error);
        return FALSE;
    }
    return PARENT->sink_event(base, pad, event);
}

/* QoS goes no further. Each branch upstream would drop other frames, and while one was awaited, the rest
 * would fill their queues and block a tee that feeds them all. */
static gboolean src_event(GstAggregator *base, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) != GST_EVENT_QOS)
        return PARENT->src_event(base, event);
    gst_event_unref(event);
    return TRUE;
}

static GstFlowReturn flush(GstAggregator *base)
{
    ((GstClCombine *)base)->longer_wait_end = 0;
    return GST_FLOW_OK;
}

static gboolean sink_query(GstAggregator *base, GstAggregatorPad *pad, GstQuery *query)
{
    GstClCombine *self = (GstClCombine *)base;
    gboolean answered = TRUE;
    if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) {
        g_autoptr(GstCaps) caps =
            gst_climg_combine_sink_caps(GST_PAD(pad), GST_PAD(self->first), base->srcpad, query);
        gst_climg_output_answer_caps(&self->output, GST_PAD(pad), caps, query);
    } else {
        answered = gst_climg_output_answer(&self->output, query) || PARENT->sink_query(base, pad, query);
    }
    gst_climg_input_widen_answer(GST_PAD(pad), query);
    return answered;
}

static gboolean src_query(GstAggregator *base, GstQuery *query)
{
    GstClCombine *self = (GstClCombine *)base;
    if (GST_QUERY_TYPE(query) == GST_QUERY_DURATION || GST_QUERY_TYPE(query) == GST_QUERY_POSITION)
        return gst_pad_peer_query(GST_PAD(self->first), query);
    return gst_climg_output_answer_source(&self->output, base->srcpad, query) ||
           PARENT->src_query(base, query);
}

static gboolean start(GstAggregator *base)
{
    GstClCombine *self = (GstClCombine *)base;
    g_autoptr(GstClimgSettings) settings = gst_climg_values_start(&self->values);
    g_autoptr(GError) error = NULL;
    if (!gst_climg_settings_check(settings, &error)) {
        gst_climg_post_error(self, error);
        return FALSE;
    }
    gst_climg_output_start(&self->output);
    return TRUE;
}

static gboolean reset_pad(GstElement *element, GstPad *pad, gpointer data)
{
    gst_climg_combine_pad_reset((GstClimgCombinePad *)pad);
    return TRUE;
}

static gboolean stop(GstAggregator *base)
{
    GstClCombine *self = (GstClCombine *)base;
    gst_element_foreach_sink_pad(GST_ELEMENT(base), reset_pad, NULL);
    self->longer_wait_end = 0;
    g_queue_clear_full(&self->early_tags, (GDestroyNotify)gst_mini_object_unref);
    end_build(self);
    gst_climg_values_activate(&self->values, NULL);
    gst_climg_output_stop(&self->output);
    return TRUE;
}

static GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
    return gst_climg_context_change_state(element, &((GstClCombine *)element)->output.device, transition,
                                          GST_ELEMENT_CLASS(PARENT));
}

static GstClimgCombinePad *pad_new(GstClCombine *self, const char *name)
{
    return g_object_new(gst_climg_combine_pad_get_type(), "name", name, "direction", GST_PAD_SINK, "template",
                        gst_element_get_pad_template(GST_ELEMENT(self), name), NULL);
}

static GstClimgCombinePad *follower_new(GstClCombine *self, const char *name)
{
    GstClimgCombinePad *pad = pad_new(self, name);
    gst_climg_input_excuse_latency(GST_PAD(pad));
    return pad;
}

static GstAggregatorPad *create_new_pad(GstAggregator *base, GstPadTemplate *template, const char *name,
                                        const GstCaps *caps)
{
    g_autoptr(GstClimgCombinePad) existing = ref_mask((GstClCombine *)base);
    return existing ? NULL : &follower_new((GstClCombine *)base, "mask")->parent;
}

static void release_pad(GstElement *element, GstPad *pad)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&((GstClCombine *)element)->frames_lock);
    GST_ELEMENT_CLASS(PARENT)->release_pad(element, pad);
}

static void finalize(GObject *object)
{
    GstClCombine *self = (GstClCombine *)object;
    gst_climg_values_clear(&self->values);
    g_rec_mutex_clear(&self->frames_lock);
    gst_climg_output_clear(&self->output);
    G_OBJECT_CLASS(PARENT)->finalize(object);
}

static void add_template(GstElementClass *klass, const char *name, GstPadPresence presence,
                         const char *formats)
{
    const bool is_src = g_str_equal(name, "src");
    gst_element_class_add_pad_template(
        klass, gst_climg_template_new(name, is_src ? GST_PAD_SRC : GST_PAD_SINK, presence,
                                      gst_climg_raw_caps(formats),
                                      is_src ? GST_TYPE_AGGREGATOR_PAD : gst_climg_combine_pad_get_type()));
}

static void gst_climg_combine_class_init(GstClCombineClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->finalize = finalize;
    gst_climg_values_install(klass, &gst_climg_combine_schema, offsetof(GstClCombine, values));

    GstElementClass *element = GST_ELEMENT_CLASS(klass);
    element->change_state = change_state;
    element->release_pad = release_pad;
    add_template(element, "sink_0", GST_PAD_ALWAYS, GST_CLIMG_FORMATS);
    add_template(element, "sink_1", GST_PAD_ALWAYS, GST_CLIMG_FORMATS);
    add_template(element, "mask", GST_PAD_REQUEST, "GRAY8");
    add_template(element, "src", GST_PAD_ALWAYS, GST_CLIMG_FORMATS);
    gst_element_class_set_static_metadata(element, "OpenCL combiner", "Filter/Editor/Video/Compositor",
                                          "Adds, blends, masks or composites two streams", GST_CLIMG_AUTHORS);

    klass->start = start;
    klass->stop = stop;
    klass->create_new_pad = create_new_pad;
    klass->sink_event = sink_event;
    klass->sink_query = sink_query;
    klass->sink_query_pre_queue = sink_query_pre_queue;
    klass->src_event = src_event;
    klass->flush = flush;
    klass->src_query = src_query;
    klass->update_src_caps = update_src_caps;
    klass->decide_allocation = decide_allocation;
    klass->get_next_time = get_next_time;
    klass->aggregate = aggregate;
}

static void gst_climg_combine_init(GstClCombine *self)
{
    g_rec_mutex_init(&self->frames_lock);
    gst_pad_add_probe(self->parent.srcpad, GST_PAD_PROBE_TYPE_BUFFER, push_tags_and_gaps, self, NULL);
    gst_climg_output_init(&self->output, self);
    gst_climg_values_init(&self->values, self, &gst_climg_combine_schema);
    self->first = pad_new(self, "sink_0");
    self->second = follower_new(self, "sink_1");
    gst_element_add_pad(GST_ELEMENT(self), GST_PAD(self->first));
    gst_element_add_pad(GST_ELEMENT(self), GST_PAD(self->second));
}

GST_CLIMG_REGISTER(combine)
{
    return gst_element_register(plugin, "clcombine", GST_RANK_NONE, gst_climg_combine_get_type());
}
