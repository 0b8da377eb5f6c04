#pragma once

#include "common/args.h"

#define LEVELS 256

typedef struct {
    int black, white;
} LevelRange;
