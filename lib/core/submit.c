/* Giving batches to the driver, one thread at a time and in the order in which they were recorded.
 *
 * A thread that finds nobody submitting does it itself, so a lone stream pays for no hand-over. It leaves
 * what others add meanwhile to the relief thread, so that its own stream keeps its turn. */
#include "core/shared-memory.h"

/* Events that nobody waits for are looked at once there are this many. */
#define MOST_UNWATCHED_EVENTS 64

static void spoil_results(const ClimgCommand *command, cl_int status, const char *action)
{
    for (int i = 0; i < command->operand_count; i++) {
        ClimgOutcome *outcome = command->operands[i].outcome;
        if (command->operands[i].access == CLIMG_ACCESS_WRITE && climg_outcome_ok(outcome, NULL)) {
            outcome->action = action;
            g_atomic_int_set(&outcome->status, status);
        }
    }
}

/* A command that the driver refuses spoils what it writes, and so all that is made from that. Other streams
 * go on. */
static bool enqueue(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                    cl_event *done)
{
    for (int i = 0; i < command->operand_count; i++) {
        const ClimgOutcome *outcome = command->operands[i].outcome;
        if (!climg_outcome_ok(outcome, NULL)) {
            spoil_results(command, outcome->status, outcome->action);
            return false;
        }
    }
    const cl_int status = climg_enqueue_command(command, queue, after, done);
    if (status != CL_SUCCESS)
        spoil_results(command, status, command->action);
    return status == CL_SUCCESS;
}

/* The first command takes the waits, and the last gives the event, if `done` asks for one. */
static cl_int enqueue_all(GQueue *commands, cl_command_queue queue, ClimgWaitList after, cl_event *done)
{
    for (GList *link; (link = g_queue_pop_head_link(commands));) {
        if (enqueue(link->data, queue, &after, commands->head ? NULL : done))
            after.count = 0;
        climg_command_free(link->data);
    }
    cl_int status = CL_SUCCESS;
    if (after.count || (done && !*done))
        status = clEnqueueMarkerWithWaitList(queue, CLIMG_AFTER(&after, done));
    /* Nothing may wait for a command whose queue has not been flushed. */
    return status == CL_SUCCESS && done ? clFlush(queue) : status;
}

static void submit_to_queue(ClimgDevice *device, ClimgBatch *batch, ClimgQueue queue, bool gives_event)
{
    ClimgEvent *held[CLIMG_QUEUES];
    ClimgWaitList after = {0};
    ClimgEvent end = {.reached = batch->after[queue]};
    end.reached.batch[queue] = batch->number;
    for (int other = 0; other < CLIMG_QUEUES; other++)
        if ((held[other] = climg_event_after_locked(device, other, batch->after[queue].batch[other])))
            after.events[after.count++] = held[other]->event;
    cl_command_queue target = device->queues[queue];

    g_mutex_unlock(&device->lock);
    const cl_int status =
        enqueue_all(&batch->commands[queue], target, after, gives_event ? &end.event : NULL);
    for (int other = 0; other < CLIMG_QUEUES; other++)
        g_clear_pointer(&held[other], climg_event_unref);
    g_mutex_lock(&device->lock);

    if (end.event)
        g_queue_push_tail(&device->events[queue], g_atomic_rc_box_dup(sizeof end, &end));
    climg_device_check_locked(device, status, "submit work");
}

static void submit_oldest_batch(ClimgDevice *device)
{
    ClimgBatch *batch = g_queue_pop_head_link(&device->batches)->data;
    const ClimgBatch *next = g_queue_peek_head(&device->batches);
    const bool is_marked = (next ? next->marked_before : device->marked_batch) == batch->number;
    ClimgPoint unwatched = {0};
    for (int queue = 0; queue < CLIMG_QUEUES; queue++) {
        const bool has_commands = batch->commands[queue].head;
        const bool gives_event = queue == CLIMG_QUEUE_COMPUTE ? is_marked : has_commands;
        if (device->failure)
            for (GList *link; (link = g_queue_pop_head_link(&batch->commands[queue]));)
                climg_command_free(link->data);
        else if (has_commands || gives_event)
            submit_to_queue(device, batch, queue, gives_event);
        if (device->events[queue].length > MOST_UNWATCHED_EVENTS)
            unwatched.batch[queue] = batch->number;
    }
    device->submitted_batch = batch->number;
    g_free(batch);
    if (device->submission_waiters) /* a broadcast is a system call, even with nobody to wake */
        g_cond_broadcast(&device->changed);
    climg_poll_locked(device, unwatched);
}

static void submit_up_to(ClimgDevice *device, guint64 last_batch)
{
    if (device->is_submitting)
        return;
    device->is_submitting = true;
    while (device->batches.head && device->submitted_batch < last_batch && !device->queue_claims)
        submit_oldest_batch(device);
    device->is_submitting = false;
    if (device->queue_claims)
        g_cond_broadcast(&device->changed);
    else if (device->batches.head)
        g_thread_pool_push(device->relief, device, NULL);
}

void climg_relieve_submitter(gpointer data, gpointer unused)
{
    ClimgDevice *device = data;
    CLIMG_LOCKED(device);
    submit_up_to(device, G_MAXUINT64);
}

void climg_hand_over_locked(ClimgDevice *device)
{
    submit_up_to(device, device->last_batch);
}

void climg_await_submission_locked(ClimgDevice *device)
{
    const guint64 last_batch = device->last_batch;
    climg_hand_over_locked(device);
    device->submission_waiters++;
    while (device->submitted_batch < last_batch)
        g_cond_wait(&device->changed, &device->lock);
    device->submission_waiters--;
}
