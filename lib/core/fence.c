/* Points in a device's work that the host can wait for. */
#include "core/opencl.h"

/* An event costs the host as much as a small kernel, so fences that come in quick succession share one.
 * Whoever waits for an older fence still finds an event that is not at the very end of the queue. */
#define FENCES_FOR_AN_EVENT 4
#define QUICK_SUCCESSION_US 200

struct ClimgFence {
    ClimgDevice *device;
    ClimgPoint point;
    ClimgOutcome *outcome;
};

ClimgFence *climg_buffer_fence(ClimgBuffer *buffer, ClimgSide side)
{
    g_return_val_if_fail(buffer, NULL);
    ClimgFence *fence = g_new0(ClimgFence, 1);
    ClimgDevice *device = fence->device = climg_device_ref(buffer->device);

    CLIMG_LOCKED(device);
    fence->point = climg_buffer_point_locked(
        buffer, CLIMG_KERNELS | (side == CLIMG_SIDE_HOST ? CLIMG_DOWNLOADS : CLIMG_UPLOADS));
    fence->outcome = g_atomic_rc_box_acquire(buffer->outcome);
    const guint64 kernels = fence->point.batch[CLIMG_QUEUE_COMPUTE];
    if (kernels <= MAX(device->marked_batch, device->fenced_batch))
        return fence;
    device->fenced_batch = kernels;
    const gint64 now = g_get_monotonic_time();
    if (++device->unmarked_fences >= FENCES_FOR_AN_EVENT ||
        now - device->fence_marked_at > QUICK_SUCCESSION_US) {
        device->fence_marked_at = now;
        climg_mark_kernels_locked(device, kernels);
        climg_hand_over_locked(device);
    }
    return fence;
}

bool climg_fence_is_reached(const ClimgFence *fence)
{
    g_return_val_if_fail(fence, true);
    CLIMG_LOCKED(fence->device);
    return climg_has_reached_locked(fence->device, fence->point);
}

bool climg_fence_wait(const ClimgFence *fence, GError **error)
{
    if (!climg_given(fence, error))
        return false;
    CLIMG_LOCKED(fence->device);
    return climg_wait_locked(fence->device, fence->point, error) && climg_outcome_ok(fence->outcome, error);
}

void climg_fence_free(ClimgFence *fence)
{
    if (!fence)
        return;
    g_atomic_rc_box_release(fence->outcome);
    climg_device_unref(fence->device);
    g_free(fence);
}
