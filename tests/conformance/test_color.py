import ctypes as ct
from dataclasses import dataclass

import cv2
import numpy as np
import pytest
from checks import assert_near, sizes
from support import float64
from support.binding import Error, climg
from support.images import Image, frame, noise

LUMA = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}
SITES = {"center": (0.5, 0.5), "left": (0, 0.5), "top-left": (0, 0)}
# The components in each plane, and the chroma step across and down.
YUV = {
    "NV12": (["Y", "UV"], (2, 2)),
    "NV21": (["Y", "VU"], (2, 2)),
    "I420": (["Y", "U", "V"], (2, 2)),
    "YV12": (["Y", "V", "U"], (2, 2)),
    "Y42B": (["Y", "U", "V"], (2, 1)),
    "Y444": (["Y", "U", "V"], (1, 1)),
    "YUY2": (["Y", "U", "V"], (2, 1)),
    "UYVY": (["Y", "U", "V"], (2, 1)),
}
PAIRS = {"YUY2": (0, 1, 2, 3), "UYVY": (1, 0, 3, 2)}


@dataclass
class Format:
    layout: str
    depth: str = "8U"
    matrix: str = "bt601"
    range: str = "usual"
    site: str = "left"

    def __post_init__(self):
        self.planes, self.step = YUV.get(self.layout, (["Y" if self.layout == "GRAY" else self.layout], (1, 1)))
        self.bits = int(self.depth[: self.depth.index("U")])
        self.dtype, self.shift = np.dtype("u1" if self.bits == 8 else "u2"), 6 * self.depth.endswith("HIGH")

    def grid(self, component):
        steps = self.step if component in "UV" else (1, 1)
        return [(step, origin * (step - 1)) for step, origin in zip(steps, SITES[self.site], strict=True)]

    def shape(self, component, size):
        return [-(-side // step) for side, (step, _) in zip(size, self.grid(component), strict=True)][::-1]

    def levels(self, component):
        """The sample for 0, and how much more the one for 1 is."""
        limited = self.range == "limited" or (self.range == "usual" and self.layout in YUV)
        level, full = 2 ** (self.bits - 8), 2**self.bits - 1
        if component in "UV":
            return 128 * level, 224 * level if limited else full
        return (16 * level, 219 * level) if limited and component not in "AX" else (0, full)

    def upload(self, components, rng):
        planes = [np.dstack([components[c] for c in plane]).astype(self.dtype) << self.shift for plane in self.planes]
        width = planes[0].shape[1]
        if self.layout in PAIRS:
            luma = np.pad(planes[0], ((0, 0), (0, width % 2), (0, 0)))
            planes = [np.dstack([luma[:, ::2], planes[1], luma[:, 1::2], planes[2]])[..., PAIRS[self.layout]]]
        images = [Image(plane, rng, self.depth) for plane in planes]
        result = frame(self.layout, images, matrix=self.matrix, range=self.range, site=self.site)
        if self.layout in PAIRS:
            result.planes[0].width, result.planes[0].channels = width, 2
        return result

    def download(self, uploaded):
        planes = [image.read() for image in uploaded.keeps_alive]
        assert not any((plane % 2**self.shift).any() for plane in planes)
        if self.layout in PAIRS:
            pairs = planes[0][..., PAIRS[self.layout]]
            luma = pairs[..., ::2].reshape(len(pairs), -1, 1)[:, : uploaded.planes[0].width]
            planes = [luma, pairs[..., 1:2], pairs[..., 3:]]
        named = zip(self.planes, planes, strict=True)
        return {c: plane[..., i] >> self.shift for names, plane in named for i, c in enumerate(names)}

    def noise(self, rng, size):
        return {c: rng.integers(0, 2**self.bits, self.shape(c, size)) for c in "".join(self.planes)}


def regrid(values, old, new, shape, interpolation):
    for axis, (old_step, old_origin), (step, origin), count in zip((1, 0), old, new, shape[::-1], strict=True):
        position = (np.arange(count) * step + origin - old_origin) / old_step
        if interpolation == "nearest":
            taps = [(np.arange(count) * step // old_step, np.ones(count))]
        elif step > old_step and origin == 0:
            taps = [(position + i, np.full(count, weight)) for i, weight in ((-1, 0.25), (0, 0.5), (1, 0.25))]
        else:
            taps = float64.weighted_taps(position, "linear")
        values = sum(np.take(values, i.astype(int), axis, mode="clip") * np.expand_dims(w, 1 - axis) for i, w in taps)
    return values


def expected(components, source, target, name, size, interpolation):
    v = {"U": 0, "V": 0, "A": 1}
    for c, values in components.items():
        zero, span = source.levels(c)
        v[c] = (
            regrid(values, source.grid(c), target.grid(name), target.shape(name, size), interpolation) - zero
        ) / span
    if "Y" in v:
        r, b = LUMA[source.matrix]
        v["R"], v["B"] = v["Y"] + (2 - 2 * r) * v["V"], v["Y"] + (2 - 2 * b) * v["U"]
        v["G"] = (v["Y"] - r * v["R"] - b * v["B"]) / (1 - r - b)
    r, b = LUMA[source.matrix if target.layout == "GRAY" and source.layout in YUV else target.matrix]
    v["Y"] = r * v["R"] + (1 - r - b) * v["G"] + b * v["B"]
    v["U"], v["V"], v["X"] = (v["B"] - v["Y"]) / (2 - 2 * b), (v["R"] - v["Y"]) / (2 - 2 * r), 1
    zero, span = target.levels(name)
    return np.broadcast_to(np.clip(zero + span * v[name], 0, 2**target.bits - 1), target.shape(name, size))


def convert(rng, components, source, target, **params):
    size = next(iter(components.values())).shape[::-1]
    result = target.upload(target.noise(rng, size), rng)
    climg.convert_color(source.upload(components, rng), result, **params)
    return target.download(result)


CONVERSIONS = [
    (Format("NV12", matrix="bt709"), Format("RGB"), "linear"),
    (Format("NV12"), Format("RGB"), "nearest"),
    (Format("NV21", range="full", site="center"), Format("XBGR"), "linear"),
    (Format("YV12", site="top-left"), Format("BGRA"), "linear"),
    (Format("NV12", "10U_HIGH", "bt2020"), Format("RGBA", "16U"), "linear"),
    (Format("Y42B", matrix="bt2020", site="center"), Format("BGR"), "linear"),
    (Format("YUY2"), Format("ARGB"), "linear"),
    (Format("UYVY", site="center"), Format("I420"), "linear"),
    (Format("BGR"), Format("NV12", matrix="bt709"), "linear"),
    (Format("RGBX"), Format("I420", site="center", range="full"), "linear"),
    (Format("ABGR"), Format("Y42B"), "nearest"),
    (Format("RGBA", "16U"), Format("NV12", "10U_HIGH", "bt2020", site="top-left"), "linear"),
    (Format("RGB"), Format("UYVY"), "linear"),
    (Format("I420"), Format("YUY2"), "linear"),
    (Format("I420", "10U", site="center"), Format("NV12", matrix="bt709"), "linear"),
    (Format("Y444", matrix="bt709"), Format("Y444", range="full"), "linear"),
    (Format("NV12", matrix="bt709"), Format("GRAY"), "linear"),
    (Format("GRAY", "16U"), Format("NV12"), "linear"),
    (Format("GRAY"), Format("BGRX"), "linear"),
    (Format("XRGB"), Format("GRAY", "16U"), "linear"),
    (Format("RGB", range="limited"), Format("RGBA"), "linear"),
]


@pytest.mark.parametrize(("source", "target", "how"), CONVERSIONS, ids=lambda value: getattr(value, "layout", value))
def test_conversion(rng, source, target, how):
    for size in [(3, 1), (5, 3), *sizes(rng, 3)]:
        components = source.noise(rng, size)
        for name, got in convert(rng, components, source, target, interpolation=how).items():
            assert_near(got, expected(components, source, target, name, size, how), 1, name)


@pytest.mark.parametrize(("source", "target"), [("RGBA", "ABGR"), ("NV12", "YV12")])
def test_moving_components_is_exact(rng, source, target):
    components = Format(source).noise(rng, (67, 45))
    got = convert(rng, components, Format(source), Format(target))
    assert all((got[name] == values).all() for name, values in components.items())


def test_matrix_and_range_are_honoured(rng):
    def to_rgb(y, u, v, **tags):
        components = {"Y": np.array([y]), "U": np.full((1, len(y)), u), "V": np.full((1, len(y)), v)}
        return np.dstack(list(convert(rng, components, Format("Y444", **tags), Format("RGB")).values()))[0]

    assert_near(to_rgb([63], 102, 240, matrix="bt709"), [255, 0, 0], 1)
    assert to_rgb([0, 16, 235, 255], 128, 128, range="full")[:, 1].tolist() == [0, 16, 235, 255]
    assert to_rgb([0, 16, 235, 255], 128, 128)[:, 1].tolist() == [0, 0, 255, 255]


def through_space(rng, source, space, layout="RGB"):
    result = Image.blank((*source.shape[:2], 1 if layout == "GRAY" else 3), source.dtype, rng)
    climg.convert_color(frame("RGB", [Image(source, rng)]), frame(layout, [result]), space=space)
    return result.read()


@pytest.mark.parametrize("depth", ["8U", "16U", "32F"])
@pytest.mark.parametrize("code", ["RGB2XYZ", "XYZ2RGB", "RGB2YCrCb", "YCrCb2RGB", "RGB2GRAY"])
def test_linear_spaces_match_opencv(rng, depth, code):
    source = noise(rng, 67, 45, depth + "C3")
    got = through_space(rng, source, *(("none", "GRAY") if "GRAY" in code else (code.replace("2", "-to-"),)))
    # OpenCV's integer coefficients have 12 bits, which shows at 16.
    assert_near(got, cv2.cvtColor(source, getattr(cv2, "COLOR_" + code)), {"8U": 1, "16U": 16, "32F": 1e-5}[depth])


@pytest.mark.parametrize(("depth", "turn", "full"), [("8U", 180, 255), ("16U", 65535, 65535), ("32F", 360, 1)])
def test_hsv_matches_opencv(rng, depth, turn, full):
    source, scale = noise(rng, 67, 45, depth + "C3"), np.array([turn / 360, full, full])
    source[0] = source[0, :, :1]
    got = through_space(rng, source, "rgb-to-hsv")
    error = np.abs(got - cv2.cvtColor(np.float32(source / full), cv2.COLOR_RGB2HSV) * scale)
    error[..., 0] = np.minimum(error[..., 0], turn - error[..., 0])
    assert error.max() <= (0.01 if depth == "32F" else 1)
    assert depth != "8U" or got[..., 0].max() < 180
    back = cv2.cvtColor(np.float32(got / scale), cv2.COLOR_HSV2RGB) * full
    assert_near(through_space(rng, got, "hsv-to-rgb"), back, 1e-5 if depth == "32F" else 1)


def test_a_space_from_yuv_goes_through_rgb(rng):
    components = Format("NV12").noise(rng, (40, 30))
    rgb = convert(rng, components, Format("NV12"), Format("RGB"))
    want = convert(rng, rgb, Format("RGB"), Format("RGB"), space="rgb-to-hsv")
    got = convert(rng, components, Format("NV12"), Format("RGB"), space="rgb-to-hsv")
    assert all((got[name] == want[name]).all() for name in "RGB")
    with pytest.raises(Error, match="space needs an RGB format"):
        convert(rng, rgb, Format("RGB"), Format("NV12"), space="rgb-to-hsv")


@pytest.mark.parametrize(
    ("target", "argb", "planes"),
    [
        (Format("NV12"), 0xFF000000, [[16], [128, 128]]),
        (Format("NV21", "10U_HIGH", "bt709"), 0xFFFF0000, [[250], [960, 409]]),
        (Format("ABGR"), 0x80112233, [[0x80, 0x33, 0x22, 0x11]]),
        (Format("GRAY", "16U"), 0xFFFFFFFF, [[65535]]),
    ],
)
def test_frame_color(rng, target, argb, planes):
    for index, want in enumerate(planes):
        values = (ct.c_double * 4)()
        climg.frame_color(target.upload(target.noise(rng, (4, 4)), rng), index, argb, values)
        assert values[: len(want)] == want


def test_v210_holds_the_samples_of_uyvy_three_to_a_word(rng):
    planar = Format("Y42B", "10U")
    for width, height in sizes(rng):
        components = planar.noise(rng, (width, height))
        words = Image(np.zeros((height, -(-width // 6) * 8, 1), np.uint16), depth="10U")
        packed = frame("V210", [words], matrix=planar.matrix, range=planar.range, site=planar.site)
        packed.planes[0].width = width
        climg.convert_color(planar.upload(components, rng), packed)
        stored = np.ascontiguousarray(words.read()[..., 0]).view("<u4")
        samples = (stored[..., None] >> [0, 10, 20] & 1023).reshape(height, -1)

        unpacked = planar.upload(planar.noise(rng, (width, height)), rng)
        climg.convert_color(packed, unpacked)
        for c, first, step in ("U", 0, 4), ("Y", 1, 2), ("V", 2, 4):
            assert np.array_equal(samples[:, first::step][:, : components[c].shape[1]], components[c])
            assert np.array_equal(planar.download(unpacked)[c], components[c])
