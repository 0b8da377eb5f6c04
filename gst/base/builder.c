#include "base/builder.h"

static gpointer build(gpointer data)
{
    GstClimgBuilder *builder = data;
    climg_plan_build(builder->plan, &builder->error);
    g_atomic_int_set(&builder->has_finished, true);
    return NULL;
}

void gst_climg_builder_begin(GstClimgBuilder *builder, ClimgPlan *plan)
{
    *builder = (GstClimgBuilder){.plan = plan};
    builder->thread = g_thread_new("climg-build", build, builder);
}

bool gst_climg_builder_is_busy(GstClimgBuilder *builder)
{
    return builder->thread && !g_atomic_int_get(&builder->has_finished);
}

bool gst_climg_builder_end(GstClimgBuilder *builder, GError **error)
{
    g_clear_pointer(&builder->thread, g_thread_join);
    if (!builder->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&builder->error));
    return false;
}
