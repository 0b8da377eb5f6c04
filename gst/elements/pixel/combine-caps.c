#include "elements/pixel/combine-caps.h"
#include "base/cuda-caps.h"

static bool is_mask(gconstpointer pad)
{
    return g_str_equal(GST_OBJECT_NAME(pad), "mask");
}

GstCaps *gst_climg_combine_output_caps(const GstClimgCombinePad *first, GstCaps *downstream)
{
    /* Stated, the colours stay the same through a later change of size. */
    const GstVideoInfo *info = &first->input.video.info;
    g_autoptr(GstCaps) stated = gst_caps_copy(first->caps);
    g_autofree char *colorimetry = gst_video_colorimetry_to_string(&info->colorimetry);
    g_autofree char *site = gst_video_chroma_site_to_string(info->chroma_site);
    if (colorimetry)
        gst_caps_set_simple(stated, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
    if (site && gst_climg_format_is_subsampled(info->finfo))
        gst_caps_set_simple(stated, "chroma-site", G_TYPE_STRING, site, NULL);
    return gst_caps_intersect(gst_caps_can_intersect(stated, downstream) ? stated : first->caps, downstream);
}

static gboolean must_match(GQuark field, GValue *value, gpointer pad)
{
    const char *name = g_quark_to_string(field);
    return g_str_equal(name, "width") || g_str_equal(name, "height") ||
           (g_str_equal(name, "format") && !is_mask(pad));
}

/* From what sink_0 has, or may get. */
static GstCaps *matching_caps(GstPad *pad, GstPad *first, GstCaps *downstream)
{
    g_autoptr(GstCaps) current = gst_pad_get_current_caps(first),
                       wanted = gst_climg_caps_in_each_memory(first, NULL, downstream, NULL),
                       possible = current ? gst_caps_ref(current) : gst_pad_peer_query_caps(first, wanted);
    GstCaps *caps = gst_caps_make_writable(gst_climg_caps_in_each_memory(pad, NULL, possible, NULL));
    for (guint i = 0; i < gst_caps_get_size(caps); i++)
        gst_structure_filter_and_map_in_place(gst_caps_get_structure(caps, i), must_match, pad);
    return caps;
}

/* An input that can match sink_0 is made to. One that cannot is converted here. */
GstCaps *gst_climg_combine_sink_caps(GstPad *pad, GstPad *first, GstPad *src, GstQuery *query)
{
    GstCaps *filter;
    gst_query_parse_caps(query, &filter);
    g_autoptr(GstCaps) output = gst_pad_get_pad_template_caps(src);
    g_autoptr(GstCaps) downstream = gst_pad_peer_query_caps(src, output);
    if (pad == first)
        return g_steal_pointer(&downstream);

    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(pad);
    g_autoptr(GstCaps) wanted = matching_caps(pad, first, downstream);
    g_autoptr(GstCaps) matching = gst_caps_intersect_full(wanted, known, GST_CAPS_INTERSECT_FIRST);
    g_autoptr(GstCaps) possible = gst_pad_peer_query_caps(pad, matching);
    const bool can_match =
        gst_pad_is_active(pad) && gst_caps_can_intersect(possible, filter ? filter : known);
    return gst_caps_ref(can_match ? matching : known);
}
