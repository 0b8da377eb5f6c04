/* Every filter takes any frame that GStreamer can describe, and refuses one that is not all there. */
#include "support/filters.h"
#include <gst/climg/memory.h>

GST_START_TEST(layout_does_not_matter_in_any_format)
{
    static const Layout layouts[] = {
        {0},
        {.row_padding = 44, .plane_gap = 384},
        {.row_padding = 6, .plane_gap = 2, .memory_per_plane = true},
        {.row_padding = 2, .bottom_up = true},
        {.row_padding = 1, .plane_gap = 3},
    };
    const Filter *filter = filter_get(__i__);
    g_auto(GStrv) formats = filter_formats(filter);
    for (char **format = formats; *format; format++) {
        g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
        g_autoptr(Picture) input = picture_noise(*format, 22, 11);
        g_autoptr(Picture) want = rig_process(rig, input);
        for (gsize i = 0; i < G_N_ELEMENTS(layouts); i++) {
            g_autofree char *what = g_strdup_printf("%s in layout %zu", *format, i);
            g_autoptr(Picture) got = rig_process_buffer(rig, input->caps, picture_pack(input, &layouts[i]));
            assert_near(got, want, 0, what);
        }
        assert_quiet(rig->bus);
    }
}
GST_END_TEST

enum {
    FRAMES_TO_RECYCLE = 7 /* more than an element's pool starts with */
};

static void scribble_on(GstBuffer *buffer)
{
    ClimgBuffer *ours = gst_climg_memory_buffer(gst_buffer_peek_memory(buffer, 0));
    if (!ours || !gst_buffer_is_writable(buffer))
        return;
    gst_buffer_memset(buffer, 0, 0x40, gst_buffer_get_size(buffer));
    fail_unless(climg_buffer_prefetch(ours, CLIMG_SIDE_DEVICE, NULL));
}

/* A sample that is never written would keep what an earlier frame left in the recycled buffer. */
GST_START_TEST(odd_and_tiny_frames_are_written_whole)
{
    static const int sizes[][2] = {{1, 1}, {1, 2}, {2, 1}, {3, 3}, {5, 3}, {1, 35}, {35, 1}, {67, 9}};
    const Filter *filter = filter_get(__i__);
    g_auto(GStrv) formats = filter_formats(filter);
    for (char **format = formats; *format; format++)
        for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++) {
            g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
            g_autoptr(Picture) input = picture_noise(*format, sizes[i][0], sizes[i][1]);
            g_autoptr(Picture) want = rig_process(rig, input);
            for (int frame = 0; frame < FRAMES_TO_RECYCLE; frame++) {
                g_autoptr(GstBuffer) used = rig_transform(rig, input->caps, picture_pack(input, NULL));
                g_autoptr(Picture) got = picture_unpack(used, want->caps);
                assert_near(got, want, 0, *format);
                scribble_on(used);
            }
        }
}
GST_END_TEST

GST_START_TEST(visible_size_comes_from_the_caps)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) coded = picture_noise(filter_usual_format(filter), 32, 16);
    g_autoptr(Picture) visible = picture_new(filter_usual_format(filter), 27, 13);
    FOR_EACH_SAMPLE (visible, c, x, y)
        *picture_at(visible, c, x, y) = *picture_at(coded, c, x, y);

    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    g_autoptr(Picture) want = rig_process(rig, visible);
    g_autoptr(Picture) got = rig_process_buffer(rig, visible->caps, picture_pack(coded, &(Layout){0}));
    assert_near(got, want, 0, "a meta larger than the caps");
}
GST_END_TEST

static void assert_buffer_refused(const Filter *filter, const Picture *input, GstBuffer *buffer,
                                  const char *what)
{
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    fail_unless(rig_push(rig, input->caps, buffer) < GST_FLOW_EOS, "%s was accepted", what);
    fail_unless_equals_int(gst_harness_buffers_received(rig->harness), 0);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, filter->name);
}

GST_START_TEST(incomplete_buffers_are_refused)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 32, 16);
    assert_buffer_refused(filter, input, gst_buffer_new(), "an empty buffer");

    GstBuffer *buffer = picture_pack(input, NULL);
    gst_buffer_set_size(buffer, (gssize)input->info.size - 1);
    assert_buffer_refused(filter, input, buffer, "a buffer one byte short");

    buffer = picture_pack(input, &(Layout){0});
    gst_buffer_get_video_meta(buffer)->stride[0] *= 4;
    assert_buffer_refused(filter, input, buffer, "a stride that leaves the buffer");

    buffer = picture_pack(input, &(Layout){0});
    gst_buffer_get_video_meta(buffer)->stride[0] *= -1;
    assert_buffer_refused(filter, input, buffer, "a stride that runs before the buffer");

    buffer = picture_pack(input, &(Layout){0});
    gst_buffer_get_video_meta(buffer)->offset[0] = input->info.size - 8;
    assert_buffer_refused(filter, input, buffer, "an offset near the end of the buffer");

    buffer = picture_pack(input, &(Layout){0});
    gst_buffer_get_video_meta(buffer)->offset[0] = G_MAXSIZE - 8;
    assert_buffer_refused(filter, input, buffer, "an offset that wraps round");

    buffer = picture_pack(input, &(Layout){0});
    gst_buffer_get_video_meta(buffer)->stride[0] = 0;
    assert_buffer_refused(filter, input, buffer, "rows that overlap");

    buffer = picture_pack(input, &(Layout){0});
    gst_buffer_get_video_meta(buffer)->height--;
    assert_buffer_refused(filter, input, buffer, "a meta smaller than the caps");

    buffer = picture_pack(input, &(Layout){0});
    gst_buffer_get_video_meta(buffer)->format = GST_VIDEO_FORMAT_AYUV;
    assert_buffer_refused(filter, input, buffer, "a meta of another format");

    /* This one would not be copied on its way to the kernel. */
    g_autoptr(Rig) upload = rig_new("clupload", NULL);
    g_autoptr(GstCaps) raw_caps = gst_video_info_to_caps(&input->info);
    buffer = rig_transform(upload, raw_caps, picture_pack(input, NULL));
    gst_buffer_set_size(buffer, (gssize)input->info.size - 1);
    assert_buffer_refused(filter, input, buffer, "a short buffer on the device");
}
GST_END_TEST

GST_START_TEST(a_side_over_the_limit_is_refused)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_new(filter_usual_format(filter), 65536, 1);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    fail_unless(rig_push(rig, input->caps, picture_pack(input, NULL)) < GST_FLOW_EOS);
    assert_complaint(rig->bus, GST_MESSAGE_ERROR, "65535");
}
GST_END_TEST

GST_START_TEST(the_input_is_left_alone)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 40, 24);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    g_autoptr(Picture) from_writable = rig_process(rig, input);
    fail_if(pictures_equal(from_writable, input), "the filter did nothing");

    g_autoptr(GstBuffer) buffer = picture_pack(input, NULL);
    g_autoptr(Picture) from_shared = rig_process_buffer(rig, input->caps, gst_buffer_copy(buffer));
    g_autoptr(Picture) afterwards = picture_unpack(buffer, input->caps);
    assert_near(from_shared, from_writable, 0, "the output from shared memory");
    assert_near(afterwards, input, 0, "the input");
}
GST_END_TEST

GST_START_TEST(fields_stay_apart_or_are_refused)
{
    const Filter *filter = filter_get(__i__);
    g_autofree char *format = g_strconcat(filter_usual_format(filter), ",interlace-mode=interleaved", NULL);
    g_autoptr(Picture) input = picture_noise(format, 32, 16);
    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    if (rig_push(rig, input->caps, picture_pack(input, NULL)) != GST_FLOW_OK) {
        assert_complaint(rig->bus, GST_MESSAGE_ERROR, "progressive");
        return;
    }
    gst_buffer_unref(gst_harness_pull(rig->harness));

    g_autoptr(Picture) want = rig_process(rig, input);
    FOR_EACH_SAMPLE (input, c, x, y)
        *picture_at(input, c, x, y) *= y % 2 == 0;
    g_autoptr(Picture) got = rig_process(rig, input);
    fail_if(pictures_equal(got, want), "the bottom field was ignored");
    FOR_EACH_SAMPLE (got, c, x, y)
        if (y % 2)
            *picture_at(want, c, x, y) = *picture_at(got, c, x, y);
    assert_near(got, want, 0, "the top field, once the bottom one changed");
}
GST_END_TEST

GST_START_TEST(regions_of_interest_follow_the_geometry)
{
    const Filter *filter = filter_get(__i__);
    g_autoptr(Picture) input = picture_noise(filter_usual_format(filter), 40, 24);
    GstBuffer *buffer = picture_pack(input, NULL);
    GstVideoRegionOfInterestMeta *region =
        gst_buffer_add_video_region_of_interest_meta(buffer, "face", 8, 4, 12, 10);
    region->id = 7;
    gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty("detection"));

    g_autoptr(Rig) rig = rig_new(filter->description, filter->output);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, buffer);
    fail_unless_equals_int(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
    region = gst_buffer_get_video_region_of_interest_meta_id(output, 7);
    fail_unless(region && gst_video_region_of_interest_meta_get_param(region, "detection"));
    fail_unless_equals_string(g_quark_to_string(region->roi_type), "face");
    const bool in_place = region->x == 8 && region->y == 4 && region->w == 12 && region->h == 10;
    fail_unless_equals_int(in_place, filter->regions == REGIONS_KEPT);
}
GST_END_TEST

static void fill(TCase *tcase, int index)
{
    tcase_add_filter_test(tcase, layout_does_not_matter_in_any_format, index);
    tcase_add_filter_test(tcase, odd_and_tiny_frames_are_written_whole, index);
    tcase_add_filter_test(tcase, visible_size_comes_from_the_caps, index);
    tcase_add_filter_test(tcase, incomplete_buffers_are_refused, index);
    tcase_add_filter_test(tcase, a_side_over_the_limit_is_refused, index);
    tcase_add_filter_test(tcase, the_input_is_left_alone, index);
    if (!g_str_equal(filter_name(index), "cldeinterlace")) /* whose job is to bring them together */
        tcase_add_filter_test(tcase, fields_stay_apart_or_are_refused, index);
    tcase_add_filter_test(tcase, regions_of_interest_follow_the_geometry, index);
}

static Suite *filter_frames_suite(void)
{
    return suite_for_filters("filter-frames", fill);
}

GST_CHECK_MAIN(filter_frames)
