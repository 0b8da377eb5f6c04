#include "base/profile.h"

#define QUERY_NAME "climg-profile"

void gst_climg_profile_begin_frame(GstClimgProfile *profile)
{
    g_mutex_lock(&profile->lock);
    if (profile->timer)
        climg_timer_start(profile->timer);
}

void gst_climg_profile_end_frame(GstClimgProfile *profile)
{
    if (profile->timer)
        climg_timer_stop(profile->timer);
    profile->frames++;
    g_mutex_unlock(&profile->lock);
}

void gst_climg_profile_stop(GstClimgProfile *profile)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&profile->lock);
    g_clear_pointer(&profile->timer, climg_timer_free);
    profile->microseconds = 0;
}

void gst_climg_profile_answer(GstClimgProfile *profile, GstElement *element, ClimgDevice *device,
                              GstQuery *query)
{
    const GstStructure *request =
        GST_QUERY_TYPE(query) == GST_QUERY_CUSTOM ? gst_query_get_structure(query) : NULL;
    GValue *entries;
    if (!request || !gst_structure_has_name(request, QUERY_NAME) ||
        !gst_structure_get(request, "entries", G_TYPE_POINTER, &entries, NULL))
        return;

    g_autofree char *name = gst_element_get_name(element);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&profile->lock);
    double seconds;
    if (profile->timer && profile->frames && climg_timer_read(profile->timer, &seconds, NULL))
        profile->microseconds = seconds * 1e6 / (double)profile->frames;
    if (!entries) {
        g_clear_pointer(&profile->timer, climg_timer_free);
        profile->timer = climg_timer_new(device, NULL);
        profile->frames = 0;
    } else if (profile->timer) {
        g_auto(GValue) entry = G_VALUE_INIT;
        g_value_take_boxed(g_value_init(&entry, GST_TYPE_STRUCTURE),
                           gst_structure_new("element", "name", G_TYPE_STRING, name, "kernel_us",
                                             G_TYPE_DOUBLE, profile->microseconds, NULL));
        gst_value_array_prepend_value(entries, &entry);
    }
}

/* Nobody reports the query as handled, so that it goes up every branch. */
static void ask(GstPad *pad, GValue *entries)
{
    g_autoptr(GstQuery) query = gst_query_new_custom(
        GST_QUERY_CUSTOM, gst_structure_new(QUERY_NAME, "entries", G_TYPE_POINTER, entries, NULL));
    gst_pad_peer_query(pad, query);
}

void gst_climg_profile_restart_upstream(GstPad *pad)
{
    ask(pad, NULL);
}

void gst_climg_profile_read_upstream(GstPad *pad, GValue *entries)
{
    ask(pad, entries);
}
