/* One group adds up the tiles' surveys, and moves the scene's extent towards this frame's. */
#include "common/image.h"
#include "frame/scene-args.h"

/* The share of the way that a frame goes. Clipped highlights are worse than spare headroom. */
#define RISE (1 / 12.0f)
#define FALL (1 / 48.0f)

/* At a cut, this share of the tiles that are not black change by this many stops. */
#define CUT_SHARE 0.4f
#define CUT_STOPS 0.4f

/* The gamut's knee opens between these shares of the picture beyond it. */
#define FEW_BEYOND 0.01f
#define MANY_BEYOND 0.04f

INLINE const global TileSurvey *survey_of(const image surveys, int tile)
{
    return (const global TileSurvey *)pixel_address(surveys, 0, tile);
}

KERNEL follow_scene(IMAGE_ARG(surveys), IMAGE_ARG(scene), const int strays, const int has_history)
{
    global SceneHistory *history = (global SceneHistory *)IMAGE(scene).bytes;
    SHARED int counts[SCENE_BINS], brightest[SCENE_BINS];
    SHARED int beyond_gamut[SCENE_TILES], is_lit[SCENE_TILES], has_changed[SCENE_TILES];
    for (int bin = ITEM; bin < SCENE_BINS; bin += GROUP_SIZE) {
        int count = 0, most = 0;
#pragma unroll 16
        for (int tile = 0; tile < SCENE_TILES; tile++) {
            count += survey_of(IMAGE(surveys), tile)->counts[bin];
            most = max(most, survey_of(IMAGE(surveys), tile)->brightest[bin]);
        }
        counts[bin] = count;
        brightest[bin] = most;
    }
    for (int tile = ITEM; tile < SCENE_TILES; tile += GROUP_SIZE) {
        const int now = survey_of(IMAGE(surveys), tile)->brightness;
        const int before = has_history ? history->brightness[tile] : 0;
        const int threshold = CUT_STOPS * SCENE_STEPS_PER_STOP * SCENE_TILE_SAMPLES;
        history->brightness[tile] = now;
        beyond_gamut[tile] = survey_of(IMAGE(surveys), tile)->beyond_gamut;
        is_lit[tile] = max(now, before) > threshold;
        has_changed[tile] = abs(now - before) > threshold;
    }
    SYNC_GROUP();
    if (ITEM != 0)
        return;

    int brighter = 0, peak = as_int(1.0f), beyond = 0, lit = 0, changed = 0;
#pragma unroll 16
    for (int bin = SCENE_BINS - 1; bin >= 0; bin--) {
        brighter += counts[bin];
        peak = max(peak, brighter > strays ? brightest[bin] : 0);
    }
#pragma unroll 16
    for (int tile = 0; tile < SCENE_TILES; tile++) {
        beyond += beyond_gamut[tile];
        lit += is_lit[tile];
        changed += has_changed[tile];
    }
    const float opening = ((float)beyond / SCENE_SAMPLES - FEW_BEYOND) / (MANY_BEYOND - FEW_BEYOND);
    LightExtent extent = {as_float(peak), WIDEST_GAMUT_KNEE * clamp(opening, 0.0f, 1.0f)};

    if (has_history && history->extent.peak > 0 && changed <= CUT_SHARE * lit) {
        const LightExtent before = history->extent;
        const float stops = log2(extent.peak / before.peak);
        extent.peak = before.peak * exp2(stops * (stops > 0 ? RISE : FALL));
        extent.gamut_knee = mix(before.gamut_knee, extent.gamut_knee, FALL);
    }
    history->extent = extent;
}
