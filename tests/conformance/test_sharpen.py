import cv2
import numpy as np
import pytest
from checks import sizes
from support import grading
from support.binding import Error, climg
from test_color import Format


def sharpen(rng, form, components, **params):
    result = form.upload(form.noise(rng, next(iter(components.values())).shape[::-1]), rng)
    climg.sharpen_frame(form.upload(components, rng), result, **params)
    return form.download(result)


@pytest.mark.parametrize(
    ("form", "sigmas"),
    [
        (Format("NV12"), (0.3, 1.08)),
        (Format("ARGB"), (0.3, 1.08)),
        (Format("RGB"), (0.3, 1.08)),
        (Format("NV12"), (1.1, 10)),
        (Format("BGRA", "16U"), (1.1, 4)),
        (Format("NV12", "10U_HIGH"), (0.3, 1.08)),
        (Format("UYVY"), (0.3, 1.08)),
    ],
    ids=str,
)
def test_against_float64(rng, form, sigmas):
    """A GPU has a kernel of its own for widths that are whole strips."""
    full = 2**form.bits - 1
    for size in [*sizes(rng, 3), (8, 4), (264, 67)]:
        components = form.noise(rng, size)
        sigma, amount, threshold = rng.uniform(*sigmas), rng.uniform(0, 3), rng.choice([0, full / 7])
        for name, got in sharpen(rng, form, components, sigma=sigma, amount=amount, threshold=threshold).items():
            before = components[name]
            if name in "UVA":
                assert (got == before).all(), (size, name)
                continue
            detail = grading.detail(before[..., None], sigma)[..., 0]
            want = np.clip(np.rint(before + amount * detail * (abs(detail) >= threshold)), 0, full)
            is_clear = (threshold == 0) | (abs(abs(detail) - threshold) > full * 1e-6)
            assert np.abs(got - want)[is_clear].max() <= 1, (size, name, sigma, amount, threshold)


def test_it_is_opencvs_recipe(rng):
    gray = rng.integers(0, 256, (40, 64)).astype(np.uint8)
    want = cv2.addWeighted(gray, 2, cv2.GaussianBlur(gray, (0, 0), 1), -1, 0)
    assert np.abs(sharpen(rng, Format("GRAY"), {"Y": gray})["Y"] - want.astype(int)).max() <= 2


def test_flat_pictures_and_no_blur_change_nothing(rng):
    for gray, sigma in (np.full((20, 64), rng.integers(256)), 1), (rng.integers(0, 256, (20, 64)), 0):
        assert (sharpen(rng, Format("GRAY"), {"Y": gray}, sigma=sigma, amount=20)["Y"] == gray).all()


def test_values_out_of_range_are_refused_by_name(rng):
    for name, value in [("sigma", 10.5), ("sigma", np.nan), ("amount", -1), ("threshold", -1)]:
        with pytest.raises(Error, match=name):
            sharpen(rng, Format("GRAY"), {"Y": np.zeros((4, 4))}, **{name: value})
