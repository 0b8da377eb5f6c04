#include "base/messages.h"

GST_DEBUG_CATEGORY(gst_climg_debug);

#define FAILURE_KEY "climg-failure"

bool gst_climg_is_bad_value(const GError *error)
{
    /* A user's program is a value like any other. */
    return g_error_matches(error, CLIMG_ERROR, CLIMG_ERROR_INVALID) ||
           g_error_matches(error, CLIMG_ERROR, CLIMG_ERROR_LIMIT) ||
           g_error_matches(error, CLIMG_ERROR, CLIMG_ERROR_BUILD);
}

static GstResourceError resource_code(const GError *error)
{
    if (g_error_matches(error, CLIMG_ERROR, CLIMG_ERROR_NO_DEVICE))
        return GST_RESOURCE_ERROR_NOT_FOUND;
    if (gst_climg_is_bad_value(error))
        return GST_RESOURCE_ERROR_SETTINGS;
    return GST_RESOURCE_ERROR_FAILED;
}

static void post(GstElement *element, GstMessageType type, const GError *error, const char *outcome)
{
    g_autofree char *name = gst_element_get_name(element);
    g_autofree char *text = g_strdup_printf("%s: %s%s", name, error->message, outcome);
    gst_element_message_full(element, type, GST_RESOURCE_ERROR, (int)resource_code(error),
                             g_utf8_make_valid(text, -1), NULL, __FILE__, GST_FUNCTION, __LINE__);
}

static bool pipeline_is_starting(GstObject *object)
{
    g_autoptr(GstObject) top = gst_object_get_parent(object);
    for (GstObject *parent; top && (parent = gst_object_get_parent(top)); top = parent)
        gst_object_unref(top);
    if (!top)
        return false;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(GST_OBJECT_GET_LOCK(top));
    return GST_STATE(top) == GST_STATE_READY && GST_STATE_NEXT(top) == GST_STATE_PAUSED;
}

GstFlowReturn gst_climg_post_error(gpointer element, const GError *error)
{
    /* gst-launch 1.22 hangs after an error that comes before it has entered its main loop. */
    if (g_strcmp0(g_get_prgname(), "gst-launch-1.0") == 0 && pipeline_is_starting(element))
        g_usleep(100 * G_TIME_SPAN_MILLISECOND);
    const bool is_repeat = g_error_matches(error, CLIMG_ERROR, CLIMG_ERROR_DEVICE) &&
                           !g_object_replace_data(element, FAILURE_KEY, NULL, element, NULL, NULL);
    if (!is_repeat)
        post(element, GST_MESSAGE_ERROR, error, "");
    return GST_FLOW_ERROR;
}

bool gst_climg_has_failed(gpointer element)
{
    return g_object_get_data(element, FAILURE_KEY);
}

void gst_climg_forget_failure(gpointer element)
{
    g_object_set_data(element, FAILURE_KEY, NULL);
}

void gst_climg_warn(gpointer element, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autoptr(GError) error = g_error_new_valist(CLIMG_ERROR, CLIMG_ERROR_INVALID, format, arguments);
    va_end(arguments);
    post(element, GST_MESSAGE_WARNING, error, "");
}

void gst_climg_post_refusal(gpointer element, const GError *error)
{
    post(element, GST_MESSAGE_WARNING, error, ". The last good values stay");
}

void gst_climg_append_double(GValue *array, double number)
{
    GValue value = G_VALUE_INIT;
    g_value_set_double(g_value_init(&value, G_TYPE_DOUBLE), number);
    gst_value_array_append_and_take_value(array, &value);
}
