#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* Work on frames that has been checked and worked out once, so that a frame costs only its launches. One
 * thread at a time may use it. */
typedef struct ClimgPlan ClimgPlan;

/* Calls `work` for frames like `src` and `dst`, whose buffers are not looked at. Its checks are made and its
 * launches recorded, but nothing is built or run. `dst` may be NULL.
 *
 * `work` must depend only on `data`, which must outlive the plan and not change, and must not use another
 * plan. It is called again for frames that are laid out otherwise, and for every frame if it reads results on
 * the host. */
CLIMG_API ClimgPlan *climg_plan_new(ClimgDevice *device, const ClimgFrame *src, const ClimgFrame *dst,
                                    ClimgFrameWork work, gpointer data, GError **error);
CLIMG_API void climg_plan_free(ClimgPlan *plan);

/* Whether running it would start without compiling. */
CLIMG_API bool climg_plan_is_built(ClimgPlan *plan);

/* Compiles its kernels, which can take seconds, but holds up no other thread's work. */
CLIMG_API bool climg_plan_build(ClimgPlan *plan, GError **error);

/* Queues the work for these frames, and builds first if need be. */
CLIMG_API bool climg_plan_run(ClimgPlan *plan, const ClimgFrame *src, const ClimgFrame *dst, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ClimgPlan, climg_plan_free)

G_END_DECLS
