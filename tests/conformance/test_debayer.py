import cv2
import numpy as np
import pytest
from support import grading, photographs
from support.binding import Error, climg, device
from support.images import Image
from test_color import Format, expected

RGB = Format("RGB")


@pytest.fixture
def white_balance():
    made = climg.white_balance_new(device())
    yield made
    climg.white_balance_free(made)


def debayer(rng, mosaic, target=RGB, balance=None, **params):
    result = target.upload(target.noise(rng, mosaic.shape[::-1]), rng)
    climg.debayer(Image(mosaic, rng), result, balance, **params)
    return target.download(result)


def developed(rng, picture, order="rggb", **params):
    got = debayer(rng, grading.mosaic_of(picture, order).astype(np.uint8), order=order, **params)
    return np.dstack([got[c] for c in "RGB"]).astype(float)


def psnr(got, want):
    return 10 * np.log10(255**2 / np.mean((got - want.astype(float))[4:-4, 4:-4] ** 2))


@pytest.mark.parametrize(
    ("method", "orders", "bits", "big_endian", "target"),
    [
        ("adaptive", ["rggb", "bggr"], 8, False, RGB),
        ("adaptive", ["grbg", "gbrg"], 12, False, Format("BGRA", "16U")),
        ("adaptive", ["rggb", "bggr"], 8, False, Format("NV12", matrix="bt709")),
        ("bilinear", ["grbg", "gbrg"], 10, True, Format("Y444")),
        ("bilinear", ["rggb", "bggr"], 16, False, Format("YUY2")),
    ],
    ids=str,
)
def test_against_float64(rng, method, orders, bits, big_endian, target):
    for size in [(5, 5), (6, 7), (1031, 37), *rng.integers(5, 150, (4, 2)).tolist()]:
        order, white = str(rng.choice(orders)), 2**bits - 1
        black, gains, gamma = rng.uniform(0, white / 10), rng.uniform(0.5, 1.5, 3), rng.choice([1, 0.7])
        matrix = np.eye(3) + rng.uniform(-0.2, 0.2, (3, 3))
        samples = rng.integers(0, white + 1, size[::-1])
        light = np.minimum(
            (samples - black) / (white - black) * gains[grading.colors_of_sites(order, samples.shape)], 1
        )
        rgb = 255 * np.clip(grading.demosaic(light, order, method) @ matrix.T, 0, 1) ** (1 / gamma)

        mosaic = samples.astype(np.uint8 if bits == 8 else np.uint16)
        params = {"black_level": black, "gains": list(gains), "color_matrix": list(matrix.flat), "gamma": gamma}
        params |= {"method": method, "order": order, "bits": bits, "big_endian": big_endian}
        for name, got in debayer(rng, mosaic.byteswap() if big_endian else mosaic, target, **params).items():
            want = expected(dict(zip("RGB", np.moveaxis(rgb, 2, 0), strict=True)), RGB, target, name, size, "linear")
            assert np.abs(got - np.rint(want)).max() <= 1, (size, order, name)


@pytest.mark.parametrize("order", grading.ORDERS)
def test_a_flat_colour_is_exact_at_any_size(rng, order):
    for size in [(2, 2), (3, 2), (2, 5), (4, 4), (121, 23), (481, 33)]:
        picture = np.broadcast_to(rng.integers(0, 256, 3), (*size[::-1], 3))
        assert (developed(rng, picture, order) == picture).all(), size


def test_measured_samples_are_kept(rng):
    picture = rng.integers(0, 256, (33, 70, 3))
    assert (grading.mosaic_of(developed(rng, picture), "rggb") == grading.mosaic_of(picture, "rggb")).all()


@pytest.mark.parametrize("order", grading.ORDERS)
def test_bilinear_is_opencvs(rng, order):
    picture = rng.integers(0, 256, (33, 70, 3), np.uint8)
    want = cv2.cvtColor(grading.mosaic_of(picture, order), getattr(cv2, f"COLOR_Bayer{order.upper()}2RGB"))
    assert np.abs(developed(rng, picture, order, method="bilinear") - want)[1:-1, 1:-1].max() <= 1


def discs(rng):
    picture = np.full((200, 200, 3), 128, np.uint8)
    for x, y, radius in rng.integers((0, 0, 5), (200, 200, 40), (30, 3)).tolist():
        cv2.circle(picture, (x, y), radius, rng.integers(0, 256, 3).tolist(), -1, cv2.LINE_AA)
    return picture


def zone_plate(rng):
    squares = ((np.indices((200, 200)) - 100) ** 2).sum(0)
    return np.dstack([128 + 100 * np.cos(squares * np.pi / 400)] * 3).astype(np.uint8)


def color_blocks(rng):
    return np.kron(rng.integers(0, 256, (8, 8, 3)), np.ones((15, 17, 1))).astype(np.uint8)


@pytest.mark.parametrize("scene", [discs, zone_plate, color_blocks, *photographs.NAMES])
def test_it_beats_vng_by_a_decibel(rng, scene):
    picture = scene(rng) if callable(scene) else photographs.photograph(scene)
    if picture is None:
        pytest.skip("CLIMG_SAMPLES is not set")
    vng = cv2.cvtColor(grading.mosaic_of(picture, "rggb"), cv2.COLOR_BayerRGGB2RGB_VNG)
    assert psnr(developed(rng, picture), picture) > psnr(vng, picture) + 1


def test_lost_bits_are_dithered(rng):
    for target, name, want in (RGB, "G", 255 * 1601 / 4095), (Format("NV12"), "Y", 16 + 219 * 1601 / 4095):
        got = debayer(rng, np.full((64, 64), 1601, np.uint16), target, bits=12)[name]
        assert got.mean() == pytest.approx(want, abs=0.03) and np.ptp(got) == 1


@pytest.mark.parametrize("order", grading.ORDERS)
def test_white_balance_takes_out_a_cast_and_leaves_blown_parts_white(rng, white_balance, order):
    gray = cv2.resize(rng.uniform(60, 200, (5, 7)), (331, 203))[..., None]
    picture = np.rint((gray - 10) * [0.5, 1, 0.7] + 10)
    picture[:60] = 255
    got = developed(rng, picture, order, balance=white_balance, black_level=10)
    assert np.abs(got - (gray - 10) * 255 / 245)[66:-4, 4:-4].max() < 4
    assert (got[:54] == 255).all()


def test_white_balance_eases_and_outlasts_black_frames(rng, white_balance):
    def shown(color):
        return developed(rng, np.full((16, 16, 3), color), balance=white_balance)[8, 8].tolist()

    assert shown([0, 0, 0]) == [0, 0, 0]
    assert shown([80, 160, 40]) == [160, 160, 160]
    assert shown([0, 0, 0]) == [0, 0, 0]
    assert shown([40, 40, 40]) == [75, 40, 145]


def test_mistakes_are_refused_by_name(rng):
    mistakes = {
        "bits": 12,
        "black_level": 255,
        "gains": [1, -1, 1],
        "color_matrix": [np.nan] * 9,
        "gamma": 0,
        "order": 4,
    }
    for name, value in mistakes.items():
        with pytest.raises(Error, match=name.replace("_", "-")):
            debayer(rng, np.zeros((4, 4), np.uint8), **{name: value})
    with pytest.raises(Error, match="mosaic"):
        debayer(rng, np.zeros((4, 4), np.float32))
