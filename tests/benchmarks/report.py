"""Results as Markdown."""

from collections.abc import Iterable, Sequence

from benchmarks.bars import all_bars
from benchmarks.results import FALLS_BACK, OperationResult, PipelineResult, Results

PEER_TITLES = {
    "npp": "NPP",
    "cuda": "cuFFT or cuBLAS",
    "cv-cuda": "CV-CUDA",
    "opencv": "OpenCV CPU",
    "opencv-cl": "OpenCV OpenCL",
}
RATE = 100  # a bar this large is in frames a second, and no ratio


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def ratio(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}x"


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [titles, ["---"] * len(titles), *rows])


def against_fastest(row: OperationResult) -> str:
    peer = row.fastest_peer()
    return f"{ratio(row.speed_against(peer))} {PEER_TITLES[peer]}" if peer else ""


def operation_line(row: OperationResult) -> str:
    if not row.device:
        return f"WRONG by {row.error:.3g}"
    peers = "".join(f", {name} {number(peer.microseconds)}" for name, peer in row.peers.items())
    return f"{number(row.device):>7} us  (floor {number(row.floor)}{peers})  {against_fastest(row)}"


def pipeline_line(row: PipelineResult) -> str:
    return row.failure or (f"{row.seconds:.2f} s" if row.seconds else f"{number(row.fps):>7} fps")


def operations_table(rows: Sequence[OperationResult]) -> str:
    peers = [name for name in PEER_TITLES if any(name in row.peers for row in rows)]

    def cells(row: OperationResult) -> list[str]:
        theirs = [
            number(peer.microseconds) + ("†" if peer.note == FALLS_BACK else "") if peer else ""
            for peer in map(row.peers.get, peers)
        ]
        ours = [number(row.device) or "**wrong**", number(row.full), number(row.floor)]
        return [row.name, *ours, *theirs, against_fastest(row), f"{row.error:.2g}"]

    titles = ["Case", "Device", "With transfers", "Floor", *map(PEER_TITLES.__getitem__, peers)]
    text = table([*titles, "Against the fastest", "Error"], map(cells, rows))
    return text + "\nMicroseconds a frame." + (f" † OpenCV {FALLS_BACK}." if "†" in text else "") + "\n"


def pipelines_table(rows: Sequence[PipelineResult]) -> str:
    return table(
        ["Pipeline", "Result", "CPU, % of a core"],
        ([row.name, pipeline_line(row).strip(), number(row.cpu_percent)] for row in rows),
    )


def bars_table(results: Results) -> str:
    def target(value: float | None, at_most: bool) -> str:
        return (
            "" if value is None else f"{'≤' if at_most else '≥'} {f'{value:.2g}x' if value < RATE else number(value)}"
        )

    def figure(value: float) -> str:
        return ratio(value) if value < RATE else number(value)

    rows = [
        [bar.name, figure(bar.figure), bar.where, *(target(t, bar.at_most) for t in (bar.bar, bar.goal)), bar.verdict]
        for bar in all_bars(results)
    ]
    return table(["Measure", "Figure", "From", "Bar", "Goal", ""], rows) if rows else ""


def markdown(results: Results) -> str:
    sections = {
        "Setup": "".join(f"- {name}: {value}\n" for name, value in results.setup.items()),
        "Bars": bars_table(results),
        "Operations": operations_table(results.operations) if results.operations else "",
        "Pipelines": pipelines_table(results.pipelines) if results.pipelines else "",
    }
    return "\n".join(f"## {title}\n\n{text}" for title, text in sections.items() if text)
