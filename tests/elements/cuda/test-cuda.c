/* CUDA memory in the library and the elements, with GStreamer's own CUDA library over a stand-in driver. */
#include "stand-in.h"
#include "support/filters.h"
#include <dlfcn.h>
#include <gst/climg/memory.h>

#define IN_CUDA "capsfilter caps=\"video/x-raw(memory:CUDAMemory)\""
#define IN_PLAIN "capsfilter caps=video/x-raw"
/* Stands for a decoder: its frames are in a pool of CUDA memory, which it rewrites. */
#define PRODUCER "clupload ! " IN_CUDA
#define FLIP "clflip video-direction=180"

enum {
    WIDTH = 37,
    HEIGHT = 11,
    STRIDE = 50,
};

static bool is_cuda(GstBuffer *buffer)
{
    return gst_memory_is_type(gst_buffer_peek_memory(buffer, 0), "gst.cuda.memory");
}

static bool names_cuda(const GstCaps *caps)
{
    g_autofree char *text = gst_caps_to_string(caps);
    return strstr(text, "CUDAMemory");
}

static void assert_error(bool succeeded, GError **error, const char *words)
{
    fail_if(succeeded);
    fail_unless(strstr((*error)->message, words), "%s", (*error)->message);
    g_clear_error(error);
}

GST_START_TEST(each_side_sees_what_the_other_wrote)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_autoptr(ClimgBuffer) buffer = climg_buffer_new(device, 1000, NULL);
    guint8 *first_address = NULL;
    for (int round = 0; round < 3; round++) {
        memset(climg_buffer_map(buffer, CLIMG_ACCESS_WRITE, NULL), round + 1, 1000);
        climg_buffer_unmap(buffer);
        guint8 *address = climg_buffer_begin_cuda(buffer, CLIMG_ACCESS_WRITE, NULL);
        fail_unless(address && address[0] == round + 1 && address[999] == round + 1);
        first_address = first_address ? first_address : address;
        fail_unless(address == first_address);
        address[500] = 99;
        fail_unless(climg_buffer_end_cuda(buffer, CLIMG_ACCESS_WRITE, CLIMG_CUDA_ALL_STREAMS, NULL));

        const guint8 *bytes = climg_buffer_map(buffer, CLIMG_ACCESS_READ, NULL);
        fail_unless(bytes[499] == round + 1 && bytes[500] == 99);
        climg_buffer_unmap(buffer);
    }
}
GST_END_TEST

/* Seeded writes to rectangles by the host, by kernels and by CUDA, against the same in an array. */
GST_START_TEST(writes_from_everywhere_keep_their_order)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(16);
    g_auto(ClimgImage) image = {0}, other = {0};
    fail_unless(climg_image_alloc(&image, device, WIDTH, HEIGHT, CLIMG_DEPTH_8U, 1, NULL) &&
                climg_image_alloc(&other, device, WIDTH, HEIGHT, CLIMG_DEPTH_8U, 1, NULL));
    guint8 want[HEIGHT][STRIDE] = {0}, noise[HEIGHT][STRIDE];
    fail_unless(climg_image_write(&image, want, STRIDE, NULL));
    for (int step = 0; step < 100; step++) {
        const int x = g_rand_int_range(random, 0, WIDTH), width = g_rand_int_range(random, 1, WIDTH - x + 1),
                  y = g_rand_int_range(random, 0, HEIGHT),
                  height = g_rand_int_range(random, 1, HEIGHT - y + 1);
        for (gsize i = 0; i < sizeof noise; i++)
            noise[i / STRIDE][i % STRIDE] = g_rand_int(random);
        for (int row = 0; row < height; row++)
            memcpy(&want[y + row][x], noise[row], width);
        ClimgImage part, spare;
        fail_unless(climg_image_crop(&image, &part, x, y, width, height, NULL) &&
                    climg_image_crop(&other, &spare, x, y, width, height, NULL));
        const ClimgImage *target = g_rand_boolean(random) ? &part : &spare;
        fail_unless(g_rand_boolean(random) ? climg_image_write_cuda(target, noise, STRIDE, NULL, NULL)
                                           : climg_image_write(target, noise, STRIDE, NULL));
        fail_unless(target == &part || climg_copy(&spare, &part, NULL));

        guint8 got[HEIGHT][STRIDE] = {0};
        fail_unless(g_rand_boolean(random) ? climg_image_read_cuda(&image, got, STRIDE, NULL, NULL)
                                           : climg_image_read(&image, got, STRIDE, NULL));
        fail_unless(memcmp(got, want, sizeof got) == 0, "step %d", step);
    }
}
GST_END_TEST

GST_START_TEST(mistakes_are_named)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_auto(ClimgImage) image = {0};
    GError *error = NULL;
    guint8 pixels[HEIGHT][STRIDE];
    fail_unless(climg_image_alloc(&image, device, WIDTH, HEIGHT, CLIMG_DEPTH_8U, 1, NULL));
    assert_error(climg_image_write_cuda(&image, pixels[HEIGHT - 1], -STRIDE, NULL, &error), &error,
                 "negative");
    assert_error(climg_image_read_cuda(&image, pixels, WIDTH - 1, NULL, &error), &error, "less than a row");
    fail_unless(climg_image_read_cuda(&image, pixels, STRIDE, NULL, NULL));
    fail_unless(climg_buffer_map(image.buffer, CLIMG_ACCESS_READ, NULL));
    fail_unless(climg_buffer_begin_cuda(image.buffer, CLIMG_ACCESS_READ, NULL));
    assert_error(climg_buffer_begin_cuda(image.buffer, CLIMG_ACCESS_WRITE, &error), &error, "mapped");
}
GST_END_TEST

static const struct {
    const char *failing, *words;
} obstacles[] = {
    {NULL, "not one of CUDA's"},
    {"cuInit", "start CUDA"},
    {"cuMemCreate", "allocate"},
    {"cuMemMap", "allocate"},
    {"cuMemExportToShareableHandle", "allocate"},
    {"clCreateBufferWithProperties", "import"},
};

GST_START_TEST(a_device_that_cannot_share_has_plain_caps)
{
    cuda_stand_in.failing = obstacles[__i__].failing;
    cuda_stand_in.is_other_gpu = !cuda_stand_in.failing;
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    GError *error = NULL;
    assert_error(climg_device_cuda_index(device, &(int){0}, &error), &error, obstacles[__i__].words);
    fail_unless_equals_int(cuda_stand_in.shared_blocks, 0);

    g_autoptr(Rig) rig = rig_new(FLIP, NULL);
    g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(rig->harness->srcpad, NULL),
                       given = gst_pad_peer_query_caps(rig->harness->sinkpad, NULL);
    fail_if(names_cuda(taken) || names_cuda(given));
}
GST_END_TEST

static const char *const formats[] = {"NV12", "I420", "RGB",  "BGRx",     "P010_10LE",
                                      "YUY2", "GBR",  "Y42B", "Y444_16LE"};

GST_START_TEST(frames_cross_in_both_directions_on_the_device)
{
    g_autoptr(Rig) rig = rig_new(PRODUCER " ! " FLIP " ! " IN_CUDA " ! " FLIP, NULL);
    /* More frames than a pool has, and then other sizes. */
    for (int i = 0; i < 12; i++) {
        g_autoptr(Picture) input = picture_noise(formats[__i__], i < 10 ? 34 : 6 * i, i < 11 ? 18 : 6);
        *picture_at(input, 0, i, 0) ^= 1;
        g_autoptr(Picture) output = rig_process(rig, input);
        assert_near(output, input, 0, formats[__i__]);
    }
    assert_quiet(rig->bus);
    fail_unless_equals_int(cuda_stand_in.host_copies, 0);
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_UPLOADS), 12);
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_DOWNLOADS), 12);
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 24, 0)
/* A frame as a decoder of this version makes it, with a stream of its own. */
static GstBuffer *buffer_with_a_stream(GstCaps *caps)
{
    void *library = dlopen("libgstcuda-1.0.so.0", RTLD_NOW);
    GstObject *(*new_context)(guint) = dlsym(library, "gst_cuda_context_new");
    GstMiniObject *(*new_stream)(GstObject *) = dlsym(library, "gst_cuda_stream_new");
    GstBufferPool *(*new_pool)(GstObject *) = dlsym(library, "gst_cuda_buffer_pool_new");
    void (*set_stream)(GstStructure *, GstMiniObject *) =
        dlsym(library, "gst_buffer_pool_config_set_cuda_stream");

    g_autoptr(GstObject) context = new_context(0);
    g_autoptr(GstBufferPool) pool = new_pool(context);
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps, 0, 0, 0);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    GstMiniObject *stream = new_stream(context);
    set_stream(config, stream);
    gst_mini_object_unref(stream);
    GstBuffer *buffer = NULL;
    fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE) &&
                gst_buffer_pool_acquire_buffer(pool, &buffer, NULL) == GST_FLOW_OK);
    return buffer;
}

/* On any other stream, the copy could overtake the decoder's work. */
GST_START_TEST(a_frame_is_copied_on_the_stream_that_it_names)
{
    g_autoptr(Rig) rig = rig_new(FLIP, NULL);
    g_autoptr(GstCaps) caps = gst_caps_make_writable(picture_caps("RGBA", WIDTH, HEIGHT));
    gst_caps_set_features_simple(caps, gst_caps_features_from_string("memory:CUDAMemory"));
    fail_unless(gst_pad_peer_query_accept_caps(rig->harness->srcpad, caps));
    gst_buffer_unref(rig_transform(rig, caps, buffer_with_a_stream(caps)));
    fail_unless_equals_int(cuda_stand_in.device_copies, 1);
    fail_unless_equals_int(cuda_stand_in.copies_on_newest_stream, 1);
}
GST_END_TEST
#endif

/* What lies downstream of a CUDA producer, and whether its frames must end in CUDA memory. */
static const struct {
    const char *description;
    bool ends_in_cuda;
} endings[] = {
    {"clflip video-direction=identity", false},
    {"clflip video-direction=identity ! " IN_CUDA, true},
    {"clupload", false},
    {"videoconvert ! clupload ! capsfilter caps=video/x-raw,format=NV12", false},
    {"cloverlay", false},
    {"cloverlay ! " IN_CUDA, true},
    {"cldeinterlace", false},
    {"cldeinterlace ! " IN_CUDA, true},
    {"cldownload ! " IN_PLAIN, false},
    {"clstats ! " IN_PLAIN, false},
    {"clstats ! " IN_CUDA, true},
    {"clupload ! capsfilter caps=\"video/x-raw; video/x-raw(memory:CUDAMemory)\"", true},
    {"clupload ! capsfilter caps=\"video/x-raw; video/x-raw(memory:CUDAMemory),format=RGB\"", false},
    {"clupload ! videoconvert", false},
};

GST_START_TEST(the_output_is_in_the_memory_that_downstream_names)
{
    g_autofree char *description = g_strconcat(PRODUCER " ! ", endings[__i__].description, NULL);
    g_autoptr(Rig) rig = rig_new(description, NULL);
    g_autoptr(Picture) input = picture_noise("NV12", 34, 18);
    for (int i = 0; i < 2; i++) {
        GstBuffer *buffer = picture_pack(input, NULL);
        gst_buffer_add_video_region_of_interest_meta(buffer, "face", 1, 2, 3, 4);
        g_autoptr(GstBuffer) output = rig_transform(rig, input->caps, buffer);
        g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->sinkpad);
        fail_unless_equals_int(names_cuda(caps), endings[__i__].ends_in_cuda);
        fail_unless_equals_int(is_cuda(output), endings[__i__].ends_in_cuda);
        fail_unless_equals_int(cuda_stand_in.host_copies, i * endings[__i__].ends_in_cuda);
        fail_unless_equals_uint64(GST_BUFFER_PTS(output), i * GST_SECOND / 30);
        fail_unless_equals_int(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
        g_autoptr(Picture) got = picture_unpack(output, caps);
        assert_near(got, input, 0, description);
    }
}
GST_END_TEST

static const struct {
    const char *description;
    bool is_offered;
} offers[] = {
    {"videocrop left=2 ! queue ! " FLIP, false},
    {"deinterlace ! " FLIP, false},
    {"videoscale ! " FLIP " ! capsfilter caps=video/x-raw,width=64", false},
    {"videoconvert ! " FLIP " ! capsfilter caps=video/x-raw,format=NV12", false},
    {"videoconvert ! videoscale ! " FLIP, true},
    {"videoscale ! " FLIP, true},
    {"videoconvert ! clundistort fisheye-fov=150 ! cltensor width=64 height=64", true},
    {"videorate ! queue ! " FLIP " ! capsfilter caps=video/x-raw,format=NV12", true},
};

/* As NVIDIA's decoders ask. */
GST_START_TEST(cuda_memory_is_not_offered_through_work_on_the_host)
{
    g_autoptr(Rig) rig = rig_new(offers[__i__].description, NULL);
    g_autoptr(GstCaps) possible = gst_caps_from_string(
                           "video/x-raw,format=NV12; video/x-raw(memory:CUDAMemory),format=NV12"),
                       allowed = gst_pad_peer_query_caps(rig->harness->srcpad, possible);
    fail_if(gst_caps_is_empty(allowed));
    fail_unless_equals_int(names_cuda(allowed), offers[__i__].is_offered);
}
GST_END_TEST

GST_START_TEST(our_elements_keep_to_our_memory)
{
    g_autoptr(Rig) rig = rig_new(FLIP " ! queue ! " FLIP " ! " IN_CUDA, NULL);
    g_autoptr(Picture) input = picture_noise("NV12", 34, 18);
    gst_buffer_unref(rig_transform(rig, input->caps, picture_pack(input, NULL)));
    fail_unless_equals_int(cuda_stand_in.device_copies, 2); /* the planes of the last output */
}
GST_END_TEST

GST_START_TEST(a_format_that_cuda_memory_lacks_is_converted_or_refused)
{
    g_autoptr(Picture) input = picture_noise("GRAY8", 34, 18);
    g_autoptr(Rig) converter = rig_new("clcvtcolor ! " IN_CUDA, NULL),
                   flip = rig_new(FLIP " ! " IN_CUDA, NULL);
    g_autoptr(GstBuffer) output = rig_transform(converter, input->caps, picture_pack(input, NULL));
    fail_unless(is_cuda(output));
    fail_unless_equals_int(rig_push(flip, input->caps, picture_pack(input, NULL)), GST_FLOW_NOT_NEGOTIATED);
}
GST_END_TEST

static const char *const late_failures[] = {"cuMemCreate", "clCreateBufferWithProperties", "cuCtxGetDevice"};

GST_START_TEST(a_failed_import_or_export_goes_through_the_host)
{
    g_autoptr(Rig) rig = rig_new(PRODUCER " ! " FLIP " ! " FLIP, NULL);
    for (int i = 0; i < 3; i++) {
        g_autoptr(Picture) input = picture_noise("NV12", i ? 40 : 34, 18);
        const guint64 before = device_counter(CLIMG_COUNTER_HOST_COPIES);
        g_autoptr(Picture) output = rig_process(rig, input);
        assert_near(output, input, 0, late_failures[__i__]);
        /* One is the upload of the test's own frame. */
        fail_unless_equals_int(device_counter(CLIMG_COUNTER_HOST_COPIES) - before, i ? 2 : 1);
        cuda_stand_in.failing = late_failures[__i__];
    }
    assert_quiet(rig->bus);
}
GST_END_TEST

GST_START_TEST(a_steady_stream_allocates_nothing_through_a_seek)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("videotestsrc ! video/x-raw,format=NV12,width=34,height=18 ! " PRODUCER " ! " FLIP
                     " ! " IN_CUDA " ! clbench silent=true mode=device warmup=20 ! fakesink");
    pipeline_preroll(pipeline);
    fail_unless(gst_element_seek(pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                                 GST_SECOND, GST_SEEK_TYPE_SET, 3 * GST_SECOND));
    g_autoptr(GPtrArray) reports = pipeline_finish(pipeline);
    guint64 frames, allocations, host_copies;
    fail_unless(gst_structure_get(reports->pdata[reports->len - 1], "frames", G_TYPE_UINT64, &frames,
                                  "allocations", G_TYPE_UINT64, &allocations, "host_copies", G_TYPE_UINT64,
                                  &host_copies, NULL));
    fail_unless(frames >= 40);
    fail_unless_equals_int(allocations + host_copies + cuda_stand_in.host_copies, 0);
}
GST_END_TEST

static void keep_picture(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer pictures)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    fail_unless_equals_int(is_cuda(buffer), names_cuda(caps));
    g_ptr_array_add(pictures, picture_unpack(buffer, caps));
}

static GPtrArray *mix(const char *mixer, const char *input_0, const char *input_1, const char *ending)
{
    g_autoptr(GstElement) pipeline = pipeline_new(
        "%s name=mixer ! %s ! fakesink name=sink "
        "videotestsrc num-buffers=3 ! video/x-raw,format=NV12,width=34,height=18 ! %s ! mixer.sink_0 "
        "videotestsrc num-buffers=3 pattern=ball ! video/x-raw,format=NV12,width=34,height=18 ! %s ! "
        "mixer.sink_1",
        mixer, ending, input_0, input_1);
    GPtrArray *pictures = g_ptr_array_new_with_free_func((GDestroyNotify)picture_free);
    pipeline_watch(pipeline, "sink", keep_picture, pictures);
    pipeline_run(pipeline);
    fail_unless_equals_int(pictures->len, 3);
    return pictures;
}

static const struct {
    const char *mixer, *first, *second, *ending;
} mixes[] = {
    {"clcombine", PRODUCER, "identity", IN_CUDA},
    {"clcombine", PRODUCER, PRODUCER, IN_PLAIN},
    {"clcombine", "identity", PRODUCER, IN_CUDA},
    {"clcompositor layout=grid", PRODUCER, "identity", IN_CUDA},
    {"clcompositor layout=grid", PRODUCER, PRODUCER, IN_PLAIN},
};

GST_START_TEST(each_pad_of_a_mixer_has_its_own_memory)
{
    g_autoptr(GPtrArray) want = mix(mixes[__i__].mixer, "identity", "identity", "identity"),
                         got = mix(mixes[__i__].mixer, mixes[__i__].first, mixes[__i__].second,
                                   mixes[__i__].ending);
    for (guint i = 0; i < want->len; i++)
        assert_near(got->pdata[i], want->pdata[i], 0, mixes[__i__].mixer);
    fail_unless_equals_int(cuda_stand_in.host_copies,
                           g_str_equal(mixes[__i__].ending, IN_CUDA) ? got->len : 0);
}
GST_END_TEST

GST_START_TEST(cltestsrc_draws_the_same_in_cuda_memory)
{
    g_autoptr(GPtrArray) pictures = g_ptr_array_new_with_free_func((GDestroyNotify)picture_free);
    for (int i = 0; i < 2; i++) {
        g_autoptr(GstElement) pipeline = pipeline_new(
            "cltestsrc num-buffers=2 ! video/x-raw%s,format=NV12,width=34,height=18 ! fakesink name=sink",
            i ? "(memory:CUDAMemory)" : "");
        pipeline_watch(pipeline, "sink", keep_picture, pictures);
        pipeline_run(pipeline);
    }
    fail_unless_equals_int(cuda_stand_in.host_copies, 2);
    for (int i = 0; i < 2; i++)
        assert_near(pictures->pdata[2 + i], pictures->pdata[i], 0, "cltestsrc");
}
GST_END_TEST

/* Caps only, so that no kernel is built. */
GST_START_TEST(every_element_takes_and_gives_cuda_memory)
{
    GList *features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "climg");
    fail_unless(features);
    for (GList *link = features; link; link = link->next) {
        g_autoptr(GstElement) element = gst_element_factory_create(link->data, NULL);
        fail_unless(gst_element_set_state(element, GST_STATE_READY) == GST_STATE_CHANGE_SUCCESS);
        if (gst_element_get_pad_template(element, "sink_%u"))
            gst_object_unref(gst_element_request_pad_simple(element, "sink_%u"));
        for (GList *pad = element->pads; pad; pad = pad->next) {
            g_autoptr(GstCaps) caps = gst_pad_query_caps(pad->data, NULL),
                               known = gst_pad_get_pad_template_caps(pad->data);
            if (!gst_caps_is_any(known) &&
                gst_structure_has_name(gst_caps_get_structure(known, 0), "video/x-raw"))
                fail_unless(names_cuda(caps) && names_cuda(known), "%s:%s", GST_DEBUG_PAD_NAME(pad->data));
        }
        gst_element_set_state(element, GST_STATE_NULL);
    }
    gst_plugin_feature_list_free(features);
}
GST_END_TEST

static void assert_no_shared_memory(void)
{
    fail_unless_equals_int(cuda_stand_in.shared_blocks, 0);
}

static Suite *cuda_suite(void)
{
    Suite *suite = suite_create("cuda");
    TCase *tcase = suite_add_deviceless_case(suite, "library");
    tcase_add_checked_fixture(tcase, NULL, assert_no_shared_memory);
    tcase_add_test(tcase, each_side_sees_what_the_other_wrote);
    tcase_add_test(tcase, writes_from_everywhere_keep_their_order);
    tcase_add_test(tcase, mistakes_are_named);
    tcase_add_table_test(tcase, a_device_that_cannot_share_has_plain_caps, obstacles);

    tcase = suite_add_case(suite, "elements");
    tcase_add_table_test(tcase, frames_cross_in_both_directions_on_the_device, formats);
#if GST_CHECK_VERSION(1, 24, 0)
    tcase_add_test(tcase, a_frame_is_copied_on_the_stream_that_it_names);
#endif
    tcase_add_table_test(tcase, the_output_is_in_the_memory_that_downstream_names, endings);
    tcase_add_table_test(tcase, cuda_memory_is_not_offered_through_work_on_the_host, offers);
    tcase_add_test(tcase, our_elements_keep_to_our_memory);
    tcase_add_test(tcase, a_format_that_cuda_memory_lacks_is_converted_or_refused);
    tcase_add_table_test(tcase, a_failed_import_or_export_goes_through_the_host, late_failures);
    tcase_add_test(tcase, a_steady_stream_allocates_nothing_through_a_seek);
    tcase_add_table_test(tcase, each_pad_of_a_mixer_has_its_own_memory, mixes);
    tcase_add_test(tcase, cltestsrc_draws_the_same_in_cuda_memory);
    tcase_add_test(tcase, every_element_takes_and_gives_cuda_memory);
    return suite;
}

GST_CHECK_MAIN(cuda)
