#pragma once

typedef struct {
    float full_scale, hue_scale;
} HsvScales;
