/* Keeping a buffer's two sides in step. docs/architecture.md has the table of who waits for whom. */
#include "core/image.h"
#include "core/opencl.h"
#include "core/step.h"
#include <string.h>

static cl_int enqueue_upload(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                             cl_event *done)
{
    const ClimgBuffer *buffer = command->operands[0].buffer;
    return clEnqueueWriteBuffer(queue, buffer->memory, CL_FALSE, 0, buffer->size, buffer->host,
                                CLIMG_AFTER(after, done));
}

static cl_int enqueue_download(const ClimgCommand *command, cl_command_queue queue,
                               const ClimgWaitList *after, cl_event *done)
{
    const ClimgBuffer *buffer = command->operands[0].buffer;
    return clEnqueueReadBuffer(queue, buffer->memory, CL_FALSE, 0, buffer->size, buffer->host,
                               CLIMG_AFTER(after, done));
}

/* With shared memory, a write map and its unmap stand for the upload, and a read map for the download. */
static ClimgQueue map_queue(ClimgAccess access)
{
    return access == CLIMG_ACCESS_WRITE ? CLIMG_QUEUE_UPLOAD : CLIMG_QUEUE_DOWNLOAD;
}

static cl_int enqueue_map(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                          cl_event *done)
{
    ClimgBuffer *buffer = command->operands[0].buffer;
    const bool writes = queue == command->device->queues[CLIMG_QUEUE_UPLOAD];
    cl_int status;
    buffer->host =
        clEnqueueMapBuffer(queue, buffer->memory, CL_FALSE, CL_MAP_READ | (writes ? CL_MAP_WRITE : 0), 0,
                           buffer->size, CLIMG_AFTER(after, done), &status);
    return status;
}

static cl_int enqueue_unmap(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                            cl_event *done)
{
    const ClimgBuffer *buffer = command->operands[0].buffer;
    return clEnqueueUnmapMemObject(queue, buffer->memory, buffer->host, CLIMG_AFTER(after, done));
}

static void record_transfer(ClimgBuffer *buffer, ClimgEnqueue enqueue, ClimgQueue queue, unsigned after)
{
    ClimgCommand *command =
        climg_command_new(buffer->device, enqueue, "move a frame to or from the device", 1);
    command->operands[0] = (ClimgOperand){buffer, CLIMG_ACCESS_WRITE};
    climg_record_locked(command, queue, climg_buffer_point_locked(buffer, after));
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

/* Records a copy to `side`, which must exist, if the contents are only on the other. */
static void transfer(ClimgBuffer *buffer, ClimgSide side)
{
    ClimgDevice *device = buffer->device;
    if (device->shares_memory || buffer->valid[side] || !buffer->valid[!side])
        return;
    if (side == CLIMG_SIDE_DEVICE)
        record_transfer(buffer, enqueue_upload, CLIMG_QUEUE_UPLOAD, CLIMG_KERNELS | CLIMG_DOWNLOADS);
    else
        record_transfer(buffer, enqueue_download, CLIMG_QUEUE_DOWNLOAD, CLIMG_KERNELS);
    buffer->valid[side] = true;
    device->counters[side == CLIMG_SIDE_DEVICE ? CLIMG_COUNTER_UPLOADS : CLIMG_COUNTER_DOWNLOADS]++;
}

static bool is_copied_elsewhere(const ClimgBuffer *buffer)
{
    return buffer->copier && buffer->copier != g_thread_self();
}

/* The first operand that a map keeps the command from using, or NULL. */
static const ClimgBuffer *mapped_operand(const ClimgCommand *command)
{
    for (int i = 0; i < command->operand_count; i++) {
        const ClimgBuffer *buffer = command->operands[i].buffer;
        if (is_write_mapped(buffer) || (buffer->maps && command->operands[i].access == CLIMG_ACCESS_WRITE))
            return buffer;
    }
    return NULL;
}

static bool await_operands(const ClimgCommand *command, GError **error)
{
    ClimgDevice *device = command->device;
    const ClimgBuffer *mapped;
    while ((mapped = mapped_operand(command)) && is_copied_elsewhere(mapped))
        g_cond_wait(&device->changed, &device->lock);
    return climg_device_usable_locked(device, error) &&
           (!mapped || climg_invalid(error, "An image's buffer is still mapped on the host"));
}

bool climg_run_command(ClimgCommand *command, GError **error)
{
    ClimgDevice *device = command->device;
    bool ready = true;
    for (int i = 0; ready && i < command->operand_count; i++)
        ready = climg_buffer_ensure_memory(command->operands[i].buffer, error);
    CLIMG_LOCKED(device);
    if (!ready || !await_operands(command, error)) {
        climg_command_free(command);
        return false;
    }

    ClimgPoint after = {0};
    ClimgBuffer *result = NULL;
    for (int i = 0; i < command->operand_count; i++) {
        ClimgBuffer *buffer = command->operands[i].buffer;
        const bool writes = command->operands[i].access == CLIMG_ACCESS_WRITE;
        /* An output is uploaded too, since the bytes around its view must survive. */
        transfer(buffer, CLIMG_SIDE_DEVICE);
        climg_point_join(&after,
                         climg_buffer_point_locked(buffer, CLIMG_UPLOADS | (writes ? CLIMG_DOWNLOADS : 0)));
        if (writes) {
            make_only_valid(buffer, CLIMG_SIDE_DEVICE);
            result = buffer;
        }
    }
    device->counters[CLIMG_COUNTER_LAUNCHES] += command->enqueue == climg_enqueue_step;
    climg_record_locked(command, CLIMG_QUEUE_COMPUTE, after);
    climg_hand_over_locked(device);
    /* If another thread is submitting, a failure shows at the result's map or fence. */
    return climg_device_usable_locked(device, error) && (!result || climg_outcome_ok(result->outcome, error));
}

static void begin_map(ClimgBuffer *buffer, ClimgAccess access)
{
    if (buffer->maps++)
        return;
    if (buffer->device->shares_memory)
        record_transfer(buffer, enqueue_map, map_queue(access),
                        CLIMG_UPLOADS | CLIMG_KERNELS | CLIMG_DOWNLOADS);
    else
        transfer(buffer, CLIMG_SIDE_HOST);
    buffer->map_access = access;
    if (access == CLIMG_ACCESS_WRITE)
        make_only_valid(buffer, CLIMG_SIDE_HOST);
    buffer->mapped_at = climg_buffer_point_locked(buffer, CLIMG_DOWNLOADS | 1U << map_queue(access));
}

static void end_map(ClimgBuffer *buffer)
{
    g_return_if_fail(buffer->maps > 0);
    if (--buffer->maps == 0 && buffer->device->shares_memory) {
        record_transfer(buffer, enqueue_unmap, map_queue(buffer->map_access), 0);
        climg_hand_over_locked(buffer->device);
    }
}

static void *map(ClimgBuffer *buffer, ClimgAccess access, bool copies, GError **error)
{
    ClimgDevice *device = buffer->device;
    if (!climg_before_host_access(buffer, access, error) ||
        !(device->shares_memory ? climg_buffer_ensure_memory : climg_buffer_ensure_staging)(buffer, error))
        return NULL;

    CLIMG_LOCKED(device);
    while (is_copied_elsewhere(buffer))
        g_cond_wait(&device->changed, &device->lock);
    if (buffer->maps && access == CLIMG_ACCESS_WRITE && !is_write_mapped(buffer)) {
        g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                            "A buffer that is mapped for reading cannot be mapped for writing");
        return NULL;
    }
    if (copies)
        buffer->copier = g_thread_self();
    begin_map(buffer, access);
    if (climg_wait_locked(device, buffer->mapped_at, error) && climg_outcome_ok(buffer->outcome, error))
        return buffer->host;
    end_map(buffer);
    if (copies) {
        buffer->copier = NULL;
        g_cond_broadcast(&device->changed);
    }
    return NULL;
}

void *climg_buffer_map(ClimgBuffer *buffer, ClimgAccess access, GError **error)
{
    return climg_given(buffer, error) ? map(buffer, access, false, error) : NULL;
}

void climg_buffer_unmap(ClimgBuffer *buffer)
{
    g_return_if_fail(buffer);
    CLIMG_LOCKED(buffer->device);
    end_map(buffer);
}

void *climg_buffer_begin_copy(ClimgBuffer *buffer, ClimgAccess access, GError **error)
{
    void *bytes = map(buffer, access, true, error);
    if (bytes)
        buffer->copy_start = g_get_monotonic_time();
    return bytes;
}

void climg_buffer_end_copy(ClimgBuffer *buffer)
{
    ClimgDevice *device = buffer->device;
    climg_count_delay(CLIMG_DELAY_COPYING, buffer->copy_start);
    CLIMG_LOCKED(device);
    device->counters[CLIMG_COUNTER_HOST_COPIES]++;
    buffer->copier = NULL;
    g_cond_broadcast(&device->changed);
    end_map(buffer);
}

void climg_buffer_discard(ClimgBuffer *buffer)
{
    g_return_if_fail(buffer);
    CLIMG_LOCKED(buffer->device);
    if (buffer->maps)
        return;
    buffer->valid[CLIMG_SIDE_HOST] = buffer->valid[CLIMG_SIDE_DEVICE] = false;
    g_atomic_rc_box_release(buffer->outcome);
    buffer->outcome = g_atomic_rc_box_new0(ClimgOutcome);
}

void climg_buffer_evict(ClimgBuffer *buffer)
{
    g_return_if_fail(buffer);
    CLIMG_LOCKED(buffer->device);
    if (buffer->valid[CLIMG_SIDE_HOST])
        buffer->valid[CLIMG_SIDE_DEVICE] = false;
}

bool climg_buffer_prefetch(ClimgBuffer *buffer, ClimgSide side, GError **error)
{
    if (!climg_given(buffer, error) || !climg_before_host_access(buffer, CLIMG_ACCESS_READ, error) ||
        !(side == CLIMG_SIDE_HOST ? climg_buffer_ensure_staging : climg_buffer_ensure_memory)(buffer, error))
        return false;
    CLIMG_LOCKED(buffer->device);
    /* The host may still be writing, so an upload now could be stale. */
    if (!is_write_mapped(buffer))
        transfer(buffer, side);
    climg_hand_over_locked(buffer->device);
    return climg_device_usable_locked(buffer->device, error) && climg_outcome_ok(buffer->outcome, error);
}

static cl_int enqueue_copy(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                           cl_event *done)
{
    const ClimgBuffer *source = command->operands[0].buffer, *copy = command->operands[1].buffer;
    return clEnqueueCopyBuffer(queue, source->memory, copy->memory, GPOINTER_TO_SIZE(command->data), 0,
                               copy->size, CLIMG_AFTER(after, done));
}

static bool copy_on_device(ClimgBuffer *source, gsize offset, ClimgBuffer *copy, GError **error)
{
    ClimgCommand *command = climg_command_new(source->device, enqueue_copy, "copy a buffer", 2);
    command->data = GSIZE_TO_POINTER(offset);
    command->operands[0] = (ClimgOperand){source, CLIMG_ACCESS_READ};
    command->operands[1] = (ClimgOperand){copy, CLIMG_ACCESS_WRITE};
    return climg_run_command(command, error);
}

static bool copy_on_host(ClimgBuffer *source, gsize offset, ClimgBuffer *copy, GError **error)
{
    const guint8 *from = climg_buffer_map(source, CLIMG_ACCESS_READ, error);
    if (!from)
        return false;
    void *to = climg_buffer_begin_copy(copy, CLIMG_ACCESS_WRITE, error);
    if (to) {
        memcpy(to, from + offset, copy->size);
        climg_buffer_end_copy(copy);
    }
    climg_buffer_unmap(source);
    return to;
}

static bool is_on_device(ClimgBuffer *buffer)
{
    CLIMG_LOCKED(buffer->device);
    return buffer->valid[CLIMG_SIDE_DEVICE];
}

ClimgBuffer *climg_buffer_copy(ClimgBuffer *source, gsize offset, gsize size, GError **error)
{
    if (!climg_given(source, error) || !climg_before_host_access(source, CLIMG_ACCESS_READ, error))
        return NULL;
    if (offset > source->size || size > source->size - offset) {
        g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                    "%zu bytes from %zu on lie outside a buffer of %zu", size, offset, source->size);
        return NULL;
    }
    g_autoptr(ClimgBuffer) copy = climg_buffer_new(source->device, size, error);
    return copy && (is_on_device(source) ? copy_on_device : copy_on_host)(source, offset, copy, error)
               ? g_steal_pointer(&copy)
               : NULL;
}
