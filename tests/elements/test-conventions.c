/* What GStreamer expects of any video filter, and the base class does for all of them. */
#include "support/driver.h"
#include "support/suite.h"

/* The scanner would blacklist a plugin that a driver crashed in. */
GST_START_TEST(nothing_is_asked_of_the_driver_before_a_start)
{
    driver_plan_fault(DRIVER_DEVICE_LISTS, 0, 1);
    GList *features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "climg");
    fail_unless(features, "the plugin is not on GST_PLUGIN_PATH");
    for (GList *link = features; link; link = link->next)
        gst_object_unref(gst_element_factory_create(link->data, NULL));
    gst_plugin_feature_list_free(features);
    fail_if(driver_end_fault());
}
GST_END_TEST

GST_START_TEST(a_late_frame_is_dropped_but_not_by_the_benchmark)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 32, 16);
    g_autoptr(Rig) rig = rig_new(__i__ ? "clbench silent=true" : "clblur", NULL);
    picture_free(rig_process(rig, input));
    gst_harness_push_upstream_event(rig->harness,
                                    gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, 0));
    fail_unless_equals_int(rig_push(rig, input->caps, picture_pack(input, NULL)), GST_FLOW_OK);
    fail_unless_equals_int(gst_harness_buffers_in_queue(rig->harness), __i__);
}
GST_END_TEST

GST_START_TEST(in_mixed_mode_each_frame_says_whether_it_has_fields)
{
    g_autoptr(Picture) mixed = picture_noise("GRAY8,interlace-mode=mixed", 32, 16);
    g_autoptr(Picture) plain = picture_new(__i__ ? "GRAY8,interlace-mode=interleaved" : "GRAY8", 32, 16);
    FOR_EACH_SAMPLE (mixed, c, x, y)
        *picture_at(plain, c, x, y) = *picture_at(mixed, c, x, y);
    GstBuffer *buffer = picture_pack(mixed, NULL);
    GST_BUFFER_FLAG_SET(buffer, __i__ ? GST_VIDEO_BUFFER_FLAG_INTERLACED : 0);

    g_autoptr(Rig) rig = rig_new("clblur", NULL);
    g_autoptr(Picture) got = rig_process_buffer(rig, mixed->caps, buffer),
                       want = through(plain, "clblur", NULL);
    assert_near(got, want, 0, "mixed mode");
}
GST_END_TEST

GST_START_TEST(an_overlay_follows_the_picture)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 32, 16), logo = picture_noise("BGRA", 4, 4);
    g_autoptr(GstBuffer) pixels = picture_pack(logo, &(Layout){0});
    g_autoptr(GstVideoOverlayRectangle) rectangle =
        gst_video_overlay_rectangle_new_raw(pixels, 20, 8, 4, 4, 0);
    g_autoptr(GstVideoOverlayComposition) overlay = gst_video_overlay_composition_new(rectangle);
    GstBuffer *buffer = picture_pack(input, NULL);
    gst_buffer_add_video_overlay_composition_meta(buffer, overlay);

    g_autoptr(Rig) rig = rig_new(__i__ ? "clblur" : "clpyrdown", NULL);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, buffer);
    const GstVideoOverlayCompositionMeta *meta = gst_buffer_get_video_overlay_composition_meta(output);
    int x, y;
    guint width, height;
    gst_video_overlay_rectangle_get_render_rectangle(
        gst_video_overlay_composition_get_rectangle(meta->overlay, 0), &x, &y, &width, &height);
    const int step = __i__ ? 1 : 2;
    fail_unless(x == 20 / step && y == 8 / step && width == 4U / step && height == 4U / step,
                "%ux%u at (%d, %d)", width, height, x, y);
}
GST_END_TEST

/* Upstream was told that any layout would do, and its queues may be full of such frames. */
GST_START_TEST(padded_frames_do_not_slip_out_when_a_filter_starts_to_pass_through)
{
    g_autoptr(Picture) input = picture_noise("NV12", 32, 16);
    g_autoptr(Rig) rig = rig_new("clflip video-direction=180", NULL);
    picture_free(rig_process(rig, input));
    g_autoptr(GstQuery) query = gst_query_new_allocation(input->caps, TRUE);
    fail_unless(gst_pad_peer_query(rig->harness->srcpad, query));
    fail_unless(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));

    rig_set(rig, "video-direction", "identity");
    GstBuffer *padded = picture_pack(input, &(Layout){.row_padding = 12});
    gst_buffer_add_video_region_of_interest_meta(padded, "face", 1, 2, 3, 4);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, padded), want = picture_pack(input, NULL);
    guint8 bytes[32 * 16 * 3 / 2];
    gst_buffer_extract(want, 0, bytes, sizeof bytes);
    fail_unless_equals_int(gst_buffer_memcmp(output, 0, bytes, sizeof bytes), 0);
    fail_if(gst_buffer_get_video_meta(output));
    fail_unless(gst_buffer_get_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));
    fail_unless(GST_BUFFER_PTS_IS_VALID(output));
}
GST_END_TEST

static Suite *conventions_suite(void)
{
    Suite *suite = suite_create("conventions");
    TCase *tcase = suite_add_deviceless_case(suite, "general");
    tcase_add_test(tcase, nothing_is_asked_of_the_driver_before_a_start);
    tcase_add_loop_test(tcase, a_late_frame_is_dropped_but_not_by_the_benchmark, 0, 2);
    tcase_add_loop_test(tcase, in_mixed_mode_each_frame_says_whether_it_has_fields, 0, 2);
    tcase_add_loop_test(tcase, an_overlay_follows_the_picture, 0, 2);
    tcase_add_test(tcase, padded_frames_do_not_slip_out_when_a_filter_starts_to_pass_through);
    return suite;
}

GST_CHECK_MAIN(conventions)
