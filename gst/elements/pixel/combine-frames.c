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

static bool combine_plane(const Settings *s, const GstClimgVideo *video, int plane, const ClimgImage *first,
                          const ClimgImage *second, const ClimgImage *mask, const ClimgImage *dst,
                          GError **error)
{
    const int alpha = first->channels < 4 ? -1
                      : GST_VIDEO_INFO_COMP_POFFSET(&video->info, GST_VIDEO_COMP_G) * 4 ==
                              (guint)GST_VIDEO_INFO_COMP_PSTRIDE(&video->info, 0)
                          ? 3
                          : 0;
    if (s->operation >= COMPOSITE) {
        ClimgCompositeParams params = CLIMG_COMPOSITE_PARAMS_INIT;
        params.mode = s->operation - COMPOSITE;
        params.alpha_first = alpha == 0;
        return climg_composite(first, second, mask, dst, &params, error);
    }

    ClimgArithmeticParams params = CLIMG_ARITHMETIC_PARAMS_INIT;
    params.scale = s->operation < CLIMG_ARITHMETIC_BLEND ? s->scale : 1;
    params.weight = s->weight;
    params.kept_channels = alpha < 0 || s->operation == CLIMG_ARITHMETIC_SET ? 0 : 1U << alpha;
    params.subsampled_x = video->info.finfo->w_sub[plane];
    params.subsampled_y = video->info.finfo->h_sub[plane];
    return climg_combine(first, second, mask, dst, s->operation, &params, error);
}

static bool expand_to_full_range(const ClimgImage *mask, ClimgDevice *device, ClimgImage *expanded,
                                 GError **error)
{
    const double black = 16, white = 235, scale = 255 / (white - black);
    return climg_image_alloc(expanded, device, mask->width, mask->height, CLIMG_DEPTH_8U, 1, error) &&
           climg_convert_depth(mask, expanded, scale, -black * scale, error);
}

bool gst_climg_combine_frames(gconstpointer settings, ClimgDevice *device, const GstClimgVideo *video,
                              const ClimgFrame *first, const ClimgFrame *second, const ClimgFrame *mask,
                              const ClimgFrame *dst, GError **error)
{
    const Settings *s = settings;
    const ClimgImage *weights = mask ? mask->planes : NULL;
    g_auto(ClimgImage) expanded = {0};
    if (mask && mask->range == CLIMG_RANGE_LIMITED) {
        if (!expand_to_full_range(weights, device, &expanded, error))
            return false;
        weights = &expanded;
    }

    /* Chroma can be mixed or replaced, but its sums and products mean nothing. */
    const bool treats_chroma = s->operation >= CLIMG_ARITHMETIC_BLEND;
    bool ok = true;
    for (int i = 0; ok && i < (int)GST_VIDEO_INFO_N_PLANES(&video->info); i++)
        ok = i == 0 || treats_chroma ? combine_plane(s, video, i, &first->planes[i], &second->planes[i],
                                                     weights, &dst->planes[i], error)
                                     : climg_copy(&first->planes[i], &dst->planes[i], error);
    return ok;
}
