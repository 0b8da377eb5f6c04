"""Runs every example, and checks what it makes. Test pictures stand in for cameras, and files for screens."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from project import BUILD, ROOT, run

EXAMPLES = ROOT / "examples"
FRAME = 320 * 240


def needs(*command):
    present = subprocess.run(command, capture_output=True).returncode == 0
    return unittest.skipUnless(present, f"needs {command[-1]}")


def needs_element(name):
    return needs("gst-inspect-1.0", "--exists", name)


def needs_typelib(name):
    return needs(sys.executable, "-c", "import gi, sys; gi.require_version(sys.argv[1], '1.0')", name)


def launch(description):
    return run("gst-launch-1.0", "-q", *description.split(), "!", "fdsink", "sync=false")


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def split(data, size):
    assert len(data) % size == 0
    return [data[start : start + size] for start in range(0, len(data), size)]


def camera(pattern, width, height, frames=5):
    caps = f"video/x-raw,format=YUY2,width={width},height={height}"
    return f"videotestsrc pattern={pattern} num-buffers={frames} ! {caps} ! identity"


class Examples(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.output = self.folder / "output"
        self.sink = f"filesink location={self.output}"

    def assert_luma(self, frames, level):
        self.assertTrue(frames)
        for frame in frames:
            self.assertAlmostEqual(frame[0], level, delta=3)

    def decoded(self, width, height):
        return split(launch(f"filesrc location={self.output} ! decodebin"), width * height * 3 // 2)

    @contextlib.contextmanager
    def rtsp_server(self):
        command = [sys.executable, Path(__file__).with_name("rtsp_server.py"), self.folder / "received"]
        with running(*command, stdout=subprocess.PIPE) as server:
            yield f"rtsp://127.0.0.1:{int(server.stdout.readline())}"

    def test_library(self):
        header, pixels = run(BUILD / "examples/library").split(b"\n", 1)
        self.assertEqual(header, b"P5 256 256 255")
        rows = split(pixels, 256)
        # The shear moves the middle row nowhere, and row 16 by 28 to the left.
        self.assertEqual([rows[144][x] for x in (20, 52)], [0, 255])
        self.assertEqual([rows[16][x] for x in (20, 52)], [255, 0])
        self.assertTrue(60 < rows[16][36] < 190)

    def test_own_kernel(self):
        counts = re.findall(r"side (\d+) blurs to (\d+)", run(BUILD / "examples/own-kernel").decode())
        self.assertEqual(counts, [(str(side), str((side + 4) ** 2)) for side in range(10, 60, 10)])

    def test_animate(self):
        run(BUILD / "examples/animate", self.sink)
        frames = split(self.output.read_bytes(), 4 * FRAME)
        self.assertEqual(len(set(frames)), 60)
        self.assertTrue(split(frames[30], 4) == split(frames[0], 4)[::-1], "one second is half a turn")

    @needs_typelib("Gst")
    def test_set_per_frame(self):
        run(sys.executable, EXAMPLES / "set-per-frame.py", self.sink)
        scene = launch("videotestsrc pattern=checkers-8 num-buffers=1 ! video/x-raw,format=GRAY8,width=320,height=240")
        level = [i for i, frame in enumerate(split(self.output.read_bytes(), FRAME)) if frame == scene]
        self.assertEqual(level, list(range(0, 300, 15)), "the roll is 0 twice a second")

    @needs_typelib("Gst")
    def test_each_matrix_lands_on_its_own_frame(self):
        sys.path.append(str(EXAMPLES))
        from pipelines import Gst, play, set_for_each_frame

        pipeline = Gst.parse_launch(
            "videotestsrc name=source pattern=white num-buffers=300 ! video/x-raw,format=GRAY8,width=320,height=1 "
            f"! queue ! clupload ! queue ! clwarpaffine name=warp ! queue ! {self.sink}"
        )
        pad = pipeline.get_by_name("source").get_static_pad("src")
        set_for_each_frame(pad, "warp", lambda frame: {"matrix": f"1 0 {frame.offset} 0 1 0"})
        list(play(pipeline))
        self.assertEqual([row.count(0) for row in split(self.output.read_bytes(), 320)], list(range(300)))

    @needs_typelib("Gst")
    def test_redact(self):
        lines = run(sys.executable, EXAMPLES / "redact.py", self.sink).decode().splitlines()
        plain = launch("videotestsrc pattern=ball num-buffers=90 ! video/x-raw,format=GRAY8,width=320,height=240")
        for line, frame, original in zip(
            lines, split(self.output.read_bytes(), FRAME), split(plain, FRAME), strict=True
        ):
            self.assertRegex(line, rf"mean {sum(frame) / FRAME:.2f}, max {max(frame)}$")
            self.assertLess(frame.count(max(original)), original.count(max(original)) / 2, "the ball is not hidden")

    @needs_typelib("Gst")
    def test_tensor(self):
        found = run(sys.executable, EXAMPLES / "tensor.py").decode().splitlines()
        plain = launch("videotestsrc pattern=ball num-buffers=30 ! video/x-raw,format=GRAY8,width=320,height=180")
        for line, frame in zip(found, split(plain, 320 * 180), strict=True):
            lit = [(i % 320 + 0.5, i // 320 + 0.5) for i, value in enumerate(frame) if value > 128]
            for got, positions in zip(line.split(), zip(*lit, strict=True), strict=True):
                self.assertAlmostEqual(float(got), sum(positions) / len(lit), delta=1.5)

    def test_webcam(self):
        screen = f"video/x-raw,format=I420 ! {self.sink}"
        run(EXAMPLES / "recipes/webcam.sh", CAMERA=camera("white", 64, 48), SCREEN=screen)
        self.assert_luma(split(self.output.read_bytes(), 64 * 72), 235)

    @needs_element("compositor")
    def test_cameras(self):
        left, right = camera("white", 640, 480), camera("red", 640, 480)
        run(EXAMPLES / "recipes/cameras.sh", LEFT=left, RIGHT=right, SCREEN=f"video/x-raw,format=I420 ! {self.sink}")
        frames = split(self.output.read_bytes(), 640 * 360)
        self.assert_luma(frames, 235)
        self.assert_luma([frame[320:] for frame in frames], 81)

    @needs_element("x264enc")
    @needs_element("avdec_h264")
    def test_file(self):
        source = self.folder / "my clip.mkv"
        source.write_bytes(
            launch(
                "videotestsrc pattern=checkers-2 num-buffers=5 ! video/x-raw,format=I420,width=64,height=48 "
                "! x264enc ! matroskamux streamable=true"
            )
        )
        run(EXAMPLES / "recipes/file.sh", source, self.output)
        frames = self.decoded(64, 48)
        self.assertEqual(len(frames), 5)
        middle = frames[0][24 * 64 + 16 : 24 * 64 + 48]
        self.assertLess(max(middle) - min(middle), 8)

    @needs_typelib("GstRtspServer")
    @needs_element("x264enc")
    @needs_element("avdec_h264")
    def test_rtsp_in(self):
        with self.rtsp_server() as url:
            try:
                run(EXAMPLES / "recipes/rtsp-in.sh", f"{url}/camera", self.output)
            except AssertionError as failure:
                # While it stops, rtspsrc sometimes cancels its own PAUSE request. The recording must still open.
                self.assertRegex(str(failure), r"gst_rtspsrc_pause .*\nCould not send message")
        self.assert_luma(self.decoded(64, 48), 81)

    @needs_typelib("GstRtspServer")
    @needs_element("rtspclientsink")
    @needs_element("x264enc")
    @needs_element("avdec_h264")
    def test_rtsp_out(self):
        received, wanted = self.folder / "received", 30 * 64 * 72
        # A camera never ends. At the end of a stream rtspclientsink sometimes hangs, with stock elements before it too.
        endless = os.environ | {"CAMERA": camera("red", 64, 48, frames=-1)}
        with (
            self.rtsp_server() as url,
            running(EXAMPLES / "recipes/rtsp-out.sh", f"{url}/upload", env=endless) as sender,
        ):
            deadline = time.monotonic() + 600
            while not received.exists() or received.stat().st_size < wanted:
                self.assertIsNone(sender.poll(), "the upload ended")
                self.assertLess(time.monotonic(), deadline, "too few frames arrived")
                time.sleep(0.1)
        self.assert_luma(split(received.read_bytes()[:wanted], 64 * 72), 81)


if __name__ == "__main__":
    unittest.main()
