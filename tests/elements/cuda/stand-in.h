/* A libcuda.so.1 that makes any OpenCL device on the CPU look like a GPU that can share memory with CUDA. A
 * program links or preloads it, so that its OpenCL functions come before the loader's.
 *
 * Its device addresses are host addresses. As on a GPU, a copy is not made until its stream is waited for,
 * and neither API sees the other's writes to shared memory without an acquire or a release. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *failing; /* the name of a function that is to fail */
    bool is_other_gpu;   /* than the OpenCL device */
    int shared_blocks;   /* that are mapped now; atomic, as are the next three */
    int device_copies;   /* with no host memory on either side */
    int host_copies;
    int copies_on_newest_stream;
    void *newest_stream;
} CudaStandIn;

extern CudaStandIn cuda_stand_in;
