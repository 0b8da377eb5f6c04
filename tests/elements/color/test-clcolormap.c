#include "support/suite.h"

static const struct {
    const char *offered;
    GstVideoFormat chosen;
} choices[] = {
    {NULL, GST_VIDEO_FORMAT_RGBx},
    {"format={GRAY16_LE,GRAY8,NV12}", GST_VIDEO_FORMAT_NV12},
    {"format=GRAY16_LE", GST_VIDEO_FORMAT_GRAY16_LE},
};

GST_START_TEST(colour_is_preferred_to_the_inputs_gray)
{
    g_autoptr(Picture) input = picture_noise("GRAY16_LE", 16, 8);
    g_autoptr(Picture) got = through(input, "clcolormap", choices[__i__].offered);
    fail_unless_equals_int(GST_VIDEO_INFO_FORMAT(&got->info), choices[__i__].chosen);
    fail_if(pictures_equal(got, input));
}
GST_END_TEST

static void assert_shows(Rig *rig, const int *samples, int count, const int *levels, int level_count)
{
    g_autoptr(Picture) input = picture_rows("GRAY16_LE", 2, samples, count);
    g_autoptr(Picture) got = rig_process(rig, input);
    assert_rows(got, 1, levels, level_count);
}

GST_START_TEST(the_range_outlasts_new_values_but_not_a_flush)
{
    g_autoptr(Rig) rig = rig_new("clcolormap", "format=GRAY8");
    g_autoptr(Picture) first = picture_rows("GRAY16_LE", 2, VALUES(1000, 1100, 1200));
    picture_free(rig_process(rig, first));
    rig_set(rig, "map", "gray");
    assert_shows(rig, VALUES(1000, 1100, 1640), VALUES(0, 100, 255));

    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    fail_unless(gst_harness_push_event(rig->harness, gst_event_new_flush_start()));
    fail_unless(gst_harness_push_event(rig->harness, gst_event_new_flush_stop(TRUE)));
    fail_unless(gst_harness_push_event(rig->harness, gst_event_new_segment(&segment)));
    assert_shows(rig, VALUES(1000, 1100, 1640), VALUES(0, 40, 255));
}
GST_END_TEST

GST_START_TEST(following_the_range_brings_nothing_to_the_host)
{
    g_setenv("CLIMG_STAGING", "1", TRUE);
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_autoptr(Picture) input = picture_noise("GRAY16_LE", 32, 16);
    g_autoptr(Rig) rig = rig_new("clcolormap", NULL);
    for (int frame = 0; frame < 8; frame++)
        gst_buffer_unref(rig_transform(rig, input->caps, picture_pack(input, NULL)));
    fail_unless_equals_uint64(climg_device_counter(device, CLIMG_COUNTER_DOWNLOADS), 0);
}
GST_END_TEST

static Suite *clcolormap_suite(void)
{
    Suite *suite = suite_create("clcolormap");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, colour_is_preferred_to_the_inputs_gray, choices);
    tcase_add_test(tcase, the_range_outlasts_new_values_but_not_a_flush);
    tcase_add_test(suite_add_deviceless_case(suite, "staging"),
                   following_the_range_brings_nothing_to_the_host);
    return suite;
}

GST_CHECK_MAIN(clcolormap)
