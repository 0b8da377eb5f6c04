/* What is measured of a picture's light. It is sampled on a grid of tiles, whatever its size. */
#pragma once

#include "common/light-args.h"

enum {
    SCENE_TILES_ACROSS = 8,
    SCENE_TILES = SCENE_TILES_ACROSS * SCENE_TILES_ACROSS,
    SCENE_TILE_WIDTH = 32,
    SCENE_TILE_HEIGHT = 16,
    SCENE_TILE_SAMPLES = SCENE_TILE_WIDTH * SCENE_TILE_HEIGHT,
    SCENE_SAMPLES = SCENE_TILES * SCENE_TILE_SAMPLES,

    /* Light above SDR white is counted by a float's leading bits: 16 bins to a stop. */
    SCENE_BIN_SHIFT = 19,
    SCENE_BINS = 96,
    SCENE_STEPS_PER_STOP = 256,
};

typedef struct {
    int counts[SCENE_BINS];
    int brightest[SCENE_BINS]; /* in each bin, as a float's bits */
    int beyond_gamut;
    int brightness; /* the sum of the samples' steps above black */
} TileSurvey;

/* All zeros before the first frame. */
typedef struct {
    LightExtent extent;
    int brightness[SCENE_TILES];
} SceneHistory;
