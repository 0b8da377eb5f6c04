/* Sharing pixels with CUDA on an NVIDIA GPU, with no trip through the host. The driver's library is loaded at
 * run time, so nothing here needs CUDA to be installed.
 *
 * The calls work in the thread's current CUDA context, or in the GPU's primary context if it has none. The
 * two APIs cannot wait for each other on the GPU, so it is the calling thread that waits. */
#pragma once

#include <climg/frame.h>

G_BEGIN_DECLS

/* A CUstream or cudaStream_t, with CUDA's own special values: NULL or 1 is the legacy default stream, and 2
 * the thread's. */
typedef void *ClimgCudaStream;

/* Stands for every stream of the context. */
#define CLIMG_CUDA_ALL_STREAMS ((ClimgCudaStream)G_MAXSIZE)

/* CUDA's number for the device. Fails, and says why, if the two cannot share memory. */
CLIMG_API bool climg_device_cuda_index(ClimgDevice *device, int *index, GError **error);

/* Waits for the operations queued on the buffer, and returns the CUDA address of its first byte, which any
 * stream may use at once. The address is aligned to 256 bytes and stays the same for as long as the buffer.
 * The first call moves the buffer into memory that both APIs see. */
CLIMG_API void *climg_buffer_begin_cuda(ClimgBuffer *buffer, ClimgAccess access, GError **error);

/* Waits for what is queued on `stream`, after which operations and maps see what CUDA wrote. Between the two
 * calls, which take the same `access`, the buffer must not be released, and may only be read, if CUDA only
 * reads it too. */
CLIMG_API bool climg_buffer_end_cuda(ClimgBuffer *buffer, ClimgAccess access, ClimgCudaStream stream,
                                     GError **error);

/* Copy the pixels from or to any CUDA memory on the same GPU, whose rows are `stride` bytes apart. The copy
 * runs behind what is queued on `stream`, and is finished when the call returns. No stride may be negative.
 */
CLIMG_API bool climg_image_write_cuda(const ClimgImage *image, const void *pixels, gssize stride,
                                      ClimgCudaStream stream, GError **error);
CLIMG_API bool climg_image_read_cuda(const ClimgImage *image, void *pixels, gssize stride,
                                     ClimgCudaStream stream, GError **error);

/* The same for each plane of a frame, with one wait. */
CLIMG_API bool climg_frame_write_cuda(const ClimgFrame *frame, const void *const pixels[4],
                                      const gssize strides[4], ClimgCudaStream stream, GError **error);
CLIMG_API bool climg_frame_read_cuda(const ClimgFrame *frame, void *const pixels[4], const gssize strides[4],
                                     ClimgCudaStream stream, GError **error);

G_END_DECLS
