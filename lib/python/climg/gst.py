"""Frames, tensors and measurements from pipelines that run through PyGObject, with no download."""

import ctypes as ct
import functools
import importlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _c as lib
from . import _checks as checks
from ._device import Device, device_or_default
from ._errors import Error, InvalidError, checked
from ._frame import Frame
from ._library import FOLDERS
from ._memory import Memory, share_memory
from ._tensor import Tensor

__all__ = ["frame", "new_sample", "read_message", "register", "slots", "tensor"]


@functools.cache
def _native() -> Any:
    """Loaded at the first use, so that work on arrays needs no GStreamer."""
    return importlib.import_module("._gstreamer", __package__)


@functools.cache
def _gst() -> Any:
    importlib.import_module("gi").require_version("Gst", "1.0")
    return importlib.import_module("gi.repository.Gst")


def _address(value: object, name: str, kind: str) -> int:
    """PyGObject hashes a boxed value to its address."""
    if not isinstance(value, getattr(_gst(), kind)):
        raise checks.wrong_type(value, name, f"a Gst.{kind}")
    return int(importlib.import_module("gi.repository.GObject").GBoxed.__hash__(value))


def register() -> None:
    """Initialises GStreamer, and adds the plugin that came with this package unless it has found one itself."""
    gst = _gst()
    gst.init(None)
    _native()
    if gst.Registry.get().find_plugin("climg"):
        return
    paths = (folder / place / "libgstclimg.so" for folder in FOLDERS for place in ("gstreamer-1.0", "gst"))
    if not (path := next((path for path in paths if path.exists()), None)):
        raise Error("GStreamer has not found the climg plugin, and none came with this package")
    gst.Plugin.load_file(str(path))


def _buffer_of(sample: int) -> int:
    if not (buffer := _native().sample_buffer(sample)):
        raise InvalidError("The sample has no buffer")
    return int(buffer)


def _borrow(buffer: int, address: int) -> Memory:
    """The ClimgBuffer at `address`, which is behind one of the GstBuffer's memories."""
    native = _native()
    device = checks.adopt(Device, lib.climg_device_ref(native.memory_device(native.peek_memory(buffer, 0))))
    memory = share_memory(address, device)
    memory.lender = native.reference(buffer)
    return memory


def _frame_of(sample: int) -> Frame:
    view = lib.Frame()
    checked(_native().sample_frame, sample, view)
    view.memories = [_borrow(_buffer_of(sample), address) for address in {p.buffer for p in view.planes if p.buffer}]
    return Frame._wrap(view)


def frame(sample: Any) -> Frame:
    """The picture of a Gst.Sample where it is, with the colorimetry of its caps. It is only for reading.

    A cl* element must have put it on the device. The frame keeps the sample's buffer from being reused.
    """
    return _frame_of(_address(sample, "sample", "Sample"))


def _tensor_of(sample: int) -> Tensor:
    native, buffer = _native(), _buffer_of(sample)
    caps = native.sample_caps(sample)
    stated = native.fields(native.caps_structure(caps, 0)) if caps and native.caps_size(caps) else {}
    memory = native.peek_memory(buffer, 0) if native.memory_count(buffer) == 1 else None
    if stated.get("types") not in lib.TensorType.members or not memory or not native.memory_buffer(memory):
        raise InvalidError("The sample does not hold a tensor from cltensor")
    shape = tuple(int(length) for length in reversed(stated.get("dimensions", "0").split(":")))
    dtype, offset = np.dtype(stated["types"]), ct.c_size_t()
    size = native.memory_sizes(memory, ct.byref(offset), None)
    if min(shape) < 1 or checks.byte_count(shape, dtype) > size:
        raise InvalidError(f"The sample's {size} bytes do not hold the {dtype} {shape} of its caps")
    return Tensor._wrap(_borrow(buffer, native.memory_buffer(memory)), offset.value, shape, dtype)


def tensor(sample: Any) -> Tensor:
    """The batch of a Gst.Sample from cltensor, where it is. It keeps the sample's buffer from being reused."""
    return _tensor_of(_address(sample, "sample", "Sample"))


def _slots_of(sample: int) -> NDArray[Any]:
    native, buffer = _native(), _buffer_of(sample)
    found = np.zeros(native.tensor_slots(buffer, None, 0), np.dtype(native.Slot))
    native.tensor_slots(buffer, found.ctypes.data, len(found))
    return found


def slots(sample: Any) -> NDArray[Any]:
    """A row for each used slot of a Gst.Sample from cltensor, with the fields `scale`, `offset` and `region_id`.

    A position (x, y) in slot i lies in the frame at (x, y) * slots["scale"][i] + slots["offset"][i].
    """
    return _slots_of(_address(sample, "sample", "Sample"))


def read_message(message: Any) -> dict[str, Any]:
    """The fields of a Gst.Message, such as those of clstats and clcorners. Arrays of numbers are NumPy's."""
    native = _native()
    found: dict[str, Any] = native.fields(native.message_structure(_address(message, "message", "Message")))
    return found


def new_sample(caps: Any, *, device: Device | str | None = None) -> tuple[Any, Frame]:
    """A Gst.Sample of undefined pixels for fixed raw video caps, and the frame to give operations as their `dst`.

    The sample may be pushed into an appsrc as soon as that work is queued.
    """
    native, home, view = _native(), device_or_default(device), lib.Frame()
    made = checked(native.sample_new, home._c, _address(caps, "caps", "Caps"), view)
    view.memories = [share_memory(view.planes[0].buffer, home)]
    # PyGObject cannot wrap a pointer, so the memory goes into a buffer of its making.
    buffer = _gst().Buffer.new()
    native.append_memory(_address(buffer, "buffer", "Buffer"), native.take_memory(_buffer_of(made), 0))
    return _gst().Sample.new(buffer, caps, None, None), Frame._wrap(view)
