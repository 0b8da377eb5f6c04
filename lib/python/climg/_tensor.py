"""A network's input on a device."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike

from . import _c as lib
from . import _checks as checks
from ._device import Device, device_or_default
from ._dlpack import Exporter
from ._errors import checked
from ._memory import Memory, View, retype


class Tensor(Exporter):
    """A batch of values with no padding, from make_tensor() or climg.gst.tensor().

    Give it to torch.from_dlpack() or cupy.from_dlpack() where it is, or call numpy() for a copy.
    """

    __slots__ = ("_values",)
    _values: View

    def __init__(self) -> None:
        raise TypeError("A Tensor comes from make_tensor(), climg.gst.tensor() or Tensor.empty()")

    @classmethod
    def _wrap(cls, memory: Memory, offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Self:
        made = cls.__new__(cls)
        strides = tuple(math.prod(shape[axis + 1 :]) * dtype.itemsize for axis in range(len(shape)))
        made._values = View(memory, offset, shape, strides, dtype)
        return made

    @classmethod
    def empty(cls, shape: tuple[int, ...], dtype: DTypeLike = "float32", *, device: Device | str | None = None) -> Self:
        """Undefined values, to be given as `dst`."""
        lengths, home = tuple(checks.integer(length, "shape") for length in shape), device_or_default(device)
        if len(lengths) != 4 or min(lengths) < 1:
            raise ValueError(f"A tensor has four lengths, each from 1, not {lengths}")
        kind = np.dtype(lib.TensorType.word(lib.TensorType.parse(np.dtype(dtype).name, "dtype")))
        buffer = checked(lib.climg_buffer_new, home._c, checks.byte_count(lengths, kind))
        return cls._wrap(retype(buffer, home), 0, lengths, kind)

    @property
    def shape(self) -> tuple[int, ...]:
        """(batch, channels, height, width), or with the layout "nhwc", (batch, height, width, channels)."""
        return self._values.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._values.dtype

    @property
    def device(self) -> Device:
        return self._values.memory.device

    def _view(self) -> View:
        return self._values

    def __repr__(self) -> str:
        return f"<climg.Tensor {self.shape} {self.dtype}>"
