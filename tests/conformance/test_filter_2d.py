import cv2
import numpy as np
import pytest
from checks import assert_near, random_border, run, sizes
from support import float64
from support.binding import Error, climg, device
from support.images import Image, full_scale, noise


def correlate(source, weights, anchor, border, value=0):
    (height, width), (left, top) = weights.shape, anchor
    padded = float64.pad(source, left, width - 1 - left, top, height - 1 - top, border, value)
    rows, columns = source.shape[:2]
    return sum(weight * padded[y : y + rows, x : x + columns] for (y, x), weight in np.ndenumerate(weights))


def random_weights(rng, width, height):
    """Some are zero, and results are mostly in range."""
    return rng.uniform(-1, 3, (height, width)) * (rng.random((height, width)) < 0.8) / (width * height)


def filter_2d(rng, source, weights, **params):
    return run(rng, "filter_2d", source, list(weights.flat), *weights.shape[::-1], **params)


def tolerance(source, got):
    return {"float32": 1e-5, "float64": 1e-13}.get(got.dtype.name, 0) * full_scale(source.dtype) or 1


def random_part(rng, source):
    """The parameters and the slices that choose it."""
    (top, bottom), (left, right) = (np.sort(rng.integers(side, size=2)).tolist() for side in source.shape[:2])
    params = {"origin_x": left, "origin_y": top, "size": (right + 1 - left, bottom + 1 - top)}
    return params, np.s_[top : bottom + 1, left : right + 1]


def check(rng, source, width, height, anchor, dtype=None, part=({}, ...)):
    weights, border, delta = random_weights(rng, width, height), random_border(rng), rng.uniform(-1, 1)
    params = {"anchor_x": anchor[0], "anchor_y": anchor[1], "delta": delta, **border, **part[0]}
    got = filter_2d(rng, source, weights, dtype=dtype, **params)
    want = correlate(source, weights, anchor, *border.values())[part[1]] + delta
    assert_near(got, want, tolerance(source, got), width, height, params)


@pytest.mark.parametrize(
    ("type_name", "dtype", "side"),
    [
        ("8UC1", None, 3),
        ("8UC1", np.int16, 5),
        ("8UC2", np.float32, 3),
        ("8UC3", None, 7),
        ("8UC4", None, 5),
        ("8UC1", None, 9),
        ("16UC3", np.uint8, 3),
        ("16SC4", None, 3),
        ("32FC3", None, 5),
    ],
)
def test_small_squares(rng, type_name, dtype, side):
    for size in sizes(rng, 12):
        check(rng, noise(rng, *size, type_name), side, side, (side // 2, side // 2), dtype)


@pytest.mark.parametrize(
    ("type_name", "dtype", "largest"),
    [
        ("8UC1", None, 4),
        ("8UC1", None, 31),
        ("8UC3", np.float32, 70),
        ("16UC4", None, 31),
        ("32FC2", None, 12),
        ("8UC1", np.float64, 9),
        ("64FC3", None, 9),
    ],
)
def test_any_size_and_anchor(rng, type_name, dtype, largest):
    for size in sizes(rng, 9):
        width, height = rng.permutation([largest, rng.integers(1, largest + 1)]).tolist()
        anchor = rng.integers((width, height)).tolist()
        check(rng, noise(rng, *size, type_name), width, height, anchor, dtype)


@pytest.mark.parametrize("side", [3, 15])
def test_a_part_reads_the_pixels_around_it(rng, side):
    for size in sizes(rng, 12):
        source = noise(rng, *size, "8UC1")
        check(rng, source, side, side, (side // 2, side // 2), part=random_part(rng, source))


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (9, 9)])
def test_matches_opencv(rng, shape):
    source, weights = noise(rng, 97, 61, "8UC1"), random_weights(rng, *shape)
    assert_near(filter_2d(rng, source, weights, delta=5), cv2.filter2D(source, -1, weights, delta=5), 1)


@pytest.mark.parametrize(("type_name", "side"), [("8UC4", 3), ("8UC3", 9), ("8UC3", 15), ("64FC3", 3)])
def test_kept_channels(rng, type_name, side):
    source, weights = noise(rng, 70, 20, type_name), random_weights(rng, side, side)
    want = correlate(source, weights, (side // 2, side // 2), "reflect-101")
    want[..., 2] = source[..., 2]
    got = filter_2d(rng, source, weights, kept_channels=4)
    assert_near(got, want, tolerance(source, got))


@pytest.mark.parametrize(("type_name", "width", "height"), [("8UC1", 31, 32), ("16UC4", 64, 64)])
def test_large_kernels_on_a_picture_of_several_tiles(rng, type_name, width, height):
    source, weights = noise(rng, 300, 210, type_name), random_weights(rng, width, height)
    assert_near(filter_2d(rng, source, weights), cv2.filter2D(source.astype(float), -1, weights), 1)


def test_a_large_kernel_that_only_shifts_is_exact(rng):
    source, weights = noise(rng, 70, 50, "16UC4"), np.zeros((64, 64))
    weights[3, 60] = 1
    assert_near(filter_2d(rng, source, weights), correlate(source, weights, (32, 32), "reflect-101"), 0)


def test_nan_reaches_only_as_far_as_the_kernel(rng):
    source = np.zeros((21, 21, 2), np.float32)
    source[10, 10] = np.nan
    assert np.isnan(filter_2d(rng, source, np.ones((2, 3)))).sum() == 2 * 3 * 2


@pytest.mark.parametrize("width", [3, 9])
def test_the_widest_image(rng, width):
    check(rng, noise(rng, 65535, 2, "8UC1"), width, 2, (width // 2, 1))


def test_new_weights_build_and_allocate_nothing(rng):
    source, result = Image(noise(rng, 32, 32, "8UC1")), Image.blank((32, 32), np.uint8)

    def counters_after(*sides):
        for side in sides:
            climg.filter_2d(source, result, list(random_weights(rng, side, side).flat), side, side)
            climg.device_finish(device())
        return [climg.device_counter(device(), name) for name in ("kernel-builds", "allocations")]

    assert counters_after(3, 9, 15) == counters_after(3, 3, 9, 9, *range(15, 32))


@pytest.mark.parametrize(("type_name", "dtype"), [("8UC1", None), ("8UC3", np.float32), ("64FC3", None)])
@pytest.mark.parametrize("largest", [9, 150])
def test_separable(rng, type_name, dtype, largest):
    for index, size in enumerate(sizes(rng, 7)):
        source, border = noise(rng, *size, type_name), random_border(rng)
        width, height = rng.permutation([largest, rng.integers(5, largest + 1)]).tolist()
        across, down = (random_weights(rng, count, 1).ravel().tolist() for count in (width, height))
        anchor = rng.integers((width, height)).tolist()
        part, slices = random_part(rng, source) if index % 2 else ({}, ...)
        params = {"anchor_x": anchor[0], "anchor_y": anchor[1], "delta": 0.5, **border, **part}
        got = run(rng, "filter_separable", source, across, width, down, height, dtype=dtype, **params)
        want = float64.separable(source, across, down, *border.values(), anchor)[slices] + 0.5
        assert_near(got, want, tolerance(source, got), width, height, params)


@pytest.mark.parametrize(
    ("weights", "width", "params", "words"),
    [
        ([1, 1], 0, {}, "width"),
        ([1, 1], 2048, {}, "width.*2047"),
        ([1, float("inf")], 2, {}, "kernel.*finite"),
        ([1, 1e39], 2, {}, "kernel"),
        (None, 2, {}, "`weights` is NULL"),
        ([1, 1], 2, {"anchor_x": 2}, "anchor-x"),
        ([1, 1], 2, {"anchor_y": -2}, "anchor-y"),
        ([1, 1], 2, {"origin_x": 1}, "leaves the source"),
        ([1, 1], 2, {"delta": float("nan")}, "delta"),
    ],
)
def test_bad_parameters_are_named(rng, weights, width, params, words):
    source, result = Image(noise(rng, 8, 8, "8UC1")), Image.blank((8, 8), np.uint8)
    with pytest.raises(Error, match=words):
        climg.filter_2d(source, result, weights, width, 1, **params)
    with pytest.raises(Error, match=words):
        climg.filter_separable(source, result, weights, width, [1], 1, **params)


@pytest.mark.parametrize("side", [3, 9])
def test_in_place_is_refused(rng, side):
    image = Image(noise(rng, 8, 8, "8UC1"))
    with pytest.raises(Error, match="overlaps"):
        climg.filter_2d(image, image, [1] * side, side, 1)
