/* The reader and copier of regions, and the regions' way through the elements. */
#include "base/regions.h"
#include "support/suite.h"
#if HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Each region as "type id: x y w h", with commas between. */
static void assert_regions(GstBuffer *buffer, const char *want)
{
    g_autoptr(GArray) regions = gst_climg_regions_read(buffer, NULL);
    g_autoptr(GString) got = g_string_new(NULL);
    for (guint i = 0; i < regions->len; i++) {
        const GstClimgRegion *r = &g_array_index(regions, GstClimgRegion, i);
        g_string_append_printf(got, "%s%s %d: %d %d %d %d", i ? ", " : "", g_quark_to_string(r->type), r->id,
                               r->box.x, r->box.y, r->box.width, r->box.height);
    }
    fail_unless_equals_string(got->str, want);
}

/* Shows a box twice, unless it starts at x = 99. */
static void repeat(const ClimgRegion *box, GArray *moved, gpointer data)
{
    for (int i = 1; i <= 2; i++) {
        const ClimgRegion copy = {box->x + 100 * i, box->y, box->x == 99 ? 0 : box->width, box->height};
        g_array_append_val(moved, copy);
    }
}

static GstBuffer *frame_through(const char *description, void (*detect)(GstBuffer *frame))
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 32, 24);
    g_autoptr(Rig) rig = rig_new(description, NULL);
    GstBuffer *frame = picture_pack(input, NULL);
    detect(frame);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, frame);
    return gst_buffer_copy_deep(output);
}

static void add_rois(GstBuffer *frame)
{
    gst_buffer_add_video_region_of_interest_meta(frame, "face", -2, -3, 10, 9)->id = 7;
    gst_buffer_add_video_region_of_interest_meta(frame, "all", G_MININT, 1, G_MAXUINT, G_MAXUINT);
}

GST_START_TEST(positions_are_signed_and_sizes_do_not_overflow)
{
    g_autoptr(GstBuffer) buffer = gst_buffer_new();
    add_rois(buffer);
    assert_regions(buffer, "face 7: -2 -3 10 9, all 0: -536870912 1 1073741824 536870911");
    g_autoptr(GstBuffer) flipped = frame_through("clflip video-direction=horiz", add_rois);
    assert_regions(flipped, "face 7: 24 0 8 6, all 0: 0 1 32 23");
}
GST_END_TEST

GST_START_TEST(each_copy_has_its_id_and_parameters)
{
    g_autoptr(GstBuffer) input = gst_buffer_new(), output = gst_buffer_new();
    GstVideoRegionOfInterestMeta *roi =
        gst_buffer_add_video_region_of_interest_meta(input, "face", 1, 2, 3, 4);
    roi->id = 5;
    roi->parent_id = 6;
    gst_video_region_of_interest_meta_add_param(roi, gst_structure_new_empty("detection"));
    gst_buffer_add_video_region_of_interest_meta(input, "gone", 99, 2, 3, 4);
    gst_climg_regions_copy(output, input, repeat, NULL);
    gst_climg_regions_copy(output, input, NULL, NULL);

    assert_regions(output, "face 5: 101 2 3 4, face 5: 201 2 3 4, face 5: 1 2 3 4, gone 0: 99 2 3 4");
    gpointer position = NULL;
    for (int i = 0; i < 3; i++) {
        roi = (GstVideoRegionOfInterestMeta *)gst_buffer_iterate_meta(output, &position);
        fail_unless(roi->parent_id == 6 && gst_video_region_of_interest_meta_get_param(roi, "detection"));
    }
}
GST_END_TEST

static const char *const ways_to_clredact[] = {"", "clflip video-direction=horiz !", "clthreshold !",
                                               "clflip video-direction=horiz ! clthreshold !"};

GST_START_TEST(an_unreadable_analytics_meta_stops_clredact)
{
    const GstMetaInfo *unreadable =
        gst_meta_register_custom("GstAnalyticsRelationMetaNext", (const char *[]){NULL}, NULL, NULL, NULL);
    g_autofree char *description = g_strconcat(ways_to_clredact[__i__], " clredact", NULL);
    g_autoptr(Picture) input = picture_noise("GRAY8", 32, 24);
    g_autoptr(Rig) rig = rig_new(description, NULL);
    GstBuffer *frame = picture_pack(input, NULL);
    gst_buffer_add_meta(frame, unreadable, NULL);
    fail_unless_equals_int(rig_push(rig, input->caps, frame), GST_FLOW_ERROR);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, "analytics");
}
GST_END_TEST

#if HAVE_ANALYTICS
/* Entry 0 is out of view, 1 a detection, 2 its track, and 3 a detection that takes its type from 4. */
static void add_detections(GstBuffer *frame)
{
    GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(frame);
    GstAnalyticsMtd entry;
    gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string("gone"), 99, 0, 5, 5, 0.5F, &entry);
    gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string("face"), -2, 3, 10, 9, 0.75F, &entry);
    gst_analytics_relation_meta_add_tracking_mtd(meta, 42, 0, &entry);
    gst_analytics_relation_meta_add_od_mtd(meta, 0, 20, 1, 4, 2, 0.5F, &entry);
    gst_analytics_relation_meta_add_cls_mtd(
        meta, 2, (float[]){0.25F, 0.5F},
        (GQuark[]){g_quark_from_string("sign"), g_quark_from_string("plate")}, &entry);
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, 1, 2);
    gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO, 3, 4);
}

static void assert_tracked(GstBuffer *buffer, guint id)
{
    GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta(buffer);
    GstAnalyticsMtd detection, track;
    float confidence;
    guint64 track_id;
    fail_unless(gst_analytics_relation_meta_get_od_mtd(meta, id, &detection) &&
                gst_analytics_od_mtd_get_confidence_lvl(&detection, &confidence) && confidence == 0.75F);
    fail_unless(gst_analytics_relation_meta_get_direct_related(meta, id, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                                               gst_analytics_tracking_mtd_get_mtd_type(),
                                                               &(gpointer){NULL}, &track));
    fail_unless(gst_analytics_tracking_mtd_get_info(&track, &track_id, NULL, NULL, NULL) && track_id == 42);
}

GST_START_TEST(detections_keep_their_ids_and_relations)
{
    g_autoptr(GstBuffer) input = gst_buffer_new(), output = gst_buffer_new();
    add_detections(input);
    gst_climg_regions_copy(output, input, repeat, NULL);
    gst_climg_regions_copy(output, input, NULL, NULL);
    assert_regions(output, "face 1: 98 3 10 9, plate 3: 120 1 4 2, face 5: 198 3 10 9, plate 6: 220 1 4 2, "
                           "gone 7: 99 0 5 5, face 8: -2 3 10 9, plate 10: 20 1 4 2");
    assert_tracked(output, 1);
    assert_tracked(output, 5);
    assert_tracked(output, 8);
}
GST_END_TEST

GST_START_TEST(detections_follow_the_picture_and_are_hidden)
{
    g_autoptr(GstBuffer) output = frame_through(
        "clflip video-direction=horiz ! clredact method=fill fill-color=0xFFFFFFFF", add_detections);
    assert_regions(output, "face 1: 24 3 8 9, plate 3: 8 1 4 2");
    assert_tracked(output, 1);
    for (int y = 3; y < 12; y++)
        fail_if(gst_buffer_memcmp(output, 32 * y + 24, "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 8));
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 26, 0)
GST_START_TEST(a_turned_detection_is_covered)
{
    g_autoptr(GstBuffer) buffer = gst_buffer_new();
    gst_analytics_relation_meta_add_oriented_od_mtd(gst_buffer_add_analytics_relation_meta(buffer), 0, 0, 40,
                                                    100, 20, G_PI_2, 1, &(GstAnalyticsODMtd){0});
    g_autoptr(GArray) regions = gst_climg_regions_read(buffer, NULL);
    const ClimgRegion box = g_array_index(regions, GstClimgRegion, 0).box;
    fail_unless(box.x <= 40 && box.x + box.width >= 60 && box.y <= 0 && box.y + box.height >= 100,
                "%d %d %d %d", box.x, box.y, box.width, box.height);
}
GST_END_TEST
#endif
#endif

static Suite *regions_suite(void)
{
    Suite *suite = suite_create("regions");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_test(tcase, positions_are_signed_and_sizes_do_not_overflow);
    tcase_add_test(tcase, each_copy_has_its_id_and_parameters);
    tcase_add_table_test(tcase, an_unreadable_analytics_meta_stops_clredact, ways_to_clredact);
#if HAVE_ANALYTICS
    tcase_add_test(tcase, detections_keep_their_ids_and_relations);
    tcase_add_test(tcase, detections_follow_the_picture_and_are_hidden);
#if GST_CHECK_VERSION(1, 26, 0)
    tcase_add_test(tcase, a_turned_detection_is_covered);
#endif
#endif
    return suite;
}

GST_CHECK_MAIN(regions)
