import ctypes as ct

import cv2
import numpy as np
import pytest
from checks import sizes
from support.binding import Error, climg
from support.images import Image, noise

DEFINITIONS = {
    "sum": lambda values: values.sum(0),
    "mean": lambda values: values.mean(0),
    "stddev": lambda values: values.std(0),
    "min": lambda values: values.min(0),
    "max": lambda values: values.max(0),
    "norm-l1": lambda values: abs(values).sum(0),
    "norm-l2": lambda values: np.sqrt((values**2).sum(0)),
    "norm-inf": lambda values: abs(values).max(0),
}


def start(images, names):
    wanted = sum(climg.convert("ClimgStatistic", name) for name in names)
    return (climg.measure if len(images) == 1 else climg.measure_difference)(*images, wanted)


def measure(*images, names=DEFINITIONS):
    measurement, results = start(images, names), {}
    for name in names:
        values = (ct.c_double * 4)()
        climg.measurement_read(measurement, name, values)
        results[name] = np.array(values[: images[0].shape[2]])
    climg.measurement_free(measurement)
    return results


def assert_describes(results, values):
    """Sums of integers are exact."""
    pixels = values.reshape(-1, values.shape[2]).astype(np.longdouble)
    for name, got in results.items():
        exact = values.dtype.kind != "f" and name not in ("mean", "stddev", "norm-l2")
        slack = 1e-7 if name == "stddev" and values.dtype.kind == "f" else 0
        want = DEFINITIONS[name](pixels).astype(float)
        assert np.allclose(got, want, 0 if exact else 1e-10, slack), (name, values.shape, got, want)


@pytest.mark.parametrize("type_name", ["8UC1", "8UC2", "8UC3", "8UC4", "16UC1", "16SC3", "32FC1", "32FC4"])
def test_statistics_of_an_image(rng, type_name):
    for size in [*sizes(rng), (4200, 70)]:
        source = noise(rng, *size, type_name)
        assert_describes(measure(Image(source, rng)), source)


@pytest.mark.parametrize("type_name", ["8UC1", "8UC3", "16UC2", "16SC1", "32FC1"])
def test_statistics_of_a_difference(rng, type_name):
    for size in sizes(rng):
        a, b = noise(rng, *size, type_name), noise(rng, *size, type_name)
        assert_describes(measure(Image(a, rng), Image(b, rng)), a - (b if b.dtype.kind == "f" else b.astype(int)))


@pytest.mark.parametrize("name", DEFINITIONS)
def test_each_statistic_alone(rng, name):
    source = noise(rng, 48, 9, "16SC1")
    assert_describes(measure(Image(source), names=[name]), source)


def test_statistics_mean_what_they_do_in_opencv(rng):
    a, b = noise(rng, 96, 41, "8UC1"), noise(rng, 96, 41, "8UC1")
    own, difference = measure(Image(a)), measure(Image(a), Image(b))
    assert np.allclose([own["mean"], own["stddev"]], np.array(cv2.meanStdDev(a))[:, 0], 1e-12)
    assert (own["min"], own["max"]) == cv2.minMaxLoc(a)[:2]
    for name, norm in ("norm-l1", cv2.NORM_L1), ("norm-l2", cv2.NORM_L2), ("norm-inf", cv2.NORM_INF):
        assert np.allclose(difference[name], cv2.norm(a, b, norm), 1e-12)


@pytest.mark.parametrize("white", [np.uint8(255), np.uint16(65535), np.float32(1)], ids=["8U", "16U", "32F"])
def test_a_white_8k_frame_loses_no_digit(white):
    source = np.full((4320, 7680, 1), white)
    flat = measure(Image(source))
    assert (flat["sum"], flat["mean"], flat["stddev"]) == (source.size * int(white), white, 0)
    source[-1, -1] -= 1
    dented = measure(Image(source))
    assert (dented["norm-l1"], dented["min"]) == (source.size * int(white) - 1, white - 1)
    assert np.allclose(dented["stddev"], source.size**-0.5, 0.01, 0)


def test_a_small_spread_of_floats_survives_a_large_mean(rng):
    source = 1000 + noise(rng, 512, 300, "32FC1")
    assert np.allclose(measure(Image(source))["stddev"], source.std(dtype=float), 1e-4, 0)


def test_results_repeat_exactly(rng):
    source = noise(rng, 2048, 300, "32FC1") ** 9
    first, *others = (np.array(list(measure(Image(source)).values())) for _ in range(4))
    assert all(np.array_equal(other, first) for other in others)


def test_floats_that_are_not_finite():
    def of(*values):
        results = measure(Image(np.float32([values])))
        return np.ravel([results[name] for name in ("sum", "min", "max")])

    assert np.array_equal(of(np.nan, 2, -3, np.nan), [np.nan, -3, 2], equal_nan=True)
    assert np.array_equal(of(1, np.inf, 2, 3), [np.inf, 1, np.inf])
    assert np.isnan(of(*[np.nan] * 4)).all()


def test_mistakes_are_refused(rng):
    image = Image(noise(rng, 48, 9, "16SC1"))
    with pytest.raises(Error, match="second image is 48x8"):
        measure(image, Image(noise(rng, 48, 8, "16SC1")))
    with pytest.raises(Error, match="not a set of statistics"):
        start([image], [])
    measurement = start([image], ["min"])
    with pytest.raises(Error, match="were measured"):
        climg.measurement_read(measurement, "mean", [0] * 4)
    climg.measurement_free(measurement)


@pytest.mark.parametrize("type_name", ["8UC1", "16SC1", "32FC1"])
def test_extremes_are_found_where_they_first_occur(rng, type_name):
    for size in sizes(rng):
        source = noise(rng, *size, type_name)
        least, greatest = climg.struct("ClimgExtreme"), climg.struct("ClimgExtreme")
        climg.find_extremes(Image(source, rng), least, greatest)
        for got, index in (least, source.argmin()), (greatest, source.argmax()):
            assert (got.value, got.y, got.x) == (source.flat[index], *divmod(index, size[0]))
