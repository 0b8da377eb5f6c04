#include "support/suite.h"
#include <gst/controller/controller.h>

#define MOST_PADS 64
#define FRAME_TIME (GST_SECOND / 25)
#define GRAY "GRAY8,framerate=25/1"
#define RGBA "RGBA,framerate=25/1"

/* A mixer with a harness on each pad. The first has the output too. */
typedef struct {
    GstElement *element;
    GstBus *bus;
    GstHarness *pads[MOST_PADS];
    int frames; /* pulled so far */
} Mixer;

/* `output` is what downstream asks for, or NULL. */
static Mixer mixer_start(const char *description, int count, const char *output)
{
    Mixer mixer = {pipeline_new("%s name=mixer", description), gst_bus_new()};
    gst_element_set_bus(mixer.element, mixer.bus);
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("sink_%d", i);
        mixer.pads[i] = gst_harness_new_with_element(mixer.element, name, i ? NULL : "src");
        gst_harness_set_live(mixer.pads[i], FALSE);
    }
    g_autofree char *caps = g_strconcat("video/x-raw,", output, NULL);
    if (output)
        gst_harness_set_sink_caps_str(mixer.pads[0], caps);
    return mixer;
}

static void mixer_stop(Mixer *mixer)
{
    for (int i = 0; i < MOST_PADS; i++)
        g_clear_pointer(&mixer->pads[i], gst_harness_teardown);
    gst_bus_set_flushing(mixer->bus, TRUE);
    gst_object_unref(mixer->bus);
    gst_object_unref(mixer->element);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mixer, mixer_stop)

/* From "name=value name=value". */
static void set_pad(Mixer *mixer, int index, const char *settings)
{
    g_autoptr(GstPad) pad = gst_pad_get_peer(mixer->pads[index]->srcpad);
    g_auto(GStrv) words = g_strsplit_set(settings, "= ", -1);
    for (char **word = words; *word; word += 2) {
        fail_unless(g_object_class_find_property(G_OBJECT_GET_CLASS(pad), word[0]), "no %s", word[0]);
        gst_util_set_object_arg(G_OBJECT(pad), word[0], word[1]);
    }
}

static GstFlowReturn push_buffer(Mixer *mixer, int pad, const Picture *picture, GstBuffer *buffer)
{
    g_assert(picture);
    g_autoptr(GstCaps) current = gst_pad_get_current_caps(mixer->pads[pad]->srcpad);
    if (!current || !gst_caps_is_equal(current, picture->caps))
        gst_harness_set_src_caps(mixer->pads[pad], gst_caps_ref(picture->caps));
    GST_BUFFER_PTS(buffer) = mixer->frames * FRAME_TIME;
    GST_BUFFER_DURATION(buffer) = gst_util_uint64_scale(GST_SECOND, picture->info.fps_d, picture->info.fps_n);
    return gst_harness_push(mixer->pads[pad], buffer);
}

static void push(Mixer *mixer, int pad, const Picture *picture)
{
    fail_unless_equals_int(push_buffer(mixer, pad, picture, picture_pack(picture, NULL)), GST_FLOW_OK);
}

/* An input's frame is repeated only once the aggregator has seen when the next one starts. */
static void push_later(Mixer *mixer, int pad, const Picture *picture, int frames)
{
    mixer->frames += frames;
    push(mixer, pad, picture);
    mixer->frames -= frames;
}

static GstBuffer *pull_buffer(Mixer *mixer)
{
    GstBuffer *output = gst_harness_pull(mixer->pads[0]);
    if (!output)
        assert_quiet(mixer->bus);
    fail_unless(output, "no frame came out");
    mixer->frames++;
    return output;
}

static Picture *pull(Mixer *mixer)
{
    g_autoptr(GstBuffer) output = pull_buffer(mixer);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(mixer->pads[0]->sinkpad);
    return picture_unpack(output, caps);
}

static Picture *mix(Mixer *mixer, const Picture *first, const Picture *second)
{
    push(mixer, 0, first);
    if (second)
        push(mixer, 1, second);
    return pull(mixer);
}

static void assert_next_rows(Mixer *mixer, const int *values, int width)
{
    g_autoptr(Picture) got = pull(mixer);
    assert_rows(got, 0, values, width);
}

static Picture *mix_two(const char *element, const char *background, const Picture *under, const Picture *top,
                        const char *settings)
{
    g_autofree char *description = g_strdup_printf("%s background=%s", element, background);
    g_auto(Mixer) mixer = mixer_start(description, 2, NULL);
    /* A cross-fade's alphas add up to 1. Beyond that, compositor's sum wraps around. */
    set_pad(&mixer, 0, strstr(settings, "operator=add") ? "xpos=4 ypos=2 alpha=0.49" : "xpos=4 ypos=2");
    set_pad(&mixer, 1, settings);
    Picture *result = mix(&mixer, under, top);
    assert_quiet(mixer.bus);
    return result;
}

/* compositor divides by 256 where it blends, and truncates. */
static const struct {
    const char *format, *background, *settings;
    int tolerance;
} scenes[] = {
    {"NV12,framerate=25/1", "checker", "xpos=20 ypos=-6", 0},
    {"NV12,framerate=25/1", "white", "xpos=-10 ypos=12 alpha=0.4", 2},
    {"NV12,framerate=25/1", "black", "xpos=10 zorder=0 width=0", 0},
    {"NV12,framerate=25/1", "black", "xpos=10 operator=source alpha=0.5", 0},
    {RGBA, "checker", "xpos=21 ypos=-5 alpha=0.7", 3},
    {RGBA, "transparent", "xpos=21 ypos=5", 4},
    {RGBA, "transparent", "xpos=21 ypos=5 operator=add alpha=0.5", 6},
    {RGBA, "transparent", "xpos=21 ypos=5 operator=source alpha=0.5", 2},
};

/* Where little is left of alpha, compositor's colours are coarse. */
static Picture *mostly_opaque_noise(const char *format, int width, int height)
{
    Picture *picture = picture_noise(format, width, height);
    FOR_EACH_SAMPLE (picture, c, x, y)
        *picture_at(picture, c, x, y) |= c == 3 ? 128 : 0;
    return picture;
}

GST_START_TEST(unscaled_scenes_are_compositors)
{
    g_autoptr(Picture) under = mostly_opaque_noise(scenes[__i__].format, 48, 26);
    g_autoptr(Picture) top = mostly_opaque_noise(scenes[__i__].format, 40, 20);
    g_autoptr(Picture) got =
        mix_two("clcompositor", scenes[__i__].background, under, top, scenes[__i__].settings);
    g_autoptr(Picture) want =
        mix_two("compositor", scenes[__i__].background, under, top, scenes[__i__].settings);
    assert_near(got, want, scenes[__i__].tolerance, scenes[__i__].settings);
}
GST_END_TEST

static const struct {
    const char *aspect, *settings;
} shapes[] = {
    {"1/1", "width=50 height=51 sizing-policy=keep-aspect-ratio"},
    {"1/1", "width=71 height=13 xpos=9 sizing-policy=keep-aspect-ratio"},
    {"1/1", "width=70"},
    {"2/1", "xpos=3"},
    {"10/11", "xpos=3"},
    {"16/15", "width=45 height=40"},
    {"3/2", "width=60 height=60 sizing-policy=keep-aspect-ratio"},
};

GST_START_TEST(layers_have_the_places_and_sizes_that_compositor_gives)
{
    g_autofree char *format = g_strconcat(RGBA ",pixel-aspect-ratio=", shapes[__i__].aspect, NULL);
    g_autoptr(Picture) under = picture_flat(RGBA, 4, 4, VALUES(0, 0, 0, 255));
    g_autoptr(Picture) top = picture_flat(format, 40, 30, VALUES(200, 200, 200, 255));
    g_autoptr(Picture) got = mix_two("clcompositor", "black", under, top, shapes[__i__].settings);
    g_autoptr(Picture) want = mix_two("compositor", "black", under, top, shapes[__i__].settings);
    assert_near(got, want, 3, shapes[__i__].settings);
}
GST_END_TEST

GST_START_TEST(a_crop_is_scaled_as_by_clresize)
{
    g_autoptr(Picture) input = picture_noise(GRAY, 90, 60);
    g_auto(Mixer) mixer = mixer_start("clcompositor", 1, NULL);
    set_pad(&mixer, 0, "crop-left=7.25 crop-right=3 crop-top=10.5 crop-bottom=1 width=30 height=40");
    g_autoptr(Picture) got = mix(&mixer, input, NULL);
    g_autoptr(Picture) want = through(
        input, "clresize crop-left=7.25 crop-right=3 crop-top=10.5 crop-bottom=1", "width=30,height=40");
    assert_near(got, want, 1, "a crop");
}
GST_END_TEST

static const struct {
    const char *input, *output;
} conversions[] = {
    {"P010_10LE,colorimetry=bt2100-pq", "format=RGBA,colorimetry=sRGB"},
    {"RGB", "format=Y444_10LE,colorimetry=bt2100-hlg"},
    {"I420,colorimetry=1:4:5:1,chroma-site=jpeg", "format=NV12,colorimetry=bt709,chroma-site=mpeg2"},
    {"GRAY8,colorimetry=2:0:0:0,interlace-mode=mixed", "format=RGBA"},
};

GST_START_TEST(a_layer_is_converted_as_by_clcvtcolor)
{
    g_autofree char *format = g_strconcat(conversions[__i__].input, ",framerate=25/1", NULL);
    g_autoptr(Picture) input = picture_noise(format, 50, 30);
    g_auto(Mixer) mixer = mixer_start("clcompositor", 1, conversions[__i__].output);
    g_autoptr(Picture) got = mix(&mixer, input, NULL);
    g_autoptr(Picture) want = through(input, "clcvtcolor dither=false", conversions[__i__].output);
    assert_near(got, want, 1, format);
}
GST_END_TEST

GST_START_TEST(hdr_stays_hdr_under_a_logo_and_white_is_203_nits)
{
    g_autoptr(Picture) video =
        picture_flat("P010_10LE,colorimetry=bt2100-pq,framerate=25/1", 8, 4, VALUES(800, 512, 512));
    g_autoptr(Picture) logo = picture_flat(RGBA, 2, 4, VALUES(255, 255, 255, 255));
    g_auto(Mixer) mixer = mixer_start("clcompositor background=white", 2, "width=10");
    g_autoptr(Picture) got = mix(&mixer, video, logo);
    fail_unless_equals_int(got->info.colorimetry.transfer, GST_VIDEO_TRANSFER_SMPTE2084);
    FOR_EACH_SAMPLE (got, c, x, y)
        fail_unless_equals_int(*picture_at(got, c, x, y), c ? 512 : x < 2 || x >= 8 ? 573 : 800);
}
GST_END_TEST

GST_START_TEST(a_grid_of_64_goes_by_the_pads_numbers_in_few_launches)
{
    g_auto(Mixer) mixer = mixer_start("clcompositor layout=grid", MOST_PADS, "width=128,height=128");
    set_pad(&mixer, 3, "zorder=1000 xpos=50");
    const guint64 launches = device_counter(CLIMG_COUNTER_LAUNCHES);
    for (int i = 0; i < MOST_PADS; i++) {
        g_autoptr(Picture) input = picture_flat(GRAY, 32, 16, VALUES(10 + i));
        push(&mixer, i, input);
    }
    g_autoptr(Picture) got = pull(&mixer);
    FOR_EACH_SAMPLE (got, c, x, y)
        fail_unless(*picture_at(got, c, x, y) == ((y + 12) % 16 < 8 ? 10 + y / 16 * 8 + x / 16 : 0),
                    "at %d, %d", x, y);
    fail_unless(device_counter(CLIMG_COUNTER_LAUNCHES) - launches <= 12);
}
GST_END_TEST

GST_START_TEST(a_grid_makes_room_for_its_inputs_and_closes_up)
{
    g_autoptr(Picture) first = picture_flat(GRAY, 2, 2, VALUES(1)),
                       second = picture_flat(GRAY, 2, 2, VALUES(2));
    g_auto(Mixer) mixer = mixer_start("clcompositor layout=grid columns=3", 3, NULL);
    push(&mixer, 0, first);
    push(&mixer, 1, first);
    push(&mixer, 2, second);
    assert_next_rows(&mixer, VALUES(1, 1, 1, 1, 2, 2));
    g_clear_pointer(&mixer.pads[1], gst_harness_teardown);
    push(&mixer, 0, first);
    push(&mixer, 2, second);
    assert_next_rows(&mixer, VALUES(1, 1, 2, 2, 0, 0));
}
GST_END_TEST

GST_START_TEST(frames_that_are_hidden_or_repeated_are_not_copied)
{
    g_autoptr(Picture) slow = picture_flat("GRAY8,framerate=5/1", 8, 4, VALUES(9)),
                       fast = picture_noise(GRAY, 8, 4);
    g_auto(Mixer) mixer = mixer_start("clcompositor", 4, "width=8,height=4");
    set_pad(&mixer, 2, "alpha=0");
    set_pad(&mixer, 3, "xpos=8");
    const guint64 copies = device_counter(CLIMG_COUNTER_HOST_COPIES),
                  uploads = device_counter(CLIMG_COUNTER_UPLOADS);
    push(&mixer, 1, slow);
    for (int frame = 0; frame < 5; frame++) {
        push(&mixer, 0, fast);
        push(&mixer, 2, fast);
        push(&mixer, 3, fast);
        g_autoptr(Picture) got = pull(&mixer);
        assert_flat(got, 0, VALUES(9));
        if (frame == 0)
            push_later(&mixer, 1, slow, 4);
    }
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_HOST_COPIES) - copies, 1);
    const int uploaded = (int)(device_counter(CLIMG_COUNTER_UPLOADS) - uploads);
    fail_unless_equals_int(uploaded, copies_per_transfer());
}
GST_END_TEST

GST_START_TEST(inputs_that_are_copied_side_by_side_keep_their_places)
{
    enum {
        INPUTS = 12,
        FRAMES = 20
    };
    g_auto(Mixer) mixer = mixer_start("clcompositor", INPUTS, NULL);
    for (int i = 0; i < INPUTS; i++) {
        g_autofree char *place = g_strdup_printf("xpos=%d", i);
        set_pad(&mixer, i, place);
    }
    const guint64 copies = device_counter(CLIMG_COUNTER_HOST_COPIES);
    for (int frame = 0; frame < FRAMES; frame++) {
        int levels[INPUTS];
        for (int i = 0; i < INPUTS; i++) {
            levels[i] = frame * INPUTS + i;
            g_autoptr(Picture) input = picture_flat(GRAY, 1, 4, &levels[i], 1);
            push(&mixer, i, input);
        }
        assert_next_rows(&mixer, levels, INPUTS);
    }
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_HOST_COPIES) - copies, INPUTS * FRAMES);
}
GST_END_TEST

GST_START_TEST(a_wall_costs_an_upload_for_each_input_and_one_download)
{
#define CAMERA "videotestsrc num-buffers=5 ! video/x-raw,format=NV12,width=64,height=48 ! "
    g_autoptr(GstElement) pipeline =
        pipeline_new(CAMERA "wall. " CAMERA "clupload ! tee name=split ! queue ! wall. split. ! queue ! "
                            "clcompositor name=wall layout=grid ! clbench warmup=0 silent=true ! fakesink");
    const int copies = copies_per_transfer();
    const guint64 uploads = device_counter(CLIMG_COUNTER_UPLOADS),
                  downloads = device_counter(CLIMG_COUNTER_DOWNLOADS);
    pipeline_run(pipeline);
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_UPLOADS) - uploads, 2 * 5 * copies);
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_DOWNLOADS) - downloads, 5 * copies);
}
GST_END_TEST

GST_START_TEST(a_crop_meta_is_applied_before_the_pads_crop)
{
    g_autoptr(Picture) input = picture_rows(GRAY, 1, VALUES(1, 2, 3, 4, 5, 6));
    g_auto(Mixer) mixer = mixer_start("clcompositor", 1, "width=4");
    set_pad(&mixer, 0, "crop-left=1");
    GstBuffer *buffer = picture_pack(input, NULL);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(buffer);
    crop->x = crop->height = 1;
    crop->y = 0;
    crop->width = 4;
    push_buffer(&mixer, 0, input, buffer);
    assert_next_rows(&mixer, VALUES(3, 4, 5, 0));
}
GST_END_TEST

GST_START_TEST(no_change_of_place_builds_a_kernel)
{
    g_autoptr(Picture) input = picture_noise("NV12,framerate=25/1", 64, 48);
    g_auto(Mixer) mixer = mixer_start("clcompositor", 2, "width=64,height=48");
    set_pad(&mixer, 1, "alpha=0");
    picture_free(mix(&mixer, input, input));
    const guint64 builds = device_counter(CLIMG_COUNTER_KERNEL_BUILDS);
    for (int step = 1; step < 40; step++) {
        g_autofree char *settings =
            g_strdup_printf("xpos=%d width=%d height=%d alpha=0.5", step - 9, step * step, step);
        set_pad(&mixer, step % 2, settings);
        picture_free(mix(&mixer, input, input));
    }
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_KERNEL_BUILDS), builds);
}
GST_END_TEST

GST_START_TEST(regions_and_pointers_follow_each_layer)
{
    g_autoptr(Picture) input = picture_noise(GRAY, 40, 20);
    g_auto(Mixer) mixer = mixer_start("clcompositor", 3, "width=100,height=50");
    set_pad(&mixer, 1, "xpos=50 ypos=10 crop-left=20 width=40 height=10");
    set_pad(&mixer, 2, "alpha=0");
    for (int i = 0; i < 3; i++) {
        GstBuffer *buffer = picture_pack(input, NULL);
        gst_buffer_add_video_region_of_interest_meta(buffer, "face", 15, 4, 10, 8)->id = i;
        gst_buffer_add_video_region_of_interest_meta(buffer, "car", 0, 0, 5, 5)->id = 10 + i;
        push_buffer(&mixer, i, input, buffer);
    }
    g_autoptr(GstBuffer) output = pull_buffer(&mixer);
    fail_unless_equals_int(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 3);
    const GstVideoRegionOfInterestMeta *moved = gst_buffer_get_video_region_of_interest_meta_id(output, 1);
    fail_unless(moved->x == 50 && moved->y == 12 && moved->w == 10 && moved->h == 4, "%u %u %u %u", moved->x,
                moved->y, moved->w, moved->h);

    gst_harness_push_upstream_event(mixer.pads[0], gst_navigation_event_new_mouse_move(60, 15, 0));
    for (int i = 0; i < 3; i++) {
        double x = -1, y = -1;
        for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(mixer.pads[i]));
             gst_event_unref(event))
            if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
                gst_navigation_event_get_coordinates(event, &x, &y);
        fail_unless(i == 1 ? x == 25 && y == 10 : x == -1, "sink_%d got %g, %g", i, x, y);
    }
}
GST_END_TEST

static void send_set(Mixer *mixer, const char *fields)
{
    g_autofree char *text = g_strconcat("climg-set,target=mixer,", fields, NULL);
    gst_harness_push_event(mixer->pads[0], gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM,
                                                                gst_structure_from_string(text, NULL)));
}

/* Each event reaches the element while the frame before it still has an output to fill. */
GST_START_TEST(a_set_event_holds_from_the_frame_behind_it)
{
    g_autoptr(Picture) slow = picture_flat("GRAY8,framerate=25/2", 1, 1, VALUES(7));
    g_autoptr(Picture) fast = picture_flat(GRAY, 1, 1, VALUES(9));
    g_auto(Mixer) mixer = mixer_start("clcompositor", 2, "width=3");
    push(&mixer, 0, slow);
    for (int frame = 0; frame < 5; frame++) {
        if (frame % 2) {
            assert_quiet(mixer.bus);
            send_set(&mixer, frame == 1 ? "sink_0::xpos=2,sink_1::zorder=0,background=white"
                                        : "sink_0::xpos=1,sink_9::xpos=1");
            push_later(&mixer, 0, slow, 1);
        }
        push(&mixer, 1, fast);
        assert_next_rows(&mixer, VALUES(9, frame < 2 ? 0 : 255, frame < 2 ? 0 : 7));
    }
    assert_complaint(mixer.bus, GST_MESSAGE_WARNING, "sink_9::xpos");
}
GST_END_TEST

GST_START_TEST(a_control_source_moves_a_layer)
{
    g_autoptr(Picture) dot = picture_flat(GRAY, 1, 1, VALUES(7));
    g_auto(Mixer) mixer = mixer_start("clcompositor", 1, "width=3");
    g_autoptr(GstPad) pad = gst_pad_get_peer(mixer.pads[0]->srcpad);
    g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();
    g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
    gst_timed_value_control_source_set((GstTimedValueControlSource *)source, 0, 0);
    gst_timed_value_control_source_set((GstTimedValueControlSource *)source, 2 * FRAME_TIME, 2);
    gst_object_add_control_binding(GST_OBJECT(pad),
                                   gst_direct_control_binding_new_absolute(GST_OBJECT(pad), "xpos", source));
    for (int frame = 0; frame < 3; frame++) {
        push(&mixer, 0, dot);
        assert_next_rows(&mixer, VALUES(7 * (frame == 0), 7 * (frame == 1), 7 * (frame == 2)));
    }
}
GST_END_TEST

GST_START_TEST(a_bad_value_or_a_shrunken_camera_stops_nothing)
{
    g_autoptr(Picture) wide = picture_flat(GRAY, 4, 1, VALUES(7)),
                       narrow = picture_flat(GRAY, 2, 1, VALUES(9));
    g_auto(Mixer) mixer = mixer_start("clcompositor", 1, "width=3,height=1");
    set_pad(&mixer, 0, "crop-left=2");
    push(&mixer, 0, wide);
    assert_next_rows(&mixer, VALUES(7, 7, 0));
    set_pad(&mixer, 0, "crop-right=2");
    push(&mixer, 0, wide);
    assert_next_rows(&mixer, VALUES(7, 7, 0));
    assert_complaint(mixer.bus, GST_MESSAGE_WARNING, "crop-right");
    /* After new caps, the aggregator waits for what follows their first frame. */
    push(&mixer, 0, narrow);
    push_later(&mixer, 0, wide, 1);
    assert_next_rows(&mixer, VALUES(0, 0, 0));
    assert_complaint(mixer.bus, GST_MESSAGE_WARNING, "not shown");
    gst_harness_push_event(mixer.pads[0], gst_event_new_eos());
    assert_next_rows(&mixer, VALUES(7, 7, 0));
    assert_quiet(mixer.bus);
}
GST_END_TEST

GST_START_TEST(a_gap_or_an_end_shows_what_is_under_it)
{
    g_autoptr(Picture) under = picture_flat(GRAY, 2, 1, VALUES(1)), top = picture_flat(GRAY, 1, 1, VALUES(2));
    g_auto(Mixer) mixer = mixer_start("clcompositor", 2, NULL);
    for (int frame = 0; frame < 4; frame++) {
        push(&mixer, 0, under);
        if (frame % 2 == 0)
            push(&mixer, 1, top);
        else
            gst_harness_push_event(mixer.pads[1], frame == 1 ? gst_event_new_gap(FRAME_TIME, FRAME_TIME)
                                                             : gst_event_new_eos());
        assert_next_rows(&mixer, VALUES(2 - frame % 2, 1));
    }
}
GST_END_TEST

static const struct {
    const char *caps, *properties, *word;
} refusals[] = {
    {"format=RGB16", "", "videoconvert"},
    {"format=NV12,interlace-mode=interleaved", "", "deinterlace"},
    {"format=GRAY8", "sink_0::alpha=2", "alpha"},
    {"format=GRAY8", "sink_0::crop-top=240", "crop-top"},
    {"format=GRAY8", "sink_0::xpos=70000", "65535"},
};

GST_START_TEST(refusals_name_their_cause)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=1 ! video/x-raw,%s ! clcompositor %s ! fakesink",
                     refusals[__i__].caps, refusals[__i__].properties);
    assert_fails(pipeline, refusals[__i__].word);
}
GST_END_TEST

static Suite *clcompositor_suite(void)
{
    Suite *suite = suite_create("clcompositor");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, unscaled_scenes_are_compositors, scenes);
    tcase_add_table_test(tcase, layers_have_the_places_and_sizes_that_compositor_gives, shapes);
    tcase_add_test(tcase, a_crop_is_scaled_as_by_clresize);
    tcase_add_table_test(tcase, a_layer_is_converted_as_by_clcvtcolor, conversions);
    tcase_add_test(tcase, hdr_stays_hdr_under_a_logo_and_white_is_203_nits);
    tcase_add_test(tcase, a_grid_of_64_goes_by_the_pads_numbers_in_few_launches);
    tcase_add_test(tcase, a_grid_makes_room_for_its_inputs_and_closes_up);
    tcase_add_test(tcase, frames_that_are_hidden_or_repeated_are_not_copied);
    tcase_add_test(tcase, inputs_that_are_copied_side_by_side_keep_their_places);
    tcase_add_test(tcase, a_wall_costs_an_upload_for_each_input_and_one_download);
    tcase_add_test(tcase, a_crop_meta_is_applied_before_the_pads_crop);
    tcase_add_test(tcase, no_change_of_place_builds_a_kernel);
    tcase_add_test(tcase, regions_and_pointers_follow_each_layer);
    tcase_add_test(tcase, a_set_event_holds_from_the_frame_behind_it);
    tcase_add_test(tcase, a_control_source_moves_a_layer);
    tcase_add_test(tcase, a_bad_value_or_a_shrunken_camera_stops_nothing);
    tcase_add_test(tcase, a_gap_or_an_end_shows_what_is_under_it);
    tcase_add_table_test(tcase, refusals_name_their_cause, refusals);
    return suite;
}

GST_CHECK_MAIN(clcompositor)
