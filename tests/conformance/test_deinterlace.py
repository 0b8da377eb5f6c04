import numpy as np
import pytest
from checks import assert_near, sizes
from support.binding import Error, climg
from support.footage import camera, film, gray_frame, landscape, psnr, weave
from support.images import Image, frame, noise

# Each plane's type and subsampling.
LAYOUTS = {
    "NV12": [("8UC1", 1), ("8UC2", 2)],
    "I420": [("16UC1", 1), ("16UC1", 2), ("16UC1", 2)],
    "RGB": [("8UC3", 1)],
}


def deinterlaced(woven, top_field_first=True, **params):
    frames, result = [None, *map(gray_frame, woven), None], Image(woven[0])
    pictures = []
    for i in range(2 * len(woven)):
        field, around = (i % 2) ^ (not top_field_first), frames[i // 2 : i // 2 + 3]
        climg.deinterlace(*around, frame("GRAY", [result]), field, top_field_first=top_field_first, **params)
        pictures.append(result.read()[..., 0])
    return np.array(pictures)


def reference(current, near, far, field, method):
    """The formula of the kernel's description, in float64."""
    height = len(current)
    if height == 1:
        return current

    def rows(picture, distance):
        y = np.arange(1 - field, height, 2) + distance
        return picture[np.clip(y, y % 2, height - 1 - (height - 1 - y) % 2)].astype(float)

    def around(picture, distance):
        return rows(picture, -distance) + rows(picture, distance)

    changes = np.array([rows(current, y) - rows(other, y) for y in (-1, 1) for other in (near, far)])
    motion = 1.26 * abs(rows(current, 0) - rows(near, 0)) + abs(changes).sum(0) / 2
    still, curve = (rows(current, 0) + rows(near, 0)) / 2, around(current, 1) - around(current, 3)
    fine, coarse = (still - (around(current, y) + around(near, y)) / 4 for y in (2, 4))
    detail = 0.215 * abs(rows(current, -1) - rows(current, 1)) + abs(fine) + 0.17 * abs(curve) + 1e-6
    trust = detail / (detail + motion)
    moving = around(current, 1) / 2 + 0.0945 * curve + trust * (0.943 * fine - 0.378 * coarse)
    adapted = moving + trust**2 * (3 - 2 * trust) * (still - moving)
    result = current.astype(float)
    result[1 - field :: 2] = adapted if method == "adaptive" else around(current, 1) / 2
    return result


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("method", ["adaptive", "linear"])
def test_every_plane_follows_the_formula(rng, layout, method):
    for width, height in sizes(rng):
        field, top_field_first = rng.integers(2, size=2).tolist()
        clip = [
            [noise(rng, -(-width // step), -(-height // step), kind) for kind, step in LAYOUTS[layout]]
            for _ in range(3)
        ]
        results = [Image.blank(plane.shape, plane.dtype, rng) for plane in clip[0]]
        frames = [frame(layout, [Image(plane, rng) for plane in planes]) for planes in clip]
        climg.deinterlace(*frames, frame(layout, results), field, method=method, top_field_first=top_field_first)
        near, current, far = clip if field != top_field_first else clip[::-1]
        for result, *planes in zip(results, current, near, far, strict=True):
            got = result.read()
            assert_near(got, reference(*planes, field, method), method == "adaptive", field, top_field_first)
            assert (got[field::2] == planes[0][field::2]).all()


def test_a_still_picture_comes_back_exactly(rng):
    clip = np.array([noise(rng, 50, 31, "8UC1")[..., 0]] * 6)
    assert (deinterlaced(weave(clip)) == clip).all()


@pytest.mark.parametrize("top_field_first", [True, False])
def test_a_pan_is_better_than_by_either_plain_method(rng, top_field_first):
    scene = landscape(rng, 260, 160)
    clip = np.array([film(scene, (160, 120), camera(scene, (160, 120), 1.3 * i, 0.2 * i)) for i in range(10)])
    woven = weave(clip, top_field_first)
    got, linear = deinterlaced(woven, top_field_first), deinterlaced(woven, top_field_first, method="linear")
    assert psnr(got, clip) > max(psnr(linear, clip), psnr(woven.repeat(2, 0), clip)) + 3
    assert min(map(psnr, got, clip)) > psnr(linear, clip) - 1, "the first and last frames lack a neighbour"


def test_a_fast_object_and_a_cut_leave_no_comb():
    clip = np.full((8, 48, 160), 40, np.uint8)
    clip[5:] = 120
    for i, picture in enumerate(clip):
        picture[:, 18 * i : 18 * i + 12] = 220
    assert np.abs(deinterlaced(weave(clip)).astype(int) - clip).max() <= 1


def test_a_lone_frame_is_not_woven():
    clip = np.array([np.full((8, 8), value, np.uint8) for value in (10, 200)])
    assert (deinterlaced(weave(clip)) == clip).all()


def test_mistakes():
    small, other, large = (gray_frame(np.zeros((side, side), np.uint8)) for side in (4, 4, 6))
    for arguments, words in [
        ((None, small, None, other, 2), "field"),
        ((None, small, large, other, 0), "6x6"),
        ((None, small, None, large, 0), "6x6"),
        ((None, small, None, small, 0), "overlaps"),
    ]:
        with pytest.raises(Error, match=words):
            climg.deinterlace(*arguments)
