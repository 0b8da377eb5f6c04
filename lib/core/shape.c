/* The work shapes that most kernels share. */
#include "core/launch.h"
#include "core/opencl.h"

bool climg_wants_gpu_shape(const ClimgImage *image)
{
    return image->buffer->device->gpu_shapes;
}

ClimgShape climg_streaming_shape(const ClimgImage *dst)
{
    if (!climg_wants_gpu_shape(dst))
        return (ClimgShape){16, 1, 1, 2048, 16};
    const int lanes = climg_pixel_bytes(dst) <= 2 ? 8 : 4;
    return (ClimgShape){lanes, 32, 4, 32 * lanes, 8};
}

/* As near to one 16-byte access as the pixel allows. */
int climg_gpu_lanes_for(int bytes)
{
    return bytes == 1 ? 16 : bytes == 2 ? 8 : bytes <= 4 ? 4 : bytes <= 8 ? 2 : 1;
}

/* A compact footprint touches few cache lines of the source, however it is turned. */
ClimgShape climg_gathering_shape(const ClimgImage *dst)
{
    if (!climg_wants_gpu_shape(dst))
        return (ClimgShape){16, 1, 1, 128, 32};
    return climg_pixel_bytes(dst) < 4 ? (ClimgShape){4, 16, 8, 64, 32} : (ClimgShape){2, 16, 8, 32, 64};
}
