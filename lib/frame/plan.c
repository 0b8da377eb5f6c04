#include "core/replay.h"
#include "frame/layout.h"
#include <climg/plan.h>

enum {
    PLANES = 4,
    SLOTS = 2 * PLANES,
};

struct ClimgPlan {
    ClimgDevice *device;
    ClimgFrameWork work;
    gpointer data;
    bool has_dst;
    ClimgFrame frames[2]; /* as recorded, with a stand-in of its own for each plane's buffer */
    ClimgReplay *replay;
};

static void list_buffers(const ClimgFrame *src, const ClimgFrame *dst, ClimgBuffer *slots[SLOTS])
{
    for (int i = 0; i < SLOTS; i++) {
        const ClimgFrame *frame = i < PLANES ? src : dst;
        slots[i] =
            frame && i % PLANES < climg_stored_plane_count(frame) ? frame->planes[i % PLANES].buffer : NULL;
    }
}

static void forget(ClimgPlan *plan)
{
    g_clear_pointer(&plan->replay, climg_replay_free);
    for (int i = 0; i < SLOTS; i++)
        climg_image_clear(&plan->frames[i / PLANES].planes[i % PLANES]);
}

static bool stand_in_for(ClimgFrame *stand_in, const ClimgFrame *frame, ClimgDevice *device, GError **error)
{
    if (!climg_check_layout(frame->layout, error))
        return false;
    *stand_in = *frame;
    for (int i = 0; i < PLANES; i++)
        stand_in->planes[i].buffer = NULL;
    for (int i = 0; i < climg_stored_plane_count(frame); i++) {
        const ClimgImage plane = climg_stored_plane(frame, i);
        if (!climg_check_enum((int)plane.depth, CLIMG_DEPTH_12U_HIGH, "depth", error))
            return false;
        const guint64 end = plane.offset + (guint64)MAX(plane.stride, 0) * (guint)(plane.height - 1) +
                            (guint64)plane.width * climg_pixel_bytes(&plane);
        if (!(stand_in->planes[i].buffer = climg_buffer_new_stand_in(device, MIN(end, G_MAXSIZE), error)))
            return false;
    }
    return true;
}

static bool call_work(gpointer data, GError **error)
{
    const ClimgPlan *plan = data;
    return plan->work(&plan->frames[0], plan->has_dst ? &plan->frames[1] : NULL, plan->data, error);
}

static bool record(ClimgPlan *plan, const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    forget(plan);
    plan->has_dst = dst;
    if (!stand_in_for(&plan->frames[0], src, plan->device, error) ||
        (dst && !stand_in_for(&plan->frames[1], dst, plan->device, error)))
        return false;
    ClimgBuffer *slots[SLOTS];
    list_buffers(&plan->frames[0], dst ? &plan->frames[1] : NULL, slots);
    plan->replay = climg_replay_record(slots, SLOTS, call_work, plan, error);
    return plan->replay;
}

ClimgPlan *climg_plan_new(ClimgDevice *device, const ClimgFrame *src, const ClimgFrame *dst,
                          ClimgFrameWork work, gpointer data, GError **error)
{
    if (!climg_given(device, error) || !climg_given(src, error) || !climg_given(work, error))
        return NULL;
    g_autoptr(ClimgPlan) plan = g_memdup2(&(ClimgPlan){climg_device_ref(device), work, data}, sizeof *plan);
    return record(plan, src, dst, error) ? g_steal_pointer(&plan) : NULL;
}

void climg_plan_free(ClimgPlan *plan)
{
    if (!plan)
        return;
    forget(plan);
    climg_device_unref(plan->device);
    g_free(plan);
}

bool climg_plan_is_built(ClimgPlan *plan)
{
    g_return_val_if_fail(plan, false);
    return plan->replay && climg_replay_is_built(plan->replay);
}

bool climg_plan_build(ClimgPlan *plan, GError **error)
{
    return climg_given(plan, error) && (!plan->replay || climg_replay_build(plan->replay, error));
}

static bool is_laid_out_as(const ClimgFrame *frame, const ClimgFrame *recorded)
{
    bool same = frame->layout == recorded->layout && frame->matrix == recorded->matrix &&
                frame->range == recorded->range && frame->site == recorded->site &&
                frame->transfer == recorded->transfer && frame->primaries == recorded->primaries &&
                frame->alpha == recorded->alpha && frame->interlaced == recorded->interlaced;
    for (int i = 0; same && i < climg_stored_plane_count(frame); i++) {
        const ClimgImage *a = &frame->planes[i], *b = &recorded->planes[i];
        same = a->offset == b->offset && a->stride == b->stride && a->width == b->width &&
               a->height == b->height && a->depth == b->depth && a->channels == b->channels;
    }
    return same;
}

/* Whether the checks that were made on the stand-ins hold for these buffers too. */
static bool suit_recording(const ClimgPlan *plan, ClimgBuffer *const slots[SLOTS])
{
    for (int i = 0; i < SLOTS; i++) {
        const ClimgBuffer *stand_in = plan->frames[i / PLANES].planes[i % PLANES].buffer;
        if (stand_in && (!slots[i] || climg_buffer_size(slots[i]) < climg_buffer_size(stand_in) ||
                         climg_image_device(&(ClimgImage){slots[i]}) != plan->device))
            return false;
        for (int source = 0; stand_in && i >= PLANES && source < PLANES; source++)
            if (slots[source] == slots[i])
                return false;
    }
    return true;
}

bool climg_plan_run(ClimgPlan *plan, const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    if (!climg_given(plan, error) || !climg_given(src, error))
        return false;
    const bool is_recorded = plan->replay && plan->has_dst == (dst != NULL) &&
                             is_laid_out_as(src, &plan->frames[0]) &&
                             (!dst || is_laid_out_as(dst, &plan->frames[1]));
    if (!is_recorded && !record(plan, src, dst, error))
        return false;
    ClimgBuffer *slots[SLOTS];
    list_buffers(src, dst, slots);
    return climg_replay_is_whole(plan->replay) && suit_recording(plan, slots)
               ? climg_replay_run(plan->replay, slots, error)
               : plan->work(src, dst, plan->data, error);
}
