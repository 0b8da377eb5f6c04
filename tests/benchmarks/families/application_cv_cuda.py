"""CV-CUDA's way from a frame and some boxes to a batch of planar floats."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.cv_cuda import view
from benchmarks.operations import Array, Call


def tensor_batch(regions: Array, side: int, width: int, height: int) -> Callable[[Any, Any, Any], object]:
    @functools.cache
    def steps(cv: Any, src: Any, dst: Any) -> list[Call]:
        count = len(regions)
        rgb = cv.Tensor((1, height, width, 3), np.uint8, "NHWC")
        small, floats = (cv.Tensor((count, side, side, 3), dtype, "NHWC") for dtype in (np.uint8, np.float32))
        crops, slots = cv.ImageBatchVarShape(count), cv.ImageBatchVarShape(count)
        for slot, (x, y, w, h) in enumerate(regions.tolist()):
            crops.pushback(cv.as_image(view(rgb, (0, y, x, 0), (h, w, 3)), cv.Format.RGB8))
            slots.pushback(cv.as_image(view(small, (slot, 0, 0, 0), (side, side, 3)), cv.Format.RGB8))
        pitch = dst.cuda().__cuda_array_interface__["strides"][1]
        strides = 3 * side * pitch, side * pitch, pitch, 4
        planes = cv.as_tensor(view(dst, (0, 0, 0, 0), (count, 3, side, side), strides), "NCHW")
        return [
            functools.partial(cv.cvtcolor_into, rgb, src, cv.ColorConversion.YUV2RGB_NV12),
            functools.partial(cv.resize_into, slots, crops, cv.Interp.LINEAR),
            functools.partial(cv.convertto_into, floats, small, 1 / 255),
            functools.partial(cv.reformat_into, planes, floats),
        ]

    return lambda *arguments: [step() for step in steps(*arguments)]
