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

static bool convert(GstElement *element, const char *name, const GValue *given, GValue *value, GError **error)
{
    GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name);
    if (!spec || !(spec->flags & GST_PARAM_MUTABLE_PLAYING))
        return gst_climg_invalid(error, "climg-set: there is no property %s that can change while playing",
                                 name);
    if (G_VALUE_TYPE(given) == spec->value_type) {
        gst_value_init_and_copy(value, given);
        return !g_param_value_validate(spec, value) ||
               gst_climg_invalid(error, "climg-set: %s cannot have that value", name);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    append_text(text, given);
    return parse(value, spec, text->str) ||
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

    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GArray) values = g_array_new(FALSE, TRUE, sizeof(GValue));
    g_array_set_clear_func(values, (GDestroyNotify)g_value_unset);
    for (int i = 0; i < gst_structure_n_fields(fields); i++) {
        const char *name = gst_structure_nth_field_name(fields, i);
        if (g_str_equal(name, "target"))
            continue;
        g_ptr_array_add(names, (gpointer)name);
        g_array_set_size(values, names->len);
        if (!convert(element, name, gst_structure_get_value(fields, name),
                     &g_array_index(values, GValue, values->len - 1), error))
            return false;
    }
    g_object_setv(G_OBJECT(element), names->len, (const char **)names->pdata, (const GValue *)values->data);
    return true;
}
