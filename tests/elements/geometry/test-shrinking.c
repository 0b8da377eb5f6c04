/* What interpolation=auto does, in every element that has it. */
#include "support/suite.h"

static const struct {
    const char *description, *output;
} thirds[] = {
    {"clresize", "width=32,height=16"},
    {"clwarpaffine matrix=\"0.3333333 0 -0.3333333 0 0.3333333 -0.3333333\"", "width=32,height=16"},
    {"clwarpperspective matrix=\"1 0 -1 0 1 -1 0.0001 0 3\"", "width=32,height=16"},
    {"clundistort camera-matrix=\"300 300 47.5 23.5\" distortion=\"0.01 0 0 0 0\"", "width=32,height=16"},
};

/* Stripes a pixel wide, which a third of the size cannot show. */
GST_START_TEST(fine_detail_becomes_gray)
{
    g_autoptr(Picture) input = picture_new("GRAY8", 96, 48);
    FOR_EACH_SAMPLE (input, c, x, y)
        *picture_at(input, c, x, y) = x % 2 * 200;
    g_autoptr(Picture) got = through(input, thirds[__i__].description, thirds[__i__].output);
    for (int x = 3; x < 29; x++)
        fail_unless(abs(*picture_at(got, 0, x, 8) - 100) <= 15, "Column %d is %d", x,
                    *picture_at(got, 0, x, 8));
}
GST_END_TEST

static const struct {
    const char *description, *output;
} slight[] = {{"clresize", "width=30,height=21"}, {"clwarpaffine angle=10 scale=0.8", NULL}};

GST_START_TEST(a_slight_shrink_is_linear)
{
    g_autoptr(Picture) input = picture_noise("NV12", 40, 28);
    g_autofree char *linear = g_strconcat(slight[__i__].description, " interpolation=linear", NULL);
    g_autoptr(Picture) got = through(input, slight[__i__].description, slight[__i__].output),
                       want = through(input, linear, slight[__i__].output);
    assert_near(got, want, 0, slight[__i__].description);
}
GST_END_TEST

GST_START_TEST(transparent_pixels_lend_no_colour)
{
    g_autoptr(Picture) input = picture_flat("RGBA", 96, 48, VALUES(200, 0, 0, 255));
    FOR_EACH_SAMPLE (input, c, x, y)
        if (x % 2)
            *picture_at(input, c, x, y) = c == 1 ? 255 : 0;
    g_autoptr(Picture) got = through(input, thirds[__i__].description, thirds[__i__].output);
    fail_unless(abs(*picture_at(got, 0, 16, 8) - 200) <= 1);
    fail_unless_equals_int(*picture_at(got, 1, 16, 8), 0);
}
GST_END_TEST

static Suite *shrinking_suite(void)
{
    Suite *suite = suite_create("shrinking");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, fine_detail_becomes_gray, thirds);
    tcase_add_table_test(tcase, a_slight_shrink_is_linear, slight);
    tcase_add_table_test(tcase, transparent_pixels_lend_no_colour, thirds);
    return suite;
}

GST_CHECK_MAIN(shrinking)
