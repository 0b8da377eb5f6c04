#include "clips.h"

static int square_at(int x, int y)
{
    const guint32 seed = (guint32)((x + 900) / 9 * 7919 + (y + 900) / 9) * 2654435761U;
    return 40 + (int)((seed ^ seed >> 15) * 2246822519U >> 24) * 2 / 3;
}

Picture *scene_at(const char *format, int width, int height, int x, int y)
{
    Picture *picture = picture_new(format, width, height);
    FOR_EACH_SAMPLE (picture, c, column, row) {
        int sum = 0;
        for (int i = 0; i < 9; i++)
            sum += square_at(x + (column << picture->info.finfo->w_sub[c]) + i % 3,
                             y + (row << picture->info.finfo->h_sub[c]) + i / 3);
        *picture_at(picture, c, column, row) = sum / 9 << (picture->info.finfo->depth[c] - 8);
    }
    return picture;
}

GstBuffer *stamped(const Picture *picture, int index)
{
    GstBuffer *buffer = picture_pack(picture, NULL);
    GST_BUFFER_PTS(buffer) = index * FRAME_TIME;
    GST_BUFFER_DURATION(buffer) = FRAME_TIME;
    return buffer;
}

GstFlowReturn push_buffer(Rig *rig, const Picture *picture, GstBuffer *buffer)
{
    g_autoptr(GstCaps) current = gst_pad_get_current_caps(rig->harness->srcpad);
    g_autoptr(GstCaps) caps = gst_caps_copy(picture->caps);
    gst_caps_set_simple(caps, "framerate", GST_TYPE_FRACTION, 25, 1, NULL);
    if (!current)
        gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
    else if (!gst_caps_is_equal(current, caps))
        push_event(rig, gst_event_new_caps(caps));
    return gst_harness_push(rig->harness, buffer);
}

void push_frame(Rig *rig, const Picture *picture, int index)
{
    const GstFlowReturn flow = push_buffer(rig, picture, stamped(picture, index));
    assert_quiet(rig->bus);
    fail_unless_equals_int(flow, GST_FLOW_OK);
}

void push_event(Rig *rig, GstEvent *event)
{
    fail_unless(gst_harness_push_event(rig->harness, event));
}

void push_segment(Rig *rig, double rate)
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.rate = rate;
    segment.stop = 100 * FRAME_TIME;
    push_event(rig, gst_event_new_segment(&segment));
}

GstBuffer *pull_buffer(Rig *rig)
{
    GstBuffer *buffer = gst_harness_try_pull(rig->harness);
    fail_unless(buffer, "no frame came out");
    return buffer;
}

Picture *pull_picture(Rig *rig)
{
    g_autoptr(GstBuffer) buffer = pull_buffer(rig);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->sinkpad);
    return picture_unpack(buffer, caps);
}
