#include "core/opencl.h"
#include "core/shapes.h"

bool climg_wants_gpu_shape(const ClimgImage *image)
{
    return image->buffer->device->gpu_shapes;
}

bool climg_wants_lean_shape(const ClimgImage *image)
{
    return image->buffer->device->lean_shapes;
}

ClimgShape climg_shape(const ClimgShapes *shapes, const ClimgImage *image)
{
    if (shapes->lean.lanes && climg_wants_lean_shape(image))
        return shapes->lean;
    return climg_wants_gpu_shape(image) ? shapes->gpu : shapes->cpu;
}

ClimgShape climg_block_shape(const ClimgShapes *shapes, const ClimgImage *image, int lanes, int rows)
{
    const ClimgShape gpu = shapes->gpu;
    if (!climg_wants_gpu_shape(image))
        return shapes->cpu;
    return (ClimgShape){lanes, gpu.group_width, gpu.group_height, gpu.tile_width * lanes,
                        gpu.tile_height * rows};
}

ClimgShape climg_streaming_shape(const ClimgImage *dst)
{
    return climg_shape(climg_pixel_bytes(dst) <= 2 ? &climg_stream_narrow : &climg_stream_wide, dst);
}

ClimgShape climg_gathering_shape(const ClimgImage *dst)
{
    return climg_shape(climg_pixel_bytes(dst) < 4 ? &climg_gather_narrow : &climg_gather_wide, dst);
}

/* As near to one 16-byte access as the pixel allows. */
int climg_gpu_lanes_for(int bytes)
{
    return bytes == 1 ? 16 : bytes == 2 ? 8 : bytes <= 4 ? 4 : bytes <= 8 ? 2 : 1;
}
