import numpy as np
import pytest
from checks import assert_near, resampling_tolerance, sizes
from support import float64
from support.binding import Error, climg, device
from support.images import Image, frame, full_scale, noise

HEAD = "float4 process(int2 position, climg_frame input, const float *params)"
# Turns the channels round, so that no mistake in their order cancels out.
MIX = HEAD + "{ return climg_read(input, position).yzwx * params[0] + params[31]; }"
SHIFT = HEAD + "{ return climg_read(input, position + (int2)(params[0], params[1])); }"
ZOOM = HEAD + "{ return climg_sample(input, convert_float2(position) * params[0] + params[1]); }"


def run(rng, source, pixels, layout=None, size=None, **params):
    layout = layout or ("GRAY" if pixels.shape[2] == 1 else "RGBA")
    width, height = size or pixels.shape[1::-1]
    result = Image.blank((height, width, pixels.shape[2]), pixels.dtype, rng)
    program = climg.program_new(source, "mine.cl")
    try:
        climg.run_program(frame(layout, [Image(pixels, rng)]), frame(layout, [result]), program, **params)
    finally:
        climg.program_free(program)
    return result.read()


@pytest.mark.parametrize(
    ("layout", "type_name"),
    [("RGBA", "8UC4"), ("XBGR", "8UC4"), ("BGR", "8UC3"), ("ARGB", "16UC4"), ("GRAY", "8UC1"), ("GRAY", "16UC1")],
)
def test_programs_see_rgba(rng, layout, type_name):
    for size in sizes(rng, 2):
        pixels = noise(rng, *size, type_name)
        names = "Y" if layout == "GRAY" else layout
        given = dict(zip(names, np.moveaxis(pixels / full_scale(pixels.dtype), -1, 0), strict=True))
        made = {
            new: given.get(old, given.get("Y", 1) if old != "A" else 1) * 1.5 - 0.6
            for new, old in zip("RGBA", "GBAR", strict=True)
        }
        made |= {"Y": 0.299 * made["R"] + 0.587 * made["G"] + 0.114 * made["B"], "X": 1}
        want = np.dstack([np.broadcast_to(made[name], size[::-1]) for name in names]) * full_scale(pixels.dtype)
        assert_near(run(rng, MIX, pixels, layout, values=[1.5, *[0] * 30, -0.6]), want, 1)


@pytest.mark.parametrize("border", float64.BORDERS)
def test_reading_is_exact_and_follows_the_border(rng, border):
    for width, height in sizes(rng, 2):
        pixels, shift = noise(rng, width, height, "8UC4"), rng.integers(-9, 10, 2).tolist()
        x, y = np.meshgrid(np.arange(width) + shift[0], np.arange(height) + shift[1])
        got = run(rng, SHIFT, pixels, values=shift, border=border, border_color=0x04010203)
        assert_near(got, float64.read(pixels, x, y, border, [1, 2, 3, 4]), 0)


@pytest.mark.parametrize(
    ("how", "border", "type_name"),
    [
        ("nearest", "wrap", "8UC4"),
        ("linear", "replicate", "8UC4"),
        ("linear", "constant", "8UC4"),
        ("cubic", "reflect-101", "16UC4"),
        ("nearest", "replicate", "8UC1"),
        ("linear", "replicate", "8UC1"),
        ("linear", "reflect", "8UC1"),
        ("cubic", "replicate", "16UC1"),
    ],
)
def test_sampling_has_centres_on_integers(rng, how, border, type_name):
    x, y = np.meshgrid(np.arange(90) * 0.375 - 2.5, np.arange(70) * 0.375 - 2.5)
    for size in [(1, 1), *rng.integers(2, 30, (3, 2))]:
        pixels = noise(rng, *size, type_name)
        got = run(
            rng, ZOOM, pixels, size=(90, 70), values=[0.375, -2.5], interpolation=how, border=border, border_color=0
        )
        assert_near(got, float64.sample(pixels, x, y, how, border), resampling_tolerance(pixels.dtype))


@pytest.mark.parametrize("position", [np.nan, np.inf, -1e9])
def test_positions_that_are_nowhere_give_the_border_color(rng, position):
    got = run(rng, ZOOM, noise(rng, 5, 5, "8UC4"), values=[0, position], border_color=0x04010203)
    assert (got == [1, 2, 3, 4]).all()
    assert (run(rng, ZOOM, noise(rng, 5, 5, "8UC1"), values=[0, position], border_color=0xFF505050) == 0x50).all()


def test_values_build_nothing(rng):
    pixels = noise(rng, 8, 8, "8UC4")
    run(None, MIX, pixels)
    builds = climg.device_counter(device(), "kernel-builds")
    assert (run(None, MIX, pixels, values=[*[0] * 31, 0.2]) == 51).all()
    assert climg.device_counter(device(), "kernel-builds") == builds


def test_ordinary_names_are_the_programs_own(rng):
    names = """\ufeff#define x 1\r
        enum { GPU, LANES, INTERPOLATION, TILE_WIDTH, LINEAR };\r
        typedef float image;\r
        image saturate(image sample) { return sample * x; }\r
        static """
    source = names + HEAD + "{ return saturate(input.width + input.height + LINEAR) / 255; } // no line end"
    assert (run(rng, source, noise(rng, 5, 3, "8UC4")) == 12).all()


@pytest.mark.parametrize(
    ("source", "log"),
    [
        (f"\n{HEAD} {{\n return typo;\n}}", r"mine.cl did not compile: .*mine.cl:3:.*typo"),
        ("float4 proces(int2 position) { return 0; }", r"mine.cl did not compile: .*process"),
        ("float4 process(int2 position) { return 0; }", r"mine.cl did not compile: .*process"),
    ],
    ids=["typo", "missing", "signature"],
)
def test_a_failed_build_gives_the_log_on_its_first_line(rng, source, log):
    with pytest.raises(Error, match=log):
        run(rng, source, noise(rng, 2, 2, "8UC4"))


def test_other_frames_are_refused(rng):
    with pytest.raises(Error, match="must both be 8U"):
        run(rng, MIX, noise(rng, 2, 2, "32FC4"))
