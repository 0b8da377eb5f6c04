"""What the Python package adds to a call on device images: the caller's time, beside that of the bare C call.

The C calls are made through ctypes with their arguments ready, which itself takes about half a microsecond each.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.binding import climg as bare
from support.binding import device
from support.binding import package as climg

Call = Callable[[], object]
BAR = 10e-6
ROUNDS, CALLS = 150, 20


def seconds(calls: list[Call]) -> list[float]:
    """The best round of each. Rounds are short, so that no call waits for room in the device's queue."""
    best = [np.inf] * len(calls)
    for _ in range(ROUNDS):
        for i, call in enumerate(calls):
            start = time.thread_time()
            for _ in range(CALLS):
                call()
            best[i] = min(best[i], (time.thread_time() - start) / CALLS)
            climg.default_device().finish()
    return best


def allocation(like: Any) -> tuple[Call, Any, Call]:
    """How C makes a result like this image or frame, the result, and how it releases that."""
    if isinstance(like, climg.Frame):
        frame = bare.struct("ClimgFrame")
        form = like.layout, like.width, like.height, "8u"
        return bare.bind("frame_alloc", frame, device(), *form), frame, bare.bind("frame_clear", frame)
    image = bare.struct("ClimgImage")
    allocate = bare.bind("image_alloc", image, device(), like.width, like.height, "8u", like.channels)
    return allocate, image, bare.bind("image_clear", image)


def in_turn(first: Call, second: Call, third: Call) -> None:
    first()
    second()
    third()


def main() -> int:
    image, other = (climg.Image(np.zeros((32, 32, 4), np.uint8)) for _ in range(2))
    frame, target = (climg.Frame.empty((32, 32), "nv12") for _ in range(2))
    matrix = np.array([[1, 0.1, 2], [0, 1, 3]])
    # The source, an output, the arguments in Python and in C, and the keywords.
    rows: dict[str, tuple[Any, ...]] = {
        "blur": (image, other, [], [], {"sigma": 2}),
        "threshold": (image, other, [9, 255], [9, 255], {}),
        "warp_affine": (image, other, [matrix], [matrix.ravel().tolist(), 0], {"border": "replicate"}),
        "blur_frame": (frame, target, [], [0xFF000000], {"sigma": 2}),
    }
    print(f"{climg.default_device().name}, µs\n{'':12} {'C call':>8} {'+ dst=':>8} {'C, made':>8} {'+ result':>8}")
    worst = 0.0
    for name, (src, dst, arguments, c_arguments, keywords) in rows.items():
        call = partial(getattr(climg, name), src, *arguments, **keywords)
        bind = partial(bare.bind, name, src._c)
        into_given = bind(dst._c, *c_arguments, **keywords)
        allocate, result, clear = allocation(src)
        into_made = partial(in_turn, allocate, bind(result, *c_arguments, **keywords), clear)
        c_given, given, c_made, made = seconds([into_given, partial(call, dst=dst), into_made, call])
        print(f"{name:12}", *(f"{part * 1e6:8.1f}" for part in (c_given, given - c_given, c_made, made - c_made)))
        worst = max(worst, given - c_given, made - c_made)
    return int(worst > BAR)


if __name__ == "__main__":
    sys.exit(main())
