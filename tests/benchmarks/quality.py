"""Prints the quality table of docs/temporal.md. Its arguments are clean, progressive videos."""

import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from support.footage import camera, film, landscape, psnr, weave, with_noise

from benchmarks.launch import launch
from benchmarks.operations import Array

FRAMES, SETTLING = 60, 4  # the first and last few are not judged


def read_luma(path: str) -> Array:
    video = cv2.VideoCapture(path)
    clip = np.array([cv2.cvtColor(video.read()[1], cv2.COLOR_BGR2GRAY) for _ in range(FRAMES)])
    return clip[:, : clip.shape[1] // 4 * 4, : clip.shape[2] // 4 * 4]


def filtered(clip: Array, element: str = "", passes: tuple[str, ...] = ()) -> Array:
    """Through a GStreamer element or FFmpeg's filters, as the luma of I420."""
    _, height, width = clip.shape
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.pad(clip, ((0, 0), (0, height // 2), (0, 0)), constant_values=128).tofile(folder / "in")
        if element:
            source = f"filesrc location=in ! rawvideoparse format=i420 width={width} height={height}"
            fields = "interlaced=true top-field-first=true" if "deinterlace" in element else ""
            launch(f"{source} {fields} ! {element} ! filesink location=out", folder)
        for filters in passes:
            command = f"ffmpeg -v error -y -f rawvideo -s {width}x{height} -i in -vf {filters} -f rawvideo out"
            subprocess.run(command.split(), cwd=folder, check=True)
        return np.fromfile(folder / "out", np.uint8).reshape(-1, height * 3 // 2, width)[:, :height]


def score(got: Array, clean: Array) -> float:
    return float(psnr(got[SETTLING:-SETTLING], clean[SETTLING:-SETTLING]))


def shake_left(clip: Array) -> float:
    """The deviation of the picture's motion from frame to frame, at the centres of its quarters."""
    places = np.array([[x / 4 * clip.shape[2], y / 4 * clip.shape[1], 1] for x in (1, 3) for y in (1, 3)])
    moves = []
    for first, second in pairwise(clip[15:-15]):
        no_guess: Any = None
        starts = cv2.goodFeaturesToTrack(first, 200, 0.01, 8)
        ends = cv2.calcOpticalFlowPyrLK(first, second, starts, no_guess)[0]
        moves.append(places @ cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=1)[0].T)
    return float(np.sqrt(np.var(moves, 0).sum(1).mean()))


def print_row(task: str, source: str, before: float, ours: float, peers: dict[str, float]) -> None:
    others = ", ".join(f"{name} {figure:.2f}" for name, figure in peers.items())
    print(f"| {task} | {source} | {before:.2f} | **{ours:.2f}** | {others} |", flush=True)


def compare_on(path: str, rng: np.random.Generator) -> None:
    clean, name = read_luma(path), Path(path).stem
    woven = weave(clean)
    peers = {
        "bwdif": score(filtered(woven, passes=("bwdif=send_field:tff",)), clean),
        "`deinterlace`": score(filtered(woven, "deinterlace"), clean),
    }
    print_row(
        "Deinterlace, dB", name, score(woven.repeat(2, 0), clean), score(filtered(woven, "cldeinterlace"), clean), peers
    )
    for deviation in (5, 15):
        noisy = with_noise(rng, clean, deviation)
        settings = {
            "hqdn3d": [f"hqdn3d={k * deviation}" for k in (1, 1.5, 2, 3)],
            "nlmeans": [f"nlmeans={k * deviation}:r=9" for k in (0.6, 0.8, 1)],
            "fftdnoiz": [f"fftdnoiz={min(k * deviation, 30)}:prev=1:next=1" for k in (1.5, 2, 3)],
        }
        peers = {
            peer: max(score(filtered(noisy, passes=(choice,)), clean) for choice in choices)
            for peer, choices in settings.items()
        }
        ours = score(filtered(noisy, "cldenoise"), clean)
        print_row(f"Denoise {deviation} levels, dB", name, score(noisy, clean), ours, peers)


def compare_shake(pan: float, rng: np.random.Generator) -> None:
    scene, size = landscape(rng, 900, 480), (640, 360)
    offsets = rng.normal(0, (3, 3, 0.3), (90, 3))
    clip = np.array(
        [film(scene, size, camera(scene, size, x + pan * (i - 45), y, turn)) for i, (x, y, turn) in enumerate(offsets)]
    )
    peers = {
        "vid.stab": shake_left(filtered(clip, passes=("vidstabdetect", "vidstabtransform"))),
        "`look-ahead=0`": shake_left(filtered(clip, "clstabilize look-ahead=0")),
    }
    source = "a pan" if pan else "a held shot"
    print_row("Shake, pixels", source, shake_left(clip), shake_left(filtered(clip, "clstabilize")), peers)


def main() -> None:
    print("| Task | Clip | Input | Ours | Others |\n|---|---|---|---|---|")
    for path in sys.argv[1:]:
        compare_on(path, np.random.default_rng(1))
    for pan in (0, 2):
        compare_shake(pan, np.random.default_rng(1))


if __name__ == "__main__":
    main()
