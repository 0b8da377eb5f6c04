#include "core/cuda-driver.h"
#include "io/lazy-library.h"
#include <string.h>

/* clang-format off */
#define CUDA_FUNCTIONS(X) \
    X(cuInit) X(cuGetErrorString) X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetUuid_v2) \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease_v2) X(cuCtxGetCurrent) X(cuCtxGetDevice) \
    X(cuCtxPushCurrent_v2) X(cuCtxPopCurrent_v2) X(cuCtxSynchronize) X(cuStreamQuery) X(cuMemcpy2DAsync_v2) \
    X(cuMemGetAllocationGranularity) X(cuMemCreate) X(cuMemRelease) X(cuMemExportToShareableHandle) \
    X(cuMemAddressReserve) X(cuMemAddressFree) X(cuMemMap) X(cuMemUnmap) X(cuMemSetAccess)
/* clang-format on */
CLIMG_LAZY_LIBRARY(cuda, CUDA_FUNCTIONS, "libcuda.so.1");

static bool cuda_ok(CUresult result, const char *action, GError **error)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *text = NULL;
    cuda.cuGetErrorString(result, &text);
    return climg_fail(error, CLIMG_ERROR_DEVICE, "Could not %s: %s (CUDA error %d)", action,
                      text ? text : "the driver refused", result);
}

bool climg_cuda_find_gpu(ClimgCudaGpu *gpu, const CUuuid *uuid, GError **error)
{
    if (!climg_lazy_library_load(&cuda_library, NULL))
        return climg_fail(error, CLIMG_ERROR_NOT_BUILT, "CUDA's driver is missing or too old: %s",
                          cuda_library.failure);
    int count = 0;
    if (!cuda_ok(cuda.cuInit(0), "start CUDA", error) ||
        !cuda_ok(cuda.cuDeviceGetCount(&count), "list CUDA's devices", error))
        return false;
    CUuuid other;
    for (gpu->index = 0; gpu->index < count; gpu->index++)
        if (cuda.cuDeviceGet(&gpu->device, gpu->index) == CUDA_SUCCESS &&
            cuda.cuDeviceGetUuid_v2(&other, gpu->device) == CUDA_SUCCESS &&
            memcmp(&other, uuid, sizeof other) == 0)
            return true;
    return climg_fail(error, CLIMG_ERROR_NO_DEVICE, "It is not one of CUDA's %d devices", count);
}

void climg_cuda_release_gpu(ClimgCudaGpu *gpu)
{
    if (gpu->primary)
        cuda.cuDevicePrimaryCtxRelease_v2(gpu->device);
    g_mutex_clear(&gpu->lock);
}

static CUresult map(ClimgCudaBlock *block, CUmemGenericAllocationHandle handle, CUmemLocation location)
{
    CUdeviceptr address;
    CUresult result = cuda.cuMemAddressReserve(&address, block->size, 0, 0, 0);
    if (result != CUDA_SUCCESS)
        return result;
    if ((result = cuda.cuMemMap(address, block->size, 0, handle, 0)) != CUDA_SUCCESS) {
        cuda.cuMemAddressFree(address, block->size);
        return result;
    }
    block->address = address;
    return cuda.cuMemSetAccess(address, block->size,
                               &(CUmemAccessDesc){location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}, 1);
}

bool climg_cuda_allocate(ClimgCudaBlock *block, const ClimgCudaGpu *gpu, gsize size, int *descriptor,
                         GError **error)
{
    static const char action[] = "allocate memory that CUDA can share";
    const CUmemAllocationProp kind = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                      CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
                                      {CU_MEM_LOCATION_TYPE_DEVICE, gpu->device}};
    gsize grain;
    if (!cuda_ok(cuda.cuMemGetAllocationGranularity(&grain, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM), action,
                 error))
        return false;
    *block = (ClimgCudaBlock){.size = (size + grain - 1) / grain * grain};
    CUmemGenericAllocationHandle handle;
    if (!cuda_ok(cuda.cuMemCreate(&handle, block->size, &kind, 0), action, error))
        return false;
    CUresult result = map(block, handle, kind.location);
    if (result == CUDA_SUCCESS)
        result = cuda.cuMemExportToShareableHandle(descriptor, handle, kind.handle_types, 0);
    cuda.cuMemRelease(handle); /* the mapping keeps the memory */
    if (result != CUDA_SUCCESS)
        climg_cuda_free(block);
    return cuda_ok(result, action, error);
}

void climg_cuda_free(ClimgCudaBlock *block)
{
    if (block->address) {
        cuda.cuMemUnmap(block->address, block->size);
        cuda.cuMemAddressFree(block->address, block->size);
    }
    block->address = 0;
}

static CUresult find_context(ClimgCudaGpu *gpu, CUcontext *context)
{
    CUresult result = cuda.cuCtxGetCurrent(context);
    if (result != CUDA_SUCCESS || *context)
        return result;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&gpu->lock);
    if (!gpu->primary && (result = cuda.cuDevicePrimaryCtxRetain(context, gpu->device)) == CUDA_SUCCESS)
        gpu->primary = *context;
    *context = gpu->primary;
    return result;
}

static CUresult enqueue_copy(const ClimgRows *rows, CUstream stream)
{
    const CUDA_MEMCPY2D copy = {
        {.memory_type = CU_MEMORYTYPE_DEVICE, .device = (guintptr)rows->from, .pitch = rows->from_stride},
        {.memory_type = CU_MEMORYTYPE_DEVICE, .device = (guintptr)rows->to, .pitch = rows->to_stride},
        rows->row_bytes,
        rows->rows};
    return cuda.cuMemcpy2DAsync_v2(&copy, stream);
}

enum { /* microseconds */
    LONGEST_SPIN = 50,
    SHORTEST_NAP = 100,
    TICK = 1000,
};

/* A thread is in a crowd if other threads wait this many times between two of its own waits. */
#define CROWD 8

/* Decoders spin while the GPU is with OpenCL, so each change between the APIs costs CPU time. In a crowd,
 * threads therefore go on together at the next tick, and their kernels share one change. A thread whose waits
 * come too fast to spare a tick does not join in. Returns whether the thread is alone. */
static bool join_crowd(gint64 now)
{
    static guint waits; /* atomic */
    static _Thread_local struct {
        guint waits;
        gint64 time;
    } previous;
    const guint count = g_atomic_int_add(&waits, 1), others = count - previous.waits;
    if (others >= CROWD && now - previous.time > (gint64)2 * TICK)
        g_usleep(TICK - now % TICK);
    previous.waits = count + 1;
    previous.time = now;
    return others == 0;
}

/* The driver's own wait spins a core for as long as the GPU is busy with OpenCL. */
static CUresult await_stream(CUstream stream)
{
    const bool is_alone = join_crowd(g_get_monotonic_time());
    for (const gint64 since = g_get_monotonic_time();;) {
        const CUresult result = cuda.cuStreamQuery(stream);
        if (result != CUDA_ERROR_NOT_READY)
            return result;
        const gint64 waited = g_get_monotonic_time() - since;
        if (!is_alone || waited > LONGEST_SPIN)
            g_usleep(CLAMP(waited / 2, SHORTEST_NAP, TICK));
    }
}

static bool copy_in_context(const ClimgCudaGpu *gpu, const ClimgRows *copies, int count, CUstream stream,
                            GError **error)
{
    CUdevice device;
    if (!cuda_ok(cuda.cuCtxGetDevice(&device), "use the CUDA context", error))
        return false;
    if (device != gpu->device)
        return climg_invalid(error, "The current CUDA context is on another GPU");

    CUresult result = CUDA_SUCCESS;
    if (stream == CLIMG_CUDA_ALL_STREAMS) {
        result = cuda.cuCtxSynchronize();
        stream = NULL;
    }
    for (int i = 0; i < count && result == CUDA_SUCCESS; i++)
        result = enqueue_copy(&copies[i], stream);
    /* After a failure too, since the caller may free what the earlier copies use. */
    const CUresult ending = await_stream(stream);
    return cuda_ok(result, "copy CUDA memory", error) && cuda_ok(ending, "finish CUDA's work", error);
}

bool climg_cuda_copy_and_wait(ClimgCudaGpu *gpu, const ClimgRows *copies, int count, ClimgCudaStream stream,
                              GError **error)
{
    CUcontext context;
    if (!cuda_ok(find_context(gpu, &context), "make a CUDA context", error) ||
        !cuda_ok(cuda.cuCtxPushCurrent_v2(context), "use the CUDA context", error))
        return false;
    const bool copied = copy_in_context(gpu, copies, count, stream, error);
    cuda.cuCtxPopCurrent_v2(&context);
    return copied;
}
