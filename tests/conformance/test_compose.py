"""climg_compose() against a float64 model that draws every layer whole, one after the other."""

import ctypes as ct
from dataclasses import dataclass, field

import numpy as np
import pytest
from checks import assert_near
from support.binding import Error, climg, device
from support.images import Image, frame
from test_color import LUMA, YUV, Format

WITH_ALPHA = {"A420": (["Y", "U", "V", "A"], (2, 2)), "AYUV": (["AYUV"], (1, 1)), "GBR": (["G", "B", "R"], (1, 1))}


@dataclass
class Form(Format):
    premultiplied: bool = False

    def __post_init__(self):
        super().__post_init__()
        self.planes, self.step = WITH_ALPHA.get(self.layout, (self.planes, self.step))
        self.names = "".join(self.planes)
        self.range = "limited" if self.range == "usual" and "U" in self.names else self.range
        self.full = 2**self.bits - 1

    def upload(self, components, rng):
        result = super().upload(components, rng)
        result.alpha = self.premultiplied
        return result

    def noise(self, rng, size):
        values = super().noise(rng, size)
        if "A" in values:
            values["A"] = np.clip(values["A"] * 2 - self.full // 2, 0, self.full)
        for c in "RGB" if self.premultiplied else "":
            values[c] = values[c] * values["A"] // self.full
        return values


@dataclass
class Layer:
    form: Form
    values: dict
    box: tuple
    alpha: float = 1
    blend: str = "over"
    window: tuple = field(default=(0, 0, 0, 0))

    def struct(self, uploaded):
        names = ("source_x", "source_y", "source_width", "source_height")
        fields = {"box": list(self.box), "alpha": self.alpha, "blend": self.blend}
        return climg.struct("ClimgLayer", frame=uploaded, **fields, **dict(zip(names, self.window, strict=True)))


def compose(rng, layers, form, before, **params):
    frames = [layer.form.upload(layer.values, rng) for layer in layers]
    target = form.upload(before, rng)
    climg.compose([layer.struct(f) for layer, f in zip(layers, frames, strict=True)], len(layers), target, **params)
    return form.download(target)


def axis_weights(count, inputs, corner, side, start, length, old, new):
    """From the `inputs` samples of a layer's plane on the grid `old`, to `count` of the canvas's on `new`."""
    scale = length / side
    pixels = start + (np.arange(count)[:, None] * new[0] + new[1] + 0.5 - corner) * scale - 0.5
    centres, step = (pixels - old[1]) / old[0], scale * new[0] / old[0]
    stretch, share = max(step, 1), np.clip((scale - 1.5) * 2, 0, 1)
    radius = max(scale if new[1] else step, 1) if new[0] > old[0] else 1
    taps = np.floor(centres) + np.arange(-int(2 * stretch) - 1, int(2 * stretch) + 3)
    d = abs(taps - centres) / stretch
    cubic = np.where(d < 1, 1.5 * d**3 - 2.5 * d**2 + 1, np.where(d < 2, -0.5 * d**3 + 2.5 * d**2 - 4 * d + 2, 0))
    weights = share * cubic / stretch + (1 - share) * np.maximum(1 - abs(taps - centres) / radius, 0) / radius
    matrix = np.zeros((count, inputs))
    np.add.at(matrix, (np.arange(count)[:, None], taps.clip(0, inputs - 1).astype(int)), weights)
    return matrix / matrix.sum(1, keepdims=True)


def scaled(layer, grid, shape):
    """The layer's straight components on a grid of the canvas, from 0 to 1."""
    form, size = layer.form, layer.values[layer.form.names[0]].shape[::-1]

    def resample(values, name):
        across, down = (
            axis_weights(
                shape[1 - i],
                values.shape[1 - i],
                *layer.box[i::2],
                layer.window[i],
                layer.window[i + 2] or size[i],
                *grids,
            )
            for i, grids in enumerate(zip(form.grid(name), grid, strict=True))
        )
        return down @ values @ across.T

    own = layer.values["A"] / form.full if "A" in form.names else None
    alpha = np.ones(shape) if own is None else resample(own, "A")
    weight = 1 if own is None or form.premultiplied else own + 2**-16
    total = 1 if own is None else np.maximum(alpha, 1e-9) if form.premultiplied else np.maximum(alpha, 0) + 2**-16
    result = {"U": 0, "V": 0, "A": alpha.clip(0, 1) * layer.alpha}
    for name in set(form.names) - set("AX"):
        zero, span = form.levels(name)
        result[name] = (resample(layer.values[name] * weight, name) / total - zero) / span
    return result


def in_terms_of(form, name, color, source):
    v = dict(color)
    if "Y" in v:
        r, b = LUMA[source.matrix]
        v["R"], v["B"] = v["Y"] + (2 - 2 * r) * v["V"], v["Y"] + (2 - 2 * b) * v["U"]
        v["G"] = (v["Y"] - r * v["R"] - b * v["B"]) / (1 - r - b)
    r, b = LUMA[source.matrix if form.layout == "GRAY" and source.layout in YUV else form.matrix]
    y = r * v["R"] + (1 - r - b) * v["G"] + b * v["B"]
    zero, span = form.levels(name)
    v |= {"Y": y, "U": (v["B"] - y) / (2 - 2 * b), "V": (v["R"] - y) / (2 - 2 * r)}
    return np.clip(zero + span * v[name], 0, form.full)


def coverage(box, grid, size):
    shares = []
    for (step, _), side, start, length in zip(grid, size, box[:2], box[2:], strict=True):
        pixels = np.minimum(np.arange(-(-side // step) * step), side - 1)
        shares.append(((pixels >= start) & (pixels < start + length)).reshape(-1, step).mean(1))
    return np.outer(shares[1], shares[0])


def draw(layer, form, canvas):
    """On straight colours."""
    size, result = canvas[form.names[0]].shape[::-1], dict(canvas)
    for name in set(form.names) - {"X"}:
        grid, old = form.grid(name), canvas[name]
        color, covered = scaled(layer, grid, old.shape), coverage(layer.box, grid, size)
        added = color["A"] * covered
        hidden = share = covered if layer.blend == "source" else added
        if "A" in form.names:
            under = canvas["A"][:: grid[1][0], :: grid[0][0]] / form.full
            kept = under * (1 - hidden)
            share = np.where(kept > 0, added / np.maximum(added + kept, 1e-12), hidden > 0)
        if name == "A":
            result[name] = np.minimum(added + (under if layer.blend == "add" else kept), 1) * form.full
        else:
            result[name] = old + (in_terms_of(form, name, color, layer.form) - old) * share
    return result


def assert_drawn(rng, layers, form, size, tolerance=1):
    before = want = form.noise(rng, size)
    got = compose(rng, layers, form, before, background="kept")
    for layer in layers:
        want = {name: np.floor(values + 0.5) for name, values in draw(layer, form, want).items()}
    for name in set(form.names) - {"X"}:
        # Where hardly anything shows, a colour is a ratio of rounding errors.
        step = form.grid(name)
        shows = want["A"][:: step[1][0], :: step[0][0]] > 0 if "A" in form.names and name != "A" else True
        assert_near(got[name] * shows, want[name] * shows, tolerance, name, [(x.box, x.window) for x in layers])


def random_layer(rng, form, size, **fields):
    own = rng.integers(1, 90, 2).tolist()
    sides = own if rng.random() < 0.3 else rng.integers(1, 120, 2).tolist()
    corner = [int(rng.integers(-side // 2, room)) for side, room in zip(sides, size, strict=True)]
    window = (0, 0, 0, 0)
    if rng.random() < 0.3:
        start = rng.random(2) * own / 2
        window = (*start, *(own - start) * rng.uniform(0.3, 1, 2))
    return Layer(form, form.noise(rng, own), (*corner, *sides), window=window, **fields)


NV12, RGBA = Form("NV12"), Form("RGBA")
PAIRS = [
    (NV12, NV12),
    (RGBA, NV12),
    (RGBA, RGBA),
    (Form("I420", matrix="bt709", site="center"), Form("RGB")),
    (Form("YUY2", matrix="bt709"), Form("I420", range="full", site="center")),
    (Form("NV12", "10U_HIGH", "bt2020", site="top-left"), Form("UYVY")),
    (Form("BGRX"), Form("NV12", "10U_HIGH")),
    (Form("GRAY"), Form("GBR")),
    (Form("BGRA", premultiplied=True), Form("A420")),
    (Form("AYUV"), Form("GRAY", "16U")),
]


@pytest.mark.parametrize(("source", "target"), PAIRS, ids=lambda form: form.layout + form.depth)
def test_a_layer_is_scaled_converted_and_blended_anywhere(rng, source, target):
    for _ in range(25):
        size = rng.integers(1, 100, 2).tolist()
        fields = {"alpha": float(rng.choice([1, 1, 0.6])), "blend": str(rng.choice(["over", "over", "source", "add"]))}
        # The weights have a float's precision, which shows in 16 bits where alpha is small.
        assert_drawn(rng, [random_layer(rng, source, size, **fields)], target, size, 1 if target.bits < 16 else 4)


@pytest.mark.parametrize(
    ("own", "box"),
    [
        ((1200, 70), (3, 1, 600, 35)),
        ((2500, 300), (0, 0, 3, 2)),
        ((3000, 40), (5, 3, 50, 37)),
        ((2, 2), (-5000, -7, 100000, 60)),
        ((640, 40), (-2, 2, 640, 40)),
    ],
)
def test_any_scale_works_across_tiles(rng, own, box):
    for form in (NV12, RGBA):
        assert_drawn(rng, [Layer(form, form.noise(rng, own), box)], NV12, (610, 41))


def test_many_layers_keep_their_order(rng):
    for _ in range(6):
        layers = [
            random_layer(rng, (NV12, RGBA)[rng.integers(2)], (300, 200), alpha=float(rng.choice([1, 0.5])))
            for _ in range(30)
        ]
        for layer in layers:
            layer.box = tuple(side + side % 2 for side in layer.box)
        assert_drawn(rng, layers, NV12, (300, 200), 2)


def flat(form, size, *values):
    return {c: np.full(form.shape(c, size), value) for c, value in zip(form.names, values, strict=True)}


def test_nothing_of_the_old_frame_survives(rng):
    for _ in range(40):
        size = rng.integers(1, 24, 2).tolist()
        layers = [random_layer(rng, NV12, size) for _ in range(rng.integers(6))]
        for layer in layers:
            layer.box = (*rng.integers(-2, 14, 2).tolist(), *rng.integers(1, 20, 2).tolist())
        first, second = (compose(rng, layers, NV12, flat(NV12, size, *[level] * 3)) for level in (0, 255))
        assert all((first[c] == second[c]).all() for c in "YUV"), [layer.box for layer in layers]


def test_no_background_shows_in_a_seam_at_an_odd_place(rng):
    colors = [(50, 200, 220), (90, 240, 200)]
    layers = [Layer(NV12, flat(NV12, (6, 6), *color), (5 * i, 0, 5, 4)) for i, color in enumerate(colors)]
    got = compose(rng, layers, NV12, NV12.noise(rng, (12, 4)))
    assert got["Y"][0].tolist() == [50] * 5 + [90] * 5 + [16] * 2
    assert got["U"][1].tolist() == [200, 200, 220, 240, 240, 128]


def test_backgrounds(rng):
    size = (37, 21)
    y, x = np.mgrid[:21, :37]
    checker = compose(rng, [], NV12, NV12.noise(rng, size), background="checker")
    assert (checker["Y"] == 80 + 80 * ((x // 8 + y // 8) % 2)).all() and (checker["U"] == 128).all()
    clear = compose(rng, [], RGBA, RGBA.noise(rng, size), color=0x40FF8000)
    assert [np.unique(clear[c]).tolist() for c in "RGBA"] == [[255], [128], [0], [64]]


def test_a_premultiplied_canvas_takes_the_textbook_sum(rng):
    form = Form("RGBA", premultiplied=True)
    top, under = form.noise(rng, (40, 9)), form.noise(rng, (40, 9))
    got = compose(rng, [Layer(form, top, (0, 0, 40, 9))], form, under, background="kept")
    for c in "RGBA":
        assert_near(got[c], top[c] + under[c] * (1 - top["A"] / 255), 1)


def test_a_plane_of_alpha_weights_its_colours(rng):
    form = Form("A420")
    values = flat(form, (16, 16), 200, 90, 160, 255)
    values["Y"][:, ::2] = values["A"][:, ::2] = 0
    got = compose(rng, [Layer(form, values, (0, 0, 4, 4), blend="source")], NV12, NV12.noise(rng, (4, 4)))
    assert [np.unique(got[c]).tolist() for c in "YUV"] == [[200], [90], [160]]


def shown(layers, width, height):
    shows = (ct.c_bool * len(layers))()
    climg.find_shown_layers(layers, len(layers), width, height, shows)
    return list(shows)


def test_layers_show_unless_others_cover_them_between_them(rng):
    for _ in range(200):
        top, layers = np.full((12, 12), -1), []
        seen = np.zeros((9, 12, 12), bool)
        for i in range(9):
            x, y, width, height = *rng.integers(-3, 10, 2).tolist(), *rng.integers(0, 14, 2).tolist()
            layout, alpha = str(rng.choice(["NV12", "NV12", "RGBA"])), float(rng.choice([0, 0.5, 1, 1, 1]))
            layers.append(climg.struct("ClimgLayer", frame=frame(layout, []), box=[x, y, width, height], alpha=alpha))
            area = np.s_[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
            seen[i][area] = alpha > 0
            if alpha == 1 and layout == "NV12":
                top[area] = i
        assert shown(layers, 12, 12) == [bool((seen[i] & (top <= i)).any()) for i in range(9)]


def test_a_covered_layer_needs_no_pixels(rng):
    cover, target = NV12.upload(flat(NV12, (4, 4), 7, 8, 9), rng), NV12.upload(NV12.noise(rng, (8, 8)), rng)
    layers = [climg.struct("ClimgLayer", frame=f, box=[0, 0, 8, 8], alpha=1) for f in (frame("RGB", []), cover)]
    climg.compose(layers, 2, target)
    assert (NV12.download(target)["Y"] == 7).all()
    with pytest.raises(Error, match=r"Layer 1: .*frame"):
        climg.compose(layers[::-1], 2, target)


def test_no_place_size_or_count_needs_a_kernel_that_was_not_built(rng):
    form = Form("NV21")
    frames = [climg.struct("ClimgFrame") for _ in range(2)]
    for each, size in zip(frames, [(200, 120), (96, 64)], strict=True):
        climg.frame_alloc(each, device(), "NV21", *size, "8U")
    climg.compose_build(device(), *frames)
    builds = climg.device_counter(device(), "kernel-builds")
    for count in range(20):
        layers = [random_layer(rng, form, (96, 64), alpha=float(rng.choice([1, 1e-12]))) for _ in range(count)]
        structs = [layer.struct(frames[0]) for layer in [*layers, Layer(form, {}, (8, 8, 200, 120))]]
        climg.compose(structs, count + count % 2, frames[1], background=count % 3)
    assert climg.device_counter(device(), "kernel-builds") == builds
    for each in frames:
        climg.frame_clear(each)


@pytest.mark.parametrize(
    ("fields", "message"),
    [({"alpha": 1.5}, "alpha"), ({"blend": 7}, "blend"), ({"source_x": np.nan}, "source_x"), ({}, "overlap")],
)
def test_a_bad_layer_is_refused_by_name(rng, fields, message):
    target = NV12.upload(NV12.noise(rng, (8, 8)), rng)
    with pytest.raises(Error, match=message):
        climg.compose([climg.struct("ClimgLayer", frame=target, box=[0, 0, 4, 4], **{"alpha": 1} | fields)], 1, target)


def box_model(form, canvas, box, color, label, line_width):
    height, width = canvas[form.names[0]].shape
    y, x = np.mgrid[: height + 1, : width + 1]
    left, top, right, bottom = box[0], box[1], box[0] + box[2], box[1] + box[3]
    outline = (x >= left) & (x < right) & (y >= top) & (y < bottom)
    if not outline[:height, :width].any():
        return canvas
    covered = outline & (
        np.minimum(np.minimum(x - left, right - 1 - x), np.minimum(y - top, bottom - 1 - y)) < line_width
    )
    ink = np.zeros(covered.shape)
    row = max(top, 0) - (label.shape[0] if top >= label.shape[0] else 0)
    plate = np.s_[row : row + label.shape[0], min(max(left, 0), width - label.shape[1]) :]
    covered[plate][:, : label.shape[1]] = True
    ink[plate][:, : label.shape[1]] = label[: len(ink[plate])] / 255
    alpha, *rgb = (color >> shift & 255 for shift in (24, 16, 8, 0))
    letters = float(np.dot(rgb, [0.299, 0.587, 0.114]) < 128)
    result = {}
    for name, old in canvas.items():
        (across, _), (down, _) = form.grid(name)
        shares, inks = (
            v[:height, :width].reshape(-1, down, width // across, across).mean((1, 3)) for v in (covered, ink)
        )
        inks = inks / np.maximum(shares, 1e-9)
        own = {c: value / 255 + (letters - value / 255) * inks for c, value in zip("RGB", rgb, strict=True)}
        share = shares * (alpha / 255 + (1 - alpha / 255) * inks)
        result[name] = np.floor(old + (in_terms_of(form, name, own, Form("RGB")) - old) * share + 0.5)
    return result


@pytest.mark.parametrize("form", [NV12, Form("BGR"), Form("YUY2")], ids=lambda form: form.layout)
def test_boxes_and_labels_are_drawn_in_order(rng, form):
    size, labels = (200, 90), rng.integers(0, 256, (30, 60), np.uint8)
    for count, line_width in [(1, 1), (7, 3), (300, 2), (3, 500), (3, 0)]:
        want = form.noise(rng, size)
        target, boxes = form.upload(want, rng), []
        for _ in range(count):
            box = [*rng.integers(-30, 150, 2).tolist(), *rng.integers(0, 90, 2).tolist()]
            x, y, width, height = *rng.integers(0, 15, 2).tolist(), *rng.integers(0, 15, 2).tolist()
            color = int(rng.integers(2**24)) | int(rng.choice([255, 120])) << 24
            boxes.append(climg.struct("ClimgLabeledBox", box=box, color=color, label=[x, y, width, height]))
            want = box_model(form, want, box, color, labels[y : y + height, x : x + width], line_width)
        climg.draw_boxes(target, boxes, count, line_width, Image(labels, rng))
        for name, got in form.download(target).items():
            assert_near(got, want[name], 2, name, count)


def test_a_label_outside_its_image_is_refused(rng):
    target, box = NV12.upload(NV12.noise(rng, (8, 8)), rng), climg.struct("ClimgLabeledBox", label=[2, 0, 3, 3])
    for labels in (None, Image(np.zeros((4, 4), np.uint8))):
        with pytest.raises(Error, match="label of box 0"):
            climg.draw_boxes(target, [box], 1, 1, labels)
