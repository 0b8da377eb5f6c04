"""The views that the library makes of each tool's file, against that tool's formulas."""

import configparser
import contextlib
import io
import json
import re

import cv2
import numpy as np
import pytest
from cameras import pixels, positions, project, read_calibration, view_of
from support.binding import Error, climg
from support.images import sample_path
from test_calibration_files import FILES, OTHER_K, SIZE, D, K, P, R, file_storage, kalibr, opencv_map, ros, row

(FX, _, CX), (_, FY, CY), _ = K.tolist()
INTRINSICS = {"fx": FX, "fy": FY, "cx": CX, "cy": CY}
BROWN = dict(zip(["k1", "k2", "p1", "p2", "k3"], D[0].tolist(), strict=True))
KB = dict(zip(["k1", "k2", "k3", "k4"], D[0, :4].tolist(), strict=True))
SIDES = {"width": 96, "height": 64}
SCRIPT = {"camera_matrix": K.tolist(), "dist_coeffs": D.tolist()}
T = np.array([[-0.1], [0.004], [0.002]])
HALF = np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])


@pytest.fixture
def view(tmp_path):
    def make(content, size=SIZE, view_params=None, **params):
        content = json.dumps(content) if isinstance(content, (dict, list)) else content
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        calibration = read_calibration(tmp_path / "file", **params)
        try:
            return view_of(calibration, size, **view_params or {})
        finally:
            climg.calibration_unref(calibration)

    return make


def assert_map(view, want, tolerance=0.002):
    want = np.dstack(want) if isinstance(want, tuple) else want
    assert np.abs(positions(view, want.shape[1::-1]) - want).max() < tolerance


def lines(form, values):
    return "".join(form.format(*item) + "\n" for item in values.items())


def npz(save=np.savez, **arrays):
    save(file := io.BytesIO(), **arrays)
    return file.getvalue()


def kitti(number, k, view_size=SIZE):
    values = {"S": SIZE, "K": k, "D": D, "R": R.T, "T": T, "S_rect": view_size, "R_rect": R, "P_rect": P}
    return "".join(f"{key}_{number:02}: {row(value, ' ')}\n" for key, value in values.items())


def oak(socket, k, kind=0, d=D):
    return [socket, {"cameraType": kind, "distortionCoeff": [*d[0], 0, 0, 0], "intrinsicMatrix": k.tolist(), **SIDES}]


def colmap(model, *numbers):
    return f"# Camera list\n1 FOV 96 64 9 9 4 4 1\n7 {model} 96 64 {row(numbers, ' ')}\n"


RAW, PLAIN = opencv_map(SIZE, K, D), opencv_map(SIZE, K, [0] * 4)
FISHEYE, RECTIFIED = opencv_map(SIZE, K, D[:, :4], fisheye=True), opencv_map(SIZE, K, D, R, P)
SQUARE_K = K + np.diag([0, FX - FY, 0])
OAK = {
    "cameraData": [oak(0, K), oak(2, OTHER_K), oak(1, K)],
    "stereoRectificationData": {"leftCameraSocket": 1, "rightCameraSocket": 2, "rectifiedRotationLeft": R.tolist()},
}
VINS = dict(zip(["k2", "k3", "k4", "k5", "mu", "mv", "u0", "v0"], [*KB.values(), FX, FY, CX, CY], strict=True))
STELLA = {"Camera": {"name": "EuRoC", "model": "perspective", **INTRINSICS, **BROWN, "cols": 96, "rows": 64}}
REALSENSE = {"fx": FX, "fy": FY, "ppx": CX, "ppy": CY, **SIDES}

DIALECTS = {
    "npz": (npz(mtx=K, dist=D, rvecs=np.zeros((900, 3, 1)), ret=0.3, roi=[1, 1, 90, 60]), RAW, {}),
    "compressed npz": (npz(np.savez_compressed, K=np.asfortranarray(K), D=D.astype(">f4")), RAW, {}),
    "npz with a model": (npz(K=K, D=D[:, :4].T, model="fisheye", notes={"pickled": 1}), FISHEYE, {}),
    "abbreviations": ({"CamMtx": K.tolist(), "Dist-Coefs": D.tolist()}, RAW, {}),
    "nested": ({"rig": {"front": {"Intrinsic Matrix": K.tolist(), "distortion": BROWN}}}, RAW, {}),
    "unknown wrappers": ({"ideal": INTRINSICS, "corrections": BROWN}, RAW, {}),
    "levels": (
        {"camera": {"matrix": K.tolist()}, "distortion": {"model": "equi", "coeffs": D[0, :4].tolist()}},
        FISHEYE,
        {},
    ),
    "by name": ({"depth": {**SCRIPT, "camera_matrix": OTHER_K.tolist()}, "Color": SCRIPT}, RAW, {"camera": "color"}),
    "a product and a model": (INTRINSICS | KB | {"camera_type": "usb", "model": "fisheye"}, FISHEYE, {}),
    "by side": (npz(mtxL=OTHER_K, distL=D / 2, mtxR=K, distR=D), RAW, {"camera": "right"}),
    "ini": ("; lens\n[camera]\n" + lines("{} = {} ; note", INTRINSICS | BROWN), RAW, {}),
    "orb-slam 2": ("%YAML:1.0\n" + lines("Camera.{}: {}", INTRINSICS | BROWN | {"fps": 20}), RAW, {}),
    "orb-slam 3": (
        'Camera.type: "KannalaBrandt8"\n'
        + lines("Camera1.{}: 1{}", INTRINSICS)
        + lines("Camera2.{}: {}", INTRINSICS | KB),
        FISHEYE,
        {"camera": 1},
    ),
    "vins": ({"model_type": "KANNALA_BRANDT", "projection_parameters": VINS}, FISHEYE, {}),
    "stella": (STELLA, RAW, {}),
    "stella's pair": (
        STELLA | {"StereoRectifier": {"K_left": OTHER_K.tolist(), "D_left": D.tolist(), "R_left": R.tolist()}},
        opencv_map(SIZE, OTHER_K, D, R, K),
        {},
    ),
    "realsense": (REALSENSE | {"model": "distortion.brown_conrady", "coeffs": D[0].tolist()}, RAW, {}),
    "realsense with zeros": (REALSENSE | {"model": "Inverse Brown Conrady", "coeffs": [0] * 5}, PLAIN, {}),
    "realsense by number": (REALSENSE | {"model": 5, "coeffs": [*D[0, :4], 0]}, FISHEYE, {}),
    "basalt": (
        {
            "value0": {
                "intrinsics": [
                    {"camera_type": "fov", "intrinsics": INTRINSICS},
                    {"camera_type": "kb4", "intrinsics": INTRINSICS | KB},
                ],
                "resolution": [[8, 8], SIZE],
            }
        },
        FISHEYE,
        {"camera": "right"},
    ),
    "kitti": ("calib_time: 09-Jan-2012 13:57:47\n" + kitti(0, OTHER_K) + kitti(2, K), RECTIFIED, {"camera": 2}),
    "colmap": (colmap("OPENCV_FISHEYE", FX, FY, CX + 0.5, CY + 0.5, *D[0, :4]), FISHEYE, {"camera": 1}),
    "colmap radial": (
        colmap("SIMPLE_RADIAL", FX, CX + 0.5, CY + 0.5, -0.1),
        opencv_map(SIZE, SQUARE_K, [-0.1, 0, 0, 0]),
        {"camera": 1},
    ),
    "depthai": (OAK, RAW, {}),
    "depthai by socket": (OAK, opencv_map(SIZE, OTHER_K, D), {"camera": 2}),
    "depthai rectified": (OAK, opencv_map(SIZE, K, D, R, OTHER_K), {"camera": "left"}),
    "depthai fisheye": ({"cameraData": [oak(0, K, 1, D * [1, 1, 1, 1, 0])]}, FISHEYE, {}),
}


@pytest.mark.parametrize("name", DIALECTS)
def test_each_dialect(view, name):
    content, want, params = DIALECTS[name]
    assert_map(view(content, **params), want)
    if isinstance(content, str):
        assert_map(view("\ufeff\r\n" + content.upper().replace("\n", " \r\n\r\n").rstrip(), **params), want)


@pytest.mark.parametrize(
    "size",
    [
        {"image_size": SIZE},
        {"imageSize": SIZE[::-1]},
        {"img_shape": [64, 96, 3]},
        {"resolution": "96x64"},
        {"image": SIDES},
        {"DIM": SIZE, "board": [9, 6], "new_size": [94, 62]},
        {"made_at": {"w": 96, "h": 64}},
        {"sensor_height_px": 64, "sensor_width_px": 96},
        {"rows": 64, "cols": 96},
    ],
    ids=str,
)
def test_the_size_is_found_under_any_key(view, size):
    assert_map(view(SCRIPT | size, (48, 32)), opencv_map((48, 32), HALF @ K, D))
    assert_map(view(SCRIPT | size), RAW)


def test_a_board_is_not_the_size(view):
    assert_map(view(SCRIPT | {"board": {"width": 9, "height": 6}, "size": 25, "s": 0}), RAW)


def test_a_calibration_with_no_size_is_doubted_far_from_its_centre(tmp_path):
    (tmp_path / "file").write_text(json.dumps(SCRIPT))
    calibration = read_calibration(tmp_path / "file")
    assert climg.calibration_suits(calibration, *SIZE)
    with pytest.raises(Error, match="far from the middle of 192x128"):
        climg.calibration_suits(calibration, 192, 128)


@pytest.mark.parametrize(("binning", "size"), [((0, 0), (48, 40)), ((2, 2), (24, 20)), ((2, 1), (24, 40))])
def test_a_ros_window_and_binning(view, binning, size):
    extra = (
        f"binning_x: {binning[0]}\nbinning_y: {binning[1]}\nroi: {{x_offset: 48, y_offset: 8, width: 48, height: 40}}\n"
    )
    change = np.diag([1 / max(binning[0], 1), 1 / max(binning[1], 1), 1]) @ [[1, 0, -48], [0, 1, -8], [0, 0, 1]]
    assert_map(view(ros() + extra, size), opencv_map(size, change @ K, D, R, change @ P))
    assert_map(view(ros() + extra), RECTIFIED)


def test_kitti_has_a_size_for_its_view(view):
    assert_map(view(kitti(0, K, (80, 50)), view_params={"output_size": [80, 50]}), opencv_map((80, 50), K, D, R, P))


def rectified(side, cameras, size, r, t, **options):
    found = cv2.stereoRectify(*cameras, size, r, t, **options)
    return opencv_map(size, *cameras[2 * side : 2 * side + 2], found[side], found[2 + side])


@pytest.mark.parametrize("side", [0, 1])
def test_a_posed_pair_is_rectified(rng, view, tmp_path, side):
    cameras = OTHER_K, D / 2, K, D
    intrinsics = dict(zip(["M1", "D1", "M2", "D2"], cameras, strict=True))
    for direction in ([-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0]):
        turn, t = rng.uniform(-0.05, 0.05, (3, 1)), (direction + rng.uniform(-0.05, 0.05, 3)).reshape(3, 1)
        r = cv2.Rodrigues(turn)[0]
        want = rectified(side, cameras, SIZE, r, t)
        assert_map(view(file_storage("yml", **intrinsics, R=r, T=t), camera=side), want, 0.01)
        (tmp_path / "second").write_bytes(npz(R=turn, T=t))
        assert_map(view(npz(**intrinsics), camera=side, extrinsics=tmp_path / "second"), want, 0.01)
        for alpha in (0, 0.5, 1):
            got = view(npz(**intrinsics, R=r, T=t), view_params={"alpha": alpha}, camera=side)
            assert_map(got, rectified(side, cameras, SIZE, r, t, alpha=alpha), 0.6)


WIDE = {"unified": [1.3, *D[0, :4]], "eucm": [0.6, 1.1], "double-sphere": [-0.2, 0.57]}
SKEWED_K = K + np.array([[0, 0.4, 0], [0, 0, 0], [0, 0, 0]])


def kalibr_wide(name, numbers, distortion="none", coefficients=()):
    intrinsics = [*numbers, *INTRINSICS.values()]
    return {
        "cam0": {
            "camera_model": name,
            "intrinsics": intrinsics,
            "distortion_model": distortion,
            "distortion_coeffs": coefficients,
        }
    }


@pytest.mark.parametrize(
    ("content", "model", "coefficients", "k"),
    [
        (kalibr_wide("omni", [1.3], "radtan", D[0, :4].tolist()), "unified", WIDE["unified"], K),
        (kalibr_wide("omni", [1.3]), "unified", [1.3, 0, 0, 0, 0], K),
        (kalibr_wide("eucm", WIDE["eucm"]), "eucm", WIDE["eucm"], K),
        (kalibr_wide("ds", WIDE["double-sphere"]), "double-sphere", WIDE["double-sphere"], K),
        (file_storage("xml", K=SKEWED_K, D=D[:, :4], xi=np.array([[1.3]])), "unified", WIDE["unified"], SKEWED_K),
        ({"camera_type": "eucm", "intrinsics": INTRINSICS | {"alpha": 0.6, "beta": 1.1}}, "eucm", WIDE["eucm"], K),
        ({"camera_type": "ucm", "intrinsics": INTRINSICS | {"alpha": 0.6}}, "eucm", [0.6, 1], K),
        (
            {"Camera": {"model": "equirectangular"}},
            "equirectangular",
            [],
            np.array([[48 / np.pi, 0, 47.5], [0, 64 / np.pi, 31.5]]),
        ),
    ],
    ids=range(8),
)
def test_wide_models(view, content, model, coefficients, k):
    rays = np.dstack([(pixels(SIZE) - [47.5, 31.5]) / 48, np.ones(SIZE[::-1])])
    assert_map(view(content, view_params={"fov": 90}), project(model, coefficients, k, rays))


ZED = "".join(
    f"[{side}_CAM_{mode}]\n" + lines("{}={}", INTRINSICS | BROWN)
    for mode in ("2K", "FHD")
    for side in ("LEFT", "RIGHT")
)


@pytest.mark.parametrize(
    ("content", "params", "words"),
    [
        (SCRIPT | {"width": 40, "height": 30}, {}, r"principal point \(47, 3.\) is outside its size of 40x30"),
        (SCRIPT, {"size": (40, 30)}, "outside the stream's 40x30: add the image_width"),
        (INTRINSICS | KB, {}, "model=pinhole or model=fisheye"),
        (INTRINSICS | {"radial_terms": [0.1, 0.2]}, {}, "radial_terms is a form of distortion"),
        (INTRINSICS | {"model": "radial_division"}, {}, "model is radial_division"),
        (INTRINSICS | {"model": "pinhole", "xi": 1}, {}, "xi is 1"),
        (INTRINSICS | {"model": "eucm", "alpha": 2, "beta": 1}, {}, "alpha must be from 0 to 1"),
        (INTRINSICS | {"model": "ds", "xi": 0.1}, {}, "no alpha"),
        (INTRINSICS | {"model": "D435"}, {}, "model is D435.*set model"),
        ({"fx": 9, "fy": 9, "cx": 4}, {}, "no cy"),
        ({"model_type": "SCARAMUZZA", "poly_parameters": {"p0": 1}}, {}, "model_type is SCARAMUZZA"),
        (REALSENSE | {"model": "inverse_brown_conrady", "coeffs": D[0].tolist()}, {}, "inverse_brown_conrady"),
        (
            kalibr_wide("omni", [1.3], "equidistant", [0] * 4),
            {},
            "equidistant, which is not supported with the unified",
        ),
        (colmap("PINHOLE", 9, 9, 4, 4), {}, "is FOV"),
        ({"cameraData": [oak(0, K, 3)]}, {}, "cameraType is 3"),
        (npz(mtx=K, dist={"k1": 1}), {}, "dist holds .*pickled"),
        (npz(M1=K, D1=D, M2=K, D2=D, R=R, T=0 * T), {}, "no baseline"),
        (b"\x80\x04\x95\0", {}, "pickle"),
        ('<lensdatabase version="2"/>', {}, "Lensfun"),
        (ZED, {"size": (960, 540)}, "set camera to the section"),
        (ZED, {"size": (3840, 1080)}, "one eye"),
        (ros() + "roi: {x_offset: 64, width: 48}\n", {}, "roi is not a part"),
        (kalibr("cam0", "radtan"), {"camera": "depth"}, 'camera is "depth", not cam0'),
    ],
    ids=range(23),
)
def test_refusals(view, content, params, words):
    with pytest.raises(Error, match=f'/file".*{words}'):
        view(content, **params)


KITTI = kitti(0, K)
# Each with the length below which what is left would be a whole file of a simpler kind.
WHOLE = {
    **{name: (FILES[name][0], 1) for name in ("ost", "opencv xml", "opencv json", "opencv yml")},
    "npz": (npz(mtx=K, dist=D), 1),
    "kitti": (KITTI, KITTI.index("S_rect") + 1),
    "colmap": (f"1 RADIAL 96 64 {FX} {CX} {CY} 0.1 0\n", 1),
}


@pytest.mark.parametrize("name", WHOLE)
def test_a_truncated_file_is_refused_or_loses_nothing(view, name):
    content, shortest = WHOLE[name]
    whole = positions(view(content), SIZE)
    for length in range(shortest, len(content)):
        with contextlib.suppress(Error):
            assert_map(view(content[:length]), whole)


def test_a_file_that_ends_within_its_last_camera_is_refused(view):
    with pytest.raises(Error, match="truncated: its last camera has no k2"):
        view(ZED[: ZED.rindex("k2")], (1920, 1080), camera="right")


def sample(name):
    return (sample_path(f"calibration/{name}") or pytest.skip("CLIMG_SAMPLES is not set")).read_text()


@pytest.mark.parametrize(("mode", "size"), [("VGA", (672, 376)), ("HD", (1280, 720))])
@pytest.mark.parametrize("side", [0, 1])
def test_a_real_zed_file(view, mode, size, side):
    (file := configparser.ConfigParser()).read_string(text := sample("zed_sn1010.conf"))
    cameras = []
    for eye in ("LEFT", "RIGHT"):
        fx, fy, cx, cy, *d = (float(file[f"{eye}_CAM_{mode}"][key]) for key in INTRINSICS | BROWN)
        cameras += [np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), np.array(d)]
    turn = np.array([float(file["STEREO"][f"{key}_{mode}"]) for key in ("RX", "CV", "RZ")])
    want = rectified(side, cameras, size, cv2.Rodrigues(turn)[0], np.array([[-120.0], [0], [0]]), alpha=0)
    assert_map(view(text, size, camera=["left", "right"][side]), want, 0.6)


def test_a_real_depthai_file(view):
    text = sample("depthai_calib.json")
    for socket, camera in json.loads(text)["cameraData"]:
        size = camera["width"], camera["height"]
        assert_map(
            view(text, size, camera=socket), opencv_map(size, camera["intrinsicMatrix"], camera["distortionCoeff"])
        )


def test_a_real_basalt_file(view):
    text = sample("basalt_ds.json")
    for index, camera in enumerate(json.loads(text)["value0"]["intrinsics"]):
        fx, fy, cx, cy, *coefficients = camera["intrinsics"].values()
        rays = np.dstack([(pixels((752, 480)) - [cx, cy]) / [fx, fy] * (1 + coefficients[0]), np.ones((480, 752))])
        want = project("double-sphere", coefficients, np.array([[fx, 0, cx], [0, fy, cy]]), rays)
        assert_map(view(text, (752, 480), camera=index), want)


def test_a_real_kinect_file(view):
    text = sample("kinect2_color.yaml")
    k, d = ([float(word) for word in data.split(",")] for data in re.findall(r"\[(.*?)\]", text, re.DOTALL)[:2])
    assert_map(view(text, (1920, 1080)), opencv_map((1920, 1080), k, d))
