#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    ClimgColorizeParams params;
} Settings;

static const GstClimgEnum palettes = {
    "GstClimgPalette",
    (const GEnumValue[]){{CLIMG_PALETTE_TURBO, "A smooth rainbow from dark blue to dark red", "turbo"},
                         {CLIMG_PALETTE_INFERNO, "Black through purple and orange to yellow", "inferno"},
                         {CLIMG_PALETTE_VIRIDIS, "Purple through green to yellow", "viridis"},
                         {CLIMG_PALETTE_JET, "The classic rainbow", "jet"},
                         {CLIMG_PALETTE_GRAY, "Black to white", "gray"},
                         {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, params.palette, "map", "The colours from low to high", palettes,
                   CLIMG_PALETTE_TURBO),
    GST_CLIMG_DOUBLE(Settings, params.low, "low",
                     "The sample value that gets the first colour (-1: follow the 1st percentile)", -1,
                     G_MAXUINT16, -1),
    GST_CLIMG_DOUBLE(Settings, params.high, "high",
                     "The sample value that gets the last colour (-1: follow the 99th percentile)", -1,
                     G_MAXUINT16, -1),
    {0},
};

static void clear_state(gpointer state)
{
    climg_colorizer_free(*(ClimgColorizer **)state);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    ClimgColorizer **colorizer = picture->state;
    if (!*colorizer)
        *colorizer = climg_colorizer_new(picture->device, error);
    return *colorizer && climg_colorize(picture->src, picture->dst, *colorizer, &s->params, error);
}

GST_CLIMG_FILTER(colorize) = {
    .name = "clcolormap",
    .type_name = "GstClColorMap",
    .title = "OpenCL colour map",
    .classification = "Filter/Converter/Video",
    .description = "Draws thermal, depth and other gray video in false colours",
    .formats = "GRAY8, GRAY16_LE",
    .output_formats = GST_CLIMG_ALL_FORMATS,
    .makes_colors = true,
    .by_frame = true,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.params = CLIMG_COLORIZE_PARAMS_INIT}},
    .state_size = sizeof(ClimgColorizer *),
    .clear_state = clear_state,
    .process = process,
};
