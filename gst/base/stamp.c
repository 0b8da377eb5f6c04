#include "base/stamp.h"

/* A wait this short only asked the driver about work that was finished. */
#define LONGEST_POLL_SECONDS 10e-6

typedef struct {
    GstMeta meta;
    GstClimgStamp stamp;
} StampMeta;

static int readers, first_readers; /* atomic; running clbenches, and how often that count has left 0 */

static _Thread_local struct {
    int first_readers;
    GstClimgDelays taken;
    double throttled;
} thread;

static const GstMetaInfo *meta_info(void);

static GstClimgStamp *add_stamp(GstBuffer *buffer, GstClimgStamp stamp)
{
    StampMeta *meta = (StampMeta *)gst_buffer_add_meta(buffer, meta_info(), NULL);
    meta->stamp = stamp;
    return &meta->stamp;
}

static GstClimgStamp *find_stamp(GstBuffer *buffer)
{
    StampMeta *meta = (StampMeta *)gst_buffer_get_meta(buffer, meta_info()->api);
    return meta ? &meta->stamp : NULL;
}

static gboolean init_meta(GstMeta *meta, gpointer params, GstBuffer *buffer)
{
    return TRUE;
}

static gboolean copy_meta(GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark kind, gpointer data)
{
    add_stamp(to, ((StampMeta *)meta)->stamp);
    return TRUE;
}

static const GstMetaInfo *meta_info(void)
{
    static const GstMetaInfo *info;
    if (g_once_init_enter(&info)) {
        const GType api = gst_meta_api_type_register("GstClimgStampMetaAPI", (const char *[]){NULL});
        g_once_init_leave(&info, gst_meta_register(api, "GstClimgStampMeta", sizeof(StampMeta), init_meta,
                                                   NULL, copy_meta));
    }
    return info;
}

void gst_climg_stamps_begin(void)
{
    if (g_atomic_int_add(&readers, 1) == 0)
        g_atomic_int_inc(&first_readers);
}

void gst_climg_stamps_end(void)
{
    g_atomic_int_add(&readers, -1);
}

/* A frame that is shared is left alone, since a copy would make its pool throw the original away. */
static GstPadProbeReturn stamp_input(GstPad *pad, GstPadProbeInfo *info, gpointer entry)
{
    if (!g_atomic_int_get(&readers))
        return GST_PAD_PROBE_OK;
    const GstClimgStamp *earlier = find_stamp(info->data);
    const GstClockTime time = earlier ? earlier->entry : gst_util_get_timestamp();
    *(_Atomic GstClockTime *)entry = time;
    if (!earlier && gst_buffer_is_writable(info->data))
        add_stamp(info->data, (GstClimgStamp){time});
    return GST_PAD_PROBE_OK;
}

static gboolean watch_pad(GstElement *element, GstPad *pad, gpointer entry)
{
    if (GST_PAD_IS_SINK(pad))
        gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, stamp_input, entry, NULL);
    return TRUE;
}

void gst_climg_stamp_inputs(GstElement *element, _Atomic GstClockTime *entry)
{
    gst_element_foreach_sink_pad(element, watch_pad, (gpointer)entry);
    g_signal_connect(element, "pad-added", G_CALLBACK(watch_pad), (gpointer)entry);
}

void gst_climg_stamp_output(GstBuffer *buffer, GstClockTime entry)
{
    if (!g_atomic_int_get(&readers) || !entry || !gst_buffer_is_writable(buffer))
        return;
    GstClimgStamp *stamp = find_stamp(buffer);
    gst_climg_delays_take(&(stamp ? stamp : add_stamp(buffer, (GstClimgStamp){entry}))->delays);
}

void gst_climg_stamp_copy(GstBuffer *to, GstBuffer *from)
{
    const GstClimgStamp *stamp = g_atomic_int_get(&readers) ? find_stamp(from) : NULL;
    if (stamp)
        add_stamp(to, *stamp);
}

void gst_climg_stamp_read(GstBuffer *buffer, GstClimgStamp *stamp)
{
    gpointer position = NULL;
    for (StampMeta *meta;
         (meta = (StampMeta *)gst_buffer_iterate_meta_filtered(buffer, &position, meta_info()->api));) {
        stamp->entry = MIN(stamp->entry, meta->stamp.entry);
        gst_climg_delays_add(&stamp->delays, &meta->stamp.delays);
    }
}

void gst_climg_delays_add(GstClimgDelays *sum, const GstClimgDelays *more)
{
    sum->waiting += more->waiting;
    sum->copying += more->copying;
    sum->throttled += more->throttled;
}

GstClimgDelays gst_climg_thread_delays(void)
{
    return (GstClimgDelays){climg_thread_delay(CLIMG_DELAY_WAITING), climg_thread_delay(CLIMG_DELAY_COPYING),
                            thread.throttled};
}

void gst_climg_delays_add_since(GstClimgDelays *sum, GstClimgDelays before)
{
    const GstClimgDelays now = gst_climg_thread_delays();
    gst_climg_delays_add(sum, &(GstClimgDelays){now.waiting - before.waiting, now.copying - before.copying,
                                                now.throttled - before.throttled});
}

void gst_climg_delays_take(GstClimgDelays *delays)
{
    /* Threads are reused, and what they did while nobody was reading belongs to another stream. */
    if (thread.first_readers == g_atomic_int_get(&first_readers))
        gst_climg_delays_add_since(delays, thread.taken);
    thread.first_readers = g_atomic_int_get(&first_readers);
    thread.taken = gst_climg_thread_delays();
}

bool gst_climg_throttle_on(const ClimgFence *fence, GError **error)
{
    const double before = climg_thread_delay(CLIMG_DELAY_WAITING);
    const bool finished = climg_fence_wait(fence, error);
    const double waited = climg_thread_delay(CLIMG_DELAY_WAITING) - before;
    if (waited > LONGEST_POLL_SECONDS)
        thread.throttled += waited;
    return finished;
}
