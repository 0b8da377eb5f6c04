/* A meta that tells clbench when a frame reached the first of our elements, and what held it up on its way.
 * It has no tags, so other elements pass it on, and it is attached only while some clbench runs. */
#pragma once

#include <climg/climg.h>
#include <gst/gst.h>

/* In seconds. */
typedef struct {
    double waiting, copying; /* as climg_thread_delay() counts them */
    double throttled;        /* the waits that came from having too many frames unfinished */
} GstClimgDelays;

typedef struct {
    GstClockTime entry;
    GstClimgDelays delays;
} GstClimgStamp;

/* Calls nest. */
void gst_climg_stamps_begin(void);
void gst_climg_stamps_end(void);

/* Stamps the frames that reach any sink pad of the element, now or later. `entry` keeps the latest time, for
 * the results of a frame that was not writable. */
void gst_climg_stamp_inputs(GstElement *element, _Atomic GstClockTime *entry);

/* Adds the thread's delays to a frame that is about to be pushed. */
void gst_climg_stamp_output(GstBuffer *buffer, GstClockTime entry);

void gst_climg_stamp_copy(GstBuffer *to, GstBuffer *from);

/* Adds the stamps of a frame to `stamp`. One that is made from several frames is as old as the oldest. */
void gst_climg_stamp_read(GstBuffer *buffer, GstClimgStamp *stamp);

/* This thread's delays so far, and those since an earlier such total. */
GstClimgDelays gst_climg_thread_delays(void);
void gst_climg_delays_add_since(GstClimgDelays *sum, GstClimgDelays before);

/* Adds this thread's delays since they were last taken to `delays`. */
void gst_climg_delays_take(GstClimgDelays *delays);
void gst_climg_delays_add(GstClimgDelays *sum, const GstClimgDelays *more);

/* Waits for an earlier frame, and counts that as throttling. */
bool gst_climg_throttle_on(const ClimgFence *fence, GError **error);
