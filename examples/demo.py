"""./dev demo: makes a wide-angle camera's stream fit to publish.

It straightens the lens, levels the picture, hides a private area, smooths noise and halves the size. The frames stay
on the device throughout. Your own video is taken to be from a milder lens, and its middle is hidden.
"""

import argparse
import json
import math
import os
import shlex
import struct
import subprocess
import sys
from array import array
from pathlib import Path
from typing import NamedTuple

SCENE = Path(__file__).resolve().parents[1] / "docs/gallery/demo.jpg"
# A ball moves over the still, so that there is something to play.
ANIMATED_SCENE = (
    "videotestsrc num-buffers=90 pattern=ball background-color=0 animation-mode=frames"
    " ! video/x-raw,format=BGRA,width=640,height=200,framerate=30/1 ! scene.sink_1"
    " filesrc location=/dev/stdin ! jpegdec ! imagefreeze num-buffers=90 ! video/x-raw,framerate=30/1 ! scene.sink_0"
    " compositor name=scene sink_0::zorder=0 sink_1::zorder=1 sink_1::xpos=320 sink_1::ypos=480"
    " ! video/x-raw,format=BGRA ! videoconvert ! video/x-raw,format=I420,colorimetry=bt709"
)
DECODED = "filesrc location=/dev/stdin ! decodebin ! deinterlace ! videoconvert"
TO_PNG = "videoconvert ! video/x-raw,format=RGB ! pngenc snapshot=true ! filesink location="
SHOWN_WIDTH = 640


class Camera(NamedTuple):
    field_of_view: float  # degrees across an equidistant fisheye
    roll: float  # degrees
    private: tuple[float, float, float, float]  # x, y, width and height, as fractions of the corrected picture


SCENE_CAMERA = Camera(150, 6, (0.4, 0.32, 0.2, 0.13))
OTHER_CAMERA = Camera(60, 3, (0.4, 0.35, 0.2, 0.3))


def filters(camera: Camera, width: int, height: int) -> str:
    roll = math.radians(camera.roll)
    scale_to_fill = math.cos(roll) + abs(math.sin(roll)) * max(width / height, height / width)
    private = ",".join(str(round(part * side)) for part, side in zip(camera.private, [width, height] * 2, strict=True))
    return (
        "clcvtcolor ! video/x-raw,format=NV12"
        " ! clremap map-x=lens.npy border=replicate"
        f" ! clwarpaffine angle={camera.roll} scale={scale_to_fill:.3f} border=replicate"
        f" ! clredact rectangles={private} method=pixelate strength=0.12"
        " ! clblur sigma=0.6 ! clpyrdown ! clcvtcolor ! video/x-raw,format=I420"
    )


def launch(pipeline: str, video: Path | None = None) -> None:
    """The video comes in on standard input, so that its name is never read as part of the pipeline."""
    with open(video or os.devnull, "rb") as source:
        if subprocess.run(["gst-launch-1.0", "--quiet", "--no-fault", *shlex.split(pipeline)], stdin=source).returncode:
            sys.exit(f"Could not process {video or 'the result'}")


def save_lens_map(camera: Camera, width: int, height: int) -> None:
    """For each pixel of a view with straight lines, its x and y in the camera's picture, as a NumPy file."""
    focal_length = width / math.radians(camera.field_of_view)
    centre_x, centre_y = (width - 1) / 2, (height - 1) / 2
    positions = array("f")
    for y in range(height):
        for x in range(width):
            tangent = math.hypot(x - centre_x, y - centre_y) / focal_length
            shrink = math.atan(tangent) / tangent if tangent else 1
            positions.extend((centre_x + (x - centre_x) * shrink, centre_y + (y - centre_y) * shrink))
    header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': ({height}, {width}, 2)}}".ljust(117) + "\n"
    Path("lens.npy").write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + bytes(positions))


def save_side_by_side(width: int, height: int) -> None:
    shown = f"width={SHOWN_WIDTH},height={max(SHOWN_WIDTH * height // width, 1)}"
    still = f"pngdec ! videoscale method=lanczos add-borders=false ! video/x-raw,{shown},pixel-aspect-ratio=1/1"
    still += " ! imagefreeze num-buffers=1"
    launch(
        f"compositor name=both sink_1::xpos={SHOWN_WIDTH} ! {TO_PNG}before-after.png"
        f" filesrc location=before.png ! {still} ! both.sink_0 filesrc location=after.png ! {still} ! both.sink_1"
    )


def main() -> None:
    parser = argparse.ArgumentParser("./dev demo", description=__doc__)
    parser.add_argument("folder", type=Path, help=argparse.SUPPRESS)  # ./dev gives it
    parser.add_argument("video", type=lambda name: Path(name).resolve(), nargs="?")
    arguments = parser.parse_args()
    folder, video = arguments.folder, arguments.video
    if video and not video.is_file():
        sys.exit(f"{video} is not a file")
    folder.mkdir(exist_ok=True)
    os.chdir(folder)

    source, camera = (DECODED, OTHER_CAMERA) if video else (ANIMATED_SCENE, SCENE_CAMERA)
    video = video or SCENE
    # Both pictures are of the first frame, and come from the same pixels.
    launch(f"{source} ! {TO_PNG}before.png", video)
    # Multiples of 4, so that the halved frames suit the encoder.
    width, height = (max(side // 4 * 4, 4) for side in struct.unpack(">II", Path("before.png").read_bytes()[16:24]))
    save_lens_map(camera, width, height)
    chain = filters(camera, width, height)
    launch(
        f"{source} ! {chain} ! queue ! clbench warmup=1 silent=true location=report.json"
        " ! x264enc speed-preset=ultrafast ! mp4mux ! filesink location=unfinished.mp4",
        video,
    )
    Path("unfinished.mp4").replace("result.mp4")
    launch(f"filesrc location=result.mp4 ! decodebin ! {TO_PNG}after.png")
    save_side_by_side(width, height)

    report = json.loads(Path("report.json").read_text())
    print(f"Camera:  taken to see {camera.field_of_view} degrees across, and to lean by {camera.roll}")
    print(f"Filters: {chain}")
    print(f"Device:  {report['device']}")
    print(f"Speed:   {report['fps']:.0f} frames a second, with decoding and encoding")
    print(f"Video:   {folder / 'result.mp4'}\nPicture: {folder / 'before-after.png'}")


if __name__ == "__main__":
    main()
