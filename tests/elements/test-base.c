/* What the base parts do for every element: launches, refusals, metas, tags, late values and failures. */
#include "support/driver.h"
#include "support/suite.h"

static const struct {
    const char *description, *output;
} single_launches[] = {
    {"clblur", NULL},
    {"clwarpaffine angle=30", NULL},
    {"clwarpperspective matrix=\"1 0 0 0 1 0 0.001 0 1\"", NULL},
    {"clundistort fisheye-fov=120", NULL},
    {"clresize", "width=48,height=36"},
    {"clresize", "width=20,height=16"},
    {"clpyrdown", NULL},
    {"clcvtcolor", "format=RGBA"},
};

GST_START_TEST(a_frame_is_one_launch)
{
    for (int planar = 0; planar < 2; planar++) {
        g_autoptr(Picture) input = picture_noise(planar ? "I420" : "NV12", 64, 48);
        g_autoptr(Rig) rig = rig_new(single_launches[__i__].description, single_launches[__i__].output);
        picture_free(rig_process(rig, input));
        const guint64 before = device_counter(CLIMG_COUNTER_LAUNCHES);
        picture_free(rig_process(rig, input));
        fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_LAUNCHES) - before, 1);
    }
}
GST_END_TEST

static const struct {
    const char *caps, *elements, *cure;
} refusals[] = {
    {"format=RGB16", "decodebin ! clblur", "videoconvert"},
    {"format=RGB16", "clblur", "videoconvert"},
    {"format=NV12,interlace-mode=interleaved", "decodebin ! clflip video-direction=90r", "deinterlace"},
};

GST_START_TEST(a_refusal_names_the_cure)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=2 ! video/x-raw,%s ! %s ! fakesink", refusals[__i__].caps,
                     refusals[__i__].elements);
    assert_fails(pipeline, refusals[__i__].cure);
}
GST_END_TEST

GST_START_TEST(a_converter_upstream_picks_a_format_that_is_taken)
{
    g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc num-buffers=2 ! video/x-raw,format=RGB16 ! "
                                                  "decodebin ! videoconvert ! clblur ! fakesink");
    pipeline_run(pipeline);
}
GST_END_TEST

GST_START_TEST(a_progressive_frame_of_a_mixed_stream_may_be_moved)
{
    g_autoptr(Picture) input = picture_rows("GRAY8,interlace-mode=mixed", 2, VALUES(1, 2, 3));
    g_autoptr(Picture) got = through(input, "clflip video-direction=horiz", NULL);
    assert_rows(got, 0, VALUES(3, 2, 1));
}
GST_END_TEST

GST_START_TEST(a_crop_meta_is_applied)
{
    g_autoptr(Picture) whole = picture_rows("GRAY8", 4, VALUES(1, 2, 3, 4, 5, 6)),
                       shown = picture_new("GRAY8", 3, 2);
    GstBuffer *buffer = picture_pack(whole, &(Layout){0});
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(buffer);
    *crop = (GstVideoCropMeta){crop->meta, 2, 1, 3, 2};
    g_autoptr(Rig) rig = rig_new("clflip video-direction=horiz", NULL);
    g_autoptr(GstBuffer) output = rig_transform(rig, shown->caps, buffer);
    fail_if(gst_buffer_get_video_crop_meta(output));
    g_autoptr(Picture) got = picture_unpack(output, shown->caps);
    assert_rows(got, 0, VALUES(5, 4, 3));
}
GST_END_TEST

GST_START_TEST(an_empty_gap_buffer_is_no_error)
{
    g_autoptr(Picture) input = picture_flat("GRAY8", 8, 4, VALUES(9));
    g_autoptr(Rig) rig = rig_new("clblur", NULL);
    GstBuffer *gap = gst_buffer_new();
    GST_BUFFER_FLAG_SET(gap, GST_BUFFER_FLAG_GAP);
    fail_unless_equals_int(rig_push(rig, input->caps, gap), GST_FLOW_OK);
    GstBuffer *passed = gst_harness_try_pull(rig->harness);
    fail_unless(!passed || GST_BUFFER_FLAG_IS_SET(passed, GST_BUFFER_FLAG_GAP));
    gst_clear_buffer(&passed);
    g_autoptr(Picture) got = rig_process(rig, input);
    assert_flat(got, 0, VALUES(9));
    assert_quiet(rig->bus);
}
GST_END_TEST

GST_START_TEST(transfer_and_primaries_travel_through_rgb)
{
    g_autoptr(Picture) input = picture_noise("P010_10LE,colorimetry=bt2100-pq", 16, 8);
    g_autoptr(Picture) got = through(input, "clcvtcolor", "format=RGBA64_LE");
    fail_unless_equals_int(got->info.colorimetry.transfer, GST_VIDEO_TRANSFER_SMPTE2084);
    fail_unless_equals_int(got->info.colorimetry.primaries, GST_VIDEO_COLOR_PRIMARIES_BT2020);
}
GST_END_TEST

GST_START_TEST(a_live_stream_goes_on_while_a_kernel_is_built)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 16, 8);
    g_autoptr(Rig) rig = rig_new("clblur kernel-width=3", NULL);
    gst_harness_set_live(rig->harness, TRUE);
    g_autoptr(Picture) old = rig_process(rig, input);
    rig_set(rig, "method", "median");
    g_autoptr(Picture) got = rig_process(rig, input);
    assert_near(got, old, 0, "the frame after the change");
    while (pictures_equal(got, old)) {
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
        picture_free(got);
        got = rig_process(rig, input);
    }
    g_autoptr(Picture) want = through(input, "clblur kernel-width=3 method=median", NULL);
    assert_near(got, want, 0, "the first frame to change");
}
GST_END_TEST

GST_START_TEST(downstream_may_change_size_while_a_kernel_is_built)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 16, 8);
    g_autoptr(Rig) rig = rig_new("clresize interpolation=nearest", "width=32,height=16");
    gst_harness_set_live(rig->harness, TRUE);
    picture_free(rig_process(rig, input));
    rig_set(rig, "interpolation", "cubic");
    gst_harness_set_sink_caps_str(rig->harness, "video/x-raw,width=24,height=12");
    g_autoptr(Picture) old = rig_process(rig, input), got = rig_process(rig, input);
    while (pictures_equal(got, old)) {
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
        picture_free(got);
        got = rig_process(rig, input);
    }
    g_autoptr(Picture) want = through(input, "clresize interpolation=cubic", "width=24,height=12");
    assert_near(got, want, 0, "the first frame with the new value");
}
GST_END_TEST

GST_START_TEST(one_streams_failure_leaves_another_alone)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 16, 8);
    g_autoptr(Rig) failing = rig_new("clblur kernel-width=3", NULL),
                   other = rig_new("clblur kernel-width=3", NULL);
    picture_free(rig_process(failing, input));
    g_autoptr(Picture) want = rig_process(other, input);
    /* This one is on the device already, so that what fails is the kernel. */
    GstBuffer *frame = rig_transform(failing, input->caps, picture_pack(input, NULL));
    driver_plan_fault(DRIVER_ENQUEUES, 0, 1);
    fail_unless_equals_int(rig_push(failing, input->caps, frame), GST_FLOW_ERROR);
    fail_unless(driver_end_fault());
    g_autoptr(Picture) got = rig_process(other, input);
    assert_near(got, want, 0, "the other stream");
    assert_quiet(other->bus);
}
GST_END_TEST

static Suite *base_suite(void)
{
    Suite *suite = suite_create("base");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, a_frame_is_one_launch, single_launches);
    tcase_add_table_test(tcase, a_refusal_names_the_cure, refusals);
    tcase_add_test(tcase, a_converter_upstream_picks_a_format_that_is_taken);
    tcase_add_test(tcase, a_progressive_frame_of_a_mixed_stream_may_be_moved);
    tcase_add_test(tcase, a_crop_meta_is_applied);
    tcase_add_test(tcase, an_empty_gap_buffer_is_no_error);
    tcase_add_test(tcase, transfer_and_primaries_travel_through_rgb);
    tcase_add_test(tcase, a_live_stream_goes_on_while_a_kernel_is_built);
    tcase_add_test(tcase, downstream_may_change_size_while_a_kernel_is_built);
    tcase_add_test(tcase, one_streams_failure_leaves_another_alone);
    return suite;
}

GST_CHECK_MAIN(base)
