#include "base/output.h"
#include "base/cuda-caps.h"
#include "base/device.h"
#include "base/messages.h"
#include "base/pool.h"
#include "base/stamp.h"
#include <gst/climg/memory.h>

/* Outputs are also held by a queue and by the consumer. */
#define OUTPUT_FRAMES (GST_CLIMG_FRAMES_IN_FLIGHT + 2)

/* Running further ahead of the device gains nothing, and would let a stream take several turns in a row. */
#define LONGEST_LEAD_US 1000

/* This many waiting streams keep the bus busy with a frame each. More frames would only wait longer. */
#define CROWD 24

static int waiting_streams; /* atomic */

typedef struct {
    ClimgFence *fence;
    gint64 since;
} InFlight;

static void free_in_flight(gpointer frame)
{
    climg_fence_free(((InFlight *)frame)->fence);
    g_free(frame);
}

static void post_failure(GstAllocator *allocator, const GError *error, GWeakRef *owner)
{
    g_autoptr(GstElement) element = g_weak_ref_get(owner);
    if (element)
        gst_climg_post_error(element, error);
}

static void free_owner(gpointer owner, GClosure *closure)
{
    g_weak_ref_clear(owner);
    g_free(owner);
}

static GstPadProbeReturn note_caps(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    GstCaps *caps;
    if (GST_EVENT_TYPE(info->data) == GST_EVENT_CAPS) {
        gst_event_parse_caps(info->data, &caps);
        gst_climg_cuda_output_set_caps(&((GstClimgOutput *)data)->cuda, caps);
    }
    return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn finish_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    GstClimgOutput *output = data;
    g_autoptr(GError) error = NULL;
    if (gst_climg_cuda_output_convert(&output->cuda, pad, output->device, (GstBuffer **)&info->data,
                                      &error)) {
        gst_climg_stamp_output(info->data, output->latest_entry);
        return GST_PAD_PROBE_OK;
    }
    gst_buffer_unref(info->data);
    GST_PAD_PROBE_INFO_FLOW_RETURN(info) = gst_climg_post_error(output->element, error);
    return GST_PAD_PROBE_HANDLED;
}

void gst_climg_output_init(GstClimgOutput *output, gpointer element)
{
    *output = (GstClimgOutput){element};
    g_mutex_init(&output->profile.lock);
    g_autoptr(GstPad) src = gst_element_get_static_pad(element, "src");
    gst_pad_add_probe(src, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_caps, output, NULL);
    gst_pad_add_probe(src, GST_PAD_PROBE_TYPE_BUFFER, finish_frame, output, NULL);
    gst_climg_stamp_inputs(element, &output->latest_entry);
}

void gst_climg_output_clear(GstClimgOutput *output)
{
    gst_climg_profile_stop(&output->profile);
    g_mutex_clear(&output->profile.lock);
    g_clear_pointer(&output->device, climg_device_unref);
}

void gst_climg_output_start(GstClimgOutput *output)
{
    GstAllocator *allocator = gst_climg_allocator_new(output->device);
    /* Any thread may be in the middle of a map when the element goes. */
    GWeakRef *owner = g_new(GWeakRef, 1);
    g_weak_ref_init(owner, output->element);
    g_signal_connect_data(allocator, "failed", G_CALLBACK(post_failure), owner, free_owner, 0);
    GST_OBJECT_LOCK(output->element);
    output->allocator = allocator;
    GST_OBJECT_UNLOCK(output->element);
}

void gst_climg_output_stop(GstClimgOutput *output)
{
    g_queue_clear_full(&output->fences, free_in_flight);
    gst_climg_cuda_output_clear(&output->cuda);
    gst_climg_profile_stop(&output->profile);
    GST_OBJECT_LOCK(output->element);
    g_autoptr(GstAllocator) allocator = g_steal_pointer(&output->allocator);
    GST_OBJECT_UNLOCK(output->element);
    if (allocator)
        g_signal_handlers_disconnect_matched(allocator, G_SIGNAL_MATCH_FUNC, 0, 0, NULL, post_failure, NULL);
}

bool gst_climg_output_answer(GstClimgOutput *output, GstQuery *query)
{
    if (GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM) {
        g_autoptr(ClimgDevice) device = gst_climg_context_load(output->element, &output->device);
        if (device)
            gst_climg_profile_answer(&output->profile, output->element, device, query);
    }
    return gst_climg_context_answer(output->element, &output->device, query);
}

void gst_climg_output_answer_caps(GstClimgOutput *output, GstPad *pad, const GstCaps *caps, GstQuery *query)
{
    GstCaps *filter;
    gst_query_parse_caps(query, &filter);
    g_autoptr(ClimgDevice) device = gst_climg_context_load(output->element, &output->device);
    g_autoptr(GstCaps) result = gst_climg_caps_in_each_memory(pad, device, caps, filter);
    gst_query_set_caps_result(query, result);
}

bool gst_climg_output_answer_source(GstClimgOutput *output, GstPad *pad, GstQuery *query)
{
    if (GST_QUERY_TYPE(query) != GST_QUERY_CAPS)
        return gst_climg_output_answer(output, query);
    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(pad);
    gst_climg_output_answer_caps(output, pad, known, query);
    return true;
}

bool gst_climg_output_propose(GstClimgOutput *output, GstQuery *query)
{
    GST_OBJECT_LOCK(output->element);
    g_autoptr(GstAllocator) allocator = output->allocator ? gst_object_ref(output->allocator) : NULL;
    GST_OBJECT_UNLOCK(output->element);
    GstCaps *caps;
    GstClimgVideo video;
    gst_query_parse_allocation(query, &caps, NULL);
    if (!allocator || !caps || !gst_climg_video_from_caps(&video, caps, NULL, NULL))
        return false;
    if (gst_climg_caps_have_cuda(caps))
        return true; /* upstream has its own pool */
    g_autoptr(GstBufferPool) pool =
        gst_climg_pool_new(allocator, caps, video.info.size, GST_CLIMG_FRAMES_IN_FLIGHT);
    if (pool) {
        gst_query_add_allocation_pool(query, pool, video.info.size, GST_CLIMG_FRAMES_IN_FLIGHT, 0);
        gst_query_add_allocation_param(query, allocator, NULL);
    }
    return pool != NULL;
}

bool gst_climg_output_decide(GstClimgOutput *output, gsize size, GstQuery *query)
{
    GstCaps *caps;
    guint held_downstream = 0;
    gst_query_parse_allocation(query, &caps, NULL);
    if (gst_query_get_n_allocation_pools(query))
        gst_query_parse_nth_allocation_pool(query, 0, NULL, NULL, &held_downstream, NULL);
    while (gst_query_get_n_allocation_pools(query))
        gst_query_remove_nth_allocation_pool(query, 0);

    const guint frames = MAX(OUTPUT_FRAMES, held_downstream + 1);
    g_autoptr(GstBufferPool) pool = gst_climg_pool_new(output->allocator, caps, size, frames);
    if (pool)
        gst_query_add_allocation_pool(query, pool, size, frames, 0);
    return pool != NULL;
}

/* A frame is finished when it is on `side`. */
static bool throttle(GstClimgOutput *output, ClimgBuffer *frame, ClimgSide side, GError **error)
{
    const InFlight newest = {climg_buffer_fence(frame, side), g_get_monotonic_time()};
    const bool is_crowded = side == CLIMG_SIDE_HOST && g_atomic_int_get(&waiting_streams) >= CROWD;
    g_queue_push_tail(&output->fences, g_memdup2(&newest, sizeof newest));
    bool ok = true;
    while (ok && output->fences.head &&
           (is_crowded || output->fences.length > GST_CLIMG_FRAMES_IN_FLIGHT ||
            newest.since - ((InFlight *)output->fences.head->data)->since > LONGEST_LEAD_US)) {
        InFlight *oldest = g_queue_pop_head(&output->fences);
        g_atomic_int_inc(&waiting_streams);
        ok = gst_climg_throttle_on(oldest->fence, error);
        g_atomic_int_add(&waiting_streams, -1);
        free_in_flight(oldest);
    }
    return ok;
}

bool gst_climg_output_throttle(GstClimgOutput *output, ClimgBuffer *frame, GError **error)
{
    return throttle(output, frame, CLIMG_SIDE_DEVICE, error);
}

bool gst_climg_output_submit(GstClimgOutput *output, GstBuffer *result, GError **error)
{
    ClimgBuffer *bytes = gst_climg_memory_buffer(gst_buffer_peek_memory(result, 0));
    if (!gst_climg_pool_is_read_on_host(result->pool))
        return throttle(output, bytes, CLIMG_SIDE_DEVICE, error);
    return climg_buffer_prefetch(bytes, CLIMG_SIDE_HOST, error) &&
           throttle(output, bytes, CLIMG_SIDE_HOST, error);
}

bool gst_climg_output_pad_fields(const GstClimgVideo *video, const ClimgFrame *frame, GError **error)
{
    if (!frame->interlaced || !video->info.finfo->h_sub[1])
        return true;
    for (guint i = 1; i < MIN(GST_VIDEO_INFO_N_PLANES(&video->info), 3) && frame->planes[i].height % 2; i++) {
        ClimgImage last_of_field = frame->planes[i], spare = frame->planes[i];
        last_of_field.offset += (gsize)MAX(spare.height - 2, 0) * spare.stride;
        spare.offset += (gsize)spare.height * spare.stride;
        last_of_field.height = spare.height = 1;
        if (!climg_copy(&last_of_field, &spare, error))
            return false;
    }
    return true;
}
