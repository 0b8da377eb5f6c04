#!/usr/bin/python3
"""Detects objects in a video, classifies all their boxes from one batch, hides the people and draws the rest.

usage: recognise.py VIDEO [SINK...]

It needs `pip install huggingface_hub onnx onnxruntime safetensors`, and downloads 210 MB of weights once."""

import sys
from collections.abc import Iterator

import gi
import numpy as np
from networks import Array, Classifier, Detector
from pipelines import Gst

gi.require_version("GstVideo", "1.0")
from gi.repository import GstVideo  # noqa: E402

WIDTH, HEIGHT, SIDE, BATCH = 640, 384, 224, 16
IMAGENET = 'antialias=true mean="0.485 0.456 0.406" std="0.229 0.224 0.225"'
Region = tuple[str, list[int]]

if len(sys.argv) < 2:
    sys.exit(__doc__)
sink = " ".join(sys.argv[2:]) or "videoconvert ! autovideosink sync=false"
APPSINK = "appsink sync=false async=false max-buffers=2"
pipeline = Gst.parse_launch(
    f"filesrc name=file ! decodebin ! clupload ! {APPSINK} name=frames "
    f"appsrc name=whole format=time ! cltensor width={WIDTH} height={HEIGHT} {IMAGENET} ! {APPSINK} name=whole-out "
    f"appsrc name=boxes format=time ! cltensor source=regions batch-size={BATCH} width={SIDE} height={SIDE} "
    f"margin=0.1 add-borders=false interpolation=cubic {IMAGENET} ! {APPSINK} name=boxes-out "
    # Live, so that the pipeline plays before the first result reaches the sink.
    "appsrc name=result format=time is-live=true block=true ! clredact roi-type=person hold=0 "
    f"! cloverlay regions=true ! {sink}"
)


def pull(name: str) -> Gst.Sample | None:
    """None at the end of the stream."""
    source = pipeline.get_by_name(name)
    while not (sample := source.emit("try-pull-sample", Gst.SECOND // 10)) and not source.props.eos:
        if message := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
            raise message.parse_error()[0]
    return sample


def push(name: str, frame: Gst.Sample, regions: list[Region]) -> None:
    """The copy shares the frame's pixels, which stay on the device."""
    flags, original = Gst.BufferCopyFlags, frame.get_buffer()
    buffer = original.copy_region(flags.TIMESTAMPS | flags.META | flags.MEMORY, 0, original.get_size())
    for index, (kind, box) in enumerate(regions):
        GstVideo.buffer_add_video_region_of_interest_meta(buffer, kind, *box).id = index
    pipeline.get_by_name(name).emit("push-sample", Gst.Sample.new(buffer, frame.get_caps(), None, None))


def pull_batch(name: str, width: int, height: int) -> tuple[Array, list[Gst.Structure]]:
    """The slots that are used, and what the meta says of each."""
    sample = pull(name)
    assert sample
    buffer = sample.get_buffer()
    meta = buffer.get_custom_meta("GstClimgTensorMeta").get_structure()
    count, slots = meta.get_value("count"), meta.get_array("slots")[1]
    values = np.frombuffer(buffer.extract_dup(0, count * 3 * height * width * 4), np.float32)
    return values.reshape(count, 3, height, width), [slots.get_nth(i).copy() for i in range(count)]


def detect(detector: Detector, frame: Gst.Sample) -> Iterator[Region]:
    push("whole", frame, [])
    tensor, (slot,) = pull_batch("whole-out", WIDTH, HEIGHT)
    scale, offset = ([slot.get_value(f"{name}-{axis}") for axis in "xy"] for name in ("scale", "offset"))
    size = [frame.get_caps().get_structure(0).get_value(side) for side in ("width", "height")]
    for kind, corners in detector(tensor):
        first, last = np.clip(corners * scale + offset, 0, size).round().astype(int)
        if (last > first).all():
            yield kind, [*first.tolist(), *(last - first).tolist()]


def classify(classifier: Classifier, frame: Gst.Sample, regions: list[Region]) -> list[str]:
    push("boxes", frame, regions)
    names: dict[int, str] = {}
    while len(names) < len(regions):
        batch, slots = pull_batch("boxes-out", SIDE, SIDE)
        names |= {slot.get_value("region-id"): name for slot, name in zip(slots, classifier(batch), strict=True)}
    return [names[index] for index in range(len(regions))]


def main() -> None:
    detector, classifier = Detector(WIDTH, HEIGHT), Classifier()
    pipeline.get_by_name("file").props.location = sys.argv[1]
    if pipeline.set_state(Gst.State.PLAYING) == Gst.StateChangeReturn.FAILURE:
        raise pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR).parse_error()[0]
    while frame := pull("frames"):
        regions, labelled = list(detect(detector, frame)), []
        for (kind, box), name in zip(regions, classify(classifier, frame, regions), strict=True):
            print(f"{frame.get_buffer().pts / Gst.SECOND:.2f} s: {kind} at {box}: {name}")
            labelled.append((kind if kind == "person" else name, box))
        push("result", frame, labelled)
    for name in ("whole", "boxes", "result"):
        pipeline.get_by_name(name).emit("end-of-stream")
    end = pipeline.get_bus().timed_pop_filtered(Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
    if end.type == Gst.MessageType.ERROR:
        raise end.parse_error()[0]


try:
    main()
finally:
    pipeline.set_state(Gst.State.NULL)
