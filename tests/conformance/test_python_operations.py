"""The package's operations as users call them: on arrays, with outputs made for them."""

import inspect
import re

import cv2
import numpy as np
import pytest
from support.binding import ROOT
from support.binding import package as climg
from support.images import noise

AFFINE = np.array([[1, 0, 3], [0, 1, -2]], float)
WEIGHTS = np.array([[1, 2, 0], [0, -1, 1]], np.float32)
TABLE = np.arange(256, dtype=np.float32)[::-1]
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (5, 3))
LIKE_OPENCV = {
    "blur": (lambda a: climg.blur(a, sigma=2), lambda a: cv2.GaussianBlur(a, (0, 0), 2)),
    "resize": (lambda a: climg.resize(a, (20, 11)), lambda a: cv2.resize(a, (20, 11))),
    "sobel": (lambda a: climg.sobel(a, 1, 0), lambda a: cv2.Sobel(a, cv2.CV_16S, 1, 0)),
    "flip": (lambda a: climg.flip(a, "clockwise"), lambda a: cv2.rotate(a, cv2.ROTATE_90_CLOCKWISE)),
    "pyr_down": (climg.pyr_down, cv2.pyrDown),
    "pyramid": (lambda a: climg.build_pyramid(a, 3)[2], lambda a: cv2.pyrDown(cv2.pyrDown(a))),
    "canny": (climg.canny, lambda a: cv2.Canny(a, 50, 150)),
    "warp": (lambda a: climg.warp_affine(a, AFFINE), lambda a: cv2.warpAffine(a, AFFINE, a.shape[::-1])),
    "filter": (lambda a: climg.filter_2d(a, WEIGHTS, dtype="f4"), lambda a: cv2.filter2D(a, cv2.CV_32F, WEIGHTS)),
    "morphology": (lambda a: climg.morphology(a, "erode", CROSS), lambda a: cv2.erode(a, CROSS)),
    "look_up": (lambda a: climg.look_up(a, TABLE), lambda a: TABLE[a]),
    "border": (
        lambda a: climg.copy_with_border(a, 2, 1, border_value=9),
        lambda a: np.pad(a, ((1, 1), (2, 2)), constant_values=9),
    ),
    "integral": (climg.integral, lambda a: cv2.integral(a).astype(np.int64)),
    "histogram": (climg.histogram, lambda a: np.bincount(a.ravel(), minlength=256).astype(np.int32)[None]),
    "combine": (lambda a: climg.combine(a, a[::-1], "absdiff"), lambda a: cv2.absdiff(a, a[::-1])),
}


@pytest.fixture
def gray(rng):
    return noise(rng, 45, 31, "8UC1")[..., 0]


@pytest.mark.parametrize("name", LIKE_OPENCV)
def test_an_array_gives_opencvs_array(gray, name):
    got, want = (operation(gray) for operation in LIKE_OPENCV[name])
    assert (type(got), got.shape, got.dtype) == (np.ndarray, want.shape, want.dtype)
    assert np.abs(got.astype(float) - want).max() <= 1


def test_every_public_call_is_in_the_package():
    assert climg._api.LEFT_OUT == {}
    text = "".join(path.read_text() for path in (ROOT / "lib/include/climg").glob("*.h") if path.name != "opencl.h")
    declared = set(re.findall(r"(?m)^CLIMG_API [^(]*\b(climg_\w+)\(", text))
    assert declared == {name for name in vars(climg._c) if name.startswith("climg_")}


def test_all_is_documented_and_annotated():
    for name in climg.__all__:
        value = getattr(climg, name)
        if inspect.isfunction(value):
            signature = inspect.signature(value)
            assert all(each.annotation is not each.empty for each in signature.parameters.values()), name
        assert value.__doc__, name
    assert "A sigma_y of 0 is sigma" in climg.blur.__doc__


def test_images_stay_on_the_device(gray):
    image = climg.blur(climg.Image(gray), sigma=2)
    image.device.finish()
    moves = [image.device.counter(name) for name in ("uploads", "downloads", "host-copies")]
    result = climg.blur(climg.blur(image, sigma=2), sigma=2)
    result.device.finish()
    assert [image.device.counter(name) for name in ("uploads", "downloads", "host-copies")] == moves
    assert isinstance(result, climg.Image)
    assert (result.numpy() == climg.blur(climg.blur(climg.blur(gray, sigma=2), sigma=2), sigma=2)).all()


def test_arrays_of_any_strides_and_byte_order(rng):
    whole = noise(rng, 40, 30, "16UC4")
    for _ in range(40):
        steps = rng.choice([1, 1, 2, -1], 3)
        view = whole[tuple(slice(None, None, step) for step in steps)][: rng.integers(1, 30), : rng.integers(1, 40)]
        view = (view, view.transpose(1, 0, 2), view.astype(">u2"), np.broadcast_to(view[:1], view.shape))[
            rng.integers(4)
        ]
        assert (climg.Image(view).numpy() == view).all(), (view.shape, view.strides)


def test_the_result_goes_where_it_is_told(gray):
    want = climg.blur(gray, sigma=2)
    canvas = np.zeros((31, 90), np.uint8)
    for dst in np.zeros_like(gray), canvas[:, ::2], climg.Image.empty(gray.shape):
        assert climg.blur(gray, sigma=2, dst=dst) is dst
        assert (np.asarray(dst) == want).all()
    assert not canvas[:, 1::2].any()


def test_a_mask_changes_part_of_an_array(gray):
    want = np.where(gray > 99, 7, gray)
    climg.set_masked(gray > 99, gray, 7)
    assert (gray == want).all()


def test_a_view_shares_and_keeps_the_pixels(gray):
    image = climg.Image(gray)
    part = image[2:-3, 10:]
    climg.set(part[:1, :2], 0)
    gray[2, 10:12] = 0
    assert (image.numpy() == gray).all()
    del image
    climg.Image(np.zeros_like(gray))
    assert (part.numpy() == gray[2:-3, 10:]).all()


def test_frames(rng):
    nv12 = np.full((48, 64), 128, np.uint8)
    nv12[:32] = rng.integers(16, 236, (32, 64))
    nv12[32:, ::2] = 100
    frame = climg.Frame(nv12, "nv12", range="limited")
    rgb = climg.convert_color(frame, layout="rgb")
    assert (rgb.layout, rgb.range, frame[2:, 4:].planes[1].shape) == ("rgb", "usual", (15, 30, 2))
    assert np.abs(rgb.numpy().astype(int) - cv2.cvtColor(nv12, cv2.COLOR_YUV2RGB_NV12)).max() <= 1
    assert climg.flip_frame(frame, "vertical").range == "limited"


def test_regions_come_as_tuples_or_rows(rng):
    picture = noise(rng, 32, 24, "8UC3")
    want = picture.copy()
    want[2:6, 1:4] = want[10:12, 8:20] = 255, 0, 0
    for regions in [(1, 2, 3, 4), climg.Region(8, 10, 12, 2)], np.array([[1, 2, 3, 4], [8, 10, 12, 2]]):
        assert (climg.redact(picture, regions, method="fill", fill_color=0xFFFF0000) == want).all()


def test_what_c_writes_through_pointers_is_returned(gray):
    assert climg.measure(gray, ["min", "mean"]).read("mean")[0] == pytest.approx(gray.mean())
    assert climg.letterbox(2, 100, 100) == climg.Region(0, 25, 100, 50)
    response = np.zeros((9, 9), np.float32)
    response[3, 5] = 2
    assert climg.pick_corners(response).tolist() == [(5, 3, 2)]
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
    assert np.allclose(climg.four_point_matrix(square, square * 2 + 1) @ [1, 1, 1] / [3, 3, 1], 1)


def test_a_lens_from_numbers():
    camera, distortion = np.array([[300.0, 0, 160], [0, 300, 120], [0, 0, 1]]), [-0.2, 0.05, 0, 0]
    view = climg.Calibration("pinhole", camera, distortion).view(input_size=(320, 240))
    points = np.array([[[20.0, 30]], [[300, 200]]])
    want = cv2.undistortPoints(points, camera, np.array(distortion), P=camera)[:, 0]
    assert np.allclose(climg.lens_move_points(view, points), want, atol=0.01)
    assert points[0, 0, 0] == 20


def test_a_table_of_colours(rng):
    picture = noise(rng, 16, 8, "8UC3")
    assert (climg.apply_color_lut(picture, climg.ColorLut([[1, 1, 1], [0, 0, 0]])) == 255 - picture).all()


def test_a_tensor(rng):
    picture = noise(rng, 16, 8, "8UC3")
    tensor, mapping = climg.make_tensor(picture, (16, 16))
    assert (tensor.shape, mapping.offset) == ((1, 3, 16, 16), (0, -4))
    assert np.allclose(tensor.numpy()[0, :, 4:12], picture.transpose(2, 0, 1) / 255, atol=1e-6)


def test_a_timer(gray):
    with climg.Timer() as timer:
        assert timer.seconds == 0
        climg.blur(gray, sigma=2)
    assert timer.seconds > 0


def test_a_batch_of_tiles(rng):
    picture = noise(rng, 32, 16, "8UC3")
    tiles = climg.list_tiles((32, 16), (16, 16), overlap=0)
    batch, mappings = climg.make_tensor_batch(picture, tiles, (16, 16), 3, dtype=np.uint8, layout="nhwc")
    assert (batch.numpy() == [picture[:, :16], picture[:, 16:], np.zeros((16, 16, 3))]).all()
    assert mappings["offset"].tolist() == [[0, 0], [16, 0]]


def test_points_are_tracked_and_fitted(rng):
    scene = cv2.GaussianBlur(noise(rng, 120, 100, "8UC1"), (0, 0), 2)
    before, after = (climg.build_pyramid(picture, 2) for picture in (scene[2:, 3:], scene[:-2, :-3]))
    points = rng.uniform(25, 70, (12, 1, 2)).astype(np.float32)
    tracks = climg.track_points(before, after, points)
    matrix, inliers = climg.fit_transform(points, tracks[..., :2])
    assert inliers.all() and np.allclose(matrix[:2, 2], (3, 2), atol=0.2)
    with pytest.raises(ValueError, match="to has 11 items"):
        climg.fit_transform(points, points[1:])


def test_state_is_kept_between_frames(gray):
    stabilizer, denoiser = climg.Stabilizer(), climg.Denoiser()
    stabilizer.push(gray, crop=0)
    assert np.allclose(stabilizer.pull(crop=0), np.eye(3)[:2])
    assert climg.denoise(gray, denoiser, strength=4).shape == gray.shape
    assert denoiser.noise()[0] == pytest.approx(4)


def test_a_result_takes_other_colours():
    white = np.full((4, 4, 3), round(0.5807 * 65535), np.uint16)  # 203 cd/m²
    hdr, sdr = climg.Frame(white, transfer="pq", primaries="bt2020"), {"transfer": "sdr", "primaries": "bt709"}
    result = climg.convert_color(hdr, dtype=np.uint8, colors=sdr, tone=climg.ToneMapping("clip"))
    assert result.transfer == "sdr" and result.numpy().min() >= 254


def test_layers(rng):
    tile, want = noise(rng, 8, 6, "8UC3"), np.full((12, 16, 3), 9, np.uint8)
    layers, canvas = [climg.Layer(tile, box=(4, 2, 8, 6))], want.copy()
    want[2:8, 4:12] = tile
    assert (climg.compose(layers, (16, 12), color=0xFF090909, layout="rgb").numpy() == want).all()
    assert (climg.compose(layers, dst=canvas, background="kept") == want).all()
    climg.draw_boxes(canvas, [climg.LabeledBox((0, 0, 16, 12), 0xFFFF0000)], 1)
    assert (canvas[0] == (255, 0, 0)).all() and (canvas[1:-1, 1:-1] == want[1:-1, 1:-1]).all()


def test_gray_becomes_colour(gray):
    assert (climg.colorize(gray, palette="gray", low=0, high=255) == gray[..., None]).all()
    assert (climg.debayer(np.tile(np.uint8([[200, 100], [100, 50]]), (4, 4))) == (200, 100, 50)).all()
