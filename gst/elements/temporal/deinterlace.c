#include "base/filter.h"

/* The nicknames and numbers are those of the stock deinterlace. */
typedef enum {
    FIELDS_ALL,
    FIELDS_TOP,
    FIELDS_BOTTOM,
} Fields;

typedef enum {
    MODE_AUTO,
    MODE_INTERLACED,
    MODE_DISABLED,
} Mode;

typedef enum {
    ORDER_AUTO,
    ORDER_TOP_FIRST,
    ORDER_BOTTOM_FIRST,
} Order;

typedef struct {
    GstClimgSettings shared;
    ClimgDeinterlaceParams params;
    Fields fields;
    Mode mode;
    Order order;
} Settings;

static const GstClimgEnum methods = {
    "GstClimgDeinterlaceMethod",
    (const GEnumValue[]){{CLIMG_DEINTERLACE_ADAPTIVE, "Motion-adaptive, over five fields", "adaptive"},
                         {CLIMG_DEINTERLACE_LINEAR, "The mean of the rows above and below", "linear"},
                         {0}}};

static const GstClimgEnum field_choices = {
    "GstClimgDeinterlaceFields", (const GEnumValue[]){{FIELDS_ALL, "Both, at twice the rate", "all"},
                                                      {FIELDS_TOP, "The top field", "top"},
                                                      {FIELDS_BOTTOM, "The bottom field", "bottom"},
                                                      {0}}};

static const GstClimgEnum modes = {
    "GstClimgDeinterlaceMode",
    (const GEnumValue[]){{MODE_AUTO, "Those that are marked as interlaced", "auto"},
                         {MODE_INTERLACED, "All", "interlaced"},
                         {MODE_DISABLED, "None", "disabled"},
                         {0}}};

static const GstClimgEnum orders = {"GstClimgFieldOrder",
                                    (const GEnumValue[]){{ORDER_AUTO, "As the stream says", "auto"},
                                                         {ORDER_TOP_FIRST, "Top field first", "tff"},
                                                         {ORDER_BOTTOM_FIRST, "Bottom field first", "bff"},
                                                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, params.method, "method", "How the missing rows are made", methods,
                   CLIMG_DEINTERLACE_ADAPTIVE),
    GST_CLIMG_ENUM(Settings, fields, "fields", "The fields that become frames", field_choices, FIELDS_ALL),
    GST_CLIMG_ENUM(Settings, mode, "mode", "The frames to deinterlace", modes, MODE_AUTO),
    GST_CLIMG_ENUM(Settings, order, "tff", "The field order", orders, ORDER_AUTO),
    {0},
};

static bool treats_stream(const Settings *s, const GstVideoInfo *in)
{
    return s->mode == MODE_INTERLACED || (s->mode == MODE_AUTO && GST_VIDEO_INFO_IS_INTERLACED(in));
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return !treats_stream(settings, &stream->in.info);
}

static bool changes_caps(gconstpointer settings, gconstpointer previous)
{
    const Settings *s = settings, *before = previous;
    return s->mode != before->mode || (s->fields == FIELDS_ALL) != (before->fields == FIELDS_ALL);
}

/* Doubles or halves a rate, or each in a range or a list. One that would overflow stays, as a range's end
 * must. */
static void scale_rates(const GValue *rates, bool doubles, GValue *scaled)
{
    g_value_init(scaled, G_VALUE_TYPE(rates));
    if (GST_VALUE_HOLDS_FRACTION(rates)) {
        int frames = gst_value_get_fraction_numerator(rates),
            seconds = gst_value_get_fraction_denominator(rates);
        if (frames < G_MAXINT)
            gst_util_fraction_multiply(frames, seconds, doubles ? 2 : 1, doubles ? 1 : 2, &frames, &seconds);
        gst_value_set_fraction(scaled, frames, seconds);
    } else if (GST_VALUE_HOLDS_FRACTION_RANGE(rates)) {
        GValue least = G_VALUE_INIT, most = G_VALUE_INIT;
        scale_rates(gst_value_get_fraction_range_min(rates), doubles, &least);
        scale_rates(gst_value_get_fraction_range_max(rates), doubles, &most);
        if (gst_value_compare(&least, &most) == GST_VALUE_LESS_THAN)
            gst_value_set_fraction_range(scaled, &least, &most);
        else
            g_value_copy(rates, scaled);
    } else if (GST_VALUE_HOLDS_LIST(rates)) {
        for (guint i = 0; i < gst_value_list_get_size(rates); i++) {
            GValue rate = G_VALUE_INIT;
            scale_rates(gst_value_list_get_value(rates, i), doubles, &rate);
            gst_value_list_append_and_take_value(scaled, &rate);
        }
    } else {
        g_value_copy(rates, scaled);
    }
}

/* The part of `caps` with one of the interlace modes. Fixed caps that state none are progressive. */
static GstCaps *with_modes(GstCaps *caps, bool are_fixed, const char *listed)
{
    GstCaps *part = gst_caps_new_empty();
    g_auto(GValue) wanted = G_VALUE_INIT;
    gst_value_deserialize(g_value_init(&wanted, GST_TYPE_LIST), listed);
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        const GValue *stated = gst_structure_get_value(gst_caps_get_structure(caps, i), "interlace-mode");
        g_auto(GValue) common = G_VALUE_INIT;
        if (stated ? !gst_value_intersect(&common, stated, &wanted)
                   : are_fixed && !strstr(listed, "progressive"))
            continue;
        GstCaps *one = gst_caps_copy_nth(caps, i);
        if (stated || !are_fixed)
            gst_caps_set_value(one, "interlace-mode", stated ? &common : &wanted);
        gst_caps_append(part, one);
    }
    return part;
}

/* Takes over the caps of frames that are deinterlaced, and gives those on the other pad. */
static GstCaps *across_deinterlacing(GstCaps *caps, const Settings *s, bool to_output,
                                     const char *input_modes)
{
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        GstStructure *structure = gst_caps_get_structure(caps, i);
        gst_structure_remove_fields(structure, "interlace-mode", "field-order", NULL);
        if (s->fields == FIELDS_ALL && gst_structure_has_field(structure, "framerate")) {
            GValue rates = G_VALUE_INIT;
            scale_rates(gst_structure_get_value(structure, "framerate"), to_output, &rates);
            gst_structure_take_value(structure, "framerate", &rates);
        }
        if (to_output)
            gst_structure_set(structure, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
    }
    g_autoptr(GstCaps) changed = caps;
    return to_output ? g_steal_pointer(&changed) : with_modes(changed, false, input_modes);
}

/* Before a start, caps follow the properties as they stand. */
static Settings settings_for_caps(GstClimgFilter *self)
{
    g_autoptr(GstClimgSettings) settings = gst_climg_filter_caps_settings(self);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(GST_OBJECT_GET_LOCK(self));
    return *(const Settings *)(settings ? settings : self->values.wanted);
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    const Settings s = settings_for_caps((GstClimgFilter *)base);
    if (s.mode == MODE_DISABLED)
        return gst_climg_filter_transform_caps(base, direction, caps, filter);

    const bool to_output = direction == GST_PAD_SINK, are_fixed = gst_caps_is_fixed(caps);
    const char *treated =
        s.mode == MODE_AUTO ? "{ interleaved, mixed }" : "{ progressive, interleaved, mixed }";
    g_autoptr(GstCaps) same = gst_climg_filter_transform_caps(base, direction, caps, NULL);
    g_autoptr(GstCaps) result = s.mode == MODE_AUTO
                                    ? with_modes(same, are_fixed && to_output, "{ progressive }")
                                    : gst_caps_new_empty();
    GstCaps *changing = with_modes(same, are_fixed, to_output ? treated : "{ progressive }");
    result = gst_caps_merge(result, across_deinterlacing(changing, &s, to_output, treated));
    return filter ? gst_caps_intersect_full(filter, result, GST_CAPS_INTERSECT_FIRST)
                  : g_steal_pointer(&result);
}

static int frames_ahead(gconstpointer settings, const GstVideoInfo *in)
{
    const Settings *s = settings;
    return treats_stream(s, in) && s->params.method == CLIMG_DEINTERLACE_ADAPTIVE;
}

static bool is_top_field_first(const GstClimgHeldFrame *frame, const GstVideoInfo *in)
{
    const Settings *s = frame->settings;
    if (s->order != ORDER_AUTO)
        return s->order == ORDER_TOP_FIRST;
    if (in->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED &&
        GST_VIDEO_INFO_FIELD_ORDER(in) != GST_VIDEO_FIELD_ORDER_UNKNOWN)
        return GST_VIDEO_INFO_FIELD_ORDER(in) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
    /* A frame that is not marked as interlaced has no order to go by. */
    return GST_BUFFER_FLAG_IS_SET(frame->label, GST_VIDEO_BUFFER_FLAG_TFF) || !frame->frame.interlaced;
}

/* Of a frame with so many fields. */
static GstClockTime duration_of(const GstClimgTurn *turn, int fields)
{
    const GstBuffer *label = turn->current->label;
    const GstVideoInfo *in = &turn->stream->in.info;
    const GstClimgHeldFrame *neighbour = turn->next ? turn->next : turn->previous;
    if (GST_BUFFER_DURATION_IS_VALID(label))
        return label->duration;
    if (in->fps_n > 0)
        return gst_util_uint64_scale(fields * GST_SECOND / 2, in->fps_d, in->fps_n);
    if (neighbour && GST_BUFFER_PTS_IS_VALID(neighbour->label) && GST_BUFFER_PTS_IS_VALID(label))
        return ABS(GST_CLOCK_DIFF(label->pts, neighbour->label->pts));
    return GST_CLOCK_TIME_NONE;
}

typedef struct {
    const ClimgFrame *earlier, *later;
    int parity;
    ClimgDeinterlaceParams params;
} Field;

static bool fill_field(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error)
{
    const Field *field = data;
    return climg_deinterlace(field->earlier, src, field->later, dst, field->parity, &field->params, error);
}

static bool copy_frame(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error)
{
    return climg_convert_color(src, dst, NULL, error);
}

/* The fields share the frame's duration. */
static GstFlowReturn give_fields(const GstClimgTurn *turn, Field field, int count, bool is_reversed)
{
    const GstClockTime start = turn->current->label->pts, duration = duration_of(turn, count);
    const int first_parity = field.parity;
    GstFlowReturn flow = GST_FLOW_OK;
    for (int given = 0; given < count && flow == GST_FLOW_OK; given++) {
        const int i = is_reversed ? count - 1 - given : given;
        GstClimgResult result = {i == 0 ? start : GST_CLOCK_TIME_NONE, GST_CLOCK_TIME_NONE, given > 0,
                                 .work = fill_field, .data = &field};
        if (GST_CLOCK_TIME_IS_VALID(duration)) {
            const GstClockTime offset = gst_util_uint64_scale_int(duration, i, count);
            result.pts = GST_CLOCK_TIME_IS_VALID(start) ? start + offset : start;
            result.duration = gst_util_uint64_scale_int(duration, i + 1, count) - offset;
        }
        field.parity = (first_parity + i) % 2;
        flow = gst_climg_history_push(turn, &result);
    }
    return flow;
}

/* The half of such a frame that is missing says nothing about its neighbours. */
static const ClimgFrame *whole_frame(const GstClimgHeldFrame *frame)
{
    return frame && !GST_BUFFER_FLAG_IS_SET(frame->label, GST_VIDEO_BUFFER_FLAG_ONEFIELD) ? &frame->frame
                                                                                          : NULL;
}

static GstFlowReturn give(const GstClimgTurn *turn)
{
    const GstClimgHeldFrame *frame = turn->current;
    const Settings *s = frame->settings;
    GstClimgResult whole = {frame->label->pts, frame->label->duration, .work = copy_frame};
    if (s->mode == MODE_AUTO && !frame->frame.interlaced)
        return gst_climg_history_push(turn, &whole);

    const bool is_reversed = turn->element->segment.rate < 0, has_one_field = !whole_frame(frame);
    Field field = {.params = s->params};
    field.params.top_field_first = is_top_field_first(frame, &turn->stream->in.info);
    field.parity =
        s->fields == FIELDS_ALL || has_one_field ? !field.params.top_field_first : s->fields == FIELDS_BOTTOM;
    if (!has_one_field) {
        field.earlier = whole_frame(is_reversed ? turn->next : turn->previous);
        field.later = whole_frame(is_reversed ? turn->previous : turn->next);
    }
    if (s->fields == FIELDS_ALL && !has_one_field)
        return give_fields(turn, field, 2 + GST_BUFFER_FLAG_IS_SET(frame->label, GST_VIDEO_BUFFER_FLAG_RFF),
                           is_reversed);
    whole.work = fill_field;
    whole.data = &field;
    return gst_climg_history_push(turn, &whole);
}

static bool rehearse(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const ClimgFrame *src = picture->src;
    const bool is_mixed = picture->stream->in.info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED;
    return climg_deinterlace(src, src, src, picture->dst, 0, &((const Settings *)settings)->params, error) &&
           (!is_mixed || copy_frame(src, picture->dst, NULL, error));
}

static void class_init(GstBaseTransformClass *klass)
{
    klass->transform_caps = transform_caps;
}

GST_CLIMG_FILTER(deinterlace) = {
    .name = "cldeinterlace",
    .type_name = "GstClDeinterlace",
    .title = "OpenCL deinterlacer",
    .classification = "Filter/Effect/Video/Deinterlace",
    .description = "Makes a progressive frame from each field, adapting to motion",
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_DEINTERLACE_PARAMS_INIT}},
    .history = &(const GstClimgHistoryRules){frames_ahead, .give = give},
    .changes_caps = changes_caps,
    .is_identity = is_identity,
    .process = rehearse,
    .class_init = class_init,
};
