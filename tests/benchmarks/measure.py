"""Checks one case's result, then times it beside its peers."""

from collections.abc import Iterable
from contextlib import ExitStack

import numpy as np

from benchmarks import cuda, cv_cuda, npp, opencv, ours
from benchmarks.cases import Case
from benchmarks.operations import Array, Work
from benchmarks.results import OperationResult, Peer
from benchmarks.timing import Contestant, race


def other_cuda(work: Work, cleanup: ExitStack) -> dict[str, Contestant]:
    return work.operation.cuda(work, cleanup) if work.operation.cuda and cuda.is_present() else {}


PEERS = {
    "npp": npp.contestants,
    "cuda": other_cuda,
    "cv-cuda": cv_cuda.contestants,
    "opencv": opencv.on_cpu,
    "opencv-cl": opencv.on_opencl,
}
CHECKED_ROWS = 12  # spread evenly, with the first and the last


def wanted(work: Work, rows: Array) -> Array:
    if work.operation.reference:
        return np.asarray(work.operation.reference(*work.planes, rows), float)
    result = np.asarray(opencv.result_on_cpu(work, work.blank.copy()), float)
    return result if work.operation.returns_numbers else result[rows]


def errors(work: Work, contestant: Contestant, rows: Array, want: Array) -> Array:
    assert contestant.read
    returned = contestant.calls[0]()
    contestant.finish()
    if work.operation.returns_numbers:
        relative: Array = np.abs(np.ravel(np.asarray(returned, float)) - want.ravel()) / np.maximum(
            np.abs(want.ravel()), 1
        )
        return relative
    got = contestant.read()[rows].reshape(want.shape)
    if got.dtype.kind != "f":
        want = np.clip(np.floor(want + 0.5), np.iinfo(got.dtype).min, np.iinfo(got.dtype).max)
    result: Array = np.abs(got - want)[~np.isnan(want)]
    return result


def measure(case: Case, peers: Iterable[str], rounds: int) -> OperationResult:
    work = case.work()
    rows = np.linspace(0, len(work.blank) - 1, CHECKED_ROWS).astype(int)
    want = wanted(work, rows)
    with ExitStack() as cleanup:
        field = ours.contestants(work, cleanup)
        result = OperationResult(
            case.name,
            case.family if case.entry.has_family_bar else "",
            case.has_bar,
            float(errors(work, field["device"], rows, want).max()),
        )
        if not result.error <= work.tolerance:
            return result

        entries = {
            peer: {f"{peer} {variant}": entry for variant, entry in PEERS[peer](work, cleanup).items()}
            for peer in peers
        }
        for variants in entries.values():
            field |= variants
        times = race(field, rounds)
        result.device, result.full, result.floor = times["device"], times["full"], times["floor"]
        for peer, variants in entries.items():
            if variants:
                best = min(variants, key=times.__getitem__)
                error = (
                    None if work.operation.returns_numbers else float(np.median(errors(work, field[best], rows, want)))
                )
                result.peers[peer] = Peer(times[best], error, field[best].note)
    return result
