/* The base class of one-input elements. docs/architecture.md says what it takes care of. */
#pragma once

#include "draft.h"
#include "element.h"
#include "exchange.h"
#include "profile.h"

typedef struct {
    GstBaseTransform parent;
    const GstClimgElement *element;

    GstClimgDraft draft;

    /* Under the object lock. */
    GstClimgSettings *active; /* the values that have loaded; only the streaming thread replaces them */
    ClimgMatrix to_output;
    ClimgLensView lens_view; /* zeros if there is none */
    ClimgDevice *device;
    GstAllocator *allocator; /* like the device, it does not change under a frame */

    /* For the streaming thread. */
    GstClimgSettings *proven; /* the last values that made a frame */
    bool has_stream;
    bool refuses_frames;     /* after a bad climg-set, if the element never reverts */
    bool offered_any_layout; /* upstream, without asking downstream */
    GstClimgStream stream;
    gpointer state;
    GstBufferPool *import_pool;
    GQueue fences;
    GstClimgProfile profile;
} GstClimgFilter;

GType gst_climg_filter_get_type(void);

/* filter-settings.c */

/* Loads the values ahead of the first caps, if they are good, or forgets those loaded. */
void gst_climg_filter_preload(GstClimgFilter *self);
void gst_climg_filter_unload(GstClimgFilter *self);

/* Takes up pending values. False after an error on the bus. */
bool gst_climg_filter_refresh(GstClimgFilter *self);

/* Brings passthrough and geometry into line with the active values and the stream. */
void gst_climg_filter_follow_settings(GstClimgFilter *self);

/* After the active values have made a frame, or have failed to. The second is false if it cannot go back. */
void gst_climg_filter_keep_settings(GstClimgFilter *self);
bool gst_climg_filter_revert_settings(GstClimgFilter *self, const GError *error);

/* filter-caps.c */

/* `settings` may be NULL. */
GstClimgAxes gst_climg_filter_axes(const GstClimgElement *element, const GstClimgSettings *settings);

GstCaps *gst_climg_filter_template_caps(const GstClimgElement *element, GstPadDirection direction);
GstCaps *gst_climg_filter_transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                         GstCaps *filter);
GstCaps *gst_climg_filter_fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                      GstCaps *other);

/* filter-metas.c */

gboolean gst_climg_filter_transform_meta(GstBaseTransform *base, GstBuffer *output, GstMeta *meta,
                                         GstBuffer *input);

/* Takes over `event`, and returns it with its pointer position in the input's coordinates. */
GstEvent *gst_climg_filter_map_navigation(GstClimgFilter *self, GstEvent *event);

/* filter-planes.c */

/* Runs the element's hooks on the picture, or on each of its fields. */
bool gst_climg_filter_process(GstClimgFilter *self, GstBuffer *input, const ClimgFrame *src,
                              const ClimgFrame *dst, GError **error);

/* filter-frames.c */

gboolean gst_climg_filter_propose_pool(GstBaseTransform *base, GstQuery *query);
gboolean gst_climg_filter_decide_allocation(GstBaseTransform *base, GstQuery *query);
GstFlowReturn gst_climg_filter_transform(GstBaseTransform *base, GstBuffer *input, GstBuffer *output);
GstFlowReturn gst_climg_filter_inspect(GstBaseTransform *base, GstBuffer *input);

/* `input` itself, or a copy that the device can use. */
GstBuffer *gst_climg_filter_usable_input(GstClimgFilter *self, GstBuffer *input, ClimgFrame *frame,
                                         GError **error);

/* Gives a frame that passes through, copied into the default layout if it has another. */
GstFlowReturn gst_climg_filter_pass_plainly(GstClimgFilter *self, GstBuffer *input, GstBuffer **output);

/* Builds the kernels by running a blank frame. */
void gst_climg_filter_warm_up(GstClimgFilter *self);
