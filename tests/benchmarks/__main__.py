"""Times the operations and whole pipelines beside their peers, and writes JSON, Markdown and a chart."""

import argparse
import os
import platform
import re
import sys
import time
from pathlib import Path

import cv2
from support.binding import BUILD, Error

from benchmarks import chart, npp, opencv, ours, pipelines, report, timing
from benchmarks.cases import all_cases, matches
from benchmarks.compare import compare
from benchmarks.measure import PEERS, measure
from benchmarks.results import Results

EXAMPLES = """\
Every filter must start a word of a case's name; commas give alternatives.
  bars                    the cases that the speed bars are set on
  gaussian 8UC4           one operation and type, at every size
  warp,remap 4K           two operations at one size
  geometry                one family
  operations | pipelines  one of the two parts
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "./dev bench", description=__doc__, epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("filters", nargs="*", metavar="FILTER")
    parser.add_argument("--list", action="store_true", help="name the chosen cases without running them")
    parser.add_argument("--peers", help=f"none, or some of {','.join(PEERS)} (default: all, or opencv on a CPU)")
    parser.add_argument("--rounds", type=int, default=5, help="batches for each contestant (default: %(default)s)")
    parser.add_argument("--cpu-time", action="store_true", help="one thread each and CPU time, for a busy machine")
    parser.add_argument("--output", type=Path, default=BUILD / "bench", help="the folder for the results")
    parser.add_argument("--compare", type=Path, nargs=2, metavar=("OLD", "NEW"), help="show regressions, and stop")
    parser.add_argument("--render", type=Path, nargs="+", metavar="JSON", help="report on saved runs, and stop")
    arguments = parser.parse_args()
    if arguments.peers is not None:
        arguments.peers = [] if arguments.peers == "none" else arguments.peers.split(",")
    if unknown := set(arguments.peers or []) - set(PEERS):
        parser.error(f"no peer is called {unknown.pop()}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    return arguments


def prepare(cpu_time: bool) -> Results:
    """Gives PoCL and OpenCV the same threads and device, and describes the machine."""
    threads = 1 if cpu_time else len(os.sched_getaffinity(0))
    if cpu_time:
        timing.clock = time.process_time
        timing.RING_BYTES //= 4
    for variable in "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT":  # its name before and since PoCL 4
        os.environ[variable] = str(threads)
    opencv.prepare(threads, ours.device_name())
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    setup = {
        "Device": ours.device_name(),
        "Processor": f"{model[1] if model else platform.machine()}, {threads} threads",
        "OpenCV": cv2.__version__,
        "NPP": npp.version() or "not found",
    }
    return Results(ours.on_gpu(), setup)


def write(runs: list[Results], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.md").write_text("\n".join(map(report.markdown, runs)))
    chart.draw(runs, folder / "results.png")
    print("", *map(report.bars_table, runs), f"The full results are in {folder}", sep="\n")


def run(arguments: argparse.Namespace) -> bool:
    results, filters = prepare(arguments.cpu_time), arguments.filters
    cases = [
        c for c in all_cases(results.on_gpu) if matches(filters, f"operations {c.family} {c.name} {'bars' * c.has_bar}")
    ]
    chosen = [p for p in pipelines.all_pipelines(results.on_gpu) if matches(filters, f"pipelines {p.name}")]
    names = [case.name for case in cases] + [pipeline.name for pipeline in chosen]
    if not names:
        sys.exit("No case matches; --list with no filter names them all")
    if arguments.list:
        print(*names, sep="\n")
        return True

    print(*(f"{name}: {value}" for name, value in results.setup.items()), "", sep="\n")
    # On PoCL, OpenCV's OpenCL path is slower than its CPU code, and its 5x5 Laplacian corrupts the heap.
    usual = list(PEERS) if results.on_gpu else ["opencv"]
    wanted = usual if arguments.peers is None else arguments.peers
    peers = [peer for peer in wanted if results.on_gpu or peer not in ("npp", "cuda", "cv-cuda")]
    arguments.output.mkdir(parents=True, exist_ok=True)
    for index, name in enumerate(names):
        print(f"[{index + 1:3}/{len(names)}] {name:32}", end="", flush=True)
        if index < len(cases):
            results.operations.append(measure(cases[index], peers, arguments.rounds))
            print(report.operation_line(results.operations[-1]))
        else:
            results.pipelines.append(pipelines.measure(chosen[index - len(cases)]))
            print(report.pipeline_line(results.pipelines[-1]))
        results.save(arguments.output / "results.json")  # so that an interrupted run keeps what it has
    write([results], arguments.output)
    return all(row.device for row in results.operations)


def main() -> int:
    arguments = parse_arguments()
    if arguments.compare:
        text, got_worse = compare(*map(Results.load, arguments.compare))
        print(text, end="")
        return int(got_worse)
    if arguments.render:
        write([Results.load(path) for path in arguments.render], arguments.output)
        return 0
    return int(not run(arguments))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Error, OSError) as error:
        sys.exit(str(error))
