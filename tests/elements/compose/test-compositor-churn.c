/* clcompositor with inputs that come, go, stall and seek. The fixture finds what it leaks on the device. */
#include "support/driver.h"
#include "support/suite.h"

#define CAMERA "videotestsrc is-live=%d pattern=%s ! video/x-raw,format=%s,width=%d,height=16,framerate=50/1"
#define WALL "clcompositor name=mixer ! video/x-raw,format=GRAY8,width=64,height=16 ! fakesink name=sink"

/* What reaches the sink. */
typedef struct {
    GMutex lock;
    GCond changed;
    int frames;
    int left, right; /* the ends of the last one's top row */
} Seen;

enum {
    BLACK,
    WHITE
};

static int shade_at(GstBuffer *buffer, gsize x)
{
    guint8 sample = 0;
    gst_buffer_extract(buffer, x, &sample, 1);
    return sample < 128 ? BLACK : WHITE;
}

static void see(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer data)
{
    Seen *seen = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&seen->lock);
    seen->left = shade_at(buffer, 0);
    seen->right = shade_at(buffer, 63);
    seen->frames++;
    g_cond_broadcast(&seen->changed);
}

static GstElement *play(Seen *seen, const char *inputs)
{
    *seen = (Seen){0};
    GstElement *pipeline = pipeline_new("%s " WALL, inputs);
    pipeline_watch(pipeline, "sink", see, seen);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    return pipeline;
}

/* Until `count` frames in a row have that right end. */
static void await_right_end(GstElement *pipeline, Seen *seen, int right, int count)
{
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&seen->lock);
    for (int since = seen->frames; seen->frames < since + count;) {
        g_cond_wait_until(&seen->changed, &seen->lock, g_get_monotonic_time() + G_TIME_SPAN_SECOND);
        assert_quiet(bus);
        if (seen->right != right)
            since = seen->frames;
    }
}

static void stop(GstElement *pipeline)
{
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    assert_quiet(bus);
    gst_element_set_state(pipeline, GST_STATE_NULL);
}

/* A white camera over the right half. */
static GstElement *join(GstElement *pipeline, bool is_live, const char *format, int width)
{
    g_autofree char *description = g_strdup_printf(CAMERA " ! queue", is_live, "white", format, width);
    GstElement *camera = gst_parse_bin_from_description(description, TRUE, NULL);
    g_autoptr(GstElement) mixer = gst_bin_get_by_name(GST_BIN(pipeline), "mixer");
    g_autoptr(GstPad) pad = gst_element_request_pad_simple(mixer, "sink_%u");
    g_object_set(pad, "xpos", 32, "width", 32, NULL);
    gst_bin_add(GST_BIN(pipeline), camera);
    fail_unless_equals_int(gst_pad_link(camera->srcpads->data, pad), GST_PAD_LINK_OK);
    gst_element_sync_state_with_parent(camera);
    return camera;
}

static void leave(GstElement *pipeline, GstElement *camera)
{
    g_autoptr(GstPad) pad = gst_pad_get_peer(camera->srcpads->data);
    /* Upstream then stops quietly, where it would complain of a pad that is not linked. */
    gst_pad_set_active(pad, FALSE);
    gst_element_set_state(camera, GST_STATE_NULL);
    gst_element_release_request_pad(GST_PAD_PARENT(pad), pad);
    gst_bin_remove(GST_BIN(pipeline), camera);
}

GST_START_TEST(cameras_join_and_leave)
{
    Seen seen;
    g_autofree char *steady = g_strdup_printf(CAMERA " ! mixer.", __i__, "black", "GRAY8", 64);
    g_autoptr(GstElement) pipeline = play(&seen, steady);
    await_right_end(pipeline, &seen, BLACK, 2);
    for (int turn = 0; turn < (__i__ ? 30 : 6); turn++) {
        GstElement *camera = join(pipeline, __i__, turn % 2 ? "NV12" : "GRAY8", 8 + 6 * turn);
        /* Every third leaves at once, in the middle of its negotiation. */
        if (turn % 3)
            await_right_end(pipeline, &seen, WHITE, 2);
        leave(pipeline, camera);
        await_right_end(pipeline, &seen, BLACK, 2);
    }
    fail_unless(driver_usage().bytes < 2 << 20, "%zu bytes are held", driver_usage().bytes);
    stop(pipeline);
}
GST_END_TEST

static GstPadProbeReturn swallow(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
    return GST_PAD_PROBE_DROP;
}

GST_START_TEST(a_stalled_camera_keeps_its_frame_and_may_come_back_at_another_size)
{
    Seen seen;
    g_autoptr(GstElement) pipeline =
        play(&seen, "videotestsrc is-live=true name=camera pattern=white ! capsfilter name=size "
                    "caps=video/x-raw,format=GRAY8,width=64,height=16,framerate=50/1 ! mixer.");
    await_right_end(pipeline, &seen, WHITE, 2);
    g_autoptr(GstElement) size = gst_bin_get_by_name(GST_BIN(pipeline), "size");
    const gulong stall =
        gst_pad_add_probe(size->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, swallow, NULL, NULL);
    gst_util_set_object_arg(G_OBJECT(size), "caps",
                            "video/x-raw,format=NV12,width=8,height=8,framerate=50/1");
    await_right_end(pipeline, &seen, WHITE, 25);
    gst_pad_remove_probe(size->srcpads->data, stall);
    await_right_end(pipeline, &seen, BLACK, 5);
    fail_unless_equals_int(seen.left, WHITE);
    stop(pipeline);
}
GST_END_TEST

/* As behind a network source that never connects, there is nothing to tell that input's latency. */
GST_START_TEST(a_camera_that_never_starts_holds_nobody_up)
{
    Seen seen;
    g_autofree char *inputs =
        g_strdup_printf("queue ! mixer. " CAMERA " ! mixer.", true, "white", "GRAY8", 64);
    g_autoptr(GstElement) pipeline = play(&seen, inputs);
    await_right_end(pipeline, &seen, WHITE, 10);
    stop(pipeline);
}
GST_END_TEST

GST_START_TEST(seeks_and_restarts)
{
    Seen seen;
    g_autofree char *inputs = g_strdup_printf(CAMERA " ! mixer. " CAMERA " ! queue ! mixer.", false, "white",
                                              "GRAY8", 64, false, "black", "NV12", 8);
    g_autoptr(GstElement) pipeline = play(&seen, inputs);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    g_object_set(sink, "enable-last-sample", TRUE, NULL);
    for (int turn = 0; turn < 40; turn++) {
        await_right_end(pipeline, &seen, WHITE, 1 + turn % 3);
        const GstClockTime target = turn * 37 % 100 * GST_SECOND;
        gst_element_set_state(pipeline, GST_STATE_PAUSED);
        fail_unless(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, (gint64)target));
        gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
        g_autoptr(GstSample) held = NULL;
        g_object_get(sink, "last-sample", &held, NULL);
        fail_unless_equals_uint64(GST_BUFFER_PTS(gst_sample_get_buffer(held)), target);
        fail_unless(shade_at(gst_sample_get_buffer(held), 7) == BLACK &&
                    shade_at(gst_sample_get_buffer(held), 8) == WHITE);
        if (turn % 4 == 0)
            gst_element_set_state(pipeline, turn % 8 ? GST_STATE_READY : GST_STATE_NULL);
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
    }
    await_right_end(pipeline, &seen, WHITE, 1);
    stop(pipeline);
}
GST_END_TEST

GST_START_TEST(streams_that_end_with_no_frame_end_the_output)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=0 ! mixer. videotestsrc num-buffers=0 ! " WALL);
    pipeline_run(pipeline);
}
GST_END_TEST

static gsize bytes_for(int count)
{
    g_autoptr(GString) inputs = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(inputs, CAMERA " ! mixer. ", false, "white", "GRAY8", 4096);
    Seen seen;
    g_autoptr(GstElement) pipeline = play(&seen, inputs->str);
    await_right_end(pipeline, &seen, WHITE, 30);
    const gsize bytes = driver_usage().bytes;
    stop(pipeline);
    return bytes;
}

GST_START_TEST(memory_grows_no_faster_than_the_inputs)
{
    const gsize few = bytes_for(4), many = bytes_for(64);
    fail_unless(many <= 16 * few, "%zu bytes for 4 inputs, and %zu for 64", few, many);
}
GST_END_TEST

static Suite *compositor_churn_suite(void)
{
    Suite *suite = suite_create("compositor-churn");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_loop_test(tcase, cameras_join_and_leave, 0, 2);
    tcase_add_test(tcase, a_stalled_camera_keeps_its_frame_and_may_come_back_at_another_size);
    tcase_add_test(tcase, a_camera_that_never_starts_holds_nobody_up);
    tcase_add_test(tcase, seeks_and_restarts);
    tcase_add_test(tcase, streams_that_end_with_no_frame_end_the_output);
    tcase_add_test(tcase, memory_grows_no_faster_than_the_inputs);
    return suite;
}

GST_CHECK_MAIN(compositor_churn)
