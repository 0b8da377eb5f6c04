/* The figures of a run of finished frames. It takes the same memory however long the run. */
#pragma once

#include <climg/climg.h>
#include <gst/gst.h>
#include <time.h>

#define GST_CLIMG_METER_BINS 4096

typedef struct {
    GstClockTime start, latest, longest;
    clock_t cpu_at_start;
    guint64 counters_at_start[CLIMG_COUNTER_HOST_COPIES + 1];
    guint64 frames;
    guint64 gaps[GST_CLIMG_METER_BINS]; /* times between frames, on a log scale */
} GstClimgMeter;

/* `device` may be NULL in both. */
void gst_climg_meter_start(GstClimgMeter *meter, ClimgDevice *device);
GstStructure *gst_climg_meter_report(const GstClimgMeter *meter, ClimgDevice *device);

void gst_climg_meter_count_frame(GstClimgMeter *meter);
