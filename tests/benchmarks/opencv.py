"""OpenCV as a peer: its CPU code, and its OpenCL path on our device."""

import os
import time
from contextlib import ExitStack
from functools import partial
from typing import Any

import cv2

from benchmarks.operations import Array, Call, Work
from benchmarks.results import FALLS_BACK
from benchmarks.timing import Contestant, ring_length


def prepare(threads: int, device_name: str) -> None:
    cv2.setNumThreads(threads)
    os.environ["OPENCV_OPENCL_DEVICE"] = f"::{device_name}"


def result_on_cpu(work: Work, output: Array) -> object:
    assert work.operation.opencv
    returned = work.operation.opencv(*work.planes, *work.operation.tables, output)
    return returned if work.operation.returns_numbers else output


def ring(work: Work, place: Any) -> tuple[list[Call], Any]:
    """The calls on copies made by `place`, and the first one's output."""
    assert work.operation.opencv
    tables = [place(table) for table in work.operation.tables]
    frames = [[place(array) for array in (*work.planes, work.blank)] for _ in range(ring_length(work.frame_bytes))]
    return [partial(work.operation.opencv, *frame[:-1], *tables, frame[-1]) for frame in frames], frames[0][-1]


def on_cpu(work: Work, cleanup: ExitStack) -> dict[str, Contestant]:
    if not work.operation.opencv:
        return {}
    calls, result = ring(work, lambda array: array.copy())
    return {"cpu": Contestant(calls, lambda: None, lambda: result)}


def falls_back(work: Work, call: Call) -> bool:
    """OpenCV does not say. Held to one thread, a call that falls back costs its caller what the CPU code does."""

    def cost(call: Call) -> float:
        start = time.thread_time()
        call()
        spent = time.thread_time() - start
        cv2.ocl.finish()
        return spent

    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    result = min(cost(call), cost(call)) > 0.7 * cost(partial(result_on_cpu, work, work.blank.copy()))
    cv2.setNumThreads(threads)
    return result


def on_opencl(work: Work, cleanup: ExitStack) -> dict[str, Contestant]:
    if not (work.operation.opencv and work.operation.opencv_takes_umats and cv2.ocl.useOpenCL()):
        return {}
    calls, result = ring(work, cv2.UMat)
    note = FALLS_BACK if falls_back(work, calls[0]) else ""
    return {"opencl": Contestant(calls, cv2.ocl.finish, result.get, note)}
