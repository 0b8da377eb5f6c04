#define _GNU_SOURCE /* NOLINT: for RTLD_DEFAULT */
#include "core/shared-memory.h"
#include "core/device.h"
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

/* From cl_khr_device_uuid and cl_khr_external_memory, which older headers lack. */
enum {
    DEVICE_UUID = 0x106a,
    DEVICE_HANDLE_LIST = 0x2051,
    HANDLE_OPAQUE_FD = 0x2060,
};
typedef cl_int (*HandOver)(cl_command_queue queue, cl_uint count, const cl_mem *memories, cl_uint waits,
                           const cl_event *after, cl_event *done);

/* What a device needs to share memory, found once. */
typedef struct {
    gsize once;
    GError *obstacle;
    ClimgCudaGpu gpu;
    cl_mem (*create_buffer)(cl_context context, const cl_ulong *properties, cl_mem_flags flags, size_t size,
                            void *host, cl_int *status);
    HandOver acquire, release;
} Sharing;

struct ClimgSharedMemory {
    const Sharing *sharing;
    ClimgCudaBlock block;
    cl_mem memory;
};

void climg_shared_memory_free(ClimgSharedMemory *shared)
{
    g_clear_pointer(&shared->memory, clReleaseMemObject);
    climg_cuda_free(&shared->block);
    g_free(shared);
}

static ClimgSharedMemory *shared_memory_new(const ClimgDevice *device, const Sharing *sharing, gsize size,
                                            GError **error)
{
    ClimgSharedMemory shared = {sharing};
    int descriptor;
    if (!climg_cuda_allocate(&shared.block, &sharing->gpu, size, &descriptor, error))
        return NULL;
    const cl_ulong properties[] = {HANDLE_OPAQUE_FD,     descriptor, DEVICE_HANDLE_LIST,
                                   (guintptr)device->id, 0,          0};
    cl_int status;
    shared.memory = sharing->create_buffer(device->context, properties, CL_MEM_READ_WRITE, shared.block.size,
                                           NULL, &status);
    if (climg_cl_ok(status, "import CUDA's memory", error))
        return g_memdup2(&shared, sizeof shared);
    close(descriptor); /* only an import that succeeds takes it over */
    climg_cuda_free(&shared.block);
    return NULL;
}

static bool has_extension(const ClimgDevice *device, const char *name)
{
    gsize size = 0;
    clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    g_autofree char *extensions = g_malloc0(size + 1);
    clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, size, extensions, NULL);
    return strstr(extensions, name);
}

static bool set_up(Sharing *sharing, const ClimgDevice *device, GError **error)
{
    static const char extension[] = "cl_khr_external_memory_opaque_fd";
    CUuuid uuid;
    if (!has_extension(device, extension) ||
        clGetDeviceInfo(device->id, DEVICE_UUID, sizeof uuid, &uuid, NULL) != CL_SUCCESS)
        return climg_fail(error, CLIMG_ERROR_NO_DEVICE, "Its driver lacks %s", extension);
    /* A map would have to stay acquired for as long as it lasts. */
    if (device->shares_memory)
        return climg_fail(error, CLIMG_ERROR_NO_DEVICE, "Its memory is the host's");

    cl_platform_id platform = NULL;
    clGetDeviceInfo(device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    sharing->create_buffer = dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties");
    sharing->acquire =
        clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueAcquireExternalMemObjectsKHR");
    sharing->release =
        clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueReleaseExternalMemObjectsKHR");
    if (!sharing->create_buffer || !sharing->acquire || !sharing->release)
        return climg_fail(error, CLIMG_ERROR_NOT_BUILT, "The OpenCL loader is older than OpenCL 3.0");

    ClimgSharedMemory *trial = climg_cuda_find_gpu(&sharing->gpu, &uuid, error)
                                   ? shared_memory_new(device, sharing, 1, error)
                                   : NULL;
    if (!trial)
        return false;
    climg_shared_memory_free(trial);
    return true;
}

static void clear_sharing(gpointer data)
{
    Sharing *sharing = data;
    g_clear_error(&sharing->obstacle);
    climg_cuda_release_gpu(&sharing->gpu);
}

static Sharing *find_sharing(ClimgDevice *device, GError **error)
{
    Sharing *sharing = climg_device_data(device, "sharing", sizeof *sharing, clear_sharing);
    if (g_once_init_enter(&sharing->once)) {
        if (!set_up(sharing, device, &sharing->obstacle))
            g_prefix_error(&sharing->obstacle, "%s cannot share memory with CUDA. ", device->name);
        g_once_init_leave(&sharing->once, 1);
    }
    if (sharing->obstacle && error)
        g_propagate_error(error, g_error_copy(sharing->obstacle));
    return sharing->obstacle ? NULL : sharing;
}

ClimgCudaGpu *climg_device_cuda_gpu(ClimgDevice *device, GError **error)
{
    Sharing *sharing = find_sharing(device, error);
    return sharing ? &sharing->gpu : NULL;
}

static const ClimgWaitList no_waits;

/* The command's waits come first, since they include another queue's release. */
static cl_int acquire(const ClimgSharedMemory *shared, cl_command_queue queue, const ClimgWaitList *after)
{
    const cl_int status =
        after->count ? clEnqueueBarrierWithWaitList(queue, CLIMG_AFTER(after, NULL)) : CL_SUCCESS;
    return status == CL_SUCCESS ? shared->sharing->acquire(queue, 1, &shared->memory, 0, NULL, NULL) : status;
}

static cl_int release(const ClimgSharedMemory *shared, cl_command_queue queue)
{
    return shared->sharing->release(queue, 1, &shared->memory, 0, NULL, NULL);
}

cl_int climg_enqueue_acquire(const ClimgBuffer *buffer, cl_command_queue queue)
{
    return buffer->shared ? acquire(buffer->shared, queue, &no_waits) : CL_SUCCESS;
}

cl_int climg_enqueue_release(const ClimgBuffer *buffer, cl_command_queue queue)
{
    return buffer->shared ? release(buffer->shared, queue) : CL_SUCCESS;
}

/* NULL too if an earlier operand has the same buffer, as the planes of a frame do. */
static const ClimgSharedMemory *shared_operand(const ClimgCommand *command, int index)
{
    const ClimgBuffer *buffer = command->operands[index].buffer;
    for (int i = 0; buffer->shared && i < index; i++)
        if (command->operands[i].buffer == buffer)
            return NULL;
    return buffer->shared;
}

static cl_int enqueue_from(int operand, const ClimgCommand *command, /* NOLINT(misc-no-recursion) */
                           cl_command_queue queue, const ClimgWaitList *after, cl_event *done)
{
    for (; operand < command->operand_count; operand++) {
        const ClimgSharedMemory *shared = shared_operand(command, operand);
        if (!shared)
            continue;
        cl_int status = acquire(shared, queue, after);
        if (status != CL_SUCCESS)
            return status;
        status = enqueue_from(operand + 1, command, queue, &no_waits, NULL);
        const cl_int released = release(shared, queue);
        return status == CL_SUCCESS ? released : status;
    }
    return command->enqueue(command, queue, after, done);
}

cl_int climg_enqueue_command(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                             cl_event *done)
{
    return enqueue_from(0, command, queue, after, done);
}

/* Commands name a buffer's memory only as they are submitted, so the change takes its place among them. Its
 * data points to the new memory, until the buffer takes that over. */
static cl_int enqueue_move(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                           cl_event *done)
{
    ClimgBuffer *buffer = command->operands[0].buffer;
    ClimgSharedMemory **shared = command->data;
    if (buffer->shared) /* another thread came first */
        return clEnqueueMarkerWithWaitList(queue, CLIMG_AFTER(after, done));

    cl_int status = acquire(*shared, queue, after);
    if (status == CL_SUCCESS)
        status = clEnqueueCopyBuffer(queue, buffer->memory, (*shared)->memory, 0, 0,
                                     buffer->size + CLIMG_BUFFER_SLACK, 0, NULL, NULL);
    if (status == CL_SUCCESS)
        status = release(*shared, queue);
    if (status != CL_SUCCESS)
        return status;
    g_autoptr(GMutexLocker) allocating = g_mutex_locker_new(&buffer->allocation_lock);
    clReleaseMemObject(buffer->memory);
    buffer->shared = g_steal_pointer(shared);
    buffer->memory = buffer->shared->memory;
    clRetainMemObject(buffer->memory);
    return CL_SUCCESS;
}

static void free_move(gpointer data)
{
    g_clear_pointer((ClimgSharedMemory **)data, climg_shared_memory_free);
    g_free(data);
}

static bool is_shared(ClimgBuffer *buffer)
{
    g_autoptr(GMutexLocker) allocating = g_mutex_locker_new(&buffer->allocation_lock);
    return buffer->shared;
}

bool climg_buffer_share(ClimgBuffer *buffer, GError **error)
{
    if (is_shared(buffer))
        return true;
    ClimgDevice *device = buffer->device;
    const Sharing *sharing = find_sharing(device, error);
    ClimgSharedMemory *shared =
        sharing ? shared_memory_new(device, sharing, buffer->size + CLIMG_BUFFER_SLACK, error) : NULL;
    if (!shared)
        return false;
    g_mutex_lock(&device->lock);
    device->counters[CLIMG_COUNTER_ALLOCATIONS]++;
    g_mutex_unlock(&device->lock);

    ClimgCommand *command = climg_command_new(device, enqueue_move, "share a buffer with CUDA", 1);
    command->data = g_memdup2(&shared, sizeof(ClimgSharedMemory *));
    command->release_data = free_move;
    command->operands[0] = (ClimgOperand){buffer, CLIMG_ACCESS_WRITE};
    return climg_run_command(command, error);
}

void *climg_buffer_cuda_address(const ClimgBuffer *buffer)
{
    return (void *)(guintptr)buffer->shared->block.address; /* NOLINT(performance-no-int-to-ptr) */
}
