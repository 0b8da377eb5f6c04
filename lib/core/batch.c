/* Commands wait in batches for the driver. A batch runs its uploads, then its kernels, then its downloads,
 * with one event after each, so the more streams there are the less a frame costs. */
#include "core/opencl.h"

/* A longer batch would keep one direction of the link idle. */
#define MOST_TRANSFER_BYTES (4 << 20)

ClimgCommand *climg_command_new(ClimgDevice *device, ClimgEnqueue enqueue, const char *action,
                                int operand_count)
{
    ClimgCommand *command = g_malloc0(sizeof *command + operand_count * sizeof *command->operands);
    command->link.data = command;
    command->enqueue = enqueue;
    command->action = action;
    command->device = device;
    command->operand_count = operand_count;
    return command;
}

void climg_command_free(ClimgCommand *command)
{
    for (int i = 0; i < command->operand_count; i++)
        g_clear_pointer(&command->operands[i].outcome, g_atomic_rc_box_release);
    if (command->release_data)
        command->release_data(command->data);
    g_free(command);
}

void climg_point_join(ClimgPoint *point, ClimgPoint other)
{
    for (int queue = 0; queue < CLIMG_QUEUES; queue++)
        point->batch[queue] = MAX(point->batch[queue], other.batch[queue]);
}

ClimgPoint climg_buffer_point_locked(const ClimgBuffer *buffer, unsigned queues)
{
    ClimgPoint point = {0};
    for (int queue = 0; queue < CLIMG_QUEUES; queue++)
        if (queues & 1U << queue)
            point.batch[queue] = buffer->last.batch[queue];
    return point;
}

static ClimgBatch *open_batch(ClimgDevice *device)
{
    ClimgBatch *batch = g_queue_peek_tail(&device->batches);
    if (batch && !batch->is_closed)
        return batch;
    batch = g_new0(ClimgBatch, 1);
    batch->link.data = batch;
    batch->number = ++device->last_batch;
    batch->marked_before = device->marked_batch;
    g_queue_push_tail_link(&device->batches, &batch->link);
    return batch;
}

/* An event costs a GPU a pause as long as a small kernel, so kernels get one only when it is asked for. */
void climg_mark_kernels_locked(ClimgDevice *device, guint64 batch)
{
    if (batch <= device->marked_batch)
        return;
    device->marked_batch = open_batch(device)->number;
    device->unmarked_fences = 0;
}

/* Whether the command waits for something that the batch would run after it. */
static bool is_too_late(const ClimgBatch *batch, ClimgQueue queue, ClimgPoint after)
{
    return (queue < CLIMG_QUEUE_COMPUTE && after.batch[CLIMG_QUEUE_COMPUTE] > batch->marked_before) ||
           (queue < CLIMG_QUEUE_DOWNLOAD && after.batch[CLIMG_QUEUE_DOWNLOAD] == batch->number);
}

void climg_record_locked(ClimgCommand *command, ClimgQueue queue, ClimgPoint after)
{
    ClimgDevice *device = command->device;
    after.batch[queue] = 0;
    climg_mark_kernels_locked(device, after.batch[CLIMG_QUEUE_COMPUTE]);
    const gsize bytes = queue == CLIMG_QUEUE_COMPUTE ? 0 : command->operands[0].buffer->size;
    ClimgBatch *batch = open_batch(device);
    batch->is_closed = is_too_late(batch, queue, after) ||
                       (queue == CLIMG_QUEUE_UPLOAD && batch->transfer_bytes >= MOST_TRANSFER_BYTES) ||
                       (queue == CLIMG_QUEUE_DOWNLOAD && batch->transfer_bytes >= 2 * MOST_TRANSFER_BYTES);
    batch = open_batch(device);

    g_queue_push_tail_link(&batch->commands[queue], &command->link);
    climg_point_join(&batch->after[queue], after);
    batch->transfer_bytes += bytes;
    device->recorded.batch[queue] = batch->number;
    for (ClimgOperand *operand = command->operands; operand < command->operands + command->operand_count;
         operand++) {
        operand->buffer->last.batch[queue] = batch->number;
        operand->outcome = g_atomic_rc_box_acquire(operand->buffer->outcome);
    }
}
