"""Frames: planes whose samples mean colours."""

import ctypes as ct
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from . import _c as lib
from . import _checks as checks
from . import _enums as enums
from ._ctypes import ErrorPointer
from ._device import Device, device_or_default
from ._dlpack import Exporter
from ._errors import checked, exception
from ._image import Depth, Image, Size, depth_of, rectangle, sliced, upload
from ._memory import Memory, View, adopt_memory

LAYOUT_BY_CHANNELS = {1: lib.LAYOUT_GRAY, 3: lib.LAYOUT_RGB, 4: lib.LAYOUT_RGBA}
COLOR_FIELDS = [field[0] for field in lib.Frame._fields_ if field[0] not in ("layout", "planes")]


def assemble(planes: Sequence[lib.Image], layout: int | None, name: str) -> lib.Frame:
    """A struct with one attribute more than C's: `memories`, which own its planes' buffers."""
    if not 1 <= len(planes) <= 4:
        raise ValueError(f"{name} has {len(planes)} planes, not 1 to 4")
    if layout is None and (len(planes) > 1 or (layout := LAYOUT_BY_CHANNELS.get(planes[0].channels)) is None):
        raise ValueError(f"{name} is not gray, RGB or RGBA: give its layout to climg.Frame()")
    frame = lib.Frame(layout, planes=tuple(planes))
    frame.memories = [plane.memory for plane in planes]
    return frame


def allocate(device: Device, width: int, height: int, depth: int, layout: int) -> lib.Frame:
    frame, error = lib.Frame(), ErrorPointer()
    lib.climg_frame_alloc(frame, device._c, layout, width, height, depth, error)
    if error:
        raise exception(error)
    frame.memories = [adopt_memory(frame.planes[0].buffer, device)]
    return frame


def with_colors_of(model: lib.Frame, frame: lib.Frame) -> lib.Frame:
    made = lib.Frame.from_buffer_copy(model)
    made.layout, made.planes, made.memories = frame.layout, frame.planes, frame.memories
    return made


def set_colors(frame: lib.Frame, colors: Mapping[str, object]) -> None:
    for name, value in colors.items():
        if name not in COLOR_FIELDS:
            raise TypeError(f"A frame has no {name!r}, but has {', '.join(COLOR_FIELDS)}")
        enum = lib.Frame._enums_.get(name)
        setattr(frame, name, enum.parse(value, name) if enum else checks.boolean(value, name))


def plane_of(frame: lib.Frame, plane: lib.Image) -> Image:
    view = lib.Image.from_buffer_copy(plane)
    view.memory = next(memory for memory in frame.memories if memory.value == plane.buffer)
    return Image._wrap(view)


def _split(pixels: Any, layout: int | None) -> list[Any]:
    """OpenCV keeps a 4:2:0 picture as one array, half as tall again."""
    is_planar = layout in (lib.LAYOUT_I420, lib.LAYOUT_YV12)
    if not isinstance(pixels, np.ndarray) or not (is_planar or layout in (lib.LAYOUT_NV12, lib.LAYOUT_NV21)):
        return [pixels]
    if pixels.ndim != 2 or pixels.shape[0] % 3 or pixels.shape[1] % 2:
        raise ValueError(f"4:2:0 in one array has the shape (height * 3 / 2, width), not {pixels.shape}")
    rows, columns = pixels.shape[0] // 3, pixels.shape[1] // 2
    luma, chroma = pixels[: 2 * rows], pixels[2 * rows :]
    return [luma, *chroma.reshape(2, rows, columns)] if is_planar else [luma, chroma.reshape(rows, columns, 2)]


class Frame(Exporter):
    """A picture on a device: its planes, and what their samples mean.

    `planes` is a list of images or arrays, or only one. Images are shared, and arrays are copied. With no `layout`, one
    plane is "gray", "rgb" or "rgba". `colors` sets the attributes from `matrix` to `interlaced`.
    """

    __slots__ = ("_c",)
    _c: lib.Frame
    layout: enums.Layout
    matrix: enums.YuvMatrix
    range: enums.Range
    site: enums.ChromaSite
    transfer: enums.Transfer
    primaries: enums.Primaries
    alpha: enums.AlphaMode
    interlaced: bool

    def __init__(
        self,
        planes: Any,
        layout: enums.Layout | None = None,
        *,
        depth: enums.Depth | None = None,
        device: Device | str | None = None,
        **colors: str | bool,
    ) -> None:
        number = None if layout is None else lib.Layout.parse(layout, "layout")
        given = list(planes) if isinstance(planes, list | tuple) else _split(planes, number)
        home = next((plane.device for plane in given if isinstance(plane, Image)), None) or device_or_default(device)
        images = [plane._c if isinstance(plane, Image) else upload(plane, "planes", home, depth) for plane in given]
        frame = assemble(images, number, "The frame")
        set_colors(frame, colors)
        # Any view checks the planes against the layout.
        checked(lib.climg_frame_field, frame, lib.Frame(), 0)
        self._c = frame

    @classmethod
    def _wrap(cls, frame: lib.Frame) -> Self:
        made = cls.__new__(cls)
        made._c = frame
        return made

    @classmethod
    def empty(
        cls,
        size: Size,
        layout: enums.Layout,
        dtype: Depth = np.uint8,
        *,
        device: Device | str | None = None,
        **colors: str | bool,
    ) -> Self:
        """Undefined pixels, of (width, height)."""
        number = lib.Layout.parse(layout, "layout")
        frame = allocate(device_or_default(device), *checks.size(size), depth_of(dtype), number)
        set_colors(frame, colors)
        return cls._wrap(frame)

    @property
    def width(self) -> int:
        return int(self._c.planes[0].width)

    @property
    def height(self) -> int:
        return int(self._c.planes[0].height)

    @property
    def device(self) -> Device:
        memory: Memory = self._c.memories[0]
        return memory.device

    @property
    def planes(self) -> list[Image]:
        """Views, which share the pixels."""
        return [plane_of(self._c, plane) for plane in self._c.planes if plane.buffer]

    def _part(self, function: Any, *arguments: int) -> Self:
        part = lib.Frame()
        checked(function, self._c, part, *arguments)
        part.memories = self._c.memories
        return self._wrap(part)

    def crop(self, x: int, y: int, width: int, height: int) -> Self:
        """A view of a rectangle, which must start on a chroma sample. crop_frame() copies from anywhere."""
        return self._part(lib.climg_frame_crop, *rectangle(x, y, width, height))

    def __getitem__(self, key: slice | tuple[slice, slice]) -> Self:
        """frame[top:bottom, left:right] is a view, as from crop()."""
        return self.crop(*sliced(key, self.width, self.height))

    def field(self, parity: int) -> Self:
        """A view of the even (0) or odd (1) rows."""
        return self._part(lib.climg_frame_field, checks.integer(parity, "parity"))

    def component(self, index: int) -> tuple[Image, int]:
        """The view that holds R, G, B or Y, U, V (0 to 2) or alpha (3), and its channel there."""
        plane, channel = lib.Image(), ct.c_int()
        checked(lib.climg_frame_component, self._c, checks.integer(index, "index"), plane, ct.byref(channel))
        return plane_of(self._c, plane), channel.value

    def _view(self) -> View:
        only, *others = self.planes
        if others or self.layout == "v210":
            raise BufferError(f"A frame in {self.layout} is no single array: take its planes, or convert_color() it")
        return only._view()

    def __repr__(self) -> str:
        return f"<climg.Frame {self.width}x{self.height} {self.layout} {self.planes[0].depth.upper()}>"


def _field_property(name: str) -> property:
    enum = lib.Frame._enums_.get(name)
    return property(lambda self: enum.word(getattr(self._c, name)) if enum else getattr(self._c, name))


for _name in ("layout", *COLOR_FIELDS):
    setattr(Frame, _name, _field_property(_name))
