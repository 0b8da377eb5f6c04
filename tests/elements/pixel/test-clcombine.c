#include "support/suite.h"
#include <gst/controller/controller.h>

#define SMALL "video/x-raw,format=GRAY8,width=8,height=4"

/* clcombine with a harness on each pad. The first has the output too. */
typedef struct {
    GstElement *element;
    GstBus *bus;
    GstHarness *pads[3];
} Mixer;

static Mixer mixer_start(const char *properties, bool with_mask)
{
    Mixer mixer = {0};
    mixer.element = pipeline_new("clcombine name=mixer %s", properties);
    mixer.bus = gst_bus_new();
    gst_element_set_bus(mixer.element, mixer.bus);
    static const char *const names[] = {"sink_0", "sink_1", "mask"};
    for (int i = 0; i < 2 + with_mask; i++) {
        mixer.pads[i] = gst_harness_new_with_element(mixer.element, names[i], i ? NULL : "src");
        gst_harness_set_live(mixer.pads[i], FALSE);
    }
    return mixer;
}

static void mixer_stop(Mixer *mixer)
{
    for (int i = 0; i < 3; i++)
        g_clear_pointer(&mixer->pads[i], gst_harness_teardown);
    gst_bus_set_flushing(mixer->bus, TRUE);
    gst_object_unref(mixer->bus);
    gst_object_unref(mixer->element);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mixer, mixer_stop)

/* Frame `number` of a stream at 25 a second; with a negative one, it has no timestamp. */
static GstBuffer *stamped(const Picture *picture, int number)
{
    GstBuffer *buffer = picture_pack(picture, &(Layout){.row_padding = 6});
    if (number >= 0) {
        GST_BUFFER_DURATION(buffer) = GST_SECOND / 25;
        GST_BUFFER_PTS(buffer) = number * GST_BUFFER_DURATION(buffer);
    }
    return buffer;
}

static void push(Mixer *mixer, int pad, const Picture *picture, GstBuffer *buffer)
{
    g_autoptr(GstCaps) current = gst_pad_get_current_caps(mixer->pads[pad]->srcpad);
    if (!current || !gst_caps_is_equal(current, picture->caps))
        gst_harness_set_src_caps(mixer->pads[pad], gst_caps_ref(picture->caps));
    fail_unless_equals_int(gst_harness_push(mixer->pads[pad], buffer), GST_FLOW_OK);
}

static Picture *pull(Mixer *mixer)
{
    g_autoptr(GstBuffer) output = gst_harness_pull(mixer->pads[0]);
    fail_unless(output, "no frame came out");
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(mixer->pads[0]->sinkpad);
    return picture_unpack(output, caps);
}

/* Passes over events of other types. */
static GstEvent *pull_event(Mixer *mixer, GstEventType type)
{
    for (;;) {
        g_autoptr(GstEvent) event = gst_harness_pull_event(mixer->pads[0]);
        fail_unless(event, "no %s event came out", gst_event_type_get_name(type));
        if (GST_EVENT_TYPE(event) == type)
            return g_steal_pointer(&event);
    }
}

static Picture *mix(Mixer *mixer, int number, const Picture *first, const Picture *second,
                    const Picture *mask)
{
    const Picture *inputs[] = {first, second, mask};
    for (int i = 0; i < 3 && inputs[i]; i++)
        push(mixer, i, inputs[i], stamped(inputs[i], number));
    return pull(mixer);
}

static const struct {
    const char *properties;
    int result[4]; /* from 200, 100, 10, 204 and 100, 150, 0, 102 */
} operations[] = {
    {"", {255, 250, 10, 204}},
    {"operation=subtract", {100, 0, 10, 204}},
    {"operation=multiply scale=0.01", {200, 150, 0, 204}},
    {"operation=divide scale=30", {60, 20, 0, 204}},
    {"operation=absdiff", {100, 50, 10, 204}},
    {"operation=blend weight=0.2", {180, 110, 8, 204}},
    {"operation=copy", {100, 150, 0, 102}},
    {"operation=over", {155, 123, 5, 224}},
    {"operation=in", {100, 150, 0, 82}},
    {"operation=out", {100, 150, 0, 20}},
    {"operation=atop", {160, 120, 6, 204}},
    {"operation=xor", {186, 107, 9, 143}},
    {"operation=plus", {200, 140, 8, 255}},
};

GST_START_TEST(operations_give_their_results)
{
    g_auto(Mixer) mixer = mixer_start(operations[__i__].properties, false);
    g_autoptr(Picture) first = picture_flat("ARGB", 21, 3, VALUES(200, 100, 10, 204));
    g_autoptr(Picture) second = picture_flat("ARGB", 21, 3, VALUES(100, 150, 0, 102));
    g_autoptr(Picture) got = mix(&mixer, 0, first, second, NULL);
    assert_flat(got, 0, operations[__i__].result, 4);
    assert_quiet(mixer.bus);
}
GST_END_TEST

GST_START_TEST(chroma_is_blended_but_not_added)
{
    g_auto(Mixer) mixer = mixer_start("", false);
    g_autoptr(Picture) first = picture_flat("NV12", 7, 5, VALUES(100, 60, 200));
    g_autoptr(Picture) second = picture_flat("NV12", 7, 5, VALUES(50, 100, 100));
    g_autoptr(Picture) sum = mix(&mixer, 0, first, second, NULL);
    assert_flat(sum, 0, VALUES(150, 60, 200));
    gst_util_set_object_arg(G_OBJECT(mixer.element), "operation", "blend");
    g_autoptr(Picture) blend = mix(&mixer, 1, first, second, NULL);
    assert_flat(blend, 0, VALUES(75, 80, 150));
}
GST_END_TEST

GST_START_TEST(a_mask_chooses_luma_and_chroma)
{
    g_auto(Mixer) mixer = mixer_start("operation=copy", true);
    g_autoptr(Picture) first = picture_noise("I420", 35, 9);
    g_autoptr(Picture) second = picture_flat("I420", 35, 9, VALUES(1, 2, 3));
    g_autoptr(Picture) mask = picture_noise("GRAY8", 35, 9);
    FOR_EACH_SAMPLE (mask, c, x, y)
        *picture_at(mask, c, x, y) &= 4;
    g_autoptr(Picture) got = mix(&mixer, 0, first, second, mask);
    FOR_EACH_SAMPLE (first, c, x, y)
        if (*picture_at(mask, 0, c ? 2 * x : x, c ? 2 * y : y))
            *picture_at(first, c, x, y) = c + 1;
    assert_near(got, first, 0, "a masked copy");
}
GST_END_TEST

GST_START_TEST(a_mask_is_read_in_its_range)
{
    g_auto(Mixer) mixer = mixer_start("operation=blend weight=1", true);
    g_autoptr(Picture) first = picture_flat("GRAY8", 5, 3, VALUES(0));
    g_autoptr(Picture) second = picture_flat("GRAY8", 5, 3, VALUES(255));
    g_autoptr(Picture) limited = picture_rows("GRAY8,colorimetry=2:0:0:0", 3, VALUES(0, 16, 89, 235, 255));
    g_autoptr(Picture) expanded = mix(&mixer, 0, first, second, limited);
    assert_rows(expanded, 0, VALUES(0, 0, 85, 255, 255));
    g_autoptr(Picture) full = picture_rows("GRAY8", 3, VALUES(0, 16, 89, 235, 255));
    g_autoptr(Picture) kept = mix(&mixer, 1, first, second, full);
    assert_near(kept, full, 0, "a full-range mask");
}
GST_END_TEST

/* The second picture is the colour that BT.709 writes as 140, 90, 180. */
static const struct {
    const char *first, *second;
    int samples[3];
} unlike_inputs[] = {
    {"NV12,colorimetry=bt709", "RGB", {238, 125, 64}},
    {"NV12,colorimetry=bt709", "NV12,colorimetry=bt601", {146, 85, 182}},
    {"YUY2,colorimetry=bt709", "I420_10LE,colorimetry=bt709", {560, 360, 720}},
};

GST_START_TEST(the_second_input_and_the_mask_are_brought_to_the_first)
{
    g_auto(Mixer) mixer = mixer_start("operation=copy", true);
    const int *samples = unlike_inputs[__i__].samples;
    g_autoptr(Picture) first = picture_noise(unlike_inputs[__i__].first, 18, 6);
    g_autoptr(Picture) second =
        picture_flat(unlike_inputs[__i__].second, 24, 4, VALUES(samples[0], samples[1], samples[2]));
    g_autoptr(Picture) mask = picture_flat("GRAY8", 3, 3, VALUES(255));
    g_autoptr(Picture) got = mix(&mixer, 0, first, second, mask);
    assert_size(got, 18, 6);
    assert_flat(got, 1, VALUES(140, 90, 180));
}
GST_END_TEST

GST_START_TEST(a_region_is_stretched_with_the_second_input)
{
    g_auto(Mixer) mixer = mixer_start("", false);
    g_autoptr(Picture) first = picture_noise("GRAY8", 30, 10), second = picture_noise("GRAY8", 20, 10);
    GstBuffer *buffer = stamped(second, 0);
    gst_buffer_add_video_region_of_interest_meta(buffer, "face", 3, 2, 4, 5)->id = 1;
    push(&mixer, 0, first, stamped(first, 0));
    push(&mixer, 1, second, buffer);
    g_autoptr(GstBuffer) output = gst_harness_pull(mixer.pads[0]);
    const GstVideoRegionOfInterestMeta *got = gst_buffer_get_video_region_of_interest_meta_id(output, 1);
    fail_unless(got->x == 4 && got->w == 7 && got->y == 2 && got->h == 5, "%ux%u at (%u, %u)", got->w, got->h,
                got->x, got->y);
}
GST_END_TEST

GST_START_TEST(yuv_with_alpha_is_composited)
{
    g_auto(Mixer) mixer = mixer_start("operation=over", false);
    g_autoptr(Picture) first = picture_flat("A420", 6, 4, VALUES(100, 120, 140, 255));
    g_autoptr(Picture) second = picture_flat("A420", 6, 4, VALUES(150, 130, 110, 51));
    g_autoptr(Picture) got = mix(&mixer, 0, first, second, NULL);
    assert_flat(got, 1, VALUES(110, 122, 134, 255));
}
GST_END_TEST

static void assert_gap(Mixer *mixer, int number)
{
    g_autoptr(GstEvent) gap = pull_event(mixer, GST_EVENT_GAP);
    GstClockTime start, duration;
    gst_event_parse_gap(gap, &start, &duration);
    fail_unless_equals_uint64(duration, GST_SECOND / 25);
    fail_unless_equals_uint64(start, number * duration);
}

GST_START_TEST(tags_and_gaps_come_from_the_first_input)
{
    g_auto(Mixer) mixer = mixer_start("", false);
    g_autoptr(Picture) input = picture_flat("GRAY8", 5, 3, VALUES(10));
    for (int pad = 0; pad < 2; pad++)
        gst_harness_set_src_caps(mixer.pads[pad], gst_caps_ref(input->caps));
    for (int frame = 0; frame < 2; frame++) {
        for (int pad = 1; pad >= 0; pad--) {
            GstTagList *tags = gst_tag_list_new(GST_TAG_SERIAL, 10 * pad + frame, NULL);
            gst_harness_push_event(mixer.pads[pad], gst_event_new_tag(tags));
        }
        gst_harness_push_event(mixer.pads[0], gst_event_new_gap(frame * GST_SECOND / 25, GST_SECOND / 25));
        push(&mixer, 1, input, stamped(input, frame));
        if (frame == 0)
            gst_event_unref(pull_event(&mixer, GST_EVENT_SEGMENT));

        g_autoptr(GstEvent) event = pull_event(&mixer, GST_EVENT_TAG);
        GstTagList *tags;
        guint serial;
        gst_event_parse_tag(event, &tags);
        fail_unless(gst_tag_list_get_uint(tags, GST_TAG_SERIAL, &serial));
        fail_unless_equals_int(serial, frame);
        assert_gap(&mixer, frame);
    }
    g_autoptr(Picture) got = mix(&mixer, 2, input, input, NULL);
    assert_flat(got, 0, VALUES(20));
}
GST_END_TEST

/* sink_1 has frames 0 and 2. Without a discontinuity it is merely sparse. */
GST_START_TEST(a_frame_whose_partner_was_dropped_becomes_a_gap)
{
    const bool was_dropped = __i__;
    g_auto(Mixer) mixer = mixer_start("", false);
    g_autoptr(Picture) input = picture_flat("GRAY8", 5, 3, VALUES(10));
    picture_free(mix(&mixer, 0, input, input, NULL));
    GstBuffer *next = stamped(input, 2);
    GST_BUFFER_FLAG_SET(next, was_dropped ? GST_BUFFER_FLAG_DISCONT : 0);
    push(&mixer, 1, input, next);
    for (int frame = 1; frame < 3; frame++)
        push(&mixer, 0, input, stamped(input, frame));
    if (was_dropped)
        assert_gap(&mixer, 1);
    g_autoptr(GstBuffer) output = gst_harness_pull(mixer.pads[0]);
    fail_unless_equals_uint64(GST_BUFFER_PTS(output), (1 + was_dropped) * GST_SECOND / 25);
}
GST_END_TEST

GST_START_TEST(frames_with_no_times_go_in_order_and_sizes_can_change)
{
    g_auto(Mixer) mixer = mixer_start("", false);
    for (int i = 0; i < 6; i++) {
        g_autoptr(Picture) input = picture_flat("GRAY8", 5 + i / 2, 3, VALUES(i));
        g_autoptr(Picture) got = mix(&mixer, -1, input, input, NULL);
        assert_size(got, 5 + i / 2, 3);
        assert_flat(got, 0, VALUES(2 * i));
    }
    assert_quiet(mixer.bus);
}
GST_END_TEST

GST_START_TEST(an_event_applies_from_exactly_the_next_frame)
{
    g_auto(Mixer) mixer = mixer_start("", false);
    g_autoptr(Picture) input = picture_flat("GRAY8", 5, 3, VALUES(10));
    for (int frame = 0; frame < 2; frame++) {
        push(&mixer, 0, input, stamped(input, frame));
        push(&mixer, 1, input, stamped(input, frame));
        GstStructure *fields = gst_structure_from_string("climg-set,target=mixer,scale=3", NULL);
        gst_harness_push_event(mixer.pads[__i__], gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, fields));
    }
    g_autoptr(Picture) before = pull(&mixer), after = pull(&mixer);
    assert_flat(before, 0, VALUES(20));
    assert_flat(after, 0, VALUES(60));
}
GST_END_TEST

GST_START_TEST(a_mistake_while_playing_keeps_the_last_good_values)
{
    g_auto(Mixer) mixer = mixer_start("", false);
    g_autoptr(Picture) input = picture_flat("GRAY8", 5, 3, VALUES(10));
    picture_free(mix(&mixer, 0, input, input, NULL));
    gst_util_set_object_arg(G_OBJECT(mixer.element), "operation", "over");
    g_autoptr(Picture) kept = mix(&mixer, 1, input, input, NULL);
    assert_flat(kept, 0, VALUES(20));
    assert_complaint(mixer.bus, GST_MESSAGE_WARNING, "alpha");

    g_object_set(mixer.element, "scale", 2.0, NULL);
    g_autoptr(Picture) scaled = mix(&mixer, 2, input, input, NULL);
    assert_flat(scaled, 0, VALUES(40));
    assert_quiet(mixer.bus);
}
GST_END_TEST

GST_START_TEST(the_weight_can_be_controlled)
{
    g_auto(Mixer) mixer = mixer_start("operation=blend", false);
    g_autoptr(GstControlSource) fade = gst_interpolation_control_source_new();
    g_object_set(fade, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(fade), 0, 0);
    gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(fade), GST_SECOND, 1);
    gst_object_add_control_binding(GST_OBJECT(mixer.element),
                                   gst_direct_control_binding_new(GST_OBJECT(mixer.element), "weight", fade));
    g_autoptr(Picture) black = picture_flat("GRAY8", 5, 3, VALUES(0));
    g_autoptr(Picture) bright = picture_flat("GRAY8", 5, 3, VALUES(250));
    for (int frame = 0; frame < 5; frame++) {
        g_autoptr(Picture) got = mix(&mixer, frame, black, bright, NULL);
        assert_flat(got, 0, VALUES(10 * frame));
    }
}
GST_END_TEST

GST_START_TEST(regions_come_from_both_pictures_and_colours_from_the_first)
{
    g_auto(Mixer) mixer = mixer_start("", false);
    g_autoptr(Picture) input = picture_noise("NV12", 16, 720);
    for (int pad = 0; pad < 2; pad++) {
        GstBuffer *buffer = stamped(input, 3);
        gst_buffer_add_video_region_of_interest_meta(buffer, "face", 1, 2, 3, 4)->id = pad + 7;
        push(&mixer, pad, input, buffer);
    }
    g_autoptr(GstBuffer) output = gst_harness_pull(mixer.pads[0]);
    fail_unless_equals_uint64(GST_BUFFER_PTS(output), 120 * GST_MSECOND);
    fail_unless_equals_int(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 2);
    fail_unless(gst_buffer_get_video_region_of_interest_meta_id(output, 7));
    fail_unless(gst_buffer_get_video_region_of_interest_meta_id(output, 8));
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(mixer.pads[0]->sinkpad);
    fail_unless_equals_string(gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry"),
                              "bt709");
}
GST_END_TEST

/* Gives each frame its number, counted from 1, as its first sample. */
static GstPadProbeReturn number_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    GstBuffer *buffer = info->data = gst_buffer_make_writable(info->data);
    gst_buffer_memset(buffer, 0, (guint8)(GST_BUFFER_OFFSET(buffer) + 1), 1);
    return GST_PAD_PROBE_OK;
}

static void note_frame(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer numbers)
{
    guint8 number;
    gst_buffer_extract(buffer, 0, &number, 1);
    g_string_append_printf(numbers, "%d ", number);
}

/* Its output shows which frame of sink_1 was used. */
static GstElement *numbered_pipeline(const char *first, int first_rate, const char *second, int second_rate)
{
    GstElement *pipeline = pipeline_new(
        "videotestsrc %s ! " SMALL
        ",framerate=%d/1 ! clarithmetic operation=set ! clcombine name=mixer ! fakesink name=sink "
        "videotestsrc name=second %s ! " SMALL ",framerate=%d/1 ! mixer.",
        first, first_rate, second, second_rate);
    g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "second");
    gst_pad_add_probe(source->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, number_frame, NULL, NULL);
    return pipeline;
}

static const struct {
    int first_rate, second_rate;
    const char *second, *numbers;
} timings[] = {
    {30, 30, "", "1 2 3 4 5 6 "},
    {30, 10, "", "1 1 1 2 2 2 "},
    {10, 30, "", "1 4 7 10 13 16 "},
    {30, 25, "", "1 1 2 3 4 5 "},
    {30, 30, "num-buffers=2", "1 2 2 2 2 2 "},
    {30, 30, "timestamp-offset=50000000", "1 2 3 4 "},
    {30, 30, "timestamp-offset=400000", "1 2 3 4 5 6 "},
};

GST_START_TEST(inputs_are_joined_by_running_time)
{
    g_autoptr(GstElement) pipeline = numbered_pipeline("num-buffers=6", timings[__i__].first_rate,
                                                       timings[__i__].second, timings[__i__].second_rate);
    g_autoptr(GString) numbers = g_string_new(NULL);
    pipeline_watch(pipeline, "sink", note_frame, numbers);
    for (int play = 0; play < 2; play++) {
        g_string_truncate(numbers, 0);
        pipeline_run(pipeline);
        fail_unless_equals_string(numbers->str, timings[__i__].numbers);
    }
}
GST_END_TEST

GST_START_TEST(a_seek_moves_both_inputs)
{
    g_autoptr(GstElement) pipeline = numbered_pipeline("", 10, "", 5);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    pipeline_preroll(pipeline);
    static const int seconds[] = {4, 1, 7, 0};
    for (gsize i = 0; i < G_N_ELEMENTS(seconds); i++) {
        pipeline_seek(pipeline, seconds[i] * GST_SECOND);
        g_autoptr(GstSample) sample = NULL;
        g_object_get(sink, "last-sample", &sample, NULL);
        fail_unless_equals_uint64(GST_BUFFER_PTS(gst_sample_get_buffer(sample)), seconds[i] * GST_SECOND);
        fail_unless_equals_uint64(gst_sample_get_segment(sample)->start, seconds[i] * GST_SECOND);
        g_autoptr(Picture) got = picture_unpack(gst_sample_get_buffer(sample), gst_sample_get_caps(sample));
        fail_unless_equals_int(*picture_at(got, 0, 0, 0), 5 * seconds[i] + 1);
    }
    gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

static GstPadProbeReturn fail_latency(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
    return GST_QUERY_TYPE(info->data) == GST_QUERY_LATENCY ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

GST_START_TEST(a_live_stream_gives_no_frame_if_the_other_never_starts)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc is-live=true num-buffers=8 ! " SMALL
                     " ! clcombine name=mixer ! fakesink name=sink identity name=idle ! mixer.");
    g_autoptr(GstElement) idle = gst_bin_get_by_name(GST_BIN(pipeline), "idle");
    gst_pad_add_probe(idle->srcpads->data, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, fail_latency, NULL, NULL);
    g_autoptr(GString) numbers = g_string_new(NULL);
    pipeline_watch(pipeline, "sink", note_frame, numbers);
    pipeline_run(pipeline);
    fail_unless_equals_string(numbers->str, "");
}
GST_END_TEST

static GstPadProbeReturn pass_first_frame(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
    return GST_BUFFER_OFFSET(info->data) ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

static void probe_frames(GstElement *pipeline, const char *name, GstPadProbeCallback probe)
{
    g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(pipeline), name);
    gst_pad_add_probe(element->pads->data, GST_PAD_PROBE_TYPE_BUFFER, probe, NULL, NULL);
}

GST_START_TEST(a_live_stream_goes_on_even_if_the_other_stalls)
{
    g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc is-live=true num-buffers=8 ! " SMALL
                                                  " ! tee name=both ! queue ! clcombine name=mixer ! "
                                                  "fakesink name=sink both. ! queue name=stalled ! mixer.");
    probe_frames(pipeline, "stalled", pass_first_frame);
    g_autoptr(GString) numbers = g_string_new(NULL);
    pipeline_watch(pipeline, "sink", note_frame, numbers);
    pipeline_run(pipeline);
    fail_unless_equals_int(g_string_replace(numbers, " ", "", 0), 8);
}
GST_END_TEST

static GstPadProbeReturn stall_once(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
    if (GST_BUFFER_OFFSET(info->data) == 2)
        g_usleep(450 * G_TIME_SPAN_MILLISECOND);
    return GST_PAD_PROBE_OK;
}

#define TWO_FRAMES "queue max-size-buffers=2"

/* What makes the source live, and a branch slow or able to drop frames. */
static const struct {
    const char *source, *first, *second;
} late_branches[] = {
    {"", "identity", "clarithmetic"},
    {"", "clarithmetic", "identity"},
    {"is-live=true", "identity", "clarithmetic"},
    {"is-live=true", "identity", "identity sleep-time=50000"},
};

/* A frame differs from all but itself. The queues are as short as default ones are at 1080p. */
GST_START_TEST(branches_of_a_tee_stay_paired_when_frames_are_late)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc name=source num-buffers=20 %s ! " SMALL " ! tee name=both ! " TWO_FRAMES
                     " ! %s ! clcombine name=mixer operation=absdiff ! fakesink name=sink sync=true qos=true "
                     "both. ! " TWO_FRAMES " ! %s ! mixer.",
                     late_branches[__i__].source, late_branches[__i__].first, late_branches[__i__].second);
    probe_frames(pipeline, "source", number_frame);
    probe_frames(pipeline, "sink", stall_once);
    g_autoptr(GString) differences = g_string_new(NULL);
    pipeline_watch(pipeline, "sink", note_frame, differences);
    pipeline_run(pipeline);
    const guint right = g_string_replace(differences, "0 ", "", 0);
    fail_unless_equals_string(differences->str, "");
    fail_unless(right >= 19, "%u frames came out", right); /* a first kernel build may cost one */
}
GST_END_TEST

static GstPadProbeReturn count_frame(GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
    g_atomic_int_inc((int *)count);
    return GST_PAD_PROBE_OK;
}

GST_START_TEST(the_mask_comes_and_goes_while_playing)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc ! " SMALL " ! clcombine name=mixer ! fakesink videotestsrc ! mixer.");
    g_autoptr(GstElement) mixer = gst_bin_get_by_name(GST_BIN(pipeline), "mixer");
    int frames = 0;
    gst_pad_add_probe(mixer->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &frames, NULL);
    pipeline_preroll(pipeline);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        /* Outside the pipeline, whose bus would hear that it is no longer linked. */
        g_autoptr(GstElement) source = gst_object_ref_sink(gst_element_factory_make("videotestsrc", NULL));
        g_autoptr(GstPad) mask = gst_element_request_pad_simple(mixer, "mask");
        fail_unless_equals_int(gst_pad_link_full(source->srcpads->data, mask, GST_PAD_LINK_CHECK_NOTHING),
                               GST_PAD_LINK_OK);
        gst_element_set_state(source, GST_STATE_PLAYING);
        g_usleep(g_rand_int_range(random, 0, 2000));
        gst_element_release_request_pad(mixer, mask);
        gst_element_set_state(source, GST_STATE_NULL);
    }
    for (const int before = g_atomic_int_get(&frames); g_atomic_int_get(&frames) < before + 3;)
        g_usleep(1000);
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    assert_quiet(bus);
    gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

GST_START_TEST(an_input_that_gives_nothing_is_an_error)
{
    g_autoptr(GstElement) unlinked = pipeline_new("videotestsrc ! clcombine ! fakesink");
    assert_fails(unlinked, "Nothing is linked to sink_1");
    g_autoptr(GstElement) empty = pipeline_new(
        "videotestsrc ! clcombine name=clcombine ! fakesink videotestsrc num-buffers=0 ! clcombine.");
    assert_fails(empty, "sink_1 ended without a frame");
}
GST_END_TEST

GST_START_TEST(an_input_may_be_linked_late)
{
    g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc num-buffers=2 ! " SMALL
                                                  " ! clcombine name=mixer ! fakesink videotestsrc ! " SMALL
                                                  " ! identity sleep-time=200000 ! decodebin ! mixer.sink_1");
    pipeline_run(pipeline);
}
GST_END_TEST

GST_START_TEST(inputs_stay_on_the_device)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=20 ! " SMALL
                     " ! clarithmetic ! tee name=both ! queue ! clcombine name=mixer ! "
                     "fakesink name=sink both. ! queue ! clthreshold ! mixer.");
    g_autoptr(GString) numbers = g_string_new(NULL);
    pipeline_watch(pipeline, "sink", note_frame, numbers);
    const guint64 each = 20 * (guint64)copies_per_transfer();
    const guint64 uploads = device_counter(CLIMG_COUNTER_UPLOADS),
                  downloads = device_counter(CLIMG_COUNTER_DOWNLOADS);
    pipeline_run(pipeline);
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_UPLOADS) - uploads, each);
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_DOWNLOADS) - downloads, each);
}
GST_END_TEST

GST_START_TEST(converters_upstream_match_the_first_input)
{
    g_autoptr(GstElement) pipeline = pipeline_new(
        "videotestsrc num-buffers=2 ! " SMALL " ! clcombine name=mixer ! fakesink videotestsrc ! mixer.mask "
        "videotestsrc ! video/x-raw,format=RGB,width=30,height=20 ! videoconvert ! videoscale ! "
        "mixer.sink_1");
    pipeline_run(pipeline);
}
GST_END_TEST

static const struct {
    const char *properties, *second, *rest, *complaint;
} mistakes[] = {
    {"", "video/x-raw,format=RGB16,width=8,height=4", "", "put videoconvert in front"},
    {"", "video/x-raw,format=GRAY8,width=65536,height=1", "", "65535"},
    {"operation=over", SMALL, "", "alpha"},
    {"weight=2", SMALL, "", "weight"},
    {"device=abacus", SMALL, "", "abacus"},
};

GST_START_TEST(mistakes_are_refused_by_name)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=2 ! " SMALL
                     " ! clcombine name=clcombine %s ! fakesink videotestsrc ! %s ! clcombine. %s",
                     mistakes[__i__].properties, mistakes[__i__].second, mistakes[__i__].rest);
    assert_fails(pipeline, mistakes[__i__].complaint);
}
GST_END_TEST

static Suite *clcombine_suite(void)
{
    Suite *suite = suite_create("clcombine");
    TCase *frames = suite_add_case(suite, "frames");
    tcase_add_table_test(frames, operations_give_their_results, operations);
    tcase_add_test(frames, chroma_is_blended_but_not_added);
    tcase_add_test(frames, a_mask_chooses_luma_and_chroma);
    tcase_add_test(frames, a_mask_is_read_in_its_range);
    tcase_add_table_test(frames, the_second_input_and_the_mask_are_brought_to_the_first, unlike_inputs);
    tcase_add_test(frames, a_region_is_stretched_with_the_second_input);
    tcase_add_test(frames, yuv_with_alpha_is_composited);
    tcase_add_test(frames, tags_and_gaps_come_from_the_first_input);
    tcase_add_loop_test(frames, a_frame_whose_partner_was_dropped_becomes_a_gap, 0, 2);
    tcase_add_test(frames, frames_with_no_times_go_in_order_and_sizes_can_change);
    tcase_add_loop_test(frames, an_event_applies_from_exactly_the_next_frame, 0, 2);
    tcase_add_test(frames, a_mistake_while_playing_keeps_the_last_good_values);
    tcase_add_test(frames, the_weight_can_be_controlled);
    tcase_add_test(frames, regions_come_from_both_pictures_and_colours_from_the_first);

    TCase *streams = suite_add_case(suite, "streams");
    tcase_add_table_test(streams, inputs_are_joined_by_running_time, timings);
    tcase_add_test(streams, a_seek_moves_both_inputs);
    tcase_add_test(streams, a_live_stream_gives_no_frame_if_the_other_never_starts);
    tcase_add_test(streams, a_live_stream_goes_on_even_if_the_other_stalls);
    tcase_add_table_test(streams, branches_of_a_tee_stay_paired_when_frames_are_late, late_branches);
    tcase_add_test(streams, the_mask_comes_and_goes_while_playing);
    tcase_add_test(streams, an_input_that_gives_nothing_is_an_error);
    tcase_add_test(streams, an_input_may_be_linked_late);
    tcase_add_test(streams, inputs_stay_on_the_device);
    tcase_add_test(streams, converters_upstream_match_the_first_input);
    tcase_add_table_test(streams, mistakes_are_refused_by_name, mistakes);
    return suite;
}

GST_CHECK_MAIN(clcombine)
