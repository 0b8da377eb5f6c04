#include "elements/filter/redact-detections.h"
#include "base/messages.h"
#include "base/regions.h"
#include "base/selection.h"
#include "elements/filter/redact-hold.h"
#include "elements/filter/redact-stencil.h"
#include <string.h>

static GstClockTime frame_duration(GstBuffer *frame, const GstVideoInfo *info)
{
    /* A guess on the short side makes a hold longer, and never shorter. */
    const GstClockTime unknown = GST_SECOND / 60;
    if (GST_BUFFER_DURATION_IS_VALID(frame) && GST_BUFFER_DURATION(frame) > 0)
        return GST_BUFFER_DURATION(frame);
    return info->fps_n > 0 ? gst_util_uint64_scale_int(GST_SECOND, info->fps_d, info->fps_n) : unknown;
}

/* A jump in time says nothing about whether a subject has left, so it counts as one frame. */
static GstClockTime time_since_last_frame(GstClimgDetections *self, GstBuffer *frame,
                                          const GstVideoInfo *info)
{
    const GstClockTime time = GST_BUFFER_PTS(frame), last = self->last_time;
    const bool runs_on =
        self->has_last_time && GST_CLOCK_TIME_IS_VALID(time) && time > last && !GST_BUFFER_IS_DISCONT(frame);
    self->last_time = time;
    self->has_last_time = GST_CLOCK_TIME_IS_VALID(time);
    return runs_on ? time - last : frame_duration(frame, info);
}

bool gst_climg_detections_update(GstClimgDetections *self, GstBuffer *frame, const GstVideoInfo *info,
                                 GstClockTime hold, GError **error)
{
    g_autoptr(GArray) regions = gst_climg_regions_read(frame, error);
    if (!regions)
        return false;
    const double width = info->width, height = info->height;
    g_autoptr(GArray) seen = g_array_sized_new(FALSE, FALSE, sizeof(GstClimgHeldRegion), regions->len);
    for (guint i = 0; i < regions->len; i++) {
        const GstClimgRegion *r = &g_array_index(regions, GstClimgRegion, i);
        const GstClimgHeldRegion region = {
            {r->box.x / width, r->box.y / height, r->box.width / width, r->box.height / height}, r->type};
        g_array_append_val(seen, region);
    }
    if (!self->held)
        self->held = g_array_new(FALSE, FALSE, sizeof(GstClimgHeldRegion));
    gst_climg_hold_regions(self->held, seen, time_since_last_frame(self, frame, info), hold);
    return true;
}

void gst_climg_detections_choose(GstClimgDetections *self, GstElement *element, const char *types,
                                 const GstVideoInfo *info, double margin, GArray *chosen)
{
    if (g_strcmp0(types, self->types) != 0) {
        g_free(self->types);
        self->types = g_strdup(types);
        self->has_matched_or_warned = false;
    }
    g_autofree char *list_words = gst_climg_type_words(types);
    for (guint i = 0; i < self->held->len; i++) {
        const GstClimgHeldRegion *held = &g_array_index(self->held, GstClimgHeldRegion, i);
        if (!gst_climg_lists_type(list_words, held->type))
            continue;
        const double box[4] = {held->box[0] * info->width, held->box[1] * info->height,
                               held->box[2] * info->width, held->box[3] * info->height};
        const ClimgRegion region = gst_climg_region_around(box, margin);
        g_array_append_val(chosen, region);
        self->has_matched_or_warned = true;
    }
    if (self->held->len > 0 && !self->has_matched_or_warned) {
        const GQuark type = g_array_index(self->held, GstClimgHeldRegion, 0).type;
        gst_climg_warn(element, "roi-type \"%s\" has matched no region yet. One of type \"%s\" stays in view",
                       types, type ? g_quark_to_string(type) : "");
        self->has_matched_or_warned = true;
    }
}

void gst_climg_detections_clear(GstClimgDetections *self)
{
    g_clear_pointer(&self->held, g_array_unref);
    g_clear_pointer(&self->types, g_free);
}
