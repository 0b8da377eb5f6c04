"""Times an element or FFmpeg's filters on a raw clip, from ordinary memory and back."""

import re
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.launch import PipelineError, reports
from benchmarks.operations import Array
from benchmarks.results import PipelineResult

SIZE = (1920, 1080)
# The source and the parser each allocate a frame. In some runs glibc would return both to the system every time, and
# the page faults would cost more than the element.
KEEP_HEAP = {"MALLOC_TRIM_THRESHOLD_": "1000000000", "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}


@dataclass
class Clip:
    planes: Callable[[], Iterable[Array]]  # of all frames, in turn
    parser_options: str = "format=i420"
    ffmpeg_format: str = "yuv420p"

    def write(self, folder: Path) -> None:
        (folder / "clip.yuv").write_bytes(b"".join(plane.tobytes() for plane in self.planes()))

    def time_element(self, element: str, name: str, folder: Path) -> PipelineResult:
        self.write(folder)
        parser = f"rawvideoparse {self.parser_options} width={SIZE[0]} height={SIZE[1]}"
        bench = "clbench warmup=4 silent=true location={report}"
        description = f"multifilesrc location=clip.yuv ! {parser} ! {element} ! queue ! {bench} ! fakesink"
        (report,) = reports(description, 1, folder, 3, **KEEP_HEAP)
        return PipelineResult(name, description, report["fps"], report["cpu_percent"])

    def time_ffmpeg(self, passes: list[str], frames: int, name: str, folder: Path) -> PipelineResult:
        """`frames` come out of each pass."""
        self.write(folder)
        seconds = 0.0
        for filters in passes:
            source = f"-stream_loop -1 -f rawvideo -pix_fmt {self.ffmpeg_format} -s {SIZE[0]}x{SIZE[1]} -i clip.yuv"
            command = f"ffmpeg -benchmark {source} -vf trim=end_frame={frames},{filters} -frames:v {frames} -f null -"
            done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True, check=False)
            if done.returncode or not (timing := re.search(r"rtime=([\d.]+)s", done.stderr)):
                raise PipelineError(f"ffmpeg could not run {filters}")
            seconds += float(timing[1])
        return PipelineResult(name, "ffmpeg " + ", then ".join(passes), frames / seconds)
