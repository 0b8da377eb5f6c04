#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include "stand-in.h"
#include "core/cuda-api.h"
#include <CL/cl.h>
#include <dlfcn.h>
#include <glib.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr, readability-identifier-naming) */
enum {
    INVALID_VALUE = 1,
    INVALID_CONTEXT = 201,
    NOT_SUPPORTED = 801,
    DEVICE_UUID = 0x106a,
    GRAIN = 1 << 16,
};

CudaStandIn cuda_stand_in;

static _Thread_local struct {
    CUcontext stack[8];
    int depth;
    CUDA_MEMCPY2D queued[8];
    int queued_count;
} thread;

static const CUuuid uuid = {"a stand-in's GPU"};

static bool fails(const char *function)
{
    return g_strcmp0(cuda_stand_in.failing, function) == 0;
}

/* Defines a function of the driver, which fails when it is told to. */
#define DRIVER(name, parameters, ...) \
    CUresult name parameters;         \
    CUresult name parameters          \
    {                                 \
        if (fails(#name))             \
            return INVALID_VALUE;     \
        __VA_ARGS__;                  \
        return CUDA_SUCCESS;          \
    }
#define IN_CONTEXT     \
    if (!thread.depth) \
    return INVALID_CONTEXT

static char *first_row(const CUmemcpy2DSide *side)
{
    return side->memory_type == CU_MEMORYTYPE_DEVICE ? (char *)side->device : side->host;
}

static void copy_rows(const CUDA_MEMCPY2D *copy)
{
    g_assert_true(copy->from.pitch >= copy->row_bytes && copy->to.pitch >= copy->row_bytes);
    for (size_t row = 0; row < copy->rows; row++)
        memcpy(first_row(&copy->to) + row * copy->to.pitch, first_row(&copy->from) + row * copy->from.pitch,
               copy->row_bytes);
    g_atomic_int_inc(copy->from.memory_type == copy->to.memory_type ? &cuda_stand_in.device_copies
                                                                    : &cuda_stand_in.host_copies);
}

/* Makes the oldest copy, so that it takes several polls to finish a frame. */
static bool advance(void)
{
    if (!thread.queued_count)
        return false;
    copy_rows(thread.queued);
    memmove(thread.queued, thread.queued + 1, --thread.queued_count * sizeof *thread.queued);
    return true;
}

/* clang-format off */
DRIVER(cuInit, (unsigned flags))
DRIVER(cuDriverGetVersion, (int *version), *version = 12000)
DRIVER(cuGetErrorName, (CUresult result, const char **text), *text = "STAND_IN")
DRIVER(cuGetErrorString, (CUresult result, const char **text), *text = "the stand-in refused")
DRIVER(cuDeviceGetCount, (int *count), *count = 1)
DRIVER(cuDeviceGet, (CUdevice *device, int index), *device = index)
DRIVER(cuDeviceGetName, (char *name, int size, CUdevice device), g_strlcpy(name, "stand-in", size))
DRIVER(cuDeviceGetAttribute, (int *value, int attribute, CUdevice device), *value = 256)
DRIVER(cuDeviceCanAccessPeer, (int *can, CUdevice device, CUdevice peer), *can = false)
DRIVER(cuDeviceGetUuid_v2, (CUuuid *own, CUdevice device), *own = uuid; own->bytes[0] += cuda_stand_in.is_other_gpu)
DRIVER(cuDeviceGetUuid, (CUuuid *own, CUdevice device), return cuDeviceGetUuid_v2(own, device))

DRIVER(cuDevicePrimaryCtxRetain, (CUcontext *context, CUdevice device), *context = &cuda_stand_in)
DRIVER(cuDevicePrimaryCtxRelease_v2, (CUdevice device))
DRIVER(cuCtxCreate_v2, (CUcontext *context, unsigned flags, CUdevice device), *context = thread.stack[thread.depth++] = g_malloc(1))
DRIVER(cuCtxDestroy_v2, (CUcontext context), g_free(context))
DRIVER(cuCtxPushCurrent_v2, (CUcontext context), thread.stack[thread.depth++] = context)
DRIVER(cuCtxPopCurrent_v2, (CUcontext *context), IN_CONTEXT; thread.depth--; if (context) *context = thread.stack[thread.depth])
DRIVER(cuCtxGetCurrent, (CUcontext *context), *context = thread.depth ? thread.stack[thread.depth - 1] : NULL)
DRIVER(cuCtxGetDevice, (CUdevice *device), IN_CONTEXT; *device = 0)

DRIVER(cuStreamCreate, (CUstream *stream, unsigned flags), IN_CONTEXT; *stream = cuda_stand_in.newest_stream = g_malloc(1))
DRIVER(cuStreamDestroy_v2, (CUstream stream), g_free(stream))
DRIVER(cuStreamDestroy, (CUstream stream), g_free(stream))
DRIVER(cuCtxSynchronize, (void), IN_CONTEXT; while (advance()) {})
DRIVER(cuStreamSynchronize, (CUstream stream), return cuCtxSynchronize())
DRIVER(cuStreamQuery, (CUstream stream), IN_CONTEXT; if (advance()) return CUDA_ERROR_NOT_READY)
DRIVER(cuMemcpy2D_v2, (const CUDA_MEMCPY2D *copy), IN_CONTEXT; copy_rows(copy))
DRIVER(cuMemcpy2DAsync_v2, (const CUDA_MEMCPY2D *copy, CUstream stream), IN_CONTEXT; thread.queued[thread.queued_count++] = *copy;
       if (stream && stream == cuda_stand_in.newest_stream) g_atomic_int_inc(&cuda_stand_in.copies_on_newest_stream))

DRIVER(cuMemAllocHost_v2, (void **host, unsigned size), *host = g_malloc0(size))
DRIVER(cuMemFreeHost, (void *host), g_free(host))
DRIVER(cuMemAllocPitch_v2, (void **address, size_t *pitch, size_t width, size_t rows, unsigned element),
       IN_CONTEXT; *pitch = (width + 511) / 512 * 512; *address = g_malloc0(*pitch * rows))
DRIVER(cuMemFree_v2, (void *address), g_free(address))

/* A handle is the descriptor of a file in memory. */
DRIVER(cuMemGetAllocationGranularity, (size_t *bytes, const CUmemAllocationProp *kind, int option), *bytes = GRAIN)
DRIVER(cuMemCreate, (CUmemGenericAllocationHandle *handle, size_t size, const CUmemAllocationProp *kind, unsigned long long flags),
       *handle = memfd_create("cuda", MFD_CLOEXEC); g_assert_true(size % GRAIN == 0 && ftruncate((int)*handle, (off_t)size) == 0))
DRIVER(cuMemRelease, (CUmemGenericAllocationHandle handle), close((int)handle))
DRIVER(cuMemExportToShareableHandle, (void *exported, CUmemGenericAllocationHandle handle, int type, unsigned long long flags),
       *(int *)exported = dup((int)handle))
DRIVER(cuMemAddressReserve, (CUdeviceptr *address, size_t size, size_t alignment, CUdeviceptr wish, unsigned long long flags),
       *address = (CUdeviceptr)mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))
DRIVER(cuMemAddressFree, (CUdeviceptr address, size_t size), munmap((void *)address, size))
DRIVER(cuMemMap, (CUdeviceptr address, size_t size, size_t offset, CUmemGenericAllocationHandle handle, unsigned long long flags),
       g_assert_true(mmap((void *)address, size, PROT_NONE, MAP_SHARED | MAP_FIXED, (int)handle, 0) != MAP_FAILED);
       g_atomic_int_inc(&cuda_stand_in.shared_blocks))
DRIVER(cuMemUnmap, (CUdeviceptr address, size_t size), g_atomic_int_add(&cuda_stand_in.shared_blocks, -1))
DRIVER(cuMemSetAccess, (CUdeviceptr address, size_t size, const CUmemAccessDesc *access, size_t count),
       mprotect((void *)address, size, PROT_READ | PROT_WRITE))

/* GStreamer loads these, and the tests never reach them. */
#define UNUSED(name) DRIVER(name, (void), return NOT_SUPPORTED)
UNUSED(cuCtxEnablePeerAccess) UNUSED(cuCtxDisablePeerAccess) UNUSED(cuMemAlloc_v2)
UNUSED(cuModuleLoadData) UNUSED(cuModuleUnload)
UNUSED(cuModuleGetFunction) UNUSED(cuLaunchKernel) UNUSED(cuTexObjectCreate) UNUSED(cuTexObjectDestroy)
UNUSED(cuGraphicsMapResources) UNUSED(cuGraphicsUnmapResources) UNUSED(cuGraphicsResourceSetMapFlags_v2)
UNUSED(cuGraphicsSubResourceGetMappedArray) UNUSED(cuGraphicsResourceGetMappedPointer_v2)
UNUSED(cuGraphicsUnregisterResource) UNUSED(cuGraphicsGLRegisterImage) UNUSED(cuGraphicsGLRegisterBuffer)
UNUSED(cuGLGetDevices) UNUSED(cuGLGetDevices_v2) UNUSED(cuEventCreate) UNUSED(cuEventDestroy) UNUSED(cuEventDestroy_v2)
UNUSED(cuEventRecord) UNUSED(cuEventSynchronize) UNUSED(cuIpcGetEventHandle) UNUSED(cuIpcOpenEventHandle)
UNUSED(cuIpcGetMemHandle) UNUSED(cuIpcOpenMemHandle) UNUSED(cuIpcCloseMemHandle) UNUSED(cuCtxGetLimit) UNUSED(cuCtxSetLimit)
UNUSED(cuMemcpyDtoD_v2) UNUSED(cuMemcpyDtoDAsync_v2) UNUSED(cuMemcpyDtoH_v2) UNUSED(cuMemcpyDtoHAsync_v2)
UNUSED(cuMemcpyHtoD_v2) UNUSED(cuMemcpyHtoDAsync_v2) UNUSED(cuMemsetD2D8_v2) UNUSED(cuMemsetD2D8Async)
UNUSED(cuMemsetD2D16_v2) UNUSED(cuMemsetD2D16Async) UNUSED(cuMemsetD2D32_v2) UNUSED(cuMemsetD2D32Async)
UNUSED(cuGraphicsEGLRegisterImage) UNUSED(cuGraphicsResourceGetMappedEglFrame)
UNUSED(cuImportExternalMemory) UNUSED(cuDestroyExternalMemory) UNUSED(cuExternalMemoryGetMappedBuffer)
UNUSED(cuExternalMemoryGetMappedMipmappedArray) UNUSED(cuImportExternalSemaphore) UNUSED(cuDestroyExternalSemaphore)
UNUSED(cuSignalExternalSemaphoresAsync) UNUSED(cuWaitExternalSemaphoresAsync)

static const char extensions[] = "cl_khr_device_uuid cl_khr_external_memory_opaque_fd";
/* clang-format on */

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, size_t size, void *value, size_t *size_needed)
{
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY) {
        *(cl_bool *)value = CL_FALSE;
        return CL_SUCCESS;
    }
    if (name != CL_DEVICE_EXTENSIONS && name != DEVICE_UUID)
        return REAL(clGetDeviceInfo)(id, name, size, value, size_needed);
    const size_t length = name == DEVICE_UUID ? sizeof uuid : sizeof extensions;
    if (value)
        memcpy(value, name == DEVICE_UUID ? (const void *)&uuid : extensions, MIN(size, length));
    if (size_needed)
        *size_needed = length;
    return CL_SUCCESS;
}

/* OpenCL works on a copy of the file, which is exchanged at each acquire and release. So pixels are wrong if
 * either is left out, or is not waited for. */
typedef struct {
    void *file;
    size_t size;
} Import;

static GMutex lock;
static GHashTable *imports;

static void forget_import(cl_mem memory, void *data)
{
    const Import *import = data;
    munmap(import->file, import->size);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_hash_table_remove(imports, memory);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    *status = CL_INVALID_PROPERTY;
    cl_mem memory = fails(__func__) ? NULL : clCreateBuffer(context, flags, size, NULL, status);
    if (!memory)
        return NULL;
    const int descriptor = (int)properties[1];
    Import *import = g_new(Import, 1);
    *import = (Import){mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0), size};
    close(descriptor);
    clSetMemObjectDestructorCallback(memory, forget_import, import);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!imports)
        imports = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(imports, memory, import);
    return memory;
}

static Import find_import(cl_mem memory)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    return *(Import *)g_hash_table_lookup(imports, memory);
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *memory, cl_uint waits,
                      const cl_event *after, cl_event *done)
{
    const Import import = find_import(*memory);
    return clEnqueueWriteBuffer(queue, *memory, CL_FALSE, 0, import.size, import.file, waits, after, done);
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *memory, cl_uint waits,
                      const cl_event *after, cl_event *done)
{
    const Import import = find_import(*memory);
    return clEnqueueReadBuffer(queue, *memory, CL_FALSE, 0, import.size, import.file, waits, after, done);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    if (g_str_equal(name, "clEnqueueAcquireExternalMemObjectsKHR"))
        return acquire;
    if (g_str_equal(name, "clEnqueueReleaseExternalMemObjectsKHR"))
        return release;
    return REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
}
/* NOLINTEND(performance-no-int-to-ptr, readability-identifier-naming) */
