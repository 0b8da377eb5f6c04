"""Images on a device, and copying them from and to other libraries' arrays."""

from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _c as lib
from . import _checks as checks
from . import _enums as enums
from ._ctypes import ErrorPointer
from ._device import Device, device_or_default
from ._dlpack import CudaArray, Exporter, is_on_cuda
from ._errors import checked, exception
from ._memory import Memory, View

Size: TypeAlias = tuple[int, int]
Depth: TypeAlias = enums.Depth | DTypeLike


def _dtype_of(word: str) -> np.dtype[Any]:
    """From a depth's name, such as 16s or 10u-high."""
    name = word.partition("-")[0]
    return np.dtype({"u": "u", "s": "i", "f": "f"}[name[-1]] + str(-(-int(name[:-1]) // 8)))


DTYPES = {depth: _dtype_of(word) for word, depth in lib.Depth.members.items()}
# The first depth of a type is the one that fills it.
DEPTHS = {dtype: depth for depth, dtype in reversed(DTYPES.items())}


def depth_of(dtype: Any, name: str = "dtype") -> int:
    if isinstance(dtype, str) and dtype[:1].isdigit():
        return lib.Depth.parse(dtype, name)
    if (found := DEPTHS.get(np.dtype(dtype).newbyteorder("="))) is None:
        raise TypeError(f"{name} is {np.dtype(dtype)}, but an image holds {', '.join(map(str, reversed(DEPTHS)))}")
    return found


def allocate(device: Device, width: int, height: int, depth: int, channels: int) -> lib.Image:
    """A struct with one attribute more than C's: `memory`, which owns its buffer."""
    image, error = lib.Image(), ErrorPointer()
    lib.climg_image_alloc(image, device._c, width, height, depth, channels, error)
    if error:
        raise exception(error)
    image.memory = memory = Memory(image.buffer)
    memory.device = device
    return image


class Rows(NamedTuple):
    """An array as an image. `stride` is None unless C can step through it by rows."""

    height: int
    width: int
    channels: int
    stride: int | None


def rows_of(array: NDArray[Any] | CudaArray, name: str) -> Rows:
    """A network's leading axes of length 1 are dropped, and a 1-D array is one row."""
    axes = list(zip(array.shape, array.strides, strict=True))
    while len(axes) > 2 and axes[0][0] == 1 and (len(axes) > 3 or axes[2][0] > 4):
        del axes[0]
    if not 1 <= len(axes) <= 3 or (len(axes) == 3 and not 1 <= axes[2][0] <= 4):
        raise ValueError(f"{name} must have the shape (height, width) or (height, width, 1 to 4), not {array.shape}")
    (height, down), (width, across), (channels, step) = ([(1, 0)] * (len(axes) == 1) + axes + [(1, 0)])[:3]
    pixel = channels * array.dtype.itemsize
    down = down if height > 1 else width * pixel
    is_packed = (channels == 1 or step == array.dtype.itemsize) and (width == 1 or across == pixel)
    stride = down if is_packed and down >= width * pixel and array.dtype.isnative else None
    return Rows(checks.integer(height, name), checks.integer(width, name), channels, stride)


def foreign_array(value: Any, name: str) -> NDArray[Any] | CudaArray:
    if isinstance(value, np.ndarray):
        return value
    if is_on_cuda(value):
        return CudaArray(value, name)
    array = np.from_dlpack(value) if hasattr(value, "__dlpack__") else np.asarray(value)
    if array.ndim == 0 or array.dtype == object:
        raise checks.wrong_type(value, name, "an array or a climg.Image")
    return array


def _fitted(image: lib.Image, array: NDArray[Any] | CudaArray, name: str) -> Rows:
    rows = rows_of(array, name)
    dtype = np.dtype(np.uint8) if array.dtype == bool else array.dtype.newbyteorder("=")
    if (rows[:3], dtype) != ((image.height, image.width, image.channels), DTYPES[image.depth]):
        raise ValueError(f"{name} is {array.dtype} {array.shape}, which does not fit {Image._wrap(image)}")
    if rows.stride is None and isinstance(array, CudaArray):
        raise ValueError(f"The pixels of {name} do not follow each other in its rows: make it contiguous")
    return rows


def write(image: lib.Image, array: NDArray[Any] | CudaArray, name: str) -> None:
    """True becomes 255, as masks have it."""
    stride = _fitted(image, array, name).stride or 0
    if isinstance(array, CudaArray):
        array.copy(lib.climg_image_write_cuda, image, stride)
        if array.dtype == bool:
            checked(lib.climg_threshold, image, image, 0, 255, None)
        return
    if not stride or array.dtype == bool:
        array = np.ascontiguousarray(array * np.uint8(255) if array.dtype == bool else array, DTYPES[image.depth])
        stride = array.nbytes // image.height
    checked(lib.climg_image_write, image, array.ctypes.data, stride)


def read(image: lib.Image, target: Any, name: str) -> None:
    if not hasattr(target, "__dlpack__"):  # NumPy would make a copy of it, which the caller never sees
        raise checks.wrong_type(target, name, "an array or a climg.Image")
    array = foreign_array(target, name)
    stride = _fitted(image, array, name).stride or 0
    if isinstance(array, CudaArray):
        array.copy(lib.climg_image_read_cuda, image, stride)
    elif stride and array.flags.writeable and array.dtype != bool:
        checked(lib.climg_image_read, image, array.ctypes.data, stride)
    else:
        array[...] = Image._wrap(image).numpy().reshape(array.shape)


def allocate_like(array: NDArray[Any] | CudaArray, name: str, device: Device, dtype: Depth | None = None) -> lib.Image:
    height, width, channels, _ = rows_of(array, name)
    usual = np.uint8 if array.dtype == bool else array.dtype
    return allocate(device, width, height, depth_of(usual if dtype is None else dtype, name), channels)


def upload(value: Any, name: str, device: Device, depth: Depth | None = None) -> lib.Image:
    array = foreign_array(value, name)
    image = allocate_like(array, name, device, depth)
    write(image, array, name)
    return image


class Image(Exporter):
    """Interleaved pixels on a device. Operations on them are only queued, and nothing is transferred.

    `pixels` is copied: a NumPy array of (height, width) or (height, width, channels), or anything that speaks DLPack.
    `depth` is for samples that do not fill their 16 bits, such as "10u".
    """

    __slots__ = ("_c",)
    _c: lib.Image

    def __init__(self, pixels: Any, *, depth: enums.Depth | None = None, device: Device | str | None = None) -> None:
        self._c = upload(pixels, "pixels", device_or_default(device), depth)

    @classmethod
    def _wrap(cls, image: lib.Image) -> Self:
        made = cls.__new__(cls)
        made._c = image
        return made

    @classmethod
    def empty(cls, shape: tuple[int, ...], dtype: Depth = np.uint8, *, device: Device | str | None = None) -> Self:
        """Undefined pixels, of (height, width) or (height, width, channels)."""
        if len(shape) not in (2, 3):
            raise ValueError(f"shape must be (height, width) or (height, width, channels), not {shape}")
        height, width, channels = (checks.integer(length, "shape") for length in (*shape, 1)[:3])
        return cls._wrap(allocate(device_or_default(device), width, height, depth_of(dtype), channels))

    @property
    def width(self) -> int:
        return int(self._c.width)

    @property
    def height(self) -> int:
        return int(self._c.height)

    @property
    def channels(self) -> int:
        return int(self._c.channels)

    @property
    def shape(self) -> tuple[int, ...]:
        """As in OpenCV, an image of one channel has two axes."""
        return (self.height, self.width, self.channels)[: 2 + (self.channels > 1)]

    @property
    def dtype(self) -> np.dtype[Any]:
        return DTYPES[self._c.depth]

    @property
    def depth(self) -> enums.Depth:
        depth: enums.Depth = lib.Depth.word(self._c.depth)
        return depth

    @property
    def device(self) -> Device:
        device: Device = self._c.memory.device
        return device

    def write(self, pixels: Any) -> None:
        """Replaces the pixels with those of an array of the same shape and type."""
        self._c.memory.before_writing("The image")
        write(self._c, foreign_array(pixels, "pixels"), "pixels")
        self._c.memory.after_writing()

    def numpy(self) -> NDArray[Any]:
        """A copy on the host. This waits for the device."""
        array = np.empty(self.shape, self.dtype)
        self._c.memory.before_reading()
        checked(lib.climg_image_read, self._c, array.ctypes.data, array.strides[0])
        return array

    def crop(self, x: int, y: int, width: int, height: int) -> Self:
        """A view of a rectangle, which shares the pixels."""
        part = lib.Image()
        checked(lib.climg_image_crop, self._c, part, *rectangle(x, y, width, height))
        part.memory = self._c.memory
        return self._wrap(part)

    def __getitem__(self, key: slice | tuple[slice, slice]) -> Self:
        """image[top:bottom, left:right] is a view, as from crop()."""
        return self.crop(*sliced(key, self.width, self.height))

    def _view(self) -> View:
        shape, sample = self.shape, self.dtype.itemsize
        strides = (self._c.stride, self.channels * sample, sample)[: len(shape)]
        return View(self._c.memory, self._c.offset, shape, strides, self.dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.numpy(), self.depth)

    def __repr__(self) -> str:
        return f"<climg.Image {self.width}x{self.height} {self.depth.upper()}C{self.channels}>"


def _unpickle(pixels: NDArray[Any], depth: enums.Depth) -> Image:
    return Image(pixels, depth=depth)


def from_dlpack(array: Any, *, device: Device | str | None = None) -> Image:
    """An image with the pixels of a PyTorch, CuPy, JAX or NumPy array. From CUDA, it is one copy within the GPU."""
    return Image(array, device=device)


def rectangle(x: int, y: int, width: int, height: int) -> list[int]:
    return list(map(checks.integer, (x, y, width, height), ("x", "y", "width", "height")))


def sliced(key: object, width: int, height: int) -> tuple[int, int, int, int]:
    parts = key if isinstance(key, tuple) else (key, slice(None))
    if len(parts) != 2 or not all(isinstance(part, slice) and part.step in (None, 1) for part in parts):
        raise TypeError("Only [top:bottom, left:right] makes a view. For anything else, call numpy() first")
    (top, bottom, _), (left, right, _) = parts[0].indices(height), parts[1].indices(width)
    return left, top, right - left, bottom - top
