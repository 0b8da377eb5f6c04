#pragma once

typedef struct {
    float params[32], border_color[4];
} ProgramArgs;
