"""Lens correction, lens maps and panorama maps. To correct a lens, the peers remap by a map made beforehand."""

from dataclasses import replace
from functools import partial
from typing import Any

import cv2
import numpy as np
from support.binding import climg

from benchmarks.families import core, core_npp
from benchmarks.operations import CV_INTERPOLATION, Array, Call, Entry, Npp, Operation

LENSES = {
    "pinhole": ("pinhole", [-0.28, 0.07, 1e-3, -1e-3, 0.01]),
    "rational": ("pinhole", [-0.28, 0.07, 1e-3, -1e-3, 0.01, 0.12, 0.02, 0.005]),
    "fisheye": ("fisheye", [-0.04, 0.02, -0.003, 0.0004]),
}
TURN = cv2.Rodrigues(np.array([0.03, 0.08, 0.02]))[0]
MAP_TYPES = ("32FC1",)


def camera(width: int, height: int) -> Array:
    return np.array([[0.6 * width, 0, (width - 1) / 2], [0, 0.6 * width, (height - 1) / 2], [0, 0, 1]])


def view(lens: str, width: int, height: int) -> Any:
    model, distortion = LENSES[lens]
    k = list(camera(width, height).flat)
    return climg.struct(
        "ClimgLensView", model=model, camera_matrix=k, distortion=distortion, rotation=list(TURN.flat), output_matrix=k
    )


def opencv_maps(lens: str, width: int, height: int, *maps: Any) -> Any:
    model, distortion = LENSES[lens]
    make: Any = (cv2.fisheye if model == "fisheye" else cv2).initUndistortRectifyMap
    k = camera(width, height)
    return make(k, np.array(distortion), TURN, k, (width, height), cv2.CV_32FC1, *maps)


def undistort(lens: str, interpolation: str, width: int, height: int) -> Operation:
    x, y = opencv_maps(lens, width, height)
    lens_view = view(lens, width, height)
    no_map: Any = None
    return Operation(
        lambda src, table, dst: climg.bind("undistort", src, dst, lens_view, interpolation=interpolation),
        lambda src, table, dst: cv2.remap(src, table, no_map, CV_INTERPOLATION[interpolation], dst),
        lambda image, rows: core.sampled_rows(image, x[rows], y[rows], interpolation),
        part=1e-3,
        tables=[np.dstack([x, y])],
        npp=Npp("nppig", partial(core_npp.remap, interpolation), [x, y]),
    )


def making_maps(ours: Any, opencv: Any, columns: int, rows: int) -> Operation:
    """The output holds the x map above the y map."""

    def on_ours(src: Any, dst: Any) -> Call:
        x, y = type(dst).from_buffer_copy(dst), type(dst).from_buffer_copy(dst)
        x.height = y.height = rows
        y.offset += rows * y.stride
        call: Call = ours(x, y)
        return call

    def on_opencv(src: Any, dst: Any) -> None:
        if isinstance(dst, cv2.UMat):
            opencv(*(cv2.UMat(dst, (top, top + rows), (0, columns)) for top in (0, rows)))
            return
        # The warpers would take their OpenCL path even for arrays.
        in_use = cv2.ocl.useOpenCL()
        cv2.ocl.setUseOpenCL(False)
        opencv(dst[:rows], dst[rows:])
        cv2.ocl.setUseOpenCL(in_use)

    return Operation(on_ours, on_opencv, part=0.01, inputs=lambda noise: [noise[:1, :1]], output=(2 * rows, columns, 1))


def lens_map(lens: str, width: int, height: int) -> Operation:
    """OpenCV has no OpenCL code for these, and its fisheye code would move both UMats to the host for each row."""
    operation = making_maps(
        lambda x, y: climg.bind("lens_map", x, y, view(lens, width, height)),
        partial(opencv_maps, lens, width, height),
        width,
        height,
    )
    return replace(operation, opencv_takes_umats=False)


def panorama_map(projection: str, width: int, height: int) -> Operation:
    k, r, scale = camera(width, height).astype("f4"), TURN.astype("f4"), 0.6 * width
    warper = cv2.PyRotationWarper(projection, scale)
    left, top, columns, rows = warper.warpRoi((width, height), k, r)
    params = {"camera_matrix": list(k.flat), "rotation": list(r.flat), "scale": scale, "left": left, "top": top}
    return making_maps(
        partial(climg.bind, "panorama_map", projection=projection, **params),
        partial(warper.buildMaps, (width, height), k, r),
        columns,
        rows,
    )


TABLE = [
    Entry("undistort-pinhole", partial(undistort, "pinhole", "linear"), ("8UC1", "8UC3", "8UC4")),
    Entry("undistort-rational", partial(undistort, "rational", "linear")),
    Entry("undistort-fisheye", partial(undistort, "fisheye", "linear")),
    Entry("undistort-cubic", partial(undistort, "pinhole", "cubic")),
    *(Entry(f"lens-map-{lens}", partial(lens_map, lens), MAP_TYPES) for lens in ("pinhole", "fisheye")),
    *(
        Entry(f"panorama-map-{projection}", partial(panorama_map, projection), MAP_TYPES)
        for projection in ("plane", "cylindrical", "spherical")
    ),
]
