#include "clips.h"
#include <math.h>

enum {
    WIDTH = 160,
    HEIGHT = 120,
};

static const int shakes[][2] = {{0, 0}, {4, -2}, {-4, 2}, {2, 4}, {-2, -4}, {4, 4}};

/* With a region on one place in the scene. */
static void push_shaken(Rig *rig, const char *format, int index)
{
    const int x = shakes[index][0], y = shakes[index][1];
    g_autoptr(Picture) picture = scene_at(format, WIDTH, HEIGHT, x, y);
    GstBuffer *buffer = stamped(picture, index);
    gst_buffer_add_video_region_of_interest_meta(buffer, "sign", 40 - x, 30 - y, 20, 10);
    fail_unless_equals_int(push_buffer(rig, picture, buffer), GST_FLOW_OK);
}

static const GstVideoRegionOfInterestMeta *region_of(GstBuffer *buffer)
{
    return (GstVideoRegionOfInterestMeta *)gst_buffer_get_meta(buffer,
                                                               GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
}

static const char *const formats[] = {"NV12", "RGBA", "YUY2", "P010_10LE"};

GST_START_TEST(on_a_tripod_the_picture_and_its_regions_stand_still)
{
    g_autoptr(Rig) rig = rig_new("clstabilize tripod=true crop=0.2 look-ahead=4", NULL);
    for (int i = 0; i < (int)G_N_ELEMENTS(shakes); i++)
        push_shaken(rig, formats[__i__], i);
    push_event(rig, gst_event_new_eos());

    g_autoptr(Picture) input = scene_at(formats[__i__], WIDTH, HEIGHT, 0, 0);
    g_autoptr(Picture) want = through(input, "clwarpaffine scale=1.25 border=replicate", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(shakes); i++) {
        g_autoptr(GstBuffer) result = pull_buffer(rig);
        g_autoptr(Picture) got = picture_unpack(result, input->caps);
        assert_near(got, want, 3 << (input->info.finfo->depth[0] - 8), formats[__i__]);
        const GstVideoRegionOfInterestMeta *region = region_of(result);
        const int left = (int)region->x, right = left + (int)region->w, top = (int)region->y;
        fail_unless(left <= 30 && left >= 27 && right >= 55 && right <= 58 && top <= 22 && top >= 20);
    }
}
GST_END_TEST

GST_START_TEST(a_value_belongs_to_the_frame_that_it_came_with)
{
    g_autoptr(Rig) rig = rig_new("clstabilize name=steady tripod=true crop=0.2", NULL);
    for (int i = 0; i < 4; i++) {
        if (i == 2)
            push_event(rig,
                       gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM,
                                            gst_structure_new("climg-set", "target", G_TYPE_STRING, "steady",
                                                              "crop", G_TYPE_DOUBLE, 0.4, NULL)));
        push_shaken(rig, "NV12", i);
    }
    push_event(rig, gst_event_new_eos());
    for (int i = 0; i < 4; i++) {
        g_autoptr(GstBuffer) result = pull_buffer(rig);
        fail_unless(fabs(region_of(result)->w - 1 - 20 / (i < 2 ? 0.8 : 0.6)) < 3.5,
                    "frame %d has another crop", i);
    }
}
GST_END_TEST

GST_START_TEST(a_pointer_is_mapped_back)
{
    g_autoptr(Rig) rig = rig_new("clstabilize tripod=true crop=0.2 look-ahead=0", NULL);
    push_shaken(rig, "NV12", 0);
    push_shaken(rig, "NV12", 1);
    gst_harness_push_upstream_event(rig->harness, gst_navigation_event_new_mouse_move(30, 60, 0));
    double x = 0, y = 0;
    for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig->harness)); gst_event_unref(event))
        if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
            gst_navigation_event_get_coordinates(event, &x, &y);
    fail_unless(hypot(x - 36, y - 62) < 0.1, "it points at %g, %g", x, y);
}
GST_END_TEST

GST_START_TEST(an_interlaced_frame_is_refused)
{
    g_autoptr(Rig) rig = rig_new("clstabilize", NULL);
    g_autoptr(Picture) input = scene_at("NV12,interlace-mode=mixed", WIDTH, HEIGHT, 0, 0);
    push_frame(rig, input, 0);
    GstBuffer *buffer = stamped(input, 1);
    GST_BUFFER_FLAG_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
    fail_unless_equals_int(push_buffer(rig, input, buffer), GST_FLOW_ERROR);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, "deinterlace");
}
GST_END_TEST

static Suite *clstabilize_suite(void)
{
    Suite *suite = suite_create("clstabilize");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, on_a_tripod_the_picture_and_its_regions_stand_still, formats);
    tcase_add_test(tcase, a_value_belongs_to_the_frame_that_it_came_with);
    tcase_add_test(tcase, a_pointer_is_mapped_back);
    tcase_add_test(tcase, an_interlaced_frame_is_refused);
    return suite;
}

GST_CHECK_MAIN(clstabilize)
