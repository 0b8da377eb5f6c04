import numpy as np
import pytest
from checks import sizes
from support import grading
from support.binding import Error, climg
from test_color import Format


def balance(rng, form, components, **params):
    result = form.upload(form.noise(rng, next(iter(components.values())).shape[::-1]), rng)
    climg.balance_frame(form.upload(components, rng), result, **params)
    return form.download(result)


def random_params(rng):
    ranges = {"brightness": (-0.4, 0.4), "contrast": (0, 2), "saturation": (0, 2), "hue": (-1, 1)}
    return {name: rng.uniform(*ends) for name, ends in ranges.items()} | {"gamma": rng.choice([1, 0.4, 1.6])}


def expected(form, c, **params):
    if "Y" in c:
        made = dict(
            zip("YUV", grading.balanced_yuv(c["Y"], c.get("U", 0), c.get("V", 0), form.bits, **params), strict=True)
        )
    else:
        rgb = grading.balanced_rgb(np.dstack([c[name] for name in "RGB"]), form.bits, **params)
        made = dict(zip("RGB", np.moveaxis(rgb, 2, 0), strict=True))
    return c | made | {"X": 2**form.bits - 1}


@pytest.mark.parametrize(
    "form",
    [
        Format("NV12"),
        Format("BGRA"),
        Format("XRGB"),
        Format("YUY2", range="full"),
        Format("I420", "10U", "bt709", site="center"),
        Format("GRAY", "16U"),
        Format("RGB", "16U"),
    ],
    ids=str,
)
def test_against_float64(rng, form):
    for size in sizes(rng):
        components, params = form.noise(rng, size), random_params(rng)
        if form.bits == 16:  # where a float's error in a luma near 0 would be magnified to several levels
            params["gamma"] = min(params["gamma"], 1)
        want = expected(form, components, **params)
        for name, got in balance(rng, form, components, **params).items():
            assert np.abs(got - np.clip(want[name], 0, 2**form.bits - 1)).max() <= 1, (size, name, params)


@pytest.mark.parametrize("gamma", [2.2, 0.01, 10])
def test_gamma_on_every_16_bit_value(rng, gamma):
    ramp = np.arange(65536).reshape(256, 256)
    got = balance(rng, Format("GRAY", "16U"), {"Y": ramp}, gamma=gamma)["Y"]
    assert np.abs(got - np.rint(65535 * (ramp / 65535) ** (1 / gamma))).max() <= 1
    assert (got.flat[0], got.flat[-1]) == (0, 65535)


@pytest.mark.parametrize("form", [Format("BGRA"), Format("NV12")], ids=str)
def test_the_defaults_change_nothing(rng, form):
    components = form.noise(rng, (97, 31))
    for name, got in balance(rng, form, components).items():
        assert (got == components[name]).all(), name


def test_two_half_turns_of_hue_cancel(rng):
    form = Format("NV12")
    components = {name: np.maximum(values, 1) for name, values in form.noise(rng, (50, 20)).items()}
    for name, got in balance(rng, form, balance(rng, form, components, hue=1), hue=-1).items():
        assert (got == components[name]).all(), name


def test_values_out_of_range_are_refused_by_name(rng):
    form = Format("NV12")
    for name, value in [("brightness", 1.5), ("contrast", -1), ("saturation", 3), ("hue", np.nan), ("gamma", 0)]:
        with pytest.raises(Error, match=name):
            balance(rng, form, form.noise(rng, (4, 4)), **{name: value})
