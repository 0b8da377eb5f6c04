"""DLPack, with CUDA where the device shares memory with it, and with the host elsewhere."""

import ctypes as ct
import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _c as lib
from ._device import Device
from ._errors import Error, checked
from ._memory import View, lend_to_cuda, lend_to_host, retype

CPU, CUDA, CUDA_MANAGED = 1, 2, 13
LEGACY_STREAM = 1
TYPE_NAMES = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}

Place: TypeAlias = tuple[int, int]


class DLTensor(ct.Structure):
    _fields_ = (
        ("data", ct.c_void_p),
        ("device_type", ct.c_int32),
        ("device_id", ct.c_int32),
        ("ndim", ct.c_int32),
        ("code", ct.c_uint8),
        ("bits", ct.c_uint8),
        ("lanes", ct.c_uint16),
        ("shape", ct.POINTER(ct.c_int64)),
        ("strides", ct.POINTER(ct.c_int64)),
        ("byte_offset", ct.c_uint64),
    )


_capsule_pointer = ct.PYFUNCTYPE(ct.POINTER(DLTensor), ct.py_object, ct.c_char_p)(
    ("PyCapsule_GetPointer", ct.pythonapi)
)


def _tensor_in(capsule: object) -> Any:
    return _capsule_pointer(capsule, b"dltensor").contents


def _cuda_index(device: Device) -> int:
    index = ct.c_int()
    checked(lib.climg_device_cuda_index, device._c, ct.byref(index))
    return index.value


class Exporter:
    """What can be seen as an array: by NumPy as a copy, and through DLPack where it is."""

    __slots__ = ()

    def _view(self) -> View:
        raise NotImplementedError

    def numpy(self) -> NDArray[Any]:
        """A copy on the host. This waits for the device."""
        return lend_to_host(self._view()).copy()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(lend_to_host(self._view()) if copy is False else self.numpy(), dtype)

    def __dlpack_device__(self) -> Place:
        try:
            return CUDA, _cuda_index(self._view().memory.device)
        except Error:
            return CPU, 0

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: Place | None = None,
        copy: bool | None = None,
    ) -> Any:
        """A capsule of the memory itself, once the work on it has finished, so that any stream may use it at once."""
        view, place = self._view(), self.__dlpack_device__()
        wanted = place if dl_device is None else tuple(dl_device)
        if wanted == (CPU, 0):
            return _host_capsule(view, max_version, copy)
        if wanted != place:
            raise BufferError(f"{view.memory.device.name} cannot share memory with DLPack's device {wanted}")
        # NumPy makes the capsule, whose deleter is then C code that is safe on any thread and at any time.
        capsule = lend_to_cuda(_copied(view) if copy else view).__dlpack__()
        tensor = _tensor_in(capsule)
        tensor.device_type, tensor.device_id = place
        return capsule


def _host_capsule(view: View, max_version: tuple[int, int] | None, copy: bool | None) -> Any:
    """Only from version 1 can a capsule say that it is read-only, so an older consumer gets a copy."""
    array = lend_to_host(view)
    if copy or (copy is None and max_version is None):
        array = array.copy()
    return array.__dlpack__() if max_version is None else array.__dlpack__(max_version=max_version)


def _copied(view: View) -> View:
    length = view.dtype.itemsize + sum((n - 1) * stride for n, stride in zip(view.shape, view.strides, strict=True))
    view.memory.before_reading()
    copy = checked(lib.climg_buffer_copy, view.memory, view.offset, length)
    return view._replace(memory=retype(copy, view.memory.device), offset=0)


def is_on_cuda(value: object) -> bool:
    place = getattr(value, "__dlpack_device__", None)
    return place is not None and place()[0] in (CUDA, CUDA_MANAGED)


class CudaArray:
    """Another library's array, which CUDA's legacy stream may use for as long as this object lives."""

    def __init__(self, producer: Any, name: str) -> None:
        # A capsule that nobody renames releases its array when it is itself released.
        self.capsule = producer.__dlpack__(stream=LEGACY_STREAM)
        tensor = _tensor_in(self.capsule)
        self.name, self.index = name, tensor.device_id
        self.address = (tensor.data or 0) + tensor.byte_offset
        kind = TYPE_NAMES.get(tensor.code, "unknown")
        if kind not in ("int", "uint", "float", "bool") or tensor.lanes != 1:
            raise TypeError(f"{name} holds {kind}{tensor.bits}, which an image cannot")
        self.dtype = np.dtype("bool" if kind == "bool" else f"{kind}{tensor.bits}")
        self.shape = tuple(tensor.shape[: tensor.ndim])
        packed = [functools.reduce(int.__mul__, self.shape[i + 1 :], 1) for i in range(tensor.ndim)]
        steps = tensor.strides[: tensor.ndim] if tensor.strides else packed
        self.strides = tuple(step * self.dtype.itemsize for step in steps)

    def copy(self, function: Any, image: lib.Image, stride: int) -> None:
        """Copies to or from the image, behind the producer's work."""
        if (index := _cuda_index(image.memory.device)) != self.index:
            raise ValueError(f"{self.name} is on CUDA device {self.index}, but the image is on {index}")
        checked(function, image, self.address, stride, LEGACY_STREAM)
