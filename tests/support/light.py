"""Transfer functions, primaries and tone curves in float64. Light is in cd/m², and colours are on the last axis."""

import numpy as np

WHITE = 203
PEAKS = {"sdr": WHITE, "linear": WHITE, "hlg": 1000, "pq": 10000}
M1, M2, C1, C2, C3 = 2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128
HLG_A, HLG_B, HLG_C = 0.17883277, 0.28466892, 0.55991073
BT2020_LUMINANCE = np.array([0.2627002, 0.6779981, 0.0593017])
BT709_TO_BT2020 = np.array(
    [[0.6274039, 0.3292830, 0.0433131], [0.0690973, 0.9195404, 0.0113623], [0.0163914, 0.0880133, 0.8955953]]
)


def to_pq(light):
    y = (np.maximum(light, 0) / 1e4) ** M1
    return ((C1 + C2 * y) / (1 + C3 * y)) ** M2


def from_pq(signal):
    p = np.clip(signal, 0, 1) ** (1 / M2)
    return 1e4 * (np.maximum(p - C1, 0) / (C2 - C3 * p)) ** (1 / M1)


def from_hlg(signal):
    """With BT.2020's primaries, on a display of 1,000 cd/m²."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - HLG_C) / HLG_A) + HLG_B) / 12)
    return 1000 * (scene @ BT2020_LUMINANCE)[..., None] ** 0.2 * scene


def to_sdr(light):
    return np.clip(light / WHITE, 0, 1) ** (1 / 2.4)


def bt2390(light, peak, target=WHITE):
    if peak <= target:
        return np.minimum(light, target)
    signal, top = np.minimum(to_pq(light) / to_pq(peak), 1), to_pq(target) / to_pq(peak)
    knee = 1.5 * top - 0.5
    t = (signal - knee) / (1 - knee)
    rolled = (2 * t**3 - 3 * t**2 + 1) * knee + (t**3 - 2 * t**2 + t) * (1 - knee) + (3 * t**2 - 2 * t**3) * top
    return from_pq(np.where(signal < knee, signal, rolled) * to_pq(peak))


def hable(light, peak):
    def filmic(x):
        return (x * (0.15 * x + 0.05) + 0.004) / (x * (0.15 * x + 0.5) + 0.06) - 0.02 / 0.3

    return WHITE * np.minimum(filmic(2 * light / WHITE) / filmic(2 * max(peak / WHITE, 1)), 1)


def on_greatest_channel(curve, light, *arguments):
    top = np.maximum(light.max(-1, keepdims=True), 1e-12)
    return light * curve(top, *arguments) / top


def night_street(width, height):
    """A made HDR picture in BT.2020: an evening sky with a low sun, faces in growing light, and neon tubes."""
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)

    def glow(distance, radius):
        return np.exp(-((distance / radius) ** 2))[..., None]

    def distance_to(across, down):
        return np.hypot((x - across) * width / height, y - down)

    haze = (y[..., None] / 0.4) ** 2
    sky = (1 - haze) * (25, 55, 150) + haze * (260, 170, 110) + glow(distance_to(0.75, 0.3), 0.1) * (900, 700, 400)
    picture = np.where(y[..., None] < 0.4, sky, 30 ** x[..., None] * (0.5, 0.45, 0.4))
    for i, exposure in enumerate([10, 25, 60, 120, 250, 500]):
        roundness = (1 - (distance_to((i + 0.5) / 6, 0.55) / 0.11) ** 2)[..., None]
        picture = np.where(roundness > 0, exposure * (0.3 + 0.7 * np.abs(roundness) ** 0.5) * (1, 0.58, 0.42), picture)
    picture = picture @ BT709_TO_BT2020.T
    for i, color in enumerate([(1, 0, 0), (1, 0.4, 0), (0, 1, 0), (0, 1, 1), (0, 0, 1), (1, 0, 1)]):
        from_ring = distance_to((i + 0.5) / 6, 0.84) - 0.08
        picture += (1000 * glow(from_ring, 0.008) + 40 * glow(from_ring, 0.03)) * color
    return picture


def to_p010(signal):
    """Limited-range BT.2020 planes, with chroma between the pixels."""
    luma = signal @ (0.2627, 0.678, 0.0593)
    chroma = np.dstack([(signal[..., 2] - luma) / 1.8814, (signal[..., 0] - luma) / 1.4746])
    chroma = chroma.reshape(len(luma) // 2, 2, -1, 2, 2).mean((1, 3))
    return [np.rint(plane).astype(np.uint16) << 6 for plane in (64 + 876 * luma[..., None], 512 + 896 * chroma)]
