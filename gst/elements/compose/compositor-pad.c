#include "elements/compose/compositor-pad.h"
#include "base/cuda-library.h"
#include "base/messages.h"
#include "base/metas.h"
#include "base/regions.h"
#include "base/stamp.h"
#include "library/shared/memory.h"
#include <string.h>

typedef GstVideoAggregatorPadClass GstClimgCompositorPadClass;
G_DEFINE_TYPE(GstClimgCompositorPad, gst_climg_compositor_pad, GST_TYPE_VIDEO_AGGREGATOR_PAD)

#define LOCKED(object) g_autoptr(GMutexLocker) locker = g_mutex_locker_new(GST_OBJECT_GET_LOCK(object))

GPtrArray *gst_climg_compositor_pads(gpointer element)
{
    LOCKED(element);
    GPtrArray *pads = g_ptr_array_new_full(GST_ELEMENT(element)->numsinkpads, gst_object_unref);
    for (const GList *link = GST_ELEMENT(element)->sinkpads; link; link = link->next)
        g_ptr_array_add(pads, gst_object_ref(link->data));
    return pads;
}

int gst_climg_compositor_pad_rank(const GstClimgCompositorPad *pad, const GPtrArray *pads)
{
    int rank = 0;
    for (guint i = 0; i < pads->len; i++)
        rank += ((GstClimgCompositorPad *)pads->pdata[i])->number < pad->number;
    return rank;
}

static void forget_frame(GstClimgCompositorPad *pad)
{
    gst_clear_buffer(&pad->given);
    gst_clear_buffer(&pad->usable);
}

void gst_climg_compositor_pad_reset(GstClimgCompositorPad *pad)
{
    forget_frame(pad);
    gst_climg_compositor_pad_hide(pad);
    gst_climg_input_clear(&pad->input);
    gst_video_info_init(&pad->input_info);
    g_clear_pointer(&pad->scene, climg_scene_free);
    g_queue_clear_full(&pad->sets, (GDestroyNotify)gst_mini_object_unref);
    gst_clear_buffer(&pad->before_sets);
    gst_climg_values_activate(&pad->values, NULL);
    gst_climg_settings_unref(gst_climg_values_start(&pad->values));
    LOCKED(pad);
    pad->newest.info.finfo = NULL;
}

static bool has_caps(const GstClimgCompositorPad *pad)
{
    return pad->parent.info.finfo && GST_VIDEO_INFO_FORMAT(&pad->parent.info) != GST_VIDEO_FORMAT_UNKNOWN;
}

/* The parent holds new caps back until it takes the first frame that has them. */
static bool follow_caps(GstClimgCompositorPad *pad, ClimgDevice *device, GError **error)
{
    if (gst_video_info_is_equal(&pad->parent.info, &pad->input_info))
        return true;
    forget_frame(pad);
    g_clear_pointer(&pad->scene, climg_scene_free);
    pad->input_info = pad->parent.info;
    g_autoptr(GstCaps) caps = gst_video_info_to_caps(&pad->input_info);
    return gst_climg_input_set_caps(&pad->input, caps, device, error);
}

static bool check_values(gpointer settings, gpointer data, GError **error)
{
    GstClimgCompositorPad *pad = data;
    if (gst_climg_crop_check(&((GstClimgLayerSettings *)settings)->crop, &pad->input.video, error))
        return true;
    g_prefix_error(error, "On %s, ", GST_PAD_NAME(pad));
    return false;
}

bool gst_climg_compositor_pad_refresh(GstClimgCompositorPad *pad, ClimgDevice *device, GError **error)
{
    if (pad->given != gst_video_aggregator_pad_get_current_buffer(&pad->parent))
        forget_frame(pad);
    return !has_caps(pad) || (follow_caps(pad, device, error) &&
                              gst_climg_values_refresh(&pad->values, check_values, pad, error));
}

/* A camera that shrinks to less than its crop does not stop the others. */
bool gst_climg_compositor_pad_has_picture(GstClimgCompositorPad *pad)
{
    g_autoptr(GError) error = NULL;
    if (!has_caps(pad) || !pad->values.active)
        return false;
    const bool is_left = check_values(pad->values.active, pad, &error);
    g_autoptr(GstElement) element =
        is_left || pad->has_warned_of_crop ? NULL : gst_pad_get_parent_element(GST_PAD(pad));
    if (element)
        gst_climg_warn(element, "%s, so it is not shown", error->message);
    pad->has_warned_of_crop = !is_left;
    return is_left;
}

bool gst_climg_compositor_pad_settings_for_frame(GstClimgCompositorPad *pad, GstClimgLayerSettings *settings)
{
    GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer(&pad->parent);
    if (!gst_climg_compositor_pad_has_picture(pad) || !buffer || gst_climg_is_gap(buffer))
        return false;
    *settings = *(GstClimgLayerSettings *)pad->values.active;
    gst_climg_crop_add_meta(&settings->crop, buffer, &pad->input.video);
    return gst_climg_crop_check(&settings->crop, &pad->input.video, NULL);
}

void gst_climg_compositor_pad_stamp(GstClimgCompositorPad *pad, GstBuffer *output)
{
    /* A frame that is shown again is not late again. */
    if (!pad->usable)
        gst_climg_stamp_copy(output, gst_video_aggregator_pad_get_current_buffer(&pad->parent));
}

bool gst_climg_compositor_pad_needs_host_copy(GstClimgCompositorPad *pad, const ClimgDevice *device)
{
    GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer(&pad->parent);
    return !pad->usable && gst_buffer_n_memory(buffer) && !gst_climg_is_cuda_buffer(buffer) &&
           !gst_climg_memory_is_usable_on(gst_buffer_peek_memory(buffer, 0), device);
}

bool gst_climg_compositor_pad_take_frame(GstClimgCompositorPad *pad, ClimgDevice *device, GError **error)
{
    GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer(&pad->parent);
    if (pad->usable)
        return true;
    if (pad->may_have_fields && GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED))
        return gst_climg_invalid(error, GST_CLIMG_NEEDS_PROGRESSIVE);
    gst_buffer_replace(&pad->given, buffer);
    pad->usable = gst_climg_input_take(&pad->input, buffer, device, &pad->frame, error);
    return pad->usable;
}

static void keep_place(GstClimgCompositorPad *pad, GstClimgPlace place, ClimgMapping *mapping)
{
    LOCKED(pad);
    climg_mapping_unref(pad->mapping);
    pad->mapping = mapping;
    pad->place = place;
}

static bool follow_place(GstClimgCompositorPad *pad, const ClimgLayer *layer, const GstVideoInfo *out,
                         GError **error)
{
    const ClimgRegion box = layer->box;
    const double across = box.width / layer->source_width, down = box.height / layer->source_height;
    const GstClimgPlace place = {box,
                                 {out->width, out->height},
                                 {across, 0, box.x - 0.5 + (0.5 - layer->source_x) * across, 0, down,
                                  box.y - 0.5 + (0.5 - layer->source_y) * down, 0, 0, 1}};
    if (pad->mapping &&
        memcmp(&place, &pad->place, sizeof place) == 0) /* NOLINT(*-memory-comparison,cert-*) */
        return true;
    keep_place(pad, place,
               climg_mapping_new_matrix(out->width, out->height, place.matrix, CLIMG_MAPS_INPUT_TO_OUTPUT,
                                        CLIMG_HORIZON_CLIP_NEGATIVE, error));
    return pad->mapping;
}

bool gst_climg_compositor_pad_show(GstClimgCompositorPad *pad, ClimgLayer *layer, const GstClimgVideo *out,
                                   ClimgDevice *device, GError **error)
{
    if (g_atomic_int_compare_and_exchange(&pad->was_flushed, true, false))
        g_clear_pointer(&pad->scene, climg_scene_free);
    const bool needs_scene = !pad->scene && !gst_climg_video_has_same_light(&pad->input.video, out);
    if (!gst_climg_compositor_pad_take_frame(pad, device, error) ||
        !follow_place(pad, layer, &out->info, error) ||
        (needs_scene && !(pad->scene = climg_scene_new(device, error)))) {
        g_prefix_error(error, "On %s: ", GST_PAD_NAME(pad));
        return false;
    }
    layer->frame = pad->frame;
    layer->tone.scene = pad->scene;
    return true;
}

void gst_climg_compositor_pad_hide(GstClimgCompositorPad *pad)
{
    keep_place(pad, (GstClimgPlace){0}, NULL);
}

static void move_region(const ClimgRegion *region, GArray *moved, gpointer data)
{
    const GstClimgCompositorPad *pad = data;
    const ClimgRegion *box = &pad->place.box;
    ClimgRegion found[CLIMG_MAX_REGION_COPIES];
    if (!climg_mapping_move_region(pad->mapping, pad->input_info.width, pad->input_info.height,
                                   CLIMG_BORDER_CONSTANT, region, found))
        return;
    ClimgRegion inside = {MAX(found->x, box->x), MAX(found->y, box->y)};
    inside.width = (int)(MIN(found->x + found->width, (gint64)box->x + box->width) - inside.x);
    inside.height = (int)(MIN(found->y + found->height, (gint64)box->y + box->height) - inside.y);
    g_array_append_val(moved, inside);
}

void gst_climg_compositor_pad_copy_regions(GstClimgCompositorPad *pad, GstBuffer *output)
{
    gst_climg_regions_copy(output, pad->given, move_region, pad);
}

static GstEvent *event_on_layer(GstClimgCompositorPad *pad, GstEvent *event)
{
    LOCKED(pad);
    const ClimgRegion box = pad->place.box;
    double x, y;
    const bool is_on_it = gst_navigation_event_get_coordinates(event, &x, &y) && x >= box.x && y >= box.y &&
                          x - box.x < box.width && y - box.y < box.height;
    return is_on_it ? gst_climg_map_navigation(gst_event_ref(event), pad->mapping) : NULL;
}

bool gst_climg_compositor_pad_point(GstClimgCompositorPad *pad, GstEvent *event)
{
    GstEvent *moved = event_on_layer(pad, event);
    return moved && gst_pad_push_event(GST_PAD(pad), moved);
}

void gst_climg_compositor_pad_release_sets(GstClimgCompositorPad *pad, GstClimgValues *values)
{
    if (pad->before_sets && pad->before_sets == gst_video_aggregator_pad_get_current_buffer(&pad->parent))
        return;
    gst_clear_buffer(&pad->before_sets);
    for (GstEvent *event; (event = g_queue_pop_head(&pad->sets)); gst_event_unref(event))
        gst_climg_values_take_event(values, event, NULL);
}

void gst_climg_compositor_pad_hold_set(GstClimgCompositorPad *pad, GstEvent *event, GstClimgValues *values)
{
    gst_climg_compositor_pad_release_sets(pad, values);
    g_queue_push_tail(&pad->sets, gst_event_ref(event));
    gst_buffer_replace(&pad->before_sets, gst_video_aggregator_pad_get_current_buffer(&pad->parent));
    gst_climg_compositor_pad_release_sets(pad, values);
}

static void finalize(GObject *object)
{
    GstClimgCompositorPad *pad = (GstClimgCompositorPad *)object;
    gst_climg_compositor_pad_reset(pad);
    gst_climg_values_clear(&pad->values);
    G_OBJECT_CLASS(gst_climg_compositor_pad_parent_class)->finalize(object);
}

static void gst_climg_compositor_pad_class_init(GstClimgCompositorPadClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
    gst_climg_values_install(klass, &gst_climg_layer_schema, offsetof(GstClimgCompositorPad, values));
    /* The parent's would map each frame on the host. */
    klass->prepare_frame = NULL;
    klass->clean_frame = NULL;
}

static void gst_climg_compositor_pad_init(GstClimgCompositorPad *pad)
{
    gst_climg_values_init(&pad->values, pad, &gst_climg_layer_schema);
    gst_climg_compositor_pad_reset(pad);
    gst_climg_input_excuse_latency(GST_PAD(pad));
}
