/* An object's property values on their way to its frames: from properties, control sources and climg-set. */
#pragma once

#include "base/settings.h"

/* Under the owner's object lock, which these calls take. Values move from `wanted` to `pending` once a call
 * has set all of them, and to `active` when the streaming thread, which alone replaces those, takes them up.
 */
typedef struct {
    GstObject *owner; /* an element, or a pad of one */
    GstClimgSettings *wanted, *pending, *active;
    bool edited;
    bool are_tied; /* the pending values belong to the next frame, and may not come late */
} GstClimgValues;

/* Gives a class the schema's properties, which go to the GstClimgValues at `offset` in its instances. */
void gst_climg_values_install(gpointer klass, const GstClimgSchema *schema, gsize offset);

void gst_climg_values_init(GstClimgValues *values, gpointer owner, const GstClimgSchema *schema);
void gst_climg_values_clear(GstClimgValues *values);

/* For rows that are no properties: these two go around a change to the wanted settings. */
gpointer gst_climg_values_begin_edit(GstClimgValues *values);
void gst_climg_values_end_edit(GstClimgValues *values, bool changed);

/* Offers the wanted values to a stream's first frame, and returns another copy. */
GstClimgSettings *gst_climg_values_start(GstClimgValues *values);

/* Sets the controlled properties for the buffer's stream time. */
void gst_climg_values_sync(GstClimgValues *values, const GstSegment *segment, GstBuffer *buffer);

/* For every event that reaches a sink pad. A climg-set with a bad field sets nothing, and fails; with no
 * `error`, that is a warning. */
bool gst_climg_values_take_event(GstClimgValues *values, GstEvent *event, GError **error);

bool gst_climg_values_are_tied(GstClimgValues *values);

/* The values on offer, or NULL. */
GstClimgSettings *gst_climg_values_take(GstClimgValues *values);

/* `settings` may be NULL. */
void gst_climg_values_activate(GstClimgValues *values, GstClimgSettings *settings);

/* For other threads: a reference to the active values, or NULL. */
GstClimgSettings *gst_climg_values_ref_active(GstClimgValues *values);

/* Warns that the values taken were bad. The properties go back to the active ones, unless they have been set
 * since. */
void gst_climg_values_refuse(GstClimgValues *values, const GError *error);

/* Takes up the values on offer if they are in range and pass `check`, which may be NULL, and otherwise
 * refuses them. Fails if there are no earlier ones to keep. */
bool gst_climg_values_refresh(GstClimgValues *values,
                              bool (*check)(gpointer settings, gpointer data, GError **error), gpointer data,
                              GError **error);
