import cv2
import numpy as np
import PIL.Image
import pytest
from support import float64
from support.binding import Error, climg
from support.images import Image
from test_color import Format, expected

DTYPES = {"float32": np.float32, "float16": np.float16, "uint8": np.uint8}
FILTERS = {"linear": PIL.Image.BILINEAR, "cubic": PIL.Image.BICUBIC, "lanczos": PIL.Image.LANCZOS}


def run(rng, size, slots, call, type="float32", layout="nchw", **params):
    """What `call` writes, as (slots, rows, columns, channels)."""
    dtype, (width, height) = np.dtype(DTYPES[type]), size
    channels = 1 if params.get("channel_order") == "gray" else 3
    lead = dtype.itemsize * int(rng.choice([0, 0, 1, 16]))
    storage = Image.blank((1, lead + slots * channels * width * height * dtype.itemsize + 64, 1), np.uint8)
    tensor = climg.struct(
        "ClimgTensor", buffer=storage.buffer, offset=lead, width=width, height=height, type=type, layout=layout
    )
    call(tensor, params)
    data = storage.read().ravel()
    assert (data[:lead] == 77).all() and (data[-64:] == 77).all(), "bytes outside the tensor were written"
    values = data[lead:-64].copy().view(dtype)
    if layout == "nchw":
        return values.reshape(slots, channels, height, width).transpose(0, 2, 3, 1)
    return values.reshape(slots, height, width, channels)


def make_tensor(rng, source, size, *form, **params):
    mapping = climg.struct("ClimgTensorMapping")
    (got,) = run(rng, size, 1, lambda tensor, p: climg.make_tensor(source, tensor, mapping, **p), *form, **params)
    return got, mapping


def make_batch(rng, source, regions, size, slots, *form, **params):
    """The batch, and each region's mapping as (scale, offset)."""
    boxes, mappings = np.array(regions, np.int32).reshape(-1, 4), np.zeros((len(regions), 2, 2))

    def call(tensor, p):
        climg.make_tensor_batch(source, boxes.ctypes, len(boxes), tensor, slots, mappings.ctypes, **p)

    return run(rng, size, slots, call, *form, **params), mappings


def converted(components, source):
    size = next(iter(components.values())).shape[::-1]
    return np.dstack([expected(components, source, Format("RGB"), c, size, "linear") for c in "RGB"]) / 255


def resized(rgb, size, interpolation):
    x, y = (((2 * np.arange(new) + 1) * old - new) / (2 * new) for old, new in zip(rgb.shape[1::-1], size, strict=True))
    return np.clip(float64.sample(rgb, *np.meshgrid(x, y), interpolation, "replicate"), 0, 1)


def by_pillow(rgb, size, interpolation, box=None):
    """In Pillow's float mode, which rounds nothing between its two passes."""
    planes = [PIL.Image.fromarray(plane).resize(size, FILTERS[interpolation], box) for plane in np.float32(rgb.T).mT]
    return np.clip(np.dstack(planes), 0, 1)


def random_regions(rng, frame_size, count):
    corners = rng.integers(0, frame_size, (count, 2))
    return np.hstack([corners, rng.integers(0, frame_size - corners) + 1]).tolist()


CASES = [
    (Format("NV12", matrix="bt709"), "linear", "float32", "nchw"),
    (Format("NV12"), "nearest", "uint8", "nhwc"),
    (Format("NV21", range="full", site="center"), "linear", "float16", "nchw"),
    (Format("I420", site="center"), "cubic", "float32", "nhwc"),
    (Format("YV12", site="top-left"), "cubic", "uint8", "nchw"),
    (Format("NV12", "10U_HIGH", "bt2020", site="top-left"), "linear", "float16", "nhwc"),
    (Format("I420", "10U", site="center"), "nearest", "float32", "nchw"),
    (Format("Y42B"), "linear", "float32", "nchw"),
    (Format("Y444"), "linear", "float32", "nchw"),
    (Format("UYVY"), "linear", "float32", "nchw"),
    (Format("BGR"), "cubic", "float32", "nchw"),
    (Format("XBGR", range="limited"), "linear", "uint8", "nhwc"),
    (Format("RGBA", "16U"), "linear", "float32", "nchw"),
    (Format("GRAY", range="limited"), "linear", "float32", "nchw"),
]


@pytest.mark.parametrize(("source", "how", "type", "layout"), CASES, ids=lambda value: getattr(value, "layout", value))
def test_tensor_is_conversion_then_resizing(rng, source, how, type, layout):
    pairs = [((1, 1), (3, 2)), ((2, 3), (7, 9)), ((5, 3), (1, 1)), ((64, 32), (32, 16)), ((2100, 40), (1100, 19))]
    for frame_size, size in [*pairs, *rng.integers(1, 100, (3, 2, 2)).tolist()]:
        components = source.noise(rng, frame_size)
        order = str(rng.choice(["rgb", "bgr"]))
        mean, std = rng.uniform(-0.2, 0.6, 3), rng.uniform(0.2, 1, 3)
        params = {"interpolation": how, "channel_order": order, "mean": list(mean), "std": list(std)}
        got, _ = make_tensor(rng, source.upload(components, rng), size, type, layout, add_borders=False, **params)
        rgb = resized(converted(components, source), size, how)
        want = (rgb[..., :: 1 if order == "rgb" else -1] - mean) / std
        if type == "uint8":
            want = np.clip(255 * want, 0, 255)
        tolerance = {"uint8": 0.51, "float16": 2.1e-3, "float32": 1e-4}[type]
        assert np.abs(got - want).max() <= tolerance, (frame_size, size)


def test_tensor_matches_opencvs_blob(rng):
    source = Format("BGR")
    components = source.noise(rng, (97, 61))
    got, _ = make_tensor(rng, source.upload(components, rng), (40, 48), add_borders=False, interpolation="linear")
    picture = np.dstack([components[c] for c in "BGR"]).astype(np.uint8)
    want = np.dstack(cv2.dnn.blobFromImage(picture, 1 / 255, (40, 48), swapRB=True)[0])
    assert np.abs(got - want).max() <= 1 / 255


@pytest.mark.parametrize(
    ("frame_size", "aspect", "size", "box"),
    [
        ((64, 36), 1, (48, 48), (0, 10, 48, 27)),
        ((20, 60), 1, (75, 30), (32, 0, 10, 30)),
        ((30, 30), 2, (40, 40), (0, 10, 40, 20)),
        ((900, 1), 1, (9, 9), (0, 4, 9, 1)),
    ],
)
def test_bars_keep_the_shape_and_the_mapping_undoes_them(rng, frame_size, aspect, size, box):
    source, (x, y, width, height) = CASES[0][0], box
    components = source.noise(rng, frame_size)
    params = {"border_color": 0xFF3366FF, "channel_order": "bgr", "mean": [0.5, 0, 0], "std": [1, 1, 2]}
    got, mapping = make_tensor(rng, source.upload(components, rng), size, pixel_aspect_ratio=aspect, **params)
    want = np.full(got.shape, [0.2, 0.4, 1.0])
    want[y : y + height, x : x + width] = resized(converted(components, source), (width, height), "linear")
    assert np.abs(got - (want[..., ::-1] - params["mean"]) / params["std"]).max() < 1e-4
    corners = np.array([[x, y], [x + width, y + height]]) * mapping.scale + mapping.offset
    assert np.allclose(corners, [(0, 0), frame_size])


@pytest.mark.parametrize("std", [1e-5, 0.01, -1, 3e3, 1e7])
def test_halves_are_the_rounded_floats(rng, std):
    source = Format("GRAY", "16U")
    uploaded = source.upload(source.noise(rng, (200, 50)), rng)
    floats, halves = (make_tensor(rng, uploaded, (200, 50), type, std=[std] * 3)[0] for type in ("float32", "float16"))
    with np.errstate(over="ignore"):
        assert np.array_equal(halves, floats.astype(np.float16))


def test_bad_tensors_are_refused(rng):
    source = Format("RGB").upload(Format("RGB").noise(rng, (4, 4)), rng)
    storage = Image.blank((1, 191, 1), np.uint8)
    for word, fields, params in [
        ("outside its buffer", {}, {}),
        ("width", {"width": 0}, {}),
        ("multiples of 4", {"height": 1, "offset": 2}, {}),
        ("std", {"height": 1}, {"std": [1, 0, 1]}),
        ("mean", {"height": 1}, {"mean": [0, np.nan, 0]}),
        ("center-crop", {"height": 1}, {"center_crop": 1.5}),
        ("interpolation", {"height": 1}, {"interpolation": "auto"}),
    ]:
        tensor = climg.struct("ClimgTensor", **{"buffer": storage.buffer, "width": 4, "height": 4, **fields})
        with pytest.raises(Error, match=word):
            climg.make_tensor(source, tensor, None, **params)


def test_bad_batches_are_refused(rng):
    source = Format("RGB").upload(Format("RGB").noise(rng, (4, 4)), rng)
    storage = Image.blank((1, 96, 1), np.uint8)
    tensor = climg.struct("ClimgTensor", buffer=storage.buffer, width=2, height=2)
    for word, regions, slots in [
        ("outside its buffer", [[0, 0, 1, 1]], 3),
        ("batch-size", [[0, 0, 1, 1]], 0),
        ("number of regions", [[0, 0, 1, 1]] * 2, 1),
        ("region's width", [[0, 0, 0, 1]], 1),
        ("region's y", [[0, -(2**31), 1, 1]], 1),
    ]:
        with pytest.raises(Error, match=word):
            climg.make_tensor_batch(source, np.array(regions, np.int32).ctypes, len(regions), tensor, slots, None)


@pytest.mark.parametrize(
    ("source", "how", "type", "layout"),
    [
        (Format("NV12", matrix="bt709"), "linear", "float32", "nchw"),
        (Format("RGB"), "cubic", "uint8", "nhwc"),
        (Format("I420", "10U", site="center"), "lanczos", "float32", "nhwc"),
        (Format("YUY2"), "linear", "float16", "nchw"),
    ],
    ids=lambda value: getattr(value, "layout", value),
)
def test_antialiasing_is_pillows(rng, source, how, type, layout):
    pairs = [((1, 1), (3, 2)), ((5, 3), (1, 1)), ((700, 90), (2, 3)), ((601, 47), (70, 21)), ((20, 9), (75, 40))]
    for frame_size, size in [*pairs, *rng.integers(1, 100, (3, 2, 2)).tolist()]:
        components = source.noise(rng, frame_size)
        rgb, regions = converted(components, source), [[0, 0, *frame_size], *random_regions(rng, frame_size, 3)]
        params = {"interpolation": how, "antialias": True, "add_borders": False}
        batch, _ = make_batch(rng, source.upload(components, rng), regions, size, 5, type, layout, **params)
        unit, tolerance = {"uint8": (255, 0.51), "float16": (1, 3e-4), "float32": (1, 2e-5)}[type]
        for got, (x, y, width, height) in zip(batch, regions, strict=False):
            want = by_pillow(rgb[y : y + height, x : x + width], tuple(size), how)
            assert np.abs(got - unit * want).max() <= tolerance, (frame_size, size, (x, y, width, height))
        assert not batch[4].any()


@pytest.mark.parametrize(
    ("frame_size", "aspect", "size", "share", "box"),
    [
        ((160, 96), 1, (21, 21), 0.875, (38, 6, 122, 90)),
        ((45, 101), 1, (20, 10), 1, (0, 39.25, 45, 61.75)),
        ((60, 40), 2, (64, 64), 0.5, (25, 10, 35, 30)),
    ],
)
def test_the_centre_crop_is_pillows_resize_of_that_box(rng, frame_size, aspect, size, share, box):
    source = CASES[0][0]
    components = source.noise(rng, frame_size)
    params = {"center_crop": share, "antialias": True, "pixel_aspect_ratio": aspect}
    got, mapping = make_tensor(rng, source.upload(components, rng), size, **params)
    assert np.abs(got - by_pillow(converted(components, source), size, "linear", box)).max() < 2e-5
    assert np.allclose((np.array([(0, 0), size]) * mapping.scale + mapping.offset).ravel(), box)


def test_bytes_are_within_a_level_of_pillows_bytes(rng):
    source = Format("RGB")
    components = source.noise(rng, (150, 100))
    got, _ = make_tensor(rng, source.upload(components, rng), (64, 64), "uint8", antialias=True, add_borders=False)
    picture = PIL.Image.fromarray(np.dstack([components[c] for c in "RGB"]).astype(np.uint8))
    assert np.abs(got.astype(int) - picture.resize((64, 64), PIL.Image.BILINEAR)).max() <= 1


@pytest.mark.parametrize("how", ["area", "lanczos"])
def test_area_and_lanczos_are_those_of_resize(rng, how):
    source = Format("GRAY", "16U")
    for frame_size, size in [((64, 64), (8, 8)), ((530, 7), (33, 20)), *rng.integers(1, 70, (4, 2, 2)).tolist()]:
        components = source.noise(rng, frame_size)
        params = {"interpolation": how, "add_borders": False, "channel_order": "gray"}
        got, _ = make_tensor(rng, source.upload(components, rng), size, **params)
        want = Image.blank((*size[::-1], 1), np.float32)
        climg.resize(Image(np.float32(components["Y"][..., None] / 65535)), want, interpolation=how)
        assert np.abs(got - np.clip(want.read(), 0, 1)).max() < 2e-4, (frame_size, size)


def test_gray_is_pillows_with_its_own_mean_and_bars(rng):
    source = Format("RGB")
    components = source.noise(rng, (12, 6))
    params = {"channel_order": "gray", "mean": [0.5, 0, 0], "std": [0.25, 0, 0], "border_color": 0xFF00FF00}
    got, _ = make_tensor(rng, source.upload(components, rng), (12, 10), layout="nhwc", **params)
    picture = PIL.Image.new("RGB", (12, 10), "lime")
    picture.paste(PIL.Image.fromarray(np.dstack([components[c] for c in "RGB"]).astype(np.uint8)), (0, 2))
    assert np.abs((got[..., 0] * 0.25 + 0.5) * 255 - picture.convert("L")).max() <= 0.51


@pytest.mark.parametrize(("source", "how", "type", "layout"), [CASES[0], CASES[3]], ids=["NV12", "I420"])
def test_each_region_is_a_picture_of_its_own(rng, source, how, type, layout):
    """There are more slots than one launch fills, and the last launch has no region at all."""
    components, size = source.noise(rng, (83, 57)), (6, 3)
    rgb, regions = converted(components, source), random_regions(rng, (83, 57), 270)
    params = {"interpolation": how, "add_borders": False, "mean": [0.5] * 3}
    batch, mappings = make_batch(rng, source.upload(components, rng), regions, size[::-1], 513, type, "nhwc", **params)
    for got, (scale, offset), (x, y, width, height) in zip(batch, mappings, regions, strict=False):
        assert np.abs(got + 0.5 - resized(rgb[y : y + height, x : x + width], size[::-1], how)).max() < 1e-4
        assert np.allclose([*offset, *scale * size[::-1]], [x, y, width, height])
    assert not batch[270:].any()


@pytest.mark.parametrize("antialias", [False, True])
def test_what_lies_outside_the_frame_has_the_border_colour(rng, antialias):
    source = CASES[0][0]
    components = source.noise(rng, (30, 20))
    padded = np.ones((220, 230, 3))
    padded[100:120, 100:130] = converted(components, source)
    regions = [[x, y, 40, 12] for x, y in [(-5, -3), (7, 15), (-40, 0), (30, 0), (-39, 19), (0, 60)]]
    params = {"antialias": antialias, "border_color": 0xFFFFFFFF}
    batch, _ = make_batch(rng, source.upload(components, rng), regions, (40, 12), len(regions), **params)
    for got, (x, y, width, height) in zip(batch, regions, strict=True):
        assert np.abs(got - padded[100 + y : 100 + y + height, 100 + x : 100 + x + width]).max() < 1e-4


def list_tiles(size, tile_size, overlap):
    count = np.zeros(1, np.int32)
    climg.list_tiles(*size, *tile_size, overlap, None, 0, count.ctypes)
    tiles = np.zeros((count[0], 4), np.int32)
    climg.list_tiles(*size, *tile_size, overlap, tiles.ctypes, len(tiles), count.ctypes)
    return tiles


def test_tiles_cover_the_picture_by_rows_and_overlap_enough(rng):
    assert list_tiles((1920, 640), (640, 640), 0.3)[:, 0].tolist() == [0, 448, 896, 1280]
    for size, tile_size in rng.integers(1, 80, (200, 2, 2)).tolist():
        overlap = rng.choice([0, 0.2, rng.uniform(0, 0.95)])
        tiles = list_tiles(size, tile_size, overlap)
        starts = [np.unique(tiles[:, axis]) for axis in (0, 1)]
        assert tiles.tolist() == [[x, y, *tile_size] for y in starts[1] for x in starts[0]]
        for along, side, tile_side in zip(starts, size, tile_size, strict=True):
            assert along[0] == 0 and along[-1] == max(side - tile_side, 0)
            assert (np.diff(along) <= max(tile_side * (1 - overlap) + 1e-6, 1)).all()
    with pytest.raises(Error, match="number of tiles"):
        list_tiles((65535, 65535), (1, 1), 0)
