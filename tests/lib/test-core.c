/* libclimg's buffers, views, limits and errors, through its public headers. */
#include <climg/climg.h>
#include <string.h>

enum {
    SIDE = 16,
    BYTES = SIDE * SIDE,
};

static ClimgDevice *device;

static ClimgBuffer *filled_buffer(guint8 value)
{
    ClimgBuffer *buffer = climg_buffer_new(device, BYTES, NULL);
    guint8 *bytes = climg_buffer_map(buffer, CLIMG_ACCESS_WRITE, NULL);
    g_assert_nonnull(bytes);
    memset(bytes, value, BYTES);
    climg_buffer_unmap(buffer);
    return buffer;
}

static ClimgImage view(ClimgBuffer *buffer, int x, int y, int width, int height)
{
    return (ClimgImage){buffer, y * SIDE + x, SIDE, width, height, CLIMG_DEPTH_8U, 1};
}

static bool copy(ClimgImage src, ClimgImage dst, GError **error)
{
    return climg_warp_affine(&src, &dst, (double[]){1, 0, 0, 0, 1, 0}, CLIMG_MAPS_INPUT_TO_OUTPUT, NULL,
                             error);
}

static bool copy_whole(ClimgBuffer *from, ClimgBuffer *to, GError **error)
{
    return copy(view(from, 0, 0, SIDE, SIDE), view(to, 0, 0, SIDE, SIDE), error);
}

static int byte_at(ClimgBuffer *buffer, int x, int y)
{
    const guint8 *bytes = climg_buffer_map(buffer, CLIMG_ACCESS_READ, NULL);
    g_assert_nonnull(bytes);
    const int value = bytes[y * SIDE + x];
    climg_buffer_unmap(buffer);
    return value;
}

static void assert_error(bool succeeded, GError **error, ClimgError code, const char *word)
{
    g_assert_false(succeeded);
    g_assert_error(*error, CLIMG_ERROR, (int)code);
    if (!strstr((*error)->message, word))
        g_error("\"%s\" does not mention \"%s\"", (*error)->message, word);
    g_clear_error(error);
}

static void test_transfers_happen_only_when_needed(void)
{
    g_autoptr(ClimgBuffer) source = filled_buffer(7), middle = climg_buffer_new(device, BYTES, NULL);
    g_autoptr(ClimgBuffer) result = climg_buffer_new(device, BYTES, NULL);
    const guint64 uploads = climg_device_counter(device, CLIMG_COUNTER_UPLOADS);
    const guint64 downloads = climg_device_counter(device, CLIMG_COUNTER_DOWNLOADS);
    g_assert_true(copy_whole(source, middle, NULL));
    const guint64 copies = climg_device_counter(device, CLIMG_COUNTER_UPLOADS) - uploads;
    g_assert_cmpuint(copies, <=, 1);
    g_assert_true(copies == 1 || g_strcmp0(g_getenv("CLIMG_STAGING"), "1") != 0);

    g_assert_true(copy_whole(source, middle, NULL) && copy_whole(middle, result, NULL));
    g_assert_cmpint(byte_at(result, 0, 0), ==, 7);
    g_assert_cmpint(byte_at(result, 9, 9), ==, 7);
    g_assert_cmpint(byte_at(source, 0, 0), ==, 7);
    g_assert_cmpuint(climg_device_counter(device, CLIMG_COUNTER_UPLOADS) - uploads, ==, copies);
    g_assert_cmpuint(climg_device_counter(device, CLIMG_COUNTER_DOWNLOADS) - downloads, ==, copies);
}

static void test_a_host_write_waits_for_earlier_reads(void)
{
    g_autoptr(ClimgBuffer) source = filled_buffer(0);
    ClimgBuffer *results[40];
    for (int i = 0; i < (int)G_N_ELEMENTS(results); i++) {
        guint8 *bytes = climg_buffer_map(source, CLIMG_ACCESS_WRITE, NULL);
        bytes[0] = i;
        climg_buffer_unmap(source);
        results[i] = climg_buffer_new(device, BYTES, NULL);
        g_assert_true(copy_whole(source, results[i], NULL));
    }
    for (int i = 0; i < (int)G_N_ELEMENTS(results); i++) {
        g_assert_cmpint(byte_at(results[i], 0, 0), ==, i);
        climg_buffer_unref(results[i]);
    }
}

static void test_a_copy_keeps_the_contents_of_its_moment(void)
{
    g_autoptr(ClimgBuffer) first = filled_buffer(1), second = filled_buffer(2), target = filled_buffer(0);
    g_assert_true(copy(view(first, 0, 0, SIDE, 1), view(target, 0, 1, SIDE, 1), NULL));
    g_autoptr(ClimgBuffer) snapshot = climg_buffer_copy(target, SIDE, 2 * SIDE, NULL);
    g_assert_true(copy_whole(second, target, NULL));

    g_autoptr(ClimgFence) fence = climg_buffer_fence(target, CLIMG_SIDE_DEVICE);
    g_assert_true(climg_fence_wait(fence, NULL) && climg_fence_is_reached(fence));
    g_assert_cmpint(byte_at(snapshot, 0, 0), ==, 1);
    g_assert_cmpint(byte_at(snapshot, 0, 1), ==, 0);
    g_assert_cmpint(byte_at(target, 0, 1), ==, 2);
}

static void test_memory_is_recycled(void)
{
    guint64 allocations = 0;
    for (int round = 0; round < 200; round++) {
        g_autoptr(ClimgBuffer) source = filled_buffer(round), result = climg_buffer_new(device, BYTES, NULL);
        g_assert_true(copy_whole(source, result, NULL));
        g_assert_cmpint(byte_at(result, 3, 3), ==, round);
        if (round == 100)
            allocations = climg_device_counter(device, CLIMG_COUNTER_ALLOCATIONS);
    }
    g_assert_cmpuint(climg_device_counter(device, CLIMG_COUNTER_ALLOCATIONS), ==, allocations);
}

static void test_a_mapped_buffer_can_only_be_read(void)
{
    g_autoptr(ClimgBuffer) mapped = filled_buffer(5), other = filled_buffer(6);
    GError *error = NULL;
    g_assert_nonnull(climg_buffer_map(mapped, CLIMG_ACCESS_READ, NULL));
    g_assert_true(copy_whole(mapped, other, NULL));
    assert_error(copy_whole(other, mapped, &error), &error, CLIMG_ERROR_INVALID, "mapped");
    assert_error(climg_buffer_map(mapped, CLIMG_ACCESS_WRITE, &error), &error, CLIMG_ERROR_INVALID, "mapped");
    climg_buffer_unmap(mapped);

    g_assert_nonnull(climg_buffer_map(mapped, CLIMG_ACCESS_WRITE, NULL));
    assert_error(copy_whole(mapped, other, &error), &error, CLIMG_ERROR_INVALID, "mapped");
    climg_buffer_unmap(mapped);
    g_assert_cmpint(byte_at(other, 0, 0), ==, 5);
}

static void test_bytes_around_a_view_survive(void)
{
    g_autoptr(ClimgBuffer) source = filled_buffer(1), target = filled_buffer(0);
    g_assert_true(copy(view(source, 1, 1, 5, 3), view(target, 3, 2, 5, 3), NULL));
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            g_assert_cmpint(byte_at(target, x, y), ==, x >= 3 && x < 8 && y >= 2 && y < 5);
}

static void test_a_negative_stride_flips(void)
{
    g_autoptr(ClimgBuffer) buffer = filled_buffer(0);
    const ClimgImage left = view(buffer, 0, 0, 1, 3), right = view(buffer, 1, 0, 1, 3);
    ClimgImage upside_down = view(buffer, 0, 2, 1, 3);
    upside_down.stride = -SIDE;

    guint8 column[] = {1, 2, 3};
    g_assert_true(climg_image_write(&left, column, 1, NULL) && copy(upside_down, right, NULL));
    g_assert_true(climg_image_read(&right, column, 1, NULL));
    g_assert_cmpmem(column, 3, "\3\2\1", 3);
}

static void test_bad_views_are_refused(void)
{
    g_autoptr(ClimgBuffer) buffer = filled_buffer(0), other = filled_buffer(0);
    const struct {
        ClimgImage image;
        const char *word;
    } cases[] = {
        {{NULL, 0, SIDE, 4, 4, CLIMG_DEPTH_8U, 1}, "no buffer"},
        {{buffer, 1, SIDE, SIDE, SIDE, CLIMG_DEPTH_8U, 1}, "outside"},
        {{buffer, G_MAXSIZE, SIDE, 4, 4, CLIMG_DEPTH_8U, 1}, "outside"},
        {{buffer, 0, -SIDE, 4, 4, CLIMG_DEPTH_8U, 1}, "outside"},
        {{buffer, 0, G_MININT, 4, 4, CLIMG_DEPTH_8U, 1}, "outside"},
        {{buffer, 0, 3, 4, 4, CLIMG_DEPTH_8U, 1}, "stride"},
        {{buffer, 1, SIDE, 4, 4, CLIMG_DEPTH_16U, 1}, "multiples"},
        {{buffer, 0, SIDE, 0, 4, CLIMG_DEPTH_8U, 1}, "empty"},
        {{buffer, 0, SIDE, 2, 2, CLIMG_DEPTH_8U, 5}, "channels"},
        {view(other, 3, 3, 4, 4), "overlaps"},
    };
    GError *error = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_error(copy(cases[i].image, view(other, 0, 0, 4, 4), &error), &error, CLIMG_ERROR_INVALID,
                     cases[i].word);
}

static void test_limits_are_refused_by_name(void)
{
    GError *error = NULL;
    ClimgImage image;
    assert_error(climg_image_alloc(&image, device, 65536, 1, CLIMG_DEPTH_8U, 1, &error), &error,
                 CLIMG_ERROR_LIMIT, "65535");
    assert_error(climg_image_alloc(&image, device, 65535, 65535, CLIMG_DEPTH_32F, 4, &error), &error,
                 CLIMG_ERROR_LIMIT, "2 GiB");
    assert_error(climg_buffer_new(device, 0, &error), &error, CLIMG_ERROR_INVALID, "bytes");

    g_autoptr(ClimgBuffer) buffer = filled_buffer(0);
    assert_error(climg_buffer_copy(buffer, 1, G_MAXSIZE, &error), &error, CLIMG_ERROR_INVALID, "outside");
}

static void test_devices_are_found_by_name_and_shared(void)
{
    g_autofree char *name = g_ascii_strup(climg_device_name(device), -1);
    g_autoptr(ClimgDevice) named = climg_device_open(name, NULL), usual = climg_device_open(NULL, NULL);
    g_assert_nonnull(named);
    g_assert_cmpstr(climg_device_name(named), ==, climg_device_name(device));
    g_assert_true(usual == device);

    GError *error = NULL;
    assert_error(climg_device_open("abacus", &error), &error, CLIMG_ERROR_NO_DEVICE,
                 climg_device_name(device));
}

static void test_a_host_stride_must_hold_a_row(void)
{
    g_autoptr(ClimgBuffer) buffer = filled_buffer(7);
    const ClimgImage image = view(buffer, 0, 0, SIDE, 2), one_row = view(buffer, 0, 0, SIDE, 1);
    guint8 pixels[2 * SIDE] = {0};
    GError *error = NULL;
    for (int stride = 1 - SIDE; stride < SIDE; stride++) {
        assert_error(climg_image_write(&image, pixels, stride, &error), &error, CLIMG_ERROR_INVALID,
                     "stride");
        assert_error(climg_image_read(&image, pixels, stride, &error), &error, CLIMG_ERROR_INVALID, "stride");
    }
    g_assert_true(climg_image_read(&one_row, pixels + SIDE, 0, NULL));
    g_assert_true(climg_image_write(&image, pixels + SIDE, -SIDE, NULL));
    g_assert_cmpint(byte_at(buffer, 0, 0), ==, 7);
    g_assert_cmpint(byte_at(buffer, 0, 1), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    GError *error = NULL;
    device = climg_device_open(NULL, &error);
    g_assert_no_error(error);

    g_test_add_func("/buffer/transfers-happen-only-when-needed", test_transfers_happen_only_when_needed);
    g_test_add_func("/buffer/a-host-write-waits-for-earlier-reads",
                    test_a_host_write_waits_for_earlier_reads);
    g_test_add_func("/buffer/a-copy-keeps-its-contents", test_a_copy_keeps_the_contents_of_its_moment);
    g_test_add_func("/buffer/memory-is-recycled", test_memory_is_recycled);
    g_test_add_func("/buffer/a-mapped-buffer-can-only-be-read", test_a_mapped_buffer_can_only_be_read);
    g_test_add_func("/view/bytes-around-it-survive", test_bytes_around_a_view_survive);
    g_test_add_func("/view/a-negative-stride-flips", test_a_negative_stride_flips);
    g_test_add_func("/view/bad-ones-are-refused", test_bad_views_are_refused);
    g_test_add_func("/view/a-host-stride-must-hold-a-row", test_a_host_stride_must_hold_a_row);
    g_test_add_func("/limits/are-refused-by-name", test_limits_are_refused_by_name);
    g_test_add_func("/device/is-found-by-name-and-shared", test_devices_are_found_by_name_and_shared);
    const int status = g_test_run();
    climg_device_unref(device);
    return status;
}
