"""One stopwatch for every contestant: the wall-clock time of batches whose work has finished."""

import itertools
import math
import time
from collections.abc import Callable, Sequence

from benchmarks.operations import Array, Call

# Frames in rotation hold this much, which is three times an H100's cache.
RING_BYTES = 160 << 20
BATCH_SECONDS = 0.01
SECONDS_EACH = 0.5  # a contestant that has had this long sits out the other rounds
clock: Callable[[], float] = time.perf_counter


def ring_length(frame_bytes: int) -> int:
    return max(3, math.ceil(RING_BYTES / frame_bytes))


class Contestant:
    """A call for each frame in the ring, a way to wait for them, and a way to read the first one's result."""

    def __init__(
        self,
        calls: Sequence[Call],
        finish: Call,
        read: Callable[[], Array] | None = None,
        note: str = "",
        frames_per_call: int = 1,
    ):
        self.calls, self.finish, self.read, self.note = calls, finish, read, note
        self.frames_per_call = frames_per_call
        self.ring = itertools.cycle(calls)

    def seconds_per_call(self, count: int) -> float:
        batch = list(itertools.islice(self.ring, count))
        start = clock()
        for call in batch:
            call()
        self.finish()
        return (clock() - start) / count

    def warm_up(self) -> int:
        """Builds kernels, and touches all memory unless calls are too slow for that to matter. Returns the calls
        in a batch."""
        self.seconds_per_call(1)
        if self.seconds_per_call(1) > 2 * BATCH_SECONDS:
            return 1
        self.seconds_per_call(len(self.calls))
        return math.ceil(BATCH_SECONDS / self.seconds_per_call(min(8, len(self.calls) // 2 or 1)))


def race(contestants: dict[str, Contestant], rounds: int) -> dict[str, float]:
    """Each one's best batch, in microseconds a frame. They take turns, so a busy spell falls on all alike."""
    counts = {name: contestant.warm_up() for name, contestant in contestants.items()}
    best = dict.fromkeys(contestants, math.inf)
    spent = dict.fromkeys(contestants, 0.0)
    for _ in range(rounds):
        for name, contestant in contestants.items():
            if spent[name] > SECONDS_EACH:
                continue
            if counts[name] > 1:
                contestant.seconds_per_call(1)  # wakes its threads, or switches the GPU to its context
            seconds = contestant.seconds_per_call(counts[name])
            spent[name] += seconds * counts[name]
            best[name] = min(best[name], 1e6 * seconds / contestant.frames_per_call)
    return best
