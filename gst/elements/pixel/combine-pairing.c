#include "elements/pixel/combine-pairing.h"
#include "base/input.h"

/* Containers round timestamps to a millisecond, so times as close as this are the same. */
#define SAME_TIME ((GstClockTimeDiff)GST_MSECOND)

/* What lies before the segment counts as at its start. */
static GstClockTimeDiff running_time(const GstSegment *segment, GstClockTime position)
{
    guint64 time;
    return gst_segment_to_running_time_full(segment, GST_FORMAT_TIME, position, &time) > 0
               ? (GstClockTimeDiff)time
               : 0;
}

GstClimgSpan gst_climg_span_of(GstBuffer *buffer, const GstSegment *segment)
{
    if (segment->format != GST_FORMAT_TIME || !GST_BUFFER_PTS_IS_VALID(buffer))
        return (GstClimgSpan){GST_CLOCK_STIME_NONE, GST_CLOCK_STIME_NONE};
    const GstClockTime duration = GST_BUFFER_DURATION_IS_VALID(buffer) ? GST_BUFFER_DURATION(buffer) : 0;
    const GstClockTimeDiff first = running_time(segment, GST_BUFFER_PTS(buffer)),
                           second = running_time(segment, GST_BUFFER_PTS(buffer) + duration);
    /* In reverse playback, a frame's end comes first. */
    return (GstClimgSpan){MIN(first, second), MAX(first, second)};
}

/* Frames with no timestamps are joined in order, so they are neither earlier nor later than any. */
static bool is_earlier(GstClockTimeDiff a, GstClockTimeDiff b)
{
    return GST_CLOCK_STIME_IS_VALID(a) && GST_CLOCK_STIME_IS_VALID(b) && a < b - SAME_TIME;
}

static bool is_over(GstClimgSpan span, GstClockTimeDiff time)
{
    return is_earlier(span.start, time) && !is_earlier(time, span.end);
}

static bool is_in_step(const GstClimgFollower *follower)
{
    if (!follower->has_led || !follower->frame)
        return !follower->has_led;
    const GstClockTimeDiff start = gst_climg_span_of(follower->frame, &follower->segment).start;
    return !is_earlier(start, follower->leader_start);
}

/* An element that drops frames marks the next one as a discontinuity. */
static bool was_lost(const GstClimgFollower *follower, GstAggregatorPad *pad, GstBuffer *next,
                     GstClockTimeDiff time)
{
    return follower->frame && GST_BUFFER_IS_DISCONT(next) &&
           gst_segment_is_equal(&follower->segment, &pad->segment) &&
           is_over(gst_climg_span_of(follower->frame, &follower->segment), time);
}

/* A frame stays in the pad's queue for as long as it lasts, so that the aggregator does not wait for the
 * next. */
GstClimgPartner gst_climg_follower_find(GstClimgFollower *follower, GstAggregatorPad *pad,
                                        GstClimgSpan leader)
{
    for (;; gst_aggregator_pad_drop_buffer(pad)) {
        g_autoptr(GstBuffer) next = gst_aggregator_pad_peek_buffer(pad);
        if (!next && gst_aggregator_pad_is_eos(pad))
            return (GstClimgPartner){follower->frame};
        if (!next)
            return (GstClimgPartner){follower->frame,
                                     is_in_step(follower) ? GST_CLIMG_WAIT_LONGER : GST_CLIMG_WAIT_UNTIL_DUE};
        const GstClimgSpan span = gst_climg_span_of(next, &pad->segment);
        if (is_earlier(leader.start, span.start))
            return (GstClimgPartner){was_lost(follower, pad, next, leader.start) ? NULL : follower->frame};
        if (!gst_climg_is_gap(next)) {
            gst_buffer_replace(&follower->frame, next);
            follower->segment = pad->segment;
        }
        if (!is_over(span, leader.start))
            return (GstClimgPartner){follower->frame};
    }
}

void gst_climg_follower_step(GstClimgFollower *follower, GstAggregatorPad *pad, GstClimgSpan leader)
{
    follower->has_led = true;
    follower->leader_start = leader.start;
    g_autoptr(GstBuffer) next = gst_aggregator_pad_peek_buffer(pad);
    if (next && (next == follower->frame || gst_climg_is_gap(next)) &&
        !is_earlier(leader.end, gst_climg_span_of(next, &pad->segment).end))
        gst_aggregator_pad_drop_buffer(pad);
}

void gst_climg_follower_clear(GstClimgFollower *follower)
{
    gst_clear_buffer(&follower->frame);
    follower->has_led = false;
}
