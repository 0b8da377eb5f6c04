#include "suite.h"
#include "driver.h"

static ClimgDevice *device;

bool suite_is_quick(void)
{
    return g_strcmp0(g_getenv("CLIMG_QUICK_TESTS"), "1") == 0;
}

static void open_device(void)
{
    g_autoptr(GError) error = NULL;
    device = climg_device_open(NULL, &error);
    fail_unless(device, "%s", error->message);
    fail_unless(driver_usage().objects > 0,
                "the library's calls do not pass through the layer over the driver");
}

static void tear_down(void)
{
    fail_unless(!device || climg_device_finish(device, NULL));
    g_clear_pointer(&device, climg_device_unref);
    scratch_remove();
    fail_unless(driver_usage().objects == 0, "%d OpenCL objects are left", driver_usage().objects);
}

TCase *suite_add_deviceless_case(Suite *suite, const char *name)
{
    TCase *tcase = tcase_create(name);
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    suite_add_tcase(suite, tcase);
    return tcase;
}

TCase *suite_add_case(Suite *suite, const char *name)
{
    TCase *tcase = suite_add_deviceless_case(suite, name);
    tcase_add_checked_fixture(tcase, open_device, NULL);
    return tcase;
}

guint64 device_counter(ClimgCounter counter)
{
    return climg_device_counter(device, counter);
}

int copies_per_transfer(void)
{
    const guint64 before = device_counter(CLIMG_COUNTER_UPLOADS);
    g_autoptr(ClimgBuffer) buffer = climg_buffer_new(device, 1, NULL);
    fail_unless(climg_buffer_map(buffer, CLIMG_ACCESS_WRITE, NULL));
    climg_buffer_unmap(buffer);
    fail_unless(climg_buffer_prefetch(buffer, CLIMG_SIDE_DEVICE, NULL));
    return (int)(device_counter(CLIMG_COUNTER_UPLOADS) - before);
}
