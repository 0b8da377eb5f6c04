"""Resizing, perspective warps, flips, borders and pyramids. A case's size is that of its larger image."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
from PIL import Image as Picture
from support import float64
from support.binding import climg
from support.scaling import resized

from benchmarks.families import geometry_npp
from benchmarks.families.core import ALL_TYPES, ANGLE, PYRAMID_WEIGHTS, sampled_rows
from benchmarks.operations import CV_INTERPOLATION, MAIN_TYPES, Array, Call, Entry, Npp, Operation

CV_RESIZING = CV_INTERPOLATION | {"area": cv2.INTER_AREA, "lanczos": cv2.INTER_LANCZOS4}
CV_FLIPS = {"vertical": 0, "horizontal": 1, "half-turn": -1}
BYTE_TYPES = ("8UC1", "8UC3", "8UC4")
MARGIN = 5
LEVELS = 4


def corner(divisor: float) -> Callable[[Array], list[Array]]:
    return lambda noise: [noise[: round(noise.shape[0] / divisor), : round(noise.shape[1] / divisor)]]


def resize(interpolation: str, factor: float, width: int, height: int) -> Operation:
    size = round(width * min(factor, 1)), round(height * min(factor, 1))
    return Operation(
        lambda src, dst: climg.bind("resize", src, dst, interpolation=interpolation),
        lambda src, dst: cv2.resize(src, size, dst, interpolation=CV_RESIZING[interpolation]),
        lambda image, rows: resized(image, size, interpolation, rows=rows),
        part=1e-3,
        inputs=corner(max(factor, 1)),
        output=(size[1], size[0], 0),
        npp=Npp("nppig", partial(geometry_npp.resize, interpolation)),
        cv_cuda=None
        if interpolation == "lanczos"
        else lambda cv, src, dst: cv.resize_into(dst, src, getattr(cv.Interp, interpolation.upper())),
    )


def filtered_shrink(factor: float, width: int, height: int) -> Operation:
    """Our default, which is a widened Catmull-Rom as Pillow's bicubic is, against NPP's Lanczos."""
    size = round(width * factor), round(height * factor)

    def reference(image: Array, rows: Array) -> Array:
        planes = (Picture.fromarray(plane.astype(np.float32)) for plane in np.moveaxis(image, -1, 0))
        result = np.dstack([np.asarray(plane.resize(size, Picture.Resampling.BICUBIC)) for plane in planes])
        result[:2] = result[-2:] = result[:, :2] = result[:, -2:] = np.nan  # where Pillow drops taps, and we replicate
        chosen: Array = result[rows]
        return chosen

    return Operation(
        lambda src, dst: climg.bind("resize", src, dst, interpolation="auto"),
        None,
        reference,
        output=(size[1], size[0], 0),
        npp=Npp("nppig", partial(geometry_npp.resize, "lanczos")),
    )


def warped_rows(matrix: Array, interpolation: str, image: Array, rows: Array) -> Array:
    to_source = np.linalg.inv(np.vstack([matrix, [0, 0, 1]])[:3])
    u, v, w = (a * np.arange(image.shape[1]) + b * rows[:, None] + c for a, b, c in to_source)
    return sampled_rows(image, u / w, v / w, interpolation)


def perspective(interpolation: str, width: int, height: int) -> Operation:
    """Squares up a page seen at an angle."""
    page = np.array([[0.15, 0.1], [0.9, 0.02], [0.98, 0.95], [0.03, 0.85]]) * (width, height)
    frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (width - 1, height - 1)
    matrix = cv2.getPerspectiveTransform(page.astype(np.float32), frame.astype(np.float32))
    arguments = list(matrix.flat), "input-to-output", "clip-mirrored"
    return Operation(
        lambda src, dst: climg.bind("warp_perspective", src, dst, *arguments, interpolation=interpolation),
        lambda src, dst: cv2.warpPerspective(src, matrix, (width, height), dst, CV_INTERPOLATION[interpolation]),
        partial(warped_rows, matrix, interpolation),
        part=1e-3,
        npp=Npp("nppig", partial(geometry_npp.perspective, matrix, interpolation)),
        cv_cuda=lambda cv, src, dst: cv.warp_perspective_into(
            dst,
            src,
            matrix.astype(np.float32),
            getattr(cv.Interp, interpolation.upper()),
            border_mode=cv.Border.CONSTANT,
            border_value=np.zeros(4, np.float32),
        ),
    )


def rotate(width: int, height: int) -> Operation:
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), ANGLE, 1)
    return Operation(
        lambda src, dst: climg.bind("rotate", src, dst, ANGLE),
        lambda src, dst: cv2.warpAffine(src, matrix, (width, height), dst),
        partial(warped_rows, matrix, "linear"),
        npp=Npp("nppig", partial(geometry_npp.rotate, ANGLE, matrix)),
    )


def flip(name: str, width: int, height: int) -> Operation:
    return Operation(
        lambda src, dst: climg.bind("flip", src, dst, name),
        lambda src, dst: cv2.flip(src, CV_FLIPS[name], dst),
        levels=0,
        npp=Npp("nppig", partial(geometry_npp.flip, name)),
        cv_cuda=lambda cv, src, dst: cv.flip_into(dst, src, CV_FLIPS[name]),
    )


def transpose(width: int, height: int) -> Operation:
    return Operation(
        partial(climg.bind, "transpose"),
        cv2.transpose,
        levels=0,
        output=(width, height, 0),
        npp=Npp("nppidei", partial(geometry_npp.flip, "transpose")),
    )


def border(rule: str, width: int, height: int) -> Operation:
    return Operation(
        lambda src, dst: climg.bind("copy_with_border", src, dst, MARGIN, MARGIN, border=rule),
        lambda src, dst: cv2.copyMakeBorder(src, MARGIN, MARGIN, MARGIN, MARGIN, float64.BORDERS[rule], dst),
        levels=0,
        output=(height + 2 * MARGIN, width + 2 * MARGIN, 0),
        npp=Npp("nppidei", partial(geometry_npp.border, rule, MARGIN)),
    )


def pyr_up(width: int, height: int) -> Operation:
    return Operation(
        partial(climg.bind, "pyr_up"),
        cv2.pyrUp,
        levels=0,
        inputs=corner(2),
        output=(height, width, 0),
        npp=Npp("nppif", geometry_npp.pyr_up, [PYRAMID_WEIGHTS.astype(np.float32)[None, :]]),
    )


def pyramid(width: int, height: int) -> Operation:
    """Builds the levels, then takes a layer from between the last two. The noise only gives the levels room."""
    size = width // 6, height // 6

    def ours(*images: Any) -> Call:
        levels = list(images[:LEVELS])
        steps = climg.bind("build_pyramid", levels, LEVELS), climg.bind("pyramid_layer", levels, LEVELS, images[-1])
        return lambda: [step() for step in steps]

    def opencv(*images: Any) -> None:
        for level in range(1, LEVELS):
            cv2.pyrDown(images[level - 1], images[level])
        cv2.resize(images[LEVELS - 2], size, images[-1])

    def reference(image: Array, *rest: Array) -> Array:
        quarter = np.atleast_3d(cv2.pyrDown(cv2.pyrDown(image)))
        result: Array = resized(quarter, size, "linear", (0.375, 0.375, width / 4, height / 4), rest[-1])
        return result

    return Operation(
        ours,
        opencv,
        reference,
        inputs=lambda noise: [noise[:: 1 << level, :: 1 << level] for level in range(LEVELS)],
        output=(size[1], size[0], 0),
    )


TABLE = [
    Entry("resize-nearest-half", partial(resize, "nearest", 1 / 2)),
    Entry("resize-nearest-double", partial(resize, "nearest", 2)),
    Entry("resize-linear-half", partial(resize, "linear", 1 / 2)),
    Entry("resize-linear-two-thirds", partial(resize, "linear", 2 / 3), ALL_TYPES),
    Entry("resize-linear-double", partial(resize, "linear", 2), BYTE_TYPES),
    Entry("resize-cubic-two-thirds", partial(resize, "cubic", 2 / 3)),
    Entry("resize-cubic-double", partial(resize, "cubic", 2)),
    Entry("resize-area-half", partial(resize, "area", 1 / 2)),
    Entry("resize-area-two-fifths", partial(resize, "area", 2 / 5)),
    Entry("resize-area-sixth", partial(resize, "area", 1 / 6)),
    Entry("resize-lanczos-half", partial(resize, "lanczos", 1 / 2)),
    Entry("resize-lanczos-double", partial(resize, "lanczos", 2)),
    Entry("resize-auto-half", partial(filtered_shrink, 1 / 2)),
    Entry("resize-auto-third", partial(filtered_shrink, 1 / 3)),
    Entry("perspective-nearest", partial(perspective, "nearest")),
    Entry("perspective-linear", partial(perspective, "linear"), BYTE_TYPES),
    Entry("perspective-cubic", partial(perspective, "cubic")),
    Entry("rotate", rotate),
    Entry("flip-horizontal", partial(flip, "horizontal"), BYTE_TYPES),
    Entry("flip-vertical", partial(flip, "vertical")),
    Entry("transpose", transpose, BYTE_TYPES),
    Entry("border-constant", partial(border, "constant"), (*MAIN_TYPES, "32SC1")),
    Entry("border-replicate", partial(border, "replicate")),
    Entry("pyrup", pyr_up, (*BYTE_TYPES, "16SC3")),
    Entry("pyramid-layer", pyramid),
]
