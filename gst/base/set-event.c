#include "base/set-event.h"
#include "base/messages.h"
#include "base/set-targets.h"

/* Values are converted by way of text, which is exact, and refuses 2.5 for an integer. */
static void append_text(GString *text, const GValue *value) /* NOLINT(misc-no-recursion) */
{
    if (GST_VALUE_HOLDS_ARRAY(value) || GST_VALUE_HOLDS_LIST(value)) {
        const bool is_array = GST_VALUE_HOLDS_ARRAY(value);
        const guint count = is_array ? gst_value_array_get_size(value) : gst_value_list_get_size(value);
        for (guint i = 0; i < count; i++) {
            append_text(text,
                        is_array ? gst_value_array_get_value(value, i) : gst_value_list_get_value(value, i));
            g_string_append_c(text, ' ');
        }
    } else {
        g_autofree char *word =
            G_VALUE_HOLDS_STRING(value) ? g_value_dup_string(value) : gst_value_serialize(value);
        const char *otherwise = G_VALUE_HOLDS_STRING(value) ? "" : G_VALUE_TYPE_NAME(value);
        g_string_append(text, word ? word : otherwise);
    }
}

static bool parse(GValue *value, const GParamSpec *spec, const char *text)
{
    g_value_init(value, spec->value_type);
    if (G_VALUE_HOLDS_STRING(value)) {
        g_value_set_string(value, text);
        return true;
    }
    if (!G_VALUE_HOLDS_ENUM(value))
        return *text && gst_value_deserialize(value, text);

    GEnumClass *choices = G_PARAM_SPEC_ENUM(spec)->enum_class;
    gint64 number;
    const GEnumValue *choice = g_ascii_string_to_signed(text, 10, 0, G_MAXINT, &number, NULL)
                                   ? g_enum_get_value(choices, (int)number)
                                   : g_enum_get_value_by_nick(choices, text);
    if (choice)
        g_value_set_enum(value, choice->value);
    return choice;
}

typedef struct {
    GObject *object; /* the element, or one of its pads */
    GParamSpec *spec;
    GValue value;
} Change;

static void clear_change(gpointer data)
{
    Change *change = data;
    g_clear_object(&change->object);
    g_value_unset(&change->value);
}

/* A pad's property is named as in gst-launch: sink_0::xpos. */
static bool find_property(GstElement *element, const char *name, Change *change)
{
    if (GST_IS_CHILD_PROXY(element))
        return gst_child_proxy_lookup(GST_CHILD_PROXY(element), name, &change->object, &change->spec);
    change->object = g_object_ref(G_OBJECT(element));
    return (change->spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name));
}

static bool convert(GstElement *element, const char *name, const GValue *given, Change *change,
                    GError **error)
{
    if (!find_property(element, name, change) ||
        !(change->spec->flags & (GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE)))
        return gst_climg_invalid(error, "climg-set: there is no property %s that can change while playing",
                                 name);
    if (G_VALUE_TYPE(given) == change->spec->value_type) {
        gst_value_init_and_copy(&change->value, given);
        return !g_param_value_validate(change->spec, &change->value) ||
               gst_climg_invalid(error, "climg-set: %s cannot have that value", name);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    append_text(text, given);
    return parse(&change->value, change->spec, text->str) ||
           gst_climg_invalid(error, "climg-set: %s cannot be \"%s\"", name, text->str);
}

bool gst_climg_try_set_event(GstElement *element, GstEvent *event, GError **error)
{
    gst_climg_follow_set_targets(element, event);
    if (!gst_event_has_name(event, "climg-set"))
        return false;
    const GstStructure *fields = gst_event_get_structure(event);
    g_autofree char *own_name = gst_element_get_name(element);
    if (g_strcmp0(gst_structure_get_string(fields, "target"), own_name) != 0)
        return false;

    g_autoptr(GArray) changes = g_array_new(FALSE, TRUE, sizeof(Change));
    g_array_set_clear_func(changes, clear_change);
    for (int i = 0; i < gst_structure_n_fields(fields); i++) {
        const char *name = gst_structure_nth_field_name(fields, i);
        if (g_str_equal(name, "target"))
            continue;
        g_array_set_size(changes, changes->len + 1);
        if (!convert(element, name, gst_structure_get_value(fields, name),
                     &g_array_index(changes, Change, changes->len - 1), error))
            return false;
    }
    /* An object's values are taken up together, when it is told of them. */
    g_object_freeze_notify(G_OBJECT(element));
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        g_object_set_property(change->object, change->spec->name, &change->value);
    }
    g_object_thaw_notify(G_OBJECT(element));
    return true;
}
