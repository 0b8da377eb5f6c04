/* The choice of a device, among made-up ones: this program takes the place of the driver's queries. */
#define CL_TARGET_OPENCL_VERSION 120
#include <climg/opencl.h>

typedef struct {
    const char *name, *version;
    cl_device_type type;
    cl_bool compiles;
    const char *driver;
} FakeDevice;

static const FakeDevice old_gpu = {"Old GPU", "OpenCL C 1.1 Mesa", CL_DEVICE_TYPE_GPU, CL_TRUE},
                        bare_gpu = {"Bare GPU", "OpenCL C 1.2", CL_DEVICE_TYPE_GPU, CL_FALSE},
                        good_gpu = {"Good GPU", "OpenCL C 3.0", CL_DEVICE_TYPE_GPU, CL_TRUE},
                        good_cpu = {"Good CPU", "OpenCL C 1.2", CL_DEVICE_TYPE_CPU, CL_TRUE},
                        gpu_22 = {"GPU 22", "OpenCL C 1.2", CL_DEVICE_TYPE_GPU, CL_TRUE, "22.3.6"},
                        gpu_25 = {"GPU 25", "OpenCL C 1.2", CL_DEVICE_TYPE_GPU, CL_TRUE, "25.0.7-2"};

static const char *platform_name;
static const FakeDevice *const *offered; /* ends in NULL */

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    *num_platforms = 1;
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void *param_value, size_t *param_value_size_ret)
{
    g_strlcpy(param_value, platform_name, param_value_size);
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices)
{
    for (*num_devices = 0; offered[*num_devices]; ++*num_devices)
        devices[*num_devices] = (cl_device_id)offered[*num_devices];
    return *num_devices ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    const FakeDevice *fake = (const FakeDevice *)device;
    if (param_name == CL_DEVICE_NAME || param_name == CL_DEVICE_OPENCL_C_VERSION)
        g_strlcpy(param_value, param_name == CL_DEVICE_NAME ? fake->name : fake->version, param_value_size);
    else if (param_name == CL_DRIVER_VERSION && fake->driver)
        g_strlcpy(param_value, fake->driver, param_value_size);
    else if (param_name == CL_DEVICE_TYPE)
        *(cl_device_type *)param_value = fake->type;
    else if (param_name == CL_DEVICE_AVAILABLE || param_name == CL_DEVICE_COMPILER_AVAILABLE)
        *(cl_bool *)param_value = param_name == CL_DEVICE_AVAILABLE || fake->compiles;
    return CL_SUCCESS;
}

/* So a device that was chosen shows as "NAME: Could not open". */
cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                           const cl_device_id *devices,
                           void (*pfn_notify)(const char *, const void *, size_t, void *), void *user_data,
                           cl_int *errcode_ret)
{
    *errcode_ret = CL_OUT_OF_RESOURCES;
    return NULL;
}

typedef struct {
    const char *name, *platform;
    const FakeDevice *devices[5];
    const char *selector, *pattern;
} Case;

#define POCL "Portable Computing Language"

static const Case cases[] = {
    {"/a-later-gpu", "", {&good_cpu, &old_gpu, &bare_gpu, &good_gpu}, "", "Good GPU: Could not open*"},
    {"/a-later-gpu-by-kind", "", {&old_gpu, &good_gpu}, "gpu", "Good GPU: Could not open*"},
    {"/the-cpu-before-a-useless-gpu", "", {&old_gpu, &good_cpu}, "", "Good CPU: Could not open*"},
    {"/an-index-counts-every-device", "", {&old_gpu, &good_cpu}, "0", "*Old GPU*only OpenCL C 1.1,*"},
    {"/every-reason", "", {&old_gpu, &bare_gpu}, "", "*Old GPU*1.1*Bare GPU*no compiler*"},
    {"/a-broken-rusticl",
     "rusticl",
     {&gpu_22},
     "",
     "*GPU 22 cannot be used: the Rusticl of Mesa 22 crashes*"},
    {"/a-later-rusticl", "rusticl", {&gpu_22, &gpu_25}, "", "GPU 25: Could not open*"},
    {"/another-driver-of-that-version", "Intel(R) OpenCL", {&gpu_22}, "", "GPU 22: Could not open*"},
    {"/no-gpu", "", {&good_cpu}, "gpu", "*0: Good CPU*RUSTICL_ENABLE*"},
    {"/no-device", "rusticl", {NULL}, "", "*Install*RUSTICL_ENABLE*"},
    {"/pocl-without-its-cache",
     POCL,
     {NULL},
     "",
     "*: PoCL cannot write*/dev/null/.cache/pocl*POCL_CACHE_DIR*"},
    {"/pocl-with-a-read-only-cache", POCL, {&good_cpu}, "", "*Good CPU cannot be used: PoCL cannot write*"},
};

static void test_choice(gconstpointer data)
{
    const Case *test = data;
    platform_name = test->platform;
    offered = test->devices;
    g_autoptr(GError) error = NULL;
    g_assert_null(climg_device_open(test->selector, &error));
    if (!g_pattern_match_simple(test->pattern, error->message))
        g_error("\"%s\" is not like \"%s\"", error->message, test->pattern);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_unsetenv("POCL_CACHE_DIR");
    g_unsetenv("XDG_CACHE_HOME");
    g_setenv("HOME", "/dev/null", TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].name, &cases[i], test_choice);
    return g_test_run();
}
