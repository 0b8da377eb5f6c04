#pragma once

#include <climg/cuda.h>

/* Copies between up to four checked images of one device and CUDA memory. `access` is to the images. */
bool climg_copy_with_cuda(const ClimgImage *images, int count, ClimgAccess access, const void *const *pixels,
                          const gssize *strides, ClimgCudaStream stream, GError **error);
