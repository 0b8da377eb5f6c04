#include "checks.h"

static const struct {
    const char *interpolation;
    int shrunk[2], enlarged[4];
} samplings[] = {
    {"nearest", {30, 200}, {0, 0, 100, 100}}, {"linear", {30, 200}, {0, 25, 75, 100}},
    {"cubic", {30, 200}, {0, 23, 77, 111}},   {"area", {40, 100}, {0, 0, 100, 100}},
    {"lanczos", {40, 108}, {0, 22, 78, 111}},
};

GST_START_TEST(each_interpolation_samples_on_the_centred_grid)
{
    g_autofree char *description =
        g_strconcat("clresize interpolation=", samplings[__i__].interpolation, NULL);
    g_autoptr(Picture) wide = picture_rows("GRAY8", 1, VALUES(0, 30, 90, 60, 200, 40));
    g_autoptr(Picture) shrunk = through(wide, description, "width=2");
    assert_rows(shrunk, 0, samplings[__i__].shrunk, 2);
    g_autoptr(Picture) narrow = picture_rows("GRAY8", 1, VALUES(0, 100));
    g_autoptr(Picture) enlarged = through(narrow, description, "width=4");
    assert_rows(enlarged, 0, samplings[__i__].enlarged, 4);
}
GST_END_TEST

GST_START_TEST(chroma_stays_on_its_sites)
{
    const Siting *siting = &sitings[__i__];
    g_autoptr(Picture) input = position_ramps(siting, 31, 24);
    const double across = 31 / 52.0, down = 24 / 15.0;
    g_autoptr(Picture) got = through(input, "clresize", "width=52,height=15");
    assert_chroma_follows(got, input, siting,
                          (double[]){across, 0, (across - 1) / 2, 0, down, (down - 1) / 2, 0, 0, 1}, 1);

    g_autoptr(Picture) boxed = through(input, "clresize add-borders=true", "width=68,height=48");
    assert_chroma_follows(boxed, input, siting, (double[]){0.5, 0, -1.75, 0, 0.5, -0.25, 0, 0, 1}, 1);
}
GST_END_TEST

static const struct {
    const char *description, *input_aspect, *output;
    int shape[4];
} shapes[] = {
    {"clresize", "1/1", NULL, {64, 48, 1, 1}},
    {"clresize", "4/3", NULL, {64, 48, 4, 3}},
    {"clresize", "1/1", "width=32,height=48", {32, 48, 2, 1}},
    {"clresize", "4/3", "width=32,height=18", {32, 18, 1, 1}},
    {"clresize", "1/1", "width=32", {32, 48, 2, 1}},
    {"clresize", "1/1", "width=32,pixel-aspect-ratio=1/1", {32, 24, 1, 1}},
    {"clresize", "1/1", "height=12,pixel-aspect-ratio=1/1", {16, 12, 1, 1}},
    {"clresize", "3/2", "pixel-aspect-ratio=1/1", {96, 48, 1, 1}},
    {"clresize", "1/1", "width=[1,40],height=[1,40],pixel-aspect-ratio=1/1", {40, 30, 1, 1}},
    {"clresize", "1/1", "width=20,height=20,pixel-aspect-ratio=1/1", {20, 20, 1, 1}},
    {"clresize add-borders=true", "1/1", NULL, {64, 48, 1, 1}},
    {"clresize add-borders=true", "3/2", NULL, {96, 48, 1, 1}},
    {"clresize add-borders=true", "3/2", "width=64,height=48", {64, 48, 1, 1}},
    {"clresize add-borders=true", "1/1", "width=20,height=20", {20, 20, 1, 1}},
};

GST_START_TEST(the_shape_is_kept_as_far_as_downstream_allows)
{
    g_autofree char *format = g_strconcat("GRAY8,pixel-aspect-ratio=", shapes[__i__].input_aspect, NULL);
    g_autoptr(Picture) input = picture_new(format, 64, 48);
    g_autoptr(Picture) got = through(input, shapes[__i__].description, shapes[__i__].output);
    const int *want = shapes[__i__].shape;
    assert_shape(got, want[0], want[1], want[2], want[3]);
}
GST_END_TEST

GST_START_TEST(bars_are_centred_and_have_the_border_color)
{
    g_autoptr(Picture) input = picture_noise("NV12,colorimetry=bt709", 16, 8);
    g_autoptr(Picture) want = picture_flat("NV12", 16, 20, VALUES(63, 102, 240));
    FOR_EACH_SAMPLE (input, c, x, y)
        *picture_at(want, c, x, y + (c ? 3 : 6)) = *picture_at(input, c, x, y);
    g_autoptr(Picture) got =
        through(input, "clresize add-borders=true border-color=0xffff0000", "width=16,height=20");
    assert_near(got, want, 0, "a letterbox");
}
GST_END_TEST

GST_START_TEST(bars_allow_for_the_shape_of_pixels)
{
    g_autoptr(Picture) input = picture_flat("GRAY16_LE,pixel-aspect-ratio=2/1", 4, 8, VALUES(900));
    g_autoptr(Picture) got =
        through(input, "clresize add-borders=true", "width=7,height=2,pixel-aspect-ratio=1/2");
    assert_rows(got, 0, VALUES(0, 900, 900, 900, 900, 0, 0));
}
GST_END_TEST

GST_START_TEST(adding_borders_while_playing_makes_pixels_square)
{
    g_autoptr(Picture) input = picture_new("GRAY8", 32, 16);
    g_autoptr(Rig) rig = rig_new("clresize", "width=8,height=8");
    for (int step = 0; step < 3; step++) {
        rig_set(rig, "add-borders", step == 1 ? "true" : "false");
        g_autoptr(Picture) got = rig_process(rig, input);
        assert_shape(got, 8, 8, step == 1 ? 1 : 2, 1);
    }
}
GST_END_TEST

GST_START_TEST(the_same_size_passes_through)
{
    g_autoptr(Picture) input = picture_noise("I420", 33, 17);
    g_autoptr(Rig) rig = rig_new("clresize", NULL);
    g_autoptr(GstBuffer) buffer = picture_pack(input, NULL);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, gst_buffer_copy(buffer));
    fail_unless(gst_buffer_peek_memory(output, 0) == gst_buffer_peek_memory(buffer, 0));
}
GST_END_TEST

GST_START_TEST(another_height_keeps_the_colors)
{
    g_autoptr(Picture) input = picture_new("NV12", 16, 720);
    g_autoptr(Picture) got = through(input, "clresize", "height=360");
    fail_unless(gst_video_colorimetry_is_equal(&got->info.colorimetry, &input->info.colorimetry));
    fail_unless_equals_int(got->info.chroma_site, input->info.chroma_site);
}
GST_END_TEST

GST_START_TEST(regions_and_the_pointer_follow)
{
    g_autoptr(Picture) input = picture_new("GRAY8", 64, 64);
    g_autoptr(Rig) boxed = rig_new("clresize add-borders=true", "width=64,height=128");
    assert_region_moves(boxed, input, (guint[]){10, 10, 20, 20}, (guint[]){10, 42, 20, 20});
    assert_pointer_maps_back(boxed, 10, 42, 10, 10);
    g_autoptr(Rig) stretched = rig_new("clresize", "width=32,height=128");
    assert_region_moves(stretched, input, (guint[]){10, 10, 20, 20}, (guint[]){5, 20, 10, 40});
    assert_pointer_maps_back(stretched, 5, 20, 10, 10);
}
GST_END_TEST

GST_START_TEST(a_fractional_crop_is_one_resampling)
{
    g_autoptr(Picture) input = picture_rows("GRAY8", 2, VALUES(0, 40, 80, 120, 160, 200));
    g_autoptr(Picture) got = through(input, "clresize crop-left=1.25 crop-right=0.75", "width=4,height=2");
    assert_rows(got, 0, VALUES(50, 90, 130, 170));
}
GST_END_TEST

GST_START_TEST(a_side_that_is_worked_out_is_even_for_subsampled_video)
{
    g_autoptr(Picture) input = picture_noise("NV12", 64, 36);
    g_autoptr(Picture) got = through(input, "clresize", "width=48,pixel-aspect-ratio=1/1");
    fail_unless_equals_int(got->info.height % 2, 0);
    fail_unless(abs(got->info.height - 27) == 1);
}
GST_END_TEST

static Suite *clresize_suite(void)
{
    Suite *suite = suite_create("clresize");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, each_interpolation_samples_on_the_centred_grid, samplings);
    tcase_add_table_test(tcase, chroma_stays_on_its_sites, sitings);
    tcase_add_table_test(tcase, the_shape_is_kept_as_far_as_downstream_allows, shapes);
    tcase_add_test(tcase, bars_are_centred_and_have_the_border_color);
    tcase_add_test(tcase, bars_allow_for_the_shape_of_pixels);
    tcase_add_test(tcase, adding_borders_while_playing_makes_pixels_square);
    tcase_add_test(tcase, the_same_size_passes_through);
    tcase_add_test(tcase, another_height_keeps_the_colors);
    tcase_add_test(tcase, regions_and_the_pointer_follow);
    tcase_add_test(tcase, a_fractional_crop_is_one_resampling);
    tcase_add_test(tcase, a_side_that_is_worked_out_is_even_for_subsampled_video);
    return suite;
}

GST_CHECK_MAIN(clresize)
