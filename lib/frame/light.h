/* Converting light inside any kernel; see kernels/common/light.h. The frames have been checked. */
#pragma once

#include "common/light-args.h"
#include "core/launch.h"
#include "frame/color.h"
#include <climg/color.h>

typedef struct {
    int steps; /* 0 if the frames agree */
    LightChange change;
    ClimgImage measured; /* starts with a LightExtent, if the steps say so */
} ClimgLight;

bool climg_light_differs(const ClimgFrame *a, const ClimgFrame *b);

/* Of `dst` it reads only the transfer, the primaries and the first plane's depth. It may queue launches that
 * measure `src`, which must not be V210, so call it before climg_begin_join(). Start `light` as zeros, and
 * release it with g_auto(ClimgLight). */
bool climg_prepare_light(ClimgLight *light, const ClimgFrame *src, const ClimgFrame *dst,
                         const ClimgToneMapping *tone, GError **error);
void climg_light_clear(ClimgLight *light);

/* Adds LIGHT_STEPS, and what a kernel declares as LIGHT_ARG. The lists point into `light`. */
void climg_add_light(ClimgLaunchLists *lists, const ClimgLight *light);

/* Replaces the R, G and B of an SDR colour, from 0 to 1, with those that show it in `frame`. */
void climg_convert_sdr_color(const ClimgFrame *frame, double rgb[3]);

bool climg_check_tone_mapping(const ClimgToneMapping *tone, GError **error);

/* `dst`, and if it is gray, with the matrix whose luma is made from `src`. */
ClimgFrame climg_with_gray_matrix(ClimgFrame dst, const ClimgFrame *src);

/* climg_frame_encoding() of that frame. */
ClimgColorMap climg_encoding_from(const ClimgFrame *src, const ClimgFrame *dst);

/* Whether samples on their way from one to the other call for kernels/common/dither.h. */
bool climg_loses_bits(const ClimgFrame *src, const ClimgFrame *dst);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ClimgLight, climg_light_clear)
