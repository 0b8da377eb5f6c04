"""libclimg as a contestant: on the device, with transfers, and as a plain copy."""

import ctypes as ct
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from support.binding import Error, climg, device
from support.images import DEPTHS

from benchmarks.operations import Array, Call, Work
from benchmarks.timing import Contestant, ring_length


def device_name() -> str:
    return str(climg.device_name(device()).decode())


def on_gpu() -> bool:
    try:
        cpu = climg.device_open("cpu")
    except Error:
        return True
    is_other = bool(cpu != device())
    climg.device_unref(cpu)
    return is_other


def upload(array: Array, cleanup: ExitStack) -> Any:
    height, width, channels = array.shape
    depth = next(name for name, dtype in DEPTHS.items() if dtype == array.dtype)
    image = climg.struct("ClimgImage")
    climg.image_alloc(image, device(), width, height, depth, channels)
    cleanup.callback(climg.image_clear, image)
    climg.image_write(image, array.ctypes.data, array[0].nbytes)
    climg.buffer_prefetch(image.buffer, "device")
    return image


def clone(image: Any, cleanup: ExitStack) -> Any:
    """Made on the device, so that it needs no pinned memory."""
    twin = type(image).from_buffer_copy(image)
    twin.buffer = climg.buffer_copy(image.buffer, 0, image.stride * image.height)
    cleanup.callback(climg.image_clear, twin)
    return twin


def download(image: Any, blank: Array) -> Array:
    result = np.empty_like(blank)
    climg.image_read(image, result.ctypes.data, result.strides[0])
    return result


def round_trip(sources: list[Any], operation: Call, result: Any) -> Call:
    """From pinned memory and back, one frame at a time, so that nothing overlaps."""
    steps = [climg.bind("buffer_evict", source.buffer) for source in sources]
    steps += [operation, climg.bind("buffer_map", result.buffer, "read"), climg.bind("buffer_unmap", result.buffer)]
    return lambda: [step() for step in steps]


def copies(size: int, cleanup: ExitStack) -> list[Call]:
    """Copies that read and write `size` bytes in all."""
    half = size // 2 // 4096 * 4096  # whole pages copy fastest
    seed = climg.buffer_new(device(), half)
    cleanup.callback(climg.buffer_unref, seed)
    page = climg.struct("ClimgImage", buffer=seed, width=1024, height=1, channels=4)
    climg.set(page, [0, 0, 0, 0])  # which puts it on the device
    unref = climg.dll.climg_buffer_unref

    def copier() -> Call:
        source = climg.buffer_copy(seed, 0, half)
        copy = climg.bind("buffer_copy", source, 0, half)
        # Each result is held until its turn comes again, or one recycled buffer would stay in the cache.
        held = ct.c_void_p(copy())
        cleanup.callback(climg.buffer_unref, source)
        cleanup.callback(unref, held)

        def call() -> None:
            unref(held)
            held.value = copy()

        return call

    return [copier() for _ in range(ring_length(size))]


def contestants(work: Work, cleanup: ExitStack) -> dict[str, Contestant]:
    finish = climg.bind("device_finish", device())
    tables = [upload(table, cleanup) for table in work.operation.tables]
    sources, result = [upload(plane, cleanup) for plane in work.planes], upload(work.blank, cleanup)
    frames = [[*sources, result]]
    frames += [[clone(image, cleanup) for image in frames[0]] for _ in range(ring_length(work.frame_bytes) - 1)]
    calls = [work.operation.ours(*frame[:-1], *tables, frame[-1]) for frame in frames]
    all_bytes = work.frame_bytes + sum(table.nbytes for table in work.operation.tables)
    return {
        "device": Contestant(calls, finish, partial(download, result, work.blank)),
        "full": Contestant([round_trip(sources, calls[0], result)], finish),
        "floor": Contestant(copies(all_bytes, cleanup), finish),
    }
