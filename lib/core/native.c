/* Ordering other people's OpenCL commands with ours. */
#include "core/native.h"
#include "core/opencl.h"

cl_context climg_device_cl_context(const ClimgDevice *device)
{
    g_return_val_if_fail(device, NULL);
    return device->context;
}

cl_device_id climg_device_cl_id(const ClimgDevice *device)
{
    g_return_val_if_fail(device, NULL);
    return device->id;
}

cl_mem climg_buffer_begin_cl(ClimgBuffer *buffer, ClimgAccess access, cl_command_queue queue, GError **error)
{
    if (!climg_given(buffer, error) || !climg_given(queue, error))
        return NULL;
    ClimgDevice *device = buffer->device;
    ClimgWaitList after = {0};
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
    if (!climg_device_usable_locked(device, error) ||
        !climg_buffer_before_kernel_locked(buffer, access, &after, error))
        return NULL;
    if (queue != device->queues[CLIMG_QUEUE_COMPUTE])
        climg_buffer_events_locked(buffer, CLIMG_KERNELS, &after);
    const cl_int status =
        after.count ? clEnqueueBarrierWithWaitList(queue, CLIMG_AFTER(after, NULL)) : CL_SUCCESS;
    return climg_cl_ok(status, "lend a buffer to a queue", error) ? buffer->memory : NULL;
}

bool climg_buffer_end_cl(ClimgBuffer *buffer, ClimgAccess access, cl_command_queue queue, GError **error)
{
    if (!climg_given(buffer, error) || !climg_given(queue, error))
        return false;
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(buffer->device);
    cl_command_queue ours = buffer->device->queues[CLIMG_QUEUE_COMPUTE];
    cl_event theirs = NULL;
    cl_int status = queue == ours ? CL_SUCCESS : clEnqueueMarkerWithWaitList(queue, 0, NULL, &theirs);
    if (theirs)
        status = clFlush(queue);
    if (theirs && status == CL_SUCCESS)
        status = clEnqueueBarrierWithWaitList(ours, 1, &theirs, NULL);
    if (status == CL_SUCCESS)
        climg_buffer_after_kernel_locked(buffer, access);
    g_clear_pointer(&theirs, clReleaseEvent);
    return climg_cl_ok(status, "take a buffer back from a queue", error);
}

bool climg_run_native(const ClimgArg *args, ClimgNativeWork work, gpointer data, GError **error)
{
    ClimgDevice *device = climg_image_device(args[0].image);
    if (!climg_check_launch_images(args, error))
        return false;
    climg_device_lock(device);
    cl_command_queue queue = device->queues[CLIMG_QUEUE_COMPUTE];
    clRetainCommandQueue(queue); /* a timer may replace it */
    climg_device_unlock(device);

    cl_mem memories[CLIMG_MAX_LAUNCH_IMAGES];
    int lent = 0;
    while (args[lent].name && (memories[lent] = climg_buffer_begin_cl(args[lent].image->buffer,
                                                                      args[lent].access, queue, error)))
        lent++;
    bool ok = !args[lent].name && work(queue, memories, data, error);
    for (int i = 0; i < lent; i++)
        ok = climg_buffer_end_cl(args[i].image->buffer, args[i].access, queue, ok ? error : NULL) && ok;
    clReleaseCommandQueue(queue);
    return ok;
}
