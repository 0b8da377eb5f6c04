#include "elements/application/tensor-caps.h"
#include "base/filter.h"

typedef GstClimgTensorSettings Settings;

#define TENSOR_CAPS \
    "other/tensors, format = (string) static, num_tensors = (int) 1, framerate = " GST_VIDEO_FPS_RANGE

int gst_climg_tensor_channels(const Settings *settings)
{
    return settings->call.channel_order == CLIMG_ORDER_GRAY ? 1 : 3;
}

static bool fits_layout(const Settings *s, const GstClimgTensorFormat *format, ClimgTensorLayout layout,
                        ClimgTensor *tensor)
{
    const bool is_planar = layout == CLIMG_TENSOR_NCHW;
    const int *lengths = format->dimensions, *sides = is_planar ? lengths : lengths + 1;
    *tensor = (ClimgTensor){.width = sides[0], .height = sides[1], .type = format->type, .layout = layout};
    return (!s->width || s->width == tensor->width) && (!s->height || s->height == tensor->height) &&
           lengths[is_planar ? 2 : 0] == gst_climg_tensor_channels(s) && lengths[3] == s->batch_size;
}

bool gst_climg_tensor_in_format(const Settings *s, const GstClimgTensorFormat *format, ClimgTensor *tensor)
{
    return fits_layout(s, format, s->layout, tensor) ||
           (!gst_climg_settings_is_given(s, &s->layout) && fits_layout(s, format, CLIMG_TENSOR_NHWC, tensor));
}

/* Takes over `text`. */
static void append_text(GValue *list, char *text)
{
    GValue value = G_VALUE_INIT;
    g_value_take_string(g_value_init(&value, G_TYPE_STRING), text);
    gst_value_list_append_and_take_value(list, &value);
}

static int count_choices(const GValue *value)
{
    return !value ? 0 : GST_VALUE_HOLDS_LIST(value) ? (int)gst_value_list_get_size(value) : 1;
}

static const GValue *nth_choice(const GValue *value, int index)
{
    return GST_VALUE_HOLDS_LIST(value) ? gst_value_list_get_value(value, index) : value;
}

/* Takes over `list`. */
static void set_choices(GstStructure *structure, const char *name, GValue *list)
{
    gst_structure_set_value(structure, name, count_choices(list) == 1 ? nth_choice(list, 0) : list);
    g_value_unset(list);
}

static void offer_types(GstStructure *structure, const Settings *s)
{
    GValue types = G_VALUE_INIT;
    g_value_init(&types, GST_TYPE_LIST);
    for (const GEnumValue *type = gst_climg_tensor_types.values; type->value_nick; type++)
        if (type->value == s->type || !gst_climg_settings_is_given(s, &s->type))
            append_text(&types, g_strdup(type->value_nick));
    set_choices(structure, "types", &types);
}

/* What the settings make if downstream does not mind, or NULL while a side is unknown. */
static char *own_dimensions(const Settings *s, const GstStructure *input)
{
    int width = s->width, height = s->height;
    if ((!width && !gst_structure_get_int(input, "width", &width)) ||
        (!height && !gst_structure_get_int(input, "height", &height)))
        return NULL;
    const int channels = gst_climg_tensor_channels(s);
    return s->layout == CLIMG_TENSOR_NCHW
               ? g_strdup_printf("%d:%d:%d:%d", width, height, channels, s->batch_size)
               : g_strdup_printf("%d:%d:%d:%d", channels, width, height, s->batch_size);
}

/* Dimensions are text, which has no ranges. So this lists our own, and then those of downstream's that the
 * settings allow, in downstream's spelling. */
static void offer_dimensions(GstStructure *structure, const Settings *s, const GstStructure *input,
                             const GstCaps *downstream)
{
    g_autofree char *own = own_dimensions(s, input);
    if (!own)
        return;
    GValue offers = G_VALUE_INIT;
    append_text(g_value_init(&offers, GST_TYPE_LIST), g_strdup(own));
    for (guint i = 0; i < gst_caps_get_size(downstream); i++) {
        const GValue *wanted = gst_structure_get_value(gst_caps_get_structure(downstream, i), "dimensions");
        for (int j = 0; j < count_choices(wanted); j++) {
            const GValue *choice = nth_choice(wanted, j);
            const char *text = G_VALUE_HOLDS_STRING(choice) ? g_value_get_string(choice) : NULL;
            GstClimgTensorFormat format = {0};
            if (text && !g_str_equal(text, own) && gst_climg_read_dimensions(text, format.dimensions) &&
                gst_climg_tensor_in_format(s, &format, &(ClimgTensor){0}))
                append_text(&offers, g_strdup(text));
        }
    }
    set_choices(structure, "dimensions", &offers);
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    const bool is_input = direction == GST_PAD_SINK;
    g_autoptr(GstClimgSettings) settings = gst_climg_filter_caps_settings((GstClimgFilter *)base);
    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(is_input ? base->srcpad : base->sinkpad);
    g_autoptr(GstCaps) downstream = is_input && settings ? gst_pad_peer_query_caps(base->srcpad, NULL) : NULL;
    g_autoptr(GstCaps) result = gst_caps_new_empty();
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        const GstStructure *given = gst_caps_get_structure(caps, i);
        GstCaps *other = gst_caps_copy(known);
        if (gst_structure_has_field(given, "framerate"))
            gst_caps_set_value(other, "framerate", gst_structure_get_value(given, "framerate"));
        if (downstream) {
            offer_types(gst_caps_get_structure(other, 0), (const Settings *)settings);
            offer_dimensions(gst_caps_get_structure(other, 0), (const Settings *)settings, given, downstream);
        }
        result = gst_caps_merge(result, other);
    }
    return filter ? gst_caps_intersect_full(filter, result, GST_CAPS_INTERSECT_FIRST)
                  : g_steal_pointer(&result);
}

static GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *other)
{
    g_autoptr(GstClimgSettings) settings = gst_climg_filter_caps_settings((GstClimgFilter *)base);
    if (settings && !gst_caps_is_empty(other)) {
        const Settings *s = (const Settings *)settings;
        g_autofree char *own = own_dimensions(s, gst_caps_get_structure(caps, 0));
        other = gst_caps_make_writable(other);
        GstStructure *first = gst_caps_get_structure(other, 0);
        gst_structure_fixate_field_string(first, "types", gst_climg_tensor_types.values[s->type].value_nick);
        if (own)
            gst_structure_fixate_field_string(first, "dimensions", own);
    }
    return gst_caps_fixate(other);
}

void gst_climg_tensor_install_caps(GstBaseTransformClass *klass)
{
    g_autoptr(GstCaps) caps = gst_caps_from_string(TENSOR_CAPS);
    gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                       gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
    klass->transform_caps = transform_caps;
    klass->fixate_caps = fixate_caps;
}
