#include "base/device.h"
#include "base/messages.h"

ClimgDevice *gst_climg_context_query_peer(GstPad *pad)
{
    g_autoptr(GstQuery) query = gst_query_new_context(GST_CLIMG_CONTEXT_TYPE);
    GstContext *context = NULL;
    if (gst_pad_peer_query(pad, query))
        gst_query_parse_context(query, &context);
    return gst_climg_context_device(context);
}

static ClimgDevice *given_device(GstElement *element)
{
    g_autoptr(GstContext) context = gst_element_get_context(element, GST_CLIMG_CONTEXT_TYPE);
    return gst_climg_context_device(context);
}

static void ask_application(GstElement *element)
{
    gst_element_post_message(element,
                             gst_message_new_need_context(GST_OBJECT(element), GST_CLIMG_CONTEXT_TYPE));
}

/* Only an application makes a persistent context. */
static ClimgDevice *application_device(GstElement *element)
{
    g_autoptr(GstContext) context = gst_element_get_context(element, GST_CLIMG_CONTEXT_TYPE);
    if (!context) {
        ask_application(element);
        context = gst_element_get_context(element, GST_CLIMG_CONTEXT_TYPE);
    }
    return context && gst_context_is_persistent(context) ? gst_climg_context_device(context) : NULL;
}

static gboolean ask_until_found(GstElement *element, GstPad *pad, gpointer result)
{
    ClimgDevice **device = result;
    *device = gst_climg_context_query_peer(pad);
    return !*device;
}

static ClimgDevice *shared_device(GstElement *element)
{
    ClimgDevice *device = given_device(element);
    if (!device)
        gst_element_foreach_pad(element, ask_until_found, &device);
    if (!device) {
        ask_application(element);
        device = given_device(element);
    }
    return device;
}

ClimgDevice *gst_climg_context_find_device(GstElement *element, const char *selector)
{
    ClimgDevice *device = NULL;
    gst_climg_forget_failure(element);
    if (!selector || !*selector)
        device = shared_device(element);
    else if (g_strcmp0(selector, g_getenv("CLIMG_DEVICE")) == 0)
        device = application_device(element);
    if (device)
        return device;

    g_autoptr(GError) error = NULL;
    device = climg_device_open(selector ? selector : "", &error);
    if (!device) {
        gst_climg_post_error(element, error);
        return NULL;
    }
    GST_INFO_OBJECT(element, "using %s", climg_device_name(device));
    gst_element_post_message(
        element, gst_message_new_have_context(GST_OBJECT(element), gst_climg_context_new(device, false)));
    return device;
}

GstStateChangeReturn gst_climg_context_change_state(GstElement *element, ClimgDevice **device,
                                                    GstStateChange transition, GstElementClass *parent)
{
    /* The second time, the property may have changed. */
    if (transition == GST_STATE_CHANGE_NULL_TO_READY || transition == GST_STATE_CHANGE_READY_TO_PAUSED) {
        g_autofree char *selector = NULL;
        g_object_get(element, "device", &selector, NULL);
        gst_climg_context_store(element, device, gst_climg_context_find_device(element, selector));
        if (!*device)
            return GST_STATE_CHANGE_FAILURE;
    }
    const GstStateChangeReturn result = parent->change_state(element, transition);
    if (transition == GST_STATE_CHANGE_READY_TO_NULL)
        gst_climg_context_store(element, device, NULL);
    return result;
}

bool gst_climg_context_answer(GstElement *element, ClimgDevice **device, GstQuery *query)
{
    const char *type;
    if (GST_QUERY_TYPE(query) != GST_QUERY_CONTEXT || !gst_query_parse_context_type(query, &type) ||
        !g_str_equal(type, GST_CLIMG_CONTEXT_TYPE))
        return false;

    g_autoptr(ClimgDevice) current = gst_climg_context_load(element, device);
    if (!current)
        return false;
    g_autoptr(GstContext) context = gst_climg_context_new(current, false);
    gst_query_set_context(query, context);
    return true;
}

void gst_climg_context_store(GstElement *element, ClimgDevice **device, ClimgDevice *replacement)
{
    GST_OBJECT_LOCK(element);
    ClimgDevice *old = *device;
    *device = replacement;
    GST_OBJECT_UNLOCK(element);
    if (old)
        climg_device_unref(old);
}

ClimgDevice *gst_climg_context_load(GstElement *element, ClimgDevice **device)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(GST_OBJECT_GET_LOCK(element));
    return *device ? climg_device_ref(*device) : NULL;
}
