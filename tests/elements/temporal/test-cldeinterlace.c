#include "clips.h"

enum {
    TOP = 50,
    BOTTOM = 200,
    TFF = GST_VIDEO_BUFFER_FLAG_TFF,
    RFF = GST_VIDEO_BUFFER_FLAG_RFF,
    ONE = GST_VIDEO_BUFFER_FLAG_ONEFIELD,
    MARKED = GST_VIDEO_BUFFER_FLAG_INTERLACED,
    WOVEN = -1,
};

static Picture *two_flat_fields(const char *more_caps)
{
    g_autofree char *format = g_strconcat("GRAY8", more_caps, NULL);
    Picture *picture = picture_new(format, 16, 8);
    FOR_EACH_SAMPLE (picture, c, x, y)
        *picture_at(picture, c, x, y) = y % 2 ? BOTTOM : TOP;
    return picture;
}

#define INTERLEAVED ",interlace-mode=interleaved"
#define MIXED ",interlace-mode=mixed"

static const struct {
    const char *properties, *caps;
    guint flags;
    int rate;     /* in the output's caps */
    int shown[3]; /* the field in each result */
} choices[] = {
    {"", INTERLEAVED ",field-order=top-field-first", 0, 50, {TOP, BOTTOM}},
    {"", INTERLEAVED ",field-order=bottom-field-first", 0, 50, {BOTTOM, TOP}},
    {"", INTERLEAVED, TFF, 50, {TOP, BOTTOM}},
    {"", INTERLEAVED, 0, 50, {BOTTOM, TOP}},
    {"tff=bff", INTERLEAVED ",field-order=top-field-first", TFF, 50, {BOTTOM, TOP}},
    {"tff=tff", INTERLEAVED, 0, 50, {TOP, BOTTOM}},
    {"fields=top", INTERLEAVED, 0, 25, {TOP}},
    {"fields=bottom", INTERLEAVED, TFF | RFF, 25, {BOTTOM}},
    {"", MIXED, MARKED | TFF | RFF, 50, {TOP, BOTTOM, TOP}},
    {"", MIXED, MARKED | ONE, 50, {BOTTOM}},
    {"fields=bottom", MIXED, MARKED | ONE | TFF, 25, {TOP}},
    {"", MIXED, TFF | RFF, 50, {WOVEN}},
    {"", "", 0, 25, {WOVEN}},
    {"mode=interlaced", "", 0, 50, {TOP, BOTTOM}},
    {"mode=interlaced", MIXED, 0, 50, {TOP, BOTTOM}},
    {"mode=disabled", INTERLEAVED, 0, 25, {WOVEN}},
};

GST_START_TEST(caps_flags_and_properties_choose_the_fields)
{
    for (gsize row = 0; row < G_N_ELEMENTS(choices); row++) {
        g_autofree char *description =
            g_strconcat("cldeinterlace method=linear ", choices[row].properties, NULL);
        g_autoptr(Rig) rig = rig_new(description, NULL);
        g_autoptr(Picture) input = two_flat_fields(choices[row].caps);
        const int *shown = choices[row].shown, count = 1 + !!shown[1] + !!shown[2];
        GstBuffer *buffer = stamped(input, 0);
        GST_BUFFER_DURATION(buffer) = count * FRAME_TIME / 2;
        GST_BUFFER_FLAG_SET(buffer, choices[row].flags);
        fail_unless_equals_int(push_buffer(rig, input, buffer), GST_FLOW_OK);
        fail_unless((int)gst_harness_buffers_received(rig->harness) == count, "row %zu gives another count",
                    row);

        g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->sinkpad);
        for (int i = 0; i < count; i++) {
            g_autoptr(GstBuffer) result = pull_buffer(rig);
            g_autoptr(Picture) got = picture_unpack(result, caps);
            fail_unless_equals_int(got->info.fps_n, choices[row].rate);
            fail_unless_equals_int(GST_VIDEO_INFO_IS_INTERLACED(&got->info),
                                   !!strstr(description, "disabled"));
            fail_unless_equals_uint64(GST_BUFFER_PTS(result), i * FRAME_TIME / 2);
            fail_unless_equals_uint64(GST_BUFFER_DURATION(result), FRAME_TIME / 2);
            fail_if(GST_BUFFER_FLAGS(result) & (MARKED | TFF | RFF | ONE));
            if (shown[i] == WOVEN)
                assert_near(got, input, 0, description);
            else
                assert_flat(got, 0, &shown[i], 1);
        }
    }
}
GST_END_TEST

static const char *const formats[] = {"NV12", "I420", "YUY2", "P010_10LE", "A420", "Y444_16LE"};

/* With 4n + 2 rows, 4:2:0 chroma has a row more in one field. */
GST_START_TEST(a_still_picture_comes_back_exactly)
{
    g_autofree char *mixed = g_strconcat(formats[__i__], MIXED, NULL);
    g_autoptr(Picture) input = picture_noise(mixed, 21, 14);
    g_autoptr(Rig) rig = rig_new("cldeinterlace", NULL);
    for (int i = 0; i < 4; i++) {
        GstBuffer *buffer = stamped(input, i);
        GST_BUFFER_FLAG_SET(buffer, i == 1 ? 0 : MARKED);
        fail_unless_equals_int(push_buffer(rig, input, buffer), GST_FLOW_OK);
    }
    push_event(rig, gst_event_new_eos());
    for (int i = 0; i < 7; i++) {
        g_autoptr(Picture) got = pull_picture(rig);
        assert_near(got, input, 0, formats[__i__]);
    }
}
GST_END_TEST

static Picture *moving_frame(int index)
{
    Picture *woven = scene_at("GRAY8" INTERLEAVED ",field-order=top-field-first", 40, 24, 2 * index, 0);
    g_autoptr(Picture) later = scene_at("GRAY8", 40, 24, 2 * index + 1, 0);
    FOR_EACH_SAMPLE (woven, c, x, y)
        if (y % 2)
            *picture_at(woven, c, x, y) = *picture_at(later, c, x, y);
    return woven;
}

GST_START_TEST(reverse_play_gives_the_same_pictures_backwards)
{
    g_autoptr(Rig) forwards = rig_new("cldeinterlace", NULL), backwards = rig_new("cldeinterlace", NULL);
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)picture_free);
    for (int i = 0; i < 4; i++) {
        g_autoptr(Picture) early = moving_frame(i), late = moving_frame(3 - i);
        push_frame(forwards, early, i);
        if (i == 0) {
            gst_harness_set_src_caps(backwards->harness, gst_pad_get_current_caps(forwards->harness->srcpad));
            push_segment(backwards, -1);
        }
        push_frame(backwards, late, 3 - i);
    }
    push_event(forwards, gst_event_new_eos());
    push_event(backwards, gst_event_new_eos());
    while (pictures->len < 8)
        g_ptr_array_add(pictures, pull_picture(forwards));
    for (int i = 7; i >= 0; i--) {
        g_autoptr(Picture) got = pull_picture(backwards);
        assert_near(got, pictures->pdata[i], 0, "in reverse");
    }
}
GST_END_TEST

static int output_rate(Rig *rig)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->sinkpad);
    GstVideoInfo info;
    fail_unless(gst_video_info_from_caps(&info, caps));
    return info.fps_n;
}

GST_START_TEST(mode_and_fields_can_change_with_no_frame_lost)
{
    static const struct {
        const char *property, *value;
        int rate, received;
    } steps[] = {{"fields", "all", 50, 2},
                 {"fields", "top", 25, 5},
                 {"mode", "disabled", 25, 8},
                 {"mode", "auto", 25, 9},
                 {"fields", "all", 50, 12}};
    g_autoptr(Rig) rig = rig_new("cldeinterlace", NULL);
    g_autoptr(Picture) input = two_flat_fields(INTERLEAVED);
    for (int i = 0; i < (int)G_N_ELEMENTS(steps); i++) {
        rig_set(rig, steps[i].property, steps[i].value);
        push_frame(rig, input, 2 * i);
        push_frame(rig, input, 2 * i + 1);
        fail_unless_equals_int(output_rate(rig), steps[i].rate);
        fail_unless_equals_int(gst_harness_buffers_received(rig->harness), steps[i].received);
    }
}
GST_END_TEST

GST_START_TEST(upstream_is_asked_for_half_the_rate)
{
    g_autoptr(Rig) rig = rig_new("cldeinterlace", "framerate={60000/1001,50/1}");
    static const char *const offers[] = {"interlace-mode=interleaved,framerate=30000/1001",
                                         "interlace-mode=mixed,framerate=25/1", "framerate=50/1",
                                         "interlace-mode=interleaved,framerate=50/1",
                                         "interlace-mode=progressive,framerate=25/1"};
    g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(rig->harness->srcpad, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(offers); i++) {
        g_autofree char *text = g_strconcat("video/x-raw,", offers[i], NULL);
        g_autoptr(GstCaps) offer = gst_caps_from_string(text);
        fail_unless(gst_caps_can_intersect(offer, taken) == (i < 3), "%s", text);
    }
}
GST_END_TEST

GST_START_TEST(captions_go_with_the_first_field_only)
{
    g_autoptr(Rig) rig = rig_new("cldeinterlace method=linear", NULL);
    g_autoptr(Picture) input = two_flat_fields(INTERLEAVED);
    GstBuffer *buffer = stamped(input, 0);
    gst_buffer_add_video_caption_meta(buffer, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (const guint8 *)"Hi", 2);
    push_buffer(rig, input, buffer);
    for (int i = 0; i < 2; i++) {
        g_autoptr(GstBuffer) result = pull_buffer(rig);
        fail_unless_equals_int(gst_buffer_get_n_meta(result, GST_VIDEO_CAPTION_META_API_TYPE), i == 0);
    }
}
GST_END_TEST

static Suite *cldeinterlace_suite(void)
{
    Suite *suite = suite_create("cldeinterlace");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_test(tcase, caps_flags_and_properties_choose_the_fields);
    tcase_add_table_test(tcase, a_still_picture_comes_back_exactly, formats);
    tcase_add_test(tcase, reverse_play_gives_the_same_pictures_backwards);
    tcase_add_test(tcase, mode_and_fields_can_change_with_no_frame_lost);
    tcase_add_test(tcase, upstream_is_asked_for_half_the_rate);
    tcase_add_test(tcase, captions_go_with_the_first_field_only);
    return suite;
}

GST_CHECK_MAIN(cldeinterlace)
