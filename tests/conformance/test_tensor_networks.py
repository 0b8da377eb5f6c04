"""The manual's lines for real networks, and the example that runs two, on real pictures."""

import json
import os
import re
import shlex
import subprocess
import sys

import cv2
import numpy as np
import PIL.Image
import pytest
from support.binding import BUILD, ROOT
from support.images import sample_path

pytestmark = pytest.mark.skipif(not sample_path("media"), reason="CLIMG_SAMPLES is not set")

PHOTOGRAPHS = ["chelsea.png", "surround_front.png", "left01.jpg"]
# The distribution's Python has PyGObject, and this one has the networks' packages.
PACKAGES = os.pathsep.join(folder for folder in sys.path if folder.endswith("site-packages"))
ENVIRONMENT = os.environ | {"GST_PLUGIN_PATH": str(BUILD / "gst"), "PYTHONPATH": PACKAGES}


def run(*command):
    return subprocess.run(command, env=ENVIRONMENT, stdout=subprocess.PIPE, check=True, timeout=600).stdout


def decoded(path, rest):
    source = ["filesrc", f"location={path}", "!", "decodebin", "!"]
    return run("gst-launch-1.0", "-q", *source, *shlex.split(rest), "!", "fdsink", "sync=false")


def by_the_manual(heading, path, side):
    """The result of the first cltensor below that heading."""
    text = (ROOT / "docs/applications.md").read_text().split(f"**{heading}")[1].replace("\\\n", "")
    return np.frombuffer(decoded(path, re.search(r"! (cltensor [^!]*)", text)[1]), np.float32).reshape(3, side, side)


def as_torchvision_does(picture):
    """Resize(256), CenterCrop(224), ToTensor() and Normalize()."""
    size = [int(256 * side / min(picture.size)) for side in picture.size]
    left, top = (round((side - 224) / 2) for side in size)
    cropped = picture.resize(size, PIL.Image.BILINEAR).crop((left, top, left + 224, top + 224))
    return np.float32((np.asarray(cropped) / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)).transpose(2, 0, 1)


def test_a_classifier_answers_as_it_does_after_pillow(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")
    from networks import Classifier

    classify, paths = Classifier(), [sample_path(f"media/{name}") for name in PHOTOGRAPHS]
    answers = classify(np.array([by_the_manual("torchvision", path, 224) for path in paths]))
    assert answers == classify(np.array([as_torchvision_does(PIL.Image.open(path).convert("RGB")) for path in paths]))
    assert answers[0] in {"Egyptian cat", "tabby", "tiger cat"}


@pytest.mark.parametrize("name", PHOTOGRAPHS[:2])
def test_the_letterbox_is_that_of_ultralytics(name):
    path = sample_path(f"media/{name}")
    picture = cv2.imread(str(path))[..., ::-1]
    width, height = (round(640 * side / max(picture.shape)) for side in picture.shape[1::-1])
    left, top = (640 - width) // 2, (640 - height) // 2
    want = np.full((640, 640, 3), 114)
    want[top : top + height, left : left + width] = cv2.resize(picture, (width, height))
    assert np.abs(255 * by_the_manual("Ultralytics", path, 640) - want.transpose(2, 0, 1)).max() <= 1


def test_the_example_detects_classifies_draws_and_hides(tmp_path):
    clip, output, size = tmp_path / "a cyclist.avi", tmp_path / "output", (640, 272)
    street = cv2.VideoCapture(str(sample_path("media/bikes.mp4")))
    street.set(cv2.CAP_PROP_POS_FRAMES, 125)
    writer = cv2.VideoWriter(str(clip), cv2.VideoWriter.fourcc(*"MJPG"), 25, size)
    cyclist = street.read()[1]
    for frame in (cyclist, np.full_like(cyclist, 128)):
        writer.write(frame)
    writer.release()

    printed = run("/usr/bin/python3", ROOT / "examples/recognise.py", clip, f"filesink location={output}").decode()
    found = [(kind, json.loads(box), name) for kind, box, name in re.findall(r"0.00 s: (.*) at (.*): (.*)", printed)]
    assert len(found) == len(printed.splitlines()), "something was found in the blank frame"
    assert {"person", "bicycle"} <= {kind for kind, _, _ in found}
    assert any(re.search("bi[ck]|cycle|scooter|moped", name) for kind, _, name in found if kind != "person"), printed

    before, after = (
        np.frombuffer(data, np.uint8).reshape(2, -1, size[0])[:, : size[1]].astype(float)
        for data in (decoded(clip, "video/x-raw,format=I420"), output.read_bytes())
    )
    assert np.array_equal(after[1], before[1])
    for kind, (x, y, _, height), _ in found:
        assert np.abs(after - before)[0, y : y + height, x].mean() > 5, f"no box is drawn around the {kind}"
    x, y, width, height = max((box for kind, box, _ in found if kind == "person"), key=lambda box: box[3])
    body = np.s_[0, y + height // 8 : y + height // 2, x + width // 4 : x + 3 * width // 4]
    detail_before, detail_after = (np.abs(np.diff(luma[body])).mean() for luma in (before, after))
    assert detail_after < detail_before / 3, "the cyclist is not hidden"
