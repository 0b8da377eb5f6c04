#include "support/suite.h"
#include <gst/climg/memory.h>

static GstBuffer *with_overlay(GstBuffer *buffer, const Picture *badge, ClimgRegion place, float alpha)
{
    g_autoptr(GstBuffer) pixels = picture_pack(badge, &(Layout){0});
    g_autoptr(GstVideoOverlayRectangle) rectangle =
        gst_video_overlay_rectangle_new_raw(pixels, place.x, place.y, place.width, place.height, 0);
    gst_video_overlay_rectangle_set_global_alpha(rectangle, alpha);
    g_autoptr(GstVideoOverlayComposition) overlay = gst_video_overlay_composition_new(rectangle);
    gst_buffer_add_video_overlay_composition_meta(buffer, overlay);
    return buffer;
}

GST_START_TEST(a_rectangle_is_blended_once_and_its_meta_goes)
{
    g_autoptr(Picture) input = picture_noise("RGB", 40, 20), badge = picture_noise("BGRA", 12, 9);
    g_autoptr(Rig) rig = rig_new("cloverlay", NULL);
    g_autoptr(GstBuffer) output = rig_transform(
        rig, input->caps, with_overlay(picture_pack(input, NULL), badge, (ClimgRegion){-3, 14, 12, 9}, 0.5F));
    fail_if(gst_buffer_get_video_overlay_composition_meta(output));
    FOR_EACH_SAMPLE (input, c, x, y)
        if (x < 9 && y >= 14) {
            int *sample = picture_at(input, c, x, y);
            *sample +=
                (*picture_at(badge, c, x + 3, y - 14) - *sample) * *picture_at(badge, 3, x + 3, y - 14) / 510;
        }
    g_autoptr(Picture) got = picture_unpack(output, input->caps);
    assert_near(got, input, 1, "an overlay");
}
GST_END_TEST

static const char *const formats[] = {"NV12", "YUY2", "A420", "P010_10LE"};

GST_START_TEST(only_the_covered_pixels_change)
{
    g_autoptr(Picture) input = picture_noise(formats[__i__], 40, 20),
                       badge = picture_flat("BGRA", 3, 3, VALUES(0, 0, 0, 255));
    g_autoptr(Rig) rig = rig_new("cloverlay", NULL);
    g_autoptr(Picture) got = rig_process_buffer(
        rig, input->caps, with_overlay(picture_pack(input, NULL), badge, (ClimgRegion){10, 4, 14, 6}, 1));
    const int level = 1 << (input->info.finfo->depth[0] - 8),
              black[] = {16 * level, 128 * level, 128 * level, 255};
    FOR_EACH_SAMPLE (input, c, x, y) {
        const int across = x << input->info.finfo->w_sub[c], down = y << input->info.finfo->h_sub[c];
        if (across >= 10 && across < 24 && down >= 4 && down < 10)
            *picture_at(input, c, x, y) = black[c];
    }
    assert_near(got, input, 0, formats[__i__]);
}
GST_END_TEST

static GstBuffer *in_our_memory(const Picture *picture)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_autoptr(GstAllocator) allocator = gst_climg_allocator_new(device);
    g_autoptr(GstBuffer) plain = picture_pack(picture, NULL);
    GstBuffer *ours = gst_buffer_new_allocate(allocator, gst_buffer_get_size(plain), NULL);
    GstMapInfo map;
    fail_unless(gst_buffer_map(ours, &map, GST_MAP_WRITE));
    gst_buffer_extract(plain, 0, map.data, map.size);
    gst_buffer_unmap(ours, &map);
    return ours;
}

GST_START_TEST(a_frame_is_drawn_on_in_place_unless_it_is_shared)
{
    g_autoptr(Picture) input = picture_noise("NV12", 40, 20), badge = picture_noise("BGRA", 12, 9);
    g_autoptr(Rig) rig = rig_new("cloverlay", NULL);
    GstBuffer *buffer = with_overlay(in_our_memory(input), badge, (ClimgRegion){3, 3, 12, 9}, 1);
    g_autoptr(Picture) from_copy = rig_process_buffer(rig, input->caps, gst_buffer_copy(buffer));
    g_autoptr(Picture) untouched = picture_unpack(buffer, input->caps);
    assert_near(untouched, input, 0, "a shared frame");

    const guint64 launches = device_counter(CLIMG_COUNTER_LAUNCHES);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, buffer);
    fail_unless(output == buffer && !gst_buffer_get_video_overlay_composition_meta(output));
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_LAUNCHES) - launches, 1);
    g_autoptr(Picture) in_place = picture_unpack(output, input->caps);
    assert_near(in_place, from_copy, 0, "in place");
}
GST_END_TEST

GST_START_TEST(a_frame_with_nothing_to_draw_passes_through)
{
    g_autoptr(Picture) input = picture_noise("NV12", 40, 20);
    g_autoptr(Rig) rig = rig_new("cloverlay regions=true", NULL);
    GstBuffer *buffer = picture_pack(input, NULL);
    g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, buffer);
    fail_unless(output == buffer);
}
GST_END_TEST

GST_START_TEST(the_same_pixels_are_uploaded_once_wherever_they_go)
{
    g_autoptr(Picture) input = picture_flat("NV12", 40, 20, VALUES(100, 128, 128));
    g_autoptr(Rig) rig = rig_new("cloverlay", NULL);
    const guint64 copies = device_counter(CLIMG_COUNTER_HOST_COPIES);
    for (int frame = 0; frame < 6; frame++) {
        const int level = frame < 4 ? 255 : 0;
        g_autoptr(Picture) badge = picture_flat("BGRA", 2, 2, VALUES(level, level, level, 255));
        g_autoptr(Picture) got = rig_process_buffer(
            rig, input->caps, with_overlay(in_our_memory(input), badge, (ClimgRegion){frame, 0, 2, 2}, 1));
        fail_unless_equals_int(*picture_at(got, 0, frame, 0), level ? 235 : 16);
    }
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_HOST_COPIES) - copies, 2);
}
GST_END_TEST

static void keep_picture(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer picture)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    g_clear_pointer((Picture **)picture, picture_free);
    *(Picture **)picture = picture_unpack(buffer, caps);
}

static Picture *with_text(const char *after)
{
    Picture *picture = NULL;
    g_autoptr(GstElement) pipeline = pipeline_new(
        "videotestsrc num-buffers=5 pattern=blue ! video/x-raw,format=RGB,width=320,height=120 ! "
        "textoverlay text=Gate font-desc=Sans,40 ! timeoverlay ! %s ! fakesink name=sink",
        after);
    pipeline_watch(pipeline, "sink", keep_picture, &picture);
    pipeline_run(pipeline);
    return picture;
}

GST_START_TEST(the_stock_overlays_leave_their_drawing_to_it)
{
    g_autoptr(Picture) want = with_text("identity");
    const guint64 launches = device_counter(CLIMG_COUNTER_LAUNCHES);
    g_autoptr(Picture) got = with_text("queue ! cloverlay");
    fail_unless(device_counter(CLIMG_COUNTER_LAUNCHES) - launches >= 5, "the text came drawn already");
    assert_near(got, want, 3, "text");
}
GST_END_TEST

GST_START_TEST(a_logo_counts_from_either_side)
{
    scratch_write("logo.pgm", "P2 2 1 100 100 50", -1);
    g_autoptr(Picture) input = picture_flat("GRAY8", 6, 1, VALUES(55));
    g_autoptr(Picture) near = through(input, "cloverlay location=$DIR/logo.pgm offset-x=1", NULL);
    assert_rows(near, 0, VALUES(55, 255, 128, 55, 55, 55));
    g_autoptr(Picture) far = through(input, "cloverlay location=$DIR/logo.pgm offset-x=-1 alpha=0.25", NULL);
    assert_rows(far, 0, VALUES(55, 55, 55, 105, 73, 55));
}
GST_END_TEST

/* A region at (10, 30) for each type, 60 rows apart. */
static Picture *with_boxes(Rig *rig, const char *const *types)
{
    g_autoptr(Picture) input = picture_flat("RGB", 320, 200, VALUES(0, 0, 0));
    GstBuffer *buffer = picture_pack(input, NULL);
    for (int i = 0; types[i]; i++)
        gst_buffer_add_video_region_of_interest_meta(buffer, types[i], 10, 30 + 60 * (i % 3), 50, 20);
    return rig_process_buffer(rig, input->caps, buffer);
}

#define TYPES(...) ((const char *const[]){__VA_ARGS__, NULL})

static int label_width(const Picture *picture, int box)
{
    int x = picture_width(picture, 1);
    while (x > 10 && !*picture_at(picture, 1, x - 1, 29 + 60 * box))
        x--;
    return x - 10;
}

static int color_of(const Picture *picture, int box)
{
    const int y = 45 + 60 * box;
    return *picture_at(picture, 0, 11, y) << 16 | *picture_at(picture, 1, 11, y) << 8 |
           *picture_at(picture, 2, 11, y);
}

GST_START_TEST(each_type_has_a_colour_and_a_label_that_is_never_markup)
{
    g_autoptr(Rig) rig = rig_new("cloverlay regions=true", NULL);
    g_autoptr(Picture) got = with_boxes(rig, TYPES("car", "<i>car</i>", "car"));
    fail_unless(color_of(got, 0) && color_of(got, 0) == color_of(got, 2) &&
                color_of(got, 0) != color_of(got, 1));
    fail_if(*picture_at(got, 1, 12, 45), "the line is wider than 2");
    fail_unless(label_width(got, 0) > 10, "there is no label");
    fail_unless(label_width(got, 1) > 2 * label_width(got, 0));
    int ink = 0;
    for (int x = 0; x < label_width(got, 0); x++)
        ink += *picture_at(got, 1, 10 + x, 23) < (color_of(got, 0) >> 8 & 255) / 2;
    fail_unless(ink > 0, "the label has no text");

    g_autofree char *endless = g_strnfill(100000, 'w');
    g_autoptr(Picture) odd = with_boxes(rig, TYPES(endless, "\xff\n&", ""));
    fail_unless(label_width(odd, 0) > 200 && label_width(odd, 1) > 0 && label_width(odd, 2) == 0);
    assert_quiet(rig->bus);
}
GST_END_TEST

GST_START_TEST(labels_are_kept_and_make_way_for_new_ones)
{
    g_autoptr(Rig) rig = rig_new("cloverlay regions=true color=0xff00ff00", NULL);
    g_autoptr(Picture) first = with_boxes(rig, TYPES("car", "person"));
    const guint64 copies = device_counter(CLIMG_COUNTER_HOST_COPIES);
    picture_free(with_boxes(rig, TYPES("person", "car")));
    fail_unless(device_counter(CLIMG_COUNTER_HOST_COPIES) - copies == 1, "more than the frame was copied");

    g_autoptr(GPtrArray) plates = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 300; i++)
        g_ptr_array_add(plates, g_strdup_printf("number plate %03d", i));
    g_ptr_array_add(plates, NULL);
    g_autoptr(Picture) many = with_boxes(rig, (const char **)plates->pdata);
    g_autoptr(Picture) last_three = with_boxes(rig, (const char **)plates->pdata + 297);
    assert_near(many, last_three, 0, "the labels on top");
    g_autoptr(Picture) again = with_boxes(rig, TYPES("car", "person"));
    assert_near(again, first, 0, "labels made again");
}
GST_END_TEST

static Suite *cloverlay_suite(void)
{
    Suite *suite = suite_create("cloverlay");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_test(tcase, a_rectangle_is_blended_once_and_its_meta_goes);
    tcase_add_table_test(tcase, only_the_covered_pixels_change, formats);
    tcase_add_test(tcase, a_frame_is_drawn_on_in_place_unless_it_is_shared);
    tcase_add_test(tcase, a_frame_with_nothing_to_draw_passes_through);
    tcase_add_test(tcase, the_same_pixels_are_uploaded_once_wherever_they_go);
    tcase_add_test(tcase, the_stock_overlays_leave_their_drawing_to_it);
    tcase_add_test(tcase, a_logo_counts_from_either_side);
    tcase_add_test(tcase, each_type_has_a_colour_and_a_label_that_is_never_markup);
    tcase_add_test(tcase, labels_are_kept_and_make_way_for_new_ones);
    return suite;
}

GST_CHECK_MAIN(cloverlay)
