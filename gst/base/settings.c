#include "base/settings.h"
#include "base/messages.h"

#define FIELD(Type, settings, property) G_STRUCT_MEMBER(Type, settings, (property)->offset)

const GstClimgEnum gst_climg_borders = {
    "GstClimgBorder", (const GEnumValue[]){{CLIMG_BORDER_CONSTANT, "border-color", "constant"},
                                           {CLIMG_BORDER_REPLICATE, "aaa|abcd|ddd", "replicate"},
                                           {CLIMG_BORDER_REFLECT, "cba|abcd|dcb", "reflect"},
                                           {CLIMG_BORDER_REFLECT_101, "dcb|abcd|cba", "reflect-101"},
                                           {CLIMG_BORDER_WRAP, "bcd|abcd|abc", "wrap"},
                                           {0}}};

static const GEnumValue interpolations[] = {{CLIMG_INTERPOLATION_AUTO, GST_CLIMG_AUTO_BLURB, "auto"},
                                            {CLIMG_INTERPOLATION_NEAREST, "Nearest pixel", "nearest"},
                                            {CLIMG_INTERPOLATION_LINEAR, "Bilinear", "linear"},
                                            {CLIMG_INTERPOLATION_CUBIC, "Bicubic", "cubic"},
                                            {0}};
const GstClimgEnum gst_climg_warp_interpolations = {"GstClimgWarpInterpolation", interpolations};
const GstClimgEnum gst_climg_interpolations = {"GstClimgInterpolation", &interpolations[1]};

static void accept_every_value(gpointer klass, gpointer data)
{
    G_PARAM_SPEC_CLASS(klass)->value_validate = NULL;
#if GLIB_CHECK_VERSION(2, 74, 0)
    G_PARAM_SPEC_CLASS(klass)->value_is_valid = NULL;
#endif
}

/* GObject drops a number that is out of range, and the element would run on with its default. These specs
 * state their range, but let every value through to be checked with the rest. */
static gpointer lenient_spec(GType parent, const char *type_name, const GstClimgProperty *property,
                             GParamFlags flags)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    GType type = g_type_from_name(type_name);
    if (!type) {
        GTypeQuery sizes;
        g_type_query(parent, &sizes);
        type = g_type_register_static_simple(parent, type_name, sizes.class_size, accept_every_value,
                                             sizes.instance_size, NULL, 0);
    }
    return g_param_spec_internal(type, property->name, property->name, property->blurb, flags);
}

static GType enum_type(const GstClimgEnum *choices)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const GType type = g_type_from_name(choices->type_name);
    return type ? type : g_enum_register_static(choices->type_name, choices->values);
}

static GParamSpec *spec_new(const GstClimgProperty *p)
{
    GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;
    if (p->set_before_start)
        flags |= GST_PARAM_MUTABLE_READY;
    else
        flags |= GST_PARAM_MUTABLE_PLAYING | (p->kind == GST_CLIMG_KIND_TEXT ? 0 : GST_PARAM_CONTROLLABLE);

    switch (p->kind) {
    case GST_CLIMG_KIND_INT: {
        GParamSpecInt *spec = lenient_spec(G_TYPE_PARAM_INT, "GstClimgParamInt", p, flags);
        spec->minimum = (int)p->lowest;
        spec->maximum = (int)p->highest;
        spec->default_value = (int)p->initial;
        return G_PARAM_SPEC(spec);
    }
    case GST_CLIMG_KIND_DOUBLE: {
        GParamSpecDouble *spec = lenient_spec(G_TYPE_PARAM_DOUBLE, "GstClimgParamDouble", p, flags);
        spec->minimum = p->lowest;
        spec->maximum = p->highest;
        spec->default_value = p->initial;
        return G_PARAM_SPEC(spec);
    }
    case GST_CLIMG_KIND_SWITCH:
        return g_param_spec_boolean(p->name, p->name, p->blurb, p->initial != 0, flags);
    case GST_CLIMG_KIND_ENUM:
        return g_param_spec_enum(p->name, p->name, p->blurb, enum_type(p->choices), (int)p->initial, flags);
    case GST_CLIMG_KIND_COLOR:
        return g_param_spec_uint(p->name, p->name, p->blurb, 0, G_MAXUINT32, (guint)p->initial, flags);
    default:
        return g_param_spec_string(p->name, p->name, p->blurb, NULL, flags);
    }
}

void gst_climg_settings_install(const GstClimgSchema *schema, GObjectClass *klass)
{
    for (const GstClimgProperty *p = schema->properties; p->name; p++)
        if (p->blurb)
            g_object_class_install_property(klass, p - schema->properties + 1, spec_new(p));
}

static const GstClimgProperty *properties_of(gconstpointer settings)
{
    return ((const GstClimgSettings *)settings)->schema->properties;
}

static char *text_new(const char *text)
{
    return text && *text ? g_ref_string_new(text) : NULL;
}

static GstClimgSettings *blank(const GstClimgSchema *schema)
{
    GstClimgSettings *settings = schema->defaults
                                     ? g_atomic_rc_box_dup(schema->size, (gpointer)schema->defaults)
                                     : g_atomic_rc_box_alloc0(schema->size);
    settings->schema = schema;
    settings->sampling = (ClimgWarpParams)CLIMG_WARP_PARAMS_INIT;
    return settings;
}

gpointer gst_climg_settings_new(const GstClimgSchema *schema)
{
    GstClimgSettings *settings = blank(schema);
    for (const GstClimgProperty *p = schema->properties; p->name; p++) {
        if (p->offset == offsetof(GstClimgSettings, device))
            settings->device = text_new(g_getenv("CLIMG_DEVICE"));
        else if (p->kind == GST_CLIMG_KIND_DOUBLE)
            FIELD(double, settings, p) = p->initial;
        else if (p->kind == GST_CLIMG_KIND_SWITCH)
            FIELD(bool, settings, p) = p->initial != 0;
        else if (p->kind < GST_CLIMG_KIND_TEXT)
            FIELD(guint, settings, p) = (guint)(gint64)p->initial;
    }
    return settings;
}

gpointer gst_climg_settings_copy(gconstpointer settings)
{
    GstClimgSettings *copy = blank(((const GstClimgSettings *)settings)->schema);
    copy->given = ((const GstClimgSettings *)settings)->given;
    for (const GstClimgProperty *p = properties_of(settings); p->name; p++) {
        if (p->kind == GST_CLIMG_KIND_DOUBLE)
            FIELD(double, copy, p) = FIELD(double, settings, p);
        else if (p->kind == GST_CLIMG_KIND_SWITCH)
            FIELD(bool, copy, p) = FIELD(bool, settings, p);
        else if (p->kind < GST_CLIMG_KIND_TEXT)
            FIELD(guint, copy, p) = FIELD(guint, settings, p);
        else if (p->kind == GST_CLIMG_KIND_TEXT && FIELD(char *, settings, p))
            FIELD(char *, copy, p) = g_ref_string_acquire(FIELD(char *, settings, p));
        else if (p->kind == GST_CLIMG_KIND_BYTES && FIELD(GBytes *, settings, p))
            FIELD(GBytes *, copy, p) = g_bytes_ref(FIELD(GBytes *, settings, p));
    }
    return copy;
}

gpointer gst_climg_settings_ref(gpointer settings)
{
    return g_atomic_rc_box_acquire(settings);
}

static void clear(gpointer settings)
{
    const GstClimgSchema *schema = ((GstClimgSettings *)settings)->schema;
    if (schema->unload)
        schema->unload(settings);
    for (const GstClimgProperty *p = schema->properties; p->name; p++) {
        if (p->kind == GST_CLIMG_KIND_TEXT)
            g_clear_pointer(&FIELD(char *, settings, p), g_ref_string_release);
        else if (p->kind == GST_CLIMG_KIND_BYTES)
            g_clear_pointer(&FIELD(GBytes *, settings, p), g_bytes_unref);
    }
}

void gst_climg_settings_unref(gpointer settings)
{
    g_atomic_rc_box_release_full(settings, clear);
}

void gst_climg_settings_replace(GstClimgSettings **slot, GstClimgSettings *settings)
{
    g_clear_pointer(slot, gst_climg_settings_unref);
    *slot = settings;
}

void gst_climg_settings_set(gpointer settings, guint id, const GValue *value)
{
    const GstClimgProperty *p = &properties_of(settings)[id - 1];
    ((GstClimgSettings *)settings)->given |= G_GUINT64_CONSTANT(1) << (id - 1);
    switch (p->kind) {
    case GST_CLIMG_KIND_INT:
        FIELD(int, settings, p) = g_value_get_int(value);
        break;
    case GST_CLIMG_KIND_DOUBLE:
        FIELD(double, settings, p) = g_value_get_double(value);
        break;
    case GST_CLIMG_KIND_SWITCH:
        FIELD(bool, settings, p) = g_value_get_boolean(value);
        break;
    case GST_CLIMG_KIND_ENUM:
        FIELD(int, settings, p) = g_value_get_enum(value);
        break;
    case GST_CLIMG_KIND_COLOR:
        FIELD(guint, settings, p) = g_value_get_uint(value);
        break;
    default:
        g_clear_pointer(&FIELD(char *, settings, p), g_ref_string_release);
        FIELD(char *, settings, p) = text_new(g_value_get_string(value));
    }
}

void gst_climg_settings_get(gconstpointer settings, guint id, GValue *value)
{
    const GstClimgProperty *p = &properties_of(settings)[id - 1];
    switch (p->kind) {
    case GST_CLIMG_KIND_INT:
        g_value_set_int(value, FIELD(int, settings, p));
        break;
    case GST_CLIMG_KIND_DOUBLE:
        g_value_set_double(value, FIELD(double, settings, p));
        break;
    case GST_CLIMG_KIND_SWITCH:
        g_value_set_boolean(value, FIELD(bool, settings, p));
        break;
    case GST_CLIMG_KIND_ENUM:
        g_value_set_enum(value, FIELD(int, settings, p));
        break;
    case GST_CLIMG_KIND_COLOR:
        g_value_set_uint(value, FIELD(guint, settings, p));
        break;
    default:
        g_value_set_string(value, FIELD(char *, settings, p));
    }
}

bool gst_climg_settings_is_given(gconstpointer settings, gconstpointer field)
{
    const GstClimgProperty *rows = properties_of(settings), *p = rows;
    while (G_STRUCT_MEMBER_P(settings, p->offset) != field)
        p++;
    return ((const GstClimgSettings *)settings)->given >> (p - rows) & 1;
}

bool gst_climg_settings_check(gconstpointer settings, GError **error)
{
    for (const GstClimgProperty *p = properties_of(settings); p->name; p++) {
        if (p->kind > GST_CLIMG_KIND_DOUBLE)
            continue;
        const double value =
            p->kind == GST_CLIMG_KIND_INT ? FIELD(int, settings, p) : FIELD(double, settings, p);
        if (!(value >= p->lowest && value <= p->highest))
            return gst_climg_invalid(error, "%s must be from %g to the limit of %g, not %g", p->name,
                                     p->lowest, p->highest, value);
    }
    return true;
}
