#include "support/suite.h"

#define HDR10 "P010_10LE,colorimetry=bt2100-pq"
#define METADATA ",content-light-level=(string)10000:4000"

/* Limited-range 10-bit PQ. */
enum {
    NITS_10 = 327,
    NITS_100 = 509,
    NITS_203 = 573,
    NITS_1000 = 723,
    NITS_4000 = 855,
};

/* Gray, with a highlight in its last column. */
static Picture *gray_scene(const char *format, int level, int highlight)
{
    Picture *picture = picture_flat(format, 16, 8, VALUES(level, 512, 512));
    for (int y = 0; y < 8; y++)
        *picture_at(picture, 0, 15, y) = highlight;
    return picture;
}

static int first_luma(Rig *rig, int level, int highlight)
{
    g_autoptr(Picture) input = gray_scene(HDR10, level, highlight), got = rig_process(rig, input);
    return *picture_at(got, 0, 0, 0);
}

static const char *field_of(const Picture *picture, const char *name)
{
    return gst_structure_get_string(gst_caps_get_structure(picture->caps, 0), name);
}

static const struct {
    const char *input, *element, *asked, *format, *colorimetry;
    bool keeps_metadata;
} negotiations[] = {
    {HDR10, "cltonemap", NULL, "NV12", "bt709"},
    {HDR10, "cltonemap", "colorimetry={bt2100-pq,bt2020,bt601}", "NV12", "bt601"},
    {HDR10, "clcvtcolor", "format=NV12,colorimetry=bt709", "NV12", "bt709"},
    {HDR10, "clcvtcolor", "format=NV12", "NV12", "bt2100-pq", true},
    {HDR10, "clcvtcolor", "format=NV12,colorimetry={bt709,1:6:14:7}", "NV12", "1:6:14:7", true},
    {HDR10, "clcvtcolor", "format=RGBA", "RGBA", "1:1:14:7", true},
    {HDR10, "clcvtcolor", "colorimetry=bt2100-hlg", "P010_10LE", "bt2100-hlg"},
    {HDR10, "cltonemap", "format=RGBA", "RGBA", "sRGB"},
    {"I420_10LE,colorimetry=bt2100-hlg", "cltonemap", NULL, "NV12", "bt709"},
};

GST_START_TEST(tags_and_metadata_describe_the_output)
{
    g_autofree char *format = g_strconcat(negotiations[__i__].input, METADATA, NULL);
    g_autoptr(Picture) input = gray_scene(format, NITS_100, NITS_100),
                       got = through(input, negotiations[__i__].element, negotiations[__i__].asked);
    fail_unless_equals_string(field_of(got, "format"), negotiations[__i__].format);
    fail_unless_equals_string(field_of(got, "colorimetry"), negotiations[__i__].colorimetry);
    fail_unless_equals_int(field_of(got, "content-light-level") != NULL, negotiations[__i__].keeps_metadata);
}
GST_END_TEST

/* PQ with tags that are false, missing or absurd. */
static const char *const doubtful_inputs[] = {
    HDR10 METADATA,
    "P010_10LE,colorimetry=0:0:14:0",
    "P010_10LE,colorimetry=2:1:14:7",
    "P010_10LE,colorimetry=9:99:14:7",
};

GST_START_TEST(doubtful_tags_get_the_usual_assumptions)
{
    g_autoptr(Picture) input = picture_flat(doubtful_inputs[__i__], 16, 8, VALUES(NITS_100, 500, 530)),
                       clean = picture_flat(HDR10, 16, 8, VALUES(NITS_100, 500, 530));
    g_autoptr(Picture) got = through(input, "cltonemap", NULL), want = through(clean, "cltonemap", NULL);
    assert_near(got, want, 0, doubtful_inputs[__i__]);
}
GST_END_TEST

GST_START_TEST(tags_that_the_output_leaves_unknown_are_not_converted)
{
    g_autoptr(Picture) input = gray_scene(HDR10, NITS_100, NITS_4000);
    g_autoptr(Picture) got = through(input, "clcvtcolor", "format=P010_10LE,colorimetry=2:6:0:0");
    assert_near(got, input, 0, "unknown transfer and primaries");
}
GST_END_TEST

GST_START_TEST(sdr_passes_through)
{
    static const char *const formats[] = {"NV12,colorimetry=bt601", "P010_10LE,colorimetry=bt709", "RGBA",
                                          "GRAY8"};
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(Picture) input = picture_noise(formats[i], 16, 8), got = through(input, "cltonemap", NULL);
        fail_unless(got->info.finfo == input->info.finfo);
        assert_near(got, input, 0, formats[i]);
    }
}
GST_END_TEST

GST_START_TEST(hdr_output_is_refused_with_the_element_that_makes_it)
{
    g_autoptr(Picture) input = gray_scene(HDR10, NITS_100, NITS_100);
    g_autoptr(Rig) rig = rig_new("cltonemap", "colorimetry=bt2100-pq");
    fail_unless_equals_int(rig_push(rig, input->caps, picture_pack(input, NULL)), GST_FLOW_ERROR);
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(rig->bus, GST_MESSAGE_ERROR);
    g_autoptr(GError) error = NULL;
    gst_message_parse_error(message, &error, NULL);
    fail_unless(strstr(error->message, "bt2100-pq") && strstr(error->message, "clcvtcolor"), "%s",
                error->message);
}
GST_END_TEST

static const char *const tone_mappers[] = {"cltonemap", "clcvtcolor"};

GST_START_TEST(the_peak_is_smoothed_until_a_cut_or_a_flush)
{
    g_autoptr(Rig) rig = rig_new(tone_mappers[__i__], "format=NV12,colorimetry=bt709");
    const int compressed = first_luma(rig, NITS_203, NITS_4000);
    fail_unless(compressed < 205);
    fail_unless(first_luma(rig, NITS_203, NITS_203) <= compressed + 1);

    gst_harness_push_event(rig->harness, gst_event_new_flush_start());
    gst_harness_push_event(rig->harness, gst_event_new_flush_stop(TRUE));
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_harness_push_event(rig->harness, gst_event_new_segment(&segment));
    fail_unless_equals_int(first_luma(rig, NITS_203, NITS_203), 235);

    first_luma(rig, NITS_10, NITS_1000);
    fail_unless_equals_int(first_luma(rig, NITS_203, NITS_4000), compressed);
}
GST_END_TEST

static double mean_luma(const char *element)
{
    g_autoptr(Picture) input = picture_flat("P010_10LE,colorimetry=bt709", 32, 32, VALUES(401, 512, 512));
    g_autoptr(Picture) got = through(input, element, "format=NV12");
    double sum = 0;
    FOR_EACH_SAMPLE (got, c, x, y)
        if (c == 0)
            sum += *picture_at(got, c, x, y);
        else
            fail_unless_equals_int(*picture_at(got, c, x, y), 128);
    return sum / (32 * 32);
}

GST_START_TEST(lost_bits_are_dithered_by_default)
{
    g_autofree char *plain = g_strconcat(tone_mappers[__i__], " dither=false", NULL);
    fail_unless(ABS(mean_luma(tone_mappers[__i__]) - 100.25) < 0.02);
    fail_unless(mean_luma(plain) == 100);
}
GST_END_TEST

static Suite *cltonemap_suite(void)
{
    Suite *suite = suite_create("cltonemap");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, tags_and_metadata_describe_the_output, negotiations);
    tcase_add_table_test(tcase, doubtful_tags_get_the_usual_assumptions, doubtful_inputs);
    tcase_add_test(tcase, tags_that_the_output_leaves_unknown_are_not_converted);
    tcase_add_test(tcase, sdr_passes_through);
    tcase_add_test(tcase, hdr_output_is_refused_with_the_element_that_makes_it);
    tcase_add_table_test(tcase, the_peak_is_smoothed_until_a_cut_or_a_flush, tone_mappers);
    tcase_add_table_test(tcase, lost_bits_are_dithered_by_default, tone_mappers);
    return suite;
}

GST_CHECK_MAIN(cltonemap)
