/* For the operations that move pixels without reading them as numbers. */
#pragma once

#include "core/shapes.h"

/* As climg_check_same_type(), but 32S is taken too. */
static inline bool climg_check_movable(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return climg_check_32_bits(src, "source", error) &&
           climg_check_type(dst, "destination", src->depth, src->channels, error);
}

/* The same pixels with the fewest channels, so that the types of one size share a kernel. A kernel that does
 * no arithmetic keeps every bit of a float. */
static inline ClimgImage climg_raw_view(const ClimgImage *image)
{
    const int bytes = climg_pixel_bytes(image);
    ClimgImage view = *image;
    view.depth = bytes % 4 == 0 ? CLIMG_DEPTH_32F : bytes % 2 == 0 ? CLIMG_DEPTH_16U : CLIMG_DEPTH_8U;
    view.channels = bytes / climg_depth_info(view.depth)->bytes;
    return view;
}

/* For streaming through rows. */
static inline ClimgShape climg_raw_shape(const ClimgImage *raw)
{
    return climg_block_shape(&climg_raw_blocks, raw, climg_gpu_lanes_for(climg_pixel_bytes(raw)), 1);
}
