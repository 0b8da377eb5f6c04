#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "driver.h"
#include <CL/cl.h>
#include <dlfcn.h>

typedef struct {
    int references;
    gsize bytes;
} Object;

static GMutex lock;
static GHashTable *objects;
static gsize bytes_in_use;
static gsize largest_group = G_MAXSIZE;
static struct {
    DriverCalls kind;
    guint passes, failures;
    const char *failed;
} plan;

#define LOCKED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock)

void driver_plan_fault(DriverCalls kind, guint passes, guint failures)
{
    LOCKED;
    plan.kind = kind;
    plan.passes = passes;
    plan.failures = failures;
}

const char *driver_end_fault(void)
{
    LOCKED;
    plan.failures = 0;
    return g_steal_pointer(&plan.failed);
}

static bool must_fail(DriverCalls kind, const char *function)
{
    LOCKED;
    if (kind != plan.kind || plan.failures == 0)
        return false;
    if (plan.passes) {
        plan.passes--;
        return false;
    }
    plan.failures--;
    plan.failed = function;
    return true;
}

void driver_limit_groups(gsize items)
{
    largest_group = items;
}

DriverUsage driver_usage(void)
{
    LOCKED;
    return (DriverUsage){objects ? (int)g_hash_table_size(objects) : 0, bytes_in_use};
}

static void *made(void *handle, gsize bytes)
{
    LOCKED;
    if (!objects)
        objects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (handle) {
        g_hash_table_insert(objects, handle, g_memdup2(&(Object){1, bytes}, sizeof(Object)));
        bytes_in_use += bytes;
    }
    return handle;
}

static void count(void *handle, int change, const char *function)
{
    LOCKED;
    Object *object = g_hash_table_lookup(objects, handle);
    if (!object)
        g_error("%s on an object that the caller does not hold", function);
    object->references += change;
    if (object->references == 0) {
        bytes_in_use -= object->bytes;
        g_hash_table_remove(objects, handle);
    }
}

static void *refuse(cl_int *status)
{
    if (status)
        *status = CL_OUT_OF_RESOURCES;
    return NULL;
}

static cl_int queued(cl_int status, cl_event *event)
{
    if (status == CL_SUCCESS && event)
        made(*event, 0);
    return status;
}

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
#define LIST(...) __VA_ARGS__

/* In these, `parameters` and `arguments` leave out the last ones, which all of a sort share. */
#define CREATE(Type, function, kind, bytes, parameters, arguments)                               \
    Type function(LIST parameters, cl_int *status)                                               \
    {                                                                                            \
        return must_fail(kind, #function) ? refuse(status)                                       \
                                          : made(REAL(function)(LIST arguments, status), bytes); \
    }
#define ENQUEUE(function, parameters, arguments)                                           \
    cl_int function(LIST parameters, cl_uint waits, const cl_event *after, cl_event *done) \
    {                                                                                      \
        return must_fail(DRIVER_ENQUEUES, #function)                                       \
                   ? CL_OUT_OF_RESOURCES                                                   \
                   : queued(REAL(function)(LIST arguments, waits, after, done), done);     \
    }
/* The call is made even when it is to fail, since only a driver can call off work that it has been given. */
#define CALL(function, kind, parameters, arguments)                       \
    cl_int function parameters                                            \
    {                                                                     \
        const cl_int status = REAL(function) arguments;                   \
        return must_fail(kind, #function) ? CL_OUT_OF_RESOURCES : status; \
    }
#define COUNT(function, Type, change)     \
    cl_int function(Type handle)          \
    {                                     \
        count(handle, change, #function); \
        return REAL(function)(handle);    \
    }
#define COUNTED(Name, Type) COUNT(clRetain##Name, Type, 1) COUNT(clRelease##Name, Type, -1)

/* clang-format off */
COUNTED(Context, cl_context)
COUNTED(CommandQueue, cl_command_queue)
COUNTED(MemObject, cl_mem)
COUNTED(Program, cl_program)
COUNTED(Kernel, cl_kernel)
COUNTED(Event, cl_event)

CREATE(cl_context, clCreateContext, DRIVER_ALLOCATIONS, 0,
       (const cl_context_properties *properties, cl_uint devices, const cl_device_id *ids,
        void (*notify)(const char *, const void *, size_t, void *), void *data),
       (properties, devices, ids, notify, data))
CREATE(cl_command_queue, clCreateCommandQueue, DRIVER_ALLOCATIONS, 0,
       (cl_context context, cl_device_id id, cl_command_queue_properties properties),
       (context, id, properties))
CREATE(cl_mem, clCreateBuffer, DRIVER_ALLOCATIONS, size,
       (cl_context context, cl_mem_flags flags, size_t size, void *host), (context, flags, size, host))
CREATE(cl_mem, clCreateBufferWithProperties, DRIVER_ALLOCATIONS, 0,
       (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size, void *host),
       (context, properties, flags, size, host))
CREATE(cl_mem, clCreateSubBuffer, DRIVER_ALLOCATIONS, 0,
       (cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void *region),
       (whole, flags, type, region))
CREATE(cl_program, clCreateProgramWithSource, DRIVER_BUILDS, 0,
       (cl_context context, cl_uint texts, const char **text, const size_t *lengths),
       (context, texts, text, lengths))
CREATE(cl_kernel, clCreateKernel, DRIVER_BUILDS, 0, (cl_program program, const char *name), (program, name))
CREATE(cl_event, clCreateUserEvent, DRIVER_ALLOCATIONS, 0, (cl_context context), (context))

ENQUEUE(clEnqueueWriteBuffer,
        (cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t size, const void *host),
        (queue, memory, blocks, offset, size, host))
ENQUEUE(clEnqueueReadBuffer,
        (cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t size, void *host),
        (queue, memory, blocks, offset, size, host))
ENQUEUE(clEnqueueCopyBuffer,
        (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size),
        (queue, from, to, from_offset, to_offset, size))
ENQUEUE(clEnqueueFillBuffer,
        (cl_command_queue queue, cl_mem memory, const void *pattern, size_t period, size_t offset, size_t size),
        (queue, memory, pattern, period, offset, size))
ENQUEUE(clEnqueueNDRangeKernel,
        (cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *origin, const size_t *items,
         const size_t *group),
        (queue, kernel, axes, origin, items, group))
ENQUEUE(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem memory, void *host), (queue, memory, host))
ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue queue), (queue))
ENQUEUE(clEnqueueBarrierWithWaitList, (cl_command_queue queue), (queue))

CALL(clGetDeviceIDs, DRIVER_DEVICE_LISTS,
     (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *ids, cl_uint *found),
     (platform, type, room, ids, found))
CALL(clBuildProgram, DRIVER_BUILDS,
     (cl_program program, cl_uint devices, const cl_device_id *ids, const char *options,
      void (*notify)(cl_program, void *), void *data),
     (program, devices, ids, options, notify, data))
CALL(clSetKernelArg, DRIVER_ENQUEUES, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
     (kernel, index, size, value))
CALL(clFlush, DRIVER_ENQUEUES, (cl_command_queue queue), (queue))
CALL(clFinish, DRIVER_WAITS, (cl_command_queue queue), (queue))
CALL(clWaitForEvents, DRIVER_WAITS, (cl_uint waits, const cl_event *events), (waits, events))
/* clang-format on */

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info name,
                                size_t size, void *value, size_t *size_needed)
{
    const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, id, name, size, value, size_needed);
    if (status == CL_SUCCESS && name == CL_KERNEL_WORK_GROUP_SIZE && value)
        *(size_t *)value = MIN(*(size_t *)value, largest_group);
    return status;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t size, cl_uint waits, const cl_event *after, cl_event *done,
                         cl_int *status)
{
    if (must_fail(DRIVER_ENQUEUES, __func__))
        return refuse(status);
    void *host =
        REAL(clEnqueueMapBuffer)(queue, memory, blocks, flags, offset, size, waits, after, done, status);
    if (host && done)
        made(*done, 0);
    return host;
}
