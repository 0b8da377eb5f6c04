/* Which caps a filter can make from which, and which of them it prefers. */
#include "base/color-caps.h"
#include "base/filter.h"

static const char *const sides[] = {"width", "height"};
static const char aspect[] = "pixel-aspect-ratio";

static const char *media_type(const GstClimgElement *element, bool of_input)
{
    return of_input && element->input_type ? element->input_type : "video/x-raw";
}

/* The template has no size limit, so that set_caps can post an error that names it. */
GstCaps *gst_climg_filter_template_caps(const GstClimgElement *element, GstPadDirection direction)
{
    const char *formats =
        direction == GST_PAD_SRC && element->output_formats ? element->output_formats : element->formats;
    GstCaps *caps = gst_climg_raw_caps(formats ? formats : GST_CLIMG_FORMATS);
    gst_structure_set_name(gst_caps_get_structure(caps, 0), media_type(element, direction == GST_PAD_SINK));
    g_auto(GValue) modes = G_VALUE_INIT;
    gst_value_deserialize(g_value_init(&modes, GST_TYPE_LIST), "{ progressive, mixed }");
    if (element->geometry != GST_CLIMG_KEEPS_GEOMETRY || element->refuses_fields)
        gst_caps_set_value(caps, "interlace-mode", &modes);
    return element->takes_overlays && direction == GST_PAD_SINK ? gst_climg_caps_add_overlays(caps) : caps;
}

GstCaps *gst_climg_caps_add_overlays(GstCaps *caps)
{
    GstCaps *featured = gst_caps_copy(caps);
    gst_caps_set_features_simple(
        featured, gst_caps_features_new(GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY,
                                        GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION, NULL));
    return gst_caps_merge(caps, featured);
}

typedef struct {
    const GstClimgElement *element;
    const GstClimgSettings *settings;
    int axis;
} SideRule;

static int output_side(SideRule rule, int input_side)
{
    return rule.settings && rule.element->output_side
               ? rule.element->output_side(rule.settings, rule.axis, input_side)
               : 0;
}

/* The least input side whose output is at least `side`; above G_MAXINT if there is none. */
static gint64 least_input_for(SideRule rule, gint64 side)
{
    gint64 low = 1, high = (gint64)G_MAXINT + 1;
    while (low < high) {
        const gint64 middle = (low + high) / 2;
        if (output_side(rule, (int)middle) >= side)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* False if no side on the other pad goes with those of the structure. */
static bool transform_side(GstStructure *structure, SideRule rule, GstPadDirection direction)
{
    const char *name = sides[rule.axis];
    const GValue *value = gst_structure_get_value(structure, name);
    gint64 low = 1, high = G_MAXINT;
    if (value && G_VALUE_HOLDS_INT(value)) {
        low = high = g_value_get_int(value);
    } else if (value && GST_VALUE_HOLDS_INT_RANGE(value)) {
        low = gst_value_get_int_range_min(value);
        high = gst_value_get_int_range_max(value);
    }

    if (output_side(rule, 1) <= 0) {
        const int most = direction == GST_PAD_SINK ? -output_side(rule, (int)high) : 0;
        low = 1;
        high = most ? most : G_MAXINT;
    } else if (direction == GST_PAD_SINK) {
        low = output_side(rule, (int)low);
        high = output_side(rule, (int)high);
    } else {
        low = least_input_for(rule, low);
        high = least_input_for(rule, high + 1) - 1;
    }

    if (low == high)
        gst_structure_set(structure, name, G_TYPE_INT, (int)low, NULL);
    else if (low < high)
        gst_structure_set(structure, name, GST_TYPE_INT_RANGE, (int)low, (int)high, NULL);
    return low <= high;
}

/* Without settings, an element that has the hook may give any pixel aspect ratio. */
GstClimgAxes gst_climg_filter_axes(const GstClimgElement *element, const GstClimgSettings *settings)
{
    if (!element->axes)
        return GST_CLIMG_AXES_KEPT;
    return settings ? element->axes(settings) : GST_CLIMG_AXES_STRETCHED;
}

static void swap_axes(GstStructure *structure)
{
    g_autoptr(GstStructure) before = gst_structure_copy(structure);
    for (int axis = 0; axis < 2; axis++)
        gst_structure_set_value(structure, sides[axis], gst_structure_get_value(before, sides[!axis]));
    int across, down;
    if (gst_structure_get_fraction(before, aspect, &across, &down) && across > 0)
        gst_structure_set(structure, aspect, GST_TYPE_FRACTION, down, across, NULL);
    else
        gst_structure_remove_field(structure, aspect);
}

GstClimgSettings *gst_climg_filter_caps_settings(GstClimgFilter *self)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(GST_OBJECT_GET_LOCK(self));
    GstClimgSettings *settings = self->trial ? self->trial : self->values.active;
    return settings ? gst_climg_settings_ref(settings) : NULL;
}

/* Once they are turned, cut or bent, a frame's stereo views no longer lie as the caps say. */
static void forget_packed_views(GstStructure *structure, const GstClimgElement *element, GstClimgAxes axes)
{
    const char *name = gst_structure_get_string(structure, "multiview-mode");
    const GstVideoMultiviewMode mode =
        name ? gst_video_multiview_mode_from_caps_string(name) : GST_VIDEO_MULTIVIEW_MODE_NONE;
    const bool are_packed =
        mode >= GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE && mode <= GST_VIDEO_MULTIVIEW_MODE_CHECKERBOARD;
    if (are_packed && element->geometry != GST_CLIMG_KEEPS_GEOMETRY &&
        (!element->keeps_views || axes == GST_CLIMG_AXES_SWAPPED))
        gst_structure_remove_fields(structure, "multiview-mode", "multiview-flags", NULL);
}

/* Bayer caps share only these fields with raw video. A source such as filesrc could not fixate any others. */
static gboolean is_size_or_rate(GQuark field, GValue *value, gpointer data)
{
    return g_strv_contains((const char *const[]){"width", "height", "framerate", NULL},
                           g_quark_to_string(field));
}

GstCaps *gst_climg_filter_transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                         GstCaps *filter)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    const GstClimgElement *element = self->element;
    g_autoptr(GstClimgSettings) settings = gst_climg_filter_caps_settings(self);
    const GstClimgAxes axes = gst_climg_filter_axes(element, settings);
    g_autoptr(GstCaps) known =
        gst_pad_get_pad_template_caps(direction == GST_PAD_SINK ? base->sinkpad : base->srcpad);
    g_autoptr(GstCaps) given = gst_caps_intersect_full(caps, known, GST_CAPS_INTERSECT_FIRST);

    /* What needs no conversion or scaling comes first, unless pixels are to be made square or SDR. */
    const bool may_keep =
        element->geometry != GST_CLIMG_SIZE_FROM_HOOK &&
        !((axes == GST_CLIMG_AXES_BOXED || element->makes_sdr) && direction == GST_PAD_SINK) &&
        g_strcmp0(element->output_formats ? element->output_formats : element->formats, element->formats) ==
            0;
    g_autoptr(GstCaps) result = may_keep ? gst_caps_copy(given) : gst_caps_new_empty();
    for (guint i = 0; i < gst_caps_get_size(result); i++)
        forget_packed_views(gst_caps_get_structure(result, i), element, axes);
    for (guint i = 0; i < gst_caps_get_size(given); i++) {
        g_autoptr(GstStructure) structure = gst_structure_copy(gst_caps_get_structure(given, i));
        gst_structure_set_name(structure, media_type(element, direction == GST_PAD_SRC));
        if (element->input_type && direction == GST_PAD_SRC)
            gst_structure_filter_and_map_in_place(structure, is_size_or_rate, NULL);
        forget_packed_views(structure, element, axes);
        if (element->output_formats)
            gst_structure_remove_fields(structure, "format", "colorimetry", "chroma-site",
                                        GST_CLIMG_HDR_FIELDS, NULL);
        if (axes == GST_CLIMG_AXES_SWAPPED)
            swap_axes(structure);
        else if (axes != GST_CLIMG_AXES_KEPT)
            gst_structure_remove_field(structure, aspect);
        if (element->geometry == GST_CLIMG_KEEPS_GEOMETRY ||
            (transform_side(structure, (SideRule){element, settings, 0}, direction) &&
             transform_side(structure, (SideRule){element, settings, 1}, direction)))
            result = gst_caps_merge_structure(result, g_steal_pointer(&structure));
    }
    return filter ? gst_caps_intersect_full(filter, result, GST_CAPS_INTERSECT_FIRST)
                  : g_steal_pointer(&result);
}

/* What a conversion throws away weighs far more than what it adds. */
static int conversion_cost(const GstVideoFormatInfo *from, const GstVideoFormatInfo *to, int depth)
{
    const int more_detail[] = {
        GST_VIDEO_FORMAT_INFO_IS_GRAY(from) - GST_VIDEO_FORMAT_INFO_IS_GRAY(to),
        (int)(from->w_sub[1] + from->h_sub[1]) - (int)(to->w_sub[1] + to->h_sub[1]),
        GST_VIDEO_FORMAT_INFO_HAS_ALPHA(to) - GST_VIDEO_FORMAT_INFO_HAS_ALPHA(from),
        ((int)to->depth[0] - depth) / 2,
    };
    int cost = (from != to) + 2 * (GST_VIDEO_FORMAT_INFO_IS_RGB(from) != GST_VIDEO_FORMAT_INFO_IS_RGB(to));
    for (gsize i = 0; i < G_N_ELEMENTS(more_detail); i++)
        cost += more_detail[i] >= 0 ? 2 * more_detail[i] : -more_detail[i] * (i == 0 ? 1000 : 20);
    return cost;
}

GstCaps *gst_climg_choose_format(const GstCaps *choices, const GstVideoFormatInfo *from, int depth)
{
    GstCaps *best = NULL;
    int least = G_MAXINT;
    for (guint i = 0; i < gst_caps_get_size(choices); i++) {
        const GValue *formats = gst_structure_get_value(gst_caps_get_structure(choices, i), "format");
        const bool is_list = GST_VALUE_HOLDS_LIST(formats);
        for (guint j = 0; j < (is_list ? gst_value_list_get_size(formats) : 1); j++) {
            const char *name = g_value_get_string(is_list ? gst_value_list_get_value(formats, j) : formats);
            const int cost =
                conversion_cost(from, gst_video_format_get_info(gst_video_format_from_string(name)), depth);
            if (cost < least) {
                least = cost;
                gst_clear_caps(&best);
                best = gst_caps_copy_nth(choices, i);
                gst_caps_set_simple(best, "format", G_TYPE_STRING, name, NULL);
            }
        }
    }
    return best;
}

static int fixate_side(GstStructure *structure, int axis, double wanted)
{
    int side = 1;
    gst_structure_fixate_field_nearest_int(structure, sides[axis], (int)CLAMP(round(wanted), 1, G_MAXINT));
    gst_structure_get_int(structure, sides[axis], &side);
    return side;
}

/* Encoders want a side that is worked out to hold whole chroma samples. */
static double whole_side(const GstVideoInfo *in, int axis, double side)
{
    const int step = 1 << (axis ? in->finfo->h_sub[1] : in->finfo->w_sub[1]);
    return round(side) == (axis ? in->height : in->width) ? round(side) : MAX(round(side / step), 1) * step;
}

/* Returns the ratio that it gets. */
static double fixate_aspect(GstStructure *structure, int across, int down)
{
    if (gst_structure_has_field(structure, aspect))
        gst_structure_fixate_field_nearest_fraction(structure, aspect, across, down);
    else
        gst_structure_set(structure, aspect, GST_TYPE_FRACTION, across, down, NULL);
    gst_structure_get_fraction(structure, aspect, &across, &down);
    return (double)across / down;
}

/* The pixel aspect ratio keeps the shape if downstream lets it, and otherwise the width, or else the height.
 */
static void fixate_shape(GstStructure *structure, const GstVideoInfo *in, bool square_pixels)
{
    g_autoptr(GstStructure) nearest = gst_structure_copy(structure);
    const int width = fixate_side(nearest, 0, in->width), height = fixate_side(nearest, 1, in->height);
    const double shape = (double)in->width * in->par_n / ((double)in->height * in->par_d);
    int across = 1, down = 1;
    if (!square_pixels &&
        !(gst_util_fraction_multiply(in->width, in->height, in->par_n, in->par_d, &across, &down) &&
          gst_util_fraction_multiply(across, down, height, width, &across, &down)))
        gst_util_double_to_fraction(shape * height / width, &across, &down);

    const double in_pixels = shape / fixate_aspect(structure, across, down),
                 wanted = whole_side(in, 0, height * in_pixels);
    const int got = fixate_side(structure, 0, wanted);
    fixate_side(structure, 1,
                got == wanted || got == round(height * in_pixels) ? height
                                                                  : whole_side(in, 1, got / in_pixels));
}

static void fixate_size(GstStructure *structure, const GstVideoInfo *in, GstClimgAxes axes)
{
    if (axes == GST_CLIMG_AXES_STRETCHED || axes == GST_CLIMG_AXES_BOXED) {
        fixate_shape(structure, in, axes == GST_CLIMG_AXES_BOXED);
        return;
    }
    fixate_side(structure, 0, in->width);
    fixate_side(structure, 1, in->height);
    if (gst_structure_has_field(structure, aspect))
        fixate_aspect(structure, axes == GST_CLIMG_AXES_KEPT ? in->par_n : in->par_d,
                      axes == GST_CLIMG_AXES_KEPT ? in->par_d : in->par_n);
}

GstCaps *gst_climg_filter_fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                      GstCaps *other)
{
    GstClimgVideo in;
    g_autoptr(GstCaps) known = gst_pad_get_pad_template_caps(base->srcpad);
    g_autoptr(GstCaps) choices = gst_caps_intersect_full(other, known, GST_CAPS_INTERSECT_FIRST);
    if (!gst_climg_video_from_caps(&in, caps, NULL, NULL) || gst_caps_is_empty(choices))
        return gst_caps_fixate(other); /* set_caps says what is wrong */
    gst_caps_unref(other);

    GstClimgFilter *self = (GstClimgFilter *)base;
    g_autoptr(GstClimgSettings) settings = gst_climg_filter_caps_settings(self);
    const GstClimgAxes axes = gst_climg_filter_axes(self->element, settings);
    const bool tone_maps = self->element->makes_sdr && !gst_climg_video_is_sdr(&in);
    g_autoptr(GstCaps) unchanged =
        axes == GST_CLIMG_AXES_BOXED || tone_maps ? gst_caps_new_empty() : gst_caps_intersect(choices, caps);
    GstCaps *result = gst_climg_choose_format(gst_caps_is_empty(unchanged) ? choices : unchanged,
                                              in.info.finfo, tone_maps ? 8 : (int)in.info.finfo->depth[0]);
    GstStructure *structure = gst_caps_get_structure(result, 0);
    fixate_size(structure, &in.info, axes);
    gst_climg_fixate_colors(structure, &in, gst_caps_get_structure(caps, 0), tone_maps);
    forget_packed_views(structure, self->element, axes);
    return gst_caps_fixate(result);
}

GstCaps *gst_climg_filter_fixate_from_rgb(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                                          GstCaps *other)
{
    GstStructure *rgb = gst_structure_copy(gst_caps_get_structure(caps, 0));
    gst_structure_set_name(rgb, "video/x-raw");
    gst_structure_set(rgb, "format", G_TYPE_STRING, "RGBx", NULL);
    gst_structure_remove_fields(rgb, "colorimetry", "chroma-site", NULL);
    g_autoptr(GstCaps) rgb_caps = gst_caps_new_full(rgb, NULL);
    return gst_climg_filter_fixate_caps(base, direction, rgb_caps, other);
}

bool gst_climg_filter_read_output(GstClimgFilter *self, const GstCaps *caps, GstClimgStream *stream,
                                  GError **error)
{
    GstClimgVideo *out = &stream->out;
    if (gst_caps_is_empty(caps))
        return gst_climg_invalid(error, "The values make no frame of this input");
    if (self->element->geometry != GST_CLIMG_NOT_VIDEO) {
        if (!gst_climg_video_from_caps(out, caps, self->output.device, error))
            return false;
        if (!self->element->makes_sdr)
            gst_climg_video_inherit_light(out, &self->input.video);
        return true;
    }
    gsize size;
    if (!gst_climg_tensor_format_from_caps(&stream->tensor, caps, &size, error))
        return false;
    *out = (GstClimgVideo){.info.size = size,
                           .frame.planes = {{.width = (int)MIN(size, G_MAXINT), .height = 1, .channels = 1}}};
    g_autoptr(ClimgBuffer) trial = climg_buffer_new(self->output.device, size, error);
    if (!trial)
        g_prefix_error(error, "A tensor with a width and height that make the dimensions %s: ",
                       gst_structure_get_string(gst_caps_get_structure(caps, 0), "dimensions"));
    return trial;
}
