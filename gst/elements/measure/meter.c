#include "elements/measure/meter.h"
#include <math.h>

/* Each bin is 0.6% above the last, so they reach from 10 nanoseconds to 7 minutes. */
#define BIN_RATIO 1.006
#define FIRST_BIN_NS 10.0

/* A frame may be seen as finished this much later than it was, which is no sign of a backlog. */
#define LATEST_NOTICE GST_MSECOND

static const char *const counter_names[] = {
    [CLIMG_COUNTER_UPLOADS] = "uploads",         [CLIMG_COUNTER_DOWNLOADS] = "downloads",
    [CLIMG_COUNTER_ALLOCATIONS] = "allocations", [CLIMG_COUNTER_KERNEL_BUILDS] = "kernel_builds",
    [CLIMG_COUNTER_LAUNCHES] = "launches",       [CLIMG_COUNTER_HOST_COPIES] = "host_copies",
};

void gst_climg_meter_start(GstClimgMeter *meter, GstClimgTracker *tracker)
{
    ClimgDevice *device = tracker->device;
    gst_climg_tracker_forget_samples(tracker);
    *meter = (GstClimgMeter){.start = gst_util_get_timestamp(), .cpu_at_start = clock()};
    meter->latest = meter->start;
    for (guint i = 0; device && i < G_N_ELEMENTS(counter_names); i++)
        meter->counters_at_start[i] = climg_device_counter(device, i);
}

static void count_time(GstClimgHistogram *histogram, GstClockTime time)
{
    const double bin = log(fmax((double)time / FIRST_BIN_NS, 1)) / log(BIN_RATIO);
    histogram->counts[MIN(lround(bin), GST_CLIMG_METER_BINS - 1)]++;
    histogram->longest = MAX(histogram->longest, time);
}

void gst_climg_meter_count_frame(GstClimgMeter *meter, const GstClimgTrackedFrame *frame)
{
    const GstClockTime finish = MAX(frame->finish, meter->latest),
                       overdue = CLAMP(frame->arrival + LATEST_NOTICE, meter->latest, finish);
    count_time(&meter->gaps, finish - meter->latest);
    count_time(&meter->latencies, finish - frame->entry);
    meter->spent.backlog += (double)(finish - overdue) / GST_SECOND;
    meter->latest = finish;
    meter->frames++;
}

static double percentile_ms(const GstClimgHistogram *histogram, guint64 total, guint percent)
{
    int bin = 0;
    for (guint64 seen = histogram->counts[0]; 100 * seen < percent * total; seen += histogram->counts[bin])
        bin++;
    return fmin(FIRST_BIN_NS * pow(BIN_RATIO, bin), (double)histogram->longest) / GST_MSECOND;
}

static GstStructure *summarize(const char *name, const GstClimgHistogram *histogram, guint64 total)
{
    /* clang-format off */
    return gst_structure_new(name,
        "p50", G_TYPE_DOUBLE, percentile_ms(histogram, total, 50),
        "p95", G_TYPE_DOUBLE, percentile_ms(histogram, total, 95),
        "p99", G_TYPE_DOUBLE, percentile_ms(histogram, total, 99),
        "max", G_TYPE_DOUBLE, (double)histogram->longest / GST_MSECOND, NULL);
    /* clang-format on */
}

GstStructure *gst_climg_meter_report(const GstClimgMeter *meter, GstClimgTracker *tracker)
{
    ClimgDevice *device = tracker->device;
    const double seconds = (double)(meter->latest - meter->start) / GST_SECOND;
    const double elapsed = (double)(gst_util_get_timestamp() - meter->start) / GST_SECOND;
    const double cpu_seconds = (double)(clock() - meter->cpu_at_start) / CLOCKS_PER_SEC;
    g_autoptr(GstStructure) frame_ms = summarize("frame_ms", &meter->gaps, meter->frames),
                            latency_ms = summarize("latency_ms", &meter->latencies, meter->frames);
    const char *limit =
        gst_climg_find_limit(&meter->spent, seconds, gst_climg_tracker_sees_transfers(tracker));
    /* clang-format off */
    GstStructure *report = gst_structure_new("clbench",
        "device", G_TYPE_STRING, device ? climg_device_name(device) : "none",
        "frames", G_TYPE_UINT64, meter->frames,
        "seconds", G_TYPE_DOUBLE, seconds,
        "fps", G_TYPE_DOUBLE, seconds > 0 ? (double)meter->frames / seconds : 0,
        "frame_ms", GST_TYPE_STRUCTURE, frame_ms,
        "latency_ms", GST_TYPE_STRUCTURE, latency_ms,
        "limit", G_TYPE_STRING, limit,
        "cpu_percent", G_TYPE_DOUBLE, elapsed > 0 ? 100 * cpu_seconds / elapsed : 0, NULL);
    /* clang-format on */
    for (guint i = 0; i < G_N_ELEMENTS(counter_names); i++)
        gst_structure_set(report, counter_names[i], G_TYPE_UINT64,
                          device ? climg_device_counter(device, i) - meter->counters_at_start[i] : 0, NULL);
    return report;
}
