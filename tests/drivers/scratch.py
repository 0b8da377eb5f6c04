"""Prints the table of scratch memory: scratch.py FOLDER [COMPILER...], for the kernels that record.py saved there.

It fails if a kernel does not build, or if one of the main operations uses scratch memory where it should not.
"""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from drivers.compilers import COMPILERS, BuildError, Kernel

MAIN_OPERATIONS = re.compile(
    r"blur|box|gaussian|resize|warp|perspective|remap|undistort|pyrdown|cvtcolor|convert|nv12-to|tone|tensor|composit"
)
HELD_TO_NONE = ("clang", "ocloc")


def distinct_kernels(folder: Path) -> list[Kernel]:
    first_with_text = {path.read_text(): path for path in sorted(folder.glob("*.cl"), reverse=True)}
    return [Kernel.read(path) for path in sorted(first_with_text.values())]


def title(kernel: Kernel) -> str:
    case = kernel.path.name.rsplit(".", 2)[0]
    names = dict.fromkeys(re.findall(r"(?:-D|#define )KERNEL_(\w+)[ =]1", kernel.path.read_text()))
    return f"{case}: {' + '.join(names)}"


def measure(kernel: Kernel, compilers: list[str]) -> tuple[str, list[str], list[str]]:
    """A row of the table, the faults and the warnings."""
    name, cells, faults, warnings = title(kernel), [], [], []
    for compiler in compilers:
        try:
            report = COMPILERS[compiler](kernel)
        except BuildError as error:
            cells.append("failed")
            faults.append(f"{name} does not build with {compiler}: {error}")
            continue
        cells.append(str(report.scratch_bytes))
        warnings += report.warnings
        if report.scratch_bytes and compiler in HELD_TO_NONE and MAIN_OPERATIONS.search(name):
            faults.append(f"{name} uses scratch memory with {compiler}")
    return f"| {name} | {' | '.join(cells)} |", faults, warnings


def main() -> int:
    kernels, compilers = distinct_kernels(Path(sys.argv[1])), sys.argv[2:] or list(COMPILERS)
    faults, warnings = [] if kernels else ["No kernel was recorded"], set()
    print(f"| Bytes of scratch memory for a work-item | {' | '.join(compilers)} |\n|---|{'--:|' * len(compilers)}")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for row, own_faults, own_warnings in pool.map(lambda kernel: measure(kernel, compilers), kernels):
            print(row, flush=True)
            faults += own_faults
            warnings.update(own_warnings)
    print("", *sorted(warnings), *faults, sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
