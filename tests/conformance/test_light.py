"""climg_convert_color() across transfer functions and primaries."""

import colorsys
import warnings

import numpy as np
import pytest
from checks import assert_near
from support import light
from support.binding import Error, climg, device
from support.images import Image, frame, full_scale
from support.light import BT709_TO_BT2020, WHITE

with warnings.catch_warnings(action="ignore"):  # it lists the optional packages that it lacks
    import colour

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:colour")  # from branches that it discards

SDR, HDR10, HLG = ("sdr", "bt709"), ("pq", "bt2020"), ("hlg", "bt2020")
SPACES = {
    "bt709": "ITU-R BT.709",
    "bt2020": "ITU-R BT.2020",
    "display-p3": "Display P3",
    "dci-p3": "DCI-P3",
    "adobe-rgb": "Adobe RGB (1998)",
}
DISPLAYS = {
    "sdr": (lambda v: colour.models.eotf_BT1886(v, 0, WHITE), lambda v: colour.models.eotf_inverse_BT1886(v, 0, WHITE)),
    "pq": (colour.models.eotf_BT2100_PQ, colour.models.eotf_inverse_BT2100_PQ),
    "hlg": (colour.models.eotf_BT2100_HLG, colour.models.eotf_inverse_BT2100_HLG),
    "linear": (lambda v: v * WHITE, lambda v: v / WHITE),
}


def in_primaries(colors, old, new):
    spaces = [colour.RGB_COLOURSPACES[SPACES[name]].copy() for name in (old, new)]
    for space in spaces:
        space.use_derived_transformation_matrices()
    return colors @ colour.matrix_RGB_to_RGB(*spaces, "Bradford").T


def tagged(layout, planes, tags, **fields):
    return frame(layout, planes, transfer=tags[0], primaries=tags[1], **fields)


def convert(signal, source, target, dtype=np.float32, rng=None, dither=False, **tone):
    """From R'G'B' in 0..1 to the target's samples."""
    result = Image.blank(signal.shape, dtype, rng)
    climg.convert_color(
        tagged("RGB", [Image(np.float32(signal), rng)], source),
        tagged("RGB", [result], target),
        dither=dither,
        tone=climg.struct("ClimgToneMapping", **tone),
    )
    return result.read()


def tone_map(nits, **tone):
    """From light in BT.2020 to SDR in 8-bit levels, unrounded."""
    return 255 * convert(light.to_pq(nits), HDR10, SDR, **tone).astype(float)


def pale_colors(rng, peak):
    """Well inside BT.709, from 1/10,000 of `peak` up to it."""
    colors = rng.uniform(0.1, 1, (40, 67, 3))
    return peak * colors / colors.max(2, keepdims=True) * 10 ** rng.uniform(-4, 0, (40, 67, 1))


def grays(nits):
    return np.repeat(np.atleast_2d(np.array(nits, float))[..., None], 3, 2)


@pytest.mark.parametrize(
    ("source", "target", "dtype"),
    [
        (SDR, HDR10, np.uint16),
        (SDR, HLG, np.uint16),
        (HLG, HDR10, np.uint16),
        (HDR10, HLG, np.uint16),
        (HDR10, SDR, np.uint16),
        (HLG, SDR, np.uint8),
        (SDR, ("linear", "bt709"), np.uint16),
        (("linear", "bt709"), SDR, np.uint8),
        (("sdr", "display-p3"), SDR, np.uint8),
        (("sdr", "dci-p3"), ("sdr", "bt2020"), np.uint16),
        (("sdr", "adobe-rgb"), ("pq", "display-p3"), np.uint8),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, tuple) else value.__name__,
)
def test_light_that_fits_matches_colour_science(rng, source, target, dtype):
    nits = pale_colors(rng, min(light.PEAKS[source[0]], light.PEAKS[target[0]], 600) * 0.999)
    signal, want = (DISPLAYS[t][1](in_primaries(nits, "bt709", primaries)) for t, primaries in (source, target))
    assert_near(convert(signal, source, target, dtype, rng), want * full_scale(dtype), 1)


def test_sdr_white_lands_where_bt2408_puts_it():
    assert convert(grays([1]), SDR, HDR10) == pytest.approx(0.5807, abs=1e-4)
    assert convert(grays([1]), SDR, HLG) == pytest.approx(0.7499, abs=1e-4)


def test_a_linear_float_frame_holds_all_light(rng):
    nits = rng.uniform(1, 10000, (5, 33, 3))
    got = convert(light.to_pq(nits), HDR10, ("linear", "bt709"))
    assert got.min() < 0
    assert np.abs(got - in_primaries(nits, "bt2020", "bt709") / WHITE).max() < 2e-3


def test_numbers_that_are_no_light_do_not_spread():
    picture = grays([[0.5] * 64] * 64)
    picture[0, :4, 0] = np.nan, np.inf, -np.inf, -5
    got = convert(picture, ("linear", "bt2020"), SDR)
    assert ((got >= 0) & (got <= 1.0001)).all()
    assert got[1:] == pytest.approx(0.5 ** (1 / 2.4), abs=1e-4)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("curve", ["bt2390", "hable", "clip"])
def test_tone_curves_match_float64(rng, curve, dtype):
    function = {"bt2390": light.bt2390, "hable": light.hable, "clip": lambda top, _: np.minimum(top, WHITE)}[curve]
    for peak in (100, 203, 210, 1000, 4000, 10000):
        nits = pale_colors(rng, 10000)
        got = convert(light.to_pq(nits @ BT709_TO_BT2020.T), HDR10, SDR, dtype, rng, curve=curve, peak=peak)
        assert_near(got, light.to_sdr(light.on_greatest_channel(function, nits, peak)) * full_scale(dtype), 1, peak)


def test_hdr10_rolls_off_to_the_peak_of_hlg():
    nits = grays(np.geomspace(1, 4000, 64))
    got = light.from_hlg(convert(light.to_pq(nits), HDR10, HLG, peak=4000))
    assert got == pytest.approx(light.bt2390(nits, 4000, 1000), rel=1e-4)


def hue_of(nits):
    _, ct, cp = np.moveaxis(colour.RGB_to_ICtCp(nits), -1, 0)
    return np.arctan2(cp, ct)


def full_colors(count, saturation=1):
    return np.array([colorsys.hsv_to_rgb(turn / count, saturation, 1) for turn in range(count)])


@pytest.mark.parametrize(("hues", "peak"), [(120, 1000), (6, 4000)])
def test_saturated_ramps_rise_and_keep_their_hue(hues, peak):
    nits = full_colors(hues)[:, None] * np.geomspace(1, peak, 200)[:, None]
    got = tone_map(nits)
    shown = WHITE * (got / 255) ** 2.4 @ BT709_TO_BT2020.T
    assert np.diff(shown @ light.BT2020_LUMINANCE).min() > -0.05
    assert np.degrees(np.abs(np.angle(np.exp(1j * (hue_of(shown) - hue_of(nits)))))).max() < 5


def test_colors_beyond_the_gamut_stay_apart_and_keep_their_luminance():
    nits = 30 * np.stack([full_colors(24, saturation) for saturation in np.linspace(0.5, 1, 101)], 1)
    shown = WHITE * (tone_map(nits) / 255) ** 2.4
    least = shown.min(2) / shown.max(2)
    assert (np.diff(least) < 0).all()
    assert least[:, -1].max() < 1e-4
    assert shown @ BT709_TO_BT2020.T @ light.BT2020_LUMINANCE == pytest.approx(nits @ light.BT2020_LUMINANCE, rel=1e-3)


def test_sdr_comes_back_from_hdr_with_its_purest_colors(rng):
    picture = rng.integers(0, 6, (32, 48, 3)) * 51
    for tags in (HDR10, HLG):
        back = convert(convert(picture / 255, SDR, tags), tags, SDR, np.uint8)
        assert np.abs(back - picture)[picture > 0].max() == 0
        assert back[picture == 0].max() <= 3  # a hundred-thousandth of the light in the other channels


def scene_with(highlight, share=0.1, level=120, size=(180, 320)):
    nits = np.full(size, float(level))
    nits[: round(size[0] * share)] = highlight
    return grays(nits)


def levels_for(nits, peak):
    return 255 * light.to_sdr(light.bt2390(nits, peak))


@pytest.mark.parametrize("peak", [1000, 150, 204, 333, 10000])
def test_the_peak_is_measured(peak):
    assert tone_map(scene_with(peak)) == pytest.approx(levels_for(scene_with(peak), peak), abs=0.1)


@pytest.mark.parametrize(("size", "strays"), [((360, 640), 60), ((24, 32), 4)])
def test_stray_highlights_are_ignored(rng, size, strays):
    nits = scene_with(400, size=size)
    nits.reshape(-1, 3)[rng.choice(size[0] * size[1], strays)] = 10000
    assert tone_map(nits) == pytest.approx(levels_for(nits, 400), abs=0.1)


@pytest.fixture
def scene():
    made = climg.scene_new(device())
    yield made
    climg.scene_free(made)


def test_a_flickering_highlight_does_not_pump_the_rest(scene):
    levels = [tone_map(scene_with((400, 4000)[i % 2]), scene=scene)[-1, 0, 0] for i in range(60)]
    assert np.abs(np.diff(levels)).max() < 3
    assert np.ptp(levels[-10:]) < 1


def test_the_peak_settles_where_the_picture_stays(scene):
    levels = [tone_map(scene_with(2000 if i else 300), scene=scene)[-1, 0, 0] for i in range(60)]
    assert (np.diff(levels) <= 0).all()
    assert levels[-1] == pytest.approx(levels_for(120, 2000), abs=0.3)


@pytest.mark.parametrize("bars", [0, 110])
def test_a_cut_is_followed_at_once(scene, bars):
    for highlight, level in [(4000, 120), (150, 10), (2000, 60)]:
        nits = scene_with(highlight, level=level)
        nits[:, :bars] = nits[:, nits.shape[1] - bars :] = 0
        assert tone_map(nits, scene=scene) == pytest.approx(levels_for(nits, highlight), abs=0.1)


def test_p010_becomes_nv12(rng):
    """Chroma is flat, so that the result does not depend on how it is resampled."""
    luma = np.repeat(np.repeat(rng.integers(200, 900, (9, 17)), 2, 0), 2, 1)
    for u, v in [(512, 512), (500, 520), (525, 505)]:
        planes = [np.uint16(luma) << 6, np.full((9, 17, 2), (u << 6, v << 6), np.uint16)]
        source = tagged("NV12", [Image(plane, rng, "10U_HIGH") for plane in planes], HDR10, matrix="bt2020")
        results = [Image.blank(np.atleast_3d(plane).shape, np.uint8, rng) for plane in planes]
        tone = climg.struct("ClimgToneMapping", peak=2000)
        climg.convert_color(source, frame("NV12", results, matrix="bt709"), dither=True, tone=tone)

        codes = np.dstack(np.broadcast_arrays(luma, u, v))
        signal = colour.YCbCr_to_RGB(codes, colour.WEIGHTS_YCBCR["ITU-R BT.2020"], 10, True, True)
        nits = light.on_greatest_channel(light.bt2390, in_primaries(light.from_pq(signal), "bt2020", "bt709"), 2000)
        want = 255 * colour.RGB_to_YCbCr(light.to_sdr(nits))
        assert np.abs(results[0].read() - want[..., :1]).max() < 1.05
        assert np.abs(results[1].read() - want[::2, ::2, 1:]).max() < 1.05


def test_premultiplied_colors_convert_as_straight_ones_and_hidden_ones_are_not_measured(rng):
    alpha = rng.integers(0, 5, (16, 32, 1)) / 4
    straight = np.where(alpha > 0, light.to_pq(grays(rng.uniform(1, 200, (16, 32)))), 1)
    for mode, weight in [("straight", 1), ("premultiplied", alpha)]:
        source, result = Image(np.float32(np.dstack([straight * weight, alpha]))), Image.blank((16, 32, 4), np.float32)
        climg.convert_color(tagged("RGBA", [source], HDR10, alpha=mode), frame("RGBA", [result], alpha=mode))
        assert result.read() == pytest.approx(
            np.dstack([light.to_sdr(light.from_pq(straight)) * weight, alpha]), abs=1e-4
        )


def narrow(samples, **params):
    result = Image.blank(samples.shape, np.uint8)
    climg.convert_color(frame("RGBA", [Image(np.uint16(samples))]), frame("RGBA", [result]), **params)
    return result.read()


def test_dither_keeps_the_mean_of_every_patch(rng):
    patches = rng.integers(0, 65536, (4, 8, 1))
    samples = np.tile(np.repeat(np.repeat(patches, 16, 0), 16, 1), 4)
    got = narrow(samples, dither=True)
    assert np.abs(got - samples / 257).max() < 1
    assert np.abs(got[..., 0].reshape(4, 16, 8, 16).mean((1, 3)) - patches[..., 0] / 257).max() < 0.04
    assert (got[..., :3] == got[..., :1]).all(), "gray stays gray"
    assert (got[..., 3] == np.rint(samples[..., 3] / 257)).all(), "alpha is only rounded"
    assert (got == narrow(samples, dither=True)).all()


def test_dither_leaves_whole_levels_alone_and_is_off_unless_asked_for(rng):
    levels = rng.integers(0, 256, (64, 128, 4))
    assert (narrow(levels * 257, dither=True) == levels).all()
    assert (narrow(np.minimum(levels * 257 + 100, 65535)) == levels).all()


@pytest.mark.parametrize(
    ("tone", "name"), [({"peak": -1}, "peak"), ({"peak": np.nan}, "peak"), ({"curve": 3}, "curve")]
)
def test_a_bad_tone_mapping_is_refused_by_name(tone, name):
    with pytest.raises(Error, match=name):
        convert(grays([0.5]), HDR10, SDR, **tone)
