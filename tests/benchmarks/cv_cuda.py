"""NVIDIA's CV-CUDA as a peer, where it is installed: a frame at a time, and in batches. The faster counts."""

import importlib
import importlib.util
import math
from contextlib import ExitStack
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from benchmarks import cuda
from benchmarks.operations import Array, Work
from benchmarks.timing import Contestant, ring_length


def module() -> Any:
    return importlib.import_module("cvcuda") if importlib.util.find_spec("cvcuda") and cuda.is_present() else None


def as_tensor(image: cuda.Image, batch: int) -> Any:
    """The image holds the frames one below the other."""
    rows, array = image.height // batch, image.array
    interface = {
        "version": 3,
        "data": (image.pointer.value, False),
        "typestr": array.dtype.str,
        "shape": (batch, rows, *array.shape[1:]),
        "strides": (rows * image.pitch, image.pitch, *array.strides[1:]),
    }
    return module().as_tensor(SimpleNamespace(__cuda_array_interface__=interface), "NHWC")


def view(tensor: Any, corner: tuple[int, ...], shape: tuple[int, ...], strides: tuple[int, ...] = ()) -> Any:
    """Part of a tensor, for CV-CUDA to wrap. Unless they are given, it has the tensor's last strides."""
    whole = tensor.cuda().__cuda_array_interface__
    start = whole["data"][0] + int(np.dot(corner, whole["strides"]))
    part = {"data": (start, False), "shape": shape, "strides": strides or whole["strides"][-len(shape) :]}
    return SimpleNamespace(__cuda_array_interface__=whole | part, keeps_alive=tensor)


def contestant(work: Work, batch: int, cleanup: ExitStack) -> Contestant:
    assert work.operation.cv_cuda
    # CV-CUDA takes NV12 as one picture, with the chroma below the luma.
    source = np.vstack([plane.reshape(len(plane), *work.planes[0].shape[1:]) for plane in work.planes])
    first = [cuda.Image(np.tile(array, (batch, 1, 1)), cleanup) for array in (source, work.blank)]
    more = math.ceil(ring_length(work.frame_bytes) / batch) - 1
    ring = [first, *([cuda.Image(twin.array, cleanup, twin) for twin in first] for _ in range(more))]
    calls = [partial(work.operation.cv_cuda, module(), *(as_tensor(image, batch) for image in pair)) for pair in ring]

    def read() -> Array:
        return first[1].read()[: len(work.blank)]

    return Contestant(calls, cuda.finish, read, f"batches of {batch}", frames_per_call=batch)


def contestants(work: Work, cleanup: ExitStack) -> dict[str, Contestant]:
    if not work.operation.cv_cuda or not module():
        return {}
    return {str(batch): contestant(work, batch, cleanup) for batch in work.operation.cv_cuda_batches}
