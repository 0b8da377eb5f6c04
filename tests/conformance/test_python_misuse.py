"""Mistakes in Python are exceptions, and never the end of the interpreter."""

import copy
import gc
import inspect
import os
import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.binding import BUILD
from support.binding import package as climg

GRAY = np.arange(48, dtype=np.uint8).reshape(6, 8)
MISTAKES = [
    (TypeError, "src must be an array", lambda: climg.blur(None)),
    (TypeError, "sigmma", lambda: climg.blur(GRAY, sigmma=2)),
    (TypeError, "sigma must be a number", lambda: climg.blur(GRAY, sigma="2")),
    (TypeError, "kernel_width must be an integer", lambda: climg.blur(GRAY, kernel_width=2.5)),
    (ValueError, "kernel_width is out of range", lambda: climg.blur(GRAY, kernel_width=2**32 + 3)),
    (ValueError, "border must be one of 'constant'", lambda: climg.blur(GRAY, border="mirror")),
    (TypeError, "float16", lambda: climg.blur(GRAY.astype("f2"))),
    (climg.InvalidError, "64F", lambda: climg.blur(GRAY.astype("f8"))),
    (climg.InvalidError, "empty", lambda: climg.blur(GRAY[:0])),
    (ValueError, r"not \(3, 6, 8\)", lambda: climg.blur(np.stack([GRAY] * 3))),
    (climg.LimitError, "65535", lambda: climg.resize(GRAY, (70000, 1))),
    (TypeError, "Give size", lambda: climg.resize(GRAY)),
    (TypeError, "either", lambda: climg.resize(GRAY, (2, 2), dst=GRAY.copy())),
    (ValueError, "6 numbers, not 4", lambda: climg.warp_affine(GRAY, np.eye(2))),
    (ValueError, "read-only", lambda: climg.copy(GRAY, dst=np.broadcast_to(GRAY, GRAY.shape))),
    (TypeError, "not list", lambda: climg.copy(GRAY.astype(np.int64), dst=GRAY.tolist())),
    (TypeError, "_frame twin", lambda: climg.blur(climg.Frame(GRAY))),
    (climg.InvalidError, "Plane 1", lambda: climg.Frame([GRAY, GRAY], "nv12")),
    (TypeError, "x, y, width, height", lambda: climg.redact(GRAY, [(1, 2)])),
    (TypeError, "climg.ColorLut", lambda: climg.apply_color_lut(GRAY, climg.Program(""))),
    (ValueError, "points, points, points, 3", lambda: climg.ColorLut(cube=np.zeros((9, 3)))),
    (ValueError, "NUL", lambda: climg.Calibration.read("a\0b")),
    (climg.Error, "no-such-file", lambda: climg.Calibration.read("no-such-file")),
    (climg.NoDeviceError, "no such device", lambda: climg.Device("no such device")),
    (TypeError, "made by", climg.Measurement),
]


@pytest.mark.parametrize(("kind", "message", "mistake"), MISTAKES)
def test_a_mistake_is_named(kind, message, mistake):
    with pytest.raises(kind, match=message):
        mistake()


def is_exception(value):
    return inspect.isclass(value) and issubclass(value, Exception)


def test_random_arguments_only_raise(rng):
    """The pictures are of a type that few calls accept, so that each runs its checks but hardly any builds a kernel."""
    values = [None, -1, 0, 3, 2**31 - 1, 2**70, np.nan, "", "wrap", (), (1, 2), [(0, 0, 1, 1)], object(), np.eye(3)]
    values += [np.empty((0, 2)), np.ones((4, 2)), climg.LensView()]
    objects = [climg.Calibration.new_ideal("fisheye", 180), climg.Mapping.new_matrix(4, 4, np.eye(3))]
    objects += [climg.WarpMap(np.zeros((2, 2, 2))), climg.Stabilizer(), climg.Denoiser(), climg.Timer()]
    values += objects
    owners = [climg, climg.Image.empty((2, 2), np.float64), climg.Frame.empty((2, 2), "nv12"), *objects]
    members = [getattr(owner, name) for owner in owners for name in dir(owner) if not name.startswith("_")]
    for call in (each for each in members if callable(each) and not is_exception(each)):
        parameters = inspect.signature(call).parameters.values()
        for _ in range(30):
            chosen = [each.name for each in parameters if each.default is each.empty or rng.random() < 0.1]
            try:
                call(**{name: values[rng.integers(len(values))] for name in chosen})
            except (climg.Error, TypeError, ValueError, BufferError):
                continue
    assert (climg.Image(GRAY).numpy() == GRAY).all()


def test_copies_own_what_they_use():
    image, measurement = climg.Image(GRAY), climg.measure(GRAY, "max")
    copies = copy.copy(image), pickle.loads(pickle.dumps(image)), copy.copy(measurement)
    del image, measurement
    gc.collect()
    assert (copies[0].numpy() == GRAY).all() and (copies[1].numpy() == GRAY).all()
    assert copies[2].read("max")[0] == 47


def test_threads_share_images():
    image = climg.Image(GRAY)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: climg.arithmetic(image, "add", n).numpy(), range(200)))
    assert all((result == GRAY + n).all() for n, result in enumerate(results))


def run(program):
    variables = os.environ | {"PYTHONPATH": str(BUILD / "lib/python")}
    command = [sys.executable, "-c", "import climg, numpy as np, os\n" + textwrap.dedent(program)]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_program_may_end_with_work_queued_and_memory_lent():
    assert not run("""
        lent = np.asarray(climg.Image(np.zeros((4, 4), "u1")), copy=False)
        image = climg.Image.empty((1000, 1000))
        for _ in range(20):
            image = climg.blur(image, sigma=2)
    """)


def test_a_forked_child_is_told_why_it_cannot_work():
    assert "spawn" in run("""
        import warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        image = climg.Image.empty((4, 4))
        if os.fork():
            raise SystemExit(os.waitstatus_to_exitcode(os.wait()[1]))
        try:
            climg.blur(image)
        except climg.DeviceError as error:
            print(error, flush=True)
        del image
        os._exit(0)
    """)


def test_other_threads_run_during_a_call():
    """With so long an interval, a thread gets its turn only when another lets go of the interpreter."""
    assert "ran" in run("""
        import sys, threading
        image, go, ran = climg.Image.empty((512, 512)), threading.Event(), []
        sys.setswitchinterval(1000)
        threading.Thread(target=lambda: ran.append(go.wait())).start()
        go.set()
        if any(climg.blur(image, sigma=2) and ran for _ in range(1000)):
            print("ran")
    """)
