/* The view and its changes. tests/conformance/test_calibration_files.py has the kinds of file. */
#include "geometry/checks.h"
#include <math.h>

#define PERFECT_LENS "clundistort camera-matrix=\"20 0 20 0 20 20 0 0 1\" "

/* R and G of each pixel are its own x and y in thousandths, so the output shows where it was read from. */
static Picture *coordinates(int width, int height)
{
    Picture *picture = picture_new("RGBA64_LE", width, height);
    FOR_EACH_SAMPLE (picture, c, x, y)
        *picture_at(picture, c, x, y) = c == 0 ? 1000 * x : c == 1 ? 1000 * y : 1;
    return picture;
}

static void assert_reads(const Picture *got, int x, int y, double source_x, double source_y)
{
    const double got_x = *picture_at(got, 0, x, y) / 1000.0, got_y = *picture_at(got, 1, x, y) / 1000.0;
    fail_unless(hypot(got_x - source_x, got_y - source_y) < 0.002, "(%d, %d) shows (%g, %g), not (%g, %g)", x,
                y, got_x, got_y, source_x, source_y);
}

static const struct {
    const char *description, *output;
    int x, y;
    double source_x, source_y;
} views[] = {
    {PERFECT_LENS "distortion=\"-0.2 0 0 0 0\"", NULL, 30, 20, 29.5, 20},
    {PERFECT_LENS "distortion=\"-0.2 0 0 0\" model=pinhole", NULL, 30, 20, 29.5, 20},
    {PERFECT_LENS "model=fisheye", NULL, 40, 20, 20 + 20 * G_PI / 4, 20},
    {PERFECT_LENS "model=fisheye distortion=\"-0.2346 0.9211 -2.5048 1.0204\"", NULL, 22, 20, 21.989, 20},
    {PERFECT_LENS "yaw=30", NULL, 20, 20, 31.547, 20},
    {PERFECT_LENS "pitch=30", NULL, 20, 20, 20, 8.453},
    {PERFECT_LENS "yaw=30 pitch=30", NULL, 20, 20, 31.547, 6.6667},
    {PERFECT_LENS "roll=90", NULL, 30, 20, 20, 30},
    {PERFECT_LENS "zoom=2", NULL, 30, 0, 25, 10},
    {PERFECT_LENS "projection=cylindrical", NULL, 30, 30, 30.926, 31.395},
    {PERFECT_LENS "projection=spherical", NULL, 30, 30, 30.926, 32.450},
    {PERFECT_LENS, "width=82,height=82", 1, 4, 0.25, 1.75},
    {PERFECT_LENS, "width=82,height=123", 1, 25, 0.25, 2},
    {PERFECT_LENS "fov=90", NULL, 40, 20, 20 + 20 * 20 / 20.5, 20},
    {PERFECT_LENS "mount=ceiling pitch=-60", NULL, 20, 20, 20, 8.453},
    {PERFECT_LENS "mount=ceiling pitch=-60 yaw=90", NULL, 20, 20, 31.547, 20},
    {PERFECT_LENS "mount=floor pitch=60", NULL, 20, 20, 20, 31.547},
    {PERFECT_LENS "zoom=0.5 alpha=0", NULL, 30, 20, 40, 20},
    {PERFECT_LENS "model=unified distortion=1 yaw=90", NULL, 20, 20, 40, 20},
    {PERFECT_LENS "model=eucm distortion=\"0.5 1\" yaw=45", NULL, 20, 20, 36.569, 20},
    {PERFECT_LENS "model=double-sphere distortion=\"1 0\" pitch=90", NULL, 20, 20, 20, 0},
    {"clundistort model=equirectangular yaw=90 pitch=45", NULL, 20, 20, 20 + 41 / 4.0, 20 - 41 / 4.0},
    {"clundistort model=equirectangular projection=spherical", NULL, 3, 36, 3, 36},
    /* Half way between the last column and the first, and no further than the first row. */
    {"clundistort model=equirectangular yaw=180 pitch=89.5", NULL, 20, 20, 20, 0},
    {PERFECT_LENS "output-matrix=\"10 0 5 0 10 6 0 0 1\"", "width=82,height=123", 6, 4, 22, 16},
    {PERFECT_LENS "homography=\"1 0 3 0 1 0 0 0 1\"", "width=82,height=123", 10, 4, 7, 4},
    {PERFECT_LENS "homography=\"1 0 -40 0 -1 0 0 0 -1\"", NULL, 10, 4, 30, 4},
    {PERFECT_LENS "output-matrix=\"10 0 0 0 10 0 0 0 1\" zoom=2 homography=\"1 0 3 0 1 0 0 0 1\"", NULL, 10,
     4, 27, 24},
    {"clundistort fisheye-fov=180 yaw=45", NULL, 20, 20, 20 + 41 / 4.0, 20},
    {"clundistort fisheye-fov=360 pitch=-120", NULL, 20, 20, 20, 20 + 41 / 3.0},
};

GST_START_TEST(each_property_moves_the_view)
{
    g_autoptr(Picture) input = coordinates(41, 41);
    /* The default would mix in the neighbours where the view shrinks. */
    g_autofree char *description = g_strconcat(views[__i__].description, " interpolation=linear", NULL);
    g_autoptr(Picture) got = through(input, description, views[__i__].output);
    assert_reads(got, views[__i__].x, views[__i__].y, views[__i__].source_x, views[__i__].source_y);
}
GST_END_TEST

GST_START_TEST(a_perfect_lens_changes_nothing)
{
    g_autoptr(Picture) input = picture_noise("RGBA64_LE", 33, 17);
    g_autoptr(Picture) got =
        through(input, "clundistort camera-matrix=\"31.7 0 15.3 0 29.1 8.2 0 0 1\"", NULL);
    assert_near(got, input, 0, "no distortion");
}
GST_END_TEST

GST_START_TEST(beyond_where_the_lens_turns_back_is_border)
{
    g_autoptr(Picture) input = picture_flat("GRAY8", 41, 41, VALUES(200));
    g_autoptr(Picture) want = picture_new("GRAY8", 41, 41);
    FOR_EACH_SAMPLE (want, c, x, y)
        *picture_at(want, c, x, y) = hypot(x - 20, y - 20) < 20 / sqrt(3 * 0.7) ? 200 : 0;
    g_autoptr(Picture) got =
        through(input, PERFECT_LENS "distortion=\"-0.7 0 0 0 0\" border=replicate", NULL);
    assert_near(got, want, 0, "k1 = -0.7");
}
GST_END_TEST

static const Siting deep_sitings[] = {
    {"I420_10LE,chroma-site=mpeg2", {0, 0.5}},
    {"I420_10LE,chroma-site=jpeg", {0.5, 0.5}},
    {"I420_10LE,chroma-site=cosited", {0, 0}},
};

/* U and V hold their own sites' x and y, in 24ths. */
GST_START_TEST(chroma_is_taken_from_and_to_its_sites)
{
    const double *origin = deep_sitings[__i__].sites;
    g_autoptr(Picture) input = picture_new(deep_sitings[__i__].format, 41, 41);
    FOR_EACH_SAMPLE (input, c, x, y)
        *picture_at(input, c, x, y) = c ? (int)(24 * (2 * (c == 1 ? x : y) + origin[c != 1])) : 0;

    g_autoptr(Picture) want = picture_new(deep_sitings[__i__].format, 41, 41);
    FOR_EACH_SAMPLE (want, c, x, y) {
        const double ideal[] = {(2 * x + origin[0] - 20) / 40, (2 * y + origin[1] - 20) / 40};
        const double gain = 1 - 0.2 * pow(hypot(ideal[0], ideal[1]), 2);
        *picture_at(want, c, x, y) = c ? (int)lround(24 * (20 + 20 * gain * ideal[c != 1])) : 0;
    }
    g_autoptr(Picture) got = through(input, PERFECT_LENS "distortion=\"-0.2 0 0 0 0\" zoom=2", NULL);
    assert_near(got, want, 1, deep_sitings[__i__].format);
}
GST_END_TEST

static const char *const bent_views[] = {
    PERFECT_LENS
    "distortion=\"-0.2 0.03 0.01 -0.02 0.001 0.1 0.01 0.002 0.01 -0.003 0.02 0.002 0.03 -0.04\" roll=20",
    PERFECT_LENS "distortion=\"0.3 0 0 0 0\" yaw=-20 projection=cylindrical",
    PERFECT_LENS "distortion=\"-0.1 0 0 0 0\" homography=\"1 0.1 2 0 1 1 0 0.01 1\"",
    PERFECT_LENS "model=fisheye distortion=\"0.05 -0.01 0.002 0\" pitch=10 zoom=0.8",
    "clundistort fisheye-fov=360 projection=spherical yaw=-25 pitch=10 zoom=2",
    "clundistort fisheye-fov=150 yaw=-5",
    "clundistort model=equirectangular projection=spherical zoom=1.3 yaw=-10 pitch=5",
    PERFECT_LENS "model=unified distortion=\"1.2 -0.1 0.02 0.01 0\" projection=spherical",
    PERFECT_LENS "model=double-sphere distortion=\"-0.2 0.6\" mount=ceiling pitch=-80",
};

/* The picture, which the device draws, is the reference for what the host works out. */
GST_START_TEST(regions_and_the_pointer_follow)
{
    g_autoptr(Picture) input = coordinates(41, 41);
    g_autofree char *description = g_strconcat(bent_views[__i__], " border=replicate", NULL);
    g_autoptr(Picture) got = through(input, description, NULL);
    g_autoptr(Rig) rig = rig_new(description, NULL);
    const guint box[4] = {9, 12, 17, 11};
    g_autoptr(GstBuffer) output = through_with_region(rig, input, box);

    int first[2] = {41, 41}, end[2] = {0, 0};
    for (int y = 0; y < 41; y++)
        for (int x = 0; x < 41; x++) {
            const int column = (*picture_at(got, 0, x, y) + 500) / 1000,
                      row = (*picture_at(got, 1, x, y) + 500) / 1000;
            if (column - box[0] >= box[2] || row - box[1] >= box[3])
                continue;
            first[0] = MIN(first[0], x);
            first[1] = MIN(first[1], y);
            end[0] = MAX(end[0], x + 1);
            end[1] = MAX(end[1], y + 1);
            double pointer[2] = {x + 0.5, y + 0.5};
            map_pointer_back(rig, &pointer[0], &pointer[1]);
            assert_reads(got, x, y, pointer[0] - 0.5, pointer[1] - 0.5);
        }

    const GstVideoRegionOfInterestMeta *moved = gst_buffer_get_video_region_of_interest_meta_id(output, 1);
    fail_unless(moved != NULL);
    const int margins[] = {first[0] - (int)moved->x, first[1] - (int)moved->y,
                           (int)(moved->x + moved->w) - end[0], (int)(moved->y + moved->h) - end[1]};
    for (gsize side = 0; side < G_N_ELEMENTS(margins); side++)
        fail_unless(margins[side] >= 0 && margins[side] <= 2, "side %zu is %d pixels out", side,
                    margins[side]);
}
GST_END_TEST

GST_START_TEST(what_is_out_of_sight_has_no_region_and_no_pointer)
{
    g_autoptr(Picture) input = coordinates(41, 41);
    g_autoptr(Rig) turned_away = rig_new(PERFECT_LENS "yaw=180", NULL);
    assert_region_moves(turned_away, input, (guint[]){10, 10, 20, 20}, NULL);
    assert_pointer_maps_back(turned_away, 20, 20, -1, -1);

    /* This region's whole outline is behind the view. */
    g_autoptr(Rig) all_round = rig_new("clundistort fisheye-fov=300", NULL);
    assert_region_moves(all_round, input, (guint[]){0, 0, 41, 41}, (guint[]){0, 0, 41, 41});
}
GST_END_TEST

static void write_calibration(const char *name, int focal)
{
    g_autofree char *text = g_strdup_printf(
        "K: [%d, 0, 20, 0, %d, 20, 0, 0, 1]\nD: [-0.25, 0, 0, 0, 0]\nresolution: [41, 41]\n", focal, focal);
    scratch_write(name, text, -1);
}

GST_START_TEST(a_moving_view_reads_builds_and_allocates_nothing)
{
    write_calibration("lens.yaml", 20);
    g_autoptr(Rig) rig = rig_new("clundistort location=$DIR/lens.yaml", NULL);
    g_autoptr(Picture) input = coordinates(41, 41);
    for (int frame = 0; frame < 10; frame++) /* fills the pools */
        picture_free(rig_process(rig, input));
    scratch_write("lens.yaml", "spoilt", -1);

    const guint64 builds = device_counter(CLIMG_COUNTER_KERNEL_BUILDS);
    const guint64 allocations = device_counter(CLIMG_COUNTER_ALLOCATIONS);
    for (int degrees = 0; degrees < 30; degrees++) {
        g_object_set(rig->element, "yaw", (double)degrees, "zoom", 1 + degrees / 10.0, "projection",
                     degrees % 3, NULL);
        g_autoptr(Picture) got = rig_process(rig, input);
        const double radius = tan(degrees * G_PI / 180);
        assert_reads(got, 20, 20, 20 + 20 * radius * (1 - radius * radius / 4), 20);
    }
    assert_quiet(rig->bus);
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_KERNEL_BUILDS), builds);
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_ALLOCATIONS), allocations);
}
GST_END_TEST

GST_START_TEST(a_new_file_is_taken_up_and_a_bad_one_is_not)
{
    write_calibration("first.yaml", 20);
    write_calibration("zweite Größe.yaml", 40);
    scratch_write("wide.yaml", "K: [9, 9, 4, 4]\nD: []\nresolution: [82, 41]\n", -1);
    g_autoptr(Rig) rig = rig_new("clundistort location=$DIR/first.yaml", NULL);
    g_autoptr(Picture) input = coordinates(41, 41);
    g_autoptr(Picture) first = rig_process(rig, input);
    assert_reads(first, 40, 20, 35, 20);

    rig_set(rig, "location", "$DIR/zweite Größe.yaml");
    g_autoptr(Picture) second = rig_process(rig, input);
    assert_reads(second, 40, 20, 38.75, 20);

    rig_set(rig, "location", "$DIR/wide.yaml");
    g_autoptr(Picture) third = rig_process(rig, input);
    assert_complaint(rig->bus, GST_MESSAGE_WARNING, "wide.yaml");
    assert_near(third, second, 0, "after a file of another shape");
}
GST_END_TEST

GST_START_TEST(a_centre_outside_the_frame_warns_once)
{
    g_autoptr(Rig) rig = rig_new(PERFECT_LENS, NULL);
    g_autoptr(Picture) input = coordinates(16, 16);
    picture_free(rig_process(rig, input));
    assert_complaint(rig->bus, GST_MESSAGE_WARNING, "principal point (20, 20)");
    rig_set(rig, "yaw", "5");
    picture_free(rig_process(rig, input));
    assert_quiet(rig->bus);
}
GST_END_TEST

static const struct {
    const char *description, *words;
} mistakes[] = {
    {"clundistort", "location, camera-matrix and fisheye-fov"},
    {"clundistort location=$DIR/absent.yaml", "absent.yaml"},
    {"clundistort location=$DIR", "not a regular file"},
    {"clundistort distortion=\"0 0 0 0 0\"", "camera-matrix"},
    {"clundistort camera-matrix=\"1 0 0 0 1 0\"", "camera-matrix"},
    {"clundistort camera-matrix=\"0 0 0 0 0 0 0 0 1\"", "camera-matrix"},
    {"clundistort fisheye-fov=180 model=pinhole", "fisheye-fov"},
    {"clundistort fisheye-fov=180 extrinsics=second.yml", "extrinsics"},
    {PERFECT_LENS "fisheye-fov=180", "Only one"},
    {PERFECT_LENS "distortion=\"0.1 0 0 0\"", "model="},
    {PERFECT_LENS "distortion=\"0.1 0 0 0 0 0\"", "distortion"},
    {PERFECT_LENS "distortion=\"0.1 0 0 0 0.1\" model=fisheye", "distortion"},
    {PERFECT_LENS "zoom=0", "zoom"},
    {PERFECT_LENS "fov=180", "fov must be below 180"},
    {PERFECT_LENS "fov=60 output-matrix=\"1 0 0 0 1 0 0 0 1\"", "fov does not go with"},
    {PERFECT_LENS "model=eucm", "alpha and beta"},
    {PERFECT_LENS "output-matrix=\"1 2 3 2 4 6 0 0 1\"", "output-matrix is singular"},
    {PERFECT_LENS "homography=\"1 0 0 0 1 0 0 0 nan\"", "homography"},
};

GST_START_TEST(mistakes_are_refused_by_name)
{
    assert_refused(mistakes[__i__].description, mistakes[__i__].words);
}
GST_END_TEST

static Suite *clundistort_suite(void)
{
    Suite *suite = suite_create("clundistort");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, each_property_moves_the_view, views);
    tcase_add_test(tcase, a_perfect_lens_changes_nothing);
    tcase_add_test(tcase, beyond_where_the_lens_turns_back_is_border);
    tcase_add_table_test(tcase, chroma_is_taken_from_and_to_its_sites, deep_sitings);
    tcase_add_table_test(tcase, regions_and_the_pointer_follow, bent_views);
    tcase_add_test(tcase, what_is_out_of_sight_has_no_region_and_no_pointer);
    tcase_add_test(tcase, a_moving_view_reads_builds_and_allocates_nothing);
    tcase_add_test(tcase, a_new_file_is_taken_up_and_a_bad_one_is_not);
    tcase_add_test(tcase, a_centre_outside_the_frame_warns_once);
    tcase_add_table_test(tcase, mistakes_are_refused_by_name, mistakes);
    return suite;
}

GST_CHECK_MAIN(clundistort)
