/* A frame goes into a sheet, its motion is searched and its noise measured, and the filter's correction is
 * added to it. Nothing comes to the host. */
#include "core/shapes.h"
#include "ops/planes.h"
#include "ops/temporal/levels.h"
#include "ops/temporal/sheet.h"
#include <climg/color.h>
#include <climg/denoise.h>
#include <string.h>

extern const ClimgSource climg_block_motion_cl, climg_measure_noise_cl, climg_denoise_cl;

enum {
    MOTION_LEVELS = 5,    /* from half size down, which reaches about 100 pixels */
    LEAST_SIDE = 8,       /* a block; a thinner frame would be nearly all margin */
    LEAST_LEVEL_SIDE = 9, /* a block, and a pixel to interpolate with */
};

/* What a frame leaves for the next. */
typedef struct {
    ClimgLevels levels;
    ClimgImage sheet;     /* filtered over time only */
    ClimgImage variances; /* of that, for each block */
    ClimgImage noise;     /* a ClimgNoise */
    ClimgSheetLayout layout;
    ClimgFrame format; /* only compared */
} History;

struct ClimgDenoiser {
    History histories[2]; /* of frames, or of each field */
};

/* One call, on its way through the fields. */
typedef struct {
    History *history;
    double strength;
} Call;

static void history_clear(History *history)
{
    climg_levels_clear(&history->levels);
    climg_image_clear(&history->sheet);
    climg_image_clear(&history->variances);
    climg_image_clear(&history->noise);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(History, history_clear)

ClimgDenoiser *climg_denoiser_new(void)
{
    return g_new0(ClimgDenoiser, 1);
}

void climg_denoiser_free(ClimgDenoiser *denoiser)
{
    for (int i = 0; denoiser && i < 2; i++)
        history_clear(&denoiser->histories[i]);
    g_free(denoiser);
}

static bool variances_for(ClimgImage *image, const ClimgImage *sheet, GError **error)
{
    return climg_scratch_image(image, sheet, sheet->width / CLIMG_BLOCK_STEP,
                               sheet->height / CLIMG_BLOCK_STEP, CLIMG_DEPTH_32F, 1, error);
}

/* `vectors` gets those of the finest level. */
static bool search_motion(const ClimgLevels *current, const ClimgLevels *previous, ClimgImage *vectors,
                          GError **error)
{
    if (!climg_scratch_image(vectors, current->images, 1, 1, CLIMG_DEPTH_32F, 2, error))
        return false;
    for (int i = current->count - 1; i >= 0; i--) {
        const ClimgImage *level = &current->images[i];
        const ClimgShape shape = climg_shape(&climg_block_search, level);
        const int has_coarser = i < current->count - 1;
        g_auto(ClimgImage) coarser = *vectors;
        if (!climg_scratch_image(vectors, level, level->width / CLIMG_BLOCK_STEP - 1,
                                 level->height / CLIMG_BLOCK_STEP - 1, CLIMG_DEPTH_32F, 2, error) ||
            !climg_launch(
                &(ClimgLaunch){
                    &climg_block_motion_cl, "block_motion", shape, vectors->width, vectors->height, NULL,
                    CLIMG_ARGS(CLIMG_READS("current", level), CLIMG_READS("previous", &previous->images[i]),
                               CLIMG_READS("coarser", &coarser), CLIMG_WRITES("vectors", vectors),
                               CLIMG_VALUE(has_coarser))},
                error))
            return false;
    }
    return true;
}

static bool filter(const ClimgImage *sheet, const History *old, const History *new,
                   const ClimgImage *correction, double strength, GError **error)
{
    const ClimgSheetLayout *layout = &new->layout;
    const bool has_history = old->sheet.buffer;
    ClimgDenoiseArgs args = {.has_history = has_history,
                             .given_deviation = (float)strength * layout->noise_gain};
    memcpy(args.parts, layout->parts, sizeof args.parts);

    /* The first frame is used as its own history, so that it builds every kernel. */
    g_auto(ClimgImage) motion = {0};
    g_auto(ClimgImage) no_variances = {0};
    if (!has_history && !variances_for(&no_variances, sheet, error))
        return false;
    const ClimgImage *history = has_history ? &old->sheet : sheet;
    return search_motion(&new->levels, has_history ? &old->levels : &new->levels, &motion, error) &&
           climg_launch(
               &(ClimgLaunch){&climg_measure_noise_cl, "measure_noise",
                              climg_shape(&climg_block_survey, sheet), layout->count, 1, NULL,
                              CLIMG_ARGS(CLIMG_READS("sheet", sheet), CLIMG_READS("history", history),
                                         CLIMG_READS("motion", &motion), CLIMG_WRITES("result", &new->noise),
                                         CLIMG_VALUE(args))},
               error) &&
           climg_launch(
               &(ClimgLaunch){
                   &climg_denoise_cl, "denoise", climg_shape(&climg_block_filter, sheet), sheet->width,
                   sheet->height, NULL,
                   CLIMG_ARGS(CLIMG_READS("sheet", sheet), CLIMG_READS("history", history),
                              CLIMG_READS("variances", has_history ? &old->variances : &no_variances),
                              CLIMG_READS("motion", &motion), CLIMG_READS("measured", &new->noise),
                              CLIMG_WRITES("new_history", &new->sheet),
                              CLIMG_WRITES("new_variances", &new->variances),
                              CLIMG_WRITES("correction", correction), CLIMG_VALUE(args))},
               error);
}

static bool continues(const History *history, const ClimgFrame *src)
{
    const ClimgImage *before = history->format.planes, *now = src->planes;
    return history->sheet.buffer && climg_image_device(&history->sheet) == climg_image_device(now) &&
           history->format.layout == src->layout && before->depth == now->depth &&
           before->width == now->width && before->height == now->height &&
           history->format.planes[1].height == src->planes[1].height;
}

static bool denoise_picture(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error)
{
    Call *call = data;
    History *old = call->history++;
    if (!continues(old, src))
        history_clear(old);
    if (MIN(src->planes->width, src->planes->height) < LEAST_SIDE)
        return climg_convert_color(src, dst, NULL, error);

    g_auto(History) new = {.format = *src};
    g_auto(ClimgImage) sheet = {0};
    g_auto(ClimgImage) correction = {0};
    const ClimgSheetLayout *layout = &new.layout;
    if (!climg_sheet_layout(&new.layout, src, error) ||
        !climg_sheet_alloc(&sheet, src->planes, layout, error) ||
        !climg_sheet_alloc(&correction, &sheet, layout, error) ||
        !climg_sheet_alloc(&new.sheet, &sheet, layout, error) ||
        !variances_for(&new.variances, &sheet, error) ||
        !climg_scratch_image(&new.noise, &sheet, sizeof(ClimgNoise) / 4, 1, CLIMG_DEPTH_32S, 1, error))
        return false;
    ClimgImage brightness = sheet;
    brightness.height = layout->parts[0].height;
    if (!climg_sheet_fill(src, &sheet, layout, error) ||
        !climg_levels_add_halves(&new.levels, &brightness, LEAST_LEVEL_SIDE, MOTION_LEVELS, error) ||
        !filter(&sheet, old, &new, &correction, call->strength, error) ||
        !climg_sheet_correct(src, &correction, dst, layout, error))
        return false;

    history_clear(old);
    *old = new;
    new = (History){0};
    return true;
}

static bool denoise_fields(const ClimgFrame *src, const ClimgFrame *dst, gpointer call, GError **error)
{
    return climg_for_each_field(src, dst, denoise_picture, call, error);
}

bool climg_denoise(const ClimgFrame *src, const ClimgFrame *dst, ClimgDenoiser *denoiser,
                   const ClimgDenoiseParams *params, GError **error)
{
    ClimgDenoiseParams p = CLIMG_DENOISE_PARAMS_INIT;
    if (!climg_given(denoiser, error) || !climg_take_params(&p, params, error) ||
        !climg_check_range(p.strength, 0, 255, "strength", error) || !climg_check_frames(src, dst, error) ||
        !climg_check_same_size(src, dst, error))
        return false;
    if (!src->interlaced)
        history_clear(&denoiser->histories[1]);
    return climg_work_unpacked(src, dst, denoise_fields, &(Call){denoiser->histories, p.strength}, error);
}

bool climg_denoiser_noise(const ClimgDenoiser *denoiser, double deviations[3], GError **error)
{
    if (!climg_given(denoiser, error) || !climg_given(deviations, error))
        return false;
    const History *history = denoiser->histories;
    ClimgNoise noise = {0};
    if (history->noise.buffer && !climg_image_read(&history->noise, &noise, sizeof noise, error))
        return false;
    for (int k = 0; k < 3; k++) {
        deviations[k] = 0;
        for (int u = 0; u < 8 && k < history->layout.count && history->noise.buffer; u++)
            deviations[k] += noise.spectra[k][u] * noise.spectra[k][u] / 8 / history->layout.noise_gain;
    }
    return true;
}
