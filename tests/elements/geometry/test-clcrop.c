#include "checks.h"

static const struct {
    const char *description, *output;
    int row[3];
} crops[] = {
    {"clcrop left=1 right=2", NULL, {2, 3, 4}},
    {"clcrop left=-1 right=1", "width=3", {3, 4, 5}},
    {"clcrop left=0 right=-1", "width=3", {1, 2, 3}},
    {"clcrop left=-1 right=-1", "width=3", {2, 3, 4}},
};

GST_START_TEST(sides_come_from_properties_or_from_caps)
{
    g_autoptr(Picture) input = picture_rows("GRAY8", 2, VALUES(1, 2, 3, 4, 5, 6));
    g_autoptr(Picture) got = through(input, crops[__i__].description, crops[__i__].output);
    assert_rows(got, 0, crops[__i__].row, 3);
}
GST_END_TEST

GST_START_TEST(even_crops_copy_every_sample)
{
    g_autoptr(Picture) input = picture_noise("NV12", 22, 12), want = picture_new("NV12", 15, 9);
    FOR_EACH_SAMPLE (want, c, x, y)
        *picture_at(want, c, x, y) = *picture_at(input, c, x + (c ? 2 : 4), y + (c ? 1 : 2));
    g_autoptr(Picture) got = through(input, "clcrop left=4 right=3 top=2 bottom=1", NULL);
    assert_near(got, want, 0, "an even crop");
}
GST_END_TEST

GST_START_TEST(odd_crops_keep_chroma_on_its_sites)
{
    g_autoptr(Picture) input = position_ramps(&sitings[__i__], 28, 24);
    g_autoptr(Picture) got = through(input, "clcrop left=3 top=5 right=2", NULL);
    assert_size(got, 23, 19);
    assert_chroma_follows(got, input, &sitings[__i__], (double[]){1, 0, 3, 0, 1, 5, 0, 0, 1}, 1);
}
GST_END_TEST

GST_START_TEST(regions_and_the_pointer_follow)
{
    g_autoptr(Picture) input = picture_new("GRAY8", 64, 64);
    g_autoptr(Rig) rig = rig_new("clcrop left=15 top=4", NULL);
    assert_region_moves(rig, input, (guint[]){10, 10, 20, 20}, (guint[]){0, 6, 15, 20});
    assert_region_moves(rig, input, (guint[]){0, 0, 15, 20}, NULL);
    assert_pointer_maps_back(rig, 1, 2, 16, 6);
}
GST_END_TEST

GST_START_TEST(a_crop_that_leaves_nothing_is_refused)
{
    assert_refused("clcrop left=4000", "leave nothing");
}
GST_END_TEST

static Suite *clcrop_suite(void)
{
    Suite *suite = suite_create("clcrop");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, sides_come_from_properties_or_from_caps, crops);
    tcase_add_test(tcase, even_crops_copy_every_sample);
    tcase_add_table_test(tcase, odd_crops_keep_chroma_on_its_sites, sitings);
    tcase_add_test(tcase, regions_and_the_pointer_follow);
    tcase_add_test(tcase, a_crop_that_leaves_nothing_is_refused);
    return suite;
}

GST_CHECK_MAIN(clcrop)
