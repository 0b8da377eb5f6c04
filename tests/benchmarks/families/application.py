"""Decoder output to a network's input, and users' own programs."""

from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np
from support import float64
from support.binding import climg
from support.images import Image, frame

from benchmarks.families import application_cv_cuda
from benchmarks.families.core import nv12_to
from benchmarks.operations import Array, Call, Entry, Operation

HEAD = "float4 process(int2 at, climg_frame input, const float *params)"
LAYOUTS = {1: "GRAY", 4: "RGBA"}


def nv12_frame(luma: Any, chroma: Any) -> Any:
    return climg.struct("ClimgFrame", layout="NV12", site="left", planes=[luma, chroma])


def tensor(side: int, add_borders: bool, width: int, height: int) -> Operation:
    """The planes of the tensor lie one above the other in the output."""
    conversion = nv12_to("RGB", "linear", width, height)
    picture_rows = round(side * height / width) if add_borders else side
    top = (side - picture_rows) // 2
    params = cv2.dnn.Image2BlobParams((1 / 255,) * 3, (side, side))
    params.paddingmode = cv2.dnn.DNN_PMODE_LETTERBOX if add_borders else cv2.dnn.DNN_PMODE_NULL
    rgb = np.empty((height, width, 3), np.uint8)

    def ours(luma: Any, chroma: Any, dst: Any) -> Call:
        result = climg.struct("ClimgTensor", buffer=dst.buffer, width=side, height=side)
        call: Call = climg.bind("make_tensor", nv12_frame(luma, chroma), result, None, add_borders=add_borders)
        return call

    def opencv(luma: Any, chroma: Any, dst: Any) -> None:
        if isinstance(dst, np.ndarray):
            cv2.cvtColorTwoPlane(luma, chroma, cv2.COLOR_YUV2RGB_NV12, rgb)
            cv2.dnn.blobFromImageWithParams(rgb, dst.reshape(1, 3, side, side), params)
            return
        # Python cannot give a UMat the blob's shape, so these are the steps of blobFromImage.
        small = cv2.resize(cv2.cvtColorTwoPlane(luma, chroma, cv2.COLOR_YUV2RGB_NV12), (side, picture_rows))
        for index, plane in enumerate(cv2.split(small)):
            rows = (index * side + top, index * side + top + picture_rows)
            cv2.addWeighted(plane, 1 / 255, plane, 0, 0, cv2.UMat(dst, rows, (0, side)), cv2.CV_32F)

    def reference(luma: Array, chroma: Array, rows: Array) -> Array:
        assert conversion.reference
        picture = np.clip(conversion.reference(luma, chroma, np.arange(height)), 0, 255) / 255
        row = rows % side - top
        x, y = np.meshgrid((np.arange(side) + 0.5) * width / side - 0.5, (row + 0.5) * height / picture_rows - 0.5)
        values = float64.sample(picture, x, y, "linear", "replicate")[np.arange(len(rows)), :, rows // side]
        return np.where(((row >= 0) & (row < picture_rows))[:, None], values, 0)[..., None]

    return Operation(
        ours,
        opencv,
        reference,
        f"cltensor width={side} height={side} add-borders={add_borders}",
        inputs=conversion.inputs,
        output=(3 * side, side, 1),
        output_dtype=np.float32,
    )


def tensor_in_steps(side: int, width: int, height: int) -> Operation:
    """Our own three operations that the one kernel replaces. They give the interleaved layout."""
    whole = tensor(side, False, width, height)
    rgb, small = Image.blank((height, width, 3), np.uint8), Image.blank((side, side, 3), np.uint8)

    def ours(luma: Any, chroma: Any, dst: Any) -> Call:
        steps = [
            climg.bind("convert_color", nv12_frame(luma, chroma), frame("RGB", [rgb])),
            climg.bind("resize", rgb, small),
            climg.bind("convert_depth", small, dst, 1 / 255, 0),
        ]
        return lambda: [step() for step in steps]

    def reference(luma: Array, chroma: Array, rows: Array) -> Array:
        assert whole.reference
        return np.dstack(
            np.split(whole.reference(luma, chroma, np.concatenate([rows + c * side for c in range(3)])), 3)
        )

    return replace(whole, ours=ours, opencv=None, reference=reference, element="", output=(side, side, 3), part=2 / 255)


def boxes(count: int, width: int, height: int) -> Array:
    """As a detector gives them: x, y, width and height, with sides from 48 to 400."""
    rng = np.random.default_rng(0)
    sides = np.minimum(rng.integers(48, 401, (count, 2)), (width, height)).astype(int)
    return np.hstack([rng.integers(0, np.array([width, height]) - sides + 1), sides]).astype(np.int32)


def tensor_batch(count: int, side: int, width: int, height: int) -> Operation:
    """The planes of all the slots lie one above the other in the output."""
    conversion, regions = nv12_to("RGB", "linear", width, height), boxes(count, width, height)
    rgb, crops = np.empty((height, width, 3), np.uint8), list(np.empty((count, side, side, 3), np.uint8))
    params = cv2.dnn.Image2BlobParams((1 / 255,) * 3, (side, side))

    def ours(luma: Any, chroma: Any, dst: Any) -> Call:
        result = climg.struct("ClimgTensor", buffer=dst.buffer, width=side, height=side)
        arguments = (nv12_frame(luma, chroma), regions.ctypes, count, result, count, None)
        call: Call = climg.bind("make_tensor_batch", *arguments, add_borders=False)
        return call

    def opencv(luma: Any, chroma: Any, dst: Any) -> None:
        cv2.cvtColorTwoPlane(luma, chroma, cv2.COLOR_YUV2RGB_NV12, rgb)
        for crop, (x, y, w, h) in zip(crops, regions.tolist(), strict=True):
            cv2.resize(rgb[y : y + h, x : x + w], (side, side), crop)
        cv2.dnn.blobFromImagesWithParams(crops, dst.reshape(count, 3, side, side), params)

    def reference(luma: Array, chroma: Array, rows: Array) -> Array:
        assert conversion.reference
        picture = np.clip(conversion.reference(luma, chroma, np.arange(height)), 0, 255) / 255
        values = []
        for slot, channel, row in zip(*np.unravel_index(rows, (count, 3, side)), strict=True):
            x, y, w, h = regions[slot]
            u, v = np.meshgrid((np.arange(side) + 0.5) * w / side - 0.5, (row + 0.5) * h / side - 0.5)
            values.append(float64.sample(picture[y : y + h, x : x + w], u, v, "linear", "replicate")[0, :, channel])
        return np.array(values)[..., None]

    output = (count * 3 * side, side, 1)
    return Operation(
        ours,
        opencv,
        reference,
        inputs=conversion.inputs,
        cv_cuda=application_cv_cuda.tensor_batch(regions, side, width, height),
        cv_cuda_batches=(1,),
        output=output,
        output_dtype=np.float32,
        opencv_takes_umats=False,
    )


def program(body: str, opencv: Any) -> Operation:
    """Against the OpenCV call that does the same, which shows the price of writing it oneself."""
    compiled = climg.program_new(f"{HEAD} {{ return {body}; }}", "source")

    def ours(*images: Any) -> Call:
        frames = [climg.struct("ClimgFrame", layout=LAYOUTS[image.channels], planes=[image]) for image in images]
        call: Call = climg.bind("run_program", *frames, compiled)
        return call

    return Operation(ours, opencv)


def invert(width: int, height: int) -> Operation:
    return program("1 - climg_read(input, at)", cv2.bitwise_not)


def shift(width: int, height: int) -> Operation:
    matrix = np.array([[1, 0, -0.25], [0, 1, -0.5]])
    return program(
        "climg_sample(input, (float2)(at.x + 0.25f, at.y + 0.5f))",
        lambda src, dst: cv2.warpAffine(src, matrix, (width, height), dst, borderMode=cv2.BORDER_REPLICATE),
    )


TABLE = [
    Entry("tensor-640", partial(tensor, 640, False), ("NV12",)),
    Entry("tensor-640-in-steps", partial(tensor_in_steps, 640), ("NV12",), has_family_bar=False),
    Entry("tensor-640-bars", partial(tensor, 640, True), ("NV12",)),
    Entry("tensor-224", partial(tensor, 224, False), ("NV12",)),
    Entry("tensor-224-1-region", partial(tensor_batch, 1, 224), ("NV12",)),
    Entry("tensor-224-64-regions", partial(tensor_batch, 64, 224), ("NV12",)),
    Entry("program-invert", invert, has_family_bar=False),
    Entry("program-shift", shift, has_family_bar=False),
]
