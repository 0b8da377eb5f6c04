#include "checks.h"

/* Its horizon lies between rows 20 and 21 of the output. */
#define ACROSS_THE_HORIZON "clwarpperspective inverse=true border=wrap matrix=\"41 0 0  0 41 0  0 -2 41\""

static const char *const shifts_by_one[] = {
    "clwarpperspective matrix=\"1 0 1  0 1 0  0 0 1\"",
    "clwarpperspective matrix=\"[[-3, 0, -3], [0, -3, 0], [0, 0, -3]]\"",
    "clwarpperspective matrix=\"1 0 -1  0 1 0  0 0 1\" inverse=true",
    "clwarpperspective src-points=\"-1 0  2 0  2 1  -1 1\"",
    "clwarpperspective dst-points=\"1 0  4 0  4 1  1 1\"",
    "clwarpperspective src-points=\"0 0  7 1  9 8  1 5\" dst-points=\"1 0  8 1  10 8  2 5\"",
};

GST_START_TEST(a_shift_can_be_written_in_many_ways)
{
    g_autoptr(Picture) input = picture_rows("GRAY8", 2, VALUES(10, 20, 30, 40));
    g_autoptr(Picture) got = through(input, shifts_by_one[__i__], NULL);
    assert_rows(got, 0, VALUES(0, 10, 20, 30));
}
GST_END_TEST

GST_START_TEST(the_default_takes_corners_to_corners)
{
    g_autoptr(Picture) input = picture_noise("NV12", 33, 17);
    g_autoptr(Picture) same = through(input, "clwarpperspective", NULL);
    assert_near(same, input, 0, "no properties");
    g_autoptr(Picture) row = picture_rows("GRAY8", 1, VALUES(0, 90));
    g_autoptr(Picture) wider = through(row, "clwarpperspective", "width=4");
    assert_rows(wider, 0, VALUES(0, 30, 60, 90));
}
GST_END_TEST

GST_START_TEST(points_land_on_points)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 40, 30);
    g_autoptr(Picture) got =
        through(input, "clwarpperspective interpolation=linear src-points=\"9 4  31 2  38 27  1 20\"",
                "width=16,height=24");
    fail_unless_equals_int(*picture_at(got, 0, 0, 0), *picture_at(input, 0, 9, 4));
    fail_unless_equals_int(*picture_at(got, 0, 15, 0), *picture_at(input, 0, 31, 2));
    fail_unless_equals_int(*picture_at(got, 0, 15, 23), *picture_at(input, 0, 38, 27));
    fail_unless_equals_int(*picture_at(got, 0, 0, 23), *picture_at(input, 0, 1, 20));
}
GST_END_TEST

GST_START_TEST(chroma_stays_on_its_sites)
{
    g_autoptr(Picture) input = position_ramps(&sitings[__i__], 31, 24);
    g_autoptr(Picture) got =
        through(input, "clwarpperspective inverse=true matrix=\"1.2 0.3 -2  -0.1 1.1 1  0.01 0.02 1\"", NULL);
    assert_chroma_follows(got, input, &sitings[__i__], (double[]){1.2, 0.3, -2, -0.1, 1.1, 1, 0.01, 0.02, 1},
                          1);
}
GST_END_TEST

GST_START_TEST(the_mirrored_side_of_the_horizon_is_border)
{
    g_autoptr(Picture) input = picture_flat("I420,chroma-site=jpeg", 40, 40, VALUES(200, 60, 70));
    g_autoptr(Picture) both = through(input, ACROSS_THE_HORIZON " clip-horizon=false", NULL);
    fail_unless_equals_int(*picture_at(both, 0, 5, 30), 200);
    g_autoptr(Picture) got = through(input, ACROSS_THE_HORIZON, NULL);
    FOR_EACH_SAMPLE (input, c, x, y)
        if (y >= (c ? 10 : 21))
            *picture_at(input, c, x, y) = c ? 128 : 16;
    assert_near(got, input, 0, "a clipped horizon");
}
GST_END_TEST

GST_START_TEST(the_side_with_the_points_shows_even_if_mirrored)
{
    g_autoptr(Picture) input = picture_flat("GRAY8", 40, 40, VALUES(200));
    g_autoptr(Picture) got =
        through(input, "clwarpperspective border=wrap dst-points=\"25 25  15 25  0 39  39 39\"", NULL);
    fail_unless_equals_int(*picture_at(got, 0, 20, 30), 200);
    fail_unless_equals_int(*picture_at(got, 0, 20, 5), 0);
}
GST_END_TEST

GST_START_TEST(regions_and_the_pointer_follow)
{
    g_autoptr(Picture) input = picture_new("GRAY8", 40, 40);
    g_autoptr(Rig) rig = rig_new("clwarpperspective src-points=\"9.5 9.5  29.5 9.5  29.5 29.5  9.5 29.5\" "
                                 "dst-points=\"11.5 4.5  24.5 6.5  34.5 32.5  2.5 30.5\"",
                                 NULL);
    assert_region_moves(rig, input, (guint[]){10, 10, 20, 20}, (guint[]){3, 5, 32, 28});
    assert_pointer_maps_back(rig, 25, 7, 30, 10);
}
GST_END_TEST

GST_START_TEST(a_region_stops_at_the_horizon)
{
    g_autoptr(Picture) input = picture_new("GRAY8", 40, 40);
    g_autoptr(Rig) rig = rig_new("clwarpperspective matrix=\"41 0 0  0 41 0  0 -2 41\"", NULL);
    assert_region_moves(rig, input, (guint[]){5, 5, 5, 30}, (guint[]){6, 6, 23, 34});
    assert_region_moves(rig, input, (guint[]){5, 25, 5, 10}, NULL);
}
GST_END_TEST

GST_START_TEST(bad_values_are_refused_by_name)
{
    assert_refused("clwarpperspective matrix=\"1 0 0 0 1 0\"", "matrix needs 9");
    assert_refused("clwarpperspective matrix=\"1 2 3 4 5 6 7 8 9\"", "matrix is singular");
    assert_refused("clwarpperspective src-points=\"0 0 1 0 1 1\"", "src-points needs 8");
    assert_refused("clwarpperspective src-points=\"0 0 1 1 2 2 0 5\"", "src-points has three");
    assert_refused("clwarpperspective dst-points=\"0 0 9 0 9 9 4 4\"", "dst-points has three");
}
GST_END_TEST

static Suite *clwarpperspective_suite(void)
{
    Suite *suite = suite_create("clwarpperspective");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, a_shift_can_be_written_in_many_ways, shifts_by_one);
    tcase_add_test(tcase, the_default_takes_corners_to_corners);
    tcase_add_test(tcase, points_land_on_points);
    tcase_add_table_test(tcase, chroma_stays_on_its_sites, sitings);
    tcase_add_test(tcase, the_mirrored_side_of_the_horizon_is_border);
    tcase_add_test(tcase, the_side_with_the_points_shows_even_if_mirrored);
    tcase_add_test(tcase, regions_and_the_pointer_follow);
    tcase_add_test(tcase, a_region_stops_at_the_horizon);
    tcase_add_test(tcase, bad_values_are_refused_by_name);
    return suite;
}

GST_CHECK_MAIN(clwarpperspective)
