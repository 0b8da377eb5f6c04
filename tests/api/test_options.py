"""A build without the optional libraries."""

import sys
import tempfile
import unittest

from project import ROOT, run

CALLS = """
from support.binding import Error, climg, device

a, b = (climg.struct("ClimgImage") for _ in range(2))
for image in a, b:
    climg.image_alloc(image, device(), 4, 4, "32F", 2)
for call in climg.bind("dft", a, b), climg.bind("gemm", a, a, None, b), climg.bind("multiply_spectra", a, a, b):
    try:
        print(call())
    except Error as error:
        print(error)
"""


class Options(unittest.TestCase):
    def test_calls_say_what_was_not_built(self):
        build = self.enterContext(tempfile.TemporaryDirectory())
        left_out = [f"-D{option}=disabled" for option in ("vkfft", "clblast", "tests")]
        run("meson", "setup", build, ROOT, "-Dwerror=true", "-Doptimization=0", *left_out)
        run("meson", "compile", "-C", build, "climg-1.0")
        lines = run(sys.executable, "-c", CALLS, cwd=ROOT / "tests", CLIMG_BUILD=build).decode().splitlines()
        self.assertIn("-Dvkfft=enabled", lines[0])
        self.assertIn("-Dclblast=enabled", lines[1])
        self.assertEqual(lines[2], "True")


if __name__ == "__main__":
    unittest.main()
