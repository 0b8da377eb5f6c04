/* Waiting on the host for the device. A GPU's driver may spin a core for the whole of a wait, so one waiting
 * thread polls for all, and the others sleep until it wakes them. */
#include "core/opencl.h"
#include <string.h>

enum { /* microseconds */
    LONGEST_SPIN = 100,
    LONGEST_SLEEP = 1000,
};

typedef struct {
    GList link;
    ClimgPoint point;
    GCond woken;
} Sleeper;

static void clear_event(gpointer event)
{
    clReleaseEvent(((ClimgEvent *)event)->event);
}

void climg_event_unref(gpointer event)
{
    g_atomic_rc_box_release_full(event, clear_event);
}

ClimgEvent *climg_event_after_locked(ClimgDevice *device, ClimgQueue queue, guint64 batch)
{
    ClimgEvent *first = NULL;
    if (batch > device->finished.batch[queue])
        for (GList *link = device->events[queue].tail;
             link && ((ClimgEvent *)link->data)->reached.batch[queue] >= batch; link = link->prev)
            first = link->data;
    return first ? g_atomic_rc_box_acquire(first) : NULL;
}

/* True after a failure too, since there is then nothing more to wait for. */
static bool is_over(const ClimgDevice *device, ClimgPoint point)
{
    for (int queue = 0; queue < CLIMG_QUEUES; queue++)
        if (point.batch[queue] > device->finished.batch[queue])
            return device->failure;
    return true;
}

void climg_wake_sleepers_locked(ClimgDevice *device)
{
    for (GList *link = device->sleepers.head; link; link = link->next) {
        Sleeper *sleeper = link->data;
        if (is_over(device, sleeper->point))
            g_cond_signal(&sleeper->woken);
    }
}

/* Moves the events that are now behind the device to `past`, to be released without the lock. */
static void note_progress(ClimgDevice *device, ClimgPoint reached, GQueue *past)
{
    climg_point_join(&device->finished, reached);
    for (int queue = 0; queue < CLIMG_QUEUES; queue++)
        for (const ClimgEvent *oldest; (oldest = g_queue_peek_head(&device->events[queue])) &&
                                       oldest->reached.batch[queue] <= device->finished.batch[queue];)
            g_queue_push_tail_link(past, g_queue_pop_head_link(&device->events[queue]));
    climg_wake_sleepers_locked(device);
}

/* Takes over `event`. Whether it is complete, which with `blocks` it is unless the device has failed. */
static bool look_at(ClimgDevice *device, ClimgEvent *event, bool blocks)
{
    g_mutex_unlock(&device->lock);
    cl_int state = CL_COMPLETE;
    if (!blocks)
        clGetEventInfo(event->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    const bool has_ended = state <= CL_COMPLETE;
    /* Needed even then: seeing an event complete does not make its data visible. */
    const cl_int status = has_ended ? clWaitForEvents(1, &event->event) : CL_SUCCESS;

    GQueue past = G_QUEUE_INIT;
    if (has_ended) {
        CLIMG_LOCKED(device);
        climg_device_check_locked(device, status, "finish the device's work");
        if (status == CL_SUCCESS)
            note_progress(device, event->reached, &past);
    }
    g_queue_clear_full(&past, climg_event_unref);
    climg_event_unref(event);
    g_mutex_lock(&device->lock);
    return has_ended && status == CL_SUCCESS;
}

/* Downloads come first, because when one is finished, so are the kernels and uploads before it. */
void climg_poll_locked(ClimgDevice *device, ClimgPoint wanted)
{
    for (int queue = CLIMG_QUEUES - 1; queue >= 0; queue--)
        while (device->finished.batch[queue] < wanted.batch[queue] && device->events[queue].head)
            if (!look_at(device, g_atomic_rc_box_acquire(g_queue_peek_head(&device->events[queue])), false))
                break;
}

bool climg_has_reached_locked(ClimgDevice *device, ClimgPoint point)
{
    if (!device->is_polling)
        climg_poll_locked(device, point);
    else
        climg_point_join(&device->awaited, point);
    /* While an earlier event is under way the answer is no, so a caller that keeps asking adds few events. */
    if (device->finished.batch[CLIMG_QUEUE_COMPUTE] >= device->marked_batch) {
        climg_mark_kernels_locked(device, point.batch[CLIMG_QUEUE_COMPUTE]);
        climg_hand_over_locked(device);
    }
    return is_over(device, point);
}

/* A lone waiter spins briefly, and then backs off with sleeps. These grow with the time since the device last
 * finished something, so they add little to any wait. */
static void poll_until(ClimgDevice *device, ClimgPoint point)
{
    device->is_polling = true;
    for (gint64 since = g_get_monotonic_time();;) {
        const ClimgPoint before = device->finished;
        climg_poll_locked(device, device->awaited);
        if (is_over(device, point))
            break;
        const gint64 now = g_get_monotonic_time();
        if (memcmp(&before, &device->finished, sizeof before) != 0)
            since = now;
        const bool sleeps = device->sleepers.head || device->is_submitting || now - since > LONGEST_SPIN;
        g_mutex_unlock(&device->lock);
        if (sleeps)
            g_usleep(CLAMP((now - since) / 16, 1, LONGEST_SLEEP));
        g_mutex_lock(&device->lock);
    }
    device->is_polling = false;
}

static void sleep_until_woken(ClimgDevice *device, ClimgPoint point)
{
    Sleeper sleeper = {{&sleeper}, point};
    g_cond_init(&sleeper.woken);
    g_queue_push_tail_link(&device->sleepers, &sleeper.link);
    g_cond_wait(&sleeper.woken, &device->lock);
    g_queue_unlink(&device->sleepers, &sleeper.link);
    g_cond_clear(&sleeper.woken);
}

static void take_turns_at_polling(ClimgDevice *device, ClimgPoint point)
{
    climg_point_join(&device->awaited, point);
    climg_hand_over_locked(device);
    while (!is_over(device, point)) {
        if (device->is_polling)
            sleep_until_woken(device, point);
        else
            poll_until(device, point);
    }
    /* The newest sleeper takes over the polling. It has the longest to wait, so hand-overs are rare. */
    if (!device->is_polling && device->sleepers.tail)
        g_cond_signal(&((Sleeper *)device->sleepers.tail->data)->woken);
}

/* A CPU's driver blocks without spinning, and polling would take a core from the kernels. */
static void block_in_driver(ClimgDevice *device, ClimgPoint point)
{
    climg_await_submission_locked(device);
    for (int queue = CLIMG_QUEUES - 1; queue >= 0 && !device->failure; queue--) {
        ClimgEvent *event = climg_event_after_locked(device, queue, point.batch[queue]);
        if (event)
            look_at(device, event, true);
    }
}

bool climg_wait_locked(ClimgDevice *device, ClimgPoint point, GError **error)
{
    if (!is_over(device, point)) {
        const gint64 start = g_get_monotonic_time();
        climg_mark_kernels_locked(device, point.batch[CLIMG_QUEUE_COMPUTE]);
        (device->is_cpu && !device->gpu_shapes ? block_in_driver : take_turns_at_polling)(device, point);
        climg_count_delay(CLIMG_DELAY_WAITING, start);
    }
    return climg_device_usable_locked(device, error);
}
