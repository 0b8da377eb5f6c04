#include "support/suite.h"

/* With sigma 1, a step of 100 has a detail of 30.05, 5.84 and 0.44 on each side. */
static const struct {
    const char *description;
    int row[8];
} steps[] = {
    {"clsharpen", {50, 50, 44, 20, 180, 156, 150, 150}},
    {"clsharpen amount=4", {50, 48, 27, 0, 255, 173, 152, 150}},
    {"clsharpen threshold=10", {50, 50, 50, 20, 180, 150, 150, 150}},
};

GST_START_TEST(a_step_gets_its_overshoot)
{
    g_autoptr(Picture) input = picture_rows("GRAY8", 5, VALUES(50, 50, 50, 50, 150, 150, 150, 150));
    g_autoptr(Picture) got = through(input, steps[__i__].description, NULL);
    assert_rows(got, 0, steps[__i__].row, 8);
}
GST_END_TEST

static const struct {
    const char *format;
    int sharpened; /* components */
} formats[] = {{"NV12", 1}, {"ARGB", 3}, {"GBR", 3}, {"AYUV", 1}, {"A420", 1}};

GST_START_TEST(luma_or_rgb_is_sharpened_as_gray_is_and_the_rest_kept)
{
    g_autoptr(Picture) input = picture_noise(formats[__i__].format, 24, 10),
                       want = picture_noise(formats[__i__].format, 24, 10);
    for (int component = 0; component < formats[__i__].sharpened; component++) {
        g_autoptr(Picture) gray = picture_new("GRAY8", 24, 10);
        FOR_EACH_SAMPLE (gray, c, x, y)
            *picture_at(gray, c, x, y) = *picture_at(input, component, x, y);
        g_autoptr(Picture) sharp = through(gray, "clsharpen", NULL);
        FOR_EACH_SAMPLE (sharp, c, x, y)
            *picture_at(want, component, x, y) = *picture_at(sharp, c, x, y);
    }
    g_autoptr(Picture) got = through(input, "clsharpen", NULL);
    assert_near(got, want, 0, formats[__i__].format);
}
GST_END_TEST

GST_START_TEST(too_wide_a_blur_is_refused_by_name)
{
    assert_refused("clsharpen sigma=11", "sigma");
}
GST_END_TEST

static Suite *clsharpen_suite(void)
{
    Suite *suite = suite_create("clsharpen");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, a_step_gets_its_overshoot, steps);
    tcase_add_table_test(tcase, luma_or_rgb_is_sharpened_as_gray_is_and_the_rest_kept, formats);
    tcase_add_test(tcase, too_wide_a_blur_is_refused_by_name);
    return suite;
}

GST_CHECK_MAIN(clsharpen)
