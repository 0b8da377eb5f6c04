#include "elements/pixel/combine-frames.h"
#include "base/messages.h"
#include <climg/arithmetic.h>
#include <climg/composite.h>

/* An operation is a ClimgArithmeticOperation, or this plus a ClimgCompositeMode. */
enum {
    COMPOSITE = CLIMG_ARITHMETIC_SET + 1
};

typedef struct {
    GstClimgSettings shared;
    int operation;
    double weight, scale;
} Settings;

static const GstClimgEnum operations = {
    "GstClimgCombineOperation",
    (const GEnumValue[]){{CLIMG_ARITHMETIC_ADD, "sink_0 + sink_1", "add"},
                         {CLIMG_ARITHMETIC_SUBTRACT, "sink_0 - sink_1", "subtract"},
                         {CLIMG_ARITHMETIC_MULTIPLY, "sink_0 * sink_1", "multiply"},
                         {CLIMG_ARITHMETIC_DIVIDE, "sink_0 / sink_1, or 0 where that is 0", "divide"},
                         {CLIMG_ARITHMETIC_ABSDIFF, "|sink_0 - sink_1|", "absdiff"},
                         {CLIMG_ARITHMETIC_BLEND, "Mix by weight", "blend"},
                         {CLIMG_ARITHMETIC_SET, "sink_1, where the mask allows", "copy"},
                         {COMPOSITE + CLIMG_COMPOSITE_OVER, "sink_1 over sink_0", "over"},
                         {COMPOSITE + CLIMG_COMPOSITE_IN, "sink_1 where sink_0 is", "in"},
                         {COMPOSITE + CLIMG_COMPOSITE_OUT, "sink_1 where sink_0 is not", "out"},
                         {COMPOSITE + CLIMG_COMPOSITE_ATOP, "sink_1 over sink_0, where sink_0 is", "atop"},
                         {COMPOSITE + CLIMG_COMPOSITE_XOR, "Each where the other is not", "xor"},
                         {COMPOSITE + CLIMG_COMPOSITE_PLUS, "The sum, weighted by alpha", "plus"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, operation, "operation", "How to combine the inputs", operations,
                   CLIMG_ARITHMETIC_ADD),
    GST_CLIMG_DOUBLE(Settings, weight, "weight", "The share of sink_1 in a blend", 0, 1, 0.5),
    GST_CLIMG_DOUBLE(Settings, scale, "scale",
                     "Multiplies the result of add, subtract, multiply, divide and absdiff", -G_MAXFLOAT,
                     G_MAXFLOAT, 1),
    {0},
};

const GstClimgSchema gst_climg_combine_schema = {sizeof(Settings), properties};

bool gst_climg_combine_check(gpointer settings, gpointer video, GError **error)
{
    const Settings *s = settings;
    const GstVideoInfo *info = &((GstClimgVideo *)video)->info;
    return (s->operation < COMPOSITE || GST_VIDEO_INFO_HAS_ALPHA(info) ||
            gst_climg_invalid(error, "operation=%s needs a format with alpha, not %s",
                              operations.values[s->operation].value_nick, GST_VIDEO_INFO_NAME(info)));
}

bool gst_climg_combine_frames(const ClimgFrame *first, const ClimgFrame *dst, gpointer data, GError **error)
{
    const GstClimgCombineJob *job = data;
    const Settings *s = (const Settings *)job->settings;
    if (s->operation >= COMPOSITE)
        return climg_composite_frames(first, job->second, job->mask, dst, s->operation - COMPOSITE, error);
    ClimgArithmeticParams params = CLIMG_ARITHMETIC_PARAMS_INIT;
    params.scale = s->operation < CLIMG_ARITHMETIC_BLEND ? s->scale : 1;
    params.weight = s->weight;
    return climg_combine_frames(first, job->second, job->mask, dst, s->operation, &params, error);
}
