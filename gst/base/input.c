#include "base/input.h"
#include "base/cuda-caps.h"
#include "base/cuda-library.h"
#include "base/messages.h"
#include "base/output.h"
#include "base/pool.h"
#include <gst/climg/memory.h>

void gst_climg_input_clear(GstClimgInput *input)
{
    if (input->copies)
        gst_buffer_pool_set_active(input->copies, FALSE);
    gst_clear_object(&input->copies);
    input->cuda_has_failed = false;
}

bool gst_climg_input_set_caps(GstClimgInput *input, const GstCaps *caps, ClimgDevice *device, GError **error)
{
    gst_climg_input_clear(input);
    return gst_climg_video_from_caps(&input->video, caps, device, error);
}

bool gst_climg_input_copy(GstClimgInput *input, GstBuffer *buffer, GstBuffer *ours, GError **error)
{
    if (!input->cuda_has_failed && gst_climg_is_cuda_buffer(buffer)) {
        ClimgFrame frame;
        g_autoptr(GError) obstacle = NULL;
        gst_climg_buffer_view(ours, &input->video, gst_climg_memory_device(gst_buffer_peek_memory(ours, 0)),
                              &frame);
        if (gst_climg_cuda_copy(buffer, &input->video, CLIMG_ACCESS_READ, &frame, &obstacle))
            return true;
        GST_WARNING("CUDA frames now come through the host: %s", obstacle->message);
        input->cuda_has_failed = true;
        climg_buffer_discard(frame.planes[0].buffer);
    }
    return gst_climg_buffer_import(buffer, &input->video, ours, error);
}

GstBuffer *gst_climg_input_take(GstClimgInput *input, GstBuffer *buffer, ClimgDevice *device,
                                ClimgFrame *frame, GError **error)
{
    const GstClimgVideo *video = &input->video;
    if (!gst_climg_buffer_check(buffer, video, error))
        return NULL;
    if (gst_climg_buffer_view(buffer, video, device, frame))
        return gst_buffer_ref(buffer);

    if (!input->copies) {
        g_autoptr(GstCaps) caps = gst_video_info_to_caps(&video->info);
        g_autoptr(GstAllocator) allocator = gst_climg_allocator_new(device);
        input->copies = gst_climg_pool_new(allocator, caps, video->info.size, GST_CLIMG_FRAMES_IN_FLIGHT);
    }
    g_autoptr(GstBuffer) copy = NULL;
    if (!input->copies || !gst_buffer_pool_set_active(input->copies, TRUE) ||
        gst_buffer_pool_acquire_buffer(input->copies, &copy, NULL) != GST_FLOW_OK) {
        g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_DEVICE, "Could not allocate a frame");
        return NULL;
    }
    if (!gst_climg_input_copy(input, buffer, copy, error))
        return NULL;
    gst_climg_buffer_view(copy, video, device, frame);
    frame->interlaced = gst_climg_buffer_is_interlaced(buffer, video);
    return g_steal_pointer(&copy);
}

static GstPadProbeReturn excuse_latency(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
    GstQuery *query = GST_PAD_PROBE_INFO_QUERY(info);
    if (GST_QUERY_TYPE(query) != GST_QUERY_LATENCY)
        return GST_PAD_PROBE_OK;
    g_autoptr(GstPad) peer = gst_pad_get_peer(pad);
    if (!peer || !gst_pad_query(peer, query))
        gst_query_set_latency(query, FALSE, 0, GST_CLOCK_TIME_NONE);
    return GST_PAD_PROBE_HANDLED;
}

void gst_climg_input_excuse_latency(GstPad *pad)
{
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH, excuse_latency, NULL,
                      NULL);
}

bool gst_climg_is_gap(GstBuffer *buffer)
{
    return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
}

GstCaps *gst_climg_raw_caps(const char *formats)
{
    g_autofree char *text = g_strdup_printf(GST_VIDEO_CAPS_MAKE("{ %s }"), formats);
    return gst_caps_from_string(text);
}

/* With no `field`, only the media type is looked at. */
static bool template_takes(GstPad *pad, const GstStructure *structure, const char *field)
{
    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(pad),
                       one_field = gst_caps_new_empty_simple(gst_structure_get_name(structure));
    if (field && gst_structure_has_field(structure, field))
        gst_caps_set_value(one_field, field, gst_structure_get_value(structure, field));
    return gst_caps_can_intersect(one_field, known);
}

bool gst_climg_input_check_caps(GstPad *pad, const GstCaps *caps, GError **error)
{
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    const bool is_mosaic = gst_structure_has_name(structure, GST_CLIMG_BAYER);
    GstClimgBayer bayer;
    if (!is_mosaic && !gst_structure_has_name(structure, "video/x-raw"))
        return true;
    if (!template_takes(pad, structure, NULL))
        return is_mosaic
                   ? gst_climg_invalid(error, "The video is a Bayer mosaic: put cldebayer in front")
                   : gst_climg_invalid(error, "It takes " GST_CLIMG_BAYER ", and the video is video/x-raw");
    if (is_mosaic &&
        !gst_climg_bayer_from_format(&bayer, gst_structure_get_string(structure, "format"), error))
        return false;
    if (!template_takes(pad, structure, "format"))
        return gst_climg_invalid(error, "The format %s is not one that it takes: put videoconvert in front",
                                 gst_structure_get_string(structure, "format"));
    return template_takes(pad, structure, "interlace-mode") ||
           gst_climg_invalid(error, GST_CLIMG_NEEDS_PROGRESSIVE);
}

/* Whether what feeds the pad is still to be linked, as a decodebin is until it has found its decoder. */
static bool awaits_link(GstPad *pad)
{
    g_autoptr(GstPad) peer = gst_pad_get_peer(pad);
    g_autoptr(GstPad) next = peer ? gst_pad_get_single_internal_link(peer) : NULL;
    return !peer || (next && awaits_link(next));
}

void gst_climg_input_widen_answer(GstPad *pad, GstQuery *query)
{
    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(pad),
                       any_raw = gst_caps_from_string("video/x-raw; " GST_CLIMG_BAYER);
    GstCaps *asked, *answer;
    if (GST_QUERY_TYPE(query) == GST_QUERY_ACCEPT_CAPS) {
        gst_query_parse_accept_caps(query, &asked);
        g_autoptr(GstCaps) plain = gst_climg_plain_caps(asked);
        if (gst_caps_can_intersect(plain, any_raw) && !gst_climg_input_check_caps(pad, asked, NULL))
            gst_query_set_accept_caps_result(query, TRUE);
    } else if (GST_QUERY_TYPE(query) == GST_QUERY_CAPS) {
        gst_query_parse_caps(query, &asked);
        gst_query_parse_caps_result(query, &answer);
        /* A converter asks with all that it can make, and so is told only what the element takes. */
        if (!answer || (asked ? gst_caps_can_intersect(asked, known) : !awaits_link(pad)))
            return;
        g_autoptr(GstCaps) wider = asked ? gst_caps_intersect(asked, any_raw) : gst_caps_copy(answer);
        for (guint i = 0; !asked && i < gst_caps_get_size(answer); i++) {
            GstStructure *other = gst_structure_copy(gst_caps_get_structure(answer, i));
            gst_structure_remove_fields(other, "format", "interlace-mode", NULL);
            wider = gst_caps_merge_structure(wider, other);
        }
        gst_query_set_caps_result(query, wider);
    }
}
