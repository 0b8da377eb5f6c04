/* The denoiser works on a sheet: a 16S image that holds a frame's components one below the other, each with a
 * mirrored margin. Its kernels are therefore the same for every format. */
#pragma once

enum {
    CLIMG_SHEET_LEVEL = 64, /* an 8-bit level, in the sheet's units */
    CLIMG_SHEET_MARGIN = 8,
    CLIMG_BLOCK_STEP = 4,     /* blocks of 8x8 overlap by half, in the filter and in the motion search */
    CLIMG_MOTION_SPACING = 8, /* the finest search is on the half-size picture */
};

typedef struct {
    int top, width, height; /* with the margins; multiples of 8 */
    int step_x, step_y;     /* the subsampling: 1 or 2 */
} ClimgSheetPart;

typedef struct {
    ClimgSheetPart parts[3];
    int has_history;
    float given_deviation; /* 0 to measure it */
} ClimgDenoiseArgs;

/* What is measured of each frame. */
typedef struct {
    /* For each component. The deviation of the DCT's coefficient (u, v) is spectra[u] * spectra[v]. */
    float spectra[3][8];
    int starts_afresh;
} ClimgNoise;

/* Between a plane's channels and its components in the sheet, which are `rows` apart. */
typedef struct {
    float weights[3][4], offsets[3];
    int rows, height;
} ClimgSheetPlaneArgs;
