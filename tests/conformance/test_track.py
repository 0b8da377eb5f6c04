import ctypes as ct

import cv2
import numpy as np
import pytest
from support.binding import Error, climg
from support.footage import camera, film, landscape
from support.images import Image, full_scale

SIZE = (317, 233)


def track(rng, first, second, points, levels=4, **params):
    pyramids = []
    for picture in (first, second):
        pyramid = [picture]
        while len(pyramid) < levels:
            pyramid.append(cv2.pyrDown(pyramid[-1]))
        pyramids.append([Image(level, rng) for level in pyramid])
    tracks = Image.blank((len(points), 1, 4), np.float32, rng)
    given = Image(np.float32(points).reshape(-1, 1, 2), rng)
    climg.track_points(*([level.struct for level in pyramid] for pyramid in pyramids), levels, given, tracks, **params)
    return tracks.read()[:, 0]


def moved(points, matrix):
    return cv2.perspectiveTransform(np.float64(points).reshape(-1, 1, 2), matrix)[:, 0]


def two_views(rng):
    """And corners of the first, with their places in the second."""
    scene = landscape(rng, 400, 320)
    views = camera(scene, SIZE, 0, 0), camera(scene, SIZE, *rng.uniform(-14, 14, 2), rng.uniform(-2, 2))
    first, second = (film(scene, SIZE, view) for view in views)
    points = cv2.goodFeaturesToTrack(first, 200, 0.01, 5)[:, 0] + rng.random(2, np.float32) / 2
    return first, second, points, moved(points, views[1] @ np.linalg.inv(views[0]))


@pytest.mark.parametrize(("window", "dtype"), [(21, np.uint8), (8, np.uint16), (31, np.float32)])
def test_tracks_agree_with_opencv(rng, window, dtype):
    first, second, points, truth = two_views(rng)
    levels = 4 if window < 30 else 3  # OpenCV leaves out a level that is smaller than the window
    want, found, difference = cv2.calcOpticalFlowPyrLK(
        first, second, points, None, winSize=(window, window), maxLevel=levels - 1
    )
    unit = full_scale(dtype) / 255
    got = track(rng, (first * unit).astype(dtype), (second * unit).astype(dtype), points, levels, window=window)
    inside = (found[:, 0] == 1) & ((want >= 0) & (want <= np.subtract(SIZE, 1))).all(1)
    assert got[inside, 2].mean() > 0.98
    assert np.percentile(np.hypot(*(got[:, :2] - want)[inside].T), 90) < 0.01
    assert np.median(np.hypot(*(got[:, :2] - truth)[inside].T)) < 0.25
    assert np.median(np.abs(got[:, 3] / unit - difference[:, 0])[inside]) < 0.05


def test_a_change_of_brightness_can_be_ignored(rng):
    first, second, points, _ = two_views(rng)
    plain = track(rng, first, second, points, ignore_offset=True)
    brighter = track(rng, first, second + 30, points, ignore_offset=True)
    assert np.median(np.abs(brighter - plain)[:, :2]) < 0.01
    assert np.median(np.abs(track(rng, first, second + 30, points) - plain)[:, :2]) > 0.1


def test_points_that_cannot_be_followed_are_not_found(rng):
    picture = two_views(rng)[0]
    picture[:60, :60] = 90
    points = [(20, 20), (np.nan, 5), (-3, 100), (100, 1e30), (-np.inf, 0), (150, 150), (316, 232)]
    got = track(rng, picture, picture, points, min_eigenvalue=1e-6)
    assert got[:6, 2].tolist() == [0, 0, 0, 0, 0, 1]
    assert np.allclose(got[:, :2], points, atol=1e-3, equal_nan=True)
    assert track(rng, picture[:1, :1], picture[:1, :1], [(0, 0)])[0].tolist() == [0, 0, 0, 0]


def test_tracking_mistakes(rng):
    picture = np.zeros((8, 8), np.uint8)
    for second, params, words in [
        (picture, {"window": 43}, "window"),
        (picture, {"iterations": 0}, "iterations"),
        (picture[:6], {}, "8x6"),
        (picture.astype(np.uint16), {}, "16U"),
    ]:
        with pytest.raises(Error, match=words):
            track(rng, picture, second, [(1, 1)], **params)


def fit(starts, ends, **params):
    matrix, inliers = (ct.c_double * 9)(), (ct.c_uint8 * len(starts))()
    climg.fit_transform(np.ravel(starts).tolist(), np.ravel(ends).tolist(), len(starts), matrix, inliers, **params)
    return np.reshape(matrix, (3, 3)), np.array(inliers, bool)


@pytest.mark.parametrize("model", ["homography", "similarity"])
def test_a_fit_finds_the_transform_among_outliers(rng, model):
    for _ in range(20):
        truth = np.vstack([cv2.getRotationMatrix2D((900, 500), rng.uniform(-180, 180), rng.uniform(0.5, 2)), [0, 0, 1]])
        if model == "homography":
            truth[2, :2] = rng.uniform(-2e-4, 2e-4, 2)
        starts = rng.uniform(0, (1920, 1080), (300, 2))
        ends = moved(starts, truth) + rng.normal(0, 0.4, starts.shape)
        ends[:80] += (25, -11)  # an object of its own
        ends[80:160] += rng.uniform(8, 300, (80, 2)) * rng.choice([-1, 1], (80, 2))
        ends[0], starts[1] = np.nan, np.inf
        matrix, inliers = fit(starts, ends, model=model)
        assert np.abs(moved(starts[2:], matrix) - moved(starts[2:], truth)).max() < 1
        assert inliers.tolist() == [False] * 160 + [True] * 140
        assert (fit(starts, ends, model=model)[0] == matrix).all()


def test_a_fit_leaves_out_slow_motion_within_the_threshold(rng):
    starts = rng.uniform(0, 500, (200, 2))
    ends = starts + rng.normal(0, 0.03, starts.shape) + (np.arange(200) < 50)[:, None] * 0.5
    assert np.abs(moved(starts, fit(starts, ends, threshold=1)[0]) - starts).max() < 0.03


def test_the_fewest_points_fit_exactly():
    starts, ends = np.float32([(0, 0), (10, 0), (10, 10), (0, 10)]), np.float32([(1, 2), (12, 1), (9, 8), (0, 11)])
    matrix, _ = fit(starts, ends, model="homography")
    assert np.allclose(matrix / matrix[2, 2], cv2.getPerspectiveTransform(starts, ends))
    assert np.allclose(fit(starts[:2], [(5, 5), (5, 25)])[0], [[0, -2, 5], [2, 0, 5], [0, 0, 1]])


def test_points_that_determine_nothing_are_an_error():
    line = [(i, 2 * i) for i in range(9)]
    for starts, ends, model, words in [
        (line, line, "homography", "homography"),
        ([(3, 3)] * 9, line, "similarity", "similarity"),
        (line, [(3, 3)] * 9, "similarity", "similarity"),
        (line, [(np.nan, 0)] * 9, "similarity", "similarity"),
        (line[:3], line[:3], "homography", "count"),
    ]:
        with pytest.raises(Error, match=words):
            fit(starts, ends, model=model)
