/* Kernel time for each element, gathered by a query that clbench sends upstream. */
#pragma once

#include <climg/climg.h>
#include <gst/gst.h>

/* All zeros is a profile that is off. */
typedef struct {
    GMutex lock;
    ClimgTimer *timer;
    guint64 frames;
    /* A frame. It outlasts a restart, since a queue may hold all the frames that are left. */
    double microseconds;
} GstClimgProfile;

/* Put these around the operations of a frame. */
void gst_climg_profile_begin_frame(GstClimgProfile *profile);
void gst_climg_profile_end_frame(GstClimgProfile *profile);
void gst_climg_profile_stop(GstClimgProfile *profile);

/* Does the element's part, if this is a profile query. The query must then travel on upstream. */
void gst_climg_profile_answer(GstClimgProfile *profile, GstElement *element, ClimgDevice *device,
                              GstQuery *query);

/* Starts the profiles of the elements upstream of `pad` afresh. */
void gst_climg_profile_restart_upstream(GstPad *pad);

/* Adds a structure of `name` and `kernel_us` (a frame) for each of them to an array, in stream order. */
void gst_climg_profile_read_upstream(GstPad *pad, GValue *entries);
