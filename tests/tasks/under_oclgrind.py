"""A pytest plugin that fits the conformance tests to Oclgrind, which interprets every instruction.

Images are kept small, and $CLIMG_TEST_SEED picks a few cases of each test. A complaint from Oclgrind fails the test
that caused it, and the kernels that were built are appended to the file $CLIMG_KERNEL_LIST. As a program, this
names the kernels and shapes that such a list lacks.
"""

import itertools
import os
import random
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from support.binding import climg, device
from support.images import Image

KERNELS = Path(__file__).resolve().parents[2] / "kernels"
SIZES = [(37, 5), (1, 1), (2, 3), (3, 19), (17, 2)]
MOST_PIXELS = 20_000
WORD_LOAD, NARROW_STORE = (
    rf"\t\w+ entity: .*\n\t .*{access}.*\n\tAt line .* of common/memory-gpu.h:\n.*\n\t\n"
    for access in ("load i32,", "store i(8|16) ")
)
HARMLESS = [
    r"\d+ warnings? generated\.",  # the compiler's count of those that -w hides
    # VkFFT works in place, with only a barrier on local memory between its reads and its writes.
    r"Read-write data race at global .*\n\tKernel: VkFFT_main\n(\t.*\n)*",
    # The word only falls, so a stale look at it costs an atomic operation and nothing else.
    r"Read-write data race at global .*\n\tKernel: climg__find_places\n(?=(\t.*\n)*\t .*atomic_min)(\t.*\n)*",
    # An unaligned run is read in whole words. In place those hold a neighbour's bytes too, which are shifted away.
    rf"Read-write data race at global .*\n.*\n\t\n({WORD_LOAD}{NARROW_STORE}|{NARROW_STORE}{WORD_LOAD})",
]
# A launch's line is "Built in 9 ms: NAME of FILE with -D...", and then ", and NAME of FILE with" for each other part.
BUILT_PART = r"(?:Built in \d+ ms:|, and) (\w+) of (\S+) with -DKERNEL_\w+=1 -DGPU=(\d)"
MOST_CASES = 3  # of one test
ALWAYS = ["test_conversion[RGB-UYVY-linear]"]  # whose kernel few other cases reach
MOST_SECONDS = 1.5  # of processor time, after which a test makes no more images and counts as skipped
FATAL_SECONDS = 600  # nothing else can interrupt a kernel
LEFT_OUT = [
    "failed_build",  # Oclgrind complains of what these do on purpose
    "test_calibration_files.py",  # whole pipelines at the sizes of real cameras, with no kernel of their own
    "test_tensor_networks.py",  # likewise
    "test_gemm.py",  # only CLBlast's kernels
    # Each of these takes minutes. Other tests run the same kernels at smaller sizes.
    "test_a_bilateral_window_may_outgrow_a_table",
    "test_a_program_may_end_with_work_queued",
    "test_a_sweep_of_sigma_builds_few_kernels",
    "test_new_weights_build_and_allocate_nothing",
    "test_wide_windows",
    "test_transforms_that_outgrow_local_memory",
]
# The library gives every other kernel both shapes.
ONE_SHAPE = {
    ("byte-average-cpu.cl", "byte_average"): "CPU",
    ("byte-average-gpu.cl", "byte_average"): "GPU",
    ("filter-2d-spectral.cl", "filter_2d_spectral"): "CPU",
    ("median-bytes.cl", "median_along_rows"): "CPU",
    ("median-bytes.cl", "median_down_columns"): "GPU",
    ("pyr-up.cl", "stretch_bands"): "CPU",
    ("pyr-up.cl", "stretch_direct"): "neither",
    ("pyr-up.cl", "stretch_tiles"): "GPU",
    ("resize.cl", "stretch_bands"): "CPU",
    ("resize.cl", "stretch_direct"): "GPU",
    ("resize.cl", "stretch_tiles"): "GPU",
    ("sharpen-strips.cl", "sharpen_strips"): "GPU",
    ("twice.cl", "twice"): "GPU",
    ("yuv-to-rgb-cpu.cl", "yuv_to_rgb"): "CPU",
}


def pytest_configure() -> None:
    pytest.MonkeyPatch().setattr("checks.sizes", lambda rng, count=5: (SIZES * count + SIZES)[: 3 + count])


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    chosen = []
    for name, group in itertools.groupby(items, lambda item: item.nodeid.partition("[")[0]):
        if any(part in name for part in LEFT_OUT):
            continue
        cases, dice = list(group), random.Random(name.rpartition("/")[2] + os.environ.get("CLIMG_TEST_SEED", "0"))
        sample = dice.sample(cases, min(len(cases), MOST_CASES))
        chosen += [case for case in cases if case in sample or case.name in ALWAYS]
    items[:] = chosen


@pytest.fixture(autouse=True)
def cut_short(monkeypatch: pytest.MonkeyPatch) -> None:
    make: Callable[..., None] = Image.__init__
    end = time.process_time() + MOST_SECONDS
    signal.setitimer(signal.ITIMER_PROF, FATAL_SECONDS)

    def make_unless_too_much(image: Image, *arguments: Any, **named: Any) -> None:
        make(image, *arguments, **named)
        if time.process_time() > end or image.shape[0] * image.shape[1] > MOST_PIXELS:
            pytest.skip("the rest would take too long")

    monkeypatch.setattr(Image, "__init__", make_unless_too_much)


@pytest.fixture(autouse=True)
def without_complaints(capfd: pytest.CaptureFixture[str]) -> Iterator[None]:
    yield
    climg.device_finish(device())  # Oclgrind runs nothing until it is waited for
    output, complaints = capfd.readouterr()
    with open(os.environ["CLIMG_KERNEL_LIST"], "a") as built:
        for name, file, on_gpu in re.findall(BUILT_PART, output):
            print(file, name, on_gpu, file=built)
    complaints = re.sub("|".join(HARMLESS), "", complaints).strip()
    if complaints:
        pytest.fail(complaints[:2000], pytrace=False)


def kernel_names(path: Path) -> list[str]:
    """With those in the headers that it includes."""
    text = path.read_text()
    headers = [KERNELS / name for name in re.findall(r'(?m)^#include "(?!common/)(.*\.h)"', text)]
    own = re.findall(r"(?m)^(?:KERNEL|PART) (\w+)", text)
    return own + [name for header in headers for name in kernel_names(header)]


def main() -> int:
    # A user's program is logged under the name that its test gives it.
    lines = Path(sys.argv[1]).read_text().replace("mine.cl", "program.cl").splitlines()
    built = {tuple(line.split()) for line in lines}
    missing = [
        f"{path.relative_to(KERNELS)} {name} was never run in its {shape} shape"
        for path in sorted(KERNELS.glob("*/*.cl"))
        for name in kernel_names(path)
        for shape, on_gpu in (("CPU", "0"), ("GPU", "1"))
        if ONE_SHAPE.get((path.name, name), shape) == shape and (path.name, name, on_gpu) not in built
    ]
    print("\n".join(missing) or "Every kernel was run in each of its shapes")
    return int(bool(missing))


if __name__ == "__main__":
    sys.exit(main())
