"""./dev demo, on a small video."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from project import ROOT, run

DEMO = [sys.executable, ROOT / "examples/demo.py"]


class Demo(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.video = self.folder / 'my "clip" ! é.mkv'

    def test_a_video_of_odd_size_and_name(self):
        clip = "videotestsrc pattern=red num-buffers=5 ! video/x-raw,format=I420,width=131,height=67 ! matroskamux"
        self.video.write_bytes(run("gst-launch-1.0", "-q", *clip.split(), "streamable=true", "!", "fdsink"))
        self.assertRegex(run(*DEMO, self.folder, self.video).decode(), r"Device: +\S.*\nSpeed: +\d+ frames")

        decode = "filesrc location=result.mp4 ! decodebin ! videoconvert ! video/x-raw,format=RGBA ! fdsink"
        pixels = run("gst-launch-1.0", "-q", *decode.split(), cwd=self.folder)
        self.assertEqual(len(pixels), 5 * 64 * 32 * 4)
        red, green, blue = pixels[(16 * 64 + 32) * 4 :][:3]
        self.assertTrue(red > 240 and green < 15 and blue < 15)
        self.assertGreater(pixels[0], 240, "the turn leaves an empty corner")
        self.assertEqual((self.folder / "before-after.png").read_bytes()[1:4], b"PNG")

    def test_the_scene_keeps_its_colours_and_loses_its_number_plate(self):
        run(*DEMO, self.folder)
        decode = "filesrc location=before-after.png ! pngdec ! fdsink"
        pixels = run("gst-launch-1.0", "-q", *decode.split(), cwd=self.folder)

        def row(y, left, right):
            return pixels[(y * 1280 + left) * 3 : (y * 1280 + right) * 3]

        def edges(samples):
            return sum(abs(a - b) > 60 for a, b in zip(samples[::3], samples[3::3], strict=False))

        for before, after in zip(row(246, 320, 321), row(262, 968, 969), strict=True):
            self.assertAlmostEqual(before, after, delta=12, msg="the yellow ball")
        self.assertGreater(edges(row(145, 280, 360)), 5)
        self.assertLess(edges(row(138, 910, 1010)), 2)

    def test_a_file_that_is_no_video_is_named(self):
        self.video.write_text("not a video")
        done = subprocess.run([*DEMO, self.folder, self.video], capture_output=True, text=True, timeout=60)
        self.assertEqual(done.returncode, 1)
        self.assertIn(self.video.name, done.stderr)


if __name__ == "__main__":
    unittest.main()
