/* cltensor. Its output is not video, so it negotiates that side itself. */
#include "base/filter.h"
#include "io/numbers.h"
#include <gst/climg/tensor.h>

#define TENSOR_CAPS \
    "other/tensors, format = (string) static, num_tensors = (int) 1, framerate = " GST_VIDEO_FPS_RANGE

typedef struct {
    GstClimgSettings shared;
    ClimgTensorParams call;
    int width, height, layout, type;
    char *mean, *std;
} Settings;

static const GstClimgEnum orders = {
    "GstClimgChannelOrder",
    (const GEnumValue[]){{CLIMG_ORDER_RGB, "Red first", "rgb"}, {CLIMG_ORDER_BGR, "Blue first", "bgr"}, {0}}};

static const GstClimgEnum layouts = {
    "GstClimgTensorLayout", (const GEnumValue[]){{CLIMG_TENSOR_NCHW, "A plane for each channel", "nchw"},
                                                 {CLIMG_TENSOR_NHWC, "Interleaved channels", "nhwc"},
                                                 {0}}};

/* The nicks are NNStreamer's names. */
static const GstClimgEnum types = {"GstClimgTensorType",
                                   (const GEnumValue[]){{CLIMG_TENSOR_FLOAT32, "Single precision", "float32"},
                                                        {CLIMG_TENSOR_FLOAT16, "Half precision", "float16"},
                                                        {CLIMG_TENSOR_UINT8, "The value times 255", "uint8"},
                                                        {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, width, "width", "The tensor's width; 0 is the input's", 0, CLIMG_MAX_SIDE, 0),
    GST_CLIMG_INT(Settings, height, "height", "The tensor's height; 0 is the input's", 0, CLIMG_MAX_SIDE, 0),
    {GST_CLIMG_FIELD(SWITCH, Settings, call.add_borders, "add-borders",
                     "Keep the picture's shape, between centred bars"),
     true},
    {GST_CLIMG_FIELD(COLOR, Settings, call.border_color, "border-color", "The bars' colour, as 0xAARRGGBB"),
     0xFF000000},
    GST_CLIMG_INTERPOLATION(Settings, call.interpolation),
    GST_CLIMG_ENUM(Settings, call.channel_order, "channel-order", "The order of the channels", orders,
                   CLIMG_ORDER_RGB),
    GST_CLIMG_ENUM(Settings, layout, "layout", "The order of the axes", layouts, CLIMG_TENSOR_NCHW),
    GST_CLIMG_ENUM(Settings, type, "type", "The type of the values", types, CLIMG_TENSOR_FLOAT32),
    GST_CLIMG_TEXT(Settings, mean, "mean", "3 numbers, in channel-order, to subtract from values in 0..1"),
    GST_CLIMG_TEXT(Settings, std, "std", "3 numbers, in channel-order, to divide by after that"),
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    bool given;
    return climg_parse_optional_numbers(s->mean, "mean", 3, s->call.mean, &given, error) &&
           climg_parse_optional_numbers(s->std, "std", 3, s->call.std, &given, error);
}

static ClimgTensor tensor_for(const Settings *s, int input_width, int input_height)
{
    return (ClimgTensor){.width = s->width ? s->width : input_width,
                         .height = s->height ? s->height : input_height,
                         .type = s->type,
                         .layout = s->layout};
}

/* NNStreamer lists dimensions from the innermost. A side of 0 is not yet known. */
static void describe(GstStructure *structure, ClimgTensor tensor)
{
    g_autofree char *dimensions = g_strdup_printf(
        tensor.layout == CLIMG_TENSOR_NCHW ? "%d:%d:3:1" : "3:%d:%d:1", tensor.width, tensor.height);
    if (tensor.width && tensor.height)
        gst_structure_set(structure, "dimensions", G_TYPE_STRING, dimensions, NULL);
    gst_structure_set(structure, "types", G_TYPE_STRING, types.values[tensor.type].value_nick, NULL);
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps,
                               GstCaps *filter)
{
    g_autoptr(GstClimgSettings) settings = gst_climg_filter_caps_settings((GstClimgFilter *)base);
    g_autoptr(GstCaps) known =
        gst_pad_get_pad_template_caps(direction == GST_PAD_SINK ? base->srcpad : base->sinkpad);
    g_autoptr(GstCaps) result = gst_caps_new_empty();
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        const GstStructure *given = gst_caps_get_structure(caps, i);
        GstStructure *other = gst_structure_copy(gst_caps_get_structure(known, 0));
        if (gst_structure_has_field(given, "framerate"))
            gst_structure_set_value(other, "framerate", gst_structure_get_value(given, "framerate"));
        if (direction == GST_PAD_SINK && settings) {
            int width = 0, height = 0;
            gst_structure_get_int(given, "width", &width);
            gst_structure_get_int(given, "height", &height);
            describe(other, tensor_for((const Settings *)settings, width, height));
        }
        result = gst_caps_merge_structure(result, other);
    }
    return filter ? gst_caps_intersect_full(filter, result, GST_CAPS_INTERSECT_FIRST)
                  : g_steal_pointer(&result);
}

static GstCaps *fixate_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *other)
{
    return gst_caps_fixate(other);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    ClimgTensorParams call = s->call;
    call.pixel_aspect_ratio = gst_climg_pixel_aspect(&picture->stream->in);
    ClimgTensor tensor = tensor_for(s, picture->src->planes->width, picture->src->planes->height);
    tensor.buffer = picture->dst->planes->buffer;
    ClimgTensorMapping mapping;
    if (!climg_make_tensor(picture->src, &tensor, &mapping, &call, error))
        return false;
    if (picture->output)
        gst_structure_set(
            gst_custom_meta_get_structure(gst_buffer_add_custom_meta(picture->output, GST_CLIMG_TENSOR_META)),
            "scale-x", G_TYPE_DOUBLE, mapping.scale[0], "scale-y", G_TYPE_DOUBLE, mapping.scale[1],
            "offset-x", G_TYPE_DOUBLE, mapping.offset[0], "offset-y", G_TYPE_DOUBLE, mapping.offset[1], NULL);
    return true;
}

static void class_init(GstBaseTransformClass *klass)
{
    /* With no tags, elements that make a new buffer from the tensor keep the meta. */
    gst_meta_register_custom(GST_CLIMG_TENSOR_META, (const char *[]){NULL}, NULL, NULL, NULL);
    g_autoptr(GstCaps) caps = gst_caps_from_string(TENSOR_CAPS);
    gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                       gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
    klass->transform_caps = transform_caps;
    klass->fixate_caps = fixate_caps;
}

GST_CLIMG_FILTER(tensor) = {
    .name = "cltensor",
    .type_name = "GstClTensor",
    .title = "OpenCL tensor converter",
    .classification = "Filter/Converter/Video/Tensor",
    .description = "Converts, resizes and normalises video into a neural network's input",
    .geometry = GST_CLIMG_NOT_VIDEO,
    .by_frame = true,
    .schema = {sizeof(Settings), properties, .defaults = &(const Settings){.call = CLIMG_TENSOR_PARAMS_INIT}},
    .load = load,
    .process = process,
    .class_init = class_init,
};
