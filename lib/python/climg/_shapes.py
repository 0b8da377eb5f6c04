"""The sizes and depths of results that differ from their source's."""

from . import _c as lib
from . import _checks as checks

Picture = lib.Image | lib.Frame
MAX_LEVELS = lib.MAX_PYRAMID_LEVELS


def _size(picture: Picture) -> tuple[int, int]:
    plane = picture.planes[0] if isinstance(picture, lib.Frame) else picture
    return plane.width, plane.height


def signed(image: lib.Image) -> int:
    """A depth that holds a derivative of the image."""
    return lib.DEPTH_16S if image.depth == lib.DEPTH_8U else lib.DEPTH_32F


def summed(image: lib.Image) -> int:
    """A depth that holds the sum of any such image."""
    return lib.DEPTH_32F if image.depth == lib.DEPTH_32F else lib.DEPTH_64S


def grown(picture: Picture, across: int, down: int) -> tuple[int, int]:
    width, height = _size(picture)
    return checks.size((width + across, height + down))


def flipped(picture: Picture, flip: int) -> tuple[int, int]:
    width, height = _size(picture)
    return (height, width) if flip & lib.FLIP_TRANSPOSE else (width, height)


def _factor(levels: int) -> int:
    if not 1 <= levels < MAX_LEVELS:
        raise ValueError(f"levels must be from 1 to {MAX_LEVELS - 1}, not {levels}")
    return 1 << levels


def halved(picture: Picture, levels: int) -> tuple[int, int]:
    (width, height), factor = _size(picture), _factor(levels)
    return -(-width // factor), -(-height // factor)


def doubled(picture: Picture, levels: int) -> tuple[int, int]:
    (width, height), factor = _size(picture), _factor(levels)
    return checks.size((width * factor, height * factor))


def subsampled(image: lib.Image, grid: lib.Grid) -> tuple[int, int]:
    across, down = (max(step, 1) for step in grid.step)
    return -(-image.width // across), -(-image.height // down)


def product(a: lib.Image, b: lib.Image, params: lib.GemmParams) -> tuple[int, int]:
    return b.height if params.transpose_b else b.width, a.width if params.transpose_a else a.height
