"""The clips' cameras are known, so a stabiliser's matrices say exactly where the scene lands in its output."""

import cv2
import numpy as np
import pytest
from support.binding import Error, climg
from support.footage import camera, film, gray_frame, landscape, steadying_matrices, with_noise

SIZE = (320, 240)
CORNERS = np.array([[0, 319, 0, 319], [0, 0, 239, 239], [1, 1, 1, 1]])


def shaky(rng, count=50, shake=2.5, pan=0, size=SIZE):
    """A clip, and the matrix from the scene to each frame."""
    scene = landscape(rng, size[0] + 80 + int(abs(pan) * count), size[1] + 80)
    offsets = rng.normal(0, (shake, shake, shake / 10), (count, 3))
    cameras = np.array(
        [camera(scene, size, x + pan * (i - count / 2), y, turn) for i, (x, y, turn) in enumerate(offsets)]
    )
    return np.array([film(scene, size, matrix) for matrix in cameras]), cameras


def steps(views):
    """How the picture's corners move from each view of the scene to the next."""
    return (views[1:] @ np.linalg.inv(views[:-1]) @ CORNERS - CORNERS)[:, :2]


def shake_of(views):
    moves = steps(views)
    return np.sqrt(((moves - moves.mean(0)) ** 2).sum(1).mean())


def assert_no_border(matrices):
    read = np.linalg.inv(matrices) @ CORNERS
    assert read.min() > -1e-6
    assert (read <= CORNERS[:, 3:] + 1e-6).all()


@pytest.mark.parametrize(("look_ahead", "most"), [(15, 0.15), (0, 0.5), (1, 0.5), (4, 0.4), (49, 0.1)])
def test_shake_is_removed(rng, look_ahead, most):
    clip, cameras = shaky(rng)
    matrices = steadying_matrices(clip, look_ahead)
    assert shake_of((matrices @ cameras)[15:]) < most < 4 < shake_of(cameras)
    assert_no_border(matrices)


def test_a_pan_is_followed_and_a_foreground_is_not(rng):
    clip, cameras = shaky(rng, pan=3)
    coat = landscape(rng, 110, 170)
    for i, picture in enumerate(clip):
        picture[40:210, 4 * i : 4 * i + 110] = coat
    views = steadying_matrices(clip) @ cameras
    assert shake_of(views[10:]) < 0.25
    assert np.allclose(steps(views).mean((0, 2)), (-3 / 0.9, 0), atol=0.25)


@pytest.mark.parametrize("look_ahead", [15, 0])
def test_no_border_shows_whatever_the_shake(rng, look_ahead):
    clip, _ = shaky(rng, 25, shake=12, pan=9)
    for crop in (0, 0.02, 0.1, 0.5):
        tripod, smoothing, aspect = rng.random() < 0.5, int(rng.integers(1, 300)), rng.uniform(0.5, 2)
        params = {"crop": crop, "tripod": tripod, "smoothing": smoothing, "pixel_aspect_ratio": aspect}
        matrices = steadying_matrices(clip, look_ahead, **params)
        assert_no_border(matrices)
        assert np.allclose(np.sqrt(np.linalg.det(matrices)) * (1 - crop), 1, atol=crop / 6 + 1e-9)


def test_a_tripod_does_not_drift_and_returns_after_a_knock(rng):
    scene = landscape(rng, 440, 340)
    offsets = rng.normal(0, (2, 2, 0.2), (60, 3))
    offsets[20:24, 0] += 30
    cameras = np.array([camera(scene, SIZE, *offset) for offset in offsets])
    clip = with_noise(rng, [film(scene, SIZE, matrix) for matrix in cameras], 4)
    views = np.delete(steadying_matrices(clip, tripod=True) @ cameras, range(20, 24), 0)
    assert np.abs(views @ np.linalg.inv(views[0]) @ CORNERS - CORNERS).max() < 0.3


DAMAGE = {
    "flat": lambda rng, picture: np.full_like(picture, 90),
    "dark": lambda rng, picture: with_noise(rng, picture * 0.06 + 12, 1.5),
    "noise": lambda rng, picture: with_noise(rng, np.full_like(picture, 16), 3),
    "blurred": lambda rng, picture: cv2.GaussianBlur(picture, (0, 0), 5),
    "smeared": lambda rng, picture: cv2.blur(picture, (25, 1)),
    "flash": lambda rng, picture: picture + 40,
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("count", [1, 6])
def test_bad_frames_make_no_jump(rng, damage, count):
    clip, cameras = shaky(rng)
    bad = range(25, 25 + count)
    for i in bad:
        clip[i] = DAMAGE[damage](rng, clip[i])
    matrices = steadying_matrices(clip)
    views = matrices @ cameras
    assert np.abs(steps(np.delete(views, bad, 0)[10:])).max() < 0.4 + 0.2 * count
    assert np.abs(steps(views)).max() < 1.3 * np.abs(steps(cameras)).max()
    if damage in ("flat", "noise"):
        assert np.abs(steps(matrices[24 : 25 + count])).max() < 1.5


def test_a_cut_starts_afresh(rng):
    first, second = shaky(rng, 20, pan=4)[0], shaky(rng, 30)[0]
    assert np.allclose(steadying_matrices([*first, *second])[20:], steadying_matrices(second), atol=1e-6)


def test_an_object_on_a_plain_background_is_not_the_camera(rng):
    clip = np.full((12, 240, 320), 30, np.uint8)
    ball = landscape(rng, 40, 40)
    for picture in clip:
        x, y = rng.integers(100, 108, 2)
        picture[y : y + 40, x : x + 40] = ball
    assert np.abs(steps(steadying_matrices(clip, 5))).max() < 1e-6


def test_pixels_that_are_not_square(rng):
    clip, cameras = shaky(rng, size=(640, 240))
    squeeze = np.array([[0.5, 0, -0.25], [0, 1, 0], [0, 0, 1]])
    narrow = [cv2.resize(picture, SIZE, interpolation=cv2.INTER_AREA) for picture in clip]
    assert shake_of((steadying_matrices(narrow, pixel_aspect_ratio=2) @ squeeze @ cameras)[15:]) < 0.15


def test_large_frames_are_tracked_at_a_lower_size(rng):
    clip, cameras = shaky(rng, 6, shake=4, size=(1100, 400))
    assert shake_of(steadying_matrices(clip, 5, tripod=True, crop=0.2) @ cameras) < 0.15


def test_tiny_frames_are_only_cropped(rng):
    for size in [(1, 1), (2, 3), (1031, 2), (9, 14)]:
        clip = rng.integers(0, 256, (3, *size[::-1]), np.uint8)
        assert np.allclose(steadying_matrices(clip, 1)[:, :2, :2], np.eye(2) / 0.9)


def test_mistakes():
    small, large = (gray_frame(np.zeros((side, side), np.uint8)) for side in (4, 6))
    stabilizer = climg.stabilizer_new()
    with pytest.raises(Error, match="pulled"):
        climg.stabilizer_pull(stabilizer, [0] * 6)
    climg.stabilizer_push(stabilizer, small)
    for picture, params, words in [
        (small, {"crop": 0.6}, "crop"),
        (small, {"smoothing": 0}, "smooth"),
        (large, {}, "6x6"),
    ]:
        with pytest.raises(Error, match=words):
            climg.stabilizer_push(stabilizer, picture, **params)
    climg.stabilizer_free(stabilizer)
