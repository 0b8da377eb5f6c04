"""The Python package beside pipelines, and its page of the manual."""

import ctypes as ct
import gc
import re
import sys
import tempfile
import unittest

import numpy as np
from project import BUILD, ROOT, headers, pkg_config, run

sys.path.insert(0, str(BUILD / "lib/python"))
import climg

climg.gst.register()
from gi.repository import Gst  # noqa: E402

BALL = "videotestsrc pattern=ball num-buffers=8 ! video/x-raw,format=NV12,width=64,height=48,colorimetry=bt709"


class Pipelines(unittest.TestCase):
    def play(self, description):
        self.pipeline = Gst.parse_launch(f"{description} ! appsink name=sink sync=false max-buffers=1")
        self.addCleanup(self.pipeline.set_state, Gst.State.NULL)
        self.pipeline.set_state(Gst.State.PLAYING)
        return iter(lambda: self.pipeline.get_by_name("sink").emit("pull-sample"), None)

    def report(self):
        return climg.gst.read_message(self.pipeline.get_bus().pop_filtered(Gst.MessageType.ELEMENT))

    @staticmethod
    def content(sample, dtype=np.uint8):
        return np.frombuffer(sample.get_buffer().extract_dup(0, sample.get_buffer().get_size()), dtype)

    def test_a_frame_is_taken_where_it_is(self):
        sample = list(self.play(f"{BALL} ! clupload"))[-1]
        device = climg.default_device()
        moves = [device.counter(name) for name in ("downloads", "host-copies")]
        frame = climg.gst.frame(sample)
        copy = climg.copy_frame(frame)
        self.assertEqual([device.counter(name) for name in ("downloads", "host-copies")], moves)
        self.assertEqual((frame.layout, copy.matrix, frame.device), ("nv12", "bt709", device))
        np.testing.assert_equal(copy.planes[0].numpy().ravel(), self.content(sample)[: 64 * 48])
        with self.assertRaisesRegex(ValueError, "only for reading"):
            climg.set(frame.planes[0], 0)

    def test_frames_outlive_their_samples_and_the_pipeline(self):
        source = f"{BALL} ! clupload"
        want = [self.content(sample)[: 64 * 48] for sample in self.play(source)]
        frames = [climg.gst.frame(sample) for sample in self.play(source)]
        self.doCleanups()
        del self.pipeline
        gc.collect()
        np.testing.assert_equal([frame.planes[0].numpy().ravel() for frame in frames], want)

    def test_a_tensor_and_its_way_back(self):
        sample = next(self.play(f"{BALL} ! cltensor width=32 height=32"))
        tensor, slots = climg.gst.tensor(sample), climg.gst.slots(sample)
        self.assertEqual((tensor.shape, tensor.dtype), ((1, 3, 32, 32), np.float32))
        np.testing.assert_equal(np.from_dlpack(tensor).ravel(), self.content(sample, np.float32))
        np.testing.assert_equal([slots["scale"], slots["offset"]], [[[2, 2]], [[0, -8]]])
        self.assertEqual(slots["region_id"].tolist(), [-1])

    def test_statistics_are_arrays(self):
        luma = self.content(next(self.play(f"{BALL} ! clstats bins=256")))[: 64 * 48]
        report = self.report()
        self.assertEqual((report["timestamp"], report["histogram"].shape), (0, (3, 256)))
        np.testing.assert_equal(report["histogram"][0], np.bincount(luma, minlength=256))
        self.assertAlmostEqual(report["mean"][0], luma.mean())

    def test_corners_are_arrays(self):
        for pattern, has_corners in ("checkers-8", True), ("black", False):
            next(self.play(f"{BALL.replace('ball', pattern)} ! clcorners"))
            report = self.report()
            self.assertEqual(report["x"].size > 0, has_corners)
            self.assertEqual(np.column_stack([report["x"], report["y"], report["response"]]).shape[1], 3)

    def test_a_result_goes_into_a_pipeline(self):
        pixels = np.arange(48, dtype=np.uint8).reshape(6, 8)
        sample, frame = climg.gst.new_sample(Gst.Caps.from_string("video/x-raw,format=GRAY8,width=8,height=6"))
        climg.copy_frame(pixels, dst=frame)
        samples = self.play("appsrc name=source ! clupload")
        self.pipeline.get_by_name("source").emit("push-sample", sample)
        np.testing.assert_equal(self.content(next(samples)), pixels.ravel())

    def test_what_is_not_from_our_elements_is_refused(self):
        plain, empty = next(self.play(BALL)), Gst.Sample.new(None, None, None, None)
        for take in climg.gst.frame, climg.gst.tensor:
            for value, kind in (plain, climg.InvalidError), (empty, climg.InvalidError), (Gst.Buffer.new(), TypeError):
                self.assertRaises(kind, take, value)
        self.assertEqual(len(climg.gst.slots(plain)), 0)
        self.assertEqual(climg.gst.read_message(Gst.Message.new_eos(None)), {})

    def test_caps_that_claim_more_than_the_buffer_are_refused(self):
        sample = next(self.play(f"{BALL} ! cltensor width=32 height=32"))
        caps = Gst.Caps.from_string(sample.get_caps().to_string().replace("32:32", "64:64"))
        with self.assertRaisesRegex(climg.InvalidError, "do not hold"):
            climg.gst.tensor(Gst.Sample.new(sample.get_buffer(), caps, None, None))


class Declarations(unittest.TestCase):
    def test_the_compiler_reads_the_headers_as_the_package_does(self):
        declared, text = vars(climg._c), "".join(headers("climg-1.0").values())
        macros = {re.sub("^CLIMG|INIT$|_", "", name): name for name in re.findall(r"#define (\w+_INIT)\b", text)}
        lines = [
            f'_Static_assert(CLIMG_{name} == {value}, "");'
            for name, value in declared.items()
            if name.isupper() and isinstance(value, int)
        ]
        want = b""
        for name in re.findall(r"typedef struct \{[^}]*\} Climg(\w+);", re.sub(r"(?s)/\*.*?\*/", "", text)):
            struct = declared[name]
            lines.append(f'_Static_assert(sizeof(Climg{name}) == {ct.sizeof(struct)}, "");')
            for field, _ in struct._fields_:
                lines.append(f'_Static_assert(offsetof(Climg{name}, {field}) == {getattr(struct, field).offset}, "");')
            lines.append(f"static const Climg{name} {name} = {macros.pop(name.upper(), '{0}')};")
            lines.append(f"fwrite(&{name}, sizeof {name}, 1, stdout);")
            want += bytes(struct.initial())
        self.assertEqual(macros, {})
        source = "#include <climg/climg.h>\n#include <stdio.h>\nint main(void) {\n" + "\n".join(lines) + "}"
        with tempfile.TemporaryDirectory() as folder:
            run("cc", "-xc", "-", "-o", f"{folder}/print", *pkg_config("--cflags", "climg-1.0"), stdin=source.encode())
            self.assertEqual(run(f"{folder}/print"), want)


class Programs(unittest.TestCase):
    def python(self, program, **variables):
        return run(sys.executable, "-c", program, PYTHONPATH=str(BUILD / "lib/python"), **variables).decode()

    def test_the_page_runs(self):
        blocks = re.findall(r"(?ms)^```python\n(.*?)^```$", (ROOT / "docs/python.md").read_text())
        program = "".join(block for block in blocks if "import torch" not in block)
        self.assertEqual(self.python(program).splitlines(), re.findall(r"print.*  # (.*)", program))

    def test_the_package_brings_its_plugin(self):
        program = "import climg; climg.gst.register(); from gi.repository import Gst; print(Gst.parse_launch('clblur'))"
        self.assertIn("GstClBlur", self.python(program, GST_PLUGIN_PATH="", GST_REGISTRY=str(BUILD / "tests/bare.bin")))

    def test_a_process_has_one_library_whichever_copy_comes_first(self):
        program = """
import ctypes, shutil, tempfile
with tempfile.TemporaryDirectory() as folder:
    ctypes.CDLL(shutil.copy("{library}", folder))
    import climg
    climg.gst.register()
    from gi.repository import Gst
    Gst.parse_launch("clblur")
    print(*{{line.split()[-1] for line in open("/proc/self/maps") if "/libclimg-" in line}})
"""
        loaded = self.python(program.format(library=BUILD / "lib/libclimg-1.0.so")).split()
        self.assertEqual(len(loaded), 1)
        self.assertNotIn(str(BUILD), loaded[0])


if __name__ == "__main__":
    unittest.main()
