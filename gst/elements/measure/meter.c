#include "elements/measure/meter.h"
#include <math.h>

/* Each bin is 0.6% above the last, so they reach from 10 nanoseconds to 7 minutes. */
#define BIN_RATIO 1.006
#define FIRST_BIN_NS 10.0

static const char *const counter_names[] = {
    [CLIMG_COUNTER_UPLOADS] = "uploads",         [CLIMG_COUNTER_DOWNLOADS] = "downloads",
    [CLIMG_COUNTER_ALLOCATIONS] = "allocations", [CLIMG_COUNTER_KERNEL_BUILDS] = "kernel_builds",
    [CLIMG_COUNTER_LAUNCHES] = "launches",       [CLIMG_COUNTER_HOST_COPIES] = "host_copies",
};

void gst_climg_meter_start(GstClimgMeter *meter, ClimgDevice *device)
{
    *meter = (GstClimgMeter){.start = gst_util_get_timestamp(), .cpu_at_start = clock()};
    meter->latest = meter->start;
    for (guint i = 0; device && i < G_N_ELEMENTS(counter_names); i++)
        meter->counters_at_start[i] = climg_device_counter(device, i);
}

void gst_climg_meter_count_frame(GstClimgMeter *meter)
{
    const GstClockTime now = gst_util_get_timestamp(), gap = now - meter->latest;
    const double bin = log(fmax((double)gap / FIRST_BIN_NS, 1)) / log(BIN_RATIO);
    meter->gaps[MIN(lround(bin), GST_CLIMG_METER_BINS - 1)]++;
    meter->longest = MAX(meter->longest, gap);
    meter->latest = now;
    meter->frames++;
}

static double percentile_ms(const GstClimgMeter *meter, guint percent)
{
    int bin = 0;
    for (guint64 seen = meter->gaps[0]; 100 * seen < percent * meter->frames; seen += meter->gaps[bin])
        bin++;
    return fmin(FIRST_BIN_NS * pow(BIN_RATIO, bin), (double)meter->longest) / GST_MSECOND;
}

GstStructure *gst_climg_meter_report(const GstClimgMeter *meter, ClimgDevice *device)
{
    const double seconds = (double)(meter->latest - meter->start) / GST_SECOND;
    const double elapsed = (double)(gst_util_get_timestamp() - meter->start) / GST_SECOND;
    const double cpu_seconds = (double)(clock() - meter->cpu_at_start) / CLOCKS_PER_SEC;
    /* clang-format off */
    g_autoptr(GstStructure) frame_ms = gst_structure_new("frame_ms",
        "p50", G_TYPE_DOUBLE, percentile_ms(meter, 50),
        "p95", G_TYPE_DOUBLE, percentile_ms(meter, 95),
        "p99", G_TYPE_DOUBLE, percentile_ms(meter, 99),
        "max", G_TYPE_DOUBLE, (double)meter->longest / GST_MSECOND, NULL);
    GstStructure *report = gst_structure_new("clbench",
        "device", G_TYPE_STRING, device ? climg_device_name(device) : "none",
        "frames", G_TYPE_UINT64, meter->frames,
        "seconds", G_TYPE_DOUBLE, seconds,
        "fps", G_TYPE_DOUBLE, seconds > 0 ? (double)meter->frames / seconds : 0,
        "frame_ms", GST_TYPE_STRUCTURE, frame_ms,
        "cpu_percent", G_TYPE_DOUBLE, elapsed > 0 ? 100 * cpu_seconds / elapsed : 0, NULL);
    /* clang-format on */
    for (guint i = 0; i < G_N_ELEMENTS(counter_names); i++)
        gst_structure_set(report, counter_names[i], G_TYPE_UINT64,
                          device ? climg_device_counter(device, i) - meter->counters_at_start[i] : 0, NULL);
    return report;
}
