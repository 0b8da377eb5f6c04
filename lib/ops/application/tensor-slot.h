/* Where a region of a frame goes in a tensor. */
#pragma once

#include "application/tensor-args.h"
#include <climg/tensor.h>

/* Everything has been checked. */
TensorSlot climg_tensor_slot(const ClimgImage *picture, ClimgRegion region, const ClimgTensor *tensor,
                             const ClimgTensorParams *params, ClimgTensorMapping *mapping);
