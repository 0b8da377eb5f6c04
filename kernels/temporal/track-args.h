#pragma once

typedef struct {
    float level_scale;    /* from the picture's coordinates to the level's */
    float least_strength; /* of the window's smaller eigenvalue, summed over its pixels */
    float last_step_squared;
    int iterations;
    int is_coarsest, is_finest;
    int ignores_offset;
} ClimgTrackArgs;
