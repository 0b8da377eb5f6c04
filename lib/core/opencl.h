/* The core's own view of devices and buffers. Nothing outside lib/core includes this. */
#pragma once

#include "core/error.h"
#include <CL/cl.h>
#include <climg/buffer.h>
#include <climg/timer.h>

/* Each is in order, so commands on one queue need no events between them. A batch fills them in this order.
 */
typedef enum {
    CLIMG_QUEUE_UPLOAD,
    CLIMG_QUEUE_COMPUTE,
    CLIMG_QUEUE_DOWNLOAD,
    CLIMG_QUEUES,
} ClimgQueue;

/* Sets of queues. */
enum {
    CLIMG_UPLOADS = 1 << CLIMG_QUEUE_UPLOAD,
    CLIMG_KERNELS = 1 << CLIMG_QUEUE_COMPUTE,
    CLIMG_DOWNLOADS = 1 << CLIMG_QUEUE_DOWNLOAD,
};

/* A point in a device's work: the number of a batch on each queue. Batches count from 1. */
typedef struct {
    guint64 batch[CLIMG_QUEUES];
} ClimgPoint;

/* Whether the commands behind a buffer's contents went well. Reference counted, and shared by the buffer, its
 * fences and those commands until the contents are discarded. */
typedef struct {
    cl_int status; /* atomic */
    const char *action;
} ClimgOutcome;

struct ClimgDevice {
    int references; /* atomic; the last goes under the lock of the table of open devices */
    cl_device_id id;
    cl_context context;
    char *name;
    gsize largest_buffer;
    cl_uint nvidia_generation; /* the major compute capability; 0 for other devices */
    bool is_cpu, is_rusticl;
    bool has_doubles;
    bool gpu_shapes;     /* kernels take their GPU shape */
    bool lean_shapes;    /* and that must fit in 128 registers, as on Intel's GPUs */
    bool shares_memory;  /* host access is a map, not a copy */
    GThreadPool *relief; /* submits what a stream's thread leaves behind */

    /* For the one thread that is submitting. It replaces a queue only under the lock. */
    cl_command_queue queues[CLIMG_QUEUES];
    GQueue tables; /* most recently used first */
    bool profiling;

    /* Covers what follows and the state of every buffer. Never held over a wait or a driver's command. */
    GMutex lock;
    GCond changed;  /* a batch was submitted, a kernel built, or a host copy finished */
    GQueue batches; /* not yet submitted, oldest first */
    guint64 last_batch, submitted_batch;
    guint64 marked_batch; /* the latest whose kernels will be followed by an event */
    int unmarked_fences;
    guint64 fenced_batch; /* further fences on it are not counted */
    gint64 fence_marked_at;
    bool is_submitting, is_polling;
    int queue_claims; /* threads that wait to replace a queue, for which submission pauses */
    int submission_waiters;
    guint64 launched_steps; /* for the submitter */
    ClimgPoint recorded, awaited, finished;
    GQueue events[CLIMG_QUEUES]; /* not yet seen to be complete, oldest first */
    GQueue sleepers;
    GError *failure; /* the context may be lost, so all later work is refused */
    guint64 counters[CLIMG_COUNTER_HOST_COPIES + 1];
    GHashTable *kernels;
    GQueue users_kernels; /* those built from programs' own text, newest first */
    GData *data;
    GQueue spare_buffers; /* newest first */
};

/* Kernels read whole vectors, so up to this many bytes past the end of a view. */
enum {
    CLIMG_BUFFER_SLACK = 1024
};

typedef struct ClimgSharedMemory ClimgSharedMemory;

struct ClimgBuffer {
    gatomicrefcount references;
    ClimgDevice *device;
    gsize size;

    /* Each side is made once, under this lock, which is taken before the device's. */
    GMutex allocation_lock;
    cl_mem memory;
    cl_mem staging; /* the pinned block behind `host`, where memory is not shared */
    void *host;
    ClimgSharedMemory *shared; /* what `memory` becomes once CUDA has used the buffer */

    bool valid[2]; /* by ClimgSide; neither once discarded */
    int maps;
    ClimgAccess map_access;
    ClimgPoint mapped_at; /* what the host must wait for before it touches the bytes */
    GThread *copier;      /* is copying pixels in or out, which other threads wait for */
    gint64 copy_start;
    ClimgPoint last; /* the latest commands to touch the buffer */
    ClimgOutcome *outcome;
};

typedef struct {
    ClimgBuffer *buffer;
    ClimgAccess access;
    ClimgOutcome *outcome;
} ClimgOperand;

/* The events that a command waits for. */
typedef struct {
    cl_uint count;
    cl_event events[CLIMG_QUEUES];
} ClimgWaitList;

/* The last three arguments of an enqueue call. */
#define CLIMG_AFTER(list, done) (list)->count, (list)->count ? (list)->events : NULL, done

/* A call to the driver that whichever thread is submitting will make. */
typedef struct ClimgCommand ClimgCommand;
typedef cl_int (*ClimgEnqueue)(const ClimgCommand *command, cl_command_queue queue,
                               const ClimgWaitList *after, cl_event *done);
struct ClimgCommand {
    GList link;
    ClimgEnqueue enqueue;
    const char *action; /* completes "Could not " */
    ClimgDevice *device;
    gpointer data;
    GDestroyNotify release_data;
    ClimgTimer *timer;
    int operand_count;
    ClimgOperand operands[];
};

typedef struct {
    GList link;
    guint64 number;
    GQueue commands[CLIMG_QUEUES];
    ClimgPoint after[CLIMG_QUEUES]; /* what each queue's commands wait for */
    guint64 marked_before;          /* the device's marked_batch when this one began */
    gsize transfer_bytes;
    bool is_closed;
} ClimgBatch;

/* The end of a batch on one queue. Reference counted. */
typedef struct {
    cl_event event;
    ClimgPoint reached; /* all that is finished once the event is */
} ClimgEvent;

#define CLIMG_LOCKED(device) g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&(device)->lock)

/* activity.c. `since` is a monotonic time. */
void climg_count_delay(ClimgDelay delay, gint64 since);

/* error.c */
bool climg_cl_ok(cl_int status, const char *action, GError **error);
bool climg_outcome_ok(const ClimgOutcome *outcome, GError **error);

/* discovery.c */
cl_device_id climg_find_device(const char *selector, GError **error);
char *climg_query_name(cl_device_id id);
bool climg_query_is(cl_device_id id, cl_device_type type);
bool climg_query_is_rusticl(cl_device_id id);

/* device.c. Names that end in _locked need the device's lock. */
bool climg_device_usable_locked(const ClimgDevice *device, GError **error);
void climg_device_check_locked(ClimgDevice *device, cl_int status, const char *action);

/* batch.c */
ClimgCommand *climg_command_new(ClimgDevice *device, ClimgEnqueue enqueue, const char *action,
                                int operand_count);
void climg_command_free(ClimgCommand *command);
/* Takes over the command, which then waits for `after`. Its operands have their buffer and access. */
void climg_record_locked(ClimgCommand *command, ClimgQueue queue, ClimgPoint after);
/* Ensures that an event follows the kernels of `batch`. */
void climg_mark_kernels_locked(ClimgDevice *device, guint64 batch);
/* The buffer's latest commands on the given set of queues. */
ClimgPoint climg_buffer_point_locked(const ClimgBuffer *buffer, unsigned queues);
void climg_point_join(ClimgPoint *point, ClimgPoint other);

/* submit.c. These two let go of the lock meanwhile. */
void climg_hand_over_locked(ClimgDevice *device);
void climg_await_submission_locked(ClimgDevice *device);
void climg_relieve_submitter(gpointer device, gpointer unused);

/* wait.c. The first three let go of the lock meanwhile. */
bool climg_wait_locked(ClimgDevice *device, ClimgPoint point, GError **error);
bool climg_has_reached_locked(ClimgDevice *device, ClimgPoint point);
void climg_poll_locked(ClimgDevice *device, ClimgPoint wanted);
void climg_wake_sleepers_locked(ClimgDevice *device);
/* A reference to the event that follows `batch`. NULL if that is finished, or not yet submitted. */
ClimgEvent *climg_event_after_locked(ClimgDevice *device, ClimgQueue queue, guint64 batch);
void climg_event_unref(gpointer event);

/* storage.c */
bool climg_buffer_ensure_memory(ClimgBuffer *buffer, GError **error);
bool climg_buffer_ensure_staging(ClimgBuffer *buffer, GError **error);
void climg_buffer_destroy(ClimgBuffer *buffer);

/* coherence.c. Takes over a command for the compute queue, and submits it behind the uploads that it needs.
 */
bool climg_run_command(ClimgCommand *command, GError **error);

/* table.c. For the thread that is submitting. */
cl_int climg_find_table(ClimgDevice *device, const void *bytes, gsize size, cl_mem *memory);
void climg_table_free(gpointer table);

/* timer.c */
ClimgTimer *climg_running_timer(const ClimgDevice *device);
void climg_timer_take_launch(ClimgTimer *timer, cl_event event);
