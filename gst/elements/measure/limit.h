/* What a stream mostly waits for. */
#pragma once

#include "base/stamp.h"

/* Where the time of a run has gone, in seconds. Starts as zeros. */
typedef struct {
    GstClimgDelays upstream; /* of the frames, up to their push */
    double pushing;
    GstClimgDelays downstream; /* within those pushes */
    double backlog;            /* for which frames were left unfinished */
} GstClimgTimeSpent;

/* "upstream", "device", "transfers" or "downstream". `mostly_transfers` says which of the two the device's
 * own time goes to. */
const char *gst_climg_find_limit(const GstClimgTimeSpent *spent, double seconds, bool mostly_transfers);
