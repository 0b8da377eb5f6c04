"""clundistort on the files that calibration tools write, against the maps that OpenCV makes of their numbers."""

import json
import re
import subprocess

import cv2
import numpy as np
import pytest
from benchmarks.launch import PipelineError, launch
from support import float64
from support.images import noise, sample_path

SIZE = 96, 64
K = np.array([[80.5, 0, 47.25], [0, 81.25, 30.5], [0, 0, 1]])
D = np.array([[-0.21, 0.05, 0.001, -0.002, 0.01]])
R = cv2.Rodrigues(np.array([0.02, -0.03, 0.01]))[0]
P = np.array([[70.0, 0, 49, -8], [0, 70, 31, 0], [0, 0, 1, 0]])
OTHER_K = K + np.diag([9, 7, 0])
RAW = {"k": K, "d": D}
RECTIFIED = {**RAW, "r": R, "p": P}
FISHEYE = {"k": K, "d": D[:, :4], "fisheye": True}


def opencv_map(size, k, d, r=None, p=None, fisheye=False):
    k, r = np.reshape(k, (3, 3)).astype(float), np.reshape(np.eye(3) if r is None else r, (3, 3)).astype(float)
    p = np.reshape(k if p is None else p, (3, -1)).astype(float)
    return (cv2.fisheye if fisheye else cv2).initUndistortRectifyMap(k, np.array(d, float), r, p, size, cv2.CV_32FC1)


@pytest.fixture
def undistort(tmp_path):
    """Gives the element a 16-bit picture and a calibration file that holds `content`."""

    def run(picture, content, properties="", size=None, **variables):
        (height, width), (out_width, out_height) = picture.shape[:2], size or picture.shape[1::-1]
        (tmp_path / "calibration").write_bytes(content.encode() if isinstance(content, str) else content)
        (tmp_path / "in").write_bytes(picture.tobytes())
        launch(
            f"filesrc location=in ! rawvideoparse format=gray16-le width={width} height={height} "
            f"! clundistort location=calibration {properties} "
            f"! video/x-raw,width={out_width},height={out_height} ! filesink location=out",
            tmp_path,
            **variables,
        )
        return np.fromfile(tmp_path / "out", np.uint16).reshape(out_height, out_width, 1)

    return run


@pytest.fixture
def check(rng, undistort):
    """On noise, a hundredth of a pixel makes a difference of up to a hundredth of full scale."""

    def run(content, numbers, properties="", size=SIZE):
        picture, (x, y) = noise(rng, *size, "16UC1"), opencv_map(size, **numbers)
        rows = np.linspace(0, size[1] - 1, 64).astype(int)
        x, y = np.clip(x[rows], -2, size[0] + 1), np.clip(y[rows], -2, size[1] + 1)
        assert np.abs(undistort(picture, content, properties)[rows] - float64.sample(picture, x, y)).max() < 655

    return run


def row(numbers, separator=", "):
    return separator.join(map(repr, np.ravel(numbers).tolist()))


def file_storage(extension, **values):
    storage = cv2.FileStorage(f".{extension}", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("calibration_time", 'Tue 3 Mar 12:30:00, Zoë\'s "C:\\lab"')
    storage.writeComment("flags: +fix_aspect_ratio")
    for key, value in values.items():
        storage.write(key, value)
    return storage.releaseAndGetString()


def ros(d=D, r=R, p=P, model="distortion_model: plumb_bob"):
    matrices = {"camera_matrix": K, "distortion_coefficients": d, "rectification_matrix": r, "projection_matrix": p}
    body = "".join(f"{key}:\n  rows: 1\n  cols: 1\n  data: [{row(value)}]\n" for key, value in matrices.items())
    return f"image_width: 96\nimage_height: 64\ncamera_name: narrow_stereo\n{model}\n{body}"


def ost(name, k=K):
    entries = {"camera matrix": k, "distortion": D, "rectification": R, "projection": P}
    body = "".join(f"{key}\n" + "".join(row(line, " ") + "\n" for line in value) for key, value in entries.items())
    return f"# oST version 5.0 parameters\n\n\n[image]\n\nwidth\n96\n\nheight\n64\n\n[{name}]\n\n{body}\n"


def kalibr(name, model, k=K, projection="pinhole"):
    return (
        f"{name}:\n  T_cam_imu:\n  - [1.0, 0.0]\n  - [0.0, 1.0]\n  cam_overlaps: []\n  camera_model: {projection}\n"
        f"  distortion_coeffs: [{row(D[0, :4])}]\n  distortion_model: {model}\n"
        f"  intrinsics: [{row([k[0, 0], k[1, 1], k[0, 2], k[1, 2]])}]\n  resolution: [96, 64]\n  rostopic: /cam/raw\n"
    )


def gyroflow(**changes):
    lens = {"camera_matrix": K.tolist(), "distortion_coeffs": D[0, :4].tolist(), "radial_distortion_limit": None}
    profile = {
        "note": "50% \N{CAMERA} http://a/b",
        "camera_model": "HERO8 Black",
        "calib_dimension": {"w": 96, "h": 64},
        "input_horizontal_stretch": 1.0,
        "input_vertical_stretch": 0.0,
        "fisheye_params": lens,
        "compatible_settings": [{"width": 640, "height": 480, "digital_lens": "gopro_superview"}],
        "distortion_model": None,
        "digital_lens": None,
    }
    return json.dumps(profile | changes, indent="\t")


def centred(k, size):
    """As Gyroflow takes a camera matrix."""
    return np.column_stack([np.reshape(k, (3, 3))[:, :2], [size[0] / 2, size[1] / 2, 1]])


def orb_slam(side, k):
    matrices = {"D": D, "K": k, "R": R, "P": P}
    body = "".join(
        f"{side}.{key}:  !!opencv-matrix\n   rows:3\n   dt: d\n   data:[{row(value)}]\n"
        for key, value in matrices.items()
    )
    return f"{side}.height: 64\n{side}.width: 96\n{body}"


STEREO = {"M1": OTHER_K, "D1": D / 2, "M2": K, "D2": D}
EXTRINSICS = {"R": R.T, "T": np.ones((3, 1)), "R1": R.T, "R2": R, "P1": P * [[2], [2], [1]], "P2": P}
SIZED = {"image_width": 96, "image_height": 64}
MESSAGE = {"width": 96, "height": 64, "distortion_model": "plumb_bob"} | {
    key: value.ravel().tolist() for key, value in {"D": D, "K": K, "R": R, "P": P}.items()
}
ECHO = "".join(f"{key}: {value}\n" for key, value in MESSAGE.items())

FILES = {
    **{
        f"opencv {kind}": (file_storage(kind, **SIZED, camera_matrix=K, distortion_coefficients=D), RAW, "")
        for kind in ("yml", "xml", "json")
    },
    "opencv in capitals": (
        file_storage("xml", image_Width=96, image_Height=64, Camera_Matrix=K, Dist_Coeffs=D),
        RAW,
        "",
    ),
    "opencv with no size": (file_storage("yml", cameraMatrix=K, distCoeffs=D.T), RAW, ""),
    "opencv fisheye": (file_storage("xml", fisheye_model=1, K=K, D=D[:, :4]), FISHEYE, ""),
    "opencv not fisheye": (file_storage("yml", fisheye_model=0, K=K, D=D[:, :4]), {"k": K, "d": D[:, :4]}, ""),
    "opencv told its model": (file_storage("yml", K=K, D=D[:, :4]), FISHEYE, "model=fisheye"),
    "opencv with a pose": (file_storage("yml", K=K, D=D, R=R, T=np.ones((3, 1))), RAW, ""),
    "height first": (file_storage("yml", K=K, D=D, camera_resolution=np.int32([[64, 96]])), RAW, ""),
    "stereo": (file_storage("yml", **STEREO, **EXTRINSICS), RECTIFIED, "camera=right"),
    "stereo unrectified": (file_storage("yml", **STEREO, R=R), {"k": OTHER_K, "d": D / 2}, ""),
    "orb-slam": (
        f"%YAML:1.0\n\nCamera.k1: 0\n{orb_slam('LEFT', OTHER_K)}{orb_slam('RIGHT', K)}",
        RECTIFIED,
        "camera=1",
    ),
    "ros": (ros(), RECTIFIED, ""),
    "ros with no model": (ros(model=""), RECTIFIED, ""),
    "old ros fisheye": (ros(D[:, :4], model="camera_model: fisheye"), RECTIFIED | FISHEYE, ""),
    "ros with zeros for R and P": (ros(r=R * 0, p=P * 0), RAW, ""),
    "ros with a mirror for R and a unit P": (ros(r=np.diag([1, -1, 1]), p=np.eye(3, 4)), RAW, ""),
    "ros with nan in P": (ros(p=P * np.nan), {**RAW, "r": R}, ""),
    "ros with no coefficients": (ros(d=[]), {**RECTIFIED, "d": [0] * 4}, ""),
    "ros message": (json.dumps(MESSAGE, separators=(",", ":")), RECTIFIED, ""),
    "ros 2 message": (json.dumps(MESSAGE, indent=2).lower(), RECTIFIED, ""),
    "echoed messages": (2 * f"{ECHO}---\n", RECTIFIED, ""),
    "ost": (ost("narrow_stereo"), RECTIFIED, ""),
    "ost pair": (ost("narrow_stereo/left", OTHER_K) + ost("narrow_stereo/right"), RECTIFIED, "camera=right"),
    "kalibr": (kalibr("cam0", "radtan") + kalibr("cam1", "fov", OTHER_K), {"k": K, "d": D[:, :4]}, ""),
    "kalibr second": (kalibr("cam0", "radtan", OTHER_K) + kalibr("cam1", "equidistant"), FISHEYE, "camera=cam1"),
    "kalibr with aliases": (
        kalibr("cam0", "equidistant").replace("cam0:", "cam0: &first").replace("[96", "&size [96")
        + "cam1:\n  resolution: *size\n  <<: *first\n",
        FISHEYE,
        "camera=cam1",
    ),
    "gyroflow": (gyroflow(), FISHEYE | {"k": centred(K, SIZE)}, ""),
    "gyroflow asymmetrical": (gyroflow(asymmetrical=True), FISHEYE, ""),
}


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file(check, name):
    check(*FILES[name])


@pytest.mark.parametrize("name", ["opencv yml", "opencv xml", "opencv json", "ros", "ost"])
def test_files_as_people_save_them(check, name):
    content, numbers, _ = FILES[name]
    comment = {"opencv xml": b"<!-- \xe9\xb1 -->", "opencv json": b"// \xe9\xb1"}.get(name, b"# \xe9\xb1")
    first, rest = content.replace("  ", "\t").replace("\n", " \t\r\n\r\n").encode().split(b"\n", 1)
    check(b"\xef\xbb\xbf\r\n" + first + b"\n" + comment + b"\r\n" + rest, numbers)


def test_a_decimal_comma_changes_nothing(rng, undistort):
    if "de_DE.utf8" not in subprocess.run(["locale", "-a"], capture_output=True, text=True, check=True).stdout:
        pytest.skip("the locale de_DE.UTF-8 is not installed")
    picture = noise(rng, *SIZE, "16UC1")
    assert (undistort(picture, ros(), LC_ALL="de_DE.UTF-8") == undistort(picture, ros())).all()


def test_the_second_file_of_a_stereo_pair(check, tmp_path):
    (tmp_path / "second").write_text(file_storage("xml", **EXTRINSICS))
    check(file_storage("yml", **STEREO), RECTIFIED, "camera=1 extrinsics=second")


@pytest.mark.parametrize("name", ["opencv xml", "height first", "orb-slam", "ros", "ost pair", "kalibr", "gyroflow"])
def test_a_calibration_is_scaled_to_the_stream(check, name):
    content, numbers, properties = FILES[name]
    half = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])
    check(content, numbers | {key: half @ numbers[key] for key in "kp" if key in numbers}, properties, (48, 32))


@pytest.mark.parametrize(
    ("content", "properties", "words"),
    [
        (file_storage("yml", K=K, D=D[:, :4]), "", "model=pinhole or model=fisheye"),
        (file_storage("yml", K=K.T, D=D), "", "K is not of the form"),
        (file_storage("yml", K=K[:2], D=D), "", "K needs 9 numbers"),
        (file_storage("yml", K=K, D=D[:, :3]), "", "D needs 4, 5, 8, 12 or 14 numbers, not 3"),
        (file_storage("yml", K=K, D=D * np.nan), "", "D holds .* not a finite number"),
        (file_storage("yml", K=K), "", "no distortion coefficients"),
        (file_storage("yml", K=K, D=D, xi=1.2), "model=pinhole", "xi is 1.2"),
        (file_storage("yml", K=K, D=D, image_width=96), "", "width and height"),
        (file_storage("yml", **EXTRINSICS), "", "no camera matrix"),
        (file_storage("yml", **STEREO), "extrinsics=calibration", "extrinsics needs the R1 and P1"),
        (file_storage("xml", K=K, D=D)[:-30], "", "not valid XML"),
        (json.dumps(MESSAGE | {"D": [None, 1, 2, 3, 4]}), "", 'D holds "null"'),
        (ros()[:-9], "", "not valid YAML or JSON: line"),
        (ros().replace("64", "54", 1), "", "made at 96x54, which is another shape than the stream's 96x64"),
        (ros(model="distortion_model: equidistant"), "", "number 5 of distortion_coefficients is not 0"),
        (ros(model="distortion_model: ftheta"), "model=fisheye", "distortion_model is ftheta"),
        (ros() + "roi:\n  x_offset: 8\n", "", "roi is not a part"),
        (ros(), "camera=right", "camera=right"),
        (ros(), "camera=middle", 'camera is "middle"'),
        (kalibr("cam0", "radtan", projection="cubemap"), "", "camera_model is cubemap"),
        (kalibr("cam0", "fov"), "", "distortion_model is fov"),
        (gyroflow(digital_lens="gopro_superview"), "", "digital_lens is gopro_superview"),
        (gyroflow(input_horizontal_stretch=1.33), "", "input_horizontal_stretch is 1.33"),
        (gyroflow(distortion_model="opencv_standard"), "", "distortion_model is opencv_standard"),
        (gyroflow(use_opencv_standard=True, fisheye_params={}), "", "use_opencv_standard is true"),
        (gyroflow(is_superview=True), "", "is_superview is true"),
        ("", "", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "", "not plain text"),
    ],
    ids=lambda value: str(value)[-24:].replace("\\", ""),
)
def test_what_cannot_be_used_is_refused_by_name(rng, undistort, content, properties, words):
    with pytest.raises(PipelineError, match=f'"calibration".*{words}'):
        undistort(noise(rng, *SIZE, "16UC1"), content, properties)


def sample(name):
    return (sample_path(name) or pytest.skip("CLIMG_SAMPLES is not set")).read_bytes()


def numbers_after(text, key, count):
    """Reads a sample without the code under test: the numbers of the first list after the key."""
    rest = re.sub(r"(rows|cols|dt): \w+", "", text[text.index(key) + len(key) :])
    return np.array(re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", rest)[:count], float)


ROS_KEYS = "camera_matrix", "distortion_coefficients", "rectification_matrix", "projection_matrix"


@pytest.mark.parametrize(
    ("name", "size", "keys", "count", "properties"),
    [
        ("gyroflow_gopro_hero8_wide.json", (1920, 1080), ("camera_matrix", "distortion_coeffs"), 4, ""),
        ("opencv_fisheye_surround_front.yaml", (960, 640), ("camera_matrix", "dist_coeffs"), 4, "model=fisheye"),
        ("opencv_left_intrinsics.yml", (640, 480), ROS_KEYS[:2], 5, ""),
        ("ros_calib8.ini", (640, 480), ("camera matrix", "distortion", "rectification", "projection"), 8, ""),
        ("ros_json_equidistant5_isaac.json", (1280, 800), ('"K"', '"D"', '"R"', '"P"'), 4, ""),
        ("ros_plumb_bob_mislabelled_clover.yaml", (640, 480), ROS_KEYS, 14, ""),
        ("ros_plumb_bob_usb_cam.yaml", (640, 480), ROS_KEYS, 5, ""),
        ("ros_rational14_tier4.yaml", (2880, 1860), ROS_KEYS, 14, ""),
        ("ros_stereo_right_ps4eye.yaml", (640, 400), ROS_KEYS, 5, ""),
    ],
)
def test_real_files(check, name, size, keys, count, properties):
    content = sample(f"calibration/{name}")
    fields = zip("kdrp", keys, (9, count, 9, 12), strict=False)
    numbers = {field: numbers_after(content.decode(), key, length) for field, key, length in fields}
    if name.startswith("gyroflow"):
        numbers["k"] = centred(numbers["k"], size)
    check(content, numbers | {"fisheye": count == 4}, properties, size)
    check(b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"), numbers | {"fisheye": count == 4}, properties, size)


def photograph(name):
    return cv2.imdecode(np.frombuffer(sample(f"media/{name}"), np.uint8), cv2.IMREAD_GRAYSCALE).astype(np.uint16) * 257


def bend_of_chessboard_rows(picture):
    """The furthest, in pixels, that a corner lies from its row's line."""
    found, corners = cv2.findChessboardCornersSB((picture >> 8).astype(np.uint8), (9, 6))
    assert found
    rows = corners.reshape(6, 9, 2) - corners.reshape(6, 9, 2).mean(axis=1, keepdims=True)
    return max(np.abs(points @ np.linalg.svd(points)[2][1]).max() for points in rows)


def test_a_chessboard_becomes_straight(undistort):
    picture = photograph("left01.jpg")
    straightened = undistort(picture, sample("calibration/opencv_left_intrinsics.yml"))
    assert bend_of_chessboard_rows(straightened) < 0.4 < 1.2 < bend_of_chessboard_rows(picture)


def test_a_birds_eye_view_has_no_mirrored_sky(undistort):
    picture, content = (
        photograph("surround_front.png")[..., None],
        sample("calibration/opencv_fisheye_surround_front.yaml"),
    )
    keys = {"camera_matrix": 9, "dist_coeffs": 4, "project_matrix": 9, "scale_xy": 2, "shift_xy": 2}
    k, d, homography, scale, shift = (numbers_after(content.decode(), *entry) for entry in keys.items())
    output = k * [scale[0], 1, 1, 1, scale[1], 1, 1, 1, 1] + [0, 0, shift[0], 0, 0, shift[1], 0, 0, 0]
    size = 1200, 900  # which reaches behind the camera
    view = f"output-matrix={row(output, ',')} homography={row(homography, ',')}"
    got = undistort(picture, content, f"model=fisheye interpolation=linear {view}", size)

    # The ground is where this homography's w is negative.
    to_ground = -homography.reshape(3, 3) @ output.reshape(3, 3)
    y, x = np.mgrid[: size[1], : size[0]]
    ahead = np.dstack([x, y, np.ones_like(x)]) @ np.linalg.inv(to_ground)[2] > 0
    want = float64.sample(
        picture, *(np.where(ahead, axis, -9) for axis in opencv_map(size, k, d, p=to_ground, fisheye=True))
    )
    assert 0.3 < ahead.mean() < 0.9 and got[ahead].mean() > 10000
    assert np.abs(got - want).max() < 65
