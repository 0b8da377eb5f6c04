import ctypes as ct

import numpy as np
import pytest
from checks import sizes
from support.binding import Error, climg
from support.footage import as_bytes, camera, film, gray_frame, landscape, psnr, with_noise
from support.images import Image, frame, noise

SIZE = (160, 112)


def denoised_planes(layout, clip, rng=None, **params):
    """For frames that are lists of planes: the same, denoised, and the noise measured in each."""
    denoiser, outputs, measures = climg.denoiser_new(), [], []
    for planes in clip:
        results, deviations = [Image(plane, rng) for plane in planes], (ct.c_double * 3)()
        climg.denoise(
            frame(layout, [Image(plane, rng) for plane in planes]), frame(layout, results), denoiser, **params
        )
        climg.denoiser_noise(denoiser, deviations)
        outputs.append([result.read() for result in results])
        measures.append(list(deviations))
    climg.denoiser_free(denoiser)
    return outputs, np.array(measures)


def denoised(clip, **params):
    outputs, measures = denoised_planes("GRAY", [[picture] for picture in clip], **params)
    return np.array(outputs)[:, 0, ..., 0], measures[:, 0]


def pan(rng, count=10, speed=(2.3, 0.6), size=SIZE):
    scene = landscape(rng, 400, 240)
    return np.array([film(scene, size, camera(scene, size, *np.multiply(speed, i - count / 2))) for i in range(count)])


@pytest.mark.parametrize("deviation", [10, 3, 20])
def test_it_measures_the_noise_and_gains_with_time(rng, deviation):
    clean = pan(rng)
    noisy = with_noise(rng, clean, deviation)
    got, measured = denoised(noisy)
    assert np.abs(measured / deviation - 1).max() < 0.15
    assert psnr(got[0], clean[0]) > psnr(noisy, clean) + 3
    assert psnr(got[5:], clean[5:]) > psnr(got[0], clean[0]) + 2


def test_it_follows_fast_motion(rng):
    clean = pan(rng, speed=(13.4, -5.2))
    got, _ = denoised(with_noise(rng, clean, 10))
    assert psnr(got[5:], clean[5:]) > psnr(got[0], clean[0]) + 1.5


def test_clean_video_is_left_alone(rng):
    clean = pan(rng)
    assert psnr(denoised(clean)[0], clean) > 52
    drawn = np.kron(rng.integers(0, 256, (3, 4, 5), np.uint8), np.ones((29, 31), np.uint8))
    assert (denoised(drawn)[0] == drawn).all()


def test_still_texture_is_not_taken_for_noise(rng):
    gravel = np.array([with_noise(rng, np.full(SIZE, 128), 12)] * 6)
    got, measured = denoised(with_noise(rng, gravel, 3))
    assert 2 < measured[-1] < 4.5
    assert psnr(got[-1], gravel[-1]) > 20 * np.log10(255 / 3) + 2


def test_bars_do_not_hide_the_noise(rng):
    noisy = with_noise(rng, pan(rng, 2), 8)
    noisy[:, :, :40] = noisy[:, :, -40:] = 16
    got, measured = denoised(noisy)
    assert np.abs(measured - 8).max() < 1.5
    assert (got[:, :, :32] == 16).all()


def test_a_cut_starts_afresh(rng):
    first, second = (with_noise(rng, pan(rng, 4), 8) for _ in range(2))
    got, alone = denoised([*first, *second], strength=8)[0], denoised(second, strength=8)[0]
    assert (got[4:] == alone).all()


@pytest.mark.parametrize("contrast", [20, 90])
def test_a_moving_object_leaves_no_ghost(rng, contrast):
    clean = np.full((12, 64, 160), 100, np.uint8)
    for i, picture in enumerate(clean):
        left = 16 if i < 8 else 32 * (i - 6)
        picture[20:44, left : left + 24] += contrast
    got, _ = denoised(with_noise(rng, clean, 8))
    assert np.abs(got[8:, 20:44, 16:40].mean((1, 2)) - 100).max() < 1.5


@pytest.mark.parametrize("layout", ["NV12", "YV12", "RGBA"])
def test_colour_is_denoised_and_alpha_is_kept(rng, layout):
    lumas = pan(rng, 6)
    halves = as_bytes(lumas.reshape(6, 56, 2, 80, 2).mean((2, 4)))
    clean = {
        "NV12": [lumas[..., None], np.stack([halves, 255 - halves], -1)],
        "YV12": [lumas[..., None], halves[..., None], 255 - halves[..., None]],
        "RGBA": [np.stack([lumas, lumas // 2 + 50, 255 - lumas, lumas], -1)],
    }[layout]
    noisy = [with_noise(rng, plane, 5 + 3 * i) for i, plane in enumerate(clean)]
    outputs, measured = denoised_planes(layout, zip(*noisy, strict=True), rng)
    assert np.allclose(measured[-1], {"NV12": [5, 8, 8], "YV12": [5, 11, 8], "RGBA": [5] * 3}[layout], 0.25)
    for got, before, want in zip(outputs[-1], noisy, clean, strict=True):
        assert psnr(got[..., :3], want[-1, ..., :3]) > psnr(before[..., :3], want[..., :3]) + 3.5
        assert (got[..., 3:] == before[-1, ..., 3:]).all()


def test_deep_samples_are_treated_alike_and_keep_their_low_bits(rng):
    noisy = with_noise(rng, pan(rng, 3), 6)
    deep = noisy.astype(np.uint16) * 257
    assert np.abs(denoised(deep)[0] / 257 - denoised(noisy)[0]).max() <= 0.51
    ramp = np.broadcast_to(np.arange(64, dtype=np.uint16) * 3 + 30001, (2, 40, 64)).copy()
    assert (denoised(ramp)[0] == ramp).all()


def test_any_size_and_a_change_of_size(rng):
    clip = [[noise(rng, *size, "8UC1")] for size in [(8, 8), (9, 17), *sizes(rng)] for _ in range(2)]
    together, _ = denoised_planes("GRAY", clip, rng, strength=30)
    for i in range(0, len(clip), 2):
        apart, _ = denoised_planes("GRAY", clip[i : i + 2], rng, strength=30)
        assert np.array_equal(together[i : i + 2], apart)
        flat = np.full_like(clip[i][0], 77)
        assert (denoised([flat] * 2, strength=30)[0] == 77).all()


def test_a_frame_thinner_than_a_block_is_copied(rng):
    thin = rng.integers(0, 256, (2, 7, 50), np.uint8)
    got, measured = denoised(thin, strength=30)
    assert (got == thin).all()
    assert not measured.any()


def test_mistakes():
    small, other, large = (gray_frame(np.zeros((side, side), np.uint8)) for side in (4, 4, 6))
    denoiser = climg.denoiser_new()
    for target, strength, words in [(other, -1, "strength"), (other, np.nan, "strength"), (large, 0, "6x6")]:
        with pytest.raises(Error, match=words):
            climg.denoise(small, target, denoiser, strength=strength)
    climg.denoiser_free(denoiser)
