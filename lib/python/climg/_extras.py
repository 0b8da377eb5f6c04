"""The few calls whose C form has no likeness in Python."""

import ctypes as ct
import threading
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from . import _arguments as arguments
from . import _c as lib
from . import _checks as checks
from . import _shapes as shapes
from ._arguments import AnyImage
from ._device import Device, device_or_default
from ._errors import checked
from ._image import Size, allocate


def build_pyramid(src: AnyImage, count: int) -> list[AnyImage]:
    """`count` levels: the picture itself, and then each by pyr_down() from the one before."""
    if not 1 <= checks.integer(count, "count") <= lib.MAX_PYRAMID_LEVELS:
        raise ValueError(f"count must be from 1 to {lib.MAX_PYRAMID_LEVELS}, not {count}")
    top = arguments.image(src, "src", ())
    rest: list[lib.Image] = [
        allocate(top.memory.device, *shapes.halved(top, i), top.depth, top.channels) for i in range(1, count)
    ]
    checked(lib.climg_build_pyramid, checks.structs(lib.Image, [top, *rest]), 1 + len(rest))
    return [src, *(arguments.deliver(level, None, src) for level in rest)]


def list_tiles(size: Size, tile_size: Size, overlap: float = 0.2) -> NDArray[Any]:
    """The regions that cover a picture by rows, for make_tensor_batch(). Neighbours share `overlap` of a side."""
    given, count = (
        (*checks.size(size), *checks.size(tile_size, "tile_size"), checks.real(overlap, "overlap")),
        ct.c_int(),
    )
    checked(lib.climg_list_tiles, *given, None, 0, ct.byref(count))
    tiles = (lib.Region * count.value)()
    checked(lib.climg_list_tiles, *given, tiles, len(tiles), ct.byref(count))
    return np.array(tiles)


# C keeps a pointer to each thread's running timer.
_running = threading.local()


class Timer(checks.Object):
    """Adds up the time that the device spends on the operations called inside `with timer:`. Timers do not nest."""

    def __init__(self, device: Device | str | None = None) -> None:
        self._adopt(checked(lib.climg_timer_new, device_or_default(device)._c))

    def __enter__(self) -> Self:
        if getattr(_running, "timer", None):
            raise RuntimeError("Timers do not nest")
        _running.timer = self._c
        lib.climg_timer_start(_running.timer)
        return self

    def __exit__(self, *_: object) -> None:
        lib.climg_timer_stop(_running.timer)
        del _running.timer

    @property
    def seconds(self) -> float:
        """The total so far. This waits for the timed operations."""
        total = ct.c_double()
        checked(lib.climg_timer_read, self._c, ct.byref(total))
        return total.value
