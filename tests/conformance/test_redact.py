import numpy as np
import pytest
from checks import assert_near, sizes
from support.binding import Error, climg
from support.images import Image, frame, noise

# Each plane's type, and its subsampling across and down.
LAYOUTS = {
    "GRAY": [("8UC1", 1, 1)],
    "RGB": [("8UC3", 1, 1)],
    "NV12": [("8UC1", 1, 1), ("8UC2", 2, 2)],
    "Y42B": [("16UC1", 1, 1), ("16UC1", 2, 1), ("16UC1", 2, 1)],
}


def redact(rng, layout, planes, regions, **params):
    results = [Image.blank(plane.shape, plane.dtype, rng) for plane in planes]
    source = frame(layout, [Image(plane, rng) for plane in planes])
    climg.redact(source, frame(layout, results), [tuple(region) for region in regions], len(regions), **params)
    return [result.read() for result in results]


def axis_weights(length, cells, method):
    """How much each position counts in each cell's mean, and each cell in each position's result."""
    edges, positions = np.arange(cells + 1) * length // cells, np.arange(length)[:, None]
    inside = (positions >= edges[:-1]) & (positions < edges[1:])
    distance = (positions + 0.5) * cells / length - np.arange(cells) - 0.5
    shown = inside if method == "pixelate" else np.clip(1 - distance**2 / 4, 0, 1) ** 3
    return shown / shown.sum(1, keepdims=True) @ (inside / inside.sum(0)).T


def reference(plane, steps, size, regions, method, strength):
    result = plane.astype(float)
    for region in sorted(regions, key=lambda region: max(region[2:])):
        first, end = np.maximum(region[:2], 0), np.minimum(np.add(region[:2], region[2:]), size)
        if (end <= first).any():
            continue
        wanted = np.floor((end - first) / (strength * max(region[2:])) + 0.5)
        cells = np.clip(np.minimum(wanted, (end - first) // 2), 1, 32).astype(int)
        first, end = first // steps, -(-end // steps)
        across, down = (axis_weights(end[axis] - first[axis], cells[axis], method) for axis in (0, 1))
        area = np.s_[first[1] : end[1], first[0] : end[0]]
        result[area] = np.einsum("yj,jic,xi->yxc", down, plane[area], across, optimize=True)
    return result


def noise_planes(rng, layout, size):
    return [noise(rng, -(-size[0] // x), -(-size[1] // y), type_name) for type_name, x, y in LAYOUTS[layout]]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("method", ["blur", "pixelate"])
def test_regions_that_overlap_and_leave_the_frame(rng, layout, method):
    for size, count in zip(sizes(rng), [1, 3, 700, 0, 1, 2, 9, 30], strict=True):
        planes, strength = noise_planes(rng, layout, size), rng.uniform(0.1, 1) ** 2
        regions = np.hstack([rng.integers(-20, size, (count, 2)), rng.integers(0, 70, (count, 2))]).tolist()
        results = redact(rng, layout, planes, regions, method=method, strength=strength)
        for got, plane, (_, *steps) in zip(results, planes, LAYOUTS[layout], strict=True):
            want = reference(plane, steps, size, regions, method, strength)
            assert_near(got, want, 1, count, strength)
            assert (got == plane)[want == plane].all()


@pytest.mark.parametrize("layout", ["NV12", "RGB"])
@pytest.mark.parametrize("small_count", [0, 60, 200])
def test_cells_of_many_pixels(rng, layout, small_count):
    size = (701, 523)
    slope = np.linspace(0.2, 1, size[1])[:, None, None]  # so that every band of rows has its own mean
    planes = [(plane * slope[: len(plane)]).astype(np.uint8) for plane in noise_planes(rng, layout, size)]
    regions = [(3, 5, 690, 430), *((3 * i, 470, 9, 14) for i in range(small_count))]
    results = redact(rng, layout, planes, regions, method="pixelate", strength=0.35)
    for got, plane, (_, *steps) in zip(results, planes, LAYOUTS[layout], strict=True):
        assert_near(got, reference(plane, steps, size, regions, "pixelate", 0.35), 1)


def test_fill_covers_every_chroma_sample_that_is_touched(rng):
    luma, chroma = planes = noise_planes(rng, "NV12", (21, 11))
    got = redact(rng, "NV12", planes, [(3, 1, 4, 4), (19, 9, 2**31 - 1, 2**31 - 1)], method="fill")
    luma[1:5, 3:7] = luma[9:, 19:] = 16
    chroma[0:3, 1:4] = chroma[4:, 9:] = 128
    assert_near(got[0], luma, 0)
    assert_near(got[1], chroma, 0)


@pytest.mark.parametrize("layout", ["GRAY", "NV12", "Y42B"])
def test_a_mask_keeps_the_samples_that_it_does_not_touch(rng, layout):
    for size in sizes(rng):
        planes, whole = noise_planes(rng, layout, size), (0, 0, *size)
        mask = (rng.random((size[1], size[0], 1)) < 0.2).astype(np.uint8)
        results = [Image.blank(plane.shape, plane.dtype, rng) for plane in planes]
        source = frame(layout, [Image(plane, rng) for plane in planes])
        climg.redact_masked(source, Image(mask, rng), frame(layout, results), [whole], 1, 1)
        for result, plane, (_, *steps) in zip(results, planes, LAYOUTS[layout], strict=True):
            touched = np.zeros(plane.shape[:2], bool)
            rows, columns, _ = np.nonzero(mask)
            touched[rows // steps[1], columns // steps[0]] = True
            got = result.read()
            assert_near(
                got, np.where(touched[..., None], reference(plane, steps, size, [whole], "blur", 0.3), plane), 1
            )
            assert (got == plane)[~touched].all()


@pytest.mark.parametrize("region", [(0, 10, 8, 1), (0, 7, 8, 4), (0, 8, 8, 3)])
def test_a_field_may_lack_its_last_chroma_row(rng, region):
    luma, chroma = noise(rng, 8, 11, "8UC1"), noise(rng, 4, 5, "8UC2")
    got = redact(rng, "NV12", [luma, chroma], [region], strength=1)
    top = min(region[1] // 2, 4)
    assert_near(got[0], reference(luma, (1, 1), (8, 11), [region], "blur", 1), 1)
    assert_near(got[1], reference(chroma, (1, 1), (4, 5), [(0, top, 4, 5)], "blur", 1), 1)


def test_a_large_subject_is_hidden_as_well_as_a_small_one(rng):
    def leftover_contrast(side):
        board = (np.indices((4, 4)).sum(0) % 2 * 255).astype(np.uint8).repeat(side // 4, 0).repeat(side // 4, 1)
        return redact(rng, "GRAY", [board[..., None]], [(0, 0, side, side)])[0].std() / board.std()

    assert leftover_contrast(32) == pytest.approx(leftover_contrast(320), abs=0.02)
    assert leftover_contrast(320) < 0.1


@pytest.mark.parametrize(
    ("region", "params", "words"),
    [
        ((0, 0, -1, 4), {}, "negative size"),
        ((0, 0, 4, 4), {"strength": 0}, "strength"),
        ((0, 0, 4, 4), {"method": 3}, "method"),
    ],
)
def test_bad_parameters_are_named(rng, region, params, words):
    with pytest.raises(Error, match=words):
        redact(rng, "GRAY", noise_planes(rng, "GRAY", (8, 8)), [region], **params)
