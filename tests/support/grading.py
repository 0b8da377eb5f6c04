"""Colour balance, the unsharp mask and demosaicing in float64."""

import cv2
import numpy as np

from support import float64

ORDERS = ["rggb", "grbg", "gbrg", "bggr"]
# To limited-range BT.601, less its offsets.
TO_YUV = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112], [112, -93.786, -18.214]]) / 256


def balanced_yuv(y, u, v, bits=8, brightness=0, contrast=1, saturation=1, hue=0, gamma=1):
    full, level = 2**bits - 1, 2 ** (bits - 8)
    luma = np.clip(16 * level + (y - 16.0 * level) * contrast + brightness * full, 0, full)
    chroma = (u - 128.0 * level + 1j * (v - 128.0 * level)) * saturation * np.exp(-1j * np.pi * hue)
    return full * (luma / full) ** (1 / gamma), *(np.clip(128 * level + c, 0, full) for c in (chroma.real, chroma.imag))


def balanced_rgb(rgb, bits=8, **params):
    matrix, offset = TO_YUV * 2**bits / (2**bits - 1), np.array([16, 128, 128]) * 2 ** (bits - 8)
    yuv = np.dstack(balanced_yuv(*np.moveaxis(rgb @ matrix.T + offset, 2, 0), bits, **params))
    return (yuv - offset) @ np.linalg.inv(matrix).T


def gaussian_width(sigma):
    return int(6 * sigma + 1.5) | 1


def detail(image, sigma):
    taps = cv2.getGaussianKernel(gaussian_width(sigma), sigma, cv2.CV_64F)
    return image - float64.separable(image, taps, taps, "reflect-101")


def colors_of_sites(order, shape):
    """0, 1 or 2 for each sample of a mosaic."""
    y, x = np.indices(shape[:2]) % 2
    return np.array(["rgb".index(color) for color in order])[2 * y + x]


def mosaic_of(rgb, order):
    return np.take_along_axis(rgb, colors_of_sites(order, rgb.shape)[..., None], 2)[..., 0]


def demosaic(light, order, method="adaptive"):
    """From 0 to 1, for a mosaic of at least 5x5."""
    padded = np.pad(light, 4, "reflect")
    is_green = colors_of_sites(order, padded.shape) == 1

    def near(values, dx, dy):
        return np.roll(values, (-dy, -dx), (0, 1))

    def weighted(estimates):
        return sum(value / cost for value, cost in estimates) / sum(1 / cost for _, cost in estimates)

    def excess_towards(dx, dy):
        back, own, green, second, third = (near(padded, i * dx, i * dy) for i in range(-1, 4))
        gradient = abs(green - back) + abs(own - second) + abs(green - third) + 4 / 255
        return green - (own + second) / 2, gradient**2

    def neighbours(directions):
        if method == "bilinear":
            return np.mean([near(padded, *d) for d in directions], 0)
        costs = [abs(padded - near(padded, 2 * dx, 2 * dy)) + 8 / 255 for dx, dy in directions]
        return green - weighted([(near(excess, *d), cost) for d, cost in zip(directions, costs, strict=True)])

    across, down, corners = [(-1, 0), (1, 0)], [(0, -1), (0, 1)], [(-1, -1), (1, -1), (-1, 1), (1, 1)]
    excess = weighted([excess_towards(*d) for d in across + down])
    green = np.where(is_green, padded, neighbours(across + down) if method == "bilinear" else padded + excess)
    own = np.where(is_green, neighbours(across), padded)
    other = np.where(is_green, neighbours(down), neighbours(corners))
    is_red_row = (colors_of_sites(order, padded.shape) == 0).any(1, keepdims=True)
    return np.dstack([np.where(is_red_row, own, other), green, np.where(is_red_row, other, own)])[4:-4, 4:-4]
