#define _XOPEN_SOURCE 700 /* NOLINT: for links and pipes */
#include "support/suite.h"
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#define SOURCE "videotestsrc num-buffers=40 ! video/x-raw,format=GRAY8,width=64,height=48"

/* Runs `upstream` into clbench, and returns the JSON report. */
static char *measure(const char *upstream, const char *properties)
{
    g_autoptr(GstElement) pipeline = pipeline_new(
        "%s ! clbench silent=true location=$DIR/report.json %s ! fakesink", upstream, properties);
    pipeline_run(pipeline);
    return scratch_read("report.json");
}

static double number(const char *report, const char *key)
{
    g_autofree char *label = g_strdup_printf("\"%s\":", key);
    const char *found = strstr(report, label);
    fail_unless(found, "no %s in %s", key, report);
    char *end;
    const double value = g_ascii_strtod(found + strlen(label), &end);
    fail_unless(end > found + strlen(label) && isfinite(value), "%s is no number in %s", key, report);
    return value;
}

static void assert_count(const char *report, const char *key, int count)
{
    fail_unless(number(report, key) == count, "%s is not %d in %s", key, count, report);
}

GST_START_TEST(the_report_agrees_with_itself)
{
    g_autofree char *report = measure(SOURCE " ! clblur ! identity sleep-time=1000", "");
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    fail_unless(strstr(report, climg_device_name(device)), "%s", report);
    assert_count(report, "frames", 30);
    fail_unless(fabs(number(report, "fps") * number(report, "seconds") - 30) < 0.5, "%s", report);
    fail_unless(number(report, "p50") > 0 && number(report, "p50") <= number(report, "p95") &&
                    number(report, "p95") <= number(report, "p99") &&
                    number(report, "p99") <= number(report, "max"),
                "%s", report);
    fail_unless(number(report, "cpu_percent") >= 0);
}
GST_END_TEST

GST_START_TEST(start_up_counts_only_with_no_warmup)
{
    g_autofree char *cold = measure(SOURCE " ! clblur", "warmup=0");
    assert_count(cold, "frames", 40);
    fail_unless(number(cold, "allocations") > 0 && number(cold, "kernel_builds") > 0, "%s", cold);

    g_autofree char *warm = measure(SOURCE " ! clpyrdown", "");
    assert_count(warm, "allocations", 0);
    assert_count(warm, "kernel_builds", 0);
}
GST_END_TEST

GST_START_TEST(only_host_mode_downloads)
{
    const int copies = 30 * copies_per_transfer();
    g_autofree char *host = measure(SOURCE " ! clblur", "");
    assert_count(host, "uploads", copies);
    assert_count(host, "downloads", copies);

    g_autofree char *device = measure(SOURCE " ! clblur", "mode=device");
    assert_count(device, "uploads", copies);
    assert_count(device, "downloads", 0);
}
GST_END_TEST

GST_START_TEST(a_profile_lists_the_elements_upstream)
{
    g_autofree char *report =
        measure(SOURCE " ! clblur name=soft ! queue ! clpyrdown name=small", "profile=true");
    static const char *const names[] = {"\"soft\"", "\"small\""};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *entry = strstr(report, names[i]);
        fail_unless(entry && number(entry, "kernel_us") > 0, "%s is not timed in %s", names[i], report);
    }
}
GST_END_TEST

static GstStructure *final_report(const char *description)
{
    g_autoptr(GstElement) pipeline = pipeline_new("%s", description);
    g_autoptr(GPtrArray) reports = pipeline_finish(pipeline);
    return g_ptr_array_steal_index(reports, reports->len - 1);
}

static double median_latency(const char *description)
{
    g_autoptr(GstStructure) report = final_report(description);
    const GstStructure *latency = gst_value_get_structure(gst_structure_get_value(report, "latency_ms"));
    return g_value_get_double(gst_structure_get_value(latency, "p50"));
}

#define FEW "videotestsrc num-buffers=8 ! video/x-raw,format=GRAY8,width=64,height=48"
#define BENCH "clbench silent=true warmup=2"

static const char *const late_paths[] = {
    FEW " ! clblur ! identity sleep-time=20000 ! clblur ! " BENCH " ! fakesink",
    FEW " ! clblur ! videoconvert ! video/x-raw,format=RGB ! identity sleep-time=20000 ! " BENCH
        " ! fakesink",
    FEW " ! tee name=t ! queue ! fakesink t. ! clblur ! identity sleep-time=20000 ! " BENCH " ! fakesink",
    FEW " ! tee name=t ! queue ! clblur ! identity sleep-time=20000 ! c.sink_0 t. ! queue ! c.sink_1 "
        "clcombine name=c ! " BENCH " ! fakesink",
    FEW " ! clblur ! identity sleep-time=20000 ! clcompositor name=c ! " BENCH " ! fakesink " FEW " ! c.",
};

GST_START_TEST(latency_counts_from_the_first_of_our_elements)
{
    fail_unless(median_latency(late_paths[__i__]) >= 20 * 0.99);
}
GST_END_TEST

/* Neither the time before the first element nor the time until the next frame is latency. */
GST_START_TEST(a_paced_stream_has_less_latency_than_its_period)
{
    const double latency =
        median_latency(FEW " ! identity sleep-time=200000 ! clblur ! " BENCH " mode=device ! fakesink");
    fail_unless(latency > 0 && latency < 150, "%g ms", latency);
}
GST_END_TEST

#define HEAVY                                                                                     \
    "cltestsrc memory=device num-buffers=24 ! video/x-raw,format=GRAY8,width=1920,height=1080 ! " \
    "clblur kernel-width=63 ! clblur kernel-width=63 ! clblur kernel-width=63 ! clblur kernel-width=63"

static const struct {
    const char *limit, *description;
} limits[] = {
    {"upstream", FEW " ! identity sleep-time=50000 ! clblur ! " BENCH " ! fakesink"},
    {"upstream", FEW " ! identity sleep-time=50000 ! " BENCH " ! fakesink"},
    {"downstream", FEW " ! clblur ! " BENCH " ! identity sleep-time=50000 ! fakesink"},
    {"downstream",
     FEW " ! clblur ! queue ! " BENCH " ! queue max-size-buffers=1 ! identity sleep-time=50000 ! fakesink"},
    {"device", HEAVY " ! " BENCH " mode=device ! fakesink"},
    {"device", HEAVY " ! queue ! " BENCH " mode=device ! fakesink"},
    {"device", HEAVY " ! " BENCH " mode=device ! clpyrdown ! clpyrdown ! cldownload ! fakesink"},
    {"transfers", "cltestsrc memory=system num-buffers=24 ! video/x-raw,format=RGBA,width=3840,height=2160 ! "
                  "clupload ! queue ! " BENCH " warmup=12 mode=device ! fakesink"},
};

GST_START_TEST(the_limit_is_named)
{
    g_autoptr(GstStructure) report = final_report(limits[__i__].description);
    fail_unless_equals_string(gst_structure_get_string(report, "limit"), limits[__i__].limit);
}
GST_END_TEST

GST_START_TEST(frames_are_stamped_only_while_a_clbench_runs)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 64, 48);
    g_autoptr(Rig) rig = rig_new("clblur", NULL);
    for (int i = 0; i < 3; i++) {
        g_autoptr(Rig) bench = i == 1 ? rig_new("clbench silent=true", NULL) : NULL;
        g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, picture_pack(input, NULL));
        const GstMetaInfo *stamp = gst_meta_get_info("GstClimgStampMeta");
        fail_unless_equals_int(stamp ? gst_buffer_get_n_meta(output, stamp->api) : 0, i == 1);
    }
}
GST_END_TEST

GST_START_TEST(any_caps_are_measured)
{
    g_autofree char *report = measure("fakesrc num-buffers=25 ! application/x-anything", "warmup=5");
    assert_count(report, "frames", 20);
}
GST_END_TEST

GST_START_TEST(a_stream_shorter_than_the_warmup_reports_no_frames)
{
    g_autofree char *report = measure(SOURCE, "warmup=100");
    assert_count(report, "frames", 0);
    assert_count(report, "fps", 0);
}
GST_END_TEST

GST_START_TEST(the_report_is_also_a_message)
{
    g_autoptr(GstElement) pipeline = pipeline_new(SOURCE " ! clbench silent=true ! fakesink");
    g_autoptr(GPtrArray) reports = pipeline_finish(pipeline);
    fail_unless(reports->len > 0);
    const GstStructure *last = reports->pdata[reports->len - 1];
    fail_unless_equals_string(gst_structure_get_name(last), "clbench");
    g_autofree char *frames = gst_value_serialize(gst_structure_get_value(last, "frames"));
    fail_unless_equals_string(frames, "30");
}
GST_END_TEST

GST_START_TEST(frames_pass_unchanged)
{
    g_autoptr(Picture) input = picture_noise("NV12", 33, 17);
    g_autoptr(Picture) got = through(input, "clupload ! clbench silent=true", NULL);
    assert_near(got, input, 0, "clbench");
}
GST_END_TEST

GST_START_TEST(an_older_report_is_replaced_whole)
{
    g_autofree char *older = g_strnfill(5000, 'x');
    scratch_write("target.json", older, -1);
    g_autofree char *target = scratch_expand("$DIR/target.json"), *path = scratch_expand("$DIR/report.json");
    g_autofree char *kept_path = scratch_expand("$DIR/kept.json");
    fail_unless(symlink(target, path) == 0 && link(target, kept_path) == 0);
    g_free(measure(SOURCE, ""));

    g_autofree char *report = scratch_read("target.json"), *kept = scratch_read("kept.json");
    fail_unless(report[0] == '{' && g_str_has_suffix(report, "}\n"), "%s", report);
    fail_unless(g_str_equal(kept, older), "the older report was written over in place");
}
GST_END_TEST

GST_START_TEST(a_stream_with_no_frame_leaves_an_older_report)
{
    scratch_write("report.json", "older", -1);
    g_autofree char *report = measure("videotestsrc num-buffers=0", "");
    fail_unless_equals_string(report, "older");
}
GST_END_TEST

GST_START_TEST(a_report_goes_into_a_pipe)
{
    g_autofree char *path = scratch_expand("$DIR/pipe");
    fail_unless(mkfifo(path, 0600) == 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    g_autoptr(GstElement) pipeline =
        pipeline_new(SOURCE " ! clbench silent=true location=$DIR/pipe ! fakesink");
    pipeline_run(pipeline);
    char report[1000] = {0};
    fail_unless(read(reader, report, sizeof report - 1) > 0);
    close(reader);
    assert_count(report, "frames", 30);
}
GST_END_TEST

GST_START_TEST(a_report_that_cannot_be_written_is_an_error)
{
    assert_refused("clbench silent=true location=$DIR/absent/report.json", "report.json");
}
GST_END_TEST

static Suite *clbench_suite(void)
{
    Suite *suite = suite_create("clbench");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_test(tcase, the_report_agrees_with_itself);
    tcase_add_test(tcase, start_up_counts_only_with_no_warmup);
    tcase_add_test(tcase, only_host_mode_downloads);
    tcase_add_test(tcase, a_profile_lists_the_elements_upstream);
    tcase_add_table_test(tcase, latency_counts_from_the_first_of_our_elements, late_paths);
    tcase_add_test(tcase, a_paced_stream_has_less_latency_than_its_period);
    tcase_add_table_test(tcase, the_limit_is_named, limits);
    tcase_add_test(tcase, frames_are_stamped_only_while_a_clbench_runs);
    tcase_add_test(tcase, any_caps_are_measured);
    tcase_add_test(tcase, a_stream_shorter_than_the_warmup_reports_no_frames);
    tcase_add_test(tcase, the_report_is_also_a_message);
    tcase_add_test(tcase, frames_pass_unchanged);
    tcase_add_test(tcase, an_older_report_is_replaced_whole);
    tcase_add_test(tcase, a_stream_with_no_frame_leaves_an_older_report);
    tcase_add_test(tcase, a_report_goes_into_a_pipe);
    tcase_add_test(tcase, a_report_that_cannot_be_written_is_an_error);
    return suite;
}

GST_CHECK_MAIN(clbench)
