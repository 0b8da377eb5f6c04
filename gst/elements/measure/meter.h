/* The figures of a run of finished frames. It takes the same memory however long the run. */
#pragma once

#include "elements/measure/limit.h"
#include "elements/measure/tracker.h"
#include <time.h>

#define GST_CLIMG_METER_BINS 4096

/* Times, counted on a log scale. */
typedef struct {
    guint64 counts[GST_CLIMG_METER_BINS];
    GstClockTime longest;
} GstClimgHistogram;

typedef struct {
    GstClockTime start, latest;
    clock_t cpu_at_start;
    guint64 counters_at_start[CLIMG_COUNTER_HOST_COPIES + 1];
    guint64 frames;
    GstClimgHistogram gaps, latencies;
    GstClimgTimeSpent spent;
} GstClimgMeter;

/* The tracker need not have a device. */
void gst_climg_meter_start(GstClimgMeter *meter, GstClimgTracker *tracker);
GstStructure *gst_climg_meter_report(const GstClimgMeter *meter, GstClimgTracker *tracker);

void gst_climg_meter_count_frame(GstClimgMeter *meter, const GstClimgTrackedFrame *frame);
