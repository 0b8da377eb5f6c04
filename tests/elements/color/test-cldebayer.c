#include "support/suite.h"

/* A flat colour, in the samples of `format`. */
static Picture *mosaic_of(const char *format, int width, int height, const int rgb[3])
{
    Picture *mosaic = picture_new(format, width, height);
    FOR_EACH_SAMPLE (mosaic, c, x, y) {
        const int value = rgb[strcspn("rgb", (char[]){format[y % 2 * 2 + x % 2], 0})];
        *picture_at(mosaic, c, x, y) = g_str_has_suffix(format, "be") ? GUINT16_SWAP_LE_BE(value) : value;
    }
    return mosaic;
}

static const struct {
    const char *format, *description;
    int sensor[3], shown[3];
} colors[] = {
    {"rggb", "cldebayer", {200, 100, 50}, {200, 100, 50}},
    {"bggr", "cldebayer", {200, 100, 50}, {200, 100, 50}},
    {"grbg", "cldebayer method=bilinear", {200, 100, 50}, {200, 100, 50}},
    {"gbrg10le", "cldebayer", {1023, 401, 0}, {255, 100, 0}},
    {"grbg12le", "cldebayer black-level=270", {3270, 1770, 100}, {200, 100, 0}},
    {"gbrg14le", "cldebayer", {16383, 6425, 0}, {255, 100, 0}},
    {"rggb16be", "cldebayer", {51410, 25700, 12850}, {200, 100, 50}},
    {"bggr", "cldebayer gains=\"2, 1, 0.5\"", {200, 100, 50}, {255, 100, 25}},
    {"bggr", "cldebayer color-matrix=\"0 1 0  0 0 1  1 -0.5 0\"", {200, 100, 50}, {100, 50, 150}},
    {"bggr", "cldebayer gamma=2", {255, 64, 0}, {255, 128, 0}},
    {"bggr", "cldebayer auto-white-balance=true gains=\"1.1 1 1\"", {60, 100, 50}, {110, 100, 100}},
};

GST_START_TEST(formats_and_properties_give_their_colours)
{
    g_autoptr(Picture) input = mosaic_of(colors[__i__].format, 12, 6, colors[__i__].sensor);
    g_autoptr(Picture) got = through(input, colors[__i__].description, NULL);
    fail_unless_equals_int(GST_VIDEO_INFO_FORMAT(&got->info), GST_VIDEO_FORMAT_RGBx);
    assert_flat(got, input->info.finfo->depth[0] > 8, colors[__i__].shown, 3);
}
GST_END_TEST

static const struct {
    const char *format;
    int width, padding;
} rows[] = {{"rggb", 10, 0}, {"rggb", 10, 2}, {"grbg12le", 10, 4}, {"grbg12le", 9, 0}, {"grbg12le", 9, 2}};

GST_START_TEST(rows_without_a_meta_may_be_padded_or_not)
{
    g_autoptr(Picture) input = picture_noise(rows[__i__].format, rows[__i__].width, 7);
    g_autoptr(Rig) rig = rig_new("cldebayer", NULL);
    const Layout layout = {.row_padding = rows[__i__].padding};
    g_autoptr(Picture) want = rig_process_buffer(rig, input->caps, picture_pack(input, &layout));

    GstBuffer *bare = picture_pack(input, &layout);
    gst_buffer_remove_meta(bare, &gst_buffer_get_video_meta(bare)->meta);
    g_autoptr(Picture) got = rig_process_buffer(rig, input->caps, bare);
    assert_near(got, want, 0, "no meta");
}
GST_END_TEST

/* As v4l2src describes a mosaic. */
GST_START_TEST(a_meta_need_not_name_a_format)
{
    g_autoptr(Picture) input = mosaic_of("rggb", 12, 6, (int[]){200, 100, 50});
    GstBuffer *buffer = picture_pack(input, &(Layout){.row_padding = 52});
    gst_buffer_get_video_meta(buffer)->format = GST_VIDEO_FORMAT_ENCODED;
    g_autoptr(Rig) rig = rig_new("cldebayer", NULL);
    g_autoptr(Picture) got = rig_process_buffer(rig, input->caps, buffer);
    assert_flat(got, 0, VALUES(200, 100, 50));
}
GST_END_TEST

GST_START_TEST(upstream_is_offered_a_pool_of_whole_mosaics)
{
    g_autoptr(Picture) input = picture_noise("grbg12le", 10, 6);
    g_autoptr(Rig) rig = rig_new("cldebayer", NULL);
    picture_free(rig_process(rig, input));
    g_autoptr(GstQuery) query = gst_query_new_allocation(input->caps, TRUE);
    fail_unless(gst_pad_peer_query(rig->harness->srcpad, query));
    guint size;
    gst_query_parse_nth_allocation_pool(query, 0, NULL, &size, NULL, NULL);
    fail_unless_equals_int(size, 12 * 2 * 6);
}
GST_END_TEST

/* No parser exists for a mosaic, so a capsfilter must do, whatever downstream leaves open. */
GST_START_TEST(a_source_without_caps_needs_only_format_size_and_rate)
{
    g_autoptr(GstElement) pipeline = pipeline_new(
        "fakesrc num-buffers=2 sizetype=fixed sizemax=64 filltype=zero ! "
        "video/x-bayer,format=rggb,width=8,height=8,framerate=1/1 ! cldebayer ! "
        "video/x-raw,interlace-mode={progressive,mixed},pixel-aspect-ratio=[1/2,2/1] ! fakesink");
    pipeline_run(pipeline);
}
GST_END_TEST

static const struct {
    const char *caps, *description, *word;
} mistakes[] = {
    {"video/x-bayer,format=rggb11le", "cldebayer", "rggb11le"},
    {"video/x-bayer", "cldebayer", "format is missing"},
    {"video/x-bayer,format=rggb,interlace-mode=interleaved", "cldebayer", "interlaced"},
    {"video/x-raw,format=GRAY8", "cldebayer", "video/x-bayer"},
    {"video/x-bayer,format=rggb", "clblur", "cldebayer"},
    {"video/x-bayer,format=rggb", "cldebayer black-level=255", "black-level"},
    {"video/x-bayer,format=rggb", "cldebayer gains=\"1 1\"", "gains"},
};

GST_START_TEST(mistakes_are_refused_by_name)
{
    g_autofree char *text = g_strconcat(mistakes[__i__].caps, ",width=8,height=8,framerate=1/1", NULL);
    g_autoptr(GstCaps) caps = gst_caps_from_string(text);
    g_autoptr(Rig) rig = rig_new(mistakes[__i__].description, NULL);
    fail_unless(rig_push(rig, caps, gst_buffer_new_allocate(NULL, 128, NULL)) < GST_FLOW_EOS);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, mistakes[__i__].word);
}
GST_END_TEST

static Suite *cldebayer_suite(void)
{
    Suite *suite = suite_create("cldebayer");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, formats_and_properties_give_their_colours, colors);
    tcase_add_table_test(tcase, rows_without_a_meta_may_be_padded_or_not, rows);
    tcase_add_test(tcase, a_meta_need_not_name_a_format);
    tcase_add_test(tcase, a_source_without_caps_needs_only_format_size_and_rate);
    tcase_add_test(tcase, upstream_is_offered_a_pool_of_whole_mosaics);
    tcase_add_table_test(tcase, mistakes_are_refused_by_name, mistakes);
    return suite;
}

GST_CHECK_MAIN(cldebayer)
