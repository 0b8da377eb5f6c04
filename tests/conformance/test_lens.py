import cv2
import numpy as np
import pytest
from cameras import move_points, pixels, positions, project
from checks import FEW_TYPES, assert_near, random_border, sizes
from support import float64
from support.binding import Error, climg
from support.images import Image, full_scale, noise

PINHOLE = [-0.28, 0.09, 1e-3, -2e-3, 0.01, 0.12, 0.02, 0.005, 2e-3, -1e-3, -3e-3, 1e-3, 0.02, -0.03]
FISHEYE = [-0.04, 0.02, -0.003, 0.0004]
LENSES = [("pinhole", PINHOLE[:count]) for count in (0, 4, 5, 8, 12, 14)] + [("fisheye", FISHEYE)]
PROJECTIONS = ["plane", "cylindrical", "spherical"]


def camera(focal, cx, cy, skew=0):
    return np.array([[focal, skew, cx], [0, focal * 1.02, cy], [0, 0, 1]])


def turn(*about):
    return cv2.Rodrigues(np.array(about, float))[0]


def flat(fields):
    return {name: value.ravel().tolist() if isinstance(value, np.ndarray) else value for name, value in fields.items()}


def view(**fields):
    return climg.struct("ClimgLensView", **flat(fields))


def maps(rng, operation, size, *arguments, **params):
    """Both forms of the maps, which must agree, as one array."""
    shape = size[1], size[0]
    both, x, y = (Image.blank((*shape, channels), np.float32, rng) for channels in (2, 1, 1))
    operation(both, None, *arguments, **params)
    operation(x, y, *arguments, **params)
    np.testing.assert_allclose(np.dstack([x.read(), y.read()]), both.read(), 1e-5, 1e-3)
    return both.read()


def lens_map(rng, size, **fields):
    return maps(rng, climg.lens_map, size, view(**fields))


def opencv_map(model, k, distortion, r, p, size):
    module = cv2.fisheye if model == "fisheye" else cv2
    return np.dstack(module.initUndistortRectifyMap(k, np.array(distortion or [0.0] * 4), r, p, size, cv2.CV_32FC1))


def directions(projection, output_matrix, size):
    u, v = float64.source_positions(np.linalg.inv(output_matrix), *size)
    if projection == "plane":
        return np.dstack([u, v, np.ones_like(u)])
    across, down = (np.cos(v), np.sin(v)) if projection == "spherical" else (1, v)
    return np.dstack([np.sin(u) * across, down, np.cos(u) * across])


@pytest.mark.parametrize(("model", "distortion"), LENSES)
def test_lens_map(rng, model, distortion):
    for width, height in [*sizes(rng, 3), (3840, 90)]:
        focal = max(width, height) * rng.uniform(0.6, 1)
        k = camera(focal, width * rng.uniform(0.4, 0.6), height * rng.uniform(0.4, 0.6), skew=0.9)
        r, p = turn(*rng.uniform(-0.1, 0.1, 3)), camera(focal * 0.9, width / 2, height / 2, skew=0.4)
        fields = {"model": model, "camera_matrix": k, "distortion": distortion, "rotation": r, "output_matrix": p}
        want = opencv_map(model, k, distortion, r, p, (width, height))
        assert_near(lens_map(rng, (width, height), **fields), want, 0.002, fields)


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_a_fisheye_sees_all_round(rng, projection):
    k, r, p = camera(150, 300, 280), turn(0.3, 1.1, -0.2), camera(50, 140, 70)
    x, y, z = np.moveaxis(directions(projection, p, (281, 141)) @ r, 2, 0)
    angle = np.arctan2(np.hypot(x, y), z)
    want = np.dstack([x, y]) * (angle / np.hypot(x, y))[..., None] * np.diag(k)[:2] + k[:2, 2]
    got = lens_map(
        rng, (281, 141), model="fisheye", camera_matrix=k, rotation=r, projection=projection, output_matrix=p
    )
    assert angle.max() > 2
    assert_near(got[angle < 3], want[angle < 3], 0.002)


def test_the_axis_of_a_fisheye_is_its_centre(rng):
    assert lens_map(rng, (1, 1), model="fisheye", camera_matrix=camera(100, 7, 9)).ravel().tolist() == [7, 9]


@pytest.mark.parametrize(
    ("model", "distortion", "radius"),
    [
        ("pinhole", [-1 / 3], 1),  # and it rises again, mirrored
        ("pinhole", [-0.5, 0.1], 1),  # and it rises again from the root of 2
        ("pinhole", [0, 0, 0, 0, 0, -0.25], 2),  # a pole
        ("fisheye", [-1 / 3], np.tan(1)),
    ],
)
def test_nothing_is_seen_beyond_where_the_polynomial_turns_back(rng, model, distortion, radius):
    p = camera(1000, -0.5, 0)
    got = lens_map(rng, (4000, 1), model=model, distortion=distortion, output_matrix=p)
    assert (np.isnan(got[0, :, 0]) == ((np.arange(4000) + 0.5) / 1000 > radius)).all()


@pytest.mark.parametrize("gap", [-3e-3, -2e-5, 0, 1e-7, 2e-5, 1e-3])
def test_a_root_that_both_polynomials_share_hides_nothing(rng, gap):
    for root in rng.uniform(0.15, 0.8, 25):
        top, bottom = (np.convolve([1, -1 / r], [1, k, 8]) for r, k in ((root, -2.1), (root + gap, -2.2)))
        distortion = [top[1], top[2], 0, 0, top[3], *bottom[1:]]
        assert np.isfinite(positions(view(distortion=distortion, output_matrix=camera(100, 0, 0)), (120, 1))).all(), (
            root
        )


# The last number is the angle from the axis at which the model turns back, or runs to infinity.
WIDE_LENSES = [
    ("unified", [0.8, 0, 0, 0, 0], np.arccos(-0.8)),
    ("unified", [1.6, -0.1, 0.03, 1e-3, -2e-3], np.arccos(-1 / 1.6)),
    ("eucm", [0.6, 1], np.arccos(-0.4 / 0.6)),
    ("eucm", [0.5, 1.2], np.pi),
    ("double-sphere", [-0.24, 0.57], np.arccos(-0.43 / 0.57) - np.arcsin(0.24 * np.sqrt(1 - (0.43 / 0.57) ** 2))),
    ("equirectangular", [], np.pi),
]


@pytest.mark.parametrize(("model", "distortion", "reach"), WIDE_LENSES)
def test_wide_lenses(rng, model, distortion, reach):
    size, r = (281, 141), turn(*rng.uniform(-1, 1, 3))
    k, p = camera(150, 300, 280, skew=0 if model == "equirectangular" else 0.7), camera(45, 140, 70)
    fields = {"model": model, "camera_matrix": k, "distortion": distortion, "rotation": r}
    fields |= {"projection": "spherical", "output_matrix": p}
    rays = directions("spherical", p, size) @ r
    want, angle = project(model, distortion, k, rays), np.arccos(rays[..., 2])
    sound = (angle < reach - 0.1) & (np.abs(want).max(axis=2) < 1000) & (np.abs(rays[..., 1]) < 0.999)
    on_device, on_host = lens_map(rng, size, **fields), positions(view(**fields), size)
    assert sound.mean() > 0.5
    assert_near(on_device[sound], want[sound], 0.005)
    assert_near(on_host[sound], want[sound], 1e-6)
    assert np.isnan(on_device[angle > reach + 0.01]).all() and np.isnan(on_host[angle > reach + 0.01]).all()
    assert_near(move_points(view(**fields), "input-to-output", want[sound]), pixels(size)[sound], 1e-3)


def test_a_pinhole_sees_nothing_behind_it(rng):
    got = lens_map(rng, (360, 1), projection="cylindrical", output_matrix=camera(180 / np.pi, 179.5, 0))
    assert (np.isnan(got[0, :, 0]) == (np.abs(np.arange(360) - 179.5) > 90)).all()


@pytest.mark.parametrize("model", ["pinhole", "fisheye"])
def test_nothing_is_seen_beyond_the_horizon(rng, model):
    got = lens_map(rng, (3, 20), model=model, output_matrix=np.linalg.inv([[1, 0, 0], [0, 1, 0], [0, -1, 9.5]]))
    assert np.isnan(got[10:]).all() and np.isfinite(got[:10]).all()


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_panorama_map(rng, projection):
    for _ in range(4):
        size, scale = rng.integers(20, 300, 2).tolist(), float(np.float32(rng.uniform(200, 500)))
        k = camera(400, size[0] / 2, size[1] / 2, skew=3).astype("f4")
        r = (turn(0, rng.uniform(-0.5, 0.5) * (1 if projection == "plane" else 6), 0) @ turn(0.2, 0, 0.1)).astype("f4")
        (left, top, *_), x, y = cv2.PyRotationWarper(projection, scale).buildMaps(size, k, r)
        params = flat({"camera_matrix": k, "rotation": r, "scale": scale, "left": left, "top": top})
        got, want = maps(rng, climg.panorama_map, x.shape[::-1], projection=projection, **params), np.dstack([x, y])
        near = np.abs(want).max(axis=2) < 1000  # towards the camera's side, positions grow without bound
        assert_near(got[near], want[near], 0.01, params)


def test_behind_the_camera_a_panorama_map_holds_minus_one(rng):
    got = maps(rng, climg.panorama_map, (20, 2), projection="cylindrical", scale=10, left=20)
    assert (got == -1).all()


@pytest.mark.parametrize(
    ("type_name", "interpolation"),
    [(name, "linear") for name in [*FEW_TYPES, "8UC4"]] + [("8UC1", "nearest"), ("8UC3", "cubic")],
)
def test_undistort(rng, type_name, interpolation):
    for (width, height), (model, distortion) in zip([*sizes(rng, 3), (400, 260)], LENSES, strict=True):
        source, border, size = (
            noise(rng, width, height, type_name),
            random_border(rng),
            rng.integers(1, 300, 2).tolist(),
        )
        k, p = camera(max(width, height), width / 2, height / 2), camera(max(size) * 0.8, size[0] / 2, size[1] / 2)
        r = turn(*rng.uniform(-0.2, 0.2, 3))
        x, y = np.moveaxis(opencv_map(model, k, distortion, r, p, size), 2, 0)
        result = Image.blank((*size[::-1], source.shape[2]), source.dtype, rng)
        lens = view(model=model, camera_matrix=k, distortion=distortion, rotation=r, output_matrix=p)
        climg.undistort(Image(source, rng), result, lens, interpolation=interpolation, **border)

        want = float64.sample(source, x, y, interpolation, *border.values())
        clear = (interpolation != "nearest") | (np.minimum(abs(x % 1 - 0.5), abs(y % 1 - 0.5)) > 0.001)
        assert_near(result.read()[clear], want[clear], max(full_scale(source.dtype) / 1000, source.dtype == np.uint8))


def test_what_is_not_seen_has_the_border_value_with_every_rule(rng):
    result = Image.blank((5, 5, 1), np.uint8, rng)
    lens = view(rotation=turn(0, np.pi, 0), output_matrix=camera(10, 2, 2))
    climg.undistort(Image(noise(rng, 5, 5, "8UC1")), result, lens, border="replicate", border_value=[99])
    assert (result.read() == 99).all()


def test_a_perfect_lens_copies_exactly(rng):
    source, k = noise(rng, 3001, 7, "16UC1"), camera(1234.567, 1499.123, 3.21)
    result = Image.blank(source.shape, source.dtype, rng)
    climg.undistort(Image(source, rng), result, view(camera_matrix=k, output_matrix=k))
    assert (result.read() == source).all()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"camera_matrix": [0] * 9}, "camera_matrix has a focal length of 0"),
        ({"distortion": [np.nan]}, "distortion.*finite"),
        ({"model": "fisheye", "distortion": [0, 0, 0, 0, 0.1]}, "4 coefficients of the fisheye"),
        ({"model": "eucm", "distortion": [0.5]}, "beta must be above 0"),
        ({"rotation": [1] * 9}, "rotation is singular"),
        ({"output_matrix": [np.inf] * 9}, "output_matrix.*finite"),
        ({"projection": 3}, "projection has the unknown value"),
    ],
)
def test_bad_views_are_named(rng, fields, words):
    with pytest.raises(Error, match=words):
        lens_map(rng, (4, 4), **fields)


def test_bad_maps_and_scales_are_named(rng):
    small, large = (Image.blank((side, side, 1), np.float32) for side in (4, 8))
    with pytest.raises(Error, match="y map is 4x4, not 8x8"):
        climg.lens_map(large, small, view())
    with pytest.raises(Error, match="scale must be from"):
        maps(rng, climg.panorama_map, (4, 4), scale=0)
