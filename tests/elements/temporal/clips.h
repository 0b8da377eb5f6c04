/* Short clips, pushed through a rig at 25 frames a second. */
#pragma once

#include "support/suite.h"

#define FRAME_TIME (GST_SECOND / 25)

/* A view of a scene of soft gray squares, whose top left is at (x, y). Every component shows it. */
Picture *scene_at(const char *format, int width, int height, int x, int y);

/* Frame `index` of the stream. */
GstBuffer *stamped(const Picture *picture, int index);

/* Takes `buffer`, and pushes it with the times that it has, after the picture's caps if they are new. */
GstFlowReturn push_buffer(Rig *rig, const Picture *picture, GstBuffer *buffer);
void push_frame(Rig *rig, const Picture *picture, int index);
void push_event(Rig *rig, GstEvent *event);
void push_segment(Rig *rig, double rate);

/* These fail the test unless a frame has come out. */
GstBuffer *pull_buffer(Rig *rig);
Picture *pull_picture(Rig *rig);
