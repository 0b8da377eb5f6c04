import cv2
import numpy as np
import pytest
from checks import sizes
from matplotlib import colormaps
from support.binding import Error, climg, device
from support.images import Image, frame
from test_color import Format, expected

RGB = Format("RGB")


@pytest.fixture
def colorizer():
    made = climg.colorizer_new(device())
    yield made
    climg.colorizer_free(made)


def colorize(rng, colorizer, gray, target=RGB, **params):
    result = target.upload(target.noise(rng, gray.shape[::-1]), rng)
    climg.colorize(frame("GRAY", [Image(gray, rng)]), result, colorizer, **params)
    return target.download(result)


def stretched(gray, low, high):
    return np.clip((gray.astype(float) - low) / (high - low), 0, 1)


def assert_stretched(rng, colorizer, gray, ends, **params):
    got = colorize(rng, colorizer, gray, Format("GRAY", "16U"), palette="gray", **params)["Y"]
    assert np.abs(got / 65535 - stretched(gray, *ends)).max() < 1e-3, (gray.shape, ends)


def percentiles(gray):
    ordered = np.sort(gray, None).astype(float)
    return ordered[[gray.size // 100, -1 - gray.size // 100]]


@pytest.mark.parametrize("palette", ["turbo", "inferno", "viridis", "jet"])
def test_palettes_are_opencvs(rng, colorizer, palette):
    ramp = np.arange(256, dtype=np.uint8)[None]
    got = colorize(rng, colorizer, ramp, palette=palette, low=0, high=255)
    want = cv2.applyColorMap(ramp, getattr(cv2, f"COLORMAP_{palette.upper()}"))
    assert np.abs(np.dstack([got[c] for c in "BGR"]) - want.astype(int)).max() <= 1


@pytest.mark.parametrize(
    ("dtype", "target"),
    [
        (np.uint8, Format("NV12", matrix="bt709")),
        (np.uint16, Format("XBGR")),
        (np.uint16, Format("I420", range="full", site="center")),
        (np.uint8, Format("NV12", "10U_HIGH", "bt2020", site="top-left")),
        (np.uint16, Format("RGBA", "16U")),
        (np.uint8, Format("YUY2")),
        (np.uint8, Format("RGB", range="limited")),
    ],
    ids=str,
)
def test_any_target_has_the_palettes_colours(rng, colorizer, dtype, target):
    """Chroma is filtered from the colours. The range is sometimes upside down."""
    for size in sizes(rng, 3):
        gray = rng.integers(0, np.iinfo(dtype).max + 1, size[::-1]).astype(dtype)
        low, high = rng.permutation([rng.uniform(0, 0.4), rng.uniform(0.6, 1)]) * np.iinfo(dtype).max
        table = 255 * np.array(colormaps["turbo"].colors).T
        colors = {c: np.interp(255 * stretched(gray, low, high), range(256), table[i]) for i, c in enumerate("RGB")}
        for name, got in colorize(rng, colorizer, gray, target, low=low, high=high).items():
            want = expected(colors, RGB, target, name, size, "linear")
            assert np.abs(got - want).max() < 1.8 * 2 ** (target.bits - 8), (size, name)


@pytest.mark.parametrize("dtype", [np.uint16, np.uint8])
def test_a_small_pictures_percentiles_are_exact(rng, dtype):
    for size in [(64, 48), (1031, 9), (2, 900), (7, 3), (128, 128)]:
        width = int(rng.choice([40, 200, np.iinfo(dtype).max]))
        gray = rng.integers(0, np.iinfo(dtype).max - width + 1) + rng.integers(0, width + 1, size[::-1])
        colorizer = climg.colorizer_new(device())
        assert_stretched(rng, colorizer, gray.astype(dtype), percentiles(gray))
        climg.colorizer_free(colorizer)


def test_a_large_picture_is_sampled_without_aliasing(rng, colorizer):
    """One row in eight is hot, which a plain grid of 64 rows would miss, and so are a few stuck pixels."""
    gray = rng.integers(29000, 29400, (512, 640)).astype(np.uint16)
    gray[3::8] += 400
    gray.flat[rng.integers(0, gray.size, 300)] = [0, 65535] * 150
    got = colorize(rng, colorizer, gray, Format("GRAY", "16U"), palette="gray")["Y"]
    assert np.abs(got / 65535 - stretched(gray, *percentiles(gray))).max() < 0.02


def test_the_range_eases_and_jumps_at_a_cut(rng, colorizer):
    first = rng.integers(1000, 2000, (48, 64)).astype(np.uint16)
    ends = percentiles(first)
    for gray in first, first + 500, first + 500, first * 2:
        ends += (percentiles(gray) - ends) / 8
        assert_stretched(rng, colorizer, gray, ends)
    assert_stretched(rng, colorizer, first + 9000, percentiles(first + 9000))


def test_one_end_may_be_given(rng, colorizer):
    gray = rng.integers(1000, 2000, (48, 64)).astype(np.uint16)
    low, high = percentiles(gray)
    assert_stretched(rng, colorizer, gray, (0, high), low=0)
    assert_stretched(rng, colorizer, gray, (low, 1500), high=1500)
    assert_stretched(rng, colorizer, gray, (5000, 5001), low=5000)
    assert_stretched(rng, colorizer, gray, (499, 500), high=500)


def test_a_flat_picture_has_the_first_colour(rng, colorizer):
    assert_stretched(rng, colorizer, np.full((9, 9), 777, np.uint16), (777, 778))


def test_deep_gray_is_dithered(rng, colorizer):
    gray = np.full((64, 64), 100 * 257 + 64, np.uint16)
    got = colorize(rng, colorizer, gray, palette="gray", low=0, high=65535)["G"]
    assert got.mean() == pytest.approx(100.25, abs=0.03) and np.ptp(got) == 1


def test_mistakes_are_refused_by_name(rng, colorizer):
    gray = np.zeros((4, 4), np.uint8)
    for params, words in [
        ({"low": 9, "high": 9}, "low and high"),
        ({"high": np.nan}, "high"),
        ({"palette": 9}, "palette"),
    ]:
        with pytest.raises(Error, match=words):
            colorize(rng, colorizer, gray, **params)
    with pytest.raises(Error, match="unsigned"):
        colorize(rng, colorizer, gray.astype(np.float32))
