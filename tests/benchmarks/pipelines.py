"""Whole pipelines, ours beside GStreamer's own, all fed by cltestsrc and counted by clbench."""

import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from support.images import sample_path

from benchmarks import cuda
from benchmarks.cases import SIZES, Case, all_cases
from benchmarks.families import compose, grading, light, temporal
from benchmarks.launch import PipelineError, launch, reports
from benchmarks.results import PipelineResult

FORMATS = {"8UC1": "GRAY8", "8UC3": "RGB", "8UC4": "RGBA", "NV12": "NV12"}
BLUR, WARP = "clblur kernel-width=9", "clwarpaffine angle=30"
CHAIN = f"{BLUR} ! {WARP}"
GL_BLUR, GL_WARP = "gleffects_blur", "gltransformation rotation-z=30"


@dataclass
class Pipeline:
    name: str
    run: Callable[[str, Path], PipelineResult]


def through_gl(elements: str, output: str) -> str:
    return f"glupload ! glcolorconvert ! {elements} ! glcolorconvert ! gldownload ! video/x-raw,format={output}"


def stream(elements: str, video_format: str, memory: str, size: str = "1080p", warmup: int = 10) -> str:
    width, height = SIZES[size]
    caps = f"video/x-raw,format={video_format},width={width},height={height},framerate=30/1"
    mode = "device" if memory == "device" else "host"
    bench = f"clbench mode={mode} warmup={warmup} silent=true location={{report}}"
    return f"cltestsrc memory={memory} ! {caps} ! {elements} ! {bench} ! fakesink"


def throughput(description: str, name: str, folder: Path, streams: int = 1, seconds: float = 1) -> PipelineResult:
    measured = reports(description, streams, folder, seconds)
    if not all(report["frames"] for report in measured):
        raise PipelineError("too slow to get past the warm-up")
    # Streams leave their warm-up at different times, so a sum of their own rates would count some time twice.
    fps = sum(report["frames"] for report in measured) / max(report["seconds"] for report in measured)
    return PipelineResult(name, description, fps, measured[0]["cpu_percent"])


def element(case: Case, name: str, folder: Path) -> PipelineResult:
    operation = case.entry.make(*SIZES[case.size])
    for index, table in enumerate(operation.tables):
        np.save(folder / f"table{index}.npy", table)
    return throughput(stream(operation.element, FORMATS[case.type], "device", case.size), name, folder)


def first_frame(warm: bool, name: str, folder: Path) -> PipelineResult:
    """The life of a process that handles one frame. The drivers' kernel caches start empty."""
    caps = "video/x-raw,format=NV12,width=1920,height=1080"
    description = f"videotestsrc num-buffers=1 ! {caps} ! {CHAIN} ! clbench warmup=0 silent=true ! fakesink"
    for _ in range(2 if warm else 1):
        start = time.perf_counter()
        launch(description, folder, None, POCL_CACHE_DIR=str(folder / "pocl"), CUDA_CACHE_PATH=str(folder / "cuda"))
    return PipelineResult(name, description, seconds=time.perf_counter() - start)


def bus(name: str, folder: Path) -> PipelineResult:
    return PipelineResult(name, "cudaMemcpyAsync up and down at once", cuda.two_way_rate(1920 * 1080 * 3 // 2))


def decoders(elements: str, name: str, folder: Path) -> PipelineResult:
    clip = sample_path("media/bottle-1080p.h264")
    if not clip:
        raise PipelineError("needs CLIMG_SAMPLES")
    (folder / "clip.h264").symlink_to(clip.resolve())
    source = "multifilesrc location=clip.h264 loop=true ! h264parse ! nvh264dec"
    bench = "clbench mode=device warmup=60 silent=true location={report}"
    return throughput(f"{source} ! {elements} ! {bench} ! fakesink", name, folder, streams=16, seconds=3)


def all_pipelines(on_gpu: bool) -> Iterator[Pipeline]:
    for case in all_cases(on_gpu):
        if case.has_bar:
            yield Pipeline(f"element {case.name}", partial(element, case))

    # From ordinary memory and back. Each stock element gets a format that it takes as it is.
    for name, elements, video_format in [
        ("blur clblur", BLUR, "RGBA"),
        ("blur gaussianblur", "gaussianblur sigma=1.5", "AYUV"),
        ("blur cvsmooth", "cvsmooth type=gaussian kernel-width=9 kernel-height=9", "RGB"),
        ("blur gl", through_gl(GL_BLUR, "RGBA"), "RGBA"),
        ("warp clwarpaffine", WARP, "RGBA"),
        ("warp rotate", "rotate angle=0.5236", "RGBA"),
        ("warp gl", through_gl(GL_WARP, "RGBA"), "RGBA"),
        ("convert clcvtcolor", "clcvtcolor ! video/x-raw,format=RGBA", "NV12"),
        ("convert videoconvert", "videoconvert n-threads=0 ! video/x-raw,format=RGBA", "NV12"),
        ("convert gl", through_gl("identity", "RGBA"), "NV12"),
        ("chain gl", through_gl(f"{GL_BLUR} ! {GL_WARP}", "NV12"), "NV12"),
    ]:
        description = stream(elements, video_format, "system", warmup=2)
        if video_format == "AYUV":  # which cltestsrc does not make
            description = description.replace("cltestsrc memory=system", "videotestsrc pattern=black")
        if on_gpu or not name.endswith(" gl"):
            yield Pipeline(name, partial(throughput, description, seconds=2 if video_format == "AYUV" else 1))

    for memory in ("system", "pinned", "device"):
        yield Pipeline(f"chain {memory}", partial(throughput, stream(CHAIN, "NV12", memory)))
    for size, (width, height) in (("1080p", SIZES["1080p"]), ("720p", SIZES["720p"])):
        for name, scaler in [("clresize", "clresize"), ("videoscale", "videoscale method=catrom n-threads=0")]:
            memory = "device" if on_gpu and name == "clresize" else "system"
            description = stream(
                f"{scaler} ! video/x-raw,width={width},height={height}", "NV12", memory, "4K", warmup=2
            )
            yield Pipeline(f"shrink 4K-{size} {name}", partial(throughput, description))
    faces = " ".join(f"{20 + i % 10 * 188} {30 + i // 10 * 205} {60 + 2 * i} {75 + 2 * i}" for i in range(50))
    for name, element_line in [
        ("50-regions", f'clredact rectangles="{faces}"'),
        ("one-large-region", 'clredact rectangles="50 50 1500 1000"'),
        ("whole-frame-clblur", "clblur"),
    ]:
        yield Pipeline(f"redact {name}", partial(throughput, stream(element_line, "NV12", "device")))
    for name, description in compose.walls(on_gpu):
        yield Pipeline(name, partial(throughput, description, seconds=3))
    for name, element_line in [("100-boxes", "cloverlay regions=true"), ("100-boxes-clblur", "clblur")]:
        yield Pipeline(f"compose {name}", partial(compose.with_regions, element_line, on_gpu))
    for name, run in (*grading.pipelines(), *light.pipelines(), *temporal.pipelines()):
        yield Pipeline(name, run)
    if on_gpu:
        hdr10 = stream("cltonemap", "P010_10LE,colorimetry=bt2100-pq", "device", "4K")
        yield Pipeline("tonemap device", partial(throughput, hdr10))
    for element_line in temporal.ELEMENTS if on_gpu else ():
        description = stream(element_line, "NV12", "device", warmup=30)
        yield Pipeline(f"temporal device {element_line.split()[0]}", partial(throughput, description))
    if on_gpu and cuda.is_present():
        yield Pipeline("chain bus-limit", bus)
        yield Pipeline("decoders alone", partial(decoders, "video/x-raw(memory:CUDAMemory)"))
        yield Pipeline(
            "decoders cltensor", partial(decoders, "clundistort fisheye-fov=150 ! cltensor width=640 height=640")
        )
    pinned = stream(CHAIN, "NV12", "pinned", warmup=50 if on_gpu else 10)  # until every pool is full
    for count in (1, 4, 16, 64):
        seconds = 1 + count / 32 if on_gpu else 2 + count / 4
        yield Pipeline(f"streams {count}", partial(throughput, pinned, streams=count, seconds=seconds))
    yield Pipeline("paced 30fps", partial(throughput, stream(CHAIN, "NV12", "pinned") + " sync=true", seconds=3))
    yield Pipeline("first-frame cold", partial(first_frame, False))
    yield Pipeline("first-frame warm", partial(first_frame, True))


def measure(pipeline: Pipeline) -> PipelineResult:
    with tempfile.TemporaryDirectory() as folder:
        try:
            return pipeline.run(pipeline.name, Path(folder))
        except (PipelineError, FileNotFoundError) as error:
            return PipelineResult(pipeline.name, "", failure=str(error))
