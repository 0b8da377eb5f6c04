/* What holds for every element that keeps frames back. */
#include "clips.h"

static const struct {
    const char *description;
    int ahead, results; /* frames that each waits for, and that it gives */
    const char *property, *to_no_latency;
} holders[] = {
    {"clstabilize look-ahead=3", 3, 1, "look-ahead", "0"},
    {"cldeinterlace mode=interlaced", 1, 2, "method", "linear"},
};
#define HOLDER holders[__i__]

/* A frame's samples say which it is. */
static Picture *numbered(int index, int width)
{
    return picture_flat("GRAY8", width, 8, VALUES(10 + 10 * index));
}

static void push_numbered(Rig *rig, int first, int last)
{
    for (int i = first; i <= last; i++) {
        g_autoptr(Picture) picture = numbered(i, 16);
        push_frame(rig, picture, i);
    }
}

static Rig *playing(int holder, int last)
{
    Rig *rig = rig_new(holders[holder].description, NULL);
    push_numbered(rig, 0, last);
    return rig;
}

/* Exactly these have come out, each once, with its own times and picture. */
static void assert_frames(Rig *rig, int holder, int from, int last)
{
    const int results = holders[holder].results;
    fail_unless_equals_int(gst_harness_buffers_in_queue(rig->harness), (last - from + 1) * results);
    for (int i = from * results; i < (last + 1) * results; i++) {
        g_autoptr(GstBuffer) buffer = pull_buffer(rig);
        guint8 sample;
        gst_buffer_extract(buffer, 0, &sample, 1);
        fail_unless_equals_int(sample, 10 + i / results * 10);
        fail_unless_equals_uint64(GST_BUFFER_PTS(buffer), i * FRAME_TIME / results);
        fail_unless_equals_uint64(GST_BUFFER_DURATION(buffer), FRAME_TIME / results);
    }
    assert_quiet(rig->bus);
}

static GstEvent *ending(int kind)
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.base = GST_SECOND;
    return kind == 0   ? gst_event_new_eos()
           : kind == 1 ? gst_event_new_gap(6 * FRAME_TIME, FRAME_TIME)
           : kind == 2 ? gst_event_new_segment(&segment)
           : kind == 3 ? gst_event_new_segment_done(GST_FORMAT_TIME, 6 * FRAME_TIME)
                       : gst_event_new_stream_start("another");
}

GST_START_TEST(every_frame_comes_out_before_an_ending)
{
    for (int kind = 0; kind < 5; kind++)
        for (int last = 0; last <= 5; last += 5) {
            g_autoptr(Rig) rig = playing(__i__, last);
            fail_unless_equals_int(gst_harness_buffers_received(rig->harness),
                                   MAX(last + 1 - HOLDER.ahead, 0) * HOLDER.results);
            push_event(rig, ending(kind));
            assert_frames(rig, __i__, 0, last);
        }
}
GST_END_TEST

GST_START_TEST(a_discontinuity_a_gap_buffer_and_a_drain_query_drain_too)
{
    g_autoptr(Rig) rig = playing(__i__, 3);
    g_autoptr(Picture) picture = numbered(9, 16);
    GstBuffer *buffer = stamped(picture, 9);
    GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
    push_buffer(rig, picture, buffer);
    assert_frames(rig, __i__, 0, 3);

    g_autoptr(GstQuery) drain = gst_query_new_drain();
    gst_pad_peer_query(rig->harness->srcpad, drain);
    for (int i = 0; i < HOLDER.results; i++) {
        g_autoptr(GstBuffer) result = pull_buffer(rig);
        fail_unless_equals_int(GST_BUFFER_IS_DISCONT(result), i == 0);
    }

    push_numbered(rig, 10, 11);
    buffer = gst_buffer_new();
    GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_GAP);
    push_buffer(rig, picture, buffer);
    assert_frames(rig, __i__, 10, 11);
}
GST_END_TEST

GST_START_TEST(new_caps_drain_but_the_same_caps_do_not)
{
    g_autoptr(Rig) rig = playing(__i__, 3);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->srcpad);
    g_autoptr(GstPad) sink = gst_element_get_static_pad(rig->element, "sink");
    fail_unless(gst_pad_send_event(sink, gst_event_new_caps(caps)));
    gst_harness_push_upstream_event(rig->harness, gst_event_new_reconfigure());
    push_numbered(rig, 4, 4);
    assert_frames(rig, __i__, 0, 4 - HOLDER.ahead);

    g_autoptr(Picture) wider = numbered(5, 24);
    push_frame(rig, wider, 5);
    assert_frames(rig, __i__, 5 - HOLDER.ahead, 4);
    push_event(rig, gst_event_new_eos());
    g_autoptr(Picture) got = pull_picture(rig);
    assert_near(got, wider, 0, "after new caps");
}
GST_END_TEST

GST_START_TEST(a_flush_drops_frames_but_not_tags)
{
    g_autoptr(Rig) rig = playing(__i__, 4);
    assert_frames(rig, __i__, 0, 4 - HOLDER.ahead);
    push_event(rig, gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "A walk", NULL)));
    push_event(rig, gst_event_new_flush_start());
    push_event(rig, gst_event_new_flush_stop(TRUE));
    g_autoptr(GstPad) src = gst_element_get_static_pad(rig->element, "src");
    g_autoptr(GstEvent) tag = gst_pad_get_sticky_event(src, GST_EVENT_TAG, 0);
    fail_unless(tag);

    push_segment(rig, 1);
    push_numbered(rig, 20, 21);
    push_event(rig, gst_event_new_eos());
    assert_frames(rig, __i__, 20, 21);
}
GST_END_TEST

static GstPadProbeReturn note_position(GstPad *pad, GstPadProbeInfo *info, gpointer rig)
{
    if (gst_event_has_name(GST_PAD_PROBE_INFO_EVENT(info), "mark"))
        ((Rig *)rig)->frames = gst_harness_buffers_received(((Rig *)rig)->harness);
    return GST_PAD_PROBE_OK;
}

GST_START_TEST(events_and_metas_keep_their_frames)
{
    g_autoptr(Rig) rig = playing(__i__, 3);
    gst_pad_add_probe(rig->harness->sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_position, rig, NULL);
    push_event(rig, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("mark")));
    g_autoptr(Picture) picture = numbered(4, 16);
    GstBuffer *buffer = stamped(picture, 4);
    gst_buffer_add_video_region_of_interest_meta(buffer, "face", 6, 2, 4, 4);
    push_buffer(rig, picture, buffer);
    push_numbered(rig, 5, 8);
    fail_unless_equals_int(rig->frames, 4 * HOLDER.results);
    for (int i = 0; i < 6 * HOLDER.results; i++) {
        g_autoptr(GstBuffer) result = pull_buffer(rig);
        fail_unless_equals_int(gst_buffer_get_n_meta(result, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
                               i / HOLDER.results == 4);
    }
}
GST_END_TEST

/* A camera or a decoder has few buffers, and would stall. */
GST_START_TEST(foreign_buffers_are_not_held)
{
    g_autoptr(Rig) rig = playing(__i__, 0);
    g_autoptr(Picture) picture = numbered(1, 16);
    g_autoptr(GstBuffer) buffer = stamped(picture, 1);
    push_buffer(rig, picture, gst_buffer_ref(buffer));
    fail_unless(gst_buffer_is_writable(buffer) && gst_buffer_is_all_memory_writable(buffer));
}
GST_END_TEST

GST_START_TEST(latency_is_reported_and_follows_the_properties)
{
    g_autoptr(Rig) rig = playing(__i__, 4);
    gst_harness_set_upstream_latency(rig->harness, GST_MSECOND);
    fail_unless_equals_uint64(gst_harness_query_latency(rig->harness),
                              GST_MSECOND + HOLDER.ahead * FRAME_TIME);

    rig_set(rig, HOLDER.property, HOLDER.to_no_latency);
    g_autoptr(Picture) picture = numbered(5, 16);
    push_buffer(rig, picture, stamped(picture, 5));
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(rig->bus, GST_MESSAGE_LATENCY);
    fail_unless(message);
    fail_unless_equals_uint64(gst_harness_query_latency(rig->harness), GST_MSECOND);
    assert_frames(rig, __i__, 0, 5);
}
GST_END_TEST

GST_START_TEST(a_stream_with_no_rate_has_the_latency_of_its_frames)
{
    g_autoptr(Rig) rig = rig_new(HOLDER.description, NULL);
    gst_harness_set_src_caps_str(rig->harness, "video/x-raw,format=GRAY8,width=16,height=8,framerate=0/1");
    for (int i = 0; i < 3; i++) {
        g_autoptr(Picture) frame = numbered(i, 16);
        GstBuffer *buffer = stamped(frame, i);
        GST_BUFFER_DURATION(buffer) = GST_CLOCK_TIME_NONE;
        fail_unless_equals_int(gst_harness_push(rig->harness, buffer), GST_FLOW_OK);
    }
    fail_unless_equals_uint64(gst_harness_query_latency(rig->harness), HOLDER.ahead * FRAME_TIME);
    push_event(rig, gst_event_new_eos());
    for (int i = 0; i < 3 * HOLDER.results; i++) {
        g_autoptr(GstBuffer) result = pull_buffer(rig);
        fail_unless_equals_uint64(GST_BUFFER_PTS(result), i * FRAME_TIME / HOLDER.results);
    }
}
GST_END_TEST

/* The frames that are shown are as they would have been. */
GST_START_TEST(qos_drops_results_and_not_inputs)
{
    g_autoptr(Rig) late = rig_new(HOLDER.description, NULL), timely = rig_new(HOLDER.description, NULL);
    for (int i = 0; i < 10; i++) {
        g_autoptr(Picture) picture = scene_at("GRAY8", 96, 64, i * i % 5, i % 3);
        push_frame(timely, picture, i);
        push_buffer(late, picture, stamped(picture, i));
        if (i == 0)
            gst_harness_push_upstream_event(
                late->harness, gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 5 * FRAME_TIME - 1, 0));
    }
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(late->bus, GST_MESSAGE_QOS);
    fail_unless(message);
    for (int i = 0; i < 5 * HOLDER.results; i++)
        gst_buffer_unref(pull_buffer(timely));
    fail_unless_equals_int(gst_harness_buffers_in_queue(late->harness), (5 - HOLDER.ahead) * HOLDER.results);
    while (gst_harness_buffers_in_queue(late->harness)) {
        g_autoptr(Picture) got = pull_picture(late), want = pull_picture(timely);
        assert_near(got, want, 0, "after late frames");
    }
}
GST_END_TEST

static void count_in_order(GstElement *sink, GstBuffer *buffer, GstPad *pad, GArray *times)
{
    g_array_append_val(times, GST_BUFFER_PTS(buffer));
}

GST_START_TEST(a_seek_plays_every_frame_forwards_or_backwards)
{
    for (int rate = -1; rate <= 1; rate += 2) {
        g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(GstClockTime));
        g_autoptr(GstElement) pipeline =
            pipeline_new("videotestsrc ! video/x-raw,format=GRAY8,width=16,height=8,framerate=25/1 ! %s ! "
                         "fakesink name=sink signal-handoffs=true",
                         HOLDER.description);
        g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
        g_signal_connect(sink, "handoff", G_CALLBACK(count_in_order), times);
        pipeline_preroll(pipeline);
        fail_unless(gst_element_seek(pipeline, rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                                     0, GST_SEEK_TYPE_SET, 10 * FRAME_TIME));
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE,
                                                               GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
        gst_element_set_state(pipeline, GST_STATE_NULL);
        fail_unless_equals_int(GST_MESSAGE_TYPE(end), GST_MESSAGE_EOS);

        const guint count = 10 * HOLDER.results;
        fail_unless_equals_int(times->len, count);
        for (guint i = 0; i < count; i++)
            fail_unless_equals_uint64(g_array_index(times, GstClockTime, rate > 0 ? i : count - 1 - i),
                                      i * FRAME_TIME / HOLDER.results);
    }
}
GST_END_TEST

GST_START_TEST(a_running_stream_allocates_and_builds_nothing)
{
    g_autoptr(Rig) rig = rig_new(HOLDER.description, NULL);
    guint64 allocations = 0, builds = 0;
    for (int i = 0; i < 60; i++) {
        g_autoptr(Picture) picture = scene_at("GRAY8", 96, 64, i % 4, 0);
        push_frame(rig, picture, i);
        while (gst_harness_buffers_in_queue(rig->harness))
            picture_free(pull_picture(rig));
        builds = i == 0 ? device_counter(CLIMG_COUNTER_KERNEL_BUILDS) : builds;
        allocations = i == 20 ? device_counter(CLIMG_COUNTER_ALLOCATIONS) : allocations;
    }
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_KERNEL_BUILDS), builds);
    fail_unless_equals_uint64(device_counter(CLIMG_COUNTER_ALLOCATIONS), allocations);
}
GST_END_TEST

static Suite *history_suite(void)
{
    Suite *suite = suite_create("history");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_table_test(tcase, every_frame_comes_out_before_an_ending, holders);
    tcase_add_table_test(tcase, a_discontinuity_a_gap_buffer_and_a_drain_query_drain_too, holders);
    tcase_add_table_test(tcase, new_caps_drain_but_the_same_caps_do_not, holders);
    tcase_add_table_test(tcase, a_flush_drops_frames_but_not_tags, holders);
    tcase_add_table_test(tcase, events_and_metas_keep_their_frames, holders);
    tcase_add_table_test(tcase, foreign_buffers_are_not_held, holders);
    tcase_add_table_test(tcase, latency_is_reported_and_follows_the_properties, holders);
    tcase_add_table_test(tcase, a_stream_with_no_rate_has_the_latency_of_its_frames, holders);
    tcase_add_table_test(tcase, qos_drops_results_and_not_inputs, holders);
    tcase_add_table_test(tcase, a_seek_plays_every_frame_forwards_or_backwards, holders);
    tcase_add_table_test(tcase, a_running_stream_allocates_and_builds_nothing, holders);
    return suite;
}

GST_CHECK_MAIN(history)
