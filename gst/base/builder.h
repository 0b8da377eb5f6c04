/* Building a plan's kernels on another thread, so that a stream need not wait for them. */
#pragma once

#include <climg/plan.h>

/* Starts as zeros. */
typedef struct {
    GThread *thread; /* NULL while idle */
    ClimgPlan *plan;
    int has_finished; /* atomic */
    GError *error;
} GstClimgBuilder;

/* The plan is the builder's to use until the end. */
void gst_climg_builder_begin(GstClimgBuilder *builder, ClimgPlan *plan);
bool gst_climg_builder_is_busy(GstClimgBuilder *builder);

/* Waits, if it has begun, and says how the build went. */
bool gst_climg_builder_end(GstClimgBuilder *builder, GError **error);
