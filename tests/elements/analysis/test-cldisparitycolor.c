#include "support/suite.h"

static const struct {
    const char *format, *description;
    int disparity, color[4];
} colors[] = {
    {"GRAY8", "cldisparitycolor", 0, {0, 0, 255, 255}},
    {"GRAY8", "cldisparitycolor", 16, {0, 255, 255, 255}},
    {"GRAY8", "cldisparitycolor", 32, {0, 255, 0, 255}},
    {"GRAY8", "cldisparitycolor", 64, {255, 0, 0, 255}},
    {"GRAY8", "cldisparitycolor", 255, {255, 0, 0, 255}},
    {"GRAY8", "cldisparitycolor disparities=240", 220, {255, 85, 0, 255}},
    {"GRAY16_LE", "cldisparitycolor disparities=60000", 45000, {255, 255, 0, 255}},
    {"GRAY16_LE", "cldisparitycolor", 65536 - 16, {0, 0, 255, 255}},
    {"GRAY16_LE", "cldisparitycolor disparities=2048", 65536 - 65 * 16, {0, 0, 255, 255}},
    {"GRAY16_LE", "cldisparitycolor disparities=2048", 32767, {255, 0, 0, 255}},
};

GST_START_TEST(disparities_run_from_blue_to_red)
{
    g_autoptr(Picture) input = picture_flat(colors[__i__].format, 5, 3, VALUES(colors[__i__].disparity));
    g_autoptr(Picture) got = through(input, colors[__i__].description, NULL);
    fail_unless_equals_int(GST_VIDEO_INFO_FORMAT(&got->info), GST_VIDEO_FORMAT_RGBA);
    assert_flat(got, 0, colors[__i__].color, 4);
}
GST_END_TEST

GST_START_TEST(no_disparities_is_refused_by_name)
{
    assert_refused("cldisparitycolor disparities=0", "disparities");
}
GST_END_TEST

static Suite *cldisparitycolor_suite(void)
{
    Suite *suite = suite_create("cldisparitycolor");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, disparities_run_from_blue_to_red, colors);
    tcase_add_test(tcase, no_disparities_is_refused_by_name);
    return suite;
}

GST_CHECK_MAIN(cldisparitycolor)
