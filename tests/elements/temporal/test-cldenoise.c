#include "clips.h"
#include <math.h>

/* Of 7 levels, in all but alpha. */
static Picture *noisy_scene(const char *format, int index)
{
    Picture *picture = scene_at(format, 96, 64, 2 * index, 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(index);
    FOR_EACH_SAMPLE (picture, c, x, y)
        for (int i = 0; i < 3 && c < 3; i++)
            *picture_at(picture, c, x, y) +=
                (int)(g_rand_double_range(random, -7, 7) * (1 << (picture->info.finfo->depth[c] - 8)));
    return picture;
}

static double squared_error(const Picture *a, const Picture *b, int component)
{
    double sum = 0;
    FOR_EACH_SAMPLE (a, c, x, y)
        sum += c == component ? pow(*picture_at(a, c, x, y) - *picture_at(b, c, x, y), 2) : 0;
    return sum;
}

static const char *const formats[] = {
    "NV12", "GRAY8", "RGBA", "YUY2", "P010_10LE", "A420", "AYUV", "GBR", "NV12,interlace-mode=interleaved"};

GST_START_TEST(every_component_is_denoised_with_no_latency)
{
    g_autoptr(Rig) rig = rig_new("cldenoise", NULL);
    for (int i = 0; i < 6; i++) {
        g_autoptr(Picture) input = noisy_scene(formats[__i__], i),
                           clean = scene_at(formats[__i__], 96, 64, 2 * i, 0);
        push_frame(rig, input, i);
        g_autoptr(Picture) got = pull_picture(rig);
        for (int c = 0; i == 5 && c < picture_components(got); c++)
            fail_unless(squared_error(got, clean, c) <= squared_error(input, clean, c) / 2,
                        "component %d of %s keeps its noise", c, formats[__i__]);
    }
    fail_unless_equals_uint64(gst_harness_query_latency(rig->harness), 0);
}
GST_END_TEST

GST_START_TEST(it_starts_afresh_after_a_flush_or_a_discontinuity)
{
    g_autoptr(Picture) earlier = noisy_scene("NV12", 0), later = noisy_scene("NV12", 1);
    g_autoptr(Picture) alone = through(later, "cldenoise", NULL);
    for (int kind = 0; kind < 3; kind++) {
        g_autoptr(Rig) rig = rig_new("cldenoise", NULL);
        push_frame(rig, earlier, 0);
        gst_buffer_unref(pull_buffer(rig));
        GstBuffer *buffer = stamped(later, 1);
        if (kind == 1)
            GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
        if (kind == 2) {
            push_event(rig, gst_event_new_flush_start());
            push_event(rig, gst_event_new_flush_stop(TRUE));
            push_segment(rig, 1);
        }
        push_buffer(rig, later, buffer);
        g_autoptr(Picture) got = pull_picture(rig);
        fail_unless_equals_int(pictures_equal(got, alone), kind > 0);
    }
}
GST_END_TEST

GST_START_TEST(a_side_over_its_limit_is_refused)
{
    g_autoptr(Rig) rig = rig_new("cldenoise", NULL);
    g_autoptr(Picture) input = picture_new("GRAY8", 65513, 8);
    fail_unless(push_buffer(rig, input, stamped(input, 0)) < GST_FLOW_EOS);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, "65512");
}
GST_END_TEST

static Suite *cldenoise_suite(void)
{
    Suite *suite = suite_create("cldenoise");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, every_component_is_denoised_with_no_latency, formats);
    tcase_add_test(tcase, it_starts_afresh_after_a_flush_or_a_discontinuity);
    tcase_add_test(tcase, a_side_over_its_limit_is_refused);
    return suite;
}

GST_CHECK_MAIN(cldenoise)
