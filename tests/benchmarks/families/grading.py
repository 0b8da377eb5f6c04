"""Balance, sharpening, colour maps and demosaicing, beside OpenCV, videobalance and FFmpeg's unsharp."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from support import grading
from support.binding import climg, device

from benchmarks.clips import Clip
from benchmarks.families.temporal import clip_planes
from benchmarks.operations import Array, Call, Entry, Operation
from benchmarks.results import PipelineResult

LAYOUTS = {1: "GRAY", 3: "BGR", 4: "RGBA"}
BALANCE: dict[str, Any] = {"brightness": 0.1, "contrast": 1.2, "saturation": 1.3, "hue": 0.1}
BALANCE_PROPERTIES = " ".join(f"{name}={value}" for name, value in BALANCE.items())


def on_frames(name: str, *arguments: Any, **params: Any) -> Callable[..., Call]:
    def ours(src: Any, dst: Any) -> Call:
        source, result = (climg.struct("ClimgFrame", layout=LAYOUTS[im.channels], planes=[im]) for im in (src, dst))
        call: Call = climg.bind(name, src if name == "debayer" else source, result, *arguments, **params)
        return call

    return ours


def with_alpha(colors: Array, image: Array) -> Array:
    return np.dstack([colors, image[..., 3:]])


def balance(gamma: float, width: int, height: int) -> Operation:
    def reference(image: Array, rows: Array) -> Array:
        if image.shape[2] == 1:
            return np.asarray(grading.balanced_yuv(image[rows], 0, 0, gamma=gamma, **BALANCE)[0])
        return with_alpha(grading.balanced_rgb(image[rows, :, :3], gamma=gamma, **BALANCE), image[rows])

    return Operation(on_frames("balance_frame", gamma=gamma, **BALANCE), None, reference)


def sharpen(sigma: float, width: int, height: int) -> Operation:
    def opencv(src: Any, dst: Any) -> None:
        cv2.addWeighted(src, 2, cv2.GaussianBlur(src, (0, 0), sigma, dst), -1, 0, dst)

    def reference(image: Array, rows: Array) -> Array:
        colors, side = image[..., :3].astype(float), grading.gaussian_width(sigma)
        blurred = np.atleast_3d(cv2.GaussianBlur(colors, (side, side), sigma))
        return with_alpha(2 * colors[rows] - blurred[rows], image[rows])

    return Operation(on_frames("sharpen_frame", sigma=sigma), opencv, reference)


@cache
def colorizer() -> Any:
    return climg.colorizer_new(device())


def color_map(width: int, height: int) -> Operation:
    return Operation(
        on_frames("colorize", colorizer(), low=0, high=255),
        lambda src, dst: cv2.applyColorMap(src, cv2.COLORMAP_TURBO, dst),
        output=(height, width, 3),
        opencv_takes_umats=False,
    )


def thermal(width: int, height: int) -> Operation:
    """Of forty levels, so that the percentiles are the least and the greatest, which OpenCV finds."""

    def opencv(src: Any, dst: Any) -> None:
        stretched = cv2.normalize(src, np.empty(src.shape, np.uint8), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
        cv2.applyColorMap(stretched, cv2.COLORMAP_TURBO, dst)

    def reference(image: Array, rows: Array) -> Array:
        table = cv2.applyColorMap(np.arange(256, dtype=np.uint8), cv2.COLORMAP_TURBO).reshape(256, 3)
        return np.dstack([np.interp((image[rows] - 29000) * 255 / 39, range(256), column) for column in table.T])

    return Operation(
        on_frames("colorize", colorizer()),
        opencv,
        reference,
        inputs=lambda noise: [29000 + noise % 40],
        output=(height, width, 3),
        output_dtype=np.uint8,
        opencv_takes_umats=False,
    )


def debayer(method: str, code: int, width: int, height: int) -> Operation:
    def row_of(mosaic: Array, row: int) -> Array:
        top = max(row // 2 * 2 - 4, 0)
        return np.asarray(grading.demosaic(mosaic[top : row + 5, :, 0] / 255, "rggb", method)[row - top, :, ::-1])

    return Operation(
        on_frames("debayer", None, method=method),
        lambda src, dst: cv2.cvtColor(src, code, dst),
        lambda mosaic, rows: 255 * np.stack([row_of(mosaic, row) for row in rows]),
        output=(height, width, 3),
        opencv_takes_umats=False,
    )


TABLE = [
    Entry("balance", partial(balance, 1)),
    Entry("balance-gamma", partial(balance, 1.8)),
    Entry("sharpen", partial(sharpen, 1)),
    Entry("sharpen-sigma-3", partial(sharpen, 3), ("8UC1",)),
    Entry("colormap", color_map, ("8UC1",)),
    Entry("colormap-thermal", thermal, ("16UC1",)),
    Entry("debayer-adaptive", partial(debayer, "adaptive", cv2.COLOR_BayerRGGB2BGR_VNG), ("8UC1",)),
    Entry("debayer-bilinear", partial(debayer, "bilinear", cv2.COLOR_BayerRGGB2BGR), ("8UC1",)),
]

# On a CPU each must be as fast as its peer, and on a GPU take at most twice the floor.
ELEMENT_PEERS = {"clbalance": "videobalance", "clsharpen": "unsharp"}
OPENCV_BARS = ("colormap", "debayer-adaptive")
FLOOR_BARS = ("balance", "sharpen", *OPENCV_BARS)


def pipelines() -> Iterator[tuple[str, Callable[[str, Path], PipelineResult]]]:
    clip = Clip(clip_planes)
    for element in f"clbalance {BALANCE_PROPERTIES}", f"videobalance {BALANCE_PROPERTIES}", "clsharpen":
        yield f"grading {element.split()[0]}", partial(clip.time_element, element)
    yield "grading unsharp", partial(clip.time_ffmpeg, ["unsharp=7:7:1"], 200)
