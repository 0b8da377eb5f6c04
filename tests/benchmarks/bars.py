"""The speeds that the project holds itself to, each with its measured figure."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean

from benchmarks.cases import SIZES, all_cases
from benchmarks.families import grading, temporal
from benchmarks.results import Results


@dataclass
class Bar:
    name: str
    figure: float
    bar: float | None
    goal: float | None = None
    where: str = ""
    at_most: bool = False

    def reaches(self, target: float | None) -> bool:
        return target is not None and (self.figure <= target if self.at_most else self.figure >= target)

    @property
    def verdict(self) -> str:
        return "" if self.bar is None or self.reaches(self.bar) else "**outside the bar**"


def bar_peer(results: Results) -> str:
    return "npp" if results.on_gpu else "opencv"


def worst(name: str, figures: dict[str, float], bar: float | None, goal: float | None, at_most: bool) -> list[Bar]:
    if not figures:
        return []
    where = (max if at_most else min)(figures, key=figures.__getitem__)
    return [Bar(name, figures[where], bar, goal, where, at_most)]


def against_peer(results: Results, subject: str, times: dict[str, float]) -> Iterator[Bar]:
    peer = bar_peer(results)
    speeds = {
        row.name: row.peers[peer].microseconds / times[row.name]
        for row in results.operations
        if row.has_bar and peer in row.peers and row.name in times
    }
    if not speeds:
        return
    title = f"{subject} against {'NPP' if results.on_gpu else 'OpenCV'}"
    each, each_goal, mean, mean_goal = (1, None, 2.3, 3) if results.on_gpu else (0.5, 1, 1, 1.5)
    total = sum(case.has_bar for case in all_cases(results.on_gpu))
    yield from worst(f"{title}, slowest case", speeds, each, each_goal, at_most=False)
    where = f"{len(speeds)} of {total} cases"
    yield Bar(f"{title}, geometric mean", geometric_mean(speeds.values()), mean, mean_goal, where)


def family_bars(results: Results, family: str) -> Iterator[Bar]:
    """On a GPU, a case whose peer is already near the floor does not count towards the mean, and OpenCV
    does not count where it falls back."""
    peers = ("npp", "opencv-cl") if results.on_gpu else ("opencv",)
    speeds, with_room = {}, []
    for row in results.operations:
        times = [row.peers[peer].microseconds for peer in peers if peer in row.rivals()]
        if row.family == family and row.device and row.floor and times:
            speeds[row.name] = min(times) / row.device
            if not results.on_gpu or min(times) > 2 * row.floor:
                with_room.append(speeds[row.name])
    each, mean = (0.9, 1.5) if results.on_gpu else (1 / 3, 0.8)
    yield from worst(f"{family.title()} family, slowest case", speeds, each, None, at_most=False)
    if with_room:
        yield Bar(
            f"{family.title()} family, geometric mean", geometric_mean(with_room), mean, None, f"{len(with_room)} cases"
        )


def grading_bars(results: Results, rates: dict[str, float]) -> Iterator[Bar]:
    for row in results.operations:
        label = row.name.split()[0]
        if results.on_gpu and label in grading.FLOOR_BARS and row.device and row.floor:
            yield Bar(f"{row.name}, time over the floor", row.device / row.floor, 2, at_most=True)
        if not results.on_gpu and label in grading.OPENCV_BARS and (speed := row.speed_against("opencv")):
            yield Bar(f"{row.name} against OpenCV", speed, 1)
    for element, peer in grading.ELEMENT_PEERS.items():
        ours, other = rates.get(f"grading {element}"), rates.get(f"grading {peer}")
        if ours and other and not results.on_gpu:
            yield Bar(f"{element} against {peer}", ours / other, 1, None, f"{ours:,.1f} / {other:,.1f} fps")


def temporal_bars(results: Results, rates: dict[str, float]) -> Iterator[Bar]:
    for line, (peer, multiple, rate) in temporal.ELEMENTS.items():
        element = line.split()[0]
        ours, other = rates.get(f"temporal {element}"), rates.get(f"temporal {peer}")
        if on_device := rates.get(f"temporal device {element}"):
            yield Bar(f"{element} at 1080p, frames a second", on_device, rate)
        if ours and other and not results.on_gpu:
            yield Bar(f"{element} against {peer}", ours / other, multiple, None, f"{ours:,.1f} / {other:,.1f} fps")


def tonemap_bars(results: Results, rates: dict[str, float]) -> Iterator[Bar]:
    if on_device := rates.get("tonemap device"):
        yield Bar("cltonemap at 4K, frames a second", on_device, 8000)
    for row in results.operations:
        if results.on_gpu and row.name.startswith("tonemap") and row.device and row.floor:
            yield Bar("Tone mapping, time over the floor", row.device / row.floor, None, 3, at_most=True)
    ours, other = rates.get("tonemap cltonemap"), rates.get("tonemap zscale")
    if ours and other and not results.on_gpu:
        yield Bar("cltonemap against zscale and tonemap", ours / other, 3, None, f"{ours:,.1f} / {other:,.1f} fps")


def compose_bars(results: Results, rates: dict[str, float]) -> Iterator[Bar]:
    if on_device := rates.get("compose wall-16 device"):
        yield Bar("A 4K wall of sixteen 1080p inputs, frames a second", on_device, 2500)
    peer = "glvideomixer" if results.on_gpu else "compositor"
    walls = {"wall-16": 5} if results.on_gpu else {"wall-4": 1, "wall-4-unscaled": 1, "wall-16": 1}
    for name, ours, other, bar in [
        *((f"A {wall} against {peer}", f"{wall} clcompositor", f"{wall} {peer}", bar) for wall, bar in walls.items()),
        ("100 labelled boxes against a blur", "100-boxes", "100-boxes-clblur", 0.5 if results.on_gpu else None),
        ("The rate of 64 inputs against that of 4", "growth-64", "growth-4", 4 / 64),
    ]:
        first, second = rates.get(f"compose {ours}"), rates.get(f"compose {other}")
        if first and second and bar:
            yield Bar(name, first / second, bar, None, f"{first:,.0f} / {second:,.0f} fps")


def growth_per_pixel(times: dict[str, float]) -> dict[str, float]:
    pixels = {size: width * height for size, (width, height) in SIZES.items()}
    return {
        name: time / times[small] * pixels["720p"] / pixels["4K"]
        for name, time in times.items()
        if name.endswith("4K") and (small := name.replace("4K", "720p")) in times
    }


def all_bars(results: Results) -> Iterator[Bar]:
    """Only those that the run has figures for."""
    rows = results.operations
    times = {row.name: row.device for row in rows if row.device}
    rates = {row.name: row.fps for row in results.pipelines if row.fps}
    elements = {name.removeprefix("element "): 1e6 / fps for name, fps in rates.items()}
    yield from against_peer(results, "Library", times)
    yield from against_peer(results, "Elements", elements)
    if results.on_gpu:
        floors = {row.name: row.device / row.floor for row in rows if row.has_bar and row.device and row.floor}
        yield from worst("Time over the floor, worst case", floors, None, 2, at_most=True)
        shared = {row.name: speed for row in rows if (speed := row.speed_against("cv-cuda"))}
        yield from worst("Library against CV-CUDA, slowest case", shared, 0.9, 1, at_most=False)
        for name, ours, other, bar, goal in [
            ("Blur and warp, pinned, against the bus", "chain pinned", "chain bus-limit", 0.8, 0.95),
            ("Blur and warp, ordinary memory, against GL", "chain system", "chain gl", 5, 10),
            ("50 redacted regions against a whole blur", "redact 50-regions", "redact whole-frame-clblur", 0.5, None),
            ("16 streams against the bus", "streams 16", "chain bus-limit", 0.8, 0.95),
            ("16 decoders into tensors, against decoding alone", "decoders cltensor", "decoders alone", 0.9, 0.98),
            ("64 streams against the bus", "streams 64", "chain bus-limit", 0.8, 0.95),
        ]:
            if ours in rates and other in rates:
                yield Bar(name, rates[ours] / rates[other], bar, goal, f"{rates[ours]:,.0f} / {rates[other]:,.0f} fps")
    yield from compose_bars(results, rates)
    yield from grading_bars(results, rates)
    yield from temporal_bars(results, rates)
    yield from tonemap_bars(results, rates)
    yield from worst("Time per pixel, 4K over 720p, worst case", growth_per_pixel(times), 1.3, None, at_most=True)
    core = [row for row in rows if row.family == "core"]
    others = {row.name: speed for row in core if not row.has_bar and (speed := row.speed_against(row.fastest_peer()))}
    cliff = 1 / 2 if results.on_gpu else 1 / 3
    yield from worst("Other core cases against the fastest peer, slowest", others, cliff, None, at_most=False)
    for family in sorted({row.family for row in rows} - {"core", ""}):
        yield from family_bars(results, family)
