"""How operations take their pictures and give their results.

`beside` is all of a call's pictures as the caller gave them. Arrays go to the device that any of those is on.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _c as lib
from . import _checks as checks
from . import _frame, _image
from ._device import Device, default_device, device_or_default
from ._dlpack import is_on_cuda
from ._frame import Frame
from ._image import Image, depth_of
from ._tensor import Tensor

ImageLike: TypeAlias = Image | NDArray[Any]
FrameLike: TypeAlias = Frame | ImageLike
AnyImage = TypeVar("AnyImage", Image, NDArray[Any])
AnyFrame = TypeVar("AnyFrame", Frame, Image, NDArray[Any])

_ON_DEVICE = (Image, Frame)
# A matrix and a range mean something else in these than in the rest.
_NOT_YUV = {number for word, number in lib.Layout.members.items() if word == "gray" or set(word) <= set("rgbax")}


def chosen(device: Device | str | None) -> Device | None:
    return None if device is None else device_or_default(device)


def _find_device(values: Sequence[object]) -> Device | None:
    for value in values:
        if isinstance(value, (Image, Frame, Tensor)):
            return value.device
        if isinstance(value, Device):
            return value
        if isinstance(value, list | tuple) and (found := _find_device(value)):
            return found
    return None


def device_among(beside: Sequence[object]) -> Device:
    first = beside[0] if beside else None
    if type(first) is Image:  # the usual case, which must be quick
        device: Device = first._c.memory.device
        return device
    return _find_device(beside) or default_device()


def image(value: object, name: str, beside: Sequence[object]) -> lib.Image:
    if isinstance(value, Image):
        found = value._c
        if found.memory.cuda_loans:
            found.memory.wait_for_cuda()
        return found
    if isinstance(value, Frame):
        raise TypeError(f"{name} is a Frame, and this call takes images: use its _frame twin, or the frame's planes")
    return _image.upload(value, name, device_among(beside))


def frame(value: object, name: str, beside: Sequence[object]) -> lib.Frame:
    if not isinstance(value, Frame):
        return _frame.assemble([image(value, name, beside)], None, name)
    found = value._c
    for memory in found.memories:
        if memory.cuda_loans:
            memory.wait_for_cuda()
    return found


def changed_image(value: object, name: str, beside: Sequence[object]) -> lib.Image:
    """An output that the caller gave, with the pixels that it has."""
    found = value._c if isinstance(value, Image) else image(value, name, beside)
    found.memory.before_writing(name)
    return found


def changed_frame(value: object, name: str, beside: Sequence[object]) -> lib.Frame:
    found = value._c if isinstance(value, Frame) else frame(value, name, beside)
    for memory in found.memories:
        memory.before_writing(name)
    return found


def _overwritten_image(value: object, name: str, beside: Sequence[object], depth: int) -> lib.Image:
    """An array's pixels are not uploaded, and it takes the usual depth if its type can hold that."""
    if isinstance(value, _ON_DEVICE):
        return changed_image(value, name, beside)
    array = _image.foreign_array(value, name)
    word = lib.Depth.word(depth) if _image.DTYPES[depth] == array.dtype else None
    return _image.allocate_like(array, name, device_among(beside), word)


def _given_twice(name: str) -> TypeError:
    return TypeError(f"{name} has a size and a type of its own, so give either it or those")


def _asked(size: Any, usual: tuple[int, int] | None, name: str) -> tuple[int, int]:
    if size is None and usual is None:
        raise TypeError(f"Give size=(width, height), or {name}")
    return checks.size(usual if size is None else size)


def image_result(
    given: object,
    name: str,
    beside: Sequence[object],
    size: object,
    dtype: object,
    channels: object,
    usual_size: tuple[int, int] | None,
    usual_depth: int,
    usual_channels: int,
) -> lib.Image:
    if given is not None:
        if not (size is dtype is channels is None):
            raise _given_twice(name)
        return _overwritten_image(given, name, beside, usual_depth)
    width, height = usual_size if size is None and usual_size else _asked(size, usual_size, name)
    depth = usual_depth if dtype is None else depth_of(dtype)
    count = usual_channels if channels is None else checks.integer(channels, "channels")
    return _image.allocate(device_among(beside), width, height, depth, count)


def frame_result(
    given: object,
    name: str,
    beside: Sequence[object],
    size: object,
    dtype: object,
    layout: object,
    usual_size: tuple[int, int] | None,
    usual_depth: int,
    usual_layout: int | None,
    model: lib.Frame | None,
    usual_colors: Mapping[str, object],
    colors: Mapping[str, object] | None,
) -> lib.Frame:
    """A new frame has the colorimetry of `model`, then `usual_colors`, and then `colors`."""
    if given is not None:
        if not (size is dtype is layout is colors is None):
            raise _given_twice(name)
        if isinstance(given, Frame):
            return changed_frame(given, name, beside)
        plane = _overwritten_image(given, name, beside, usual_depth)
        fits_model = model and not model.planes[1].buffer and model.planes[0].channels == plane.channels
        made = _frame.assemble([plane], model.layout if model and fits_model else None, name)
    else:
        if layout is not None:
            usual_layout = lib.Layout.parse(layout, "layout")
        elif usual_layout is None:
            usual_layout = model.layout if model else lib.LAYOUT_RGBA
        width, height = usual_size if size is None and usual_size else _asked(size, usual_size, name)
        depth = usual_depth if dtype is None else depth_of(dtype)
        device = model.memories[0].device if model else device_among(beside)
        made = _frame.allocate(device, width, height, depth, usual_layout)
    if model:
        made = _frame.with_colors_of(model, made)
        if made.layout != model.layout and (made.layout in _NOT_YUV or model.layout in _NOT_YUV):
            made.range = lib.RANGE_USUAL
    if usual_colors or colors:
        _frame.set_colors(made, {**usual_colors, **(colors or {})})
    return made


def deliver(result: Any, given: Any, source: object) -> Any:
    """The output that the caller gave, or else a result of the same kind as `source`, if that can hold it."""
    is_image = type(result) is lib.Image
    if isinstance(given, _ON_DEVICE):
        for memory in [result.memory] if is_image else result.memories:
            memory.after_writing()
        return given
    if given is not None:
        plane = result if is_image else _frame.plane_of(result, result.planes[0])._c
        _image.read(plane, given, "The output")
        return given
    if is_image:
        made = Image._wrap(result)
    elif source is None or isinstance(source, Frame) or result.planes[1].buffer:
        return Frame._wrap(result)
    else:
        made = _frame.plane_of(result, result.planes[0])
    return made if source is None or isinstance(source, _ON_DEVICE) or is_on_cuda(source) else made.numpy()


def tensor_result(
    given: object, beside: Sequence[object], size: object, dtype: Any, layout: object, slots: int, params: Any
) -> tuple[Tensor, lib.Tensor]:
    (width, height), order = checks.size(size), lib.TensorLayout.parse(layout, "layout")
    channels = 1 if lib.ChannelOrder.word(params.channel_order) == "gray" else 3
    shape = (slots, channels, height, width) if order == lib.TENSOR_NCHW else (slots, height, width, channels)
    tensor = Tensor.empty(shape, dtype, device=device_among(beside)) if given is None else given
    tensor = checks.instance(tensor, "dst", Tensor)
    memory, offset, found, _, kind = tensor._view()
    if found != shape:
        raise ValueError(f"dst has the shape {found}, not {shape}")
    memory.before_writing("dst")
    made = lib.Tensor(memory.value, offset, width, height, lib.TensorType.parse(np.dtype(kind).name, "dtype"), order)
    made.keep(memory)
    return tensor, made


def deliver_tensor(tensor: Tensor) -> Tensor:
    tensor._view().memory.after_writing()
    return tensor
