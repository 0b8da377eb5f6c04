"""Made-up clips whose motion is known, and the library's calls that work across frames."""

import ctypes as ct

import cv2
import numpy as np

from support.binding import climg
from support.images import Image, frame


def landscape(rng, width, height):
    """Gray shapes of many sizes, from 40 to 215, with soft edges and no noise."""
    picture = cv2.resize(rng.uniform(70, 180, (5, 7)), (width, height), interpolation=cv2.INTER_CUBIC)
    for _ in range(width * height // 500):
        centre, sides = rng.uniform(0, (width, height)), 3 + rng.exponential(9, 2)
        corners = cv2.boxPoints((tuple(centre), tuple(sides), rng.uniform(0, 180)))
        cv2.fillConvexPoly(picture, corners.astype(np.int32), rng.uniform(40, 215))
    return cv2.GaussianBlur(picture.clip(40, 215), (0, 0), 0.9)


def camera(scene, size, x, y, degrees=0):
    """The 3x3 matrix from the scene to a view of `size`, whose centre is (x, y) from the scene's."""
    centre = np.array(scene.shape[1::-1]) / 2 + (x, y)
    matrix = np.vstack([cv2.getRotationMatrix2D(tuple(centre), degrees, 1), [0, 0, 1]])
    matrix[:2, 2] += np.array(size) // 2 - centre
    return matrix


def film(scene, size, matrix):
    return as_bytes(cv2.warpAffine(scene, matrix[:2], size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT))


def as_bytes(values):
    return np.clip(np.rint(values), 0, 255).astype(np.uint8)


def with_noise(rng, clip, deviation):
    return as_bytes(clip + rng.normal(0, deviation, np.shape(clip)))


def psnr(got, want):
    return 10 * np.log10(255**2 / max(np.mean((np.asarray(got, float) - want) ** 2), 1e-9))


def weave(clip, top_field_first=True):
    """Half as many frames, each with a field from two of the clip's."""
    woven, later = clip[::2].copy(), int(top_field_first)
    woven[:, later::2] = clip[1::2, later::2]
    return woven


def gray_frame(picture, rng=None):
    return frame("GRAY", [Image(picture, rng)])


def steadying_matrices(clip, look_ahead=15, **params):
    """The stabiliser's 3x3 matrix for each gray frame."""
    stabilizer, matrices = climg.stabilizer_new(), []
    for i in range(len(clip) + look_ahead):
        if i < len(clip):
            climg.stabilizer_push(stabilizer, gray_frame(clip[i]), **params)
        if i >= look_ahead:
            matrix = (ct.c_double * 6)()
            climg.stabilizer_pull(stabilizer, matrix, **params)
            matrices.append(np.reshape([*matrix, 0, 0, 1], (3, 3)))
    climg.stabilizer_free(stabilizer)
    return np.array(matrices)
