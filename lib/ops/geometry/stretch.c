/* Chooses among the three kernels of kernels/geometry/stretch.h, and fits their tiles to their memory. */
#include "ops/geometry/stretch.h"
#include <math.h>

enum {
    FEW_TAPS = 4,
    WARP = 32, /* pixels that make whole vectors and whole memory transactions of any type */
};

enum {
    CPU_BAND = 8,
    CPU_MOST_TAPS = 200,
    CPU_MOST_SAMPLES = 1024,
    CPU_MOST_ENTRIES = 512,
};

enum {
    GPU_BAND = 4,
    GPU_MOST_TAPS = 32,
    GPU_MOST_SAMPLES = 1280,
    GPU_MOST_PAIRS = 80,
    GPU_MOST_STRIP = 128,
};

static int most_taps(const ClimgStretch *stretch)
{
    return MAX(stretch->across.taps, stretch->down.taps);
}

bool climg_can_stretch(const ClimgImage *dst, const ClimgStretch *stretch)
{
    return most_taps(stretch) <= (climg_wants_gpu_shape(dst) ? GPU_MOST_TAPS : CPU_MOST_TAPS);
}

/* The outputs, up to `most`, whose first taps lie within `room` source pixels. */
static int strip_width(int room, double scale, int most)
{
    const int fitting = (int)fmin(1 + (room - 1) / scale, most);
    return fitting < WARP ? fitting : fitting / WARP * WARP;
}

static bool stretch_bands(const ClimgImage *src, const ClimgImage *dst, const ClimgStretch *stretch,
                          GError **error)
{
    const int taps = stretch->across.taps, pixels = CPU_MOST_SAMPLES / src->channels;
    const gint32 strip =
        strip_width(pixels - taps, stretch->across.scale, MIN(pixels, CPU_MOST_ENTRIES / taps * CPU_BAND));
    const bool unrolls = taps == stretch->down.taps && taps <= FEW_TAPS;
    const ClimgShape shape = {CPU_BAND, 1, 1, 1, 8 * CPU_BAND};
    const ClimgDefine *defines = CLIMG_DEFINES(
        {"TAPS", unrolls ? taps : 0}, {"INTERPOLATION", stretch->interpolation}, {"ALPHA", stretch->alpha},
        {"MOST_SAMPLES", CPU_MOST_SAMPLES}, {"MOST_ENTRIES", CPU_MOST_ENTRIES});
    return climg_launch(
        &(ClimgLaunch){stretch->source, "stretch_bands", shape, climg_divide_up(dst->width, strip),
                       dst->height, defines,
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst), stretch->across.arg,
                                  stretch->down.arg, CLIMG_VALUE(strip))},
        error);
}

/* Each count is a build, so beyond 6 there are two to an octave. */
static int round_count(int count)
{
    const int step = count <= 6 ? 1 : 1 << (g_bit_storage(count - 1) - 2);
    return climg_round_up(count, step);
}

static bool stretch_tiles(const ClimgImage *src, const ClimgImage *dst, const ClimgStretch *stretch,
                          GError **error)
{
    const int taps = round_count(stretch->across.taps);
    const double rounding_slack = 1e-9;
    const int band_span = (int)ceil((GPU_BAND - 1) * stretch->down.scale - rounding_slack);
    const int pairs = round_count(climg_divide_up(band_span + stretch->down.taps, 2));
    /* Less the gaps, and the whole blocks that a band starts and ends with. */
    const int pixels = GPU_MOST_SAMPLES * 8 / 9 / src->channels - 2 * GPU_BAND;
    /* Many taps are costly to compute, so a tile spreads that over more rows if enough work-groups remain. */
    const double source_rows = taps <= FEW_TAPS ? 16 : CLAMP(src->height / 32, 32, 64);
    const int bands =
        (int)CLAMP(source_rows / stretch->down.scale / GPU_BAND, 1, MIN(GPU_MOST_PAIRS / pairs, 16));
    const gint32 tile[2] = {strip_width(pixels - taps, stretch->across.scale, GPU_MOST_STRIP),
                            GPU_BAND * bands};
    const ClimgShape shape = {GPU_BAND, GPU_MOST_STRIP, 1, 1, 1};
    const ClimgDefine *defines =
        CLIMG_DEFINES({"TAPS", taps}, {"PAIRS", pairs}, {"INTERPOLATION", stretch->interpolation},
                      {"ALPHA", stretch->alpha}, {"MOST_SAMPLES", GPU_MOST_SAMPLES},
                      {"MOST_PAIRS", GPU_MOST_PAIRS}, {"MOST_STRIP", GPU_MOST_STRIP});
    return climg_launch(&(ClimgLaunch){stretch->source, "stretch_tiles", shape,
                                       climg_divide_up(dst->width, tile[0]),
                                       climg_divide_up(dst->height, tile[1]), defines,
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  stretch->across.arg, stretch->down.arg, CLIMG_VALUE(tile))},
                        error);
}

/* Neighbouring items write neighbouring words, so that their loads share cache lines. */
static bool stretch_direct(const ClimgImage *src, const ClimgImage *dst, const ClimgStretch *stretch,
                           GError **error)
{
    const int bytes = climg_pixel_bytes(dst), lanes = bytes % 2 ? 4 : bytes % 4 ? 2 : 1;
    const int rows = lanes == 1 || most_taps(stretch) == 1 ? 4 : 2;
    const ClimgShape shape = {lanes, 32, 4, 32 * lanes, 4 * rows};
    return climg_launch(
        &(ClimgLaunch){stretch->source, "stretch_direct", shape, dst->width, dst->height,
                       CLIMG_DEFINES({"TAPS", most_taps(stretch)}, {"INTERPOLATION", stretch->interpolation},
                                     {"ALPHA", stretch->alpha}, {"ROWS", rows}),
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst), stretch->across.arg,
                                  stretch->down.arg)},
        error);
}

/* A tile reads every pixel under it, which is a waste where the taps skip many bytes or whole rows. */
static bool shares_few_taps(const ClimgImage *dst, const ClimgStretch *stretch)
{
    const int taps = most_taps(stretch);
    const double scale = fmax(stretch->across.scale, stretch->down.scale);
    if (taps >= FEW_TAPS)
        return taps == FEW_TAPS && scale > taps;
    return taps == 1 || scale > 2 || (scale > 1 && climg_pixel_bytes(dst) > 2);
}

bool climg_stretch(const ClimgImage *src, const ClimgImage *dst, const ClimgStretch *stretch, GError **error)
{
    if (!climg_wants_gpu_shape(dst))
        return stretch_bands(src, dst, stretch, error);
    return (shares_few_taps(dst, stretch) ? stretch_direct : stretch_tiles)(src, dst, stretch, error);
}
