"""Camera walls beside GStreamer's mixers, and labelled boxes beside a blur. These are timed as pipelines."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support.binding import BUILD

from benchmarks.launch import LIMIT_SECONDS, PipelineError
from benchmarks.results import PipelineResult

HD, UHD = (1920, 1080), (3840, 2160)


def caps(size: tuple[int, int]) -> str:
    return f"video/x-raw,format=NV12,width={size[0]},height={size[1]},framerate=30/1"


def sink(memory: str) -> str:
    mode = "device" if memory == "device" else "host"
    return f"clbench mode={mode} warmup=6 silent=true location={{report}} ! fakesink"


def wall(mixer: str, columns: int, memory: str, size: tuple[int, int]) -> str:
    """Every mixer gets the same places, and takes and gives NV12."""
    width, height = size[0] // columns, size[1] // columns
    before, after = ("! glupload ! glcolorconvert", "! glcolorconvert ! gldownload") if "gl" in mixer else ("", "")
    feeds = " ".join(f"cltestsrc memory={memory} ! {caps(HD)} {before} ! wall.sink_{i}" for i in range(columns**2))
    places = " ".join(
        f"sink_{i}::xpos={i % columns * width} sink_{i}::ypos={i // columns * height} "
        f"sink_{i}::width={width} sink_{i}::height={height}"
        for i in range(columns**2)
    )
    return f"{feeds} {mixer} name=wall background=black {places} {after} ! {caps(size)} ! {sink(memory)}"


def growing_wall(columns: int) -> str:
    """Each input costs the same. They share a source, whose frames would not fit in memory 64 times."""
    feeds = f"cltestsrc memory=device ! {caps((1280, 720))} ! tee name=split" + " split. ! queue ! wall." * columns**2
    size = (480 * columns, 270 * columns)
    return f"{feeds} clcompositor name=wall layout=grid ! {caps(size)} ! {sink('device')}"


def walls(on_gpu: bool) -> Iterator[tuple[str, str]]:
    for mixer in ("clcompositor", "glvideomixer" if on_gpu else "compositor"):
        yield f"compose wall-16 {mixer}", wall(mixer, 4, "system", UHD)
        yield f"compose wall-4 {mixer}", wall(mixer, 2, "system", HD)
        yield f"compose wall-4-unscaled {mixer}", wall(mixer, 2, "system", UHD)
    if on_gpu:
        yield "compose wall-16 device", wall("clcompositor", 4, "device", UHD)
    for columns in (2, 8):
        yield f"compose growth-{columns**2}", growing_wall(columns)


def with_regions(element: str, on_gpu: bool, name: str, folder: Path) -> PipelineResult:
    description = (
        f"cltestsrc name=camera memory=device num-buffers={10000 if on_gpu else 500} ! {caps(HD)} ! {element} ! "
        f"clbench mode=device warmup=20 silent=true location=report.json ! fakesink"
    )
    command = [str(BUILD.resolve() / "tests/with-regions"), "100", description]
    environment = {**os.environ, "GST_PLUGIN_PATH": str(BUILD.resolve() / "gst")}
    done = subprocess.run(
        command, cwd=folder, env=environment, text=True, capture_output=True, timeout=LIMIT_SECONDS, check=False
    )
    if done.returncode:
        raise PipelineError(done.stderr.strip())
    report = json.loads((folder / "report.json").read_text())
    return PipelineResult(name, description, report["fps"], report["cpu_percent"])
