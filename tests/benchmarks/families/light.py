"""HDR10 to SDR, beside FFmpeg's zscale and tonemap."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from support import float64, light
from support.binding import climg, device

from benchmarks.clips import SIZE, Clip
from benchmarks.operations import Array, Call, Entry, Operation
from benchmarks.results import PipelineResult

LOWEST_KNEE = 23  # cd/m²; darker light stays as it is, whatever peak is measured
ZSCALE = (
    "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc:range=tv,zscale=t=linear:npl=203,"
    "format=gbrpf32le,zscale=p=bt709,tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv420p"
)


def street(width: int, height: int) -> list[Array]:
    planes: list[Array] = light.to_p010(light.to_pq(light.night_street(width, height)))
    return planes


def altered(image: Any, **fields: object) -> Any:
    view = type(image).from_buffer_copy(image)
    for name, value in fields.items():
        setattr(view, name, value)
    return view


def tone_map(width: int, height: int) -> Operation:
    """The output's chroma lies below its luma."""
    scene = climg.scene_new(device())

    def ours(luma: Any, chroma: Any, dst: Any) -> Call:
        p010 = [altered(plane, depth=climg.convert("ClimgDepth", "10U_HIGH")) for plane in (luma, chroma)]
        below = altered(dst, offset=height * dst.stride, width=width // 2, height=height // 2, channels=2)
        frame = partial(climg.struct, "ClimgFrame", layout="NV12", site="left")
        source = frame(planes=p010, matrix="bt2020", transfer="pq", primaries="bt2020")
        result = frame(planes=[altered(dst, height=height), below], matrix="bt709")
        tone = climg.struct("ClimgToneMapping", scene=scene)
        call: Call = climg.bind("convert_color", source, result, dither=True, tone=tone)
        return call

    def reference(luma: Array, chroma: Array, rows: Array) -> Array:
        x, y = np.meshgrid(np.arange(width), np.minimum(rows, height - 1))
        samples = float64.sample(chroma, x / 2, (y - 0.5) / 2, "linear", "replicate")
        cb, cr = np.moveaxis(samples / 64 - 512, -1, 0) / 896
        gray = (luma[y, x, 0] / 64 - 64) / 876
        signal = np.dstack([gray + 1.4746 * cr, gray - 0.16455 * cb - 0.57135 * cr, gray + 1.8814 * cb])
        nits = light.from_pq(signal) @ np.linalg.inv(light.BT709_TO_BT2020).T
        is_plain = (nits.max(2) < LOWEST_KNEE) & (nits.min(2) > 0.05 * nits.max(2)) & (rows < height)[:, None]
        return np.where(is_plain, 16 + 219 * light.to_sdr(nits) @ (0.2126, 0.7152, 0.0722), np.nan)[..., None]

    return Operation(
        ours,
        None,
        reference,
        inputs=lambda noise: street(width, height),
        output=(height * 3 // 2, width, 1),
        output_dtype=np.uint8,
    )


TABLE = [Entry("tonemap-hdr10", tone_map, ("NV12",), has_family_bar=False)]


def planar_street() -> list[Array]:
    """As a software decoder gives it."""
    luma, chroma = street(*SIZE)
    return [luma >> 6, chroma[..., 0] >> 6, chroma[..., 1] >> 6]


def pipelines() -> Iterator[tuple[str, Callable[[str, Path], PipelineResult]]]:
    clip = Clip(planar_street, "format=i420-10le colorimetry=bt2100-pq", "yuv420p10le")
    yield "tonemap cltonemap", partial(clip.time_element, "cltonemap")
    yield "tonemap zscale", partial(clip.time_ffmpeg, [ZSCALE], 60)
