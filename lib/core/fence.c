/* Points in a device's work that the host can wait for. */
#include "core/opencl.h"

/* A marker costs the host more than a small kernel does, so fences that come this fast share one. */
#define MICROSECONDS_BETWEEN_MARKERS 60

struct ClimgFence {
    ClimgDevice *device;
    cl_event transfer, kernels; /* either may be NULL */
    GList unmarked;             /* as a buffer's */
};

static bool marker_is_due(const ClimgDevice *device)
{
    return g_get_monotonic_time() - device->marked_at >= MICROSECONDS_BETWEEN_MARKERS;
}

static cl_event retained(cl_event event)
{
    if (event)
        clRetainEvent(event);
    return event;
}

ClimgFence *climg_buffer_fence(ClimgBuffer *buffer, ClimgSide side)
{
    g_return_val_if_fail(buffer, NULL);
    ClimgFence *fence = g_new0(ClimgFence, 1);
    ClimgDevice *device = fence->device = climg_device_ref(buffer->device);

    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
    fence->transfer =
        retained(buffer->last[side == CLIMG_SIDE_HOST ? CLIMG_QUEUE_DOWNLOAD : CLIMG_QUEUE_UPLOAD]);
    if (!buffer->unmarked.data) {
        fence->kernels = retained(buffer->last[CLIMG_QUEUE_COMPUTE]);
        return fence;
    }
    climg_await_marker_locked(device, &fence->unmarked, &fence->kernels);
    if (marker_is_due(device))
        climg_mark_kernels_locked(device);
    return fence;
}

/* Lends the fence's events. False if its marker is still to come, which after a failure it never does. */
static bool list_events(const ClimgFence *fence, bool urgent, ClimgWaitList *list, GError **error)
{
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(fence->device);
    if (fence->unmarked.data && (urgent || marker_is_due(fence->device)))
        climg_mark_kernels_locked(fence->device);
    if (fence->transfer)
        list->events[list->count++] = fence->transfer;
    if (fence->kernels)
        list->events[list->count++] = fence->kernels;
    return climg_device_usable_locked(fence->device, error) && !fence->unmarked.data;
}

bool climg_fence_is_reached(const ClimgFence *fence)
{
    g_return_val_if_fail(fence, true);
    ClimgWaitList list = {0};
    g_autoptr(GError) failure = NULL;
    return list_events(fence, false, &list, &failure) ? climg_wait_list_state(&list) <= CL_COMPLETE
                                                      : failure != NULL;
}

bool climg_fence_wait(const ClimgFence *fence, GError **error)
{
    ClimgWaitList list = {0};
    /* The host touches data only through a map, whose own wait makes it visible. */
    return climg_given(fence, error) && list_events(fence, true, &list, error) &&
           (climg_wait_list_state(&list) == CL_COMPLETE || climg_wait(fence->device, &list, error));
}

void climg_fence_free(ClimgFence *fence)
{
    if (!fence)
        return;
    climg_device_lock(fence->device);
    if (fence->unmarked.data)
        g_queue_unlink(&fence->device->unmarked, &fence->unmarked);
    g_clear_pointer(&fence->transfer, clReleaseEvent);
    g_clear_pointer(&fence->kernels, clReleaseEvent);
    climg_device_unlock(fence->device);
    climg_device_unref(fence->device);
    g_free(fence);
}
