#include "base/element.h"
#include <gst/video/colorbalance.h>

typedef struct {
    GstClimgSettings shared;
    ClimgBalanceParams params;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_DOUBLE(Settings, params.brightness, "brightness",
                     "The part of full scale that is added to luma", -1, 1, 0),
    GST_CLIMG_DOUBLE(Settings, params.contrast, "contrast", "The factor for luma above black", 0, 2, 1),
    GST_CLIMG_DOUBLE(Settings, params.saturation, "saturation", "The factor for chroma", 0, 2, 1),
    GST_CLIMG_DOUBLE(Settings, params.hue, "hue", "The angle by which chroma is turned, in half turns", -1, 1,
                     0),
    GST_CLIMG_DOUBLE(Settings, params.gamma, "gamma",
                     "Above 1 lightens the mid-tones, and below 1 darkens them", CLIMG_MIN_GAMMA,
                     CLIMG_MAX_GAMMA, 1),
    {0},
};

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    const ClimgBalanceParams *p = &((const Settings *)settings)->params;
    return p->brightness == 0 && p->contrast == 1 && p->saturation == 1 && p->hue == 0 && p->gamma == 1;
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_balance_frame(picture->src, picture->dst, &s->params, error);
}

/* GstColorBalance, with videobalance's channels. Each counts thousandths from its property's default. */

enum {
    STEPS = 1000
};

static void free_channels(gpointer channels)
{
    g_list_free_full(channels, g_object_unref);
}

static const GList *list_channels(GstColorBalance *balance)
{
    static const char *const labels[] = {"HUE", "SATURATION", "BRIGHTNESS", "CONTRAST"};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(GST_OBJECT_GET_LOCK(balance));
    GList *channels = g_object_get_data(G_OBJECT(balance), "climg-channels");
    if (channels)
        return channels;
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        GstColorBalanceChannel *channel = g_object_new(GST_TYPE_COLOR_BALANCE_CHANNEL, NULL);
        channel->label = g_strdup(labels[i]);
        channel->min_value = -STEPS;
        channel->max_value = STEPS;
        channels = g_list_append(channels, channel);
    }
    g_object_set_data_full(G_OBJECT(balance), "climg-channels", channels, free_channels);
    return channels;
}

static const GstClimgProperty *property_of(const GstColorBalanceChannel *channel)
{
    for (const GstClimgProperty *row = properties; channel->label && row->name; row++)
        if (row->kind == GST_CLIMG_KIND_DOUBLE && g_ascii_strcasecmp(row->name, channel->label) == 0)
            return row;
    return NULL;
}

static int get_value(GstColorBalance *balance, GstColorBalanceChannel *channel)
{
    const GstClimgProperty *row = property_of(channel);
    g_return_val_if_fail(row, 0);
    double value;
    g_object_get(balance, row->name, &value, NULL);
    return (int)fmax(fmin(round((value - row->initial) * STEPS), STEPS), -STEPS);
}

static void set_value(GstColorBalance *balance, GstColorBalanceChannel *channel, int value)
{
    const GstClimgProperty *row = property_of(channel);
    g_return_if_fail(row);
    const int before = get_value(balance, channel), after = CLAMP(value, -STEPS, STEPS);
    g_object_set(balance, row->name, row->initial + (double)after / STEPS, NULL);
    if (after != before)
        gst_color_balance_value_changed(balance, channel, after);
}

static GstColorBalanceType get_balance_type(GstColorBalance *balance)
{
    return GST_COLOR_BALANCE_HARDWARE;
}

static void color_balance_init(gpointer table, gpointer data)
{
    GstColorBalanceInterface *methods = table;
    methods->list_channels = list_channels;
    methods->get_value = get_value;
    methods->set_value = set_value;
    methods->get_balance_type = get_balance_type;
}

static void add_color_balance(GType type)
{
    g_type_add_interface_static(type, GST_TYPE_COLOR_BALANCE, &(GInterfaceInfo){color_balance_init});
}

GST_CLIMG_FILTER(balance) = {
    .name = "clbalance",
    .type_name = "GstClBalance",
    .title = "OpenCL colour balance",
    .classification = "Filter/Effect/Video",
    .description = "Adjusts brightness, contrast, saturation, hue and gamma",
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_BALANCE_PARAMS_INIT}},
    .is_identity = is_identity,
    .process = process,
    .type_init = add_color_balance,
};
