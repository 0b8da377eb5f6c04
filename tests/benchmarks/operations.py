"""How a family describes an operation: to libclimg, to its element, to the peers, and in float64."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from support.images import full_scale

Array = NDArray[Any]
Call = Callable[[], object]
# The arguments of each NPP function but the last, by its whole name or by that without prefix and type.
Variants = dict[str, tuple[object, ...]]

CV_INTERPOLATION = {"nearest": cv2.INTER_NEAREST, "linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC}
MAIN_TYPES = ("8UC1", "8UC4")


@dataclass
class Npp:
    library: str  # or several, with spaces between
    variants: Callable[..., Variants]
    tables: list[Array] = field(default_factory=list)  # or scratch memory, in the form that NPP wants
    waits: bool = False  # after every call, as the others do to return numbers


@dataclass
class Operation:
    """The callables take the inputs, then any tables, then the output."""

    ours: Callable[..., Call]
    opencv: Callable[..., object] | None
    # From the inputs and some row numbers, those rows of the result; NaN where any value will do.
    # With none, the result is compared with that of OpenCV's CPU code.
    reference: Callable[..., Array] | None = None
    element: str = ""
    # The largest error allowed, in levels and as a part of full scale; the greater applies to deep samples.
    levels: int = 1
    part: float = 1e-5
    inputs: Callable[[Array], list[Array]] = lambda noise: [noise]
    tables: list[Array] = field(default_factory=list)
    output: tuple[int, int, int] | None = None  # rows, columns and channels (0: as the input)
    output_dtype: type[np.generic] | None = None
    # The result is what `ours` and `opencv` return, and `part` is relative to it. It counts as one row.
    returns_numbers: bool = False
    opencv_takes_umats: bool = True
    npp: Npp | None = None
    cv_cuda: Callable[[Any, Any, Any], object] | None = None  # takes the module, a source and a destination
    cv_cuda_batches: tuple[int, ...] = (1, 8)
    # Timing contestants from another CUDA library, by its name.
    cuda: Callable[["Work", ExitStack], dict[str, Any]] | None = None


@dataclass
class Entry:
    """A line of a family's TABLE."""

    label: str
    make: Callable[[int, int], Operation]  # from the width and height
    types: tuple[str, ...] = MAIN_TYPES
    headline_types: tuple[str, ...] = ()  # these have bars of their own, and make the entry run at every size
    has_family_bar: bool = True


@dataclass
class Work:
    """One frame's data, which every contestant is given."""

    operation: Operation
    planes: list[Array]
    blank: Array

    @property
    def frame_bytes(self) -> int:
        return sum(plane.nbytes for plane in self.planes) + self.blank.nbytes

    @property
    def tolerance(self) -> float:
        dtype, operation = self.blank.dtype, self.operation
        if dtype.kind == "f" or operation.returns_numbers:
            return operation.part
        return operation.levels and max(operation.levels, int(operation.part * full_scale(dtype)))
