/* NVIDIA's real decoder and driver: frames that stay on the GPU equal those that cross the host. */
#include "support/suite.h"

#define IN_CUDA "video/x-raw(memory:CUDAMemory)"

static void add_checksum(GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer checksums)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    g_autoptr(Picture) picture = picture_unpack(buffer, caps);
    guint sum = picture->info.width;
    FOR_EACH_SAMPLE (picture, c, x, y)
        sum = sum * 31 + *picture_at(picture, c, x, y);
    g_string_append_printf(checksums, "%08x ", sum);
}

static const struct {
    const char *decoder, *filters, *gpu_only_ending;
} cases[] = {
    {"nvh264dec", "clblur", "identity"},
    {"nvh264dec", "clblur ! queue ! clcvtcolor ! video/x-raw,format=RGBA", "identity"},
    {"nvh264dec", "clblur", IN_CUDA},
    {"nvh264dec", "clflip video-direction=identity", IN_CUDA " ! cudadownload ! video/x-raw"},
    {"nvh264dec", "clpyrdown", IN_CUDA " ! cudadownload ! video/x-raw"},
    {"nvh264dec", "queue ! clstats", "video/x-raw"},
    {"nvh264sldec", "clblur", "identity"},
};

/* Plays the clip after a few frames and a seek back to its start. */
static char *checksums_of(int index, bool crosses_host)
{
    g_autoptr(GstElement) pipeline =
        pipeline_new("filesrc location=\"%s\" ! h264parse ! %s ! %s ! %s ! %s ! fakesink name=sink",
                     g_getenv("CLIMG_CLIP"), cases[index].decoder, crosses_host ? "video/x-raw" : "identity",
                     cases[index].filters, crosses_host ? "identity" : cases[index].gpu_only_ending);
    pipeline_preroll(pipeline);
    pipeline_seek(pipeline, 0);
    GString *checksums = g_string_new(NULL);
    pipeline_watch(pipeline, "sink", add_checksum, checksums);
    pipeline_run(pipeline);
    return g_string_free(checksums, FALSE);
}

GST_START_TEST(pixels_equal_those_of_the_host_path)
{
    g_autofree char *got = checksums_of(__i__, false);
    fail_unless_equals_int(device_counter(CLIMG_COUNTER_UPLOADS), 0);
    g_autofree char *want = checksums_of(__i__, true);
    fail_unless(device_counter(CLIMG_COUNTER_UPLOADS) > 0 || strstr(cases[__i__].filters, "identity"));
    /* Of the clip's 72 frames, GStreamer 1.22's nvh264dec loses 6 at the changes of size, on either path. */
    fail_unless(strlen(want) >= 66 * strlen("01234567 "), "too few frames: %s", want);
    fail_unless_equals_string(got, want);
}
GST_END_TEST

GST_START_TEST(the_library_needs_no_context_of_the_callers)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_auto(ClimgImage) from = {0}, to = {0};
    const guint8 want[2][3] = {{1, 2, 3}, {4, 5, 6}};
    guint8 got[2][3];
    const void *address;
    fail_unless(climg_image_alloc(&from, device, 3, 2, CLIMG_DEPTH_8U, 1, &error) &&
                    climg_image_alloc(&to, device, 3, 2, CLIMG_DEPTH_8U, 1, &error) &&
                    climg_image_write(&from, want, 3, &error) &&
                    (address = climg_buffer_begin_cuda(from.buffer, CLIMG_ACCESS_READ, &error)) &&
                    climg_image_write_cuda(&to, address, from.stride, NULL, &error) &&
                    climg_buffer_end_cuda(from.buffer, CLIMG_ACCESS_READ, CLIMG_CUDA_ALL_STREAMS, &error) &&
                    climg_image_read(&to, got, 3, &error),
                "%s", error->message);
    fail_unless(memcmp(got, want, sizeof got) == 0);
}
GST_END_TEST

static int open_files(void)
{
    g_autoptr(GDir) folder = g_dir_open("/proc/self/fd", 0, NULL);
    int count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

/* Only so many buffers are kept for reuse, so the second hundred must take the place of the first. */
GST_START_TEST(shared_memory_leaves_no_files_open)
{
    g_autoptr(ClimgDevice) device = climg_device_open(NULL, NULL);
    int halfway = 0;
    for (int size = 1; size <= 200; size++) {
        g_autoptr(ClimgBuffer) buffer = climg_buffer_new(device, size, NULL);
        g_autoptr(GError) error = NULL;
        fail_unless(climg_buffer_begin_cuda(buffer, CLIMG_ACCESS_WRITE, &error), "%s", error->message);
        halfway = size == 100 ? open_files() : halfway;
    }
    fail_unless(open_files() < halfway + 10, "%d files, from %d", open_files(), halfway);
}
GST_END_TEST

static Suite *nvidia_suite(void)
{
    Suite *suite = suite_create("nvidia");
    g_autoptr(GstElementFactory) decoder = gst_element_factory_find("nvh264dec");
    if (!decoder || !g_getenv("CLIMG_CLIP")) {
        g_print("SKIP nvidia: there is no nvh264dec, or CLIMG_CLIP is not set\n");
        return suite;
    }
    TCase *tcase = suite_add_case(suite, "nvidia");
    tcase_add_table_test(tcase, pixels_equal_those_of_the_host_path, cases);
    tcase_add_test(tcase, the_library_needs_no_context_of_the_callers);
    tcase_add_test(tcase, shared_memory_leaves_no_files_open);
    return suite;
}

GST_CHECK_MAIN(nvidia)
