"""The manual's scene, ray-traced: a courtyard with a tiled floor, brick walls, a number plate and three balls."""

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

EYE = np.array([0, 1.3, 0])  # x is to the right, y up and z ahead
SUN = np.array([-0.5, 0.7, -0.5]) / np.sqrt(0.99)
BALLS = [  # centre, radius, colour
    ((-1.45, 0.65, 4.3), 0.65, (0.85, 0.08, 0.05)),
    ((0.1, 0.38, 3.6), 0.38, (1.0, 0.65, 0.03)),
    ((1.55, 0.75, 4.7), 0.75, (0.04, 0.25, 0.85)),
]
WALL_HEIGHT = 3.2


def dot(a: Array, b: Array) -> Array:
    return np.asarray((a * b).sum(axis=-1))


def tiles(x: Array, z: Array) -> Array:
    return np.where((np.floor(x * 1.5) + np.floor(z * 1.5))[:, None] % 2, (0.8, 0.76, 0.66), (0.1, 0.2, 0.17))


def bricks(along: Array, y: Array) -> Array:
    row = y * 3.75
    column = along * 1.6 + np.floor(row) / 2
    tone = 0.85 + 0.25 * np.sin(np.floor(column) * 37.1 + np.floor(row) ** 2 * 11.3)
    mortar = (row % 1 < 0.1) | (column % 1 < 0.045)
    return np.where(mortar[:, None], (0.7, 0.66, 0.6), tone[:, None] * (0.62, 0.27, 0.15))


def with_plate(wall: Array, x: Array, y: Array) -> Array:
    plate = np.full((120, 400), 255, np.uint8)
    cv2.rectangle(plate, (4, 4), (395, 115), 0, 8)
    (width, height), _ = cv2.getTextSize("CL 1280", cv2.FONT_HERSHEY_DUPLEX, 2.5, 6)
    cv2.putText(plate, "CL 1280", (200 - width // 2, 60 + height // 2), cv2.FONT_HERSHEY_DUPLEX, 2.5, 0, 6)
    column, row = (x + 1.25) * 160, (2.55 - y) * 160
    inside = (column >= 0) & (column < 400) & (row >= 0) & (row < 120)
    wall[inside] = plate[row[inside].astype(int), column[inside].astype(int), None] / 200
    return wall


def first_hit(origin: Array, ray: Array) -> tuple[Array, Array, Array, Array]:
    """For each ray: the distance (infinite for the sky), and the normal, colour and gloss that it finds."""
    distance, normal, gloss = np.full(len(ray), np.inf), np.zeros_like(ray), np.zeros(len(ray))
    colour = (0.6, 0.78, 0.95) - np.clip(ray[:, 1:2], 0, 0.8) * (0.7, 0.65, 0.25)
    for axis, position in (1, 0.0), (2, 6.0), (0, -4.0), (0, 4.0):
        reach = (position - origin[:, axis]) / (ray[:, axis] + 1e-12)
        hit = (reach > 1e-6) & (reach < distance) & (origin[:, 1] + reach * ray[:, 1] < WALL_HEIGHT)
        x, y, z = (origin[hit] + reach[hit, None] * ray[hit]).T
        colour[hit] = tiles(x, z) if axis == 1 else with_plate(bricks(x, y), x, y) if axis == 2 else bricks(z, y)
        distance[hit], normal[hit] = reach[hit], np.eye(3)[axis] * np.sign(EYE[axis] - position)
    for centre, radius, paint in BALLS:
        offset = origin - centre
        half_chord_squared = dot(offset, ray) ** 2 - dot(offset, offset) + radius**2
        reach = -dot(offset, ray) - np.sqrt(np.abs(half_chord_squared))
        hit = (half_chord_squared > 0) & (reach > 1e-6) & (reach < distance)
        distance[hit], colour[hit], gloss[hit] = reach[hit], paint, 0.15
        normal[hit] = (offset[hit] + reach[hit, None] * ray[hit]) / radius
    return distance, normal, colour, gloss


def light(origin: Array, ray: Array, bounces: int = 1) -> Array:
    distance, normal, colour, gloss = first_hit(origin, ray)
    solid = np.isfinite(distance)
    point = origin + np.where(solid, distance, 0)[:, None] * ray
    sunny = np.isinf(first_hit(point, np.broadcast_to(SUN, ray.shape))[0])
    colour[solid] *= (0.4 + 0.75 * sunny * np.maximum(dot(normal, SUN), 0))[solid, None]
    if bounces:
        shiny = gloss > 0
        mirrored = (ray - 2 * dot(ray, normal)[:, None] * normal)[shiny]
        colour[shiny] += gloss[shiny, None] * light(point[shiny], mirrored, bounces - 1)
        colour[shiny] += np.maximum(dot(mirrored, SUN), 0)[:, None] ** 60
    return colour


def rays(width: int, height: int, degrees: float, fisheye: bool, roll: float = 0) -> tuple[Array, Array]:
    """The origin and direction for each pixel of a camera that sees `degrees` across, turned by `roll`."""
    x, y = np.meshgrid(np.arange(width) - (width - 1) / 2, (height - 1) / 2 - np.arange(height))
    cos, sin = np.cos(np.radians(roll)), np.sin(np.radians(roll))
    x, y = x * cos - y * sin, x * sin + y * cos
    radius, half_angle = np.hypot(x, y) + 1e-9, np.radians(degrees) / 2
    off_axis = 2 * radius / width * half_angle if fisheye else np.arctan(2 * radius / width * np.tan(half_angle))
    sideways = np.sin(off_axis) / radius
    directions = np.stack([x * sideways, y * sideways, np.cos(off_axis)], axis=-1).reshape(-1, 3)
    return np.broadcast_to(EYE, directions.shape), directions


def photograph(width: int, height: int, degrees: float, fisheye: bool = False, roll: float = 0) -> NDArray[np.uint8]:
    """In OpenCV's channel order, from nine rays a pixel."""
    linear = light(*rays(3 * width, 3 * height, degrees, fisheye, roll)).clip(0, 1)
    mean = linear.reshape(height, 3, width, 3, 3).mean(axis=(1, 3))
    return np.asarray(np.rint(255 * mean[..., ::-1] ** (1 / 2.2)), np.uint8)


def disparity(width: int, height: int, degrees: float) -> NDArray[np.uint8]:
    """From 0 at the far wall to 255 at the nearest point."""
    origin, ray = rays(width, height, degrees, fisheye=False)
    nearness = (1 / (first_hit(origin, ray)[0] * ray[:, 2]) - 1 / 6).clip(0).reshape(height, width)
    return np.asarray(255 * nearness / nearness.max(), np.uint8)
