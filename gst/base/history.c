#include "base/filter.h"
#include "base/metas.h"

#define PARENT GST_CLIMG_FILTER_CLASS

static void held_frame_free(GstClimgHeldFrame *frame)
{
    gst_clear_buffer(&frame->label);
    gst_clear_buffer(&frame->pixels);
    gst_climg_settings_unref(frame->settings);
    g_queue_clear_full(&frame->events, (GDestroyNotify)gst_event_unref);
    g_free(frame);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClimgHeldFrame, held_frame_free)

static void forget_frames(GstClimgHistory *history)
{
    g_queue_clear_full(&history->waiting, (GDestroyNotify)held_frame_free);
    g_clear_pointer(&history->previous, held_frame_free);
}

/* Posts a QoS message if it is. */
static bool is_late(GstClimgFilter *self, const GstClimgResult *result)
{
    GstClimgHistory *history = &self->history;
    const GstSegment *segment = &self->parent.segment;
    if (segment->format != GST_FORMAT_TIME || !gst_base_transform_is_qos_enabled(&self->parent))
        return false;
    const GstClockTime running_time = gst_segment_to_running_time(segment, GST_FORMAT_TIME, result->pts);
    GST_OBJECT_LOCK(self);
    const bool late = history->has_deadline && running_time <= history->deadline;
    const GstClockTimeDiff jitter = GST_CLOCK_DIFF(running_time, history->deadline);
    const double proportion = history->proportion;
    GST_OBJECT_UNLOCK(self);
    if (!late)
        return false;

    GstMessage *message = gst_message_new_qos(
        GST_OBJECT(self), FALSE, running_time,
        gst_segment_to_stream_time(segment, GST_FORMAT_TIME, result->pts), result->pts, result->duration);
    gst_message_set_qos_values(message, jitter, proportion, 1000000);
    gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, history->processed, ++history->dropped);
    gst_element_post_message(GST_ELEMENT(self), message);
    return true;
}

static void label_result(GstClimgFilter *self, GstBuffer *output, GstBuffer *label,
                         const GstClimgResult *result)
{
    gst_buffer_copy_into(output, label, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_GAP | GST_VIDEO_BUFFER_FLAG_INTERLACED);
    if (!GST_VIDEO_INFO_IS_INTERLACED(&self->stream.out.info))
        GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_RFF |
                                          GST_VIDEO_BUFFER_FLAG_ONEFIELD);
    if (result->pts != GST_BUFFER_PTS(label) || result->duration != GST_BUFFER_DURATION(label) ||
        result->is_extra) {
        GST_BUFFER_PTS(output) = result->pts;
        GST_BUFFER_DURATION(output) = result->duration;
        GST_BUFFER_DTS(output) = GST_CLOCK_TIME_NONE;
        GST_BUFFER_OFFSET(output) = GST_BUFFER_OFFSET_END(output) = GST_BUFFER_OFFSET_NONE;
    }
    if (result->is_extra)
        GST_BUFFER_FLAG_UNSET(output, GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC);
    if (self->history.owes_discont)
        GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAG_DISCONT);
    self->history.owes_discont = false;

    gst_climg_copy_metas(output, label,
                         &(GstClimgChange){&self->stream.in, &self->stream.out, result->mapping != NULL,
                                           result->mapping, CLIMG_BORDER_CONSTANT});
    /* Captions are a stream of their own, whose bytes must not come twice. */
    for (GstMeta *meta;
         result->is_extra && (meta = gst_buffer_get_meta(output, GST_VIDEO_CAPTION_META_API_TYPE));)
        gst_buffer_remove_meta(output, meta);
}

static bool make_result(GstClimgFilter *self, const ClimgFrame *src, GstBuffer *output,
                        const GstClimgResult *result, GError **error)
{
    ClimgFrame dst;
    gst_climg_buffer_view(output, &self->stream.out, self->output.device, &dst);
    gst_climg_profile_begin_frame(&self->output.profile);
    const bool queued = result->work(src, &dst, result->data, error);
    gst_climg_profile_end_frame(&self->output.profile);
    return queued && gst_climg_output_submit(&self->output, output, error);
}

GstFlowReturn gst_climg_history_push(const GstClimgTurn *turn, const GstClimgResult *result)
{
    GstBaseTransform *base = turn->element;
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (is_late(self, result)) {
        self->history.owes_discont = true;
        return GST_FLOW_OK;
    }
    g_autoptr(GstBufferPool) pool = gst_base_transform_get_buffer_pool(base);
    g_autoptr(GstBuffer) output = NULL;
    g_autoptr(GError) error = NULL;
    if (!pool)
        return GST_PAD_IS_FLUSHING(base->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
    const GstFlowReturn flow = gst_buffer_pool_set_active(pool, TRUE)
                                   ? gst_buffer_pool_acquire_buffer(pool, &output, NULL)
                                   : GST_FLOW_ERROR;
    if (flow != GST_FLOW_OK)
        return flow; /* the allocator has said why */
    if (!make_result(self, &turn->current->frame, output, result, &error))
        return gst_climg_post_error(self, error);
    label_result(self, output, turn->current->label, result);

    GST_OBJECT_LOCK(self);
    g_autoptr(ClimgMapping) old = self->mapping;
    self->mapping = result->mapping ? climg_mapping_ref(result->mapping) : NULL;
    GST_OBJECT_UNLOCK(self);
    /* The base class answers position queries from this. */
    if (base->segment.format == GST_FORMAT_TIME && GST_CLOCK_TIME_IS_VALID(result->pts))
        base->segment.position =
            result->pts + (GST_CLOCK_TIME_IS_VALID(result->duration) ? result->duration : 0);
    self->history.processed++;
    return gst_pad_push(base->srcpad, g_steal_pointer(&output));
}

/* Each frame is processed even if pushing the one before failed, so that the element's state stays in step.
 */
static GstFlowReturn give_until(GstClimgFilter *self, guint left)
{
    GstClimgHistory *history = &self->history;
    GstFlowReturn worst = GST_FLOW_OK;
    while (history->waiting.length > left && !gst_climg_has_failed(self)) {
        GstClimgHeldFrame *frame = g_queue_pop_head(&history->waiting);
        const GstFlowReturn flow = self->element->history->give(
            &(GstClimgTurn){&self->parent, &self->stream, self->state, history->previous, frame,
                            g_queue_peek_head(&history->waiting)});
        worst = MIN(worst, flow);
        for (GstEvent *event; (event = g_queue_pop_head(&frame->events));)
            gst_pad_push_event(self->parent.srcpad, event);
        g_clear_pointer(&history->previous, held_frame_free);
        history->previous = frame;
    }
    return worst;
}

GstFlowReturn gst_climg_history_drain(GstBaseTransform *base)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (!self->element->history)
        return GST_FLOW_OK;
    const GstFlowReturn flow = give_until(self, 0);
    forget_frames(&self->history);
    gst_climg_filter_clear_state(self);
    return flow;
}

static bool hold(GstClimgFilter *self, GstBuffer *input, GError **error)
{
    const GstClimgHistoryRules *rules = self->element->history;
    g_autoptr(GstClimgHeldFrame) frame = g_new0(GstClimgHeldFrame, 1);
    frame->settings = gst_climg_settings_ref(self->job->settings);
    frame->pixels = gst_climg_input_take(&self->input, input, self->output.device, &frame->frame, error);
    if (!frame->pixels)
        return false;
    if (frame->frame.interlaced && self->element->refuses_fields)
        return gst_climg_invalid(error, GST_CLIMG_NEEDS_PROGRESSIVE);
    frame->label = gst_buffer_new();
    gst_buffer_copy_into(frame->label, input, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    gst_climg_copy_metas(frame->label, input, &(GstClimgChange){&self->stream.in, &self->stream.in});

    gst_climg_profile_begin_frame(&self->output.profile);
    const bool taken = !rules->take || rules->take(self->state, frame, &self->stream, error);
    self->output.profile.frames--; /* the time counts towards the frame's results */
    gst_climg_profile_end_frame(&self->output.profile);
    if (taken)
        g_queue_push_tail(&self->history.waiting, g_steal_pointer(&frame));
    return taken;
}

/* Under the object lock. It follows the properties at once, as an application that has set one expects. */
static GstClockTime latency_for(const GstClimgFilter *self, const GstVideoInfo *in)
{
    const int frames = MAX(self->element->history->frames_ahead(self->values.wanted, in), 0);
    return in->fps_n > 0 ? gst_util_uint64_scale_ceil(frames * GST_SECOND, in->fps_d, in->fps_n)
                         : frames * self->history.interval;
}

static void update_latency(GstClimgFilter *self, GstBuffer *input)
{
    GstClimgHistory *history = &self->history;
    const GstClimgHeldFrame *last = g_queue_peek_tail(&history->waiting);
    GstClockTime interval = GST_BUFFER_DURATION_IS_VALID(input) ? GST_BUFFER_DURATION(input) : 0;
    if (!interval && last && GST_BUFFER_PTS_IS_VALID(last->label) && GST_BUFFER_PTS_IS_VALID(input))
        interval = ABS(GST_CLOCK_DIFF(GST_BUFFER_PTS(last->label), GST_BUFFER_PTS(input)));

    GST_OBJECT_LOCK(self);
    history->interval = MAX(history->interval, MIN(interval, GST_SECOND));
    const bool is_stale =
        history->has_reported_latency && history->latency != latency_for(self, &self->stream.in.info);
    history->has_reported_latency = history->has_reported_latency && !is_stale;
    GST_OBJECT_UNLOCK(self);
    if (is_stale)
        gst_element_post_message(GST_ELEMENT(self), gst_message_new_latency(GST_OBJECT(self)));
}

static GstFlowReturn submit_input_buffer(GstBaseTransform *base, gboolean is_discont, GstBuffer *input)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    GstFlowReturn flow =
        gst_climg_is_gap(input) || GST_BUFFER_IS_DISCONT(input) ? gst_climg_history_drain(base) : GST_FLOW_OK;
    if (flow != GST_FLOW_OK && flow != GST_FLOW_NOT_LINKED) {
        gst_buffer_unref(input);
        return flow;
    }
    flow = PARENT->submit_input_buffer(base, is_discont, input);
    if (flow != GST_FLOW_OK || !base->queued_buf)
        return flow;
    update_latency(self, base->queued_buf);
    if (self->job->passes_through)
        return flow;

    g_autoptr(GstBuffer) taken = g_steal_pointer(&base->queued_buf);
    g_autoptr(GError) error = NULL;
    if (!hold(self, taken, &error))
        return gst_climg_post_error(self, error);
    return give_until(self, self->element->history->frames_ahead(self->job->settings, &self->stream.in.info));
}

static gboolean set_caps(GstBaseTransform *base, GstCaps *in, GstCaps *out)
{
    gst_climg_history_drain(base);
    return PARENT->set_caps(base, in, out);
}

static bool ends_sequence(GstBaseTransform *base, GstEvent *event)
{
    switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_CAPS: {
        GstCaps *caps;
        gst_event_parse_caps(event, &caps);
        g_autoptr(GstCaps) current = gst_pad_get_current_caps(base->sinkpad);
        return !current || !gst_caps_is_equal(caps, current);
    }
    case GST_EVENT_STREAM_START:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_GAP:
    case GST_EVENT_EOS:
        return true;
    default:
        return gst_video_event_parse_still_frame(event, NULL);
    }
}

static void forget_deadline(GstClimgFilter *self)
{
    GST_OBJECT_LOCK(self);
    self->history.has_deadline = false;
    GST_OBJECT_UNLOCK(self);
    self->history.owes_discont = false;
    self->history.processed = self->history.dropped = 0;
}

/* Tags and other sticky events outlast a flush, even those that were still behind a frame. */
static gboolean flush(GstClimgFilter *self, GstEvent *event)
{
    const gboolean flushed = PARENT->sink_event(&self->parent, event);
    for (const GList *frame = self->history.waiting.head; frame; frame = frame->next)
        for (const GList *held = ((GstClimgHeldFrame *)frame->data)->events.head; held; held = held->next)
            if (GST_EVENT_IS_STICKY(held->data))
                gst_pad_store_sticky_event(self->parent.srcpad, held->data);
    forget_frames(&self->history);
    forget_deadline(self);
    return flushed;
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
        return flush(self, event);
    if (!GST_EVENT_IS_SERIALIZED(event))
        return PARENT->sink_event(base, event);
    if (ends_sequence(base, event))
        gst_climg_history_drain(base);
    GstClimgHeldFrame *last = g_queue_peek_tail(&self->history.waiting);
    if (!last || GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
        return PARENT->sink_event(base, event);
    /* Values for this element belong to the next frame that arrives. */
    gst_climg_values_take_event(&self->values, event, NULL);
    g_queue_push_tail(&last->events, event);
    return TRUE;
}

/* QoS events bypass GstBaseTransform, which would drop inputs that their neighbours need. */
static gboolean src_event(GstBaseTransform *base, GstEvent *event)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    if (GST_EVENT_TYPE(event) != GST_EVENT_QOS)
        return PARENT->src_event(base, event);
    GstClockTimeDiff jitter;
    GstClockTime time;
    GST_OBJECT_LOCK(self);
    gst_event_parse_qos(event, NULL, &self->history.proportion, &jitter, &time);
    self->history.deadline = time + jitter;
    self->history.has_deadline =
        GST_CLOCK_TIME_IS_VALID(time) && (GstClockTimeDiff)self->history.deadline >= 0;
    GST_OBJECT_UNLOCK(self);
    g_atomic_int_set(&self->is_paced, true);
    return gst_pad_push_event(base->sinkpad, event);
}

static void add_latency(GstClimgFilter *self, GstQuery *query)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(self->parent.sinkpad);
    GstVideoInfo in;
    const bool has_stream = caps && gst_video_info_from_caps(&in, caps);
    GST_OBJECT_LOCK(self);
    const GstClockTime latency = self->history.latency = has_stream ? latency_for(self, &in) : 0;
    self->history.has_reported_latency = true;
    GST_OBJECT_UNLOCK(self);

    gboolean live;
    GstClockTime least, most;
    gst_query_parse_latency(query, &live, &least, &most);
    gst_query_set_latency(query, live, least + latency,
                          GST_CLOCK_TIME_IS_VALID(most) ? most + latency : most);
}

static gboolean answer_query(GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
    if (direction == GST_PAD_SINK && GST_QUERY_TYPE(query) == GST_QUERY_DRAIN)
        gst_climg_history_drain(base);
    const gboolean answered = PARENT->query(base, direction, query);
    if (answered && direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
        add_latency((GstClimgFilter *)base, query);
    return answered;
}

static gboolean stop(GstBaseTransform *base)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    forget_frames(&self->history);
    GST_OBJECT_LOCK(self);
    self->history = (GstClimgHistory){0};
    GST_OBJECT_UNLOCK(self);
    return PARENT->stop(base);
}

void gst_climg_history_install(GstBaseTransformClass *klass)
{
    klass->submit_input_buffer = submit_input_buffer;
    klass->set_caps = set_caps;
    klass->sink_event = sink_event;
    klass->src_event = src_event;
    klass->query = answer_query;
    klass->stop = stop;
}
