/* The memory behind buffers: made on first use, and recycled by size. */
#include "core/opencl.h"
#include <string.h>

enum {
    MOST_SPARES = 32,
    MOST_SPARE_BYTES = 256 << 20,
    SPARES_OF_ANY_SIZE = 4, /* so that the scratch images of a huge frame are recycled too */
};

static ClimgBuffer *take_spare(ClimgDevice *device, gsize size)
{
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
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

ClimgBuffer *climg_buffer_new(ClimgDevice *device, gsize size, GError **error)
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

    ClimgBuffer *buffer = take_spare(device, size);
    if (!buffer) {
        buffer = g_new0(ClimgBuffer, 1);
        buffer->size = size;
        g_mutex_init(&buffer->host_lock);
    }
    g_atomic_ref_count_init(&buffer->references);
    buffer->device = climg_device_ref(device);
    return buffer;
}

ClimgBuffer *climg_buffer_ref(ClimgBuffer *buffer)
{
    g_return_val_if_fail(buffer, NULL);
    g_atomic_ref_count_inc(&buffer->references);
    return buffer;
}

static ClimgBuffer *take_excess_spare(ClimgDevice *device)
{
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
    GQueue *spares = &device->spare_buffers;
    guint64 bytes = 0;
    for (GList *link = spares->head; link; link = link->next)
        bytes += ((ClimgBuffer *)link->data)->size;
    const guint most = bytes > MOST_SPARE_BYTES ? SPARES_OF_ANY_SIZE : MOST_SPARES;
    return spares->length > most ? g_queue_pop_tail(spares) : NULL;
}

void climg_buffer_unref(ClimgBuffer *buffer)
{
    if (!buffer || !g_atomic_ref_count_dec(&buffer->references))
        return;
    while (buffer->maps)
        climg_buffer_unmap(buffer);
    climg_buffer_discard(buffer);

    /* It keeps its events, which order its next use after the work that is still queued. */
    ClimgDevice *device = buffer->device;
    climg_device_lock(device);
    g_queue_push_head(&device->spare_buffers, buffer);
    climg_device_unlock(device);

    for (ClimgBuffer *excess; (excess = take_excess_spare(device));)
        climg_buffer_destroy(excess);
    climg_device_unref(device);
}

void climg_buffer_destroy(ClimgBuffer *buffer)
{
    if (buffer->staging) {
        /* The driver does not know that transfers are using this block. */
        ClimgWaitList transfers = {0};
        climg_buffer_events_locked(buffer, CLIMG_UPLOADS | CLIMG_DOWNLOADS, &transfers);
        climg_wait(buffer->device, &transfers, NULL);

        cl_command_queue queue = buffer->device->queues[CLIMG_QUEUE_UPLOAD];
        clEnqueueUnmapMemObject(queue, buffer->staging, buffer->host, 0, NULL, NULL);
        clFlush(queue);
        clReleaseMemObject(buffer->staging);
    }
    climg_buffer_forget_events(buffer);
    g_clear_pointer(&buffer->memory, clReleaseMemObject);
    g_mutex_clear(&buffer->host_lock);
    g_free(buffer);
}

bool climg_buffer_ensure_memory_locked(ClimgBuffer *buffer, GError **error)
{
    if (buffer->memory)
        return true;

    ClimgDevice *device = buffer->device;
    const gsize size = buffer->size + CLIMG_BUFFER_SLACK;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (device->shares_memory ? CL_MEM_ALLOC_HOST_PTR : 0);
    cl_int status;
    cl_mem memory = clCreateBuffer(device->context, flags, size, NULL, &status);

    /* Row padding is never written, and must not show what the memory held for another program. */
    static const cl_uint4 zeros;
    if (status == CL_SUCCESS)
        status = clEnqueueFillBuffer(device->queues[CLIMG_QUEUE_COMPUTE], memory, &zeros, sizeof zeros, 0,
                                     size - size % sizeof zeros, 0, NULL, NULL);
    if (status != CL_SUCCESS) {
        g_clear_pointer(&memory, clReleaseMemObject);
        return climg_cl_ok(status, "allocate device memory", error);
    }
    buffer->memory = memory;
    climg_buffer_record_kernel_locked(buffer);
    device->counters[CLIMG_COUNTER_ALLOCATIONS]++;
    return true;
}

/* A mapped CL_MEM_ALLOC_HOST_PTR block is the portable way to get pinned memory. Needs the host lock. */
bool climg_buffer_ensure_staging(ClimgBuffer *buffer, GError **error)
{
    ClimgDevice *device = buffer->device;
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

    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
    buffer->staging = staging;
    buffer->host = host;
    device->counters[CLIMG_COUNTER_ALLOCATIONS]++;
    return true;
}
