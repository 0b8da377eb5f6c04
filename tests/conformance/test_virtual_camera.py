"""The views that fov, mount, alpha and the output's shape choose."""

import cv2
import numpy as np
import pytest
from cameras import move_points, pixels, positions, view_of
from support.binding import Error, climg

SIZE = 128, 96


def pinhole(rng):
    focal, centre = rng.uniform(110, 160), np.add(SIZE, rng.uniform(-10, 10, 2)) / 2
    k = np.array([[focal, 0, centre[0]], [0, focal * 1.01, centre[1]], [0, 0, 1]])
    d = [rng.uniform(-0.25, 0.2), rng.uniform(0, 0.05), *rng.uniform(-2e-3, 2e-3, 2), 0]
    return climg.calibration_new("auto", k.ravel().tolist(), d, 5), k, np.array(d)


def outline(size):
    grid = pixels(size)
    return np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])


def overshoot(points, size):
    return np.maximum(-points, points - np.subtract(size, 1)).max()


@pytest.mark.parametrize("alpha", [0, 0.4, 1])
def test_alpha_is_opencvs(rng, alpha):
    for _ in range(20):
        calibration, k, d = pinhole(rng)
        got = np.reshape(view_of(calibration, SIZE, alpha=alpha).output_matrix, (3, 3))
        assert (
            np.abs(got - cv2.getOptimalNewCameraMatrix(k, d, SIZE, alpha)[0]).max() < 0.3
        )  # it has 9 points to a side


@pytest.mark.parametrize("output", [SIZE, (200, 50), (50, 200)])
@pytest.mark.parametrize("projection", ["plane", "cylindrical", "spherical"])
def test_alpha_fills_or_fits_an_output_of_any_shape(rng, output, projection):
    for calibration in [pinhole(rng)[0], climg.calibration_new_ideal("fisheye", rng.uniform(60, 120))]:
        filled, fitted = (
            view_of(calibration, SIZE, alpha=a, output_size=output, projection=projection) for a in (0, 1)
        )
        spare = 1 if output == SIZE else 6
        assert -spare < overshoot(move_points(filled, "output-to-input", outline(output)), SIZE) < 0.5
        assert -1 < overshoot(move_points(fitted, "input-to-output", outline(SIZE)), output) < 0.5


def test_alpha_copes_with_a_lens_that_has_no_corners():
    turning = climg.calibration_new("auto", [80, 0, 64, 0, 80, 48, 0, 0, 1], [-0.4, 0, 0, 0, 0], 5)
    for calibration in (turning, climg.calibration_new_ideal("fisheye", 200)):
        assert overshoot(positions(view_of(calibration, SIZE, alpha=0), SIZE), SIZE) < 0.5


@pytest.mark.parametrize("projection", ["plane", "cylindrical", "spherical"])
def test_fov_is_the_angle_between_the_edges(rng, projection):
    for _ in range(10):
        fov, (width, height) = rng.uniform(1, 179 if projection == "plane" else 340), rng.integers(2, 999, 2).tolist()
        lens = climg.calibration_new_ideal("equirectangular", 360)
        view = view_of(lens, (360, 180), fov=fov, zoom=3, output_size=[width, height], projection=projection)
        edges = move_points(view, "output-to-input", [[-0.5, (height - 1) / 2], [width - 0.5, (height - 1) / 2]])
        np.testing.assert_allclose(edges, [[179.5 - fov / 2, 89.5], [179.5 + fov / 2, 89.5]], atol=1e-6)


@pytest.mark.parametrize(("mount", "down"), [("ceiling", 1), ("floor", -1)])
def test_a_mounted_view_is_upright_and_not_mirrored(rng, mount, down):
    lens = climg.calibration_new_ideal("fisheye", 360)
    for yaw, pitch in rng.uniform([-180, -60], [180, 60], (10, 2)):
        view = view_of(lens, (360, 360), mount=mount, yaw=yaw, pitch=pitch, fov=60, output_size=[9, 9])
        middle, right, below = move_points(view, "output-to-input", [[4, 4], [5, 4], [4, 5]]) - 179.5
        bearing = np.array([np.sin(np.radians(yaw)), -down * np.cos(np.radians(yaw))])
        np.testing.assert_allclose(middle, (90 + down * pitch) * bearing, atol=1e-6)
        np.testing.assert_allclose(below / np.linalg.norm(below), bearing, atol=1e-6)
        assert (np.linalg.norm(middle) - np.linalg.norm(below)) * down > 0
        assert np.linalg.det([right - middle, below - middle]) > 0


@pytest.mark.parametrize("projection", ["cylindrical", "spherical"])
def test_a_mounted_panorama_stays_level(projection):
    lens = climg.calibration_new_ideal("fisheye", 360)
    view = view_of(lens, (360, 360), mount="ceiling", pitch=-35, fov=360, output_size=[90, 9], projection=projection)
    np.testing.assert_allclose(np.linalg.norm(positions(view, (90, 9))[4] - 179.5, axis=1), 55)


def test_another_shape_keeps_the_width_and_is_not_stretched(rng):
    for _ in range(20):
        (calibration, k, _), output = pinhole(rng), rng.integers(20, 999, 2).tolist()
        before, after = rng.uniform(0.5, 2, 2)
        view = view_of(calibration, SIZE, output_size=output, input_aspect=before, output_aspect=after)
        scale = np.reshape(view.output_matrix, (3, 3)) @ np.linalg.inv(k)
        np.testing.assert_allclose(scale @ [-0.5, 47.5, 1], [-0.5, (output[1] - 1) / 2, 1], atol=1e-9)
        np.testing.assert_allclose(scale @ [127.5, 47.5, 1], [output[0] - 0.5, (output[1] - 1) / 2, 1])
        assert scale[1, 1] / scale[0, 0] == pytest.approx(after / before, rel=1 / output[1])


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"fov": 200}, "below 180"),
        ({"alpha": np.nan}, "alpha must be"),
        ({"yaw": np.inf}, "not finite"),
        ({"output_size": [0, 5]}, "output_size"),
        ({"homography": [1] * 9}, "homography is singular"),
        ({"alpha": 0, "output_matrix": [1, 0, 0, 0, 1, 0, 0, 0, 1]}, "alpha does not go with"),
    ],
)
def test_bad_views_are_named(rng, params, words):
    with pytest.raises(Error, match=words):
        view_of(pinhole(rng)[0], SIZE, **params)
