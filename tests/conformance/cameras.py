"""Calibrations through the library, and the lens models in float64."""

import ctypes as ct

import numpy as np
from support.binding import climg


def read_calibration(path, camera=None, extrinsics=None, **params):
    texts = {"camera": camera, "extrinsics": extrinsics}
    buffers = {name: ct.create_string_buffer(str(text).encode()) for name, text in texts.items() if text is not None}
    return climg.calibration_read(str(path), **{name: ct.addressof(text) for name, text in buffers.items()}, **params)


def view_of(calibration, size, **params):
    view = climg.struct("ClimgLensView")
    climg.calibration_view(calibration, view, input_size=list(size), **params)
    return view


def move_points(view, direction, points):
    moved = np.array(points, float, order="C")
    climg.lens_move_points(view, direction, moved.ctypes.data, moved.size // 2)
    return moved


def pixels(size):
    return np.dstack(np.meshgrid(*map(np.arange, size))).astype(float)


def positions(view, size):
    """Where each pixel of the view lies in the picture."""
    return move_points(view, "output-to-input", pixels(size))


def project(model, coefficients, k, rays):
    """Each model as its paper has it."""
    x, y, z = np.moveaxis(rays / np.linalg.norm(rays, axis=-1, keepdims=True), -1, 0)
    if model == "equirectangular":
        u, v = np.arctan2(x, z), np.arcsin(y)
    elif model == "unified":
        xi, k1, k2, p1, p2 = coefficients
        x, y = x / (z + xi), y / (z + xi)
        s = x * x + y * y
        u = x * (1 + k1 * s + k2 * s * s) + 2 * p1 * x * y + p2 * (s + 2 * x * x)
        v = y * (1 + k1 * s + k2 * s * s) + 2 * p2 * x * y + p1 * (s + 2 * y * y)
    elif model == "eucm":
        alpha, beta = coefficients
        u, v = np.array([x, y]) / (alpha * np.sqrt(beta * (x * x + y * y) + z * z) + (1 - alpha) * z)
    else:
        xi, alpha = coefficients
        u, v = np.array([x, y]) / (alpha * np.sqrt(x * x + y * y + (xi + z) ** 2) + (1 - alpha) * (xi + z))
    return np.stack([k[0, 0] * u + k[0, 1] * v + k[0, 2], k[1, 1] * v + k[1, 2]], -1)
