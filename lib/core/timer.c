#include "core/opencl.h"
#include <climg/timer.h>

struct ClimgTimer {
    ClimgDevice *device;
    GMutex lock;
    GQueue launches; /* events not yet added up, oldest first */
    guint64 nanoseconds;
};

static GPrivate running_timer;

/* A queue's profiling is fixed when it is made, so a new one takes over where the old one ends. */
static cl_int replace_compute_queue(ClimgDevice *device)
{
    cl_command_queue old = device->queues[CLIMG_QUEUE_COMPUTE];
    cl_event handover = NULL;
    cl_int status;
    cl_command_queue queue =
        clCreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &status);
    if (status == CL_SUCCESS)
        status = clEnqueueMarkerWithWaitList(old, 0, NULL, &handover);
    if (status == CL_SUCCESS)
        status = clFlush(old);
    if (status == CL_SUCCESS)
        status = clEnqueueBarrierWithWaitList(queue, 1, &handover, NULL);
    g_clear_pointer(&handover, clReleaseEvent);
    if (status != CL_SUCCESS) {
        g_clear_pointer(&queue, clReleaseCommandQueue);
        return status;
    }
    g_mutex_lock(&device->lock);
    device->queues[CLIMG_QUEUE_COMPUTE] = queue;
    device->profiling = true;
    g_mutex_unlock(&device->lock);
    return clReleaseCommandQueue(old);
}

/* This thread counts as the submitter meanwhile, so that no other uses the queue. */
static bool enable_profiling(ClimgDevice *device, GError **error)
{
    CLIMG_LOCKED(device);
    device->queue_claims++;
    while (!device->profiling && device->is_submitting)
        g_cond_wait(&device->changed, &device->lock);
    device->queue_claims--;
    cl_int status = CL_SUCCESS;
    if (!device->profiling) {
        device->is_submitting = true;
        g_mutex_unlock(&device->lock);
        status = replace_compute_queue(device);
        g_mutex_lock(&device->lock);
        device->is_submitting = false;
        g_cond_broadcast(&device->changed);
    }
    climg_hand_over_locked(device);
    return climg_cl_ok(status, "turn on profiling", error);
}

ClimgTimer *climg_timer_new(ClimgDevice *device, GError **error)
{
    if (!climg_given(device, error) || !enable_profiling(device, error))
        return NULL;
    ClimgTimer *timer = g_new0(ClimgTimer, 1);
    timer->device = climg_device_ref(device);
    g_mutex_init(&timer->lock);
    return timer;
}

void climg_timer_free(ClimgTimer *timer)
{
    if (!timer)
        return;
    /* Commands point to the timer until then. */
    g_mutex_lock(&timer->device->lock);
    climg_await_submission_locked(timer->device);
    g_mutex_unlock(&timer->device->lock);
    for (cl_event event; (event = g_queue_pop_head(&timer->launches));)
        clReleaseEvent(event);
    g_mutex_clear(&timer->lock);
    climg_device_unref(timer->device);
    g_free(timer);
}

ClimgTimer *climg_running_timer(const ClimgDevice *device)
{
    ClimgTimer *timer = g_private_get(&running_timer);
    return timer && timer->device == device ? timer : NULL;
}

void climg_timer_take_launch(ClimgTimer *timer, cl_event event)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&timer->lock);
    g_queue_push_tail(&timer->launches, event);
}

static bool has_ended(cl_event event)
{
    cl_int state = CL_COMPLETE;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

static double add_up_finished(ClimgTimer *timer)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&timer->lock);
    while (timer->launches.head && has_ended(timer->launches.head->data)) {
        cl_event event = g_queue_pop_head(&timer->launches);
        cl_ulong start, end;
        if (clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) ==
                CL_SUCCESS &&
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL) == CL_SUCCESS)
            timer->nanoseconds += end - start;
        clReleaseEvent(event);
    }
    return (double)timer->nanoseconds * 1e-9;
}

void climg_timer_start(ClimgTimer *timer)
{
    g_return_if_fail(timer);
    g_private_set(&running_timer, timer);
}

void climg_timer_stop(ClimgTimer *timer)
{
    g_return_if_fail(timer);
    g_private_set(&running_timer, NULL);
    add_up_finished(timer);
}

bool climg_timer_read(ClimgTimer *timer, double *seconds, GError **error)
{
    if (!climg_given(timer, error) || !climg_given(seconds, error) ||
        !climg_device_finish(timer->device, error))
        return false;
    *seconds = add_up_finished(timer);
    return true;
}
