#!/usr/bin/python3
"""Levels a rolling camera's picture with a climg-set event for each frame. Arguments replace the sink.

The angle stands for a gyroscope's reading, which belongs to one frame however many are in the queue."""

import math
import sys

from pipelines import Gst, play, set_for_each_frame


def roll(frame: Gst.Buffer) -> float:
    return 12 * math.sin(math.tau * frame.pts / Gst.SECOND)


sink = " ".join(sys.argv[1:]) or "videoconvert ! autovideosink"
pipeline = Gst.parse_launch(
    "videotestsrc name=camera pattern=checkers-8 num-buffers=300 ! video/x-raw,format=GRAY8,width=320,height=240 "
    f"! queue ! clwarpaffine name=level ! {sink}"
)
pad = pipeline.get_by_name("camera").get_static_pad("src")
set_for_each_frame(pad, "level", lambda frame: {"angle": -roll(frame)})
for _ in play(pipeline):
    pass
