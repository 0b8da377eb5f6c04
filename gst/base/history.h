/* For a filter whose results need later frames. It holds the frames back, each with its own values and with
 * the events that follow it, and takes care of latency, QoS and draining.
 *
 * The element's `process` makes no frame. It is only planned, which checks the values and builds the kernels.
 */
#pragma once

#include "base/element.h"
#include <gst/base/gstbasetransform.h>

typedef struct {
    GstBuffer
        *label; /* the input's times, flags and metas. A foreign buffer goes straight back to its pool */
    GstBuffer *pixels; /* keeps `frame` alive */
    ClimgFrame frame;
    gpointer settings;
    GQueue events;
} GstClimgHeldFrame;

/* A frame whose turn has come. Its neighbours are those in the stream's order, or NULL. */
typedef struct {
    GstBaseTransform *element;
    const GstClimgStream *stream;
    gpointer state;
    const GstClimgHeldFrame *previous, *current, *next;
} GstClimgTurn;

struct GstClimgHistoryRules {
    /* How many later frames a frame waits for. The values may be out of range. */
    int (*frames_ahead)(gconstpointer settings, const GstVideoInfo *in);
    /* Optional. Sees each frame as it arrives. */
    bool (*take)(gpointer state, const GstClimgHeldFrame *frame, const GstClimgStream *stream,
                 GError **error);
    /* Calls gst_climg_history_push() for each result of the frame. */
    GstFlowReturn (*give)(const GstClimgTurn *turn);
};

typedef struct {
    GstClockTime pts, duration;
    bool is_extra;         /* another result of the frame comes before it */
    ClimgMapping *mapping; /* NULL if pixels stay in place */
    ClimgFrameWork work;   /* is not called for a result that is late */
    gpointer data;
} GstClimgResult;

GstFlowReturn gst_climg_history_push(const GstClimgTurn *turn, const GstClimgResult *result);

/* The rest is for GstClimgFilter. It starts as zeros. */
typedef struct {
    GQueue waiting;
    GstClimgHeldFrame *previous;
    bool owes_discont;
    guint64 processed, dropped;

    /* Under the object lock. */
    GstClockTime interval; /* the longest yet, of a stream that states no rate */
    GstClockTime latency;  /* as last reported */
    bool has_reported_latency, has_deadline;
    GstClockTime deadline; /* a result is late up to this running time */
    double proportion;
} GstClimgHistory;

void gst_climg_history_install(GstBaseTransformClass *klass);

/* Gives out all the frames that wait, and starts afresh. Other filters have none. */
GstFlowReturn gst_climg_history_drain(GstBaseTransform *base);
