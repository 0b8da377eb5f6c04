/* Where time goes, for programs that explain their speed. */
#include "core/opencl.h"

static _Thread_local gint64 thread_microseconds[CLIMG_DELAY_COPYING + 1];

void climg_count_delay(ClimgDelay delay, gint64 since)
{
    thread_microseconds[delay] += g_get_monotonic_time() - since;
}

double climg_thread_delay(ClimgDelay delay)
{
    g_return_val_if_fail((guint)delay < G_N_ELEMENTS(thread_microseconds), 0);
    return (double)thread_microseconds[delay] / G_USEC_PER_SEC;
}

/* Only events are looked at, so kernels that nobody has asked about count for nothing. */
ClimgActivity climg_device_activity(ClimgDevice *device)
{
    g_return_val_if_fail(device, CLIMG_ACTIVITY_IDLE);
    CLIMG_LOCKED(device);
    climg_poll_locked(device, device->recorded);
    const ClimgEvent *kernels = g_queue_peek_head(&device->events[CLIMG_QUEUE_COMPUTE]);
    bool transfers = false;
    for (int queue = 0; queue < CLIMG_QUEUES; queue++)
        if (queue != CLIMG_QUEUE_COMPUTE)
            transfers |= kernels ? kernels->reached.batch[queue] > device->finished.batch[queue]
                                 : device->events[queue].length > 0;
    return transfers ? CLIMG_ACTIVITY_TRANSFERS : kernels ? CLIMG_ACTIVITY_KERNELS : CLIMG_ACTIVITY_IDLE;
}
