/* Which frame of an aggregator's pad goes with a frame of the leading pad. Only times matter here. */
#pragma once

#include <gst/base/gstaggregator.h>
#include <stdbool.h>

/* In running time. Both are GST_CLOCK_STIME_NONE for a frame with no timestamp, and they are equal for one
 * with no duration. */
typedef struct {
    GstClockTimeDiff start, end;
} GstClimgSpan;

/* What a following pad remembers. It starts as zeros. */
typedef struct {
    GstBuffer *frame;              /* the latest that the leader has reached */
    GstSegment segment;            /* of that frame */
    bool has_led;                  /* whether the leader has had a frame */
    GstClockTimeDiff leader_start; /* of the last one */
} GstClimgFollower;

/* By how long a live stream should wait. */
typedef enum {
    GST_CLIMG_WAIT_NONE,
    GST_CLIMG_WAIT_UNTIL_DUE, /* a better frame may come */
    GST_CLIMG_WAIT_LONGER,    /* the pad has matched the leader frame for frame, so one is on its way */
} GstClimgWait;

typedef struct {
    GstBuffer *frame; /* borrowed; NULL if the pad has had none, or the right one was lost */
    GstClimgWait wait;
} GstClimgPartner;

GstClimgSpan gst_climg_span_of(GstBuffer *buffer, const GstSegment *segment);

/* The latest frame of `pad` that starts no later than `leader`. */
GstClimgPartner gst_climg_follower_find(GstClimgFollower *follower, GstAggregatorPad *pad,
                                        GstClimgSpan leader);

/* The leader's frame is done with. Lets upstream send the next frame if the partner is over too. */
void gst_climg_follower_step(GstClimgFollower *follower, GstAggregatorPad *pad, GstClimgSpan leader);

void gst_climg_follower_clear(GstClimgFollower *follower);
