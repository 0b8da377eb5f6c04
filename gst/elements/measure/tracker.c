#include "elements/measure/tracker.h"

enum { /* microseconds */
    SHORTEST_NAP = 200,
    SAMPLE_PERIOD = 4000,
};

/* A nap is at most this share of the time that a frame has taken, and so is the error in its latency. */
#define NAP_SHARE (1.0 / 32)

static struct {
    GMutex life_lock; /* for starting and joining the thread */
    GThread *thread;
    GMutex lock; /* taken before a tracker's */
    GCond woken;
    GSList *trackers;
    int is_idle; /* atomic; it last found no new frame, so the next must wake it */
} watcher;

/* Only the oldest unfinished frame is asked about. In a busy stream it has its event by then, where asking
 * about the newest would force one. Returns when the last that was asked about arrived, or 0. */
static GstClockTime note_finished_frames(GstClimgTracker *tracker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->lock);
    GstClockTime arrival = 0;
    for (GList *link = tracker->frames.head; link; link = link->next) {
        GstClimgTrackedFrame *frame = link->data;
        if (frame->finish)
            continue;
        arrival = frame->arrival;
        if (!climg_fence_is_reached(frame->fence))
            break;
        frame->finish = gst_util_get_timestamp();
    }
    return arrival;
}

static void sample_devices(void)
{
    const ClimgDevice *sampled = NULL;
    ClimgActivity activity = CLIMG_ACTIVITY_IDLE;
    for (GSList *link = watcher.trackers; link; link = link->next) {
        GstClimgTracker *tracker = link->data;
        if (tracker->device != sampled)
            activity = climg_device_activity(tracker->device);
        sampled = tracker->device;
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->lock);
        tracker->samples[activity]++;
    }
}

static gpointer watch(gpointer unused)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watcher.lock);
    for (gint64 next_sample = 0; watcher.trackers;) {
        GstClockTime newest = 0;
        for (GSList *link = watcher.trackers; link; link = link->next) {
            const GstClockTime arrival = note_finished_frames(link->data);
            newest = MAX(newest, arrival);
        }
        const gint64 now = g_get_monotonic_time();
        if (now >= next_sample) {
            sample_devices();
            next_sample = now + SAMPLE_PERIOD;
        }
        /* A frame may have come since its tracker was looked at, so it looks once more before it sleeps. */
        const bool was_idle = g_atomic_int_get(&watcher.is_idle);
        g_atomic_int_set(&watcher.is_idle, !newest);
        const gint64 nap = (gint64)((double)(gst_util_get_timestamp() - newest) / GST_USECOND * NAP_SHARE);
        if (newest || was_idle)
            g_cond_wait_until(&watcher.woken, &watcher.lock,
                              newest ? MIN(now + MAX(nap, SHORTEST_NAP), next_sample) : next_sample);
    }
    return NULL;
}

void gst_climg_tracker_start(GstClimgTracker *tracker, ClimgDevice *device)
{
    if (!(tracker->device = device))
        return;
    g_autoptr(GMutexLocker) life = g_mutex_locker_new(&watcher.life_lock);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watcher.lock);
    watcher.trackers = g_slist_prepend(watcher.trackers, tracker);
    if (!watcher.thread)
        watcher.thread = g_thread_new("clbench", watch, NULL);
}

void gst_climg_tracker_stop(GstClimgTracker *tracker)
{
    if (!tracker->device)
        return;
    g_autoptr(GMutexLocker) life = g_mutex_locker_new(&watcher.life_lock);
    g_mutex_lock(&watcher.lock);
    watcher.trackers = g_slist_remove(watcher.trackers, tracker);
    g_cond_signal(&watcher.woken);
    g_mutex_unlock(&watcher.lock);
    if (!watcher.trackers)
        g_thread_join(g_steal_pointer(&watcher.thread));
    g_clear_pointer(&tracker->device, climg_device_unref);
}

void gst_climg_tracker_add(GstClimgTracker *tracker, GstClimgTrackedFrame frame)
{
    g_mutex_lock(&tracker->lock);
    g_queue_push_tail(&tracker->frames, g_memdup2(&frame, sizeof frame));
    g_mutex_unlock(&tracker->lock);
    if (g_atomic_int_compare_and_exchange(&watcher.is_idle, true, false)) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watcher.lock);
        g_cond_signal(&watcher.woken);
    }
}

bool gst_climg_tracker_take(GstClimgTracker *tracker, guint leave, GstClimgTrackedFrame *frame)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->lock);
    const GstClimgTrackedFrame *oldest = g_queue_peek_head(&tracker->frames);
    if (!oldest || (!oldest->finish && tracker->frames.length <= leave))
        return false;
    *frame = *oldest;
    g_free(g_queue_pop_head(&tracker->frames));
    return true;
}

bool gst_climg_tracker_sees_transfers(GstClimgTracker *tracker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->lock);
    return tracker->samples[CLIMG_ACTIVITY_TRANSFERS] > tracker->samples[CLIMG_ACTIVITY_KERNELS];
}

void gst_climg_tracker_forget_samples(GstClimgTracker *tracker)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tracker->lock);
    memset(tracker->samples, 0, sizeof tracker->samples);
}
