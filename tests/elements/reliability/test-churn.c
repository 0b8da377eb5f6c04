/* Streams that never settle. */
#define CL_TARGET_OPENCL_VERSION 120
#include "endurance.h"
#include "numbers.h"
#include "support/driver.h"
#include <climg/opencl.h>
#include <gst/climg/context.h>

#define SOURCE "videotestsrc name=source ! " NUMBERED_CAPS
#define QUEUE "queue max-size-buffers=3"
#define CHAIN "clblur name=blur ! " QUEUE " ! clwarpaffine name=warp angle=30 border=replicate ! clpyrdown"

static GstElement *numbered_pipeline(const char *description, Tally *tally)
{
    GstElement *pipeline = pipeline_new("%s ! fakesink name=sink", description);
    number_frames(pipeline, "source");
    tally_frames(pipeline, "sink", tally);
    return pipeline;
}

static void stop_quietly(GstElement *pipeline, GstState state)
{
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    assert_quiet(bus);
    fail_if(gst_element_set_state(pipeline, state) == GST_STATE_CHANGE_FAILURE);
    /* Stopped while it negotiates, a source may post an error, with GStreamer's own filters too. */
    if (state == GST_STATE_READY)
        for (GstMessage *message; (message = gst_bus_pop(bus));) {
            fail_if(GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR &&
                    !g_str_equal(GST_MESSAGE_SRC_NAME(message), "source"));
            gst_message_unref(message);
        }
}

/* Stops come at every moment of a start: before the caps, in the preroll, and with frames in flight. */
GST_START_TEST(starts_and_stops)
{
    Tally tally;
    g_autoptr(GstElement) pipeline = numbered_pipeline(SOURCE " ! " CHAIN, &tally);
    for (int cycle = 0; cycle < short_or_long(100, 1000); cycle++) {
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        await_frames(pipeline, &tally, cycle % 3);
        g_usleep(cycle % 7 * 100);
        stop_quietly(pipeline, cycle % 2 ? GST_STATE_NULL : GST_STATE_READY);
    }
}
GST_END_TEST

/* Unlike buffers and events, queries reach an element that has stopped, as they do while a pipeline stops. */
GST_START_TEST(a_stopped_element_offers_no_pool)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc num-buffers=1 ! " NUMBERED_CAPS " ! clstats name=stats ! fakesink");
    pipeline_run(pipeline);
    g_autoptr(GstElement) stats = gst_bin_get_by_name(GST_BIN(pipeline), "stats");
    g_autoptr(GstCaps) caps = gst_caps_from_string(NUMBERED_CAPS);
    g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
    gst_pad_query(stats->sinkpads->data, query);
    fail_unless_equals_int(gst_query_get_n_allocation_pools(query), 0);
}
GST_END_TEST

GST_START_TEST(changes_of_size_and_format)
{
    static const char *const formats[] = {"GRAY8", "NV12", "RGBA", "I420"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Rig) rig = rig_new("clflip video-direction=90r ! " QUEUE " ! clflip video-direction=90l", NULL);
    for (int change = 0; change < short_or_long(200, 1000); change++) {
        const char *format = formats[g_rand_int_range(random, 0, G_N_ELEMENTS(formats))];
        g_autofree char *centred = g_strconcat(format, ",chroma-site=jpeg", NULL);
        const int width = 2 * g_rand_int_range(random, 1, 60), height = 2 * g_rand_int_range(random, 1, 40);
        g_autoptr(Picture) input = picture_noise(centred, width, height);
        g_autoptr(Picture) got = rig_process(rig, input);
        assert_near(got, input, 0, "after new caps");
    }
    assert_quiet(rig->bus);
    const DriverUsage usage = driver_usage();
    fail_unless(usage.bytes < 4 << 20, "%zu bytes are held", usage.bytes);
}
GST_END_TEST

GST_START_TEST(flushing_seeks)
{
    Tally tally;
    g_autoptr(GstElement) pipeline = numbered_pipeline(SOURCE ",framerate=1/1 ! " CHAIN, &tally);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    g_object_set(sink, "enable-last-sample", TRUE, NULL);
    pipeline_preroll(pipeline);
    for (int seek = 0; seek < short_or_long(50, 1000); seek++) {
        const int target = seek * 37 % 1000;
        gst_element_set_state(pipeline, GST_STATE_PLAYING);
        fail_unless(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
        await_frames(pipeline, &tally, seek % 3);

        stop_quietly(pipeline, GST_STATE_PAUSED);
        fail_unless(
            gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, target * GST_SECOND));
        gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
        g_autoptr(GstSample) held = NULL;
        g_object_get(sink, "last-sample", &held, NULL);
        fail_unless_equals_int(check_numbered_frame(gst_sample_get_buffer(held), gst_sample_get_caps(held)),
                               target);
    }
    stop_quietly(pipeline, GST_STATE_NULL);
}
GST_END_TEST

/* Called with the stream held up, on the thread of the queue before the filter. */
static GstPadProbeReturn replace_filter(GstPad *pad, GstPadProbeInfo *info, gpointer pipeline)
{
    static const char *const filters[] = {"clblur", "identity", "clpyrdown", "clupload", "cldownload"};
    if (GST_BUFFER_OFFSET(info->data) % 3 != 2)
        return GST_PAD_PROBE_OK;
    g_autoptr(GstElement) old = gst_bin_get_by_name(pipeline, "filter");
    gst_element_set_state(old, GST_STATE_NULL);
    gst_bin_remove(pipeline, old);

    const char *name = filters[GST_BUFFER_OFFSET(info->data) % G_N_ELEMENTS(filters)];
    GstElement *filter = gst_element_factory_make(name, "filter");
    g_autoptr(GstElement) next = gst_bin_get_by_name(pipeline, "next");
    gst_bin_add(pipeline, filter);
    fail_unless(gst_element_link_many(GST_PAD_PARENT(pad), filter, next, NULL));
    fail_unless(gst_element_sync_state_with_parent(filter));
    return GST_PAD_PROBE_OK;
}

GST_START_TEST(relinking_while_playing)
{
    Tally tally;
    g_autoptr(GstElement) pipeline = numbered_pipeline(
        SOURCE " ! clblur ! " QUEUE " name=before ! identity name=filter ! " QUEUE " name=next ! clblur",
        &tally);
    g_autoptr(GstElement) before = gst_bin_get_by_name(GST_BIN(pipeline), "before");
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    await_frames(pipeline, &tally, 1);
    g_autoptr(GstPad) pad = gst_element_get_static_pad(before, "src");
    const gulong probe = gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, replace_filter, pipeline, NULL);
    await_frames(pipeline, &tally, short_or_long(150, 3000));
    gst_pad_remove_probe(pad, probe);
    await_frames(pipeline, &tally, 10);
    stop_quietly(pipeline, GST_STATE_NULL);
    fail_unless_equals_int(tally.gaps, 0);
}
GST_END_TEST

/* The pyramid changes the size of frames, and with no levels passes them through. */
GST_START_TEST(settings_from_another_thread)
{
    Tally tally;
    g_autoptr(GstElement) pipeline = numbered_pipeline(SOURCE " ! " CHAIN " name=pyramid", &tally);
    g_autoptr(GstElement) blur = gst_bin_get_by_name(GST_BIN(pipeline), "blur");
    g_autoptr(GstElement) warp = gst_bin_get_by_name(GST_BIN(pipeline), "warp");
    g_autoptr(GstElement) pyramid = gst_bin_get_by_name(GST_BIN(pipeline), "pyramid");
    g_autoptr(GstBus) bus = gst_element_get_bus(pipeline);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    await_frames(pipeline, &tally, 1);
    for (int step = 0; g_atomic_int_get(&tally.frames) < short_or_long(500, 20000); step++) {
        g_object_set(blur, "kernel-width", step % 5 ? 3 : 1, NULL);
        /* A frame that saw only the first of these would find its matrix singular. */
        g_object_set(warp, "scale", 0.0, "angle", step % 4 * 30.0, "scale", 1.0, NULL);
        g_object_set(pyramid, "levels", step / 3 % 3, NULL);
        assert_quiet(bus);
        g_usleep(50);
    }
    stop_quietly(pipeline, GST_STATE_NULL);
    fail_unless_equals_int(tally.gaps, 0);
}
GST_END_TEST

static void keep_frame(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer samples)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    g_ptr_array_add(samples, gst_sample_new(buffer, caps, NULL, NULL));
}

/* Nothing else holds the device here, and no frame has been read when the pipeline goes. */
GST_START_TEST(frames_outlive_their_pipeline)
{
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)gst_sample_unref);
    GstElement *pipeline = pipeline_new("videotestsrc name=source num-buffers=50 ! " NUMBERED_CAPS
                                        " ! clblur ! fakesink name=sink");
    number_frames(pipeline, "source");
    pipeline_watch(pipeline, "sink", keep_frame, samples);
    pipeline_run(pipeline);
    gst_object_unref(pipeline);

    fail_unless_equals_int(samples->len, 50);
    for (guint i = 0; i < samples->len; i++) {
        GstSample *sample = samples->pdata[i];
        fail_unless_equals_int(
            check_numbered_frame(gst_sample_get_buffer(sample), gst_sample_get_caps(sample)), i);
    }
}
GST_END_TEST

typedef struct {
    GstElement *pipeline;
    GThread *thread;
    Tally tally;
} Stream;

static gpointer run_stream(gpointer pipeline)
{
    pipeline_run(pipeline);
    return NULL;
}

/* They all open the device, and ask for their kernels, at the same moment. */
GST_START_TEST(sixty_four_streams_at_once)
{
    const int frames = short_or_long(20, 500);
    g_autofree char *description =
        g_strdup_printf("videotestsrc name=source num-buffers=%d ! " NUMBERED_CAPS " ! " CHAIN, frames);
    Stream streams[64];
    for (gsize i = 0; i < G_N_ELEMENTS(streams); i++)
        streams[i].pipeline = numbered_pipeline(description, &streams[i].tally);
    for (gsize i = 0; i < G_N_ELEMENTS(streams); i++)
        streams[i].thread = g_thread_new("stream", run_stream, streams[i].pipeline);
    for (gsize i = 0; i < G_N_ELEMENTS(streams); i++) {
        g_thread_join(streams[i].thread);
        fail_unless(streams[i].tally.frames == frames && streams[i].tally.gaps == 0);
        gst_object_unref(streams[i].pipeline);
    }
}
GST_END_TEST

/* PoCL can be two devices. Where there is still only one, a second context stands in. */
GST_START_TEST(two_devices_in_one_pipeline)
{
    g_setenv("POCL_DEVICES", "pthread pthread", TRUE);
    g_autoptr(ClimgDevice) first = climg_device_open("0", NULL), second = climg_device_open("1", NULL);
    fail_unless(first);
    Tally tally;
    g_autofree char *description = g_strdup_printf(
        "videotestsrc name=source num-buffers=200 ! " NUMBERED_CAPS " ! clblur device=0 ! " QUEUE
        " ! clblur name=other device=\"%s\" ! " QUEUE " ! clblur device=0",
        second ? "1" : "");
    g_autoptr(GstElement) pipeline = numbered_pipeline(description, &tally);
    if (!second) {
        second = climg_device_from_cl(NULL, climg_device_cl_id(first), NULL);
        g_autoptr(GstContext) context = gst_climg_context_new(second, true);
        g_autoptr(GstElement) other = gst_bin_get_by_name(GST_BIN(pipeline), "other");
        gst_element_set_context(other, context);
    }
    pipeline_run(pipeline);
    fail_unless(tally.frames == 200 && tally.gaps == 0);
    fail_unless(climg_device_counter(first, CLIMG_COUNTER_KERNEL_BUILDS) > 0);
    fail_unless(climg_device_counter(second, CLIMG_COUNTER_KERNEL_BUILDS) > 0);
}
GST_END_TEST

static Suite *churn_suite(void)
{
    Suite *suite = suite_create("churn");
    TCase *held = suite_add_case(suite, "device-held");
    tcase_add_test(held, starts_and_stops);
    tcase_add_test(held, a_stopped_element_offers_no_pool);
    tcase_add_test(held, changes_of_size_and_format);
    tcase_add_test(held, flushing_seeks);
    tcase_add_test(held, relinking_while_playing);
    tcase_add_test(held, settings_from_another_thread);

    TCase *closed = suite_add_deviceless_case(suite, "device-closed");
    tcase_add_test(closed, frames_outlive_their_pipeline);
    tcase_add_test(closed, sixty_four_streams_at_once);
    tcase_add_test(closed, two_devices_in_one_pipeline);
    return suite;
}

GST_CHECK_MAIN(churn)
