#include "base/values.h"
#include "base/messages.h"
#include "base/set-event.h"

#define LOCKED(values) \
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(GST_OBJECT_GET_LOCK((values)->owner))

static GQuark offset_quark(void)
{
    return g_quark_from_static_string("climg-values-offset");
}

static GstClimgValues *values_of(GObject *object)
{
    GType type = G_OBJECT_TYPE(object);
    while (!g_type_get_qdata(type, offset_quark()))
        type = g_type_parent(type);
    return G_STRUCT_MEMBER_P(object, GPOINTER_TO_SIZE(g_type_get_qdata(type, offset_quark())));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    GstClimgValues *values = values_of(object);
    LOCKED(values);
    gst_climg_settings_set(values->wanted, id, value);
    values->edited = true;
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    GstClimgValues *values = values_of(object);
    LOCKED(values);
    gst_climg_settings_get(values->wanted, id, value);
}

static void commit(GstClimgValues *values, bool ties)
{
    LOCKED(values);
    if (values->edited)
        gst_climg_settings_replace(&values->pending, gst_climg_settings_copy(values->wanted));
    values->edited = false;
    values->are_tied |= ties && values->pending;
}

/* GObject calls this after the last property of a g_object_set(), so no frame sees half of one. */
static void dispatch_properties_changed(GObject *object, guint count, GParamSpec **specs)
{
    commit(values_of(object), false);
    G_OBJECT_CLASS(g_type_class_peek(GST_TYPE_OBJECT))->dispatch_properties_changed(object, count, specs);
}

void gst_climg_values_install(gpointer klass, const GstClimgSchema *schema, gsize offset)
{
    GObjectClass *object = klass;
    g_type_set_qdata(G_TYPE_FROM_CLASS(klass), offset_quark(), GSIZE_TO_POINTER(offset));
    object->set_property = set_property;
    object->get_property = get_property;
    object->dispatch_properties_changed = dispatch_properties_changed;
    gst_climg_settings_install(schema, object);
}

void gst_climg_values_init(GstClimgValues *values, gpointer owner, const GstClimgSchema *schema)
{
    *values = (GstClimgValues){owner, gst_climg_settings_new(schema)};
}

void gst_climg_values_clear(GstClimgValues *values)
{
    gst_climg_settings_replace(&values->wanted, NULL);
    gst_climg_settings_replace(&values->pending, NULL);
    gst_climg_settings_replace(&values->active, NULL);
}

gpointer gst_climg_values_begin_edit(GstClimgValues *values)
{
    GST_OBJECT_LOCK(values->owner);
    return values->wanted;
}

void gst_climg_values_end_edit(GstClimgValues *values, bool changed)
{
    values->edited |= changed;
    GST_OBJECT_UNLOCK(values->owner);
    if (changed)
        commit(values, true);
}

GstClimgSettings *gst_climg_values_start(GstClimgValues *values)
{
    LOCKED(values);
    gst_climg_settings_replace(&values->pending, gst_climg_settings_copy(values->wanted));
    return gst_climg_settings_copy(values->wanted);
}

static gconstpointer peek_pending(GstClimgValues *values)
{
    LOCKED(values);
    return values->pending;
}

void gst_climg_values_sync(GstClimgValues *values, const GstSegment *segment, GstBuffer *buffer)
{
    if (segment->format != GST_FORMAT_TIME || !gst_object_has_active_control_bindings(values->owner))
        return;
    const GstClockTime time = gst_segment_to_stream_time(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
    gconstpointer before = peek_pending(values);
    if (GST_CLOCK_TIME_IS_VALID(time))
        gst_object_sync_values(values->owner, time);
    commit(values, peek_pending(values) != before);
}

bool gst_climg_values_take_event(GstClimgValues *values, GstEvent *event, GError **error)
{
    GError *failure = NULL;
    if (gst_climg_try_set_event(GST_ELEMENT(values->owner), event, &failure))
        commit(values, true);
    if (!failure)
        return true;
    if (!error)
        gst_climg_post_refusal(values->owner, failure);
    g_propagate_error(error, failure);
    return false;
}

bool gst_climg_values_are_tied(GstClimgValues *values)
{
    LOCKED(values);
    return values->are_tied;
}

GstClimgSettings *gst_climg_values_take(GstClimgValues *values)
{
    LOCKED(values);
    values->are_tied = false;
    return g_steal_pointer(&values->pending);
}

void gst_climg_values_activate(GstClimgValues *values, GstClimgSettings *settings)
{
    GST_OBJECT_LOCK(values->owner);
    g_autoptr(GstClimgSettings) old = values->active;
    values->active = settings ? gst_climg_settings_ref(settings) : NULL;
    GST_OBJECT_UNLOCK(values->owner);
}

GstClimgSettings *gst_climg_values_ref_active(GstClimgValues *values)
{
    LOCKED(values);
    return values->active ? gst_climg_settings_ref(values->active) : NULL;
}

void gst_climg_values_refuse(GstClimgValues *values, const GError *error)
{
    GST_OBJECT_LOCK(values->owner);
    if (!values->edited && !values->pending)
        gst_climg_settings_replace(&values->wanted, gst_climg_settings_copy(values->active));
    GST_OBJECT_UNLOCK(values->owner);
    g_autoptr(GstObject) element =
        GST_IS_PAD(values->owner) ? gst_object_get_parent(values->owner) : gst_object_ref(values->owner);
    if (element)
        gst_climg_post_refusal(element, error);
}

bool gst_climg_values_refresh(GstClimgValues *values,
                              bool (*check)(gpointer settings, gpointer data, GError **error), gpointer data,
                              GError **error)
{
    g_autoptr(GstClimgSettings) offered = gst_climg_values_take(values);
    g_autoptr(GError) refusal = NULL;
    if (!offered)
        return values->active || gst_climg_invalid(error, "There are no good values to go on with");
    if (gst_climg_settings_check(offered, &refusal) && (!check || check(offered, data, &refusal)))
        gst_climg_values_activate(values, offered);
    else if (values->active)
        gst_climg_values_refuse(values, refusal);
    else
        g_propagate_error(error, g_steal_pointer(&refusal));
    return values->active;
}
