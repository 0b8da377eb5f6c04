/* The two ways to run a separable filter. Their images have passed climg_check_image(). */
#pragma once

#include "core/params.h"
#include "filter/sliding-args.h"

#define CLIMG_MAX_DIRECT_TAPS 63
#define CLIMG_MAX_UNROLLED_RADIUS 4

typedef struct {
    int count, anchor;
    double weights[CLIMG_MAX_DIRECT_TAPS];
} ClimgTaps;

typedef struct {
    ClimgTaps across, down;
    bool halves; /* keeps every other pixel and row */
    float delta;
    ClimgBorderArg border;
} ClimgSeparable;

/* A few radii serve all small filters, so that a sweep of sizes builds few kernels. 0 if it is not small. */
int climg_unrolled_radius(const ClimgSeparable *filter);

/* Costs in proportion to the taps. The depths may differ. */
bool climg_filter_directly(const ClimgImage *src, const ClimgImage *dst, const ClimgSeparable *filter,
                           GError **error);

/* Weights that add up to 1. The one at `d` from the anchor is the sum over m of
 * amplitude[m] cos(2 pi m d / period). */
typedef struct {
    int count, anchor;
    int harmonics;
    double period;
    double amplitude[CLIMG_MAX_HARMONICS + 1];
} ClimgSeries;

/* Costs in proportion to the harmonics. */
bool climg_filter_by_sliding(const ClimgImage *src, const ClimgImage *dst, const ClimgSeries *across,
                             const ClimgSeries *down, const ClimgBorderArg *border, GError **error);
