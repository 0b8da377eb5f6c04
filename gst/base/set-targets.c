/* An element that sees a climg-set for another cannot tell where it entered the pipeline, so the pipeline's
 * shape does not say whether it will arrive. It is lost if its target has not had it by the time that the
 * event is freed or the target's stream ends. Sequence numbers tell which events a target has had. */
#include "base/set-targets.h"
#include "base/messages.h"

#define TARGETS_KEY "climg-set-targets"

/* In a table by name on the outermost bin. Sequence numbers are GST_SEQNUM_INVALID until there is one. */
typedef struct {
    guint32 newest_had, newest_sent;
    bool has_warned;
} Target;

static GMutex lock; /* of every table */

static GstElement *outermost(GstElement *element)
{
    GstObject *top = gst_object_ref(element);
    for (GstObject *parent; (parent = gst_object_get_parent(top)); top = parent)
        gst_object_unref(top);
    return GST_ELEMENT(top);
}

static Target *find_target(GstElement *top, const char *name)
{
    GHashTable *targets = g_object_get_data(G_OBJECT(top), TARGETS_KEY);
    return targets ? g_hash_table_lookup(targets, name) : NULL;
}

static Target *find_or_add_target(GstElement *top, const char *name)
{
    if (!g_object_get_data(G_OBJECT(top), TARGETS_KEY))
        g_object_set_data_full(G_OBJECT(top), TARGETS_KEY,
                               g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                               (GDestroyNotify)g_hash_table_unref);
    if (!find_target(top, name))
        g_hash_table_insert(g_object_get_data(G_OBJECT(top), TARGETS_KEY), g_strdup(name), g_new0(Target, 1));
    return find_target(top, name);
}

static bool is_after(guint32 seqnum, guint32 other)
{
    return seqnum != GST_SEQNUM_INVALID &&
           (other == GST_SEQNUM_INVALID || gst_util_seqnum_compare(seqnum, other) > 0);
}

static void raise_to(guint32 *newest, guint32 seqnum)
{
    if (is_after(seqnum, *newest))
        *newest = seqnum;
}

/* Warns unless the target has had the event `seqnum`, or there has been a warning about it. */
static void report_if_missed(GstElement *reporter, const char *name, guint32 seqnum, const char *reason)
{
    g_autoptr(GstElement) top = outermost(reporter);
    g_mutex_lock(&lock);
    Target *target = find_or_add_target(top, name);
    const bool warns = !target->has_warned && is_after(seqnum, target->newest_had);
    target->has_warned |= warns;
    g_mutex_unlock(&lock);
    if (warns && *name)
        gst_climg_warn(reporter, "A climg-set for \"%s\" set nothing: %s", name, reason);
    else if (warns)
        gst_climg_warn(reporter, "A climg-set set nothing: %s", reason);
}

static const char never_arrived[] = "it never reached its target. Send it from upstream of that element";

typedef struct {
    GWeakRef reporter;
    char *name;
    guint32 seqnum;
} Watch;

static bool is_running(GstElement *element)
{
    g_autoptr(GstElement) top = outermost(element);
    GST_OBJECT_LOCK(top);
    const bool runs = GST_STATE_TARGET(top) >= GST_STATE_PAUSED;
    GST_OBJECT_UNLOCK(top);
    return runs && top != element;
}

static void event_freed(gpointer data, GstMiniObject *event)
{
    Watch *watch = data;
    g_autoptr(GstElement) reporter = g_weak_ref_get(&watch->reporter);
    if (reporter && is_running(reporter))
        report_if_missed(reporter, watch->name, watch->seqnum, never_arrived);
    g_weak_ref_clear(&watch->reporter);
    g_free(watch->name);
    g_free(watch);
}

static const char *plugin_of(GstElement *element)
{
    GstElementFactory *factory = gst_element_get_factory(element);
    return factory ? gst_plugin_feature_get_plugin_name(GST_PLUGIN_FEATURE(factory)) : NULL;
}

static bool has_ended(GstElement *element)
{
    g_autoptr(GstPad) pad = gst_element_get_static_pad(element, "sink");
    g_autoptr(GstEvent) end = pad ? gst_pad_get_sticky_event(pad, GST_EVENT_EOS, 0) : NULL;
    return end != NULL;
}

/* Why an event for `name` can no longer arrive, or NULL if it may. */
static const char *obstacle(GstElement *element, GstBin *top, const char *name)
{
    g_autoptr(GstElement) target = gst_bin_get_by_name(top, name);
    if (!target)
        return "its target names no element in the pipeline";
    if (g_strcmp0(plugin_of(target), plugin_of(element)) != 0)
        return "its target is not an element of this plugin";
    return has_ended(target) ? never_arrived : NULL;
}

static void follow_set(GstElement *element, GstElement *top, const char *own_name, GstEvent *event)
{
    const char *name = gst_structure_get_string(gst_event_get_structure(event), "target");
    const guint32 seqnum = gst_event_get_seqnum(event);
    if (!name || !*name) {
        report_if_missed(element, "", seqnum, "it needs a target, which is an element's name as a string");
        return;
    }
    g_mutex_lock(&lock);
    Target *target = find_or_add_target(top, name);
    if (g_str_equal(name, own_name))
        raise_to(&target->newest_had, seqnum);
    const bool is_awaited = !target->has_warned && is_after(seqnum, target->newest_had);
    raise_to(&target->newest_sent, seqnum);
    g_mutex_unlock(&lock);
    /* An element outside any bin does not know its neighbours. */
    if (!is_awaited || top == element)
        return;

    const char *reason = obstacle(element, GST_BIN(top), name);
    if (reason) {
        report_if_missed(element, name, seqnum, reason);
        return;
    }
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.name = g_strdup(name), .seqnum = seqnum};
    g_weak_ref_init(&watch->reporter, element);
    gst_mini_object_weak_ref(GST_MINI_OBJECT(event), event_freed, watch);
}

void gst_climg_follow_set_targets(GstElement *element, GstEvent *event)
{
    const GstEventType type = GST_EVENT_TYPE(event);
    const bool is_set = gst_event_has_name(event, "climg-set");
    const bool flushes = type == GST_EVENT_FLUSH_START || type == GST_EVENT_FLUSH_STOP;
    if (!is_set && !flushes && type != GST_EVENT_EOS)
        return;
    g_autoptr(GstElement) top = outermost(element);
    g_autofree char *own_name = gst_element_get_name(element);
    if (is_set) {
        follow_set(element, top, own_name, event);
        return;
    }

    g_mutex_lock(&lock);
    Target *target = find_target(top, own_name);
    /* A flush discards the events on their way, with the frames that they were for. */
    if (target && flushes)
        raise_to(&target->newest_had, target->newest_sent);
    const guint32 newest_sent = target ? target->newest_sent : GST_SEQNUM_INVALID;
    g_mutex_unlock(&lock);
    if (target && !flushes && element->numsinkpads == 1)
        report_if_missed(element, own_name, newest_sent, never_arrived);
}
