"""Tracking beside OpenCV, and the elements that work across frames beside FFmpeg's filters."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from support.binding import climg
from support.footage import camera, film, landscape, with_noise
from support.images import Image

from benchmarks.clips import SIZE, Clip
from benchmarks.operations import Array, Call, Entry, Operation
from benchmarks.results import PipelineResult

POINTS, LEVELS = 2000, 4


def shaky_clip(size: tuple[int, int], count: int) -> list[Array]:
    rng = np.random.default_rng(1)
    scene = landscape(rng, size[0] + 64, size[1] + 64)
    views = (camera(scene, size, *rng.normal(0, (5, 5, 0.2))) for _ in range(count))
    return [with_noise(rng, film(scene, size, view), 4) for view in views]


def track(width: int, height: int) -> Operation:
    """Both build the two pyramids, and return the points' median x."""
    pair = shaky_clip((width, height), 2)
    points: Any = cv2.goodFeaturesToTrack(pair[0], POINTS, 0.001, 8)

    def ours(first: Any, second: Any, starts: Any, tracks: Any) -> Call:
        sides = [(-(-height >> level), -(-width >> level)) for level in range(1, LEVELS)]
        halves = [[Image.blank(side, np.uint8) for side in sides] for _ in range(2)]
        found = np.empty((len(points), 4), np.float32)

        def call() -> float:
            pyramids = [[top, *(half.struct for half in own)] for top, own in zip((first, second), halves, strict=True)]
            for pyramid in pyramids:
                climg.build_pyramid(pyramid, LEVELS)
            climg.track_points(*pyramids, LEVELS, starts, tracks)
            climg.image_read(tracks, found.ctypes.data, found.nbytes)
            return float(np.median(found[:, 0]))

        return call

    def opencv(first: Any, second: Any, starts: Any, _: Any) -> float:
        no_guess: Any = None
        found: Any = cv2.calcOpticalFlowPyrLK(first, second, starts, no_guess, maxLevel=LEVELS - 1)[0]
        return float(np.median((found.get() if isinstance(found, cv2.UMat) else found)[..., 0]))

    return Operation(
        ours,
        opencv,
        part=1e-3,
        inputs=lambda _: pair,
        tables=[points.reshape(1, -1, 2)],
        output=(1, len(points), 4),
        output_dtype=np.float32,
        returns_numbers=True,
    )


TABLE = [Entry(f"track-{POINTS}-points", track, ("8UC1",))]

CLIP_FRAMES = 8
# Each element, with its peer, the least multiple of the peer's speed on a CPU, and the least frame rate on a GPU.
ELEMENTS = {
    "cldeinterlace mode=interlaced": ("bwdif", 0.7, 20_000),
    "cldenoise": ("nlmeans", 10, 2_500),
    "clstabilize": ("vidstab", 1.5, 2_000),
}


def clip_planes() -> list[Array]:
    """I420, whose chroma is a small copy of its luma."""
    return [plane for luma in shaky_clip(SIZE, CLIP_FRAMES) for plane in (luma, luma[::2, ::2], ~luma[::2, ::2])]


def pipelines() -> Iterator[tuple[str, Callable[[str, Path], PipelineResult]]]:
    """From ordinary memory and back, on one clip."""
    clip = Clip(clip_planes)
    for element in ELEMENTS:
        yield f"temporal {element.split()[0]}", partial(clip.time_element, element)
    yield "temporal bwdif", partial(clip.time_ffmpeg, ["bwdif=send_field"], 400)
    yield "temporal nlmeans", partial(clip.time_ffmpeg, ["nlmeans=4"], 2)
    yield "temporal vidstab", partial(clip.time_ffmpeg, ["vidstabdetect", "vidstabtransform"], 24)
