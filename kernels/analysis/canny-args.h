#pragma once

#include "common/args.h"

#define BLOCK_SIDE 8

/* Only the pieces that touch a block's rim are kept, and the rim has this many cells of 2x2 pixels. */
#define MOST_PIECES 12
