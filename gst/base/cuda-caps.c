#include "base/cuda-caps.h"
#include "base/cuda-library.h"
#include "base/device.h"
#include <gst/video/gstvideofilter.h>

#define CUDA_FEATURE "memory:CUDAMemory"

/* Those of ours that GStreamer 1.22 can allocate. It aborts on others. */
#define OUTPUT_CAPS                                                                                       \
    "video/x-raw(ANY), format = { NV12, I420, RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, RGB, BGR, NV21, YV12, " \
    "Y42B, Y444, P010_10LE, I420_10LE, YUY2, UYVY, GBR, I422_10LE, P016_LE, Y444_16LE }"

/* What NVIDIA's decoders make. */
#define DECODED_CAPS                                                                              \
    "video/x-raw, format = { NV12, P010_10LE, P016_LE, Y444, Y444_16LE }, width = [ 16, 8192 ], " \
    "height = [ 16, 8192 ], framerate = (fraction) [ 0, max ], interlace-mode = progressive"

static bool names(const GstCaps *caps, guint index, const char *feature)
{
    const GstCapsFeatures *features = gst_caps_get_features(caps, index);
    return !gst_caps_features_is_any(features) && gst_caps_features_contains(features, feature);
}

bool gst_climg_caps_have_cuda(const GstCaps *caps)
{
    for (guint i = 0; i < gst_caps_get_size(caps); i++)
        if (names(caps, i, CUDA_FEATURE))
            return true;
    return false;
}

/* Other features, such as that of overlays, stay. */
static GstCaps *copy_into_memory(const GstCaps *caps, guint index, const char *from, const char *to)
{
    GstCapsFeatures *features = gst_caps_features_new(to, NULL);
    const GstCapsFeatures *old = gst_caps_get_features(caps, index);
    for (guint i = 0; i < gst_caps_features_get_size(old); i++)
        if (!g_str_equal(gst_caps_features_get_nth(old, i), from))
            gst_caps_features_add(features, gst_caps_features_get_nth(old, i));
    GstCaps *copy = gst_caps_copy_nth(caps, index);
    gst_caps_set_features(copy, 0, features);
    return copy;
}

GstCaps *gst_climg_plain_caps(const GstCaps *caps)
{
    if (!caps || !gst_climg_caps_have_cuda(caps))
        return caps ? gst_caps_ref((GstCaps *)caps) : NULL;
    GstCaps *plain = gst_caps_new_empty();
    for (guint i = 0; i < gst_caps_get_size(caps); i++)
        plain = gst_caps_merge(
            plain, names(caps, i, CUDA_FEATURE)
                       ? copy_into_memory(caps, i, CUDA_FEATURE, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY)
                       : gst_caps_copy_nth(caps, i));
    return plain;
}

/* As much of the plain caps as a pad can have in CUDA memory. */
static GstCaps *in_cuda_memory(const GstCaps *plain, GstPadDirection direction)
{
    g_autoptr(GstCaps) cuda = gst_caps_new_empty();
    for (guint i = 0; i < gst_caps_get_size(plain); i++)
        if (gst_structure_has_name(gst_caps_get_structure(plain, i), "video/x-raw") &&
            names(plain, i, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY))
            gst_caps_append(cuda,
                            copy_into_memory(plain, i, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, CUDA_FEATURE));
    if (direction == GST_PAD_SINK)
        return g_steal_pointer(&cuda);
    g_autoptr(GstCaps) possible = gst_caps_from_string(OUTPUT_CAPS);
    return gst_caps_intersect_full(cuda, possible, GST_CAPS_INTERSECT_FIRST);
}

GstPadTemplate *gst_climg_template_new(const char *name, GstPadDirection direction, GstPadPresence presence,
                                       GstCaps *plain, GType pad_type)
{
    GstCaps *cuda = in_cuda_memory(plain, direction);
    g_autoptr(GstCaps) caps = gst_caps_merge(plain, cuda);
    return gst_pad_template_new_with_gtype(name, direction, presence, caps, pad_type);
}

static bool is_classed_as(GstElement *element, const char *word)
{
    const char *classes = gst_element_get_metadata(element, GST_ELEMENT_METADATA_KLASS);
    return classes && strstr(classes, word);
}

static bool has_work_on_host(GstElement *element, bool may_convert)
{
    if (!GST_IS_VIDEO_FILTER(element))
        return is_classed_as(element, "Deinterlace");
    /* In GStreamer 1.28, videoscale is classed only as a scaler. */
    return may_convert || !(is_classed_as(element, "Converter") || is_classed_as(element, "Scaler"));
}

/* videocrop, videoscale, deinterlace and their like pass on an offer of any memory, though they cannot work
 * on it, and NVIDIA's decoders take every offer. */
static bool follows_work_on_host(GstPad *pad, bool may_convert) /* NOLINT(misc-no-recursion) */
{
    g_autoptr(GstPad) peer = gst_pad_get_peer(pad);
    if (!peer)
        return false;
    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(peer);
    if (gst_climg_caps_have_cuda(known))
        return false;
    g_autoptr(GstElement) element = gst_pad_get_parent_element(peer);
    if (element && has_work_on_host(element, may_convert))
        return true;
    g_autoptr(GstPad) next = gst_pad_get_single_internal_link(peer);
    return next && follows_work_on_host(next, may_convert);
}

static bool suits_upstream(GstPad *pad, const GstCaps *plain, GstCaps *filter)
{
    g_autoptr(GstCaps) decoded = gst_caps_from_string(DECODED_CAPS),
                       asked = gst_caps_intersect(decoded, filter ? filter : decoded);
    if (!follows_work_on_host(pad, !gst_caps_is_subset(asked, plain)))
        return true;
    /* Unless there is no choice. */
    g_autoptr(GstCaps) any_plain = gst_caps_new_empty_simple("video/x-raw"),
                       possible = gst_pad_peer_query_caps(pad, any_plain);
    return gst_caps_is_empty(possible);
}

GstCaps *gst_climg_caps_in_each_memory(GstPad *pad, ClimgDevice *device, const GstCaps *caps, GstCaps *filter)
{
    g_autoptr(GstCaps) result = gst_climg_plain_caps(caps);
    if (!device || (gst_climg_pad_can_share_cuda(pad, device) &&
                    (GST_PAD_IS_SRC(pad) || suits_upstream(pad, result, filter)))) {
        GstCaps *cuda = in_cuda_memory(result, GST_PAD_DIRECTION(pad));
        result = gst_caps_merge(result, cuda);
    }
    return filter ? gst_caps_intersect_full(filter, result, GST_CAPS_INTERSECT_FIRST)
                  : g_steal_pointer(&result);
}

/* Plain caps carry our own memory, which needs no copy at all, so they suit an element of ours. They also
 * suit a peer that takes any memory. */
static bool peer_prefers(GstPad *pad, const GstCaps *cuda)
{
    g_autoptr(ClimgDevice) ours = gst_climg_context_query_peer(pad);
    g_autoptr(GstCaps) wanted = ours ? gst_caps_new_empty() : gst_pad_peer_query_caps(pad, NULL);
    for (guint i = 0; i < gst_caps_get_size(wanted); i++) {
        g_autoptr(GstCaps) choice = gst_caps_copy_nth(wanted, i);
        if (gst_climg_caps_have_cuda(choice) && gst_caps_can_intersect(choice, cuda))
            return true;
    }
    return false;
}

GstCaps *gst_climg_choose_memory(GstPad *pad, ClimgDevice *device, GstCaps *plain, const GstCaps *allowed)
{
    if (!gst_climg_caps_have_cuda(allowed))
        return plain;
    g_autoptr(GstCaps) cuda = in_cuda_memory(plain, GST_PAD_SRC);
    if (gst_caps_can_intersect(cuda, allowed) && gst_climg_pad_can_share_cuda(pad, device) &&
        (!gst_caps_can_intersect(plain, allowed) || peer_prefers(pad, cuda)))
        gst_caps_replace(&plain, cuda);
    return plain;
}
