/* gstreamer-climg-1.0, as an application uses it. */
#define CL_TARGET_OPENCL_VERSION 120
#include "support/suite.h"
#include <climg/opencl.h>
#include <gst/climg/climg.h>

#define GRAY "video/x-raw,format=GRAY8,width=64,height=48,framerate=30/1"

static ClimgDevice *device_of_our_own(void)
{
    g_autoptr(ClimgDevice) usual = climg_device_open(NULL, NULL);
    cl_device_id id = climg_device_cl_id(usual);
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    ClimgDevice *device = climg_device_from_cl(context, id, NULL);
    fail_unless(device && device != usual);
    clReleaseContext(context);
    return device;
}

static GstSample *pull(GstElement *pipeline)
{
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "out");
    GstSample *sample = NULL;
    g_signal_emit_by_name(sink, "pull-sample", &sample);
    fail_unless(sample);
    return sample;
}

static GstSample *first_sample(GstElement *pipeline)
{
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    GstSample *sample = pull(pipeline);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    return sample;
}

static ClimgDevice *device_of(GstSample *sample)
{
    return gst_climg_memory_device(gst_buffer_peek_memory(gst_sample_get_buffer(sample), 0));
}

static void give_context(GstBus *bus, GstMessage *message, gpointer context)
{
    gst_element_set_context(GST_ELEMENT(GST_MESSAGE_SRC(message)), context);
}

/* Bit 0 of the index sets $CLIMG_DEVICE, and bit 1 waits to be asked. */
GST_START_TEST(a_pipeline_works_on_the_applications_device)
{
    g_autoptr(ClimgDevice) device = device_of_our_own();
    g_setenv("CLIMG_DEVICE", __i__ & 1 ? climg_device_name(device) : "", TRUE);
    g_autoptr(GstContext) context = gst_climg_context_new(device, true);
    g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc ! " GRAY " ! clupload ! appsink name=out");
    if (__i__ & 2) {
        gst_bus_enable_sync_message_emission(GST_ELEMENT_BUS(pipeline));
        g_signal_connect(GST_ELEMENT_BUS(pipeline), "sync-message::need-context", G_CALLBACK(give_context),
                         context);
    } else {
        gst_element_set_context(pipeline, context);
    }
    for (int run = 0; run < 2; run++) {
        g_autoptr(GstSample) sample = first_sample(pipeline);
        fail_unless(device_of(sample) == device);
    }
}
GST_END_TEST

GST_START_TEST(the_device_property_comes_first)
{
    g_autoptr(ClimgDevice) device = device_of_our_own();
    g_setenv("CLIMG_DEVICE", "", TRUE);
    g_autoptr(GstContext) context = gst_climg_context_new(device, true);
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc ! " GRAY " ! clupload device=0 ! appsink name=out");
    gst_element_set_context(pipeline, context);
    g_autoptr(GstSample) sample = first_sample(pipeline);
    fail_unless(device_of(sample) && device_of(sample) != device);
}
GST_END_TEST

GST_START_TEST(a_pipeline_shares_its_device)
{
    g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc ! " GRAY " ! clupload ! appsink name=out");
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    g_autoptr(GstSample) sample = pull(pipeline);
    g_autoptr(GstContext) context = gst_element_get_context(pipeline, GST_CLIMG_CONTEXT_TYPE);
    g_autoptr(ClimgDevice) device = gst_climg_context_device(context);
    fail_unless(device && device == device_of(sample));
    gst_element_set_state(pipeline, GST_STATE_NULL);
}
GST_END_TEST

static void push_flat(GstElement *pipeline, ClimgDevice *device, int level)
{
    g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "in");
    g_autoptr(GstCaps) caps = gst_caps_from_string(GRAY);
    ClimgFrame frame;
    g_autoptr(GstSample) sample = gst_climg_sample_new(device, caps, &frame, NULL);
    fail_unless(sample && gst_buffer_is_writable(gst_sample_get_buffer(sample)));
    fail_unless(climg_set(&frame.planes[0], (double[4]){level}, NULL));
    GstFlowReturn flow;
    g_signal_emit_by_name(source, "push-sample", sample, &flow);
}

/* Each sample is released while its read may still be queued, and its memory is soon written again. */
GST_START_TEST(frames_go_in_and_out_in_order_with_no_transfer)
{
    enum {
        FRAMES = 200
    };
    g_autoptr(ClimgDevice) device = device_of_our_own();
    g_autoptr(GstContext) context = gst_climg_context_new(device, true);
    g_autoptr(GstElement) pipeline =
        pipeline_new("appsrc name=in ! clblur ! queue ! appsink name=out sync=false");
    gst_element_set_context(pipeline, context);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    cl_command_queue queue =
        clCreateCommandQueue(climg_device_cl_context(device), climg_device_cl_id(device), 0, NULL);

    guint8 levels[FRAMES];
    for (int i = 0; i < FRAMES; i++) {
        push_flat(pipeline, device, i);
        g_autoptr(GstSample) sample = pull(pipeline);
        ClimgFrame frame;
        fail_unless(gst_climg_sample_frame(sample, &frame, NULL));
        const ClimgImage *gray = &frame.planes[0];
        cl_mem memory = climg_buffer_begin_cl(gray->buffer, CLIMG_ACCESS_READ, queue, NULL);
        const size_t last = gray->offset + (size_t)47 * gray->stride + 63;
        fail_if(clEnqueueReadBuffer(queue, memory, CL_FALSE, last, 1, &levels[i], 0, NULL, NULL));
        fail_unless(climg_buffer_end_cl(gray->buffer, CLIMG_ACCESS_READ, queue, NULL));
    }
    clFinish(queue);
    clReleaseCommandQueue(queue);
    gst_element_set_state(pipeline, GST_STATE_NULL);

    for (int i = 0; i < FRAMES; i++)
        fail_unless_equals_int(levels[i], i);
    fail_unless_equals_uint64(climg_device_counter(device, CLIMG_COUNTER_UPLOADS), 0);
    fail_unless_equals_uint64(climg_device_counter(device, CLIMG_COUNTER_DOWNLOADS), 0);
    fail_unless(climg_device_counter(device, CLIMG_COUNTER_ALLOCATIONS) < FRAMES / 2);
}
GST_END_TEST

static int last_level(GstSample *sample)
{
    guint8 level = 0;
    gst_buffer_extract(gst_sample_get_buffer(sample), 64 * 48 - 1, &level, 1);
    return level;
}

GST_START_TEST(the_pipeline_waits_for_the_applications_write)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_autoptr(GstElement) pipeline = pipeline_new("appsrc name=in ! clblur ! appsink name=out sync=false");
    g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "in");
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    push_flat(pipeline, device, 1);
    g_autoptr(GstSample) warm_up = pull(pipeline);
    fail_unless_equals_int(last_level(warm_up), 1);

    g_autoptr(GstCaps) caps = gst_caps_from_string(GRAY);
    ClimgFrame frame;
    g_autoptr(GstSample) sample = gst_climg_sample_new(device, caps, &frame, NULL);
    ClimgBuffer *bytes = frame.planes[0].buffer;
    cl_context context = climg_device_cl_context(device);
    cl_command_queue queue = clCreateCommandQueue(context, climg_device_cl_id(device), 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_mem memory = climg_buffer_begin_cl(bytes, CLIMG_ACCESS_WRITE, queue, NULL);
    fail_if(clEnqueueFillBuffer(queue, memory, &(guint8){200}, 1, 0, (size_t)64 * 48, 1, &gate, NULL));
    fail_unless(climg_buffer_end_cl(bytes, CLIMG_ACCESS_WRITE, queue, NULL));
    GstFlowReturn flow;
    g_signal_emit_by_name(source, "push-sample", sample, &flow);
    /* Time enough for a blur that did not wait to read the unwritten frame. */
    g_usleep(200 * G_TIME_SPAN_MILLISECOND);
    clSetUserEventStatus(gate, CL_COMPLETE);

    g_autoptr(GstSample) result = pull(pipeline);
    fail_unless_equals_int(last_level(result), 200);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    clReleaseEvent(gate);
    clReleaseCommandQueue(queue);
}
GST_END_TEST

GST_START_TEST(devices_are_listed_by_index)
{
    g_auto(GStrv) names = climg_device_list();
    fail_unless(names[0]);
    for (int i = 0; names[i]; i++) {
        g_autofree char *index = g_strdup_printf("%d", i);
        g_autoptr(ClimgDevice) device = climg_device_open(index, NULL);
        fail_unless_equals_string(climg_device_name(device), names[i]);
    }
}
GST_END_TEST

GST_START_TEST(a_pool_of_the_applications_own_holds_device_frames)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_autoptr(GstAllocator) allocator = gst_climg_allocator_new(device);
    g_autoptr(GstCaps) caps = gst_caps_from_string(GRAY);
    g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps, 64 * 48, 0, 0);
    gst_buffer_pool_config_set_allocator(config, allocator, NULL);
    fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));

    g_autoptr(GstBuffer) buffer = NULL;
    fail_unless(gst_buffer_pool_acquire_buffer(pool, &buffer, NULL) == GST_FLOW_OK);
    gst_buffer_memset(buffer, 0, 77, gst_buffer_get_size(buffer));
    g_autoptr(GstSample) sample = gst_sample_new(buffer, caps, NULL, NULL);
    ClimgFrame frame;
    guint8 pixels[48][64];
    fail_unless(device_of(sample) == device && gst_climg_sample_frame(sample, &frame, NULL));
    fail_unless(climg_image_read(&frame.planes[0], pixels, 64, NULL));
    fail_unless_equals_int(pixels[47][63], 77);
    gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

GST_START_TEST(a_frame_has_its_planes_and_colorimetry)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc pattern=red ! video/x-raw,format=NV12,width=5,height=3,colorimetry=bt709,"
                     "chroma-site=mpeg2 ! clupload ! appsink name=out");
    g_autoptr(GstSample) sample = first_sample(pipeline);
    ClimgFrame frame;
    fail_unless(gst_climg_sample_frame(sample, &frame, NULL));
    fail_unless(frame.layout == CLIMG_LAYOUT_NV12 && frame.matrix == CLIMG_YUV_BT709 &&
                frame.range == CLIMG_RANGE_LIMITED && frame.site == CLIMG_SITE_LEFT);
    guint8 chroma[2][6];
    fail_unless(frame.planes[1].width == 3 && frame.planes[1].height == 2);
    fail_unless(climg_image_read(&frame.planes[1], chroma, 6, NULL));
    fail_unless(chroma[1][4] == 102 && chroma[1][5] == 240);
}
GST_END_TEST

static void assert_error(GError **error, const char *word)
{
    fail_unless(*error && strstr((*error)->message, word), "no error about %s", word);
    g_clear_error(error);
}

GST_START_TEST(unusable_samples_and_caps_are_explained)
{
    static const char *const cases[][2] = {
        {"audio/x-raw", "video/x-raw"},
        {"video/x-raw,format=GRAY8,width=[1,9],height=4", "fixed"},
        {"video/x-raw,format=RGB16,width=4,height=4", "format"},
        {"video/x-raw,format=GRAY8,width=65536,height=4", "65535"},
    };
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    GError *error = NULL;
    ClimgFrame frame;
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GstCaps) caps = gst_caps_from_string(cases[i][0]);
        fail_if(gst_climg_sample_new(device, caps, &frame, &error));
        assert_error(&error, cases[i][1]);
    }

    g_autoptr(GstElement) pipeline = pipeline_new("videotestsrc ! " GRAY " ! appsink name=out");
    g_autoptr(GstSample) sample = first_sample(pipeline);
    fail_if(gst_climg_sample_frame(sample, &frame, &error));
    assert_error(&error, "clupload");
}
GST_END_TEST

GST_START_TEST(a_map_from_memory_is_copied_and_may_be_replaced)
{
    g_autoptr(Picture) input = picture_rows("GRAY8", 1, VALUES(10, 20, 40));
    g_autoptr(Rig) rig = rig_new("clremap", NULL);
    float positions[] = {2, 0, 0.5F, 0};
    fail_unless(gst_climg_remap_set_map(rig->element, positions, 2, 1, NULL));
    positions[0] = 1;
    g_autoptr(Picture) first = rig_process(rig, input);
    assert_rows(first, 0, VALUES(40, 15));
    fail_unless(gst_climg_remap_set_map(rig->element, positions, 1, 1, NULL));
    g_autoptr(Picture) second = rig_process(rig, input);
    assert_rows(second, 0, VALUES(20));

    GError *error = NULL;
    g_autoptr(Rig) other = rig_new("clblur", NULL);
    fail_if(gst_climg_remap_set_map(other->element, positions, 1, 1, &error));
    assert_error(&error, "clremap");
    fail_if(gst_climg_remap_set_map(rig->element, positions, 65535, 65535, &error));
    assert_error(&error, "2 GiB");
}
GST_END_TEST

static Suite *application_suite(void)
{
    Suite *suite = suite_create("application");
    TCase *tcase = suite_add_case(suite, "general");
    tcase_add_loop_test(tcase, a_pipeline_works_on_the_applications_device, 0, 4);
    tcase_add_test(tcase, the_device_property_comes_first);
    tcase_add_test(tcase, a_pipeline_shares_its_device);
    tcase_add_test(tcase, frames_go_in_and_out_in_order_with_no_transfer);
    tcase_add_test(tcase, the_pipeline_waits_for_the_applications_write);
    tcase_add_test(tcase, devices_are_listed_by_index);
    tcase_add_test(tcase, a_pool_of_the_applications_own_holds_device_frames);
    tcase_add_test(tcase, a_frame_has_its_planes_and_colorimetry);
    tcase_add_test(tcase, unusable_samples_and_caps_are_explained);
    tcase_add_test(tcase, a_map_from_memory_is_copied_and_may_be_replaced);
    return suite;
}

GST_CHECK_MAIN(application)
