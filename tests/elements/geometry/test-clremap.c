#include "support/suite.h"
#include <math.h>

#define BYTES(text) text, sizeof(text) - 1
#define NPY(type, fortran, shape) \
    "{'descr': '" type "', 'fortran_order': " fortran ", 'shape': (" shape "), }"

/* Every good file below holds this map, 3 wide and 2 high. */
static const int map_x[2][3] = {{4, 0, 2}, {1, 3, 300}}, map_y[2][3] = {{1, 2, 0}, {0, 1, 2}};

static void assert_follows_the_map(const char *description)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 301, 3), want = picture_new("GRAY8", 3, 2);
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 3; x++)
            *picture_at(want, 0, x, y) = *picture_at(input, 0, map_x[y][x], map_y[y][x]);
    g_autoptr(Picture) got = through(input, description, NULL);
    assert_near(got, want, 0, description);
}

static void write_numbers(const char *name, const char *header, const int *numbers, int count)
{
    float floats[12];
    double doubles[12];
    for (int i = 0; i < count; i++)
        doubles[i] = floats[i] = (float)numbers[i];
    if (strstr(header, "f8"))
        scratch_write_npy(name, header, doubles, count * sizeof *doubles);
    else
        scratch_write_npy(name, header, floats, count * sizeof *floats);
}

static const struct {
    const char *header;
    int x[6], y[6];
} npy_pairs[] = {
    {NPY("<f4", "False", "2, 3"), {4, 0, 2, 1, 3, 300}, {1, 2, 0, 0, 1, 2}},
    {NPY("<f8", "False", "2, 3"), {4, 0, 2, 1, 3, 300}, {1, 2, 0, 0, 1, 2}},
    {NPY("<f4", "True", "2, 3"), {4, 1, 0, 3, 2, 300}, {1, 0, 2, 1, 0, 2}},
    {NPY("<f8", "True", "2, 3"), {4, 1, 0, 3, 2, 300}, {1, 0, 2, 1, 0, 2}},
    {"{'shape':(2,3),'fortran_order':False,'descr':'<f4'}", {4, 0, 2, 1, 3, 300}, {1, 2, 0, 0, 1, 2}},
};

GST_START_TEST(reads_a_pair_of_npy_files)
{
    write_numbers("x.npy", npy_pairs[__i__].header, npy_pairs[__i__].x, 6);
    write_numbers("y.npy", npy_pairs[__i__].header, npy_pairs[__i__].y, 6);
    assert_follows_the_map("clremap map-x=$DIR/x.npy map-y=$DIR/y.npy");
}
GST_END_TEST

GST_START_TEST(reads_one_npy_file_of_pairs)
{
    write_numbers("c.npy", NPY("<f4", "False", "2, 3, 2"), VALUES(4, 1, 0, 2, 2, 0, 1, 0, 3, 1, 300, 2));
    write_numbers("fortran.npy", NPY("<f8", "True", "2, 3, 2"), VALUES(4, 1, 0, 3, 2, 300, 1, 0, 2, 1, 0, 2));
    assert_follows_the_map("clremap map-x=$DIR/c.npy");
    assert_follows_the_map("clremap map-x=$DIR/fortran.npy");
}
GST_END_TEST

typedef struct {
    const char *bytes;
    gssize size;
} File;

static const File pgm_pairs[][2] = {
    {{BYTES("P2\n3 2\n65535\n4 0 2\n1 3 300\n")}, {BYTES("P2\n3 2\n65535\n1 2 0\n0 1 2")}},
    {{BYTES("P2\n# x\n3 # wide\n2\n# deep\n65535\n4 0 2\n1 3 300\n")}, {BYTES("P2 3 2 65535 1 2 0 0 1 2 ")}},
    {{BYTES("P2\r\n# x\r\n3 2\r\n65535\r\n4 0 2\r\n1 3 300\r\n")},
     {BYTES("\xEF\xBB\xBFP2\r\n3 2\r\n65535\r\n1 2 0\r\n0 1 2\r\n")}},
    {{BYTES("P5\n# x\n3 2\n65535\n\0\4\0\0\0\2\0\1\0\3\1\x2C")}, {BYTES("P5 3 2 255\n\1\2\0\0\1\2")}},
};

GST_START_TEST(reads_a_pair_of_pgm_files)
{
    scratch_write("x.pgm", pgm_pairs[__i__][0].bytes, pgm_pairs[__i__][0].size);
    scratch_write("y.pgm", pgm_pairs[__i__][1].bytes, pgm_pairs[__i__][1].size);
    assert_follows_the_map("clremap map-x=$DIR/x.pgm map-y=$DIR/y.pgm");
}
GST_END_TEST

GST_START_TEST(a_binary_pgm_may_start_with_a_blank)
{
    scratch_write("x.pgm", BYTES("P5\n2 1\n255\n\n "));
    scratch_write("y.pgm", BYTES("P5\n2 1\n255\n\0\0"));
    g_autoptr(Picture) input = picture_noise("GRAY8", 40, 1);
    g_autoptr(Picture) got = through(input, "clremap map-x=$DIR/x.pgm map-y=$DIR/y.pgm", NULL);
    assert_rows(got, 0, VALUES(*picture_at(input, 0, '\n', 0), *picture_at(input, 0, ' ', 0)));
}
GST_END_TEST

static const File bad_files[] = {
    {BYTES("")},
    {BYTES("not a map")},
    {BYTES("P2\n3")},
    {BYTES("P2\n# no end")},
    {BYTES("P2\n3 2\n65535\n4 0 2 1 3")},
    {BYTES("P2\n3 2\n65535\n4 0 2 1 3 x")},
    {BYTES("P2\n0 2\n65535\n")},
    {BYTES("P2\n-3 2\n65535\n4 0 2 1 3 3")},
    {BYTES("P2\n65535 65535\n65535\n4 0 2 1 3 3")},
    {BYTES("P5\n3 2\n65535\n\0\4\0\0\0\2\0\1\0\3\1")},
    {BYTES("P5\n4294967299 2\n255\n\1\2\0\0\1\2")},
    {BYTES("P6\n3 2\n255\n123456789012345678")},
    {BYTES("\x93NUMPY")},
    {BYTES("\x93NUMPY\1\0\xFF\xFF{'descr': '<f4'")},
    {BYTES("\x93NUMPY\2\0\xFF\xFF\xFF\xFF{")},
};

GST_START_TEST(a_bad_file_is_refused_by_name)
{
    scratch_write("broken.map", bad_files[__i__].bytes, bad_files[__i__].size);
    assert_refused("clremap map-x=$DIR/broken.map map-y=$DIR/broken.map", "broken.map");
}
GST_END_TEST

/* Each is followed by 48 bytes. */
static const char *const bad_headers[] = {
    NPY("<f4", "False", "2, 4, 2"),
    NPY("<f8", "False", "2, 3, 2"),
    NPY("<f4", "False", "65535, 65535, 2"),
    NPY("<f4", "False", "4294967298, 3, 2"),
    NPY("<f4", "False", "0, 3, 2"),
    NPY("<f4", "False", "-2, 3, 2"),
    NPY("<f4", "False", "2, 2, 3"),
    NPY("<f4", "False", "12,"),
    NPY("<f4", "False", "1, 2, 3, 2"),
    NPY("<c8", "False", "1, 3, 2"),
    NPY("|O", "False", "2, 3, 2"),
    "{'descr': '<f4', 'fortran_order': False}",
    "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3",
};

GST_START_TEST(a_lying_npy_header_is_refused_by_name)
{
    scratch_write_npy("broken.npy", bad_headers[__i__], (float[12]){0}, 48);
    assert_refused("clremap map-x=$DIR/broken.npy", "broken.npy");
}
GST_END_TEST

GST_START_TEST(missing_and_mismatched_maps_are_refused_by_name)
{
    scratch_write("wide.pgm", BYTES("P2 2 1 255 0 0"));
    scratch_write("tall.pgm", BYTES("P2 1 2 255 0 0"));
    assert_refused("clremap", "map-x");
    assert_refused("clremap map-x=$DIR/absent.npy", "absent.npy");
    assert_refused("clremap map-x=$DIR", scratch_folder());
    assert_refused("clremap map-x=$DIR/wide.pgm", "map-y");
    assert_refused("clremap map-y=$DIR/wide.pgm", "map-x");
    assert_refused("clremap map-x=$DIR/wide.pgm map-y=$DIR/tall.pgm", "tall.pgm");
}
GST_END_TEST

/* Takes `map`. */
static bool set_map(Rig *rig, GBytes *map, guint width, guint height)
{
    gboolean accepted = FALSE;
    g_signal_emit_by_name(rig->element, "set-map", map, width, height, &accepted);
    g_bytes_unref(map);
    return accepted;
}

/* Samples the top row of `input` at four positions. */
static Picture *sample(const Picture *input, const char *description, const float x[4])
{
    const float pairs[] = {x[0], 0, x[1], 0, x[2], 0, x[3], 0};
    g_autoptr(Rig) rig = rig_new(description, NULL);
    fail_unless(set_map(rig, g_bytes_new(pairs, sizeof pairs), 4, 1));
    return rig_process(rig, input);
}

GST_START_TEST(positions_are_not_rounded_to_steps)
{
    g_autoptr(Picture) input = picture_rows("GRAY16_LE", 1, VALUES(0, 64000));
    g_autoptr(Picture) got = sample(input, "clremap", (float[]){0.01F, 0.02F, 0.5F, 1});
    assert_rows(got, 1, VALUES(640, 1280, 32000, 64000));
}
GST_END_TEST

GST_START_TEST(edges_blend_with_the_border)
{
    g_autoptr(Picture) input = picture_flat(__i__ ? "GRAY16_LE" : "GRAY8", 4, 1, VALUES(200));
    g_autoptr(Picture) got = sample(input, "clremap", (float[]){-0.75F, -0.25F, 3.25F, 3.75F});
    assert_rows(got, 0, VALUES(50, 150, 150, 50));
}
GST_END_TEST

GST_START_TEST(a_tie_goes_up)
{
    g_autoptr(Picture) input = picture_rows("GRAY8", 1, VALUES(10, 20, 30));
    g_autoptr(Picture) got =
        sample(input, "clremap interpolation=nearest", (float[]){-0.5F, 0.5F, 1.5F, 2.5F});
    assert_rows(got, 0, VALUES(10, 20, 30, 0));
}
GST_END_TEST

GST_START_TEST(a_position_that_is_no_number_gives_the_border_color)
{
    g_autoptr(Picture) input = picture_flat("GRAY8", 4, 1, VALUES(9));
    g_autoptr(Picture) got = sample(input, "clremap border=replicate border-color=0xffffffff",
                                    (float[]){NAN, INFINITY, -3e7F, 100});
    assert_rows(got, 0, VALUES(255, 255, 255, 9));
}
GST_END_TEST

GST_START_TEST(a_normalized_map_follows_the_size_of_the_input)
{
    scratch_write("x.txt", BYTES("0.125 0.875\n"));
    scratch_write("y.txt", BYTES("0.25 0.25\n"));
    assert_refused("clremap map-x=$DIR/x.txt map-y=$DIR/y.txt", "coordinates");
    g_autoptr(Rig) rig = rig_new("clremap map-x=$DIR/x.txt map-y=$DIR/y.txt coordinates=st", NULL);
    for (int scale = 1; scale <= 3; scale += 2) {
        g_autoptr(Picture) input = picture_noise("GRAY8", 4 * scale, 2 * scale);
        g_autoptr(Picture) got = rig_process(rig, input);
        assert_rows(got, 0,
                    VALUES(*picture_at(input, 0, scale / 2, scale * 3 / 2),
                           *picture_at(input, 0, scale * 7 / 2, scale * 3 / 2)));
    }
}
GST_END_TEST

static void assert_crops(Rig *rig, const Picture *input, int left, int top, int width, int height)
{
    g_autoptr(Picture) want = picture_new("I420", width, height);
    FOR_EACH_SAMPLE (want, c, x, y)
        *picture_at(want, c, x, y) =
            *picture_at(input, c, x + (c ? left / 2 : left), y + (c ? top / 2 : top));
    g_autoptr(Picture) got = rig_process(rig, input);
    assert_near(got, want, 0, "a map that crops");
}

GST_START_TEST(a_map_from_memory_can_be_replaced_while_playing)
{
    g_autoptr(Picture) input = picture_noise("I420", 32, 24);
    g_autoptr(Rig) rig = rig_new("clremap", NULL);
    fail_unless(set_map(rig, shift_map(16, 12, 2, 4), 16, 12));
    assert_crops(rig, input, 2, 4, 16, 12);
    fail_unless(set_map(rig, shift_map(16, 12, 6, 0), 16, 12));
    assert_crops(rig, input, 6, 0, 16, 12);
    fail_unless(set_map(rig, shift_map(22, 6, 4, 8), 22, 6));
    assert_crops(rig, input, 4, 8, 22, 6);
    assert_quiet(rig->bus);

    fail_if(set_map(rig, shift_map(4, 4, 0, 0), 4, 5));
    fail_if(set_map(rig, shift_map(4, 4, 0, 0), 0, 4));
    fail_if(set_map(rig, shift_map(4, 4, 0, 0), 0x80000004, 4));
    fail_if(set_map(rig, NULL, 4, 4));
    assert_crops(rig, input, 4, 8, 22, 6);
}
GST_END_TEST

static Suite *clremap_suite(void)
{
    Suite *suite = suite_create("clremap");
    TCase *files = suite_add_case(suite, "files");
    tcase_add_table_test(files, reads_a_pair_of_npy_files, npy_pairs);
    tcase_add_test(files, reads_one_npy_file_of_pairs);
    tcase_add_table_test(files, reads_a_pair_of_pgm_files, pgm_pairs);
    tcase_add_test(files, a_binary_pgm_may_start_with_a_blank);
    tcase_add_table_test(files, a_bad_file_is_refused_by_name, bad_files);
    tcase_add_table_test(files, a_lying_npy_header_is_refused_by_name, bad_headers);
    tcase_add_test(files, missing_and_mismatched_maps_are_refused_by_name);
    tcase_add_test(files, a_normalized_map_follows_the_size_of_the_input);

    TCase *memory = suite_add_case(suite, "memory");
    tcase_add_test(memory, positions_are_not_rounded_to_steps);
    tcase_add_loop_test(memory, edges_blend_with_the_border, 0, 2);
    tcase_add_test(memory, a_tie_goes_up);
    tcase_add_test(memory, a_position_that_is_no_number_gives_the_border_color);
    tcase_add_test(memory, a_map_from_memory_can_be_replaced_while_playing);
    return suite;
}

GST_CHECK_MAIN(clremap)
