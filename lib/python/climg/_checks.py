"""From Python's values to C's. ctypes would wrap a large integer and read past a short array, so each is checked."""

import contextlib
import ctypes as ct
import functools
import math
import operator
import os
import struct
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._ctypes import Enum, Handle, Struct, glib

Text: TypeAlias = str | os.PathLike[str]
Shape: TypeAlias = tuple[str | int, ...]
T = TypeVar("T")
AnyObject = TypeVar("AnyObject", bound="Object")


class Object:
    """One of the library's opaque types, which is released with its last reference."""

    _c: Handle
    _lock: threading.RLock  # held during a call, if C lets only one thread at a time use the type

    def __init__(self) -> None:
        raise TypeError(f"A {type(self).__name__} is made by one of its static methods, or by an operation")

    def _adopt(self, handle: Handle) -> None:
        if not handle:
            raise ValueError(f"The library refused to make a {type(self).__name__}")
        vars(self).setdefault("_lock", threading.RLock())
        self._c = handle


def adopt(kind: type[AnyObject], handle: Handle) -> AnyObject:
    made = kind.__new__(kind)
    made._adopt(handle)
    return made


def lock_of(state: Object | None) -> contextlib.AbstractContextManager[Any]:
    return state._lock if state else contextlib.nullcontext()


def wrong_type(value: object, name: str, wanted: str) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def instance(value: object, name: str, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(value, name, f"a climg.{kind.__name__}")
    return value


_INTEGERS = (ct.c_int8, ct.c_uint8, ct.c_int16, ct.c_uint16, ct.c_int32, ct.c_uint32, ct.c_int64, ct.c_uint64)
_LIMITS = {kind: (np.iinfo(np.dtype(kind)).min, np.iinfo(np.dtype(kind)).max) for kind in _INTEGERS}


def integer(value: Any, name: str, kind: Any = ct.c_int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise wrong_type(value, name, "an integer") from None
    lowest, highest = _LIMITS[kind]
    if not lowest <= number <= highest:
        raise ValueError(f"{name} is out of range: {number}")
    return number


def real(value: Any, name: str) -> float:
    if not hasattr(value, "__float__") or isinstance(value, str):
        raise wrong_type(value, name, "a number")
    return float(value)


def boolean(value: object, name: str) -> bool:
    if not isinstance(value, (int, np.bool_)):
        raise wrong_type(value, name, "True or False")
    return bool(value)


def text(value: object, name: str) -> bytes:
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(value, name, "a string or a path")
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{name} holds a NUL character")
    return encoded


def flags(words: Any, name: str, kind: type[Enum]) -> int:
    several = words if isinstance(words, Iterable) and not isinstance(words, str) else [words]
    return functools.reduce(operator.or_, (kind.parse(word, name) for word in several), 0)


def size(value: Any, name: str = "size") -> tuple[int, int]:
    try:
        width, height = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be (width, height), not {value!r}") from None
    return integer(width, name), integer(height, name)


def _numeric(value: object, name: str) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be made of numbers, not of {array.dtype}")
    return array


@functools.cache
def _flattened(kind: Any) -> tuple[Any, int, np.dtype[Any]]:
    """The element of a C array of any number of axes, how many it has, and their dtype."""
    element, length = kind._type_, kind._length_
    while issubclass(element, ct.Array):
        element, length = element._type_, length * element._length_
    return element, length, np.dtype(element)


def fixed(value: object, name: str, kind: Any, padded: bool) -> Any:
    """An array of the C type. A lone number stands for every channel, and a `padded` array may stop short."""
    (element, length, dtype), array = _flattened(kind), _numeric(value, name)
    if array.size == length and array.dtype is dtype:
        return kind.from_buffer_copy(array.tobytes())
    flat = array.ravel().tolist() * (length if array.ndim == 0 and length <= 4 else 1)
    if len(flat) > length or (len(flat) < length and not padded):
        raise ValueError(f"{name} must have {'at most ' * padded}{length} numbers, not {len(flat)}")
    if dtype.kind != "f":
        flat = [integer(number, name, element) for number in flat]
    return kind.from_buffer_copy(struct.pack(f"{length}{element._type_}", *flat, *[0] * (length - len(flat))))


def _agree(extents: dict[str, int], extent: str, length: int, name: str) -> None:
    if extents.setdefault(extent, integer(length, name)) != length:
        raise ValueError(f"{name} has {length} items, but the arguments before it have {extents[extent]}")


def _pointer(array: NDArray[Any], kind: Any) -> Any:
    pointer = array.ctypes.data_as(ct.POINTER(kind))
    pointer.array = array
    return pointer


def numbers(value: object, name: str, kind: Any, shape: Shape, extents: dict[str, int]) -> Any:
    """A pointer to a copy, which is its `array`. The lengths that `shape` names go into `extents`."""
    array = _numeric(value, name)
    if len(shape) == 1:
        array = array.ravel()
    elif isinstance(shape[1], str):
        array = np.atleast_2d(array)
    elif array.shape[-1:] == shape[1:] or array.size == 0:  # OpenCV gives points as (count, 1, 2)
        array = array.reshape(-1, shape[1])
    if array.ndim != len(shape) or any(isinstance(n, int) and n != m for n, m in zip(shape, array.shape, strict=True)):
        raise ValueError(f"{name} must have the shape ({', '.join(map(str, shape))}), not {array.shape}")
    for extent, length in zip(shape, array.shape, strict=True):
        if isinstance(extent, str):
            _agree(extents, extent, length, name)
    copy = np.array(array, kind, order="C")
    if copy.dtype.kind != "f" and (copy != array).any():
        raise ValueError(f"{name} must hold whole numbers that fit {copy.dtype}")
    return _pointer(copy, kind)


def zeros(kind: Any, shape: Shape, extents: Mapping[str, int]) -> Any:
    return _pointer(np.zeros([extents[n] if isinstance(n, str) else n for n in shape], np.dtype(kind)), kind)


def items(value: object, name: str, extent: str, extents: dict[str, int]) -> list[Any]:
    if not isinstance(value, Sequence | np.ndarray):
        raise wrong_type(value, name, "a sequence")
    found = list(value)
    _agree(extents, extent, len(found), name)
    return found


def first(array: Any, name: str) -> Any:
    if not len(array):
        raise ValueError(f"{name} is empty")
    return array[0]


def structs(kind: type[Struct], made: list[Any]) -> Any:
    array: Any = (kind * len(made))(*made)
    array.kept = made
    return array


def record(value: Any, name: str, kind: Any) -> Any:
    """The fields of a named tuple, which may also come as a plain one or as a row of an array."""
    if isinstance(value, kind):
        return value
    fields = value.tolist() if isinstance(value, np.ndarray | np.void) else value
    if not isinstance(fields, tuple | list) or len(fields) != len(kind._fields):
        raise TypeError(f"{name} must be a climg.{kind.__name__} or ({', '.join(kind._fields)}), not {value!r}")
    return fields


def from_struct(kind: type[T], found: Struct) -> T:
    def field(name: str) -> Any:
        value = getattr(found, name)
        if name in found._enums_:
            return found._enums_[name].word(value)
        return tuple(value) if isinstance(value, ct.Array) else value

    return kind(*map(field, kind._fields))  # type: ignore[attr-defined]


def take_array(pointer: Any, count: int) -> NDArray[Any]:
    """Takes over a list that the library allocated."""
    dtype = np.dtype(pointer._type_)
    array = np.frombuffer(bytearray(ct.string_at(pointer, count * dtype.itemsize)), dtype)
    glib.g_free(pointer)
    return array


def byte_count(shape: tuple[int, ...], dtype: np.dtype[Any]) -> int:
    return integer(math.prod(shape) * dtype.itemsize, "The size in bytes", ct.c_size_t)
