#include "core/cuda.h"
#include "frame/layout.h"

static bool copy_planes(const ClimgFrame *frame, ClimgAccess access, const void *const *pixels,
                        const gssize *strides, ClimgCudaStream stream, GError **error)
{
    if (!climg_check_frame(frame, "frame", error) || !climg_given(pixels, error) ||
        !climg_given(strides, error))
        return false;
    ClimgImage planes[G_N_ELEMENTS(frame->planes)];
    const int count = climg_stored_plane_count(frame);
    for (int i = 0; i < count; i++)
        planes[i] = climg_stored_plane(frame, i);
    return climg_copy_with_cuda(planes, count, access, pixels, strides, stream, error);
}

bool climg_frame_write_cuda(const ClimgFrame *frame, const void *const pixels[4], const gssize strides[4],
                            ClimgCudaStream stream, GError **error)
{
    return copy_planes(frame, CLIMG_ACCESS_WRITE, pixels, strides, stream, error);
}

bool climg_frame_read_cuda(const ClimgFrame *frame, void *const pixels[4], const gssize strides[4],
                           ClimgCudaStream stream, GError **error)
{
    return copy_planes(frame, CLIMG_ACCESS_READ, (const void *const *)pixels, strides, stream, error);
}
