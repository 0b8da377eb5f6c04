/* Opening, sharing and closing devices. */
#include "core/kernel-cache.h"
#include <CL/cl_ext.h>
#include <climg/opencl.h>

#define NVIDIA_VENDOR_ID 0x10de

static GMutex open_lock;
static GSList *open_devices;

static void device_free(ClimgDevice *device)
{
    g_mutex_lock(&device->lock);
    climg_await_submission_locked(device);
    g_mutex_unlock(&device->lock);
    g_thread_pool_free(device->relief, FALSE, TRUE);
    for (int i = 0; i < CLIMG_QUEUES; i++)
        if (device->queues[i])
            clFinish(device->queues[i]);
    device->finished = device->recorded;
    g_datalist_clear(&device->data);
    g_queue_clear_full(&device->spare_buffers, (GDestroyNotify)climg_buffer_destroy);
    g_queue_clear_full(&device->tables, climg_table_free);
    g_queue_clear(&device->users_kernels);
    g_hash_table_unref(device->kernels);
    for (int i = 0; i < CLIMG_QUEUES; i++) {
        g_queue_clear_full(&device->events[i], climg_event_unref);
        g_clear_pointer(&device->queues[i], clReleaseCommandQueue);
    }
    g_clear_pointer(&device->context, clReleaseContext);
    g_clear_error(&device->failure);
    g_cond_clear(&device->changed);
    g_mutex_clear(&device->lock);
    g_free(device->name);
    g_free(device);
}

static bool switched_on(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value && !g_str_equal(value, "0");
}

ClimgDevice *climg_device_from_cl(cl_context context, cl_device_id id, GError **error)
{
    if (!climg_given(id, error))
        return NULL;
    cl_device_fp_config doubles = 0;
    cl_bool unified = CL_FALSE;
    cl_ulong largest = 0;
    cl_uint vendor = 0;
    cl_platform_id platform = NULL;
    clGetDeviceInfo(id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest, &largest, NULL);
    clGetDeviceInfo(id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    clGetDeviceInfo(id, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);

    ClimgDevice *device = g_new0(ClimgDevice, 1);
    device->references = 1;
    device->id = id;
    device->name = climg_query_name(id);
    /* Kernels index bytes with an int. */
    device->largest_buffer = MIN(largest, G_MAXINT32) - CLIMG_BUFFER_SLACK;
    device->is_cpu = climg_query_is(id, CL_DEVICE_TYPE_CPU);
    if (vendor == NVIDIA_VENDOR_ID)
        clGetDeviceInfo(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof(cl_uint),
                        &device->nvidia_generation, NULL);
    device->is_rusticl = climg_query_is_rusticl(id);
    device->has_doubles = doubles != 0;
    device->gpu_shapes = !device->is_cpu || switched_on("CLIMG_GPU_SHAPES");
    device->lean_shapes = (!device->is_cpu && vendor != NVIDIA_VENDOR_ID) ||
                          g_strcmp0(g_getenv("CLIMG_GPU_SHAPES"), "lean") == 0;
    device->shares_memory = unified && !switched_on("CLIMG_STAGING");
    device->kernels = climg_kernel_cache_new();
    device->relief = g_thread_pool_new(climg_relieve_submitter, NULL, 1, FALSE, NULL);
    g_mutex_init(&device->lock);
    g_cond_init(&device->changed);

    cl_int status;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    if (!context)
        device->context = clCreateContext(properties, 1, &id, NULL, NULL, &status);
    else if ((status = clRetainContext(context)) == CL_SUCCESS)
        device->context = context;
    for (int i = 0; i < CLIMG_QUEUES && status == CL_SUCCESS; i++)
        device->queues[i] = clCreateCommandQueue(device->context, id, 0, &status);
    if (!climg_cl_ok(status, "open the device", error)) {
        g_prefix_error(error, "%s: ", device->name);
        g_clear_pointer(&device, device_free);
    }
    return device;
}

static bool is_usable(ClimgDevice *device)
{
    CLIMG_LOCKED(device);
    return climg_device_usable_locked(device, NULL);
}

ClimgDevice *climg_device_open(const char *selector, GError **error)
{
    if (!selector)
        selector = g_getenv("CLIMG_DEVICE");
    cl_device_id id = climg_find_device(selector ? selector : "", error);
    if (!id)
        return NULL;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&open_lock);
    for (GSList *link = open_devices; link; link = link->next) {
        ClimgDevice *shared = link->data;
        if (shared->id == id && is_usable(shared)) {
            g_atomic_int_inc(&shared->references);
            return shared;
        }
    }
    ClimgDevice *device = climg_device_from_cl(NULL, id, error);
    if (device)
        open_devices = g_slist_prepend(open_devices, device);
    return device;
}

ClimgDevice *climg_device_ref(ClimgDevice *device)
{
    g_return_val_if_fail(device, NULL);
    g_atomic_int_inc(&device->references);
    return device;
}

void climg_device_unref(ClimgDevice *device)
{
    if (!device)
        return;
    /* Every frame comes here, and only the last reference needs the table. */
    for (int count; (count = g_atomic_int_get(&device->references)) > 1;)
        if (g_atomic_int_compare_and_exchange(&device->references, count, count - 1))
            return;
    g_mutex_lock(&open_lock);
    const bool last = g_atomic_int_dec_and_test(&device->references);
    if (last)
        open_devices = g_slist_remove(open_devices, device);
    g_mutex_unlock(&open_lock);
    if (last)
        device_free(device);
}

const char *climg_device_name(const ClimgDevice *device)
{
    g_return_val_if_fail(device, NULL);
    return device->name;
}

bool climg_device_has_doubles(const ClimgDevice *device)
{
    return device->has_doubles;
}

typedef struct {
    GDestroyNotify clear;
    gpointer block;
} Data;

static void data_free(gpointer pointer)
{
    Data *data = pointer;
    data->clear(data->block);
    g_free(data->block);
    g_free(data);
}

gpointer climg_device_data(ClimgDevice *device, const char *key, gsize size, GDestroyNotify clear)
{
    CLIMG_LOCKED(device);
    Data *data = g_datalist_get_data(&device->data, key);
    if (!data) {
        data = g_memdup2(&(Data){clear, g_malloc0(size)}, sizeof *data);
        g_datalist_set_data_full(&device->data, key, data, data_free);
    }
    return data->block;
}

guint64 climg_device_counter(ClimgDevice *device, ClimgCounter counter)
{
    g_return_val_if_fail(device, 0);
    g_return_val_if_fail((guint)counter < G_N_ELEMENTS(device->counters), 0);
    CLIMG_LOCKED(device);
    return device->counters[counter];
}

bool climg_device_usable_locked(const ClimgDevice *device, GError **error)
{
    if (device->failure)
        g_propagate_error(error, g_error_copy(device->failure));
    return !device->failure;
}

/* For markers, flushes and waits, whose failure belongs to no one stream and leaves all contents unknown. */
void climg_device_check_locked(ClimgDevice *device, cl_int status, const char *action)
{
    if (!device->failure && !climg_cl_ok(status, action, &device->failure))
        climg_wake_sleepers_locked(device);
}

bool climg_device_finish(ClimgDevice *device, GError **error)
{
    if (!climg_given(device, error))
        return false;
    CLIMG_LOCKED(device);
    return climg_wait_locked(device, device->recorded, error);
}
