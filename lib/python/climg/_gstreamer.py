"""The few C calls of GStreamer and of libgstreamer-climg that climg.gst makes. Importing this loads them."""

import ctypes as ct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c as lib
from ._ctypes import ErrorPointer, Handle
from ._library import load

_ours = load(f"libgstreamer-climg-1.0.so.{lib.VERSION_MAJOR}")
POINTER, ERROR = ct.c_void_p, ct.POINTER(ErrorPointer)


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    """A library also answers for those that it depends on."""
    return ct.CFUNCTYPE(result, *arguments)((name, _ours))


class MiniObject(Handle):
    release = _ours.gst_mini_object_unref


class Value(ct.Structure):
    _fields_ = (("type", ct.c_size_t), ("data", ct.c_uint64 * 2))


class Slot(ct.Structure):
    _fields_ = (*lib.TensorMapping._fields_, ("region_id", ct.c_int))


reference = _declare("gst_mini_object_ref", MiniObject, POINTER)
sample_buffer = _declare("gst_sample_get_buffer", POINTER, POINTER)
sample_caps = _declare("gst_sample_get_caps", POINTER, POINTER)
caps_size = _declare("gst_caps_get_size", ct.c_uint, POINTER)
caps_structure = _declare("gst_caps_get_structure", POINTER, POINTER, ct.c_uint)
message_structure = _declare("gst_message_get_structure", POINTER, POINTER)
memory_count = _declare("gst_buffer_n_memory", ct.c_uint, POINTER)
peek_memory = _declare("gst_buffer_peek_memory", POINTER, POINTER, ct.c_uint)
take_memory = _declare("gst_buffer_get_memory", POINTER, POINTER, ct.c_uint)
append_memory = _declare("gst_buffer_append_memory", None, POINTER, POINTER)
memory_sizes = _declare("gst_memory_get_sizes", ct.c_size_t, POINTER, POINTER, POINTER)
memory_buffer = _declare("gst_climg_memory_buffer", POINTER, POINTER)
memory_device = _declare("gst_climg_memory_device", POINTER, POINTER)
sample_frame = _declare("gst_climg_sample_frame", ct.c_bool, POINTER, ct.POINTER(lib.Frame), ERROR)
sample_new = _declare("gst_climg_sample_new", MiniObject, POINTER, POINTER, ct.POINTER(lib.Frame), ERROR)
tensor_slots = _declare("gst_climg_tensor_slots", ct.c_int, POINTER, POINTER, ct.c_int)

_type_name = _declare("g_type_name", ct.c_char_p, ct.c_size_t)
_field_count = _declare("gst_structure_n_fields", ct.c_int, POINTER)
_field_name = _declare("gst_structure_nth_field_name", ct.c_char_p, POINTER, ct.c_uint)
_field = _declare("gst_structure_get_value", ct.POINTER(Value), POINTER, ct.c_char_p)
_array_size = _declare("gst_value_array_get_size", ct.c_uint, ct.POINTER(Value))
_array_item = _declare("gst_value_array_get_value", ct.POINTER(Value), ct.POINTER(Value), ct.c_uint)

_NUMBERS = {b"gint": "i4", b"guint": "u4", b"gint64": "i8", b"guint64": "u8", b"gfloat": "f4", b"gdouble": "f8"}


def _numbers(first: Value, count: int, kind: bytes) -> NDArray[Any]:
    """An array's values lie side by side, so a histogram of 65,536 bins is one copy and not as many calls."""
    values = ct.string_at(ct.addressof(first), count * ct.sizeof(Value))
    return np.ndarray(count, _NUMBERS[kind], values, Value.data.offset, ct.sizeof(Value)).copy()


def _read(value: Value) -> Any:
    kind = _type_name(value.type)
    if kind in _NUMBERS:
        return _numbers(value, 1, kind).item()
    if kind == b"gboolean":
        return bool(ct.c_int.from_buffer(value.data))
    if kind == b"gchararray":
        return (ct.c_char_p.from_buffer(value.data).value or b"").decode(errors="replace")
    if kind == b"GstStructure":
        return fields(POINTER.from_buffer(value.data).value)
    if kind != b"GstValueArray":
        return None
    if not (count := _array_size(value)):
        return np.empty(0)
    first = _array_item(value, 0).contents
    if (inner := _type_name(first.type)) in _NUMBERS:
        return _numbers(first, count, inner)
    items = [_read(_array_item(value, i).contents) for i in range(count)]
    return np.array(items) if inner == b"GstValueArray" else items


def fields(structure: int | None) -> dict[str, Any]:
    """Those that are numbers, strings, structures, or arrays of them."""
    names = [_field_name(structure, i) for i in range(_field_count(structure) if structure else 0)]
    found = {name.decode(): _read(_field(structure, name).contents) for name in names}
    return {name: value for name, value in found.items() if value is not None}
