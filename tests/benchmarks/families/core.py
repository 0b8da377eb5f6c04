"""Blurs, the affine warp, remap, pyrDown and colour conversion."""

from functools import cache, partial
from typing import Any

import cv2
import numpy as np
from support import float64
from support.binding import climg

from benchmarks.families import core_npp
from benchmarks.operations import CV_INTERPOLATION, MAIN_TYPES, Array, Call, Entry, Npp, Operation

ALL_TYPES = ("8UC1", "8UC3", "8UC4", "16UC1", "32FC1")
ANGLE = 30
PYRAMID_WEIGHTS = np.array([1, 4, 6, 4, 1]) / 16


def filtered_rows(weights: Array, step: int, image: Array, rows: Array) -> Array:
    radius = len(weights) // 2
    x = np.arange(-radius, image.shape[1] + radius)
    y = step * rows[:, None] + np.arange(-radius, radius + 1)
    strips = np.moveaxis(float64.read(image, x[None, None, :], y[..., None], "reflect-101"), 1, -1) @ weights
    result: Array = np.lib.stride_tricks.sliding_window_view(strips, len(weights), 1)[:, ::step] @ weights
    return result


def sampled_rows(image: Array, x: Array, y: Array, interpolation: str) -> Array:
    result: Array = float64.sample(image, x, y, interpolation)
    if interpolation == "nearest":
        # Single precision may fall on either side of a tie.
        result[(np.abs(x % 1 - 0.5) < 0.01) | (np.abs(y % 1 - 0.5) < 0.01)] = np.nan
    return result


def box(size: int, width: int, height: int) -> Operation:
    return Operation(
        lambda src, dst: climg.bind("blur", src, dst, method="box", kernel_width=size),
        lambda src, dst: cv2.blur(src, (size, size), dst),
        partial(filtered_rows, np.full(size, 1 / size), 1),
        f"clblur method=box kernel-width={size}",
        npp=Npp("nppif", partial(core_npp.box, size)),
        cv_cuda=lambda cv, src, dst: cv.averageblur_into(dst, src, (size, size), (-1, -1), cv.Border.REFLECT101),
    )


def gaussian(size: int, width: int, height: int) -> Operation:
    sigma = round(0.4 + 0.6 * (size // 2), 1)  # that of NPP's fixed masks, so that they can take part
    weights = cv2.getGaussianKernel(size, sigma).ravel()
    return Operation(
        lambda src, dst: climg.bind("blur", src, dst, kernel_width=size, sigma=sigma),
        lambda src, dst: cv2.GaussianBlur(src, (size, size), sigma, dst),
        partial(filtered_rows, weights, 1),
        f"clblur kernel-width={size} sigma={sigma}",
        npp=Npp("nppif", core_npp.gaussian, [weights.astype(np.float32)[None, :]]),
        cv_cuda=lambda cv, src, dst: cv.gaussian_into(dst, src, (size, size), (sigma, sigma), cv.Border.REFLECT101),
    )


def warp(interpolation: str, width: int, height: int) -> Operation:
    matrix = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), ANGLE, 1)

    def reference(image: Array, rows: Array) -> Array:
        x, y = (a * np.arange(width) + b * rows[:, None] + c for a, b, c in cv2.invertAffineTransform(matrix).tolist())
        return sampled_rows(image, x, y, interpolation)

    return Operation(
        lambda src, dst: climg.bind(
            "warp_affine", src, dst, list(matrix.flat), "input-to-output", interpolation=interpolation
        ),
        lambda src, dst: cv2.warpAffine(src, matrix, (width, height), dst, CV_INTERPOLATION[interpolation]),
        reference,
        f"clwarpaffine angle={ANGLE} interpolation={interpolation}",
        part=1e-3,
        npp=Npp("nppig", partial(core_npp.warp, matrix, interpolation)),
        cv_cuda=lambda cv, src, dst: cv.warp_affine_into(
            dst,
            src,
            matrix.astype(np.float32),
            getattr(cv.Interp, interpolation.upper()),
            border_mode=cv.Border.CONSTANT,
            border_value=np.zeros(4, np.float32),
        ),
    )


@cache
def lens_map(width: int, height: int) -> Array:
    """Undoes the barrel distortion of a wide lens."""
    camera = np.array([[0.6 * width, 0, (width - 1) / 2], [0, 0.6 * width, (height - 1) / 2], [0, 0, 1]])
    distortion = np.array([-0.28, 0.07, 0, 0])
    return cv2.initUndistortRectifyMap(camera, distortion, np.eye(3), camera, (width, height), cv2.CV_32FC2)[0]


def remap(interpolation: str, width: int, height: int) -> Operation:
    positions = lens_map(width, height)
    no_map: Any = None
    return Operation(
        lambda src, table, dst: climg.bind("remap", src, dst, table, None, interpolation=interpolation),
        lambda src, table, dst: cv2.remap(src, table, no_map, CV_INTERPOLATION[interpolation], dst),
        lambda image, rows: sampled_rows(image, positions[rows, :, 0], positions[rows, :, 1], interpolation),
        f"clremap map-x=table0.npy interpolation={interpolation}",
        part=1e-3,
        tables=[positions],
        npp=Npp("nppig", partial(core_npp.remap, interpolation), list(np.moveaxis(positions, -1, 0))),
    )


def pyr_down(width: int, height: int) -> Operation:
    return Operation(
        lambda src, dst: climg.bind("pyr_down", src, dst),
        lambda src, dst: cv2.pyrDown(src, dst),
        partial(filtered_rows, PYRAMID_WEIGHTS, 2),
        "clpyrdown",
        levels=0,
        output=((height + 1) // 2, (width + 1) // 2, 0),
        npp=Npp("nppif", core_npp.pyr_down, [PYRAMID_WEIGHTS.astype(np.float32)[None, :]]),
    )


def nv12_to(layout: str, interpolation: str, width: int, height: int) -> Operation:
    """BT.601 in limited range, which is all that OpenCV offers. No peer interpolates chroma."""
    code = getattr(cv2, f"COLOR_YUV2{layout}_NV12")

    def ours(luma: Any, chroma: Any, dst: Any) -> Call:
        source = climg.struct("ClimgFrame", layout="NV12", site="left", planes=[luma, chroma])
        result = climg.struct("ClimgFrame", layout=layout, planes=[dst])
        call: Call = climg.bind("convert_color", source, result, interpolation=interpolation)
        return call

    def reference(luma: Array, chroma: Array, rows: Array) -> Array:
        x, y = np.meshgrid(np.arange(width), rows)
        u, v = (x // 2, y // 2) if interpolation == "nearest" else (x / 2, (y - 0.5) / 2)
        cb, cr = np.moveaxis(float64.sample(chroma, u, v, interpolation, "replicate") - 128, -1, 0) / 224
        gray = (luma[rows, :, 0] - 16.0) / 219
        red, blue = gray + 1.402 * cr, gray + 1.772 * cb
        green = (gray - 0.299 * red - 0.114 * blue) / 0.587
        result: Array = 255 * np.dstack([red, green, blue, np.ones_like(red)][: len(layout)])
        return result

    return Operation(
        ours,
        lambda luma, chroma, dst: cv2.cvtColorTwoPlane(luma, chroma, code, dst),
        reference,
        f"clcvtcolor interpolation={interpolation} ! video/x-raw,format={layout}",
        output=(height, width, len(layout)),
        inputs=lambda luma: [luma, np.dstack([luma[::2, ::2], luma[1::2, 1::2]])],
        npp=Npp("nppicc", core_npp.nv12),
        cv_cuda=lambda cv, src, dst: cv.cvtcolor_into(dst, src, getattr(cv.ColorConversion, f"YUV2{layout}_NV12")),
    )


TABLE = [
    Entry("box-3x3", partial(box, 3), ALL_TYPES, MAIN_TYPES),
    Entry("box-15x15", partial(box, 15), MAIN_TYPES),
    Entry("gaussian-9x9", partial(gaussian, 9), ALL_TYPES, MAIN_TYPES),
    Entry("gaussian-31x31", partial(gaussian, 31), MAIN_TYPES),
    Entry("warp-linear", partial(warp, "linear"), ALL_TYPES, MAIN_TYPES),
    Entry("warp-nearest", partial(warp, "nearest"), MAIN_TYPES),
    Entry("warp-cubic", partial(warp, "cubic"), MAIN_TYPES),
    Entry("remap-linear", partial(remap, "linear"), ALL_TYPES, MAIN_TYPES),
    Entry("remap-nearest", partial(remap, "nearest"), MAIN_TYPES),
    Entry("remap-cubic", partial(remap, "cubic"), MAIN_TYPES),
    Entry("pyrdown", pyr_down, ALL_TYPES, ("8UC1", "8UC3", "8UC4")),
    Entry("nv12-to-rgb", partial(nv12_to, "RGB", "nearest"), ("NV12",), ("NV12",)),
    Entry("nv12-to-rgb-linear", partial(nv12_to, "RGB", "linear"), ("NV12",)),
    Entry("nv12-to-rgba", partial(nv12_to, "RGBA", "nearest"), ("NV12",)),
]
