#include "support/suite.h"
#include <math.h>

/* Noise, with black wherever the luma rectangles x y w h have any part. */
static Picture *blacked_out(const char *format, const int *rectangles, int count)
{
    Picture *want = picture_noise(format, 32, 24);
    for (const int *r = rectangles; r < rectangles + count; r += 4)
        FOR_EACH_SAMPLE (want, c, x, y) {
            const int step = c ? 2 : 1;
            if ((x + 1) * step > r[0] && x * step < r[0] + r[2] && (y + 1) * step > r[1] &&
                y * step < r[1] + r[3])
                *picture_at(want, c, x, y) = c ? 128 : 16;
        }
    return want;
}

static Picture *with_detections(Rig *rig, const char *format, int width)
{
    g_autoptr(Picture) input = picture_noise(format, width, 24);
    GstBuffer *buffer = picture_pack(input, NULL);
    gst_buffer_add_video_region_of_interest_meta(buffer, "face", 5, 3, 8, 6);
    gst_buffer_add_video_region_of_interest_meta(buffer, "plate", (guint)-4, 20, 9, G_MAXUINT);
    return rig_process_buffer(rig, input->caps, buffer);
}

static const struct {
    const char *properties;
    int rectangles[12];
} choices[] = {
    {"", {5, 3, 8, 6, 0, 20, 5, 4}},
    {"roi-type=plate", {0, 20, 5, 4}},
    {"roi-type=\"dog, FACE\"", {5, 3, 8, 6}},
    {"roi-type=\"Plate;face\"", {5, 3, 8, 6, 0, 20, 5, 4}},
    {"roi-type=\" \"", {5, 3, 8, 6, 0, 20, 5, 4}},
    {"roi-type=faces", {0}},
    {"roi-type=dog units=fraction rectangles=0.25,0.25,0.5,0.125", {8, 6, 16, 3}},
    {"roi-type=dog polygons=\"3 1 9 1 9 4 3 4 | 7 3 7 9 11 9 11 3 |\"", {3, 1, 6, 3, 7, 3, 4, 6}},
    {"roi-type=dog polygons=\"3.9 1.9 8.1 1.9 8.1 3.1 3.9 3.1\" margin=2", {1, 0, 10, 6}},
    {"roi-type=dog polygons=\"0.5 0.5 2 0.5 2 2 0.5 2\" units=fraction", {16, 12, 16, 12}},
    {"roi-type=plate mask-location=$DIR/mask.pgm", {0, 20, 5, 4, 10, 0, 12, 12}},
    {"roi-type=dog mask-location=$DIR/mask.pgm margin=0.25", {7, 0, 18, 15}},
    {"roi-type=face rectangles=\"10 6 6 6; 30.5 -9 1e30 10.2\"", {5, 3, 8, 6, 10, 6, 6, 6, 30, 0, 2, 2}},
    {"roi-type=face margin=2", {3, 1, 12, 10}},
    {"roi-type=face margin=0.5", {1, 0, 16, 12}},
};

GST_START_TEST(the_chosen_regions_and_nothing_else_are_hidden)
{
    scratch_write("mask.pgm", "P5 3 2 255\n\x10\xEB\x7F\x01\x01\x01", -1);
    g_autofree char *description = g_strconcat("clredact method=fill ", choices[__i__].properties, NULL);
    g_autoptr(Rig) rig = rig_new(description, NULL);
    g_autoptr(Picture) got = with_detections(rig, "NV12", 32);
    g_autoptr(Picture) want = blacked_out("NV12", choices[__i__].rectangles, 12);
    assert_near(got, want, 0, description);
}
GST_END_TEST

GST_START_TEST(with_no_hold_regions_last_for_one_frame)
{
    g_autoptr(Rig) rig = rig_new("clredact hold=0", NULL);
    g_autoptr(Picture) input = picture_noise("NV12", 32, 24);
    g_autoptr(Picture) hidden = with_detections(rig, "NV12", 32);
    g_autoptr(Picture) next = rig_process(rig, input);
    fail_if(pictures_equal(hidden, input));
    assert_near(next, input, 0, "a frame with no regions");
}
GST_END_TEST

#define WHITE_OUT "clredact method=fill fill-color=0xFFFFFFFF "

/* Plays a black frame of one row with regions given as x and width, and compares what is hidden (#). */
static void assert_row(Rig *rig, const char *want, const int *spans, int count)
{
    const int width = (int)strlen(want);
    g_autoptr(Picture) input = picture_flat("GRAY8", width, 1, VALUES(0));
    GstBuffer *frame = picture_pack(input, NULL);
    for (int i = 0; i < count; i += 2)
        gst_buffer_add_video_region_of_interest_meta(frame, "face", spans[i], 0, spans[i + 1], 1);
    g_autoptr(Picture) output = rig_process_buffer(rig, input->caps, frame);
    g_autofree char *got = g_strnfill(width, '.');
    for (int x = 0; x < width; x++)
        got[x] = *picture_at(output, 0, x, 0) ? '#' : '.';
    fail_unless_equals_string(got, want);
}

#define NO_REGIONS NULL, 0

static void send_event(Rig *rig, const char *fields)
{
    gst_harness_push_event(rig->harness, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM,
                                                              gst_structure_new_from_string(fields)));
}

GST_START_TEST(a_missed_region_is_held_for_half_a_second)
{
    g_autoptr(Rig) rig = rig_new(WHITE_OUT, NULL);
    assert_row(rig, ".##.....", VALUES(1, 2));
    for (int frame = 1; frame <= 15; frame++)
        assert_row(rig, ".##.....", NO_REGIONS);
    assert_row(rig, "........", NO_REGIONS);
}
GST_END_TEST

GST_START_TEST(only_a_like_region_takes_a_held_one_over)
{
    g_autoptr(Rig) moving = rig_new(WHITE_OUT, NULL);
    assert_row(moving, "####........", VALUES(0, 4));
    assert_row(moving, ".####.......", VALUES(1, 4));
    assert_row(moving, ".#######....", VALUES(4, 4));
    g_autoptr(Rig) shrinking = rig_new(WHITE_OUT, NULL);
    assert_row(shrinking, "########....", VALUES(0, 8));
    assert_row(shrinking, "########....", VALUES(3, 2));
    g_autoptr(Rig) side_by_side = rig_new(WHITE_OUT, NULL);
    assert_row(side_by_side, "########....", VALUES(0, 6, 2, 6));
    for (int frame = 0; frame < 3; frame++)
        assert_row(side_by_side, "########....", VALUES(2, 6));
}
GST_END_TEST

static GstPadProbeReturn remove_time(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    GST_BUFFER_PTS(GST_PAD_PROBE_INFO_BUFFER(info)) = GST_CLOCK_TIME_NONE;
    GST_BUFFER_DURATION(GST_PAD_PROBE_INFO_BUFFER(info)) = 40 * GST_MSECOND;
    return GST_PAD_PROBE_OK;
}

GST_START_TEST(with_no_timestamps_a_hold_counts_durations)
{
    g_autoptr(Rig) rig = rig_new(WHITE_OUT "hold=100", NULL);
    gst_pad_add_probe(rig->harness->srcpad, GST_PAD_PROBE_TYPE_BUFFER, remove_time, NULL, NULL);
    assert_row(rig, ".##.", VALUES(1, 2));
    assert_row(rig, ".##.", NO_REGIONS);
    assert_row(rig, ".##.", NO_REGIONS);
    assert_row(rig, "....", NO_REGIONS);
}
GST_END_TEST

GST_START_TEST(a_hold_outlasts_a_seek_and_a_step_back)
{
    g_autoptr(Rig) rig = rig_new(WHITE_OUT, NULL);
    assert_row(rig, ".##.", VALUES(1, 2));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_harness_push_event(rig->harness, gst_event_new_flush_start());
    gst_harness_push_event(rig->harness, gst_event_new_flush_stop(TRUE));
    gst_harness_push_event(rig->harness, gst_event_new_segment(&segment));
    rig->frames = 900;
    assert_row(rig, ".##.", NO_REGIONS);
    rig->frames = 300;
    assert_row(rig, ".##.", NO_REGIONS);
    rig->frames = 320;
    assert_row(rig, "....", NO_REGIONS);
}
GST_END_TEST

GST_START_TEST(a_region_on_a_late_frame_is_held)
{
    g_autoptr(Rig) rig = rig_new(WHITE_OUT, NULL);
    assert_row(rig, "....", NO_REGIONS);
    gst_harness_push_upstream_event(rig->harness,
                                    gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1, 0, 50 * GST_MSECOND));
    g_autoptr(Picture) input = picture_flat("GRAY8", 4, 1, VALUES(0));
    GstBuffer *late = picture_pack(input, NULL);
    gst_buffer_add_video_region_of_interest_meta(late, "face", 1, 0, 2, 1);
    fail_unless_equals_int(rig_push(rig, input->caps, late), GST_FLOW_OK);
    fail_unless_equals_int(gst_harness_buffers_in_queue(rig->harness), 0);
    assert_row(rig, ".##.", NO_REGIONS);
}
GST_END_TEST

GST_START_TEST(shapes_and_held_regions_follow_a_new_size)
{
    g_autoptr(Rig) rig = rig_new(WHITE_OUT "rectangles=1,0,1,1 polygons=3,0,4,0,4,1,3,1", NULL);
    assert_row(rig, ".#.#.#..", VALUES(5, 1));
    assert_row(rig, "..##..##..##....", NO_REGIONS);
    rig_set(rig, "strength", "1");
    assert_row(rig, "###.", NO_REGIONS);
    assert_row(rig, "..##..##..##....", NO_REGIONS);
    /* A new list is in the pixels of the next frame, and the old one is not held. */
    rig_set(rig, "rectangles", "1,0,1,1");
    assert_row(rig, ".#....##..##....", NO_REGIONS);
    assert_quiet(rig->bus);
}
GST_END_TEST

static const char *const idle_values[][2] = {
    {"rectangles=0,0,1,1,4,0,2,1", "Number 2 of rectangles"},
    {"polygons=-9,0,0,0,-9,9", "Number 1 of polygons"},
    {"roi-type=faec", "\"face\""},
    {"mask-location=$DIR/dark.pgm", "no bright part"},
};

GST_START_TEST(a_value_that_hides_nothing_gives_one_warning)
{
    scratch_write("dark.pgm", "P5 1 1 255\n\x01", -1);
    g_autofree char *description = g_strconcat(WHITE_OUT, idle_values[__i__][0], NULL);
    g_autoptr(Rig) rig = rig_new(description, NULL);
    for (int frame = 0; frame < 3; frame++)
        picture_free(with_detections(rig, "GRAY8", 4));
    assert_complaint(rig->bus, GST_MESSAGE_WARNING, idle_values[__i__][1]);
    assert_quiet(rig->bus);
}
GST_END_TEST

static const char *const bad_fields[][2] = {
    {"rectangels=\"0 0 4 1\"", "rectangels"},
    {"method=pixellate", "method"},
    {"hold=2.5", "hold"},
    {"strength=7.0", "strength"},
    {"device=cpu", "device"},
    {"rectangles=\"0 0 0.5 1\"", "rectangles"},
    {"mask-location=absent.png", "absent.png"},
};

GST_START_TEST(a_bad_event_stops_the_stream)
{
    g_autoptr(Rig) rig = rig_new(WHITE_OUT "name=r", NULL);
    assert_row(rig, "....", NO_REGIONS);
    send_event(rig, "climg-set,target=r,rectangles=<1,0,2,1>");
    assert_row(rig, ".##.", NO_REGIONS);
    g_autofree char *fields = g_strconcat("climg-set,target=r,", bad_fields[__i__][0], NULL);
    send_event(rig, fields);
    g_autoptr(Picture) input = picture_noise("GRAY8", 4, 1);
    for (int frame = 0; frame < 2; frame++)
        fail_unless_equals_int(rig_push(rig, input->caps, picture_pack(input, NULL)), GST_FLOW_ERROR);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, bad_fields[__i__][1]);
}
GST_END_TEST

/* Whether the segment from a to b passes through the inside of the pixel, by clipping it to each side. */
static bool crosses_pixel(const double *a, const double *b, int x, int y)
{
    double first = 0, last = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double near = ((axis ? y : x) - a[axis]) / (b[axis] - a[axis]),
                     far = near + 1 / (b[axis] - a[axis]);
        first = MAX(first, MIN(near, far));
        last = MIN(last, MAX(near, far));
    }
    return first < last;
}

static bool touches_pixel(const double *points, gsize count, int x, int y)
{
    double turned = 0;
    for (gsize i = 0; i < count; i += 2) {
        const double *a = &points[i], *b = &points[(i + 2) % count];
        if (crosses_pixel(a, b, x, y))
            return true;
        turned += remainder(atan2(b[1] - y - 0.5, b[0] - x - 0.5) - atan2(a[1] - y - 0.5, a[0] - x - 0.5),
                            2 * G_PI);
    }
    return fabs(turned) > G_PI;
}

GST_START_TEST(any_polygon_hides_exactly_the_samples_that_it_touches)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Picture) input = picture_noise("NV12", 37, 23);
    g_autoptr(Rig) rig = rig_new("clredact method=fill", NULL);
    for (int round = 0; round < 40; round++) {
        double points[14];
        const gsize count = 6 + 2 * (round % 5);
        g_autoptr(GString) text = g_string_new(NULL);
        for (gsize i = 0; i < count; i++) {
            points[i] = g_rand_double_range(random, -10, 45);
            g_string_append_printf(text, "%.17g ", points[i]);
        }
        rig_set(rig, "polygons", text->str);
        g_autoptr(Picture) got = rig_process(rig, input);
        g_autoptr(Picture) want = picture_noise("NV12", 37, 23);
        FOR_EACH_SAMPLE (want, c, x, y)
            if (c == 0 && touches_pixel(points, count, x, y)) {
                *picture_at(want, 0, x, y) = 16;
                *picture_at(want, 1, x / 2, y / 2) = *picture_at(want, 2, x / 2, y / 2) = 128;
            }
        assert_near(got, want, 0, text->str);
    }
}
GST_END_TEST

GST_START_TEST(each_part_of_a_mask_has_its_own_cells)
{
    scratch_write("mask.pgm", "P5 7 2 255\n\xFF\x01\xFF\x01\x01\xFF\xFF\x01\xFF\x01\x01\x01\xFF\xFF", -1);
    g_autoptr(Picture) input = picture_rows("GRAY8", 2, VALUES(0, 10, 50, 30, 40, 60, 80));
    g_autoptr(Picture) got = through(input, "clredact strength=1 mask-location=$DIR/mask.pgm", NULL);
    const int want[] = {20, 10, 20, 30, 40, 70, 70, 0, 20, 50, 30, 40, 70, 70};
    fail_unless(memcmp(got->samples[0], want, sizeof want) == 0);
}
GST_END_TEST

GST_START_TEST(the_specks_of_a_dithered_mask_share_their_cells)
{
    g_autoptr(GString) mask = g_string_new("P5 600 1 255\n");
    g_autoptr(Picture) input = picture_flat("GRAY8", 600, 1, VALUES(0));
    for (int x = 0; x < 600; x += 2) {
        g_string_append(mask, "\xFF\x01");
        *picture_at(input, 0, x, 0) = 200;
    }
    scratch_write("mask.pgm", mask->str, -1);
    g_autoptr(Picture) got = through(input, "clredact strength=1 mask-location=$DIR/mask.pgm", NULL);
    FOR_EACH_SAMPLE (got, c, x, y)
        fail_unless_equals_int(*picture_at(got, c, x, y), x % 2 ? 0 : 100);
}
GST_END_TEST

static const char *const last_rows[] = {"rectangles=2,485,4,1", "polygons=2,485,6,485,6,486,2,486"};

GST_START_TEST(the_last_row_of_486_shares_its_fields_last_chroma)
{
    const char *format = "NV12,interlace-mode=interleaved";
    g_autofree char *description = g_strconcat("clredact method=fill ", last_rows[__i__], NULL);
    g_autoptr(Picture) input = picture_noise(format, 8, 486);
    g_autoptr(Picture) got = through(input, description, NULL);
    FOR_EACH_SAMPLE (input, c, x, y)
        if (c ? y == 241 && (x == 1 || x == 2) : y == 485 && x >= 2 && x < 6)
            *picture_at(input, c, x, y) = c ? 128 : 16;
    assert_near(got, input, 0, description);
}
GST_END_TEST

GST_START_TEST(both_fields_lose_their_chroma)
{
    const char *format = "NV12,interlace-mode=interleaved";
    g_autoptr(Picture) input = picture_noise(format, 32, 24);
    g_autoptr(Picture) got = through(input, "clredact method=fill rectangles=\"4 6 4 4\"", NULL);
    g_autoptr(Picture) want = blacked_out(format, VALUES(4, 4, 4, 8));
    FOR_EACH_SAMPLE (want, c, x, y)
        if (c == 0 && (y < 6 || y >= 10))
            *picture_at(want, c, x, y) = *picture_at(input, c, x, y);
    assert_near(got, want, 0, format);
}
GST_END_TEST

GST_START_TEST(a_fill_has_its_colour)
{
    g_autoptr(Picture) input = picture_noise("BGRA", 9, 5);
    g_autoptr(Picture) got =
        through(input, "clredact method=fill fill-color=0x80102030 rectangles=0,0,9,5", NULL);
    assert_flat(got, 0, VALUES(0x10, 0x20, 0x30, 0x80));
}
GST_END_TEST

GST_START_TEST(strength_sets_the_size_of_the_blocks)
{
    g_autoptr(Picture) input = picture_rows("GRAY8", 2, VALUES(99, 0, 10, 20, 30, 40, 50, 60, 70));
    g_autoptr(Rig) rig = rig_new("clredact method=pixelate rectangles=\"1 0 8 2\" strength=0.5", NULL);
    g_autoptr(Picture) halves = rig_process(rig, input);
    assert_rows(halves, 0, VALUES(99, 15, 15, 15, 15, 55, 55, 55, 55));
    rig_set(rig, "strength", "1");
    g_autoptr(Picture) whole = rig_process(rig, input);
    assert_rows(whole, 0, VALUES(99, 35, 35, 35, 35, 35, 35, 35, 35));
}
GST_END_TEST

GST_START_TEST(a_bad_list_stops_a_playing_stream)
{
    g_autoptr(Picture) input = picture_noise("NV12", 32, 24);
    g_autoptr(Rig) rig = rig_new("clredact rectangles=\"0 0 8 8\"", NULL);
    picture_free(rig_process(rig, input));
    rig_set(rig, "rectangles", "16 16 8");
    for (int frame = 0; frame < 2; frame++)
        fail_if(rig_push(rig, input->caps, picture_pack(input, NULL)) == GST_FLOW_OK);
    fail_unless_equals_int(gst_harness_buffers_in_queue(rig->harness), 0);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, "rectangles");
}
GST_END_TEST

GST_START_TEST(bad_values_are_refused_by_name)
{
    assert_refused("clredact rectangles=\"1 2 3 4 5\"", "rectangles");
    assert_refused("clredact rectangles=\"1 2 -3 4\"", "negative");
    assert_refused("clredact rectangles=0.4,0.1,0.25,0.3", "units=fraction");
    assert_refused("clredact rectangles=1,1,0,9", "under one pixel");
    assert_refused("clredact units=fraction rectangles=0,0,0.5,0.0001", "under one pixel");
    assert_refused("clredact polygons=0.1,0.1,0.9,0.1,0.5,0.9", "units=fraction");
    assert_refused("clredact polygons=0,0,9,9", "polygons");
    assert_refused("clredact polygons=0,0,9,9,0,9,5", "polygons");
    assert_refused("clredact polygons=0,0,9,9,0,1e300", "limit");
    assert_refused("clredact hold=-1", "hold");
    assert_refused("clredact strength=0", "strength");
    assert_refused("clredact margin=-1", "margin");
}
GST_END_TEST

static Suite *clredact_suite(void)
{
    Suite *suite = suite_create("clredact");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, the_chosen_regions_and_nothing_else_are_hidden, choices);
    tcase_add_test(tcase, with_no_hold_regions_last_for_one_frame);
    tcase_add_test(tcase, a_missed_region_is_held_for_half_a_second);
    tcase_add_test(tcase, only_a_like_region_takes_a_held_one_over);
    tcase_add_test(tcase, with_no_timestamps_a_hold_counts_durations);
    tcase_add_test(tcase, a_hold_outlasts_a_seek_and_a_step_back);
    tcase_add_test(tcase, shapes_and_held_regions_follow_a_new_size);
    tcase_add_test(tcase, any_polygon_hides_exactly_the_samples_that_it_touches);
    tcase_add_test(tcase, each_part_of_a_mask_has_its_own_cells);
    tcase_add_table_test(tcase, a_value_that_hides_nothing_gives_one_warning, idle_values);
    tcase_add_table_test(tcase, a_bad_event_stops_the_stream, bad_fields);
    tcase_add_table_test(tcase, the_last_row_of_486_shares_its_fields_last_chroma, last_rows);
    tcase_add_test(tcase, a_region_on_a_late_frame_is_held);
    tcase_add_test(tcase, the_specks_of_a_dithered_mask_share_their_cells);
    tcase_add_test(tcase, both_fields_lose_their_chroma);
    tcase_add_test(tcase, a_fill_has_its_colour);
    tcase_add_test(tcase, strength_sets_the_size_of_the_blocks);
    tcase_add_test(tcase, a_bad_list_stops_a_playing_stream);
    tcase_add_test(tcase, bad_values_are_refused_by_name);
    return suite;
}

GST_CHECK_MAIN(clredact)
