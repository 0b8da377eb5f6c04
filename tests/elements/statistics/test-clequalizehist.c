#include "support/suite.h"

GST_START_TEST(luma_is_spread_and_chroma_kept)
{
    static const struct {
        const char *format;
        int black, white;
    } cases[] = {{"GRAY8", 0, 255},
                 {"NV12,colorimetry=1:4:0:0", 0, 255},
                 {"GRAY8,colorimetry=2:0:0:0", 16, 235},
                 {"NV12", 16, 235},
                 {"NV21", 16, 235},
                 {"I420", 16, 235},
                 {"YV12", 16, 235},
                 {"Y42B", 16, 235},
                 {"Y444", 16, 235}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Picture) input = picture_noise(cases[i].format, 4, 3);
        g_autoptr(Picture) want = picture_noise(cases[i].format, 4, 3);
        FOR_EACH_SAMPLE (input, c, x, y)
            if (c == 0) {
                *picture_at(input, c, x, y) = 100 + x * x;
                *picture_at(want, c, x, y) = cases[i].black + (cases[i].white - cases[i].black) / 3 * x;
            }
        g_autoptr(Picture) got = through(input, "clequalizehist", NULL);
        assert_near(got, want, 0, cases[i].format);
    }
}
GST_END_TEST

static const char *const methods[] = {"clequalizehist", "clequalizehist method=clahe tiles=2",
                                      "clequalizehist method=clahe tiles=2 clip-limit=1"};

GST_START_TEST(both_ranges_give_the_same_picture)
{
    g_autoptr(Picture) limited = picture_noise("GRAY8,colorimetry=2:0:0:0", 32, 32);
    g_autoptr(Picture) full = picture_new("GRAY8", 32, 32);
    FOR_EACH_SAMPLE (limited, c, x, y) {
        const int above_black = *picture_at(limited, c, x, y) % 60;
        *picture_at(limited, c, x, y) = 16 + above_black;
        *picture_at(full, c, x, y) = (above_black * 255 + 109) / 219;
    }
    g_autoptr(Picture) got = through(limited, methods[__i__], NULL);
    g_autoptr(Picture) want = through(full, methods[__i__], NULL);
    FOR_EACH_SAMPLE (want, c, x, y)
        *picture_at(want, c, x, y) = 16 + (*picture_at(want, c, x, y) * 219 + 127) / 255;
    assert_near(got, want, 1, methods[__i__]);
}
GST_END_TEST

/* From OpenCV, for four rows of 10 20 30 40 110 120 130 140. */
static const struct {
    const char *properties;
    int row[8];
} clahe_results[] = {
    {"tiles=1", {32, 64, 96, 128, 159, 191, 223, 255}},
    {"tiles=2", {64, 96, 128, 127, 144, 144, 191, 223}},
    {"tiles=1 clip-limit=8", {24, 40, 56, 72, 135, 151, 167, 183}},
};

GST_START_TEST(clahe_follows_its_properties)
{
    g_autofree char *description =
        g_strconcat("clequalizehist method=clahe ", clahe_results[__i__].properties, NULL);
    g_autoptr(Picture) input = picture_rows("GRAY8", 4, VALUES(10, 20, 30, 40, 110, 120, 130, 140));
    g_autoptr(Picture) got = through(input, description, NULL);
    assert_rows(got, 1, clahe_results[__i__].row, 8);
}
GST_END_TEST

GST_START_TEST(new_values_build_no_kernel)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 32, 32);
    g_autoptr(Rig) rig = rig_new("clequalizehist method=clahe", NULL);
    picture_free(rig_process(rig, input));
    const guint64 builds = device_counter(CLIMG_COUNTER_KERNEL_BUILDS);
    for (int i = 1; i <= 12; i++) {
        g_object_set(rig->element, "tiles", i, "clip-limit", i * 0.5, NULL);
        picture_free(rig_process(rig, input));
    }
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_KERNEL_BUILDS), builds);
}
GST_END_TEST

GST_START_TEST(bad_values_are_refused_by_name)
{
    assert_refused("clequalizehist method=clahe tiles=0", "tiles");
    assert_refused("clequalizehist method=clahe clip-limit=-1", "clip-limit");
}
GST_END_TEST

static Suite *clequalizehist_suite(void)
{
    Suite *suite = suite_create("clequalizehist");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_test(tcase, luma_is_spread_and_chroma_kept);
    tcase_add_table_test(tcase, both_ranges_give_the_same_picture, methods);
    tcase_add_table_test(tcase, clahe_follows_its_properties, clahe_results);
    tcase_add_test(tcase, new_values_build_no_kernel);
    tcase_add_test(tcase, bad_values_are_refused_by_name);
    return suite;
}

GST_CHECK_MAIN(clequalizehist)
