/* When a stream's frames are finished, which a paced stream's own thread would see only at its next frame.
 * One thread looks on behalf of all the streams in the process, so that none has to wait. */
#pragma once

#include <climg/climg.h>
#include <gst/gst.h>

typedef struct {
    ClimgFence *fence;
    GstClockTime entry;   /* into the first of our elements */
    GstClockTime arrival; /* at the tracker */
    GstClockTime finish;  /* 0 until it is known */
} GstClimgTrackedFrame;

/* Starts as zeros. */
typedef struct {
    ClimgDevice *device; /* NULL until it is started */
    GMutex lock;         /* for what follows */
    GQueue frames;       /* oldest first */
    guint64 samples[CLIMG_ACTIVITY_TRANSFERS + 1];
} GstClimgTracker;

/* Takes over `device`, which may be NULL. */
void gst_climg_tracker_start(GstClimgTracker *tracker, ClimgDevice *device);
void gst_climg_tracker_stop(GstClimgTracker *tracker);

/* Takes over the frame's fence. */
void gst_climg_tracker_add(GstClimgTracker *tracker, GstClimgTrackedFrame frame);

/* Removes the oldest frame if it is finished, or if more than `leave` are left. The caller frees its fence.
 */
bool gst_climg_tracker_take(GstClimgTracker *tracker, guint leave, GstClimgTrackedFrame *frame);

/* Whether the device has been seen at transfers more often than at kernels. */
bool gst_climg_tracker_sees_transfers(GstClimgTracker *tracker);
void gst_climg_tracker_forget_samples(GstClimgTracker *tracker);
