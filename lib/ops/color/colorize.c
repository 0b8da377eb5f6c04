#include "core/shapes.h"
#include "frame/kernel.h"
#include "frame/light.h"
#include "ops/color/palettes.h"
#include "ops/color/survey.h"

extern const ClimgSource climg_colorize_cl, climg_percentiles_cl;

/* Neighbours differ by under a level in the steepest palette, and every stop falls on an entry. */
#define ENTRIES (255 * 8 + 1)

struct ClimgColorizer {
    ClimgImage figures;
    ClimgImage entries; /* of `palette`, made when first needed */
    ClimgPalette palette;
};

ClimgColorizer *climg_colorizer_new(ClimgDevice *device, GError **error)
{
    g_autoptr(ClimgColorizer) colorizer = g_new0(ClimgColorizer, 1);
    return climg_survey_figures_alloc(&colorizer->figures, device, error) ? g_steal_pointer(&colorizer)
                                                                          : NULL;
}

void climg_colorizer_free(ClimgColorizer *colorizer)
{
    if (!colorizer)
        return;
    climg_image_clear(&colorizer->figures);
    climg_image_clear(&colorizer->entries);
    g_free(colorizer);
}

static double channel_at(ClimgGradient gradient, int entry, int channel)
{
    const double position = (double)entry * (gradient.count - 1) / (ENTRIES - 1);
    const int before = MIN((int)position, gradient.count - 2), shift = 16 - 8 * channel;
    const double from = gradient.stops[before] >> shift & 255, to = gradient.stops[before + 1] >> shift & 255;
    return from + (position - before) * (to - from);
}

static bool load_palette(ClimgColorizer *colorizer, ClimgPalette palette, ClimgDepth depth, GError **error)
{
    if (colorizer->entries.buffer && colorizer->palette == palette && colorizer->entries.depth == depth)
        return true;
    const ClimgGradient gradient = climg_palette_gradient(palette);
    const gssize sample_bytes = climg_depth_info(depth)->bytes, row_bytes = sample_bytes * 4 * ENTRIES;
    g_autofree guint8 *bytes = g_malloc(row_bytes);
    for (int i = 0; i < 4 * ENTRIES; i++)
        climg_encode_sample(depth, i % 4 < 3 ? channel_at(gradient, i / 4, i % 4) : 255,
                            bytes + i * sample_bytes);

    g_auto(ClimgImage) entries = {0};
    if (!climg_scratch_image(&entries, &colorizer->figures, ENTRIES, 1, depth, 4, error) ||
        !climg_image_write(&entries, bytes, row_bytes, error))
        return false;
    climg_image_clear(&colorizer->entries);
    colorizer->entries = entries;
    colorizer->palette = palette;
    entries.buffer = NULL;
    return true;
}

static bool follow_percentiles(const ClimgImage *src, const ClimgImage *figures, GError **error)
{
    const ClimgShape shape = climg_shape(&climg_survey, src);
    const SurveyGrid grid = climg_survey_grid(climg_divide_up(src->width, shape.lanes), src->height);
    return climg_launch(&(ClimgLaunch){&climg_percentiles_cl, "percentiles", shape, 1, 1, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("figures", figures),
                                                  CLIMG_VALUE(grid))},
                        error);
}

static bool check_source(const ClimgFrame *src, GError **error)
{
    return climg_check_frame(src, "source", error) &&
           ((src->layout == CLIMG_LAYOUT_GRAY && climg_depth_info(src->planes->depth)->lowest == 0) ||
            climg_invalid(error, "The source must be a gray frame of unsigned integers"));
}

static bool check_params(const ClimgColorizeParams *p, GError **error)
{
    return climg_check_enum((int)p->palette, CLIMG_PALETTE_GRAY, "palette", error) &&
           climg_check_range(p->low, -1, G_MAXUINT16, "low", error) &&
           climg_check_range(p->high, -1, G_MAXUINT16, "high", error) &&
           (p->low < 0 || (float)p->low != (float)p->high ||
            climg_invalid(error, "low and high are both %g, which leaves no range to colour", p->low));
}

bool climg_colorize(const ClimgFrame *src, const ClimgFrame *dst, ClimgColorizer *colorizer,
                    const ClimgColorizeParams *params, GError **error)
{
    ClimgColorizeParams p = CLIMG_COLORIZE_PARAMS_INIT;
    if (!climg_given(colorizer, error) || !climg_take_params(&p, params, error) ||
        !check_source(src, error) || !climg_check_frame(dst, "destination", error) ||
        !climg_check_same_size(src, dst, error) || !check_params(&p, error))
        return false;

    /* The other palettes have about a thousand 8-bit colours, and show no bands. */
    const bool dithers = p.palette == CLIMG_PALETTE_GRAY && climg_loses_bits(src, dst);
    const bool takes_bytes = dst->planes->depth == CLIMG_DEPTH_8U && !dithers;
    if (!load_palette(colorizer, p.palette, takes_bytes ? CLIMG_DEPTH_8U : CLIMG_DEPTH_32F, error) ||
        (MIN(p.low, p.high) < 0 && !follow_percentiles(src->planes, &colorizer->figures, error)))
        return false;

    const bool copies_entries = takes_bytes && climg_layout_info(dst)->model == CLIMG_MODEL_RGB &&
                                climg_view_count(dst) == 1 && !climg_frame_is_limited(dst);
    const ClimgColorMap to_unit = {{{{1 / 255.0}, {0, 1 / 255.0}, {0, 0, 1 / 255.0}}}};
    const float range[2] = {(float)p.low, (float)p.high};
    return climg_launch_on_frames(
        &(ClimgFrameKernel){
            &climg_colorize_cl,
            "colorize",
            {.encode = climg_color_matrix(climg_color_map_then(to_unit, climg_frame_encoding(dst)), 0,
                                          climg_frame_full_scale(dst))},
            .defines = CLIMG_DEFINES({"COPIES_ENTRIES", copies_entries}, {"DITHERS", dithers}),
            .args = CLIMG_ARGS(CLIMG_READS("palette", &colorizer->entries),
                               CLIMG_READS("figures", &colorizer->figures), CLIMG_VALUE(range))},
        src, dst, error);
}
