"""cllut on each kind of table file, against the transform that was written into it."""

import cv2
import numpy as np
import PIL.Image
import pytest
from benchmarks.launch import launch
from support.binding import Error, climg, device
from support.images import sample_path

MIX = np.array([[0.1, 0.7, 0.2], [0.0, 0.3, 0.6], [0.9, 0.0, 0.1]])
BLACK, SPAN = 64 / 1023, 876 / 1023


def look(rgb):
    """Linear, so that interpolation loses nothing."""
    return rgb @ MIX.T


def lattice(points):
    """With red changing fastest."""
    return np.indices([points] * 3).reshape(3, -1).T[:, ::-1] / (points - 1)


def rows(table, form="{:.0f}"):
    return "".join(" ".join(map(form.format, row)) + "\n" for row in table)


def three_dl(points, full_scale):
    inputs = np.minimum(np.linspace(0, 1024, points), 1023)
    return rows([inputs]) + rows(look(lattice(points)[:, ::-1]) * full_scale)


def picture(dtype, level, extension=".png", arrange=lambda entries: entries):
    entries = np.rint(look(lattice(level**2)) * np.iinfo(dtype).max).astype(dtype)
    return cv2.imencode(extension, arrange(entries).reshape(level**3, -1, 3)[..., ::-1])[1].tobytes()


CUBE = "LUT_3D_SIZE 2\n" + rows(look(lattice(2)), "{}")
VLT = "LUT_3D_SIZE 17\n\n" + rows(look(lattice(17)) * 4095)
FILES = {
    "video range in": ("LUT_IN_VIDEO_RANGE\n" + CUBE, lambda rgb: look(BLACK + SPAN * rgb)),
    "video range out": ("LUT_OUT_VIDEO_RANGE\n" + CUBE, lambda rgb: (look(rgb) - BLACK) / SPAN),
    "video range around a shaper": (
        "LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\n1 1 1\n0 0 0\n" + CUBE,
        lambda rgb: (look(1 - BLACK - SPAN * rgb) - BLACK) / SPAN,
    ),
    "vlt": ("# panasonic vlt file version 1.0\n" + VLT, look),
    "vlt with no comment": (VLT, look),
    "dark vlt": ("# Panasonic VLT file\nLUT_3D_SIZE 2\n" + rows(lattice(2) * 900), lambda rgb: rgb * 900 / 4095),
    **{f"3dl of {bits} bits": (three_dl(17, 2**bits - 1), look) for bits in (10, 12, 16)},
    "3dl of three points": ("\ufeff# note\r\n" + three_dl(3, 4095).replace("\n", "\r\n"), look),
    "lustre": ("3DMESH\nMesh 3 12\n" + three_dl(9, 1000) + "\nLUT8\ngamma 1.0\n", lambda rgb: look(rgb) * 1000 / 4095),
    "hald": (picture("u1", 2), look),
    "deep hald": (picture("u2", 4), look),
    "hald tiff": (picture("u2", 3, ".tif"), look),
    "tiles": (picture("u1", 8, arrange=lambda entries: entries.reshape(8, 8, 64, 64, 3).swapaxes(1, 2)), look),
}


@pytest.fixture
def path(tmp_path):
    def write(content):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "table"

    return write


def check(table, rgb, want):
    (table.parent / "in").write_bytes(rgb.astype("u1").tobytes())
    launch(
        f"filesrc location=in ! rawvideoparse format=rgb width={len(rgb)} height=1 "
        "! cllut location=table ! filesink location=out",
        table.parent,
    )
    got = np.fromfile(table.parent / "out", "u1").reshape(-1, 3)
    assert np.abs(got - np.clip(want, 0, 1) * 255).max() < 1.3


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file(rng, path, name):
    content, transform = FILES[name]
    rgb = rng.integers(0, 256, (200, 3))
    check(path(content), rgb, transform(rgb / 255))


@pytest.mark.parametrize(("mode", "options"), [("P", {"colors": 64}), ("RGBA", {}), ("LA", {}), ("1", {"dither": 0})])
def test_each_kind_of_png(path, mode, options):
    table = path(picture("u1", 2))
    converted = PIL.Image.open(table).convert(mode, palette=PIL.Image.Palette.ADAPTIVE, **options)
    converted.save(table, "png")
    check(table, np.rint(lattice(4) * 255), np.reshape(converted.convert("RGB"), (-1, 3)) / 255)


def test_a_real_vlt(path):
    file = sample_path("luts/lumix_5219.vlt") or pytest.skip("CLIMG_SAMPLES is not set")
    corners = np.loadtxt(file, skiprows=3).reshape(17, 17, 17, 3)[::16, ::16, ::16].reshape(-1, 3)
    check(path(file.read_bytes()), lattice(2) * 255, corners / 4095)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("LUT_3D_SIZE 2\n" + rows(lattice(2) * 1023), "whole numbers up to 1023"),
        (three_dl(5, 4095)[:-40], "entr"),
        ("0 100 1023\n" + rows(lattice(3) * 4095), "shaper"),
        (three_dl(2, 4095) + "gamma 2.2\n", "gamma"),
        (cv2.imencode(".png", np.zeros((8, 9, 3), "u1"))[1].tobytes(), "9x8, but a Hald"),
        (picture("u1", 3)[:-30], "truncated"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
    ],
    ids=range(7),
)
def test_what_cannot_be_used_is_refused_by_name(path, content, words):
    with pytest.raises(Error, match=f'table".*{words}'):
        climg.color_lut_read(device(), str(path(content)))
