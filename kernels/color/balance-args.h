#pragma once

/* In samples, which run from 0 to `full_scale`. */
typedef struct {
    float luma_gain, luma_offset;
    float exponent;
    float chroma_cosine, chroma_sine; /* of the turn of hue, times the saturation */
    float neutral, full_scale;
} Balance;
