/* The memory behind buffers: made on first use, and recycled by size. */
#include "core/device.h"
#include "core/shared-memory.h"
#include <string.h>

enum {
    MOST_SPARES = 32,
    MOST_SPARE_BYTES = 256 << 20,
    SPARES_OF_ANY_SIZE = 4, /* so that the scratch images of a huge frame are recycled too */
};

static ClimgBuffer *take_spare(ClimgDevice *device, gsize size)
{
    CLIMG_LOCKED(device);
    /* The oldest is the likeliest to be idle. */
    for (GList *link = device->spare_buffers.tail; link; link = link->prev) {
        ClimgBuffer *spare = link->data;
        if (spare->size == size) {
            g_queue_delete_link(&device->spare_buffers, link);
            return spare;
        }
    }
    return NULL;
}

static ClimgBuffer *new_buffer(ClimgDevice *device, gsize size, bool recycles, GError **error)
{
    if (!climg_given(device, error))
        return NULL;
    if (size == 0 || size > device->largest_buffer) {
        g_set_error(
            error, CLIMG_ERROR, size ? CLIMG_ERROR_LIMIT : CLIMG_ERROR_INVALID,
            "A frame or buffer must have 1 to %zu bytes (the lesser of 2 GiB and the device's largest "
            "allocation), not %zu",
            device->largest_buffer, size);
        return NULL;
    }

    ClimgBuffer *buffer = recycles ? take_spare(device, size) : NULL;
    if (!buffer) {
        buffer = g_new0(ClimgBuffer, 1);
        buffer->size = size;
        buffer->outcome = g_atomic_rc_box_new0(ClimgOutcome);
        g_mutex_init(&buffer->allocation_lock);
    }
    g_atomic_ref_count_init(&buffer->references);
    buffer->device = climg_device_ref(device);
    return buffer;
}

ClimgBuffer *climg_buffer_new(ClimgDevice *device, gsize size, GError **error)
{
    return new_buffer(device, size, true, error);
}

ClimgBuffer *climg_buffer_new_stand_in(ClimgDevice *device, gsize size, GError **error)
{
    return new_buffer(device, size, false, error);
}

gsize climg_buffer_size(const ClimgBuffer *buffer)
{
    return buffer->size;
}

ClimgBuffer *climg_buffer_ref(ClimgBuffer *buffer)
{
    g_return_val_if_fail(buffer, NULL);
    g_atomic_ref_count_inc(&buffer->references);
    return buffer;
}

static ClimgBuffer *take_excess_spare(ClimgDevice *device)
{
    CLIMG_LOCKED(device);
    GQueue *spares = &device->spare_buffers;
    guint64 bytes = 0;
    for (GList *link = spares->head; link; link = link->next)
        bytes += ((ClimgBuffer *)link->data)->size;
    const guint most = bytes > MOST_SPARE_BYTES ? SPARES_OF_ANY_SIZE : MOST_SPARES;
    return spares->length > most ? g_queue_pop_tail(spares) : NULL;
}

static void free_buffer(ClimgBuffer *buffer)
{
    g_atomic_rc_box_release(buffer->outcome);
    g_mutex_clear(&buffer->allocation_lock);
    g_free(buffer);
}

/* The buffer remembers its latest commands, so its next user waits for the work that is still queued. */
static void recycle(ClimgBuffer *buffer)
{
    while (buffer->maps)
        climg_buffer_unmap(buffer);
    climg_buffer_discard(buffer);

    ClimgDevice *device = buffer->device;
    g_mutex_lock(&device->lock);
    g_queue_push_head(&device->spare_buffers, buffer);
    g_mutex_unlock(&device->lock);
    for (ClimgBuffer *excess; (excess = take_excess_spare(device));)
        climg_buffer_destroy(excess);
}

void climg_buffer_unref(ClimgBuffer *buffer)
{
    if (!buffer || !g_atomic_ref_count_dec(&buffer->references))
        return;
    ClimgDevice *device = buffer->device;
    (buffer->memory || buffer->staging ? recycle : free_buffer)(buffer);
    climg_device_unref(device);
}

void climg_buffer_destroy(ClimgBuffer *buffer)
{
    /* Commands do not keep their buffers alive, nor does the driver know that transfers use the pinned block.
     */
    ClimgDevice *device = buffer->device;
    g_mutex_lock(&device->lock);
    climg_await_submission_locked(device);
    if (buffer->shared)
        climg_wait_locked(device, buffer->last, NULL);
    if (buffer->staging)
        climg_wait_locked(device, climg_buffer_point_locked(buffer, CLIMG_UPLOADS | CLIMG_DOWNLOADS), NULL);
    g_mutex_unlock(&device->lock);

    if (buffer->staging) {
        cl_command_queue queue = device->queues[CLIMG_QUEUE_UPLOAD];
        clEnqueueUnmapMemObject(queue, buffer->staging, buffer->host, 0, NULL, NULL);
        clFlush(queue);
        clReleaseMemObject(buffer->staging);
    }
    g_clear_pointer(&buffer->memory, clReleaseMemObject);
    g_clear_pointer(&buffer->shared, climg_shared_memory_free);
    free_buffer(buffer);
}

/* Row padding is never written, and must not show what the memory held for another program. */
static cl_int enqueue_zeros(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                            cl_event *done)
{
    static const cl_uint4 zeros;
    const ClimgBuffer *buffer = command->operands[0].buffer;
    const gsize size = buffer->size + CLIMG_BUFFER_SLACK;
    return clEnqueueFillBuffer(queue, buffer->memory, &zeros, sizeof zeros, 0, size - size % sizeof zeros,
                               CLIMG_AFTER(after, done));
}

bool climg_buffer_ensure_memory(ClimgBuffer *buffer, GError **error)
{
    g_autoptr(GMutexLocker) allocating = g_mutex_locker_new(&buffer->allocation_lock);
    if (buffer->memory)
        return true;

    ClimgDevice *device = buffer->device;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (device->shares_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_int status;
    buffer->memory = clCreateBuffer(device->context, flags, buffer->size + CLIMG_BUFFER_SLACK, NULL, &status);
    if (!climg_cl_ok(status, "allocate device memory", error))
        return false;

    ClimgCommand *command = climg_command_new(device, enqueue_zeros, "allocate device memory", 1);
    command->operands[0] = (ClimgOperand){buffer, CLIMG_ACCESS_WRITE};
    CLIMG_LOCKED(device);
    climg_record_locked(command, CLIMG_QUEUE_COMPUTE, (ClimgPoint){0});
    device->counters[CLIMG_COUNTER_ALLOCATIONS]++;
    return true;
}

/* A mapped CL_MEM_ALLOC_HOST_PTR block is the portable way to get pinned memory. */
bool climg_buffer_ensure_staging(ClimgBuffer *buffer, GError **error)
{
    ClimgDevice *device = buffer->device;
    g_autoptr(GMutexLocker) allocating = g_mutex_locker_new(&buffer->allocation_lock);
    if (buffer->staging || device->shares_memory)
        return true;

    cl_int status;
    void *host = NULL;
    cl_mem staging = clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, buffer->size, NULL, &status);
    if (status == CL_SUCCESS)
        host = clEnqueueMapBuffer(device->queues[CLIMG_QUEUE_UPLOAD], staging, CL_TRUE,
                                  CL_MAP_READ | CL_MAP_WRITE, 0, buffer->size, 0, NULL, NULL, &status);
    if (!host) {
        g_clear_pointer(&staging, clReleaseMemObject);
        return climg_cl_ok(status, "allocate pinned memory", error);
    }
    memset(host, 0, buffer->size);
    buffer->staging = staging;
    buffer->host = host;

    CLIMG_LOCKED(device);
    device->counters[CLIMG_COUNTER_ALLOCATIONS]++;
    return true;
}
