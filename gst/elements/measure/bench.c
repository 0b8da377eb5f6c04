#include "base/device.h"
#include "base/element.h"
#include "base/output.h"
#include "base/values.h"
#include "elements/measure/meter.h"
#include "elements/measure/report.h"
#include "library/shared/memory.h"

typedef struct {
    GstClimgSettings shared;
    int mode, warmup;
    bool silent, profile;
    double interval;
    char *location;
} Settings;

static const GstClimgEnum modes = {
    "GstClimgBenchMode", (const GEnumValue[]){{CLIMG_SIDE_HOST, "Readable by the CPU", "host"},
                                              {CLIMG_SIDE_DEVICE, "Finished on the device", "device"},
                                              {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_ENUM(Settings, mode, "mode", "When a frame counts", modes, CLIMG_SIDE_HOST),
    GST_CLIMG_INT(Settings, warmup, "warmup", "Frames to leave out at the start", 0, G_MAXINT, 10),
    GST_CLIMG_DOUBLE(Settings, interval, "interval", "Seconds between live reports (0: none)", 0, G_MAXFLOAT,
                     1),
    GST_CLIMG_SWITCH(Settings, silent, "silent", "Print nothing"),
    GST_CLIMG_TEXT(Settings, location, "location", "A file for the JSON report at the end of the stream"),
    {GST_CLIMG_FIELD(SWITCH, Settings, profile, "profile", "Report the kernel time of each element upstream"),
     .set_before_start = true},
    {0},
};

static const GstClimgSchema schema = {sizeof(Settings), properties};

typedef struct {
    GstBaseTransform parent;
    GstClimgValues values;
    const Settings *active;  /* those of `values` */
    GstClimgTracker tracker; /* of the frames that are passed on but not yet counted */
    GstPadChainFunction parent_chain;
    GstClockTime push_start; /* 0 unless a frame is on its way downstream */
    GstClimgDelays before_push;
    guint64 frames_seen;
    bool measuring, profiling, finished;
    GstClockTime last_report;
    GstClimgMeter *meter; /* too large for an instance */
} GstClBench;

typedef GstBaseTransformClass GstClBenchClass;

static GType gst_climg_bench_get_type(void);
G_DEFINE_TYPE(GstClBench, gst_climg_bench, GST_TYPE_BASE_TRANSFORM)
#define PARENT GST_BASE_TRANSFORM_CLASS(gst_climg_bench_parent_class)

static bool refresh(GstClBench *self)
{
    g_autoptr(GError) error = NULL;
    if (!gst_climg_values_refresh(&self->values, NULL, NULL, &error))
        gst_climg_post_error(self, error);
    self->active = (Settings *)self->values.active;
    return self->active;
}

static void forget_frames(GstClBench *self)
{
    for (GstClimgTrackedFrame frame; gst_climg_tracker_take(&self->tracker, 0, &frame);)
        climg_fence_free(frame.fence);
}

static void start_measuring(GstClBench *self)
{
    if (!self->tracker.device)
        gst_climg_tracker_start(&self->tracker, gst_climg_context_query_peer(self->parent.sinkpad));
    if (self->profiling)
        gst_climg_profile_restart_upstream(self->parent.sinkpad);
    gst_climg_meter_start(self->meter, &self->tracker);
    self->last_report = self->meter->start;
}

static void start_run(GstClBench *self)
{
    forget_frames(self);
    self->frames_seen = 0;
    self->finished = false;
    self->measuring = self->active->warmup == 0;
    start_measuring(self);
}

/* Counts the frames that have finished, and waits for all but the newest `leave`. */
static bool count_finished(GstClBench *self, guint leave, GError **error)
{
    for (GstClimgTrackedFrame frame; gst_climg_tracker_take(&self->tracker, leave, &frame);) {
        g_autoptr(ClimgFence) fence = frame.fence;
        if (!gst_climg_throttle_on(fence, error))
            return false;
        if (!frame.finish)
            frame.finish = gst_util_get_timestamp();
        if (self->measuring)
            gst_climg_meter_count_frame(self->meter, &frame);
    }
    return true;
}

static GstStructure *make_report(GstClBench *self)
{
    if (!self->measuring) /* so that a stream that ends in its warm-up reports nothing of it */
        gst_climg_meter_start(self->meter, &self->tracker);
    GstStructure *report = gst_climg_meter_report(self->meter, &self->tracker);
    gst_structure_set(report, "final", G_TYPE_BOOLEAN, self->finished, NULL);
    if (self->profiling) {
        g_auto(GValue) elements = G_VALUE_INIT;
        gst_climg_profile_read_upstream(self->parent.sinkpad, g_value_init(&elements, GST_TYPE_ARRAY));
        gst_structure_set_value(report, "elements", &elements);
    }
    return report;
}

/* The file is written first, so that whoever gets the final message can read it. */
static bool publish_report(GstClBench *self, GError **error)
{
    g_autoptr(GstStructure) report = make_report(self);
    self->last_report = gst_util_get_timestamp();
    if (!self->active->silent) {
        g_autofree char *name = gst_element_get_name(self);
        g_autofree char *text = gst_climg_report_to_text(report, name);
        gst_print("%s", text);
    }
    bool saved = true;
    /* A source that fails at its start also ends the stream, and must not overwrite an older report. */
    if (self->finished && self->active->location &&
        (self->frames_seen || !g_file_test(self->active->location, G_FILE_TEST_IS_REGULAR))) {
        saved = gst_climg_report_save(report, self->active->location, error);
        g_prefix_error(error, "Cannot write the report to location: ");
    }
    gst_element_post_message(GST_ELEMENT(self),
                             gst_message_new_element(GST_OBJECT(self), g_steal_pointer(&report)));
    return saved;
}

static void finish_run(GstClBench *self)
{
    g_autoptr(GError) error = NULL;
    self->finished = true;
    if (!refresh(self) || (count_finished(self, 0, &error) && publish_report(self, &error)))
        return;
    gst_climg_post_error(self, error);
}

/* Another library's frame is readable once it can be mapped. */
static void await_foreign(GstBuffer *buffer)
{
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++) {
        GstMapInfo map;
        if (gst_memory_map(gst_buffer_peek_memory(buffer, i), &map, GST_MAP_READ))
            gst_memory_unmap(map.memory, &map);
    }
}

/* Where the memory is not ours, the frame is finished by the time this returns. */
static bool take_foreign_frame(GstClBench *self, GstBuffer *buffer, GstClimgTrackedFrame frame,
                               GError **error)
{
    if (!count_finished(self, 0, error))
        return false;
    const GstClockTime start = gst_util_get_timestamp();
    if (self->active->mode == CLIMG_SIDE_HOST)
        await_foreign(buffer);
    frame.arrival = frame.finish = gst_util_get_timestamp();
    self->meter->spent.upstream.copying += (double)(frame.finish - start) / GST_SECOND;
    if (self->measuring)
        gst_climg_meter_count_frame(self->meter, &frame);
    return true;
}

static bool take_frame(GstClBench *self, GstBuffer *buffer, GError **error)
{
    const GstClockTime now = gst_util_get_timestamp();
    GstClimgStamp stamp = {now};
    gst_climg_stamp_read(buffer, &stamp);
    gst_climg_delays_add(&self->meter->spent.upstream, &stamp.delays);
    GstClimgTrackedFrame frame = {.entry = stamp.entry, .arrival = now};

    const ClimgSide side = self->active->mode;
    GstMemory *memory = gst_buffer_n_memory(buffer) ? gst_buffer_peek_memory(buffer, 0) : NULL;
    ClimgBuffer *ours = memory ? gst_climg_memory_buffer(memory) : NULL;
    if (!ours)
        return take_foreign_frame(self, buffer, frame, error);
    if (!self->tracker.device)
        gst_climg_tracker_start(&self->tracker, climg_device_ref(gst_climg_memory_device(memory)));
    if (side == CLIMG_SIDE_HOST) {
        /* Upstream then treats the stream as it does for any reader on the host. */
        gst_climg_memory_count_as_mapped(memory);
        if (!climg_buffer_prefetch(ours, side, error))
            return false;
    }
    frame.fence = climg_buffer_fence(ours, side);
    gst_climg_tracker_add(&self->tracker, frame);
    return count_finished(self, GST_CLIMG_FRAMES_IN_FLIGHT, error);
}

static GstFlowReturn transform_ip(GstBaseTransform *base, GstBuffer *buffer)
{
    GstClBench *self = (GstClBench *)base;
    g_autoptr(GError) error = NULL;
    if (!refresh(self))
        return GST_FLOW_ERROR;
    if (!take_frame(self, buffer, &error))
        return gst_climg_post_error(self, error);
    gst_climg_delays_take(&self->meter->spent.upstream);

    if (++self->frames_seen >= (guint)self->active->warmup && !self->measuring) {
        if (!count_finished(self, 0, &error))
            return gst_climg_post_error(self, error);
        gst_climg_delays_take(&(GstClimgDelays){0}); /* they belong to the warm-up */
        self->measuring = true;
        start_measuring(self);
    }
    const double since_report = (double)(gst_util_get_timestamp() - self->last_report) / GST_SECOND;
    if (self->meter->frames && self->active->interval > 0 && since_report >= self->active->interval)
        publish_report(self, NULL);
    self->push_start = gst_util_get_timestamp();
    self->before_push = gst_climg_thread_delays();
    return GST_FLOW_OK;
}

/* The parent has no hook for the end of a push. */
static GstFlowReturn chain(GstPad *pad, GstObject *element, GstBuffer *buffer)
{
    GstClBench *self = (GstClBench *)element;
    self->push_start = 0;
    const GstFlowReturn flow = self->parent_chain(pad, element, buffer);
    if (self->push_start) {
        self->meter->spent.pushing += (double)(gst_util_get_timestamp() - self->push_start) / GST_SECOND;
        gst_climg_delays_add_since(&self->meter->spent.downstream, self->before_push);
        gst_climg_delays_take(&(GstClimgDelays){0}); /* or the next frame would carry them */
    }
    return flow;
}

static gboolean sink_event(GstBaseTransform *base, GstEvent *event)
{
    GstClBench *self = (GstClBench *)base;
    gst_climg_values_take_event(&self->values, event, NULL);
    if (GST_EVENT_TYPE(event) == GST_EVENT_EOS)
        finish_run(self);
    else if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
        start_run(self);
    return PARENT->sink_event(base, event);
}

static gboolean start(GstBaseTransform *base)
{
    GstClBench *self = (GstClBench *)base;
    gst_climg_forget_failure(self);
    gst_climg_settings_unref(gst_climg_values_start(&self->values));
    if (!refresh(self))
        return FALSE;
    self->profiling = self->active->profile;
    gst_climg_stamps_begin();
    start_run(self);
    return TRUE;
}

static gboolean stop(GstBaseTransform *base)
{
    GstClBench *self = (GstClBench *)base;
    /* A stream that is interrupted has its report too. */
    if (self->frames_seen && !self->finished)
        finish_run(self);
    self->frames_seen = 0;
    forget_frames(self);
    gst_climg_tracker_stop(&self->tracker);
    gst_climg_stamps_end();
    gst_climg_values_activate(&self->values, NULL);
    return TRUE;
}

static void before_transform(GstBaseTransform *base, GstBuffer *buffer)
{
    gst_climg_values_sync(&((GstClBench *)base)->values, &base->segment, buffer);
}

static void finalize(GObject *object)
{
    gst_climg_values_clear(&((GstClBench *)object)->values);
    g_mutex_clear(&((GstClBench *)object)->tracker.lock);
    g_free(((GstClBench *)object)->meter);
    G_OBJECT_CLASS(PARENT)->finalize(object);
}

static void gst_climg_bench_class_init(GstClBenchClass *klass)
{
    GObjectClass *object = G_OBJECT_CLASS(klass);
    object->finalize = finalize;
    gst_climg_values_install(klass, &schema, offsetof(GstClBench, values));

    GstElementClass *element = GST_ELEMENT_CLASS(klass);
    gst_element_class_add_pad_template(
        element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_CAPS_ANY));
    gst_element_class_add_pad_template(
        element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_CAPS_ANY));
    gst_element_class_set_static_metadata(element, "Frame rate benchmark", "Filter/Analyzer",
                                          "Counts frames as their work finishes, and reports the rate",
                                          GST_CLIMG_AUTHORS);
    klass->start = start;
    klass->stop = stop;
    klass->sink_event = sink_event;
    klass->before_transform = before_transform;
    klass->transform_ip = transform_ip;
}

static void gst_climg_bench_init(GstClBench *self)
{
    gst_climg_values_init(&self->values, self, &schema);
    gst_base_transform_set_passthrough(&self->parent, TRUE);
    g_mutex_init(&self->tracker.lock);
    self->meter = g_new0(GstClimgMeter, 1);
    self->parent_chain = GST_PAD_CHAINFUNC(self->parent.sinkpad);
    gst_pad_set_chain_function(self->parent.sinkpad, chain);
}

GST_CLIMG_REGISTER(bench)
{
    return gst_element_register(plugin, "clbench", GST_RANK_NONE, gst_climg_bench_get_type());
}
