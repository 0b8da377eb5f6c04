/* What becomes of a thread's launches: they are run, joined to others, or recorded for a plan. */
#include "core/step.h"

typedef struct {
    int joins; /* how many are open */
    ClimgBoundStep held;
    ClimgRecording *recording;
} ThreadState;

static _Thread_local ThreadState thread;

void climg_add_defines(ClimgLaunchLists *lists, const ClimgDefine *more)
{
    for (ClimgDefine *define = lists->defines; more && more->name; define++) {
        g_assert(define < lists->defines + CLIMG_MOST_DEFINES);
        if (!define->name)
            *define = *more++;
    }
}

void climg_add_args(ClimgLaunchLists *lists, const ClimgArg *more)
{
    for (ClimgArg *arg = lists->args; more && more->name; arg++) {
        g_assert(arg < lists->args + CLIMG_MOST_ARGS);
        if (!arg->name)
            *arg = *more++;
    }
}

bool climg_check_launch_images(const ClimgArg *args, GError **error)
{
    const ClimgDevice *device = climg_image_device(args[0].image);
    for (const ClimgArg *arg = args; arg->name; arg++) {
        if (!arg->image)
            continue;
        if (arg->image->buffer->device != device)
            return climg_invalid(error, "The images of one operation are on different devices");
        for (const ClimgArg *other = args; other->name && arg->access == CLIMG_ACCESS_WRITE; other++)
            if (other->image && other->access == CLIMG_ACCESS_READ &&
                !(other->is_pointwise && climg_is_same_view(other->image, arg->image)) &&
                !climg_check_apart(other->image, arg->image, error))
                return false;
    }
    return true;
}

static bool release_held(GError **error)
{
    if (!thread.held.step)
        return true;
    if (thread.recording) {
        g_array_append_val(thread.recording->steps, thread.held);
        thread.held.step = NULL;
        thread.held.image_count = 0;
        return true;
    }
    const bool queued = climg_bound_step_run(&thread.held, error);
    climg_bound_step_clear(&thread.held);
    return queued;
}

static bool may_join_held(const ClimgLaunch *launch)
{
    const ClimgBoundStep *held = &thread.held;
    if (!held->step || !launch->source->has_parts || !climg_bound_step_has_room(held, launch) ||
        climg_image_device(held->images) != climg_image_device(launch->args[0].image))
        return false;
    for (const ClimgArg *arg = launch->args; arg->name; arg++)
        for (int i = 0; arg->image && i < held->image_count; i++)
            if ((arg->access == CLIMG_ACCESS_WRITE || held->access[i] == CLIMG_ACCESS_WRITE) &&
                climg_images_overlap(arg->image, &held->images[i]))
                return false;
    return true;
}

bool climg_launch(const ClimgLaunch *launch, GError **error)
{
    if (!climg_check_launch_images(launch->args, error) || (!may_join_held(launch) && !release_held(error)))
        return false;
    climg_bound_step_add(&thread.held, launch);
    return (thread.joins && launch->source->has_parts) || release_held(error);
}

void climg_begin_join(void)
{
    thread.joins++;
}

bool climg_end_join(bool ok, GError **error)
{
    thread.joins--;
    if (!ok)
        climg_bound_step_clear(&thread.held);
    return ok && (thread.joins || release_held(error));
}

ClimgRecording *climg_swap_recording(ClimgRecording *recording)
{
    ClimgRecording *previous = thread.recording;
    thread.recording = recording;
    return previous;
}

bool climg_run_once(bool (*work)(gpointer data, GError **error), gpointer data, GError **error)
{
    const ThreadState outer = thread;
    thread = (ThreadState){0};
    const bool ok = work(data, error);
    thread = outer;
    return ok;
}

static bool is_recorded(const ClimgBuffer *buffer)
{
    for (guint i = 0; i < thread.recording->steps->len; i++) {
        const ClimgBoundStep *bound = &g_array_index(thread.recording->steps, ClimgBoundStep, i);
        for (int j = 0; j < bound->image_count; j++)
            if (bound->images[j].buffer == buffer)
                return true;
    }
    return false;
}

bool climg_before_host_access(const ClimgBuffer *buffer, ClimgAccess access, GError **error)
{
    if (!release_held(error))
        return false;
    if (!thread.recording || (access == CLIMG_ACCESS_WRITE && !is_recorded(buffer)))
        return true;
    thread.recording->needs_host = true;
    return climg_invalid(error, "The host cannot use results that a plan has only recorded");
}
