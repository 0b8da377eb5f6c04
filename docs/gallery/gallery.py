"""./dev gallery: runs each element on our scene, and writes gallery.md and the pictures into the given folder."""

import contextlib
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import scene
from cv2.typing import MatLike

WIDTH, HEIGHT, DEGREES, FISHEYE_DEGREES = 240, 160, 64, 150
CAPS = f"video/x-raw,format=RGBA,width={WIDTH},height={HEIGHT}"
MOSAIC_CAPS = f"video/x-bayer,format=bggr,width={WIDTH},height={HEIGHT},framerate=1/1"
COLUMNS = 3


def launch(pipeline: str, option: str = "--quiet") -> bytes:
    return subprocess.check_output(["gst-launch-1.0", option, *shlex.split(pipeline)])


def read(name: str, pixel_format: str = "RGBA") -> str:
    return f"filesrc location={name}.png ! pngdec ! videoconvert ! video/x-raw,format={pixel_format} !"


def as_picture(pipeline: str) -> MatLike:
    png = launch(f"{pipeline} ! videoconvert ! video/x-raw,format=RGB ! pngenc snapshot=true ! fdsink")
    picture = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return picture


def as_planes(pipeline: str) -> MatLike:
    return np.hstack(list(np.frombuffer(launch(f"{pipeline} ! fdsink"), np.uint8).reshape(3, -1, WIDTH // 3)))


def as_histograms(pipeline: str) -> MatLike:
    message = launch(f"{pipeline} ! fakesink", "--messages").decode().partition("histogram=")[2].splitlines()[0]
    counts = np.array(re.findall(r"(?<![\w.])\d+", message), float).reshape(4, -1)[:3]
    chart = np.full((HEIGHT, WIDTH, 3), 255, np.uint8)
    for channel, colour in zip(counts / counts.max(), [(0, 0, 220), (0, 160, 0), (220, 60, 0)], strict=True):
        points = np.column_stack([np.linspace(0, WIDTH - 1, len(channel)), (HEIGHT - 5) - channel * (HEIGHT - 10)])
        cv2.polylines(chart, [points.astype(np.int32)], False, colour, 1, cv2.LINE_AA)
    return chart


def as_halves(pipeline: str) -> MatLike:
    """For a clip: the input's last frame on the left, and the output's on the right."""
    before, after = (frames_of(text)[-1] for text in (pipeline.rpartition("!")[0], pipeline))
    return np.hstack([before[:, : WIDTH // 2], after[:, WIDTH // 2 :]])


def as_exposures(pipeline: str) -> MatLike:
    """The same, with the mean of all their frames."""
    before, after = (frames_of(text).mean(0).astype(np.uint8) for text in (pipeline.rpartition("!")[0], pipeline))
    return np.hstack([before[:, : WIDTH // 2], after[:, WIDTH // 2 :]])


def frames_of(pipeline: str) -> MatLike:
    return np.frombuffer(launch(f"{pipeline} ! fdsink"), np.uint8).reshape(-1, HEIGHT, WIDTH, 3)


def read_clip(name: str, options: str = "") -> str:
    return f"filesrc location={name}.bgr ! rawvideoparse format=bgr width={WIDTH} height={HEIGHT} {options} !"


@dataclass
class Exhibit:
    """`before` and `after` are the parts of the pipeline that the page leaves out."""

    shown: str
    note: str = ""
    before: str = read("scene")
    after: str = ""
    draw: Callable[[str], MatLike] = as_picture


# The scene's signal, taken as HLG and converted.
READ_HDR10 = (
    f"{read('scene')} clcvtcolor relabel=true ! video/x-raw,colorimetry=1:1:15:1 ! clcvtcolor"
    " ! video/x-raw,format=P010_10LE,colorimetry=bt2100-pq !"
)
SECTIONS = {
    "Filters": [
        Exhibit("clblur sigma=3"),
        Exhibit('clfilter2d kernel="-2 -1 0 -1 1 1 0 1 2"'),
        Exhibit("clmorphology operation=erode shape=ellipse kernel-width=5"),
        Exhibit("clsobel scale=0.5"),
        Exhibit("cllaplacian scale=2"),
        Exhibit('clredact rectangles="78 37 84 28" method=pixelate strength=0.12'),
    ],
    "Geometry": [
        Exhibit("clwarpaffine angle=15 scale=0.8"),
        Exhibit('clwarpperspective dst-points="50 10 200 30 235 150 5 140"'),
        Exhibit("clremap map-x=ripple.npy border=reflect"),
        Exhibit("clresize add-borders=true ! video/x-raw,width=160,height=160"),
        Exhibit("clflip video-direction=horiz"),
        Exhibit("clcrop left=60 right=40 top=20 bottom=30"),
        Exhibit("clborder left=40 right=40 top=26 bottom=26 border=reflect", "At 160x108", before=read("small")),
        Exhibit("clpyrdown"),
        Exhibit("clpyrup", "After `clpyrdown`", before=f"{read('scene')} clpyrdown !"),
        Exhibit(f"clundistort fisheye-fov={FISHEYE_DEGREES}", "From the fisheye", before=read("fisheye")),
    ],
    "Pixels and colour": [
        Exhibit("clcvtcolor space=rgb-to-hsv", after="! video/x-raw,format=RGBA"),
        Exhibit("cltonemap", "From HDR10 that reaches 1,000 cd/m²", before=READ_HDR10),
        Exhibit("clthreshold otsu=true", "On GRAY8", before=read("scene", "GRAY8")),
        Exhibit('clarithmetic operation=multiply value="0.6 0.9 1.4"'),
        Exhibit("cllut location=sepia.cube"),
        Exhibit(
            "clcombine operation=blend weight=0.3",
            "With a test card",
            before=f"videotestsrc num-buffers=1 pattern=smpte100 ! {CAPS} ! mix.sink_1 {read('scene')} mix.sink_0",
            after="name=mix",
        ),
        Exhibit("clequalizehist method=clahe clip-limit=3 tiles=4", "On Y444", before=read("scene", "Y444")),
    ],
    "Composing": [
        Exhibit(
            "clcompositor layout=grid",
            "Of four inputs",
            before=" ".join(f"{read(name)} wall." for name in ("scene", "fisheye", "disparity"))
            + f" videotestsrc num-buffers=1 pattern=smpte100 ! {CAPS} ! wall.",
            after=f"name=wall ! {CAPS}",
        ),
        Exhibit(
            "cloverlay location=logo.png offset-x=-6 offset-y=6",
            "After `textoverlay`",
            before=f"{read('scene')} textoverlay text=Courtyard font-desc=Sans,40 ypad=6 !",
        ),
    ],
    "Grading and cameras": [
        Exhibit("clbalance contrast=1.2 saturation=1.5 hue=0.1"),
        Exhibit("clsharpen sigma=1.5 amount=2"),
        Exhibit("clcolormap map=inferno", "From the disparity map", before=read("disparity", "GRAY8")),
        Exhibit(
            'cldebayer gains="2 1 1.6"',
            "From a mosaic with a green cast",
            before=f"filesrc location=mosaic.raw blocksize={WIDTH * HEIGHT} ! {MOSAIC_CAPS} !",
        ),
    ],
    "Analysis": [
        Exhibit("clcanny threshold1=100 threshold2=250", "On GRAY8", before=read("scene", "GRAY8")),
        Exhibit("clcorners draw=true max-corners=40 min-distance=10"),
        Exhibit("clmeanshift spatial-radius=9 color-radius=70"),
        Exhibit("cldisparitycolor disparities=255", "From the disparity map", before=read("disparity", "GRAY8")),
        Exhibit("clstats bins=48", "The histograms in its message", draw=as_histograms),
    ],
    "Across frames": [
        Exhibit(
            "cldeinterlace",
            "A pan, before and after",
            before=read_clip("woven", "interlaced=true top-field-first=true"),
            draw=as_halves,
        ),
        Exhibit("cldenoise", "Before and after", before=read_clip("noisy"), draw=as_halves),
        Exhibit("clstabilize", "A long exposure, before and after", before=read_clip("shaky"), draw=as_exposures),
    ],
    "For applications": [
        Exhibit("cltensor width=80 height=80 type=uint8", "The R, G and B planes", draw=as_planes),
        Exhibit("clprogram location=halftone.cl"),
        Exhibit("cltestsrc", before="", after=f"num-buffers=1 ! {CAPS}"),
    ],
}
HALFTONE = """
float4 process(int2 position, climg_frame input, const float *params)
{
    float4 colour = climg_read(input, position / 5 * 5 + 2);
    float inside = clamp(3.0f - length(convert_float2(position % 5 - 2)), 0.0f, 1.0f);
    return (float4)(colour.xyz * inside, 1);
}"""


def write_clips() -> None:
    wide, rng = scene.photograph(WIDTH + 32, HEIGHT + 32, DEGREES), np.random.default_rng(1)

    def views(corners: MatLike) -> MatLike:
        return np.array([wide[y : y + HEIGHT, x : x + WIDTH] for x, y in corners])

    pan = views(np.array([(x, 16) for x in range(0, 32, 4)]))
    np.where(np.arange(HEIGHT)[:, None, None] % 2, pan[1::2], pan[::2]).tofile("woven.bgr")
    (pan + rng.normal(0, 20, pan.shape)).clip(0, 255).astype(np.uint8).tofile("noisy.bgr")
    views(rng.integers(12, 21, (20, 2))).tofile("shaky.bgr")


def write_inputs() -> dict[str, MatLike]:
    """Into the current folder. Returns the pictures that the page shows."""
    pictures: dict[str, MatLike] = {
        "scene": scene.photograph(WIDTH, HEIGHT, DEGREES),
        "fisheye": scene.photograph(WIDTH, HEIGHT, FISHEYE_DEGREES, fisheye=True),
        "disparity": scene.disparity(WIDTH, HEIGHT, DEGREES),
    }
    for name, picture in pictures.items():
        cv2.imwrite(f"{name}.png", picture)
    write_clips()
    cv2.imwrite("small.png", scene.photograph(160, 108, DEGREES))
    x, y = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
    np.save("ripple.npy", np.dstack([x + 4 * np.sin(y / 6), y + 4 * np.sin(x / 12)]))
    sensed = pictures["scene"] / np.array([1.6, 1, 2])
    sensed[y, x, y % 2 + x % 2].astype(np.uint8).tofile("mosaic.raw")
    grays = (0.3 * red + 0.59 * green + 0.11 * blue for blue, green, red in np.ndindex(2, 2, 2))
    Path("sepia.cube").write_text("LUT_3D_SIZE 2\n" + "".join(f"{1.2 * v} {v} {0.7 * v}\n" for v in grays))
    cv2.imwrite(
        "logo.png", cv2.circle(np.zeros((36, 36, 4), np.uint8), (18, 18), 13, (255, 255, 255, 210), 6, cv2.LINE_AA)
    )
    Path("halftone.cl").write_text(HALFTONE)
    return pictures


def before_and_after() -> MatLike:
    """The README's picture."""
    before = scene.photograph(960, 600, FISHEYE_DEGREES, fisheye=True)
    cv2.imwrite("wide.png", before)
    filters = f"clundistort fisheye-fov={FISHEYE_DEGREES} zoom=1.7 ! clredact method=pixelate strength=0.1"
    filters += " rectangles=350,168,260,90"
    both = np.hstack([before, np.full((600, 16, 3), 255, np.uint8), as_picture(f"{read('wide')} {filters}")])
    return cv2.resize(both, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA)


def table(cells: list[tuple[str, str]]) -> str:
    texts = [f"![{name}](gallery/{name}.jpg)<br>{caption}" for name, caption in cells]
    rows = [texts[start : start + COLUMNS] for start in range(0, len(texts), COLUMNS)]
    return "".join(f"| {' | '.join(row)} |\n" for row in [[""] * COLUMNS, ["---"] * COLUMNS, *rows])


def main() -> None:
    docs = Path(sys.argv[1]).resolve()
    page = (
        "# Gallery\n\n`./dev gallery` draws a scene, and runs each element on it. `clupload`, `cldownload` and"
        " `clbench` leave the picture\nas it is. The [reference](reference.md) has the properties.\n\n"
    )
    page += table([("scene", "The scene"), ("fisheye", "Through a fisheye"), ("disparity", "As a disparity map")])
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        pictures = write_inputs() | {"before-after": before_and_after()}
        pictures["demo"] = scene.photograph(1280, 720, FISHEYE_DEGREES, fisheye=True, roll=6)  # for examples/demo.py
        for title, exhibits in SECTIONS.items():
            cells = []
            for exhibit in exhibits:
                name = exhibit.shown.split()[0]
                pictures[name] = exhibit.draw(f"{exhibit.before} {exhibit.shown} {exhibit.after}")
                cells.append((name, f"`{exhibit.shown}`" + (exhibit.note and f"<br>{exhibit.note}")))
            page += f"\n## {title}\n\n{table(cells)}"
    (docs / "gallery").mkdir(exist_ok=True)
    for name, picture in pictures.items():
        cv2.imwrite(str(docs / f"gallery/{name}.jpg"), picture, [cv2.IMWRITE_JPEG_QUALITY, 85])
    (docs / "gallery.md").write_text(page)


if __name__ == "__main__":
    main()
