/* An element's memory, and its results on their way downstream: video, or a tensor. */
#pragma once

#include "base/cuda-output.h"
#include "base/profile.h"
#include "library/shared/video.h"

/* Enough to keep an upload, a kernel and a download going at once. */
#define GST_CLIMG_FRAMES_IN_FLIGHT 4

typedef struct {
    GstElement *element;
    /* Under the element's object lock. They do not change under a frame. */
    ClimgDevice *device;
    GstAllocator *allocator;
    GQueue fences; /* of the frames that are handed on, but that the device may not have finished */
    GstClimgProfile profile;
    GstClimgCudaOutput cuda;
    _Atomic GstClockTime latest_entry; /* for the stamps that clbench reads */
} GstClimgOutput;

/* The element has its pad "src" already. What that pushes under CUDA caps is copied into CUDA memory. */
void gst_climg_output_init(GstClimgOutput *output, gpointer element);
void gst_climg_output_clear(GstClimgOutput *output);

/* Between these two, a map or copy of its memory that fails is the element's error, since many elements carry
 * on after one with a frame that they never read or drew. */
void gst_climg_output_start(GstClimgOutput *output);
void gst_climg_output_stop(GstClimgOutput *output);

/* Does the element's part of a context or profile query. False if it must travel on. */
bool gst_climg_output_answer(GstClimgOutput *output, GstQuery *query);

/* Answers a caps query on any pad of the element with the video of `caps`, in each memory that it can use. */
void gst_climg_output_answer_caps(GstClimgOutput *output, GstPad *pad, const GstCaps *caps, GstQuery *query);

/* As gst_climg_output_answer(), for an aggregator's source pad, whose caps are those of its template. */
bool gst_climg_output_answer_source(GstClimgOutput *output, GstPad *pad, GstQuery *query);

/* Offers a pool to upstream, at any time. */
bool gst_climg_output_propose(GstClimgOutput *output, GstQuery *query);

/* Puts a pool for buffers of `size` bytes in a query that downstream has answered. */
bool gst_climg_output_decide(GstClimgOutput *output, gsize size, GstQuery *query);

/* Waits if too many frames before `frame` are unfinished. */
bool gst_climg_output_throttle(GstClimgOutput *output, ClimgBuffer *frame, GError **error);

/* The same for a result from that pool, which starts on its way to the host if it is likely to be read. */
bool gst_climg_output_submit(GstClimgOutput *output, GstBuffer *result, GError **error);

/* Interlaced 4:2:0 video with 4n + 2 lines has a spare chroma row, which its last line reads. This fills it.
 */
bool gst_climg_output_pad_fields(const GstClimgVideo *video, const ClimgFrame *frame, GError **error);
