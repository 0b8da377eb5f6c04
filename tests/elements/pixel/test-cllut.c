#include "support/suite.h"

/* Red takes green's value, green blue's, and blue red's. */
#define TURNING_CUBE "0 0 0\n0 0 1\n1 0 0\n1 0 1\n0 1 0\n0 1 1\n1 1 0\n1 1 1\n"

/* `first`, and on by `step`, for each of `count` tables in turn. */
static char *with_table(int count, const int *first, int step)
{
    GString *text = g_string_new("cllut table=");
    for (int i = 0; i < 256 * count; i++)
        g_string_append_printf(text, "%d,", (first[i / 256] + step * (i % 256)) % (ABS(step) * 256));
    return g_string_free(text, FALSE);
}

GST_START_TEST(one_table_serves_every_colour)
{
    g_autofree char *description = with_table(1, (int[]){255}, -1);
    g_autoptr(Picture) input = picture_noise("ABGR", 67, 31);
    g_autoptr(Picture) got = through(input, description, NULL);
    FOR_EACH_SAMPLE (input, c, x, y)
        if (c < 3)
            *picture_at(input, c, x, y) ^= 255;
    assert_near(got, input, 0, "a falling table");
}
GST_END_TEST

GST_START_TEST(three_tables_are_red_green_and_blue)
{
    g_autofree char *description = with_table(3, (int[]){1, 2, 3}, 1);
    g_autoptr(Picture) input = picture_flat("BGR", 21, 2, VALUES(10, 20, 255));
    g_autoptr(Picture) got = through(input, description, NULL);
    assert_flat(got, 0, VALUES(11, 22, 2));

    g_autofree char *on_gray = g_strconcat("capsfilter caps=video/x-raw,format=GRAY8 ! ", description, NULL);
    assert_refused(on_gray, "GRAY");
}
GST_END_TEST

GST_START_TEST(a_table_is_interpolated_for_16_bits)
{
    g_autofree char *description = with_table(1, (int[]){65535}, -257);
    g_autoptr(Picture) input = picture_rows("GRAY16_LE", 2, VALUES(0, 1, 257, 30000, 65535));
    g_autoptr(Picture) got = through(input, description, NULL);
    assert_rows(got, 0, VALUES(65535, 65534, 65278, 35535, 0));

    g_autofree char *on_8_bits =
        g_strconcat("capsfilter caps=video/x-raw,format=GRAY8 ! ", description, NULL);
    assert_refused(on_8_bits, "0 to 255");
}
GST_END_TEST

static const struct {
    const char *text;
    int red, green, blue; /* from 51, 102, 204 */
} files[] = {
    {"LUT_3D_SIZE 2\n" TURNING_CUBE, 102, 204, 51},
    {"\xEF\xBB\xBF# Made by hand\r\n\r\ntitle \"A # B\"\r\n\tlut_3d_size\t2 # small\r" TURNING_CUBE "\n \n",
     102, 204, 51},
    {"LUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0.6\nDOMAIN_MAX 0.1 2 1.6\n" TURNING_CUBE, 51, 51, 255},
    {"LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0.2 1.2\n" TURNING_CUBE, 51, 153, 0},
    /* Trilinear interpolation would give 16. */
    {"LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1\n", 51, 51, 51},
    {"LUT_1D_SIZE 2\n1 -1 +0\n0. 4 1e0", 204, 255, 204},
    {"LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n4 0 0\n-4 8 "
     "4\n" TURNING_CUBE,
     102, 102, 204},
};

GST_START_TEST(cube_files_are_read)
{
    scratch_write("look.cube", files[__i__].text, -1);
    g_autoptr(Picture) input = picture_flat("BGRA", 5, 2, VALUES(51, 102, 204, 7));
    g_autoptr(Picture) got = through(input, "cllut location=$DIR/look.cube", NULL);
    assert_flat(got, 0, VALUES(files[__i__].red, files[__i__].green, files[__i__].blue, 7));
}
GST_END_TEST

static const struct {
    const char *text, *complaint;
} bad_files[] = {
    {"", "empty"},
    {TURNING_CUBE, "LUT_3D_SIZE"},
    {"LUT_3D_SIZE 3\n" TURNING_CUBE, "27 entries, but it has 8"},
    {"LUT_1D_SIZE 2\n" TURNING_CUBE, "2 entries, but it has 8"},
    {"LUT_3D_SIZE 100000\n", "limit of 256"},
    {"LUT_1D_SIZE 1\n0 0 0\n", "LUT_1D_SIZE"},
    {"LUT_1D_SIZE 2\nLUT_1D_SIZE 2\n", "twice"},
    {"LUT_1D_SIZE 2\r\n0 0 0\r\n1 1\r\n", "line 3"},
    {"LUT_1D_SIZE 2\n0 0 0\n0,5 1 1\n", "0,5"},
    {"LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "nan"},
    {"LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1\n", "DOMAIN"},
    {"LUT_3D_SIZE 2\nLUT_IN_LOG_RANGE\n" TURNING_CUBE, "LUT_IN_LOG_RANGE"},
};

GST_START_TEST(bad_files_are_refused_with_their_name_and_fault)
{
    scratch_write("bad.cube", bad_files[__i__].text, -1);
    assert_refused("cllut location=$DIR/bad.cube", "bad.cube");
    assert_refused("cllut location=$DIR/bad.cube", bad_files[__i__].complaint);
}
GST_END_TEST

GST_START_TEST(other_mistakes_are_refused)
{
    assert_refused("cllut", "set table or location");
    assert_refused("cllut location=$DIR/missing.cube", "missing.cube");
    assert_refused("cllut location=$DIR/missing.cube table=1", "both");

    scratch_write("look.cube", files[0].text, -1);
    assert_refused("capsfilter caps=video/x-raw,format=GRAY8 ! cllut location=$DIR/look.cube", "look.cube");
    char *zeros = g_malloc0((64 << 20) + 1);
    scratch_write("look.cube", zeros, (64 << 20) + 1);
    g_free(zeros);
    assert_refused("cllut location=$DIR/look.cube", "64 MiB");
}
GST_END_TEST

GST_START_TEST(a_file_can_be_replaced_while_playing)
{
    g_autoptr(Picture) input = picture_flat("BGRA", 5, 2, VALUES(51, 102, 204, 7));
    scratch_write("look.cube", files[0].text, -1);
    g_autoptr(Rig) rig = rig_new("cllut location=$DIR/look.cube", NULL);
    g_autoptr(Picture) first = rig_process(rig, input);

    rig_set(rig, "location", "$DIR/missing.cube");
    g_autoptr(Picture) kept = rig_process(rig, input);
    assert_near(kept, first, 0, "after a bad location");
    assert_complaint(rig->bus, GST_MESSAGE_WARNING, "missing.cube");

    scratch_write("look.cube", files[4].text, -1);
    rig_set(rig, "location", "$DIR/look.cube");
    g_autoptr(Picture) reread = rig_process(rig, input);
    assert_flat(reread, 0, VALUES(51, 51, 51, 7));
}
GST_END_TEST

static const struct {
    const char *name;
    int result[3]; /* from 51, 102, 204, worked out in float64 */
} samples[] = {
    {"colour_correct_3d.cube", {62, 110, 222}},
    {"demo_1d_domain.cube", {51, 102, 204}},
    {"resolve_shaper_3d.cube", {241, 241, 243}},
};

GST_START_TEST(files_from_other_tools_are_read)
{
    g_autofree char *description =
        g_strdup_printf("cllut location=\"%s/luts/%s\"", g_getenv("CLIMG_SAMPLES"), samples[__i__].name);
    g_autoptr(Picture) input = picture_flat("RGB", 5, 2, VALUES(51, 102, 204));
    g_autoptr(Picture) got = through(input, description, NULL);
    assert_flat(got, 1, samples[__i__].result, 3);
}
GST_END_TEST

static Suite *cllut_suite(void)
{
    Suite *suite = suite_create("cllut");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_test(tcase, one_table_serves_every_colour);
    tcase_add_test(tcase, three_tables_are_red_green_and_blue);
    tcase_add_test(tcase, a_table_is_interpolated_for_16_bits);
    tcase_add_table_test(tcase, cube_files_are_read, files);
    tcase_add_table_test(tcase, bad_files_are_refused_with_their_name_and_fault, bad_files);
    tcase_add_test(tcase, other_mistakes_are_refused);
    tcase_add_test(tcase, a_file_can_be_replaced_while_playing);
    if (g_getenv("CLIMG_SAMPLES"))
        tcase_add_table_test(tcase, files_from_other_tools_are_read, samples);
    else
        g_print("SKIP files_from_other_tools_are_read: CLIMG_SAMPLES is not set\n");
    return suite;
}

GST_CHECK_MAIN(cllut)
