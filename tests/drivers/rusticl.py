"""Runs every element on Rusticl's llvmpipe, as a CPU and as a GPU, and compares it with this system's device.

rusticl.py [FILTER] takes a regular expression for the pipelines' names, which end in "cpu" or "gpu".
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from support.binding import BUILD

from drivers.compilers import IN_DEBIAN_13
from drivers.pipelines import Pipeline, all_pipelines, write_files

# Drivers may round differently, by one 8-bit level.
TOLERANCES = {"u1": 1, "u2": 256, "f4": 1 / 255}


def find_fault(pipeline: Pipeline, device_type: str, folder: Path) -> str:
    wanted, got = (folder / f"{pipeline.name}-{device_type}.{side}".replace(" ", "-") for side in ("wanted", "got"))
    # Optimising its code would take llvmpipe minutes for one kernel.
    rusticl = [*IN_DEBIAN_13, "env", "CLIMG_DEVICE=llvmpipe", "RUSTICL_ENABLE=llvmpipe", "GALLIVM_PERF=nopt"]
    if complaint := pipeline.run(folder, wanted, []) or pipeline.run(
        folder, got, [*rusticl, f"RUSTICL_DEVICE_TYPE={device_type}"]
    ):
        return complaint
    first, second = (np.fromfile(path, pipeline.sample_type).astype(float) for path in (wanted, got))
    if not first.size or first.size != second.size:
        return f"{second.size} samples in place of {first.size}"
    errors = np.abs(first - second)
    wrong = np.count_nonzero(~(errors <= TOLERANCES[pipeline.sample_type]))
    return f"{wrong} of {first.size} samples are wrong, by up to {errors.max():g}" if wrong else ""


def main() -> int:
    runs = [
        (pipeline, device_type)
        for pipeline in all_pipelines()
        for device_type in ("gpu", "cpu")
        if re.search("".join(sys.argv[1:]), f"{pipeline.name} {device_type}")
    ]
    failed = not runs
    with tempfile.TemporaryDirectory(dir=BUILD) as name, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        write_files(Path(name))
        faults = pool.map(lambda run: find_fault(run[0], run[1], Path(name)), runs)
        for (pipeline, device_type), fault in zip(runs, faults, strict=True):
            print(f"{pipeline.name} {device_type}: {fault or 'right'}", flush=True)
            failed |= bool(fault)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
