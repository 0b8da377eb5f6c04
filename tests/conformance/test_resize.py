import cv2
import numpy as np
import pytest
from checks import FEW_TYPES, TYPES, assert_near, resampling_tolerance, run, sizes
from support import float64
from support.binding import Error, climg
from support.images import Image, noise
from support.scaling import resized

INTERPOLATIONS = ["nearest", "linear", "cubic", "area", "lanczos"]
CASES = [(name, "linear") for name in TYPES]
CASES += [(name, how) for name in [*FEW_TYPES, "8UC4"] for how in ("nearest", "cubic", "area", "lanczos")]


def resize(rng, source, size, interpolation, window=()):
    names = "source_x", "source_y", "source_width", "source_height"
    return run(rng, "resize", source, size=size, interpolation=interpolation, **dict(zip(names, window, strict=False)))


def assert_resizes(rng, source, size, interpolation, window=()):
    got, want = resize(rng, source, size, interpolation, window), resized(source, size, interpolation, window)
    tolerance = 0 if interpolation == "nearest" else resampling_tolerance(got.dtype)
    assert_near(got, want, tolerance, source.shape, window)


@pytest.mark.parametrize(("type_name", "interpolation"), CASES)
def test_resize(rng, type_name, interpolation):
    for width, height in sizes(rng):
        assert_resizes(rng, noise(rng, width, height, type_name), (2 * width + 1, 2 * height), interpolation)
    source = noise(rng, 600, 144, type_name)
    for size in (300, 72), (401, 96), (1, 1):
        assert_resizes(rng, source, size, interpolation)


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_any_ratio_along_each_axis(rng, interpolation):
    """On one type, since a GPU builds a kernel for each class of ratio."""
    for size in sizes(rng):
        assert_resizes(rng, noise(rng, *size, "8UC1"), rng.integers(1, 150, 2).tolist(), interpolation)
    source = noise(rng, 2500, 144, "8UC1")
    for size in (2700, 150), (80, 300), (13, 40), (700, 5):
        assert_resizes(rng, source, size, interpolation)


@pytest.mark.parametrize("type_name", ["8UC1", "8UC3", "8UC4", "16UC1", "32FC1"])
def test_two_thirds(rng, type_name):
    for across, down in [(1, 1), (9, 3), (200, 11), *rng.integers(1, 40, (3, 2)).tolist()]:
        assert_resizes(rng, noise(rng, 3 * across, 3 * down, type_name), (2 * across, 2 * down), "linear")


@pytest.mark.parametrize("type_name", ["8UC1", "8UC2", "8UC3", "8UC4"])
def test_twice_the_size(rng, type_name):
    for width, height in [(8, 1), (16, 2), (17, 4), (520, 19), *rng.integers(1, 40, (3, 2)).tolist()]:
        assert_resizes(rng, noise(rng, width, height, type_name), (2 * width, 2 * height), "linear")


@pytest.mark.parametrize("interpolation", ["area", "lanczos"])
def test_hundreds_of_pixels_become_one(rng, interpolation):
    assert_resizes(rng, noise(rng, 431, 5, "8UC3"), (2, 3), interpolation)


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_a_window_may_be_fractional_and_pass_the_edges(rng, interpolation):
    source = noise(rng, 90, 70, "8UC1")
    for _ in range(5):
        window = [*rng.uniform(-20, 60, 2), *rng.uniform(0.5, 120, 2)]
        assert_resizes(rng, source, rng.integers(1, 100, 2).tolist(), interpolation, window)


def test_a_ratio_that_is_whole_but_for_rounding(rng):
    side = np.nextafter(128, 129)
    assert_resizes(rng, noise(rng, 128, 128, "8UC4"), (4, 4), "area", (0, 0, side, side))


@pytest.mark.parametrize(
    ("interpolation", "flag", "targets"),
    [
        ("nearest", cv2.INTER_NEAREST_EXACT, [(45, 35), (180, 210)]),
        ("linear", cv2.INTER_LINEAR, [(45, 35), (31, 50), (200, 99)]),
        ("cubic", cv2.INTER_CUBIC, [(31, 50), (200, 99)]),
        ("area", cv2.INTER_AREA, [(45, 35), (30, 35), (40, 31), (13, 9), (203, 99)]),
        ("lanczos", cv2.INTER_LANCZOS4, [(200, 99)]),
    ],
)
def test_resize_agrees_with_opencv(rng, interpolation, flag, targets):
    source = noise(rng, 90, 70, "8UC1")
    for size in targets:
        assert_near(resize(rng, source, size, interpolation), cv2.resize(source, size, interpolation=flag), 1, size)


def test_the_grid_is_centred(rng):
    assert resize(rng, np.uint8([[[0], [100]]]), (4, 1), "linear").ravel().tolist() == [0, 25, 75, 100]


def test_a_tie_goes_up(rng):
    row = np.arange(60000, dtype=np.uint16)[None, :, None]
    for width in 30000, 45000, 54000:
        want = (2 * np.arange(width) + 1) * 60000 // (2 * width)
        assert (resize(rng, row, (width, 1), "nearest").ravel() == want).all()


@pytest.mark.parametrize("interpolation", ["area", "lanczos"])
def test_shrinking_removes_what_would_alias(rng, interpolation):
    stripes = np.tile(np.uint8([0, 200]), (8, 300))[..., None]
    assert_near(resize(rng, stripes, (60, 4), interpolation)[:, 4:-4], np.full((4, 52), 100), 1)
    assert (resize(rng, np.full((3, 40000, 1), 255, np.uint8), (2, 1), interpolation) == 255).all()


def test_long_rows_stay_precise(rng):
    source = noise(rng, 50001, 1, "16UC1")
    x = (np.arange(65535) + 0.5) * 50001 / 65535 - 0.5
    want = float64.sample(source, x[None, :], np.zeros((1, 1)), border="replicate")
    assert_near(resize(rng, source, (65535, 1), "linear"), want, 1)


@pytest.mark.parametrize(
    ("window", "name"), [([np.nan], "source_x"), ([0, 0, -4], "source_width"), ([0, 0, 4, 1e9], "source_height")]
)
def test_a_bad_window_is_named(rng, window, name):
    with pytest.raises(Error, match=name):
        resize(rng, noise(rng, 8, 8, "8UC1"), (4, 4), "linear", window)


def test_only_resize_takes_area(rng):
    with pytest.raises(Error, match="interpolation"):
        run(rng, "rotate", noise(rng, 8, 8, "8UC1"), 10, interpolation="area")


@pytest.mark.parametrize("interpolation", ["linear", "lanczos"])
def test_output_may_not_overlap_input(rng, interpolation):
    image = Image(noise(rng, 8, 8, "8UC1"))
    with pytest.raises(Error, match="overlaps"):
        climg.resize(image, image, interpolation=interpolation, source_width=4)
