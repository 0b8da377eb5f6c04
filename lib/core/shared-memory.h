/* Memory that CUDA allocates and OpenCL imports, so that both can work on it. */
#pragma once

#include "core/cuda-driver.h"
#include "core/opencl.h"

/* NULL, with the reason, if the device cannot share memory with CUDA. */
ClimgCudaGpu *climg_device_cuda_gpu(ClimgDevice *device, GError **error);

/* Queues the buffer's move into shared memory, unless it is there. */
bool climg_buffer_share(ClimgBuffer *buffer, GError **error);

/* For a buffer whose move has been submitted. */
void *climg_buffer_cuda_address(const ClimgBuffer *buffer);

/* OpenCL must acquire shared memory before it uses it, and release it before CUDA does. These do nothing for
 * other buffers. */
cl_int climg_enqueue_acquire(const ClimgBuffer *buffer, cl_command_queue queue);
cl_int climg_enqueue_release(const ClimgBuffer *buffer, cl_command_queue queue);

/* Enqueues a command between those two. It then gives no event, which would come before the release. */
cl_int climg_enqueue_command(const ClimgCommand *command, cl_command_queue queue, const ClimgWaitList *after,
                             cl_event *done);

void climg_shared_memory_free(ClimgSharedMemory *shared);
