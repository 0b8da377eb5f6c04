/* Keeping a buffer's two sides in step. docs/architecture.md has the table of who waits for whom. */
#include "core/opencl.h"
#include <string.h>

/* Takes over the event of a command just put on a transfer queue. */
static bool submit(ClimgBuffer *buffer, ClimgQueue queue, cl_int status, cl_event event, GError **error)
{
    if (status == CL_SUCCESS) {
        climg_buffer_record_transfer_locked(buffer, queue, event);
        clReleaseEvent(event);
        status = clFlush(buffer->device->queues[queue]);
    }
    return climg_device_check_locked(buffer->device, status, "move a frame to or from the device", error);
}

static bool is_write_mapped(const ClimgBuffer *buffer)
{
    return buffer->maps && buffer->map_access == CLIMG_ACCESS_WRITE;
}

static void make_only_valid(ClimgBuffer *buffer, ClimgSide side)
{
    buffer->valid[side] = true;
    buffer->valid[!side] = false;
}

/* Queues a copy to `side`, if the contents are only on the other. */
static bool transfer(ClimgBuffer *buffer, ClimgSide side, GError **error)
{
    ClimgDevice *device = buffer->device;
    if (device->shares_memory || buffer->valid[side] || !buffer->valid[!side])
        return true;
    if (!climg_buffer_ensure_memory_locked(buffer, error))
        return false;

    const bool up = side == CLIMG_SIDE_DEVICE;
    const ClimgQueue queue = up ? CLIMG_QUEUE_UPLOAD : CLIMG_QUEUE_DOWNLOAD;
    ClimgWaitList after = {0};
    climg_buffer_events_locked(buffer, up ? CLIMG_KERNELS | CLIMG_DOWNLOADS : CLIMG_KERNELS, &after);

    cl_event done = NULL;
    const cl_int status = up ? clEnqueueWriteBuffer(device->queues[queue], buffer->memory, CL_FALSE, 0,
                                                    buffer->size, buffer->host, CLIMG_AFTER(after, &done))
                             : clEnqueueReadBuffer(device->queues[queue], buffer->memory, CL_FALSE, 0,
                                                   buffer->size, buffer->host, CLIMG_AFTER(after, &done));
    if (!submit(buffer, queue, status, done, error))
        return false;
    buffer->valid[side] = true;
    device->counters[up ? CLIMG_COUNTER_UPLOADS : CLIMG_COUNTER_DOWNLOADS]++;
    return true;
}

bool climg_buffer_before_kernel_locked(ClimgBuffer *buffer, ClimgAccess access, ClimgWaitList *list,
                                       GError **error)
{
    if (is_write_mapped(buffer) || (buffer->maps && access == CLIMG_ACCESS_WRITE))
        return climg_invalid(error, "An image's buffer is still mapped on the host");
    /* An output is uploaded too, since the bytes around its view must survive. */
    if (!climg_buffer_ensure_memory_locked(buffer, error) || !transfer(buffer, CLIMG_SIDE_DEVICE, error))
        return false;

    const unsigned hazards = access == CLIMG_ACCESS_WRITE ? CLIMG_UPLOADS | CLIMG_DOWNLOADS : CLIMG_UPLOADS;
    climg_buffer_events_locked(buffer, hazards & buffer->unseen_by_kernels, list);
    return true;
}

void climg_buffer_after_kernel_locked(ClimgBuffer *buffer, ClimgAccess access)
{
    climg_buffer_record_kernel_locked(buffer);
    buffer->unseen_by_kernels &= ~(unsigned)CLIMG_UPLOADS;
    if (access == CLIMG_ACCESS_WRITE) {
        buffer->unseen_by_kernels = 0;
        make_only_valid(buffer, CLIMG_SIDE_DEVICE);
    }
}

/* With shared memory, a write map and its unmap stand for the upload, and a read map for the download. */
static ClimgQueue map_queue(ClimgAccess access)
{
    return access == CLIMG_ACCESS_WRITE ? CLIMG_QUEUE_UPLOAD : CLIMG_QUEUE_DOWNLOAD;
}

static bool map_shared_memory(ClimgBuffer *buffer, ClimgAccess access, GError **error)
{
    if (!climg_buffer_ensure_memory_locked(buffer, error))
        return false;

    ClimgWaitList after = {0};
    climg_buffer_events_locked(buffer, CLIMG_UPLOADS | CLIMG_KERNELS | CLIMG_DOWNLOADS, &after);
    const cl_map_flags flags = CL_MAP_READ | (access == CLIMG_ACCESS_WRITE ? CL_MAP_WRITE : 0);
    const ClimgQueue queue = map_queue(access);
    cl_event done = NULL;
    cl_int status;
    buffer->host = clEnqueueMapBuffer(buffer->device->queues[queue], buffer->memory, CL_FALSE, flags, 0,
                                      buffer->size, CLIMG_AFTER(after, &done), &status);
    return submit(buffer, queue, status, done, error);
}

/* Counts the map, and lists what the host must wait for before it touches the bytes. */
static bool begin_map(ClimgBuffer *buffer, ClimgAccess access, ClimgWaitList *pending, GError **error)
{
    ClimgDevice *device = buffer->device;
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
    if (!climg_device_usable_locked(device, error))
        return false;
    if (buffer->maps && access == CLIMG_ACCESS_WRITE && !is_write_mapped(buffer))
        return climg_invalid(error, "A buffer that is mapped for reading cannot be mapped for writing");

    if (buffer->maps == 0) {
        if (device->shares_memory ? !map_shared_memory(buffer, access, error)
                                  : !transfer(buffer, CLIMG_SIDE_HOST, error))
            return false;
        buffer->map_access = access;
        if (access == CLIMG_ACCESS_WRITE)
            make_only_valid(buffer, CLIMG_SIDE_HOST);
        climg_buffer_events_locked(buffer, CLIMG_DOWNLOADS | 1U << map_queue(access), pending);
        climg_wait_list_retain(pending);
    }
    buffer->maps++;
    return true;
}

static void end_map(ClimgBuffer *buffer)
{
    ClimgDevice *device = buffer->device;
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(device);
    g_return_if_fail(buffer->maps > 0);
    if (--buffer->maps == 0 && device->shares_memory) {
        const ClimgQueue queue = map_queue(buffer->map_access);
        cl_event done = NULL;
        const cl_int status =
            clEnqueueUnmapMemObject(device->queues[queue], buffer->memory, buffer->host, 0, NULL, &done);
        submit(buffer, queue, status, done, NULL);
    }
}

void *climg_buffer_map(ClimgBuffer *buffer, ClimgAccess access, GError **error)
{
    if (!climg_given(buffer, error))
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&buffer->host_lock);
    ClimgWaitList pending = {0};
    if (!climg_buffer_ensure_staging(buffer, error) || !begin_map(buffer, access, &pending, error))
        return NULL;

    const bool arrived = climg_wait(buffer->device, &pending, error);
    climg_wait_list_release(&pending);
    if (!arrived)
        end_map(buffer);
    return arrived ? buffer->host : NULL;
}

void climg_buffer_unmap(ClimgBuffer *buffer)
{
    g_return_if_fail(buffer);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&buffer->host_lock);
    end_map(buffer);
}

void climg_buffer_discard(ClimgBuffer *buffer)
{
    g_return_if_fail(buffer);
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(buffer->device);
    if (buffer->maps == 0)
        buffer->valid[CLIMG_SIDE_HOST] = buffer->valid[CLIMG_SIDE_DEVICE] = false;
}

void climg_buffer_evict(ClimgBuffer *buffer)
{
    g_return_if_fail(buffer);
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(buffer->device);
    if (buffer->valid[CLIMG_SIDE_HOST])
        buffer->valid[CLIMG_SIDE_DEVICE] = false;
}

bool climg_buffer_prefetch(ClimgBuffer *buffer, ClimgSide side, GError **error)
{
    if (!climg_given(buffer, error))
        return false;
    g_autoptr(GMutexLocker) host_locker = g_mutex_locker_new(&buffer->host_lock);
    if (side == CLIMG_SIDE_HOST && !climg_buffer_ensure_staging(buffer, error))
        return false;
    g_autoptr(ClimgLockedDevice) locked = climg_device_lock(buffer->device);
    /* The host may still be writing, so an upload now could be stale. */
    return is_write_mapped(buffer) || transfer(buffer, side, error);
}

static bool copy_on_device_locked(ClimgBuffer *source, gsize offset, ClimgBuffer *copy, GError **error)
{
    ClimgWaitList after = {0};
    if (!climg_buffer_before_kernel_locked(source, CLIMG_ACCESS_READ, &after, error) ||
        !climg_buffer_before_kernel_locked(copy, CLIMG_ACCESS_WRITE, &after, error))
        return false;

    const cl_int status = clEnqueueCopyBuffer(source->device->queues[CLIMG_QUEUE_COMPUTE], source->memory,
                                              copy->memory, offset, 0, copy->size, CLIMG_AFTER(after, NULL));
    if (!climg_cl_ok(status, "copy a buffer", error))
        return false;
    climg_buffer_after_kernel_locked(source, CLIMG_ACCESS_READ);
    climg_buffer_after_kernel_locked(copy, CLIMG_ACCESS_WRITE);
    return true;
}

static bool copy_on_host(ClimgBuffer *source, gsize offset, ClimgBuffer *copy, GError **error)
{
    const guint8 *from = climg_buffer_map(source, CLIMG_ACCESS_READ, error);
    if (!from)
        return false;
    void *to = climg_buffer_map(copy, CLIMG_ACCESS_WRITE, error);
    if (to) {
        memcpy(to, from + offset, copy->size);
        climg_buffer_unmap(copy);
    }
    climg_buffer_unmap(source);
    return to;
}

ClimgBuffer *climg_buffer_copy(ClimgBuffer *source, gsize offset, gsize size, GError **error)
{
    if (!climg_given(source, error))
        return NULL;
    if (offset > source->size || size > source->size - offset) {
        g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                    "%zu bytes from %zu on lie outside a buffer of %zu", size, offset, source->size);
        return NULL;
    }
    g_autoptr(ClimgBuffer) copy = climg_buffer_new(source->device, size, error);
    if (!copy)
        return NULL;

    climg_device_lock(source->device);
    const bool on_device = source->valid[CLIMG_SIDE_DEVICE];
    bool ok = !on_device || copy_on_device_locked(source, offset, copy, error);
    climg_device_unlock(source->device);
    if (!on_device)
        ok = copy_on_host(source, offset, copy, error);
    return ok ? g_steal_pointer(&copy) : NULL;
}
