#include "base/element.h"
#include "io/numbers.h"

typedef struct {
    GstClimgSettings shared;
    ClimgArithmeticParams params;
    int operation;
    char *value;

    guint count; /* of the numbers in `value` */
    double numbers[3];
} Settings;

static const GstClimgEnum operations = {
    "GstClimgArithmeticOperation",
    (const GEnumValue[]){{CLIMG_ARITHMETIC_ADD, "sample + value", "add"},
                         {CLIMG_ARITHMETIC_SUBTRACT, "sample - value", "subtract"},
                         {CLIMG_ARITHMETIC_MULTIPLY, "sample * value", "multiply"},
                         {CLIMG_ARITHMETIC_DIVIDE, "sample / value, or 0 if the value is 0", "divide"},
                         {CLIMG_ARITHMETIC_ABSDIFF, "|sample - value|", "absdiff"},
                         {CLIMG_ARITHMETIC_AND, "Bitwise and", "and"},
                         {CLIMG_ARITHMETIC_OR, "Bitwise or", "or"},
                         {CLIMG_ARITHMETIC_XOR, "Bitwise exclusive or", "xor"},
                         {CLIMG_ARITHMETIC_SHIFT_LEFT, "sample * 2^value", "shift-left"},
                         {CLIMG_ARITHMETIC_SHIFT_RIGHT, "sample / 2^value, rounded down", "shift-right"},
                         {CLIMG_ARITHMETIC_SQUARE, "sample^2", "square"},
                         {CLIMG_ARITHMETIC_SQRT, "Square root", "sqrt"},
                         {CLIMG_ARITHMETIC_LOG, "Natural logarithm", "log"},
                         {CLIMG_ARITHMETIC_EXP, "e^sample", "exp"},
                         {CLIMG_ARITHMETIC_SET, "The value", "set"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, operation, "operation", "What to do to each sample", operations,
                   CLIMG_ARITHMETIC_ADD),
    GST_CLIMG_TEXT(
        Settings, value, "value",
        "One number in the format's own units, or R G B (empty: the one that changes nothing, or 0)"),
    GST_CLIMG_DOUBLE(Settings, params.scale, "scale",
                     "Multiplies the result, except of bitwise operations, shifts and set", -G_MAXFLOAT,
                     G_MAXFLOAT, 1),
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    g_autoptr(GArray) numbers = climg_parse_numbers(s->value, "value", error);
    if (!numbers)
        return false;
    s->count = numbers->len;
    if (s->count == 2 || s->count > 3)
        return gst_climg_invalid(error, "value needs 1 number, or 3 for R, G and B, not %u", s->count);
    for (guint i = 0; s->count && i < 3; i++)
        s->numbers[i] = g_array_index(numbers, double, i % s->count);
    return true;
}

static double neutral_value(ClimgArithmeticOperation operation, const GstVideoInfo *info)
{
    if (operation == CLIMG_ARITHMETIC_AND)
        return (1 << GST_VIDEO_INFO_COMP_DEPTH(info, 0)) - 1;
    return operation == CLIMG_ARITHMETIC_MULTIPLY || operation == CLIMG_ARITHMETIC_DIVIDE;
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const GstVideoInfo *info = &picture->stream->in.info;
    if (s->count == 3 && !GST_VIDEO_INFO_IS_RGB(info))
        return gst_climg_invalid(error, "value has numbers for R, G and B, but %s is not an RGB format",
                                 GST_VIDEO_INFO_NAME(info));
    const double neutral = neutral_value(s->operation, info);
    return climg_arithmetic_frame(picture->src, picture->dst, s->operation,
                                  s->count ? s->numbers : (double[]){neutral, neutral, neutral}, &s->params,
                                  error);
}

GST_CLIMG_FILTER(arithmetic) = {
    .name = "clarithmetic",
    .type_name = "GstClArithmetic",
    .title = "OpenCL arithmetic",
    .classification = "Filter/Effect/Video",
    .description = "Does saturating arithmetic on each sample",
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_ARITHMETIC_PARAMS_INIT}},
    .load = load,
    .process = process,
};
