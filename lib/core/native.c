/* Ordering other people's OpenCL commands with ours. */
#include "core/native.h"
#include "core/shared-memory.h"
#include "core/step.h"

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

/* Stands for the other commands on the compute queue. Its data is their event, if they are on another. */
static cl_int enqueue_barrier(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                              cl_event *done)
{
    ClimgWaitList events = *after;
    if (command->data)
        events.events[events.count++] = command->data;
    return events.count || done ? clEnqueueBarrierWithWaitList(queue, CLIMG_AFTER(&events, done))
                                : CL_SUCCESS;
}

static void release_event(gpointer event)
{
    clReleaseEvent(event);
}

/* Takes over `theirs`, which may be NULL. */
static bool run_barrier(ClimgBuffer *buffer, ClimgAccess access, cl_event theirs, GError **error)
{
    ClimgCommand *command =
        climg_command_new(buffer->device, enqueue_barrier, "share a buffer with a queue", 1);
    command->data = theirs;
    command->release_data = theirs ? release_event : NULL;
    command->operands[0] = (ClimgOperand){buffer, access};
    return climg_run_command(command, error);
}

static bool is_compute_queue(ClimgDevice *device, cl_command_queue queue)
{
    CLIMG_LOCKED(device);
    return queue == device->queues[CLIMG_QUEUE_COMPUTE];
}

cl_mem climg_buffer_begin_cl(ClimgBuffer *buffer, ClimgAccess access, cl_command_queue queue, GError **error)
{
    if (!climg_given(buffer, error) || !climg_given(queue, error) ||
        !climg_before_host_access(buffer, CLIMG_ACCESS_READ, error) ||
        !run_barrier(buffer, access, NULL, error))
        return NULL;

    ClimgDevice *device = buffer->device;
    const bool is_ours = is_compute_queue(device, queue);
    g_mutex_lock(&device->lock);
    const guint64 batch = is_ours ? 0 : buffer->last.batch[CLIMG_QUEUE_COMPUTE];
    climg_mark_kernels_locked(device, batch);
    climg_await_submission_locked(device);
    ClimgEvent *ready = climg_event_after_locked(device, CLIMG_QUEUE_COMPUTE, batch);
    const bool usable = climg_device_usable_locked(device, error) && climg_outcome_ok(buffer->outcome, error);
    g_mutex_unlock(&device->lock);

    cl_int status = ready ? clEnqueueBarrierWithWaitList(queue, 1, &ready->event, NULL) : CL_SUCCESS;
    g_clear_pointer(&ready, climg_event_unref);
    if (usable && status == CL_SUCCESS)
        status = climg_enqueue_acquire(buffer, queue);
    return usable && climg_cl_ok(status, "lend a buffer to a queue", error) ? buffer->memory : NULL;
}

bool climg_buffer_end_cl(ClimgBuffer *buffer, ClimgAccess access, cl_command_queue queue, GError **error)
{
    if (!climg_given(buffer, error) || !climg_given(queue, error))
        return false;
    cl_event theirs = NULL;
    cl_int status = climg_enqueue_release(buffer, queue);
    if (status == CL_SUCCESS && !is_compute_queue(buffer->device, queue))
        status = clEnqueueMarkerWithWaitList(queue, 0, NULL, &theirs);
    if (theirs && (status = clFlush(queue)) != CL_SUCCESS)
        clReleaseEvent(theirs);
    return climg_cl_ok(status, "take a buffer back from a queue", error) &&
           run_barrier(buffer, access, theirs, error);
}

bool climg_run_native(const ClimgArg *args, ClimgNativeWork work, gpointer data, GError **error)
{
    ClimgDevice *device = climg_image_device(args[0].image);
    if (!climg_check_launch_images(args, error))
        return false;
    g_mutex_lock(&device->lock);
    cl_command_queue queue = device->queues[CLIMG_QUEUE_COMPUTE];
    clRetainCommandQueue(queue); /* a timer may replace it */
    g_mutex_unlock(&device->lock);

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
