/* For ThreadSanitizer builds. GLib's locks are futexes and its counts are atomics, in code that the sanitizer
 * cannot see, so these wrappers tell it of the order that they impose. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

#define ACQUIRES(function, Type) \
    void(function)(Type object)  \
    {                            \
        REAL(function)(object);  \
        __tsan_acquire(object);  \
    }
#define RELEASES(function, Type) \
    void(function)(Type object)  \
    {                            \
        __tsan_release(object);  \
        REAL(function)(object);  \
    }
/* Whoever drops the last reference comes after all the others. */
#define DROPS(function, Type)   \
    void(function)(Type object) \
    {                           \
        __tsan_release(object); \
        __tsan_acquire(object); \
        REAL(function)(object); \
    }

ACQUIRES(g_mutex_lock, GMutex *)
RELEASES(g_mutex_unlock, GMutex *)
ACQUIRES(g_rec_mutex_lock, GRecMutex *)
RELEASES(g_rec_mutex_unlock, GRecMutex *)
DROPS(g_object_unref, gpointer)
DROPS(gst_object_unref, gpointer)
DROPS(gst_mini_object_unref, GstMiniObject *)

gboolean g_atomic_ref_count_dec(gatomicrefcount *count)
{
    __tsan_release(count);
    const gboolean was_last = REAL(g_atomic_ref_count_dec)(count);
    if (was_last)
        __tsan_acquire(count);
    return was_last;
}

static _Thread_local GDestroyNotify clear_box;

static void acquire_and_clear(gpointer box)
{
    __tsan_acquire(box);
    if (clear_box)
        clear_box(box);
}

void g_atomic_rc_box_release_full(gpointer box, GDestroyNotify clear)
{
    __tsan_release(box);
    clear_box = clear;
    REAL(g_atomic_rc_box_release_full)(box, acquire_and_clear);
}

void g_atomic_rc_box_release(gpointer box)
{
    g_atomic_rc_box_release_full(box, NULL);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
    const gboolean taken = REAL(g_mutex_trylock)(mutex);
    if (taken)
        __tsan_acquire(mutex);
    return taken;
}

void g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end)
{
    __tsan_release(mutex);
    const gboolean signalled = REAL(g_cond_wait_until)(condition, mutex, end);
    __tsan_acquire(mutex);
    return signalled;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    REAL(g_once_init_leave)(location, result);
}

typedef struct {
    GstTaskPoolFunction run;
    gpointer data;
} Task;

static void acquire_and_run(gpointer pushed)
{
    __tsan_acquire(pushed);
    g_autofree Task *task = pushed;
    task->run(task->data);
}

gpointer gst_task_pool_push(GstTaskPool *pool, GstTaskPoolFunction func, gpointer user_data, GError **error)
{
    Task *task = g_new(Task, 1);
    *task = (Task){func, user_data};
    __tsan_release(task);
    return REAL(gst_task_pool_push)(pool, acquire_and_run, task, error);
}
