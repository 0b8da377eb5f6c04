/* Ordering CUDA's work on a buffer with ours. */
#include "core/cuda.h"
#include "core/image.h"
#include "core/shared-memory.h"
#include "core/step.h"

bool climg_device_cuda_index(ClimgDevice *device, int *index, GError **error)
{
    const ClimgCudaGpu *gpu =
        climg_given(device, error) && climg_given(index, error) ? climg_device_cuda_gpu(device, error) : NULL;
    if (gpu)
        *index = gpu->index;
    return gpu;
}

static void forget_host_copy_locked(ClimgBuffer *buffer)
{
    buffer->valid[CLIMG_SIDE_DEVICE] = true;
    buffer->valid[CLIMG_SIDE_HOST] = false;
}

void *climg_buffer_begin_cuda(ClimgBuffer *buffer, ClimgAccess access, GError **error)
{
    if (!climg_given(buffer, error) || !climg_before_host_access(buffer, CLIMG_ACCESS_READ, error) ||
        !climg_buffer_share(buffer, error) || !climg_buffer_prefetch(buffer, CLIMG_SIDE_DEVICE, error))
        return NULL;
    CLIMG_LOCKED(buffer->device);
    if (buffer->maps && (access == CLIMG_ACCESS_WRITE || buffer->map_access == CLIMG_ACCESS_WRITE)) {
        g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                            "The buffer is still mapped on the host");
        return NULL;
    }
    if (access == CLIMG_ACCESS_WRITE)
        forget_host_copy_locked(buffer);
    return climg_wait_locked(buffer->device, buffer->last, error) && climg_outcome_ok(buffer->outcome, error)
               ? climg_buffer_cuda_address(buffer)
               : NULL;
}

bool climg_buffer_end_cuda(ClimgBuffer *buffer, ClimgAccess access, ClimgCudaStream stream, GError **error)
{
    ClimgCudaGpu *gpu = climg_given(buffer, error) ? climg_device_cuda_gpu(buffer->device, error) : NULL;
    if (!gpu || !climg_cuda_copy_and_wait(gpu, NULL, 0, stream, error))
        return false;
    CLIMG_LOCKED(buffer->device);
    /* Unless the host has written since, whose bytes are then the newer. */
    if (access == CLIMG_ACCESS_WRITE && buffer->valid[CLIMG_SIDE_DEVICE])
        forget_host_copy_locked(buffer);
    return true;
}

static bool check_strides(const ClimgImage *image, gssize stride, GError **error)
{
    return climg_check_stride(image, "CUDA memory", stride, error) &&
           (image->height == 1 || (stride > 0 && image->stride > 0) ||
            climg_invalid(error, "CUDA cannot copy rows with a negative stride"));
}

bool climg_copy_with_cuda(const ClimgImage *images, int count, ClimgAccess access, const void *const *pixels,
                          const gssize *strides, ClimgCudaStream stream, GError **error)
{
    for (int i = 0; i < count; i++)
        if (!climg_given(pixels[i], error) || !check_strides(&images[i], strides[i], error))
            return false;

    ClimgRows copies[4];
    guint8 *address = NULL;
    for (int i = 0; i < count; i++) {
        const ClimgImage *image = &images[i];
        if ((i == 0 || image->buffer != images[i - 1].buffer) &&
            !(address = climg_buffer_begin_cuda(image->buffer, access, error)))
            return false;
        /* CUDA checks the stride of a single row too. */
        const int row = climg_row_bytes(image);
        const gssize ours = MAX(image->stride, row), theirs = image->height == 1 ? row : strides[i];
        copies[i] =
            access == CLIMG_ACCESS_WRITE
                ? (ClimgRows){address + image->offset, ours, pixels[i], theirs, row, image->height}
                : (ClimgRows){(void *)pixels[i], theirs, address + image->offset, ours, row, image->height};
    }
    ClimgCudaGpu *gpu = climg_device_cuda_gpu(climg_image_device(images), NULL);
    const gint64 start = g_get_monotonic_time();
    const bool copied = climg_cuda_copy_and_wait(gpu, copies, count, stream, error);
    climg_count_delay(CLIMG_DELAY_COPYING, start);
    return copied;
}

bool climg_image_write_cuda(const ClimgImage *image, const void *pixels, gssize stride,
                            ClimgCudaStream stream, GError **error)
{
    return climg_check_any_image(image, "image", error) &&
           climg_copy_with_cuda(image, 1, CLIMG_ACCESS_WRITE, &pixels, &stride, stream, error);
}

bool climg_image_read_cuda(const ClimgImage *image, void *pixels, gssize stride, ClimgCudaStream stream,
                           GError **error)
{
    return climg_check_any_image(image, "image", error) &&
           climg_copy_with_cuda(image, 1, CLIMG_ACCESS_READ, (const void *[]){pixels}, &stride, stream,
                                error);
}
