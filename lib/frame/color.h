/* What a frame's samples mean. The frames have been checked. */
#pragma once

#include "frame/layout.h"
#include "math/matrix.h"

/* out = matrix in + offset */
typedef struct {
    ClimgMatrix matrix;
    double offset[3];
} ClimgColorMap;

ClimgColorMap climg_color_map_then(ClimgColorMap first, ClimgColorMap second);
ClimgColorMap climg_color_map_inverse(ClimgColorMap map);

/* From R, G and B in 0..1 to the frame's samples. Gray is the first component of a YUV frame. */
ClimgColorMap climg_frame_encoding(const ClimgFrame *frame);

/* The reverse, in which gray gives equal R, G and B. */
ClimgColorMap climg_frame_decoding(const ClimgFrame *frame);

double climg_frame_full_scale(const ClimgFrame *frame);
bool climg_frame_is_limited(const ClimgFrame *frame);

/* For kernels/common/frame.h. Alpha becomes alpha * `alpha_scale` + `alpha_offset`. */
ColorMatrix climg_color_matrix(ClimgColorMap map, double alpha_scale, double alpha_offset);
int climg_color_terms(const ColorMatrix *matrix);

/* From the frame's samples to R, G, B and alpha in 0..1, and back. Without alpha it is opaque. */
ColorMatrix climg_decoding_matrix(const ClimgFrame *frame);
ColorMatrix climg_encoding_matrix(const ClimgFrame *frame);
