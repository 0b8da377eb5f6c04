/* How one frame's light becomes another's. Light is linear, and 1 is SDR white. */
#pragma once

#include "common/args.h"

/* In cd/m². */
#define SDR_WHITE 203.0f
#define HLG_PEAK 1000.0f
#define PQ_PEAK 10000.0f

#define SDR_GAMMA 2.4f
#define HLG_GAMMA 1.2f /* for a display of HLG_PEAK */

/* The constant LIGHT_STEPS, which is 0 if there is nothing to do: these flags, and three enumerations. */
enum {
    LIGHT_CONVERTS = 1 << 0,
    LIGHT_MIXES_PRIMARIES = 1 << 1,
    LIGHT_NARROWS_GAMUT = 1 << 2,
    LIGHT_IS_BOUNDED = 1 << 3, /* the target has a black and a peak */
    LIGHT_IS_FINE = 1 << 4,    /* and more than 8 bits */
};
#define LIGHT_IS_MEASURED (1 << 5) /* the preprocessor tests it */
#define LIGHT_FROM_SHIFT 6         /* ClimgTransfer */
#define LIGHT_TO_SHIFT 8
#define LIGHT_CURVE_SHIFT 10 /* ClimgToneCurve */

/* Colours whose least channel is under this share of their greatest make room for those beyond the gamut. */
#define WIDEST_GAMUT_KNEE 0.04f

/* What the picture needs room for. */
typedef struct {
    float peak, gamut_knee;
} LightExtent;

typedef struct {
    float source_luminance[3], to_target[3][3];
    float target_luminance[3], to_cones[3][3], from_cones[3][3];
    float target_peak;
    LightExtent extent; /* unless it is measured */
} LightChange;
