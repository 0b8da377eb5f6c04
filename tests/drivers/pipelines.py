"""A few short pipelines for every element."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from support.binding import BUILD, ROOT

SIZE = (132, 98)
# With the filters of tests/elements/*/filters.c, these must name every element that has a kernel.
OTHERS = [
    ("blur-9", "NV12 RGBA", "clblur kernel-width=9"),
    ("blur-31", "NV12", "clblur kernel-width=31"),
    ("median-3", "NV12", "clblur method=median kernel-width=3"),
    ("median-9", "GRAY8 GRAY16_LE", "clblur method=median kernel-width=9"),
    ("morphology-3", "GRAY8", "clmorphology"),
    ("morphology-15", "GRAY8", "clmorphology kernel-width=15 kernel-height=15"),
    ("resize-third", "NV12 RGBA", "clresize ! video/x-raw,width=44,height=32"),
    ("resize-twice", "RGBA", "clresize ! video/x-raw,width=264,height=196"),
    ("convert-to-nv12", "RGBA YUY2 P010_10LE", "clcvtcolor ! video/x-raw,format=NV12"),
    ("tensor", "NV12 RGBA", "cltensor width=64 height=64 interpolation=linear"),
    ("tensor-default", "NV12", "cltensor width=32 height=32"),
    (
        "compositor",
        "NV12 RGBA",
        "tee name=both ! queue ! clcompositor name=mix sink_1::xpos=9 sink_1::width=50 sink_1::height=40"
        " sink_1::alpha=0.5 {sink} both. ! queue ! mix.",
    ),
    ("combine", "NV12", "tee name=both ! queue ! clcombine name=combine {sink} both. ! queue ! combine."),
]
# These move frames or report numbers, and so leave no pixels to compare.
WITHOUT_PIXELS = {"clbench", "cldownload", "clstats", "cltestsrc", "clupload"}


@dataclass
class Pipeline:
    name: str
    format: str
    elements: str

    @property
    def sample_type(self) -> str:
        """Of the output."""
        output = [self.format, *re.findall(r"format=(\w+)", self.elements)][-1]
        return "f4" if "cltensor" in self.elements else "u2" if output.partition(",")[0].endswith("LE") else "u1"

    def run(self, folder: Path, output: Path, prefix: list[str]) -> str:
        """Writes two frames to `output`, and returns any complaint. `prefix` starts the command."""
        media_type = "video/x-bayer" if re.match("[rgb]{4}", self.format) else "video/x-raw"
        caps = f"{media_type},format={self.format},width={SIZE[0]},height={SIZE[1]}"
        elements = self.elements if "{sink}" in self.elements else self.elements + " {sink}"
        elements = elements.replace("{sink}", f"! filesink location={output}").replace("$DIR", str(folder))
        words = re.findall(r'(?:[^\s"]|"[^"]*")+', f"videotestsrc num-buffers=2 ! {caps} ! {elements}")
        # Without --no-fault, a crash would leave the process waiting for a debugger.
        command = [*prefix, "gst-launch-1.0", "--quiet", "--no-fault", *words]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return f"status {done.returncode}: {done.stderr.strip()[:400]}" if done.returncode else ""


def write_files(folder: Path) -> None:
    """Those that the filters' descriptions name."""
    x, y = np.meshgrid(np.arange(SIZE[0]) + 0.25, np.arange(SIZE[1]) - 0.5)
    np.save(folder / "first.npy", np.dstack([x, y]).astype(np.float32))
    (folder / "logo.pgm").write_text("P2 3 2 255 0 90 255 200 30 130")


def all_rows() -> Iterator[tuple[str, str, str]]:
    for line in subprocess.check_output(BUILD / "tests/drivers/list-filters", text=True).splitlines():
        name, formats, elements = line.split("\t")
        yield name, formats, elements
    yield from OTHERS


def all_pipelines() -> list[Pipeline]:
    pipelines = [
        Pipeline(f"{name} {video_format.partition(',')[0]}", video_format, elements)
        for name, formats, elements in all_rows()
        for video_format in formats.split()
    ]
    names = (ROOT / "tests/api/names/elements.txt").read_text().splitlines()
    used = {word for pipeline in pipelines for word in pipeline.elements.split()}
    if unused := {name for name in names if " " not in name} - used - WITHOUT_PIXELS:
        raise LookupError(f"{__file__} needs a pipeline for {', '.join(sorted(unused))}")
    return pipelines
