#include "core/replay.h"
#include "core/kernel-cache.h"

struct ClimgReplay {
    ClimgRecording recording;
    int slot_count;
    ClimgBuffer *slots[]; /* only compared */
};

static const ClimgBoundStep *step_at(const ClimgReplay *replay, guint index)
{
    const GArray *steps = replay->recording.steps;
    return index < steps->len ? &g_array_index(steps, ClimgBoundStep, index) : NULL;
}

ClimgReplay *climg_replay_record(ClimgBuffer *const *slots, int slot_count,
                                 bool (*work)(gpointer data, GError **error), gpointer data, GError **error)
{
    ClimgReplay *replay = g_malloc0(sizeof *replay + slot_count * sizeof *slots);
    for (; replay->slot_count < slot_count; replay->slot_count++)
        replay->slots[replay->slot_count] = slots[replay->slot_count];
    replay->recording.steps = g_array_new(FALSE, FALSE, sizeof(ClimgBoundStep));
    g_array_set_clear_func(replay->recording.steps, (GDestroyNotify)climg_bound_step_clear);

    g_autoptr(GError) failure = NULL;
    ClimgRecording *outer = climg_swap_recording(&replay->recording);
    const bool recorded = work(data, &failure);
    climg_swap_recording(outer);
    if (recorded || replay->recording.needs_host)
        return replay;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    climg_replay_free(replay);
    return NULL;
}

void climg_replay_free(ClimgReplay *replay)
{
    g_array_unref(replay->recording.steps);
    g_free(replay);
}

bool climg_replay_is_whole(const ClimgReplay *replay)
{
    return !replay->recording.needs_host;
}

bool climg_replay_is_built(const ClimgReplay *replay)
{
    bool built = true;
    for (guint i = 0; built && step_at(replay, i); i++)
        built = climg_step_find_kernel(step_at(replay, i));
    return built;
}

bool climg_replay_build(const ClimgReplay *replay, GError **error)
{
    bool built = true;
    for (guint i = 0; built && step_at(replay, i); i++)
        built = climg_step_build(step_at(replay, i), error);
    return built;
}

static ClimgBuffer *substitute(const ClimgReplay *replay, ClimgBuffer *const *slots, ClimgBuffer *recorded)
{
    for (int slot = 0; slot < replay->slot_count; slot++)
        if (replay->slots[slot] == recorded)
            return slots[slot];
    return recorded;
}

bool climg_replay_run(const ClimgReplay *replay, ClimgBuffer *const *slots, GError **error)
{
    for (guint i = 0; step_at(replay, i); i++) {
        ClimgBoundStep bound = *step_at(replay, i);
        for (int j = 0; j < bound.image_count; j++)
            bound.images[j].buffer = substitute(replay, slots, bound.images[j].buffer);
        if (!climg_bound_step_run(&bound, error))
            return false;
    }
    return true;
}
