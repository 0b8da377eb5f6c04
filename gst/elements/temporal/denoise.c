#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgDenoiseParams params;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_DOUBLE(Settings, params.strength, "strength",
                     "The noise's standard deviation in 8-bit levels (0: measure it)", 0, 255, 0),
    {0},
};

static void clear_state(gpointer state)
{
    g_clear_pointer((ClimgDenoiser **)state, climg_denoiser_free);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    ClimgDenoiser **denoiser = picture->state;
    if (picture->input && GST_BUFFER_IS_DISCONT(picture->input))
        clear_state(denoiser);
    if (!*denoiser)
        *denoiser = climg_denoiser_new();
    return climg_denoise(picture->src, picture->dst, *denoiser, &((const Settings *)settings)->params, error);
}

GST_CLIMG_FILTER(denoise) = {
    .name = "cldenoise",
    .type_name = "GstClDenoise",
    .title = "OpenCL denoiser",
    .classification = "Filter/Effect/Video",
    .description = "Removes noise over time and space, following motion, at a strength that it measures",
    .by_frame = true,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_DENOISE_PARAMS_INIT}},
    .state_size = sizeof(ClimgDenoiser *),
    .clear_state = clear_state,
    .process = process,
};
