#include "support/suite.h"
#include <gst/climg/tensor.h>
#include <math.h>

#define TENSORS "other/tensors,format=static,num_tensors=1,"

static GstBuffer *tensor_of(Rig *rig, const Picture *input)
{
    return rig_transform(rig, input->caps, picture_pack(input, NULL));
}

static void assert_tensor(Rig *rig, GstBuffer *tensor, const char *dimensions, const char *type, gsize size)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->sinkpad);
    const GstStructure *fields = gst_caps_get_structure(caps, 0);
    fail_unless_equals_string(gst_structure_get_string(fields, "dimensions"), dimensions);
    fail_unless_equals_string(gst_structure_get_string(fields, "types"), type);
    fail_unless_equals_uint64(gst_buffer_get_size(tensor), size);
}

static float value_at(GstBuffer *tensor, int index)
{
    float value;
    fail_unless(gst_buffer_extract(tensor, index * sizeof value, &value, sizeof value) == sizeof value);
    return value;
}

GST_START_TEST(caps_are_nnstreamers)
{
    static const char *const cases[][2] = {
        {"", "dimensions=64:48:3:1,types=float32"},
        {"width=20 height=10 layout=nhwc type=uint8", "dimensions=3:20:10:1,types=uint8"},
        {"width=1 type=float16", "dimensions=1:48:3:1,types=float16"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GstElement) pipeline = pipeline_new(
            "videotestsrc num-buffers=8 ! video/x-raw,format=NV12,width=64,height=48,framerate=25/1 ! "
            "cltensor %s ! " TENSORS "framerate=25/1,%s ! fakesink",
            cases[i][0], cases[i][1]);
        pipeline_run(pipeline);
    }
}
GST_END_TEST

GST_START_TEST(it_is_conversion_in_every_format_and_layout)
{
    static const char *const formats[] = {"NV12,colorimetry=bt709",
                                          "I420,colorimetry=1:4:0:0,chroma-site=jpeg",
                                          "P010_10LE,colorimetry=bt709",
                                          "YUY2",
                                          "xBGR",
                                          "GRAY16_LE"};
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(Picture) input = picture_noise(formats[i], 21, 11);
        g_autoptr(Picture) want = through(input, "clcvtcolor", "format=RGBA64_LE");
        g_autoptr(Rig) rig = rig_new("cltensor", NULL);
        const Layout layout = {.row_padding = 6, .plane_gap = 2, .memory_per_plane = true};
        g_autoptr(GstBuffer) tensor = rig_transform(rig, input->caps, picture_pack(input, &layout));
        FOR_EACH_SAMPLE (want, c, x, y)
            fail_unless(c == 3 || fabs(65535.0 * value_at(tensor, (c * 11 + y) * 21 + x) -
                                       *picture_at(want, c, x, y)) < 1,
                        "%s differs at (%d, %d)", formats[i], x, y);
    }
}
GST_END_TEST

GST_START_TEST(it_is_within_two_levels_of_converting_and_then_resizing)
{
    g_autoptr(Picture) input = picture_noise("NV12,colorimetry=bt709", 96, 54);
    g_autoptr(Picture) converted = through(input, "clcvtcolor", "format=RGB");
    g_autoptr(Picture) want =
        through(converted, "clresize add-borders=true interpolation=linear", "width=40,height=40");
    g_autoptr(Rig) rig = rig_new("cltensor width=40 height=40", NULL);
    g_autoptr(GstBuffer) tensor = tensor_of(rig, input);
    FOR_EACH_SAMPLE (want, c, x, y)
        fail_unless(fabsf(255 * value_at(tensor, (c * 40 + y) * 40 + x) - *picture_at(want, c, x, y)) <= 2,
                    "It differs at (%d, %d)", x, y);
}
GST_END_TEST

GST_START_TEST(bars_follow_the_pixel_shape_and_the_meta_maps_back)
{
    g_autoptr(Picture) input = picture_flat("xBGR,pixel-aspect-ratio=2/1", 32, 32, VALUES(255, 0, 51));
    g_autoptr(Rig) rig = rig_new("cltensor width=8 height=8 channel-order=bgr border-color=0xFF0000FF "
                                 "mean=\"0.5 0 0\" std=\"0.5 1 4\"",
                                 NULL);
    g_autoptr(GstBuffer) tensor = tensor_of(rig, input);
    for (int i = 0; i < 64; i++) {
        const bool in_bar = i / 8 < 2 || i / 8 >= 6;
        fail_unless(fabs(value_at(tensor, i) - (in_bar ? 1 : -0.6)) < 1e-5);
        fail_unless(fabs(value_at(tensor, 128 + i) - (in_bar ? 0 : 0.25)) < 1e-5);
    }

    g_autoptr(GstBuffer) copy = gst_buffer_copy(tensor);
    ClimgTensorMapping mapping;
    fail_unless(gst_climg_tensor_mapping(copy, &mapping));
    fail_unless(mapping.scale[0] == 4 && mapping.scale[1] == 8 && mapping.offset[0] == 0 &&
                mapping.offset[1] == -16);
}
GST_END_TEST

GST_START_TEST(caps_follow_new_values_and_new_input)
{
    g_autoptr(Picture) small = picture_noise("NV12", 16, 8), large = picture_noise("NV12", 32, 20);
    g_autoptr(Rig) rig = rig_new("cltensor", NULL);
    g_autoptr(GstBuffer) first = tensor_of(rig, small);
    assert_tensor(rig, first, "16:8:3:1", "float32", 1536);
    g_autoptr(GstBuffer) second = tensor_of(rig, large);
    assert_tensor(rig, second, "32:20:3:1", "float32", 7680);

    g_object_set(rig->element, "width", 1, "height", 1, "layout", CLIMG_TENSOR_NHWC, "type",
                 CLIMG_TENSOR_UINT8, NULL);
    g_autoptr(GstBuffer) third = tensor_of(rig, large);
    assert_tensor(rig, third, "3:1:1:1", "uint8", 3);
    assert_quiet(rig->bus);
}
GST_END_TEST

GST_START_TEST(bad_live_values_leave_the_last_good_ones)
{
    static const char *const mistakes[][3] = {{"width", "9", "downstream"}, {"std", "1 0 1", "std"}};
    g_autoptr(Picture) input = picture_noise("NV12", 16, 8);
    g_autoptr(Rig) rig = rig_new("cltensor", NULL);
    gst_harness_set_sink_caps_str(rig->harness, TENSORS "dimensions=16:8:3:1");
    gst_buffer_unref(tensor_of(rig, input));
    for (gsize i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        rig_set(rig, mistakes[i][0], mistakes[i][1]);
        g_autoptr(GstBuffer) tensor = tensor_of(rig, input);
        assert_tensor(rig, tensor, "16:8:3:1", "float32", 1536);
        assert_complaint(rig->bus, GST_MESSAGE_WARNING, mistakes[i][2]);
    }
}
GST_END_TEST

GST_START_TEST(a_steady_stream_allocates_nothing)
{
    g_autoptr(Picture) input = picture_noise("NV12", 16, 8);
    g_autoptr(Rig) rig = rig_new("cltensor", NULL);
    guint64 before = 0;
    for (int frame = 0; frame < 40; frame++) {
        if (frame == 20)
            before = device_counter(CLIMG_COUNTER_ALLOCATIONS) + device_counter(CLIMG_COUNTER_KERNEL_BUILDS);
        rig_set(rig, "mean", frame % 2 ? "1 2 3" : "");
        g_autoptr(GstBuffer) tensor = tensor_of(rig, input);
        fail_unless((value_at(tensor, 383) < 0) == frame % 2);
    }
    fail_unless_equals_uint64(
        device_counter(CLIMG_COUNTER_ALLOCATIONS) + device_counter(CLIMG_COUNTER_KERNEL_BUILDS), before);
}
GST_END_TEST

static const char *const negotiations[][4] = {
    /* Properties, downstream's caps, and the dimensions and type that they come to. */
    {"", "dimensions=5:4:3:1", "5:4:3:1", "float32"},
    {"", "dimensions=3:5:4:1,types=uint8", "3:5:4:1", "uint8"},
    {"", "types={uint8,float32}", "16:8:3:1", "float32"},
    {"width=5 height=4", "dimensions=(string)5:4:3", "5:4:3", "float32"},
    {"batch-size=2", "dimensions=5:4:3:2:1:1:1:1", "5:4:3:2:1:1:1:1", "float32"},
    {"height=6", "dimensions={(string)5:4:3:1,(string)7:6:3:1}", "7:6:3:1", "float32"},
    {"", "dimensions={(string)5:4:3:1,(string)16:8:3:1}", "16:8:3:1", "float32"},
    {"layout=nchw", "dimensions=3:5:4:1;" TENSORS "dimensions=5:4:3:1", "5:4:3:1", "float32"},
    {"channel-order=gray mean=0 std=1", "dimensions=(string)5:4", "5:4", "float32"},
};

GST_START_TEST(what_is_not_set_follows_downstream)
{
    const char *const *row = negotiations[__i__];
    g_autofree char *element = g_strconcat("cltensor add-borders=false ", row[0], NULL);
    g_autofree char *downstream = g_strconcat(TENSORS, row[1], NULL);
    g_autoptr(Picture) input = picture_flat("GRAY8", 16, 8, VALUES(255));
    g_autoptr(Rig) rig = rig_new(element, NULL);
    gst_harness_set_sink_caps_str(rig->harness, downstream);
    g_autoptr(GstBuffer) tensor = tensor_of(rig, input);
    g_auto(GStrv) lengths = g_strsplit(row[2], ":", -1);
    gsize size = g_str_equal(row[3], "uint8") ? 1 : sizeof(float);
    for (char **length = lengths; *length; length++)
        size *= g_ascii_strtoull(*length, NULL, 10);
    assert_tensor(rig, tensor, row[2], row[3], size);
    fail_unless(g_str_equal(row[3], "uint8") ? gst_buffer_memcmp(tensor, size - 1, "\xff", 1) == 0
                                             : fabsf(value_at(tensor, 19) - 1) < 1e-6);
}
GST_END_TEST

GST_START_TEST(what_is_set_does_not)
{
    static const char *const conflicts[][2] = {{"type=float32", "types=uint8"},
                                               {"layout=nchw", "dimensions=3:5:4:1"},
                                               {"width=6", "dimensions=5:4:3:1"},
                                               {"", "dimensions=5:4:2:1"},
                                               {"", "dimensions=5:4:3:1:2"}};
    g_autoptr(Picture) input = picture_noise("NV12", 16, 8);
    for (gsize i = 0; i < G_N_ELEMENTS(conflicts); i++) {
        g_autofree char *element = g_strconcat("cltensor ", conflicts[i][0], NULL);
        g_autofree char *downstream = g_strconcat(TENSORS, conflicts[i][1], NULL);
        g_autoptr(Rig) rig = rig_new(element, NULL);
        gst_harness_set_sink_caps_str(rig->harness, downstream);
        fail_unless_equals_int(rig_push(rig, input->caps, picture_pack(input, NULL)),
                               GST_FLOW_NOT_NEGOTIATED);
    }
}
GST_END_TEST

static void add_region(GstBuffer *buffer, const char *type, int id, ClimgRegion box)
{
    gst_buffer_add_video_region_of_interest_meta(buffer, type, box.x, box.y, box.width, box.height)->id = id;
}

static void assert_slot(const GstClimgTensorSlot *slot, int side, int id, ClimgRegion box)
{
    const ClimgTensorMapping *to = &slot->mapping;
    fail_unless_equals_int(slot->region_id, id);
    fail_unless(to->offset[0] == box.x && to->offset[1] == box.y && to->scale[0] * side == box.width &&
                    to->scale[1] * side == box.height,
                "Slot %d shows %g %g %g %g", id, to->offset[0], to->offset[1], to->scale[0] * side,
                to->scale[1] * side);
}

GST_START_TEST(regions_are_chosen_grown_clipped_and_shared_out)
{
    g_autoptr(Picture) input = picture_noise("NV12", 64, 48);
    g_autoptr(Rig) rig =
        rig_new("cltensor source=regions roi-type=\"Face, license plate\" margin=0.25 width=8 "
                "height=8 add-borders=false batch-size=2",
                NULL);
    GstBuffer *frame = picture_pack(input, NULL);
    GST_BUFFER_FLAG_SET(frame, GST_BUFFER_FLAG_DISCONT);
    add_region(frame, "face", 7, (ClimgRegion){8, 8, 16, 8});
    add_region(frame, "car", 8, (ClimgRegion){0, 0, 9, 9});
    add_region(frame, "face", 9, (ClimgRegion){100, 0, 8, 8});
    add_region(frame, "face", 10, (ClimgRegion){5, 5, 0, 8});
    add_region(frame, "License Plate", 11, (ClimgRegion){-4, 40, 8, 16});
    add_region(frame, "FACE", 12, (ClimgRegion){-G_MAXINT / 4, -G_MAXINT / 4, G_MAXINT, G_MAXINT});
    g_autoptr(GstBuffer) full = rig_transform(rig, input->caps, frame);
    g_autoptr(GstBuffer) rest = gst_harness_try_pull(rig->harness);
    fail_unless(rest && gst_harness_buffers_received(rig->harness) == 2);
    assert_tensor(rig, rest, "8:8:3:2", "float32", 1536);
    fail_unless(GST_BUFFER_PTS(full) == GST_BUFFER_PTS(rest));
    fail_unless(GST_BUFFER_IS_DISCONT(full) && !GST_BUFFER_IS_DISCONT(rest));

    GstClimgTensorSlot slots[2];
    fail_unless_equals_int(gst_climg_tensor_slots(full, slots, 2), 2);
    assert_slot(&slots[0], 8, 7, (ClimgRegion){4, 6, 24, 12});
    assert_slot(&slots[1], 8, 11, (ClimgRegion){0, 36, 6, 12});
    fail_unless_equals_int(gst_climg_tensor_slots(rest, slots, 2), 1);
    assert_slot(&slots[0], 8, 12, (ClimgRegion){0, 0, 64, 48});

    g_autoptr(Rig) plain = rig_new("cltensor width=8 height=8 add-borders=false", NULL);
    g_autoptr(GstBuffer) whole = tensor_of(plain, input);
    for (int i = 0; i < 192; i++)
        fail_unless(value_at(rest, i) == value_at(whole, i) && value_at(rest, 192 + i) == 0);
}
GST_END_TEST

GST_START_TEST(a_frame_with_no_regions_gives_a_gap)
{
    g_autoptr(Picture) input = picture_noise("NV12", 16, 8);
    g_autoptr(Rig) rig = rig_new("cltensor source=regions", NULL);
    for (int frame = 0; frame < 2; frame++)
        fail_unless_equals_int(rig_push(rig, input->caps, picture_pack(input, NULL)), GST_FLOW_OK);
    fail_unless_equals_int(gst_harness_buffers_received(rig->harness), 0);
    int gaps = 0;
    for (GstEvent *event; (event = gst_harness_try_pull_event(rig->harness)); gst_event_unref(event))
        if (GST_EVENT_TYPE(event) == GST_EVENT_GAP) {
            GstClockTime time;
            gst_event_parse_gap(event, &time, NULL);
            fail_unless_equals_uint64(time, gaps++ * GST_SECOND / 30);
        }
    fail_unless_equals_int(gaps, 2);
}
GST_END_TEST

GST_START_TEST(tiles_are_the_frames_own_pixels)
{
    /* The last of each row moves back to the edge, and the frame is lower than a tile. */
    static const int lefts[] = {0, 6, 12, 13};
    g_autoptr(Picture) input = picture_noise("GRAY8,pixel-aspect-ratio=2/1", 21, 5);
    g_autoptr(Rig) rig = rig_new("cltensor source=tiles width=8 height=8 batch-size=3 channel-order=gray "
                                 "interpolation=lanczos center-crop=0.5 border-color=0xFFFFFFFF",
                                 NULL);
    fail_unless_equals_int(rig_push(rig, input->caps, picture_pack(input, NULL)), GST_FLOW_OK);
    fail_unless_equals_int(gst_harness_buffers_received(rig->harness), 2);
    for (int done = 0; done < 4; done += 3) {
        g_autoptr(GstBuffer) batch = gst_harness_pull(rig->harness);
        GstClimgTensorSlot slots[3];
        const int count = gst_climg_tensor_slots(batch, slots, 3);
        fail_unless_equals_int(count, done ? 1 : 3);
        for (int i = 0; i < 64 * count; i++) {
            const int left = lefts[done + i / 64], y = i / 8 % 8;
            assert_slot(&slots[i / 64], 8, -1, (ClimgRegion){left, 0, 8, 8});
            const int want = y < 5 ? *picture_at(input, 0, left + i % 8, y) : 255;
            fail_unless(fabs(255.0 * value_at(batch, i) - want) < 1e-3);
        }
    }
}
GST_END_TEST

static const char *const whole_sources[] = {"frame", "tiles"};

GST_START_TEST(a_crop_meta_chooses_the_picture)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 21, 15);
    g_autofree char *line =
        g_strdup_printf("cltensor source=%s width=8 height=8 channel-order=gray", whole_sources[__i__]);
    g_autoptr(Rig) rig = rig_new(line, NULL);
    GstBuffer *frame = picture_pack(input, NULL);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(frame);
    crop->x = 5, crop->y = 3, crop->width = crop->height = 8;
    g_autoptr(GstBuffer) tensor = rig_transform(rig, input->caps, frame);
    GstClimgTensorSlot slot;
    fail_unless_equals_int(gst_climg_tensor_slots(tensor, &slot, 1), 1);
    assert_slot(&slot, 8, -1, (ClimgRegion){5, 3, 8, 8});
    for (int i = 0; i < 64; i++) {
        int x = 5 + i % 8, y = 3 + i / 8;
        fail_unless(fabs(255.0 * value_at(tensor, i) - *picture_at(input, 0, x, y)) < 1e-3);
    }
}
GST_END_TEST

static const char *const lights[] = {"P010_10LE,colorimetry=bt2100-pq", "P010_10LE,colorimetry=bt2100-hlg",
                                     "P010_10LE,colorimetry=bt2020"};

/* The second frame is dimmer, so the curve moves. It must do so once a frame, and not for each buffer. */
GST_START_TEST(other_light_is_converted_as_by_cltonemap)
{
    g_autoptr(Picture) input = picture_noise(lights[__i__], 64, 16);
    g_autoptr(Rig) mapper = rig_new("cltonemap dither=false", "format=RGB");
    g_autoptr(Rig) rig = rig_new("cltensor source=tiles width=16 tile-overlap=0", NULL);
    for (int frame = 0; frame < 2; frame++) {
        FOR_EACH_SAMPLE (input, c, x, y)
            *picture_at(input, c, x, y) = c ? 480 + *picture_at(input, c, x, y) % 64
                                            : MIN(*picture_at(input, c, x, y), 760 - 30 * frame);
        g_autoptr(Picture) want = rig_process(mapper, input);
        fail_unless_equals_int(rig_push(rig, input->caps, picture_pack(input, NULL)), GST_FLOW_OK);
        for (int left = 0; left < 64; left += 16) {
            g_autoptr(GstBuffer) tile = gst_harness_pull(rig->harness);
            for (int i = 0; i < 3 * 256; i++) {
                const int sample = *picture_at(want, i / 256, left + i % 16, i / 16 % 16);
                fail_unless(fabs(255.0 * value_at(tile, i) - sample) < 0.7,
                            "Value %d of the tile at %d differs in frame %d", i, left, frame);
            }
        }
    }
}
GST_END_TEST

GST_START_TEST(mistakes_are_named)
{
    assert_refused("cltensor mean=\"1 2\"", "mean");
    assert_refused("cltensor std=\"1 1 0\"", "std");
    assert_refused("cltensor channel-order=gray mean=\"1 2 3\"", "mean");
    assert_refused("cltensor center-crop=1.1", "center-crop");
    assert_refused("cltensor batch-size=0", "batch-size");
    assert_refused("cltensor source=tiles tile-overlap=1", "tile-overlap");
    assert_refused("cltensor width=65536", "width");
    assert_refused("cltensor width=60000 height=60000", "width and height");
}
GST_END_TEST

static Suite *cltensor_suite(void)
{
    Suite *suite = suite_create("cltensor");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_test(tcase, caps_are_nnstreamers);
    tcase_add_test(tcase, it_is_conversion_in_every_format_and_layout);
    tcase_add_test(tcase, it_is_within_two_levels_of_converting_and_then_resizing);
    tcase_add_test(tcase, bars_follow_the_pixel_shape_and_the_meta_maps_back);
    tcase_add_test(tcase, caps_follow_new_values_and_new_input);
    tcase_add_test(tcase, bad_live_values_leave_the_last_good_ones);
    tcase_add_test(tcase, a_steady_stream_allocates_nothing);
    tcase_add_table_test(tcase, what_is_not_set_follows_downstream, negotiations);
    tcase_add_test(tcase, what_is_set_does_not);
    tcase_add_test(tcase, regions_are_chosen_grown_clipped_and_shared_out);
    tcase_add_test(tcase, a_frame_with_no_regions_gives_a_gap);
    tcase_add_test(tcase, tiles_are_the_frames_own_pixels);
    tcase_add_table_test(tcase, a_crop_meta_chooses_the_picture, whole_sources);
    tcase_add_table_test(tcase, other_light_is_converted_as_by_cltonemap, lights);
    tcase_add_test(tcase, mistakes_are_named);
    return suite;
}

GST_CHECK_MAIN(cltensor)
