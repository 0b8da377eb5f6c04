/* The calls to CUDA's driver, which know nothing of OpenCL. */
#pragma once

#include "core/cuda-api.h"
#include "core/error.h"
#include "core/host-copy.h"
#include <climg/cuda.h>

/* Starts as zeros. */
typedef struct {
    int index;
    CUdevice device;
    GMutex lock;
    CUcontext primary; /* retained when first needed, since making it takes long and much memory */
} ClimgCudaGpu;

/* Loads the driver. The calls below need a GPU that this has found. */
bool climg_cuda_find_gpu(ClimgCudaGpu *gpu, const CUuuid *uuid, GError **error);
void climg_cuda_release_gpu(ClimgCudaGpu *gpu);

/* Memory that belongs to no context, so it outlives any pipeline's. */
typedef struct {
    CUdeviceptr address;
    gsize size;
} ClimgCudaBlock;

/* At least `size` bytes, and a file descriptor by which another API can import them. */
bool climg_cuda_allocate(ClimgCudaBlock *block, const ClimgCudaGpu *gpu, gsize size, int *descriptor,
                         GError **error);
void climg_cuda_free(ClimgCudaBlock *block);

/* Makes `count` copies, which may be none, behind what is queued on `stream`, and waits for it. */
bool climg_cuda_copy_and_wait(ClimgCudaGpu *gpu, const ClimgRows *copies, int count, ClimgCudaStream stream,
                              GError **error);
