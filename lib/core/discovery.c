/* Finding the device that a selector names. */
#include "core/opencl.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define RUSTICL_HINT \
    "Mesa's Rusticl offers a GPU only if RUSTICL_ENABLE names its driver, such as radeonsi or iris"

enum {
    MOST_PLATFORMS = 16,
    MOST_DEVICES = 100, /* an index has two digits */
};

typedef struct {
    cl_uint count;
    cl_device_id ids[MOST_DEVICES];
    cl_uint platform_count;
    cl_platform_id platforms[MOST_PLATFORMS];
} DeviceList;

/* No driver, and a platform with no devices, are errors to OpenCL and empty lists here. */
static DeviceList all_devices(void)
{
    /* Drivers start up inside their first calls, and some (PoCL) answer a second thread wrongly meanwhile. */
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    DeviceList list = {0};

    if (clGetPlatformIDs(MOST_PLATFORMS, list.platforms, &list.platform_count) != CL_SUCCESS)
        return (DeviceList){0};
    list.platform_count = MIN(list.platform_count, MOST_PLATFORMS);
    for (cl_uint i = 0; i < list.platform_count; i++) {
        cl_uint room = MOST_DEVICES - list.count, found = 0;
        if (clGetDeviceIDs(list.platforms[i], CL_DEVICE_TYPE_ALL, room, list.ids + list.count, &found) ==
            CL_SUCCESS)
            list.count += MIN(found, room);
    }
    return list;
}

char *climg_query_name(cl_device_id id)
{
    char name[1024] = "";
    clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    return g_utf8_make_valid(g_strstrip(name), -1);
}

bool climg_query_is(cl_device_id id, cl_device_type type)
{
    cl_device_type actual = 0;
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof actual, &actual, NULL);
    return actual & type;
}

static bool platform_is(cl_platform_id platform, const char *wanted)
{
    char name[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    return g_str_equal(name, wanted);
}

bool climg_query_is_rusticl(cl_device_id id)
{
    cl_platform_id platform = NULL;
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    return platform_is(platform, "rusticl");
}

static bool matches(const char *selector, cl_device_id id, cl_uint index)
{
    guint64 number;
    if (!*selector || g_str_equal(selector, "gpu"))
        return climg_query_is(id, CL_DEVICE_TYPE_GPU);
    if (g_str_equal(selector, "cpu"))
        return climg_query_is(id, CL_DEVICE_TYPE_CPU);
    if (strlen(selector) <= 2 && g_ascii_string_to_unsigned(selector, 10, 0, MOST_DEVICES, &number, NULL))
        return number == index;

    g_autofree char *name = climg_query_name(id);
    g_autofree char *lower_name = g_ascii_strdown(name, -1);
    return strstr(lower_name, selector);
}

static char *pocl_cache_folder(void)
{
    const char *chosen = g_getenv("POCL_CACHE_DIR"), *caches = g_getenv("XDG_CACHE_HOME"),
               *home = g_getenv("HOME");
    if (chosen)
        return g_strdup(chosen);
    if (caches && *caches)
        return g_build_filename(caches, "pocl/kcache", NULL);
    return home && *home ? g_build_filename(home, ".cache", "pocl/kcache", NULL)
                         : g_strdup("/tmp/pocl/kcache");
}

/* Why the driver cannot work, or NULL. PoCL builds every kernel in its cache folder, and offers no device if
 * it cannot make that. Choosing another for it would take setenv(), which is not safe in a process with
 * threads. */
static char *platform_obstacle(cl_platform_id platform, bool has_device)
{
    if (!platform_is(platform, "Portable Computing Language"))
        return NULL;

    g_autofree char *folder = pocl_cache_folder();
    /* If it started without making this folder, it is set to use another. */
    if (g_access(folder, W_OK) == 0 || (has_device && errno == ENOENT))
        return NULL;
    g_autofree char *shown = g_filename_display_name(folder);
    return g_strdup_printf("PoCL cannot write to its cache folder, %s. Make that writable, or set "
                           "POCL_CACHE_DIR to a folder that is",
                           shown);
}

/* Why the device cannot run our kernels, or NULL. */
static char *device_obstacle(cl_device_id id)
{
    char version[256] = "", driver[256] = "";
    cl_bool available = CL_FALSE, compiles = CL_FALSE;
    cl_platform_id platform = NULL;
    clGetDeviceInfo(id, CL_DEVICE_OPENCL_C_VERSION, sizeof version - 1, version, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof driver - 1, driver, NULL);
    clGetDeviceInfo(id, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    clGetDeviceInfo(id, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles, NULL);
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);

    if (!available)
        return g_strdup("its driver says that it is not available");
    if (!compiles)
        return g_strdup("its driver has no compiler");
    if (g_str_has_prefix(version, "OpenCL C 1.0") || g_str_has_prefix(version, "OpenCL C 1.1"))
        return g_strdup_printf("it has only %.12s, and 1.2 is needed", version);
    if (climg_query_is_rusticl(id) && g_str_has_prefix(driver, "22."))
        return g_strdup(
            "the Rusticl of Mesa 22 crashes or fails on most kernels, and Mesa 25 is known to work");
    return platform_obstacle(platform, true);
}

/* The first device that matches and can work. Adds to `reasons` why each one before it cannot. */
static cl_device_id first_usable(const DeviceList *list, const char *selector, GString *reasons)
{
    /* With no selector, a first pass takes the GPUs and a second the rest. */
    for (int pass = 0; pass < (*selector ? 1 : 2); pass++)
        for (cl_uint i = 0; i < list->count; i++) {
            if (matches(selector, list->ids[i], i) != (pass == 0))
                continue;
            g_autofree char *obstacle = device_obstacle(list->ids[i]);
            if (!obstacle)
                return list->ids[i];
            g_autofree char *name = climg_query_name(list->ids[i]);
            g_string_append_printf(reasons, " %s cannot be used: %s.", name, obstacle);
            g_info("Passing over %s: %s", name, obstacle);
        }
    return NULL;
}

static char *explain_no_device(const DeviceList *list)
{
    for (cl_uint i = 0; i < list->platform_count; i++) {
        g_autofree char *obstacle = platform_obstacle(list->platforms[i], false);
        if (obstacle)
            return g_strconcat("No OpenCL device was found: ", obstacle, NULL);
    }
    return g_strdup(
        "No OpenCL device was found. Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd) to run on "
        "the CPU. " RUSTICL_HINT);
}

static char *explain_no_match(const DeviceList *list, const char *selector)
{
    GString *message = g_string_new(NULL);
    g_string_printf(message, "No OpenCL device matches \"%s\". The devices are ", selector);
    for (cl_uint i = 0; i < list->count; i++) {
        g_autofree char *name = climg_query_name(list->ids[i]);
        g_string_append_printf(message, "%s%u: %s", i ? "; " : "", i, name);
    }
    if (g_ascii_strcasecmp(selector, "gpu") == 0)
        g_string_append(message, ". " RUSTICL_HINT);
    return g_string_free(message, FALSE);
}

cl_device_id climg_find_device(const char *selector, GError **error)
{
    const DeviceList list = all_devices();
    g_autofree char *wanted = g_strstrip(g_ascii_strdown(selector, -1));
    g_autoptr(GString) reasons = g_string_new(NULL);
    cl_device_id id = first_usable(&list, wanted, reasons);
    if (id)
        return id;

    g_autofree char *message = list.count == 0 ? explain_no_device(&list)
                               : reasons->len  ? g_strconcat("No usable OpenCL device was found.",
                                                             reasons->str, " " RUSTICL_HINT, NULL)
                                               : explain_no_match(&list, selector);
    g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_NO_DEVICE, message);
    return NULL;
}

char **climg_device_list(void)
{
    const DeviceList list = all_devices();
    char **names = g_new0(char *, list.count + 1);
    for (cl_uint i = 0; i < list.count; i++)
        names[i] = climg_query_name(list.ids[i]);
    return names;
}
