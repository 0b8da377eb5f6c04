"""Tables whose length C works out for itself, so that their shapes must be checked here."""

import ctypes as ct
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _c as lib
from . import _checks as checks
from ._ctypes import Handle, glib


class ColorTable(NamedTuple):
    """Colours for evenly spaced inputs, with 1 as full scale. Inputs are clamped to the domain.

    The entries of curves have the shape (points, 3). Those of a cube are indexed [blue, green, red, channel].
    """

    entries: ArrayLike
    domain_min: ArrayLike = 0
    domain_max: ArrayLike = 1


def color_table(value: ColorTable | ArrayLike, name: str, axes: int) -> lib.ColorTable:
    table = value if isinstance(value, ColorTable) else ColorTable(value)
    entries = np.array(table.entries, np.float32, order="C", ndmin=1)
    if entries.shape != (len(entries),) * axes + (3,):
        raise ValueError(f"{name} must have the shape ({'points, ' * axes}3), not {entries.shape}")
    low = checks.fixed(table.domain_min, "domain_min", ct.c_double * 3, False)
    high = checks.fixed(table.domain_max, "domain_max", ct.c_double * 3, False)
    made = lib.ColorTable(checks.integer(len(entries), name), entries.ctypes.data, low, high)
    made.keep(entries)
    return made


class _Bytes(Handle):
    release = glib.g_bytes_unref


_new_bytes = ct.CFUNCTYPE(_Bytes, ct.c_void_p, ct.c_size_t)(("g_bytes_new", glib))


def map_bytes(positions: ArrayLike, extents: dict[str, int]) -> Handle:
    pairs = np.ascontiguousarray(positions, np.float32)
    if pairs.ndim != 3 or pairs.shape[2] != 2:
        raise ValueError(f"positions must have the shape (height, width, 2), not {pairs.shape}")
    extents["height"], extents["width"] = checks.size(pairs.shape[:2], "positions")
    made: Handle = _new_bytes(pairs.ctypes.data, pairs.nbytes)
    return made
