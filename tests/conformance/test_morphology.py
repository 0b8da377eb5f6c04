import cv2
import numpy as np
import pytest
from checks import assert_near, run, sizes
from support.binding import Error, climg
from support.images import Image, noise

OPERATIONS = ["erode", "dilate", "open", "close", "gradient", "top-hat", "black-hat"]
SHAPES = ["rect", "cross", "ellipse"]


def spots(rng, size, type_name, area):
    """Noise whose extremes are rare, so that a large kernel does not flatten it."""
    source = noise(rng, *size, type_name)
    return np.where(rng.random(source.shape) < 3 / area, source, source.mean().astype(source.dtype))


def check(rng, size, type_name, operation, shape, width, height, anchor=(-1, -1), iterations=1):
    source = spots(rng, size, type_name, width * height)
    params = {"kernel_width": width, "kernel_height": height, "anchor_x": anchor[0], "anchor_y": anchor[1]}
    if shape == "random":
        mask = (rng.random((height, width)) < rng.uniform(0.1, 0.9)).astype(np.uint8) * 7
        mask[anchor[::-1]] = 1
        got = run(rng, "morphology", source, operation, mask.ravel().tolist(), iterations=iterations, **params)
    else:
        mask = cv2.getStructuringElement(SHAPES.index(shape), (width, height), anchor)
        got = run(rng, "morphology", source, operation, None, shape=shape, iterations=iterations, **params)
    want = cv2.morphologyEx(source, OPERATIONS.index(operation), mask, anchor=anchor, iterations=iterations)
    assert_near(got, want, 0, operation, shape, params, iterations)


@pytest.mark.parametrize(
    ("type_name", "operation", "side"),
    [("8UC1", "erode", 3), ("8UC4", "dilate", 5), ("16UC2", "dilate", 3), ("16SC1", "erode", 3), ("32FC3", "erode", 7)],
)
@pytest.mark.parametrize("shape", ["rect", "ellipse"])
def test_small_kernels(rng, type_name, operation, side, shape):
    for size in sizes(rng):
        check(rng, size, type_name, operation, shape, side, side)


@pytest.mark.parametrize(("type_name", "operation"), [("8UC1", "erode"), ("16UC3", "dilate"), ("32FC3", "erode")])
@pytest.mark.parametrize("largest", [21, 150, 700])
def test_large_rectangles(rng, type_name, operation, largest):
    for size in [*sizes(rng, 9)[2:], (2300, 300)]:
        width, height = rng.permutation([rng.integers(9, largest), rng.integers(1, largest)]).tolist()
        check(rng, size, type_name, operation, "rect", width, height, tuple(rng.integers((width, height)).tolist()))


def test_a_rectangle_wider_than_a_halo(rng):
    check(rng, (131, 3), "32FC3", "erode", "rect", 99, 2, (40, 1))


@pytest.mark.parametrize(
    ("type_name", "operation", "largest"), [("8UC1", "erode", 20), ("8UC1", "erode", 90), ("32FC3", "dilate", 20)]
)
def test_large_masks(rng, type_name, operation, largest):
    for size in sizes(rng, 3):
        for shape in "cross", "ellipse", "random":
            width, height = rng.permutation([largest, rng.integers(3, largest)]).tolist()
            anchor = (-1, -1) if shape == "ellipse" else tuple(rng.integers((width, height)).tolist())
            check(rng, size, type_name, operation, shape, width, height, anchor)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_operations_and_iterations(rng, operation):
    for size in sizes(rng, 15):
        width, height = rng.integers(1, 7, 2).tolist()
        check(rng, size, "8UC1", operation, str(rng.choice(SHAPES)), width, height, iterations=int(rng.integers(4)))


@pytest.mark.parametrize("type_name", ["8UC3", "16UC1", "16SC1", "32FC1"])
def test_gradient_of_a_square(rng, type_name):
    for size in sizes(rng):
        check(rng, size, type_name, "gradient", "rect", 3, 3)


def test_ellipses_are_opencvs(rng):
    for size in rng.integers(1, 60, (40, 2)).tolist():
        check(rng, (90, 90), "8UC1", "erode", "ellipse", *size)


def test_subsampled_plane_covers_the_same_distance(rng):
    source = noise(rng, 40, 30, "8UC1")
    got = run(rng, "morphology", source, "erode", None, kernel_width=7, subsampled_x=True)
    assert_near(got, cv2.erode(source, np.ones((7, 5))), 0)


@pytest.mark.parametrize(
    ("operation", "mask", "params", "words"),
    [
        (7, None, {}, "operation"),
        ("erode", None, {"shape": 3}, "shape"),
        ("erode", None, {"kernel_width": 0}, "kernel-width"),
        ("erode", None, {"kernel_height": 2048}, "kernel-height.*2047"),
        ("erode", None, {"kernel_width": 257, "shape": "ellipse"}, "kernel-width.*255"),
        ("erode", None, {"anchor_x": 3}, "anchor-x"),
        ("erode", None, {"iterations": -1}, "iterations"),
        ("erode", [0] * 9, {}, "all zeros"),
        ("erode", [1] * 9, {"subsampled_y": True}, "subsampled"),
    ],
)
def test_bad_parameters_are_named(rng, operation, mask, params, words):
    source, result = Image(noise(rng, 8, 8, "8UC1")), Image.blank((8, 8), np.uint8)
    with pytest.raises(Error, match=words):
        climg.morphology(source, result, operation, mask, **params)
