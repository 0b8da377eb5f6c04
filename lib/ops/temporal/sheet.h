/* Between frames and the denoiser's sheets, which kernels/temporal/denoise-args.h describes. */
#pragma once

#include "temporal/denoise-args.h"
#include <climg/frame.h>

/* Parts start on multiples of this, so that no tile of the filter lies in two. */
#define CLIMG_SHEET_PART_ROWS 56

typedef struct {
    ClimgSheetPart parts[3]; /* one that the frame lacks starts at the sheet's end */
    int count, width, height;
    float noise_gain; /* from a deviation in 8-bit levels of the frame's samples to that in the sheet */
} ClimgSheetLayout;

/* For a frame that has been checked, and is not packed 4:2:2. */
bool climg_sheet_layout(ClimgSheetLayout *layout, const ClimgFrame *frame, GError **error);

/* Release it with g_auto(ClimgImage). It may be taller than other images. */
bool climg_sheet_alloc(ClimgImage *sheet, const ClimgImage *beside, const ClimgSheetLayout *layout,
                       GError **error);

bool climg_sheet_fill(const ClimgFrame *src, const ClimgImage *sheet, const ClimgSheetLayout *layout,
                      GError **error);

/* `dst` becomes `src` plus the sheet `correction`. */
bool climg_sheet_correct(const ClimgFrame *src, const ClimgImage *correction, const ClimgFrame *dst,
                         const ClimgSheetLayout *layout, GError **error);
