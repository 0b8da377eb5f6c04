/* The base class of one-input elements. docs/architecture.md says what it takes care of. */
#pragma once

#include "base/builder.h"
#include "base/element.h"
#include "base/history.h"
#include "base/input.h"
#include "base/output.h"
#include "base/values.h"

/* One set of values, made ready for one stream. */
typedef struct {
    GstClimgSettings *settings;
    GstClimgStream stream;
    GstClimgPicture picture;
    bool passes_through;
    ClimgMapping *mapping;
    ClimgPlan *plan;    /* NULL if there is no work */
    gpointer own_state; /* of an element whose launches are replayed */
} GstClimgJob;

typedef struct {
    GstBaseTransform parent;
    const GstClimgElement *element;
    GstClimgValues values;
    GstClimgInput input;
    GstClimgOutput output;
    GstClimgHistory history;

    /* Under the object lock. */
    GstClimgSettings *trial; /* stand in for the active values while their caps are worked out */
    ClimgMapping *mapping;

    /* For the streaming thread. */
    GstClimgStream stream;
    GstClimgJob *job;      /* for the active values and the stream; NULL until it is needed */
    GstClimgJob *next_job; /* waits for `builder` */
    GstClimgBuilder builder;
    gpointer state;
    bool has_stream, has_made_frame, refuses_frames;
    bool offered_any_layout; /* upstream, without asking downstream */
    bool changes_memory;     /* one pad has CUDA memory, and the other does not */
    int is_paced;            /* atomic; by a live source or by a sink's clock */
} GstClimgFilter;

GType gst_climg_filter_get_type(void);

/* For an element's overrides to chain up to. */
#define GST_CLIMG_FILTER_CLASS ((const GstBaseTransformClass *)g_type_class_peek(gst_climg_filter_get_type()))

void gst_climg_filter_clear_state(GstClimgFilter *self);

/* Tells downstream that nothing comes of `input`. */
void gst_climg_filter_push_gap(GstClimgFilter *self, GstBuffer *input);

/* filter-values.c */

/* Loads the values ahead of the first caps, if they are good, or forgets those loaded. */
void gst_climg_filter_preload(GstClimgFilter *self);
void gst_climg_filter_unload(GstClimgFilter *self);

/* Take up new values: for new caps to be worked out with, or for a frame. False after an error on the bus. */
bool gst_climg_filter_refresh_for_caps(GstClimgFilter *self);
bool gst_climg_filter_refresh(GstClimgFilter *self);

/* Makes and builds the job for the active values and the stream. */
bool gst_climg_filter_prepare(GstClimgFilter *self, GError **error);

/* filter-job.c */

GstClimgJob *gst_climg_job_new(GstClimgFilter *filter, GstClimgSettings *settings,
                               const GstClimgStream *stream, GError **error);
void gst_climg_job_free(GstClimgJob *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClimgJob, gst_climg_job_free)

/* `output` is NULL for a frame that passes through. */
bool gst_climg_filter_run(GstClimgFilter *self, GstBuffer *input, GstBuffer *output, GError **error);

/* Its two halves, for an element that makes several outputs of a frame. The first returns what keeps the
 * planes of `src` alive. */
GstBuffer *gst_climg_filter_take_input(GstClimgFilter *self, GstBuffer *input, ClimgFrame *src,
                                       GError **error);
bool gst_climg_filter_make_output(GstClimgFilter *self, GstBuffer *input, const ClimgFrame *src,
                                  GstBuffer *output, GError **error);

/* filter-caps.c */

/* `settings` may be NULL. */
GstClimgAxes gst_climg_filter_axes(const GstClimgElement *element, const GstClimgSettings *settings);

/* A reference to the values that caps follow, or NULL. */
GstClimgSettings *gst_climg_filter_caps_settings(GstClimgFilter *self);

GstCaps *gst_climg_filter_template_caps(const GstClimgElement *element, GstPadDirection direction);
GstCaps *gst_climg_filter_transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                         GstCaps *filter);
GstCaps *gst_climg_filter_fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                      GstCaps *other);
GstCaps *gst_climg_filter_fixate_from_rgb(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                          GstCaps *other);

/* Takes over plain caps, and follows them with the same for video that brings overlay compositions. */
GstCaps *gst_climg_caps_add_overlays(GstCaps *caps);

/* The structure of `choices` with the cheapest format for `depth` bits, fixed to that format. */
GstCaps *gst_climg_choose_format(const GstCaps *choices, const GstVideoFormatInfo *from, int depth);

/* Describes output caps. What is not video is one row of bytes. */
bool gst_climg_filter_read_output(GstClimgFilter *self, const GstCaps *caps, GstClimgStream *stream,
                                  GError **error);
