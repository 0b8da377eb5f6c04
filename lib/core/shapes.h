/* How each kind of work is shared out on each class of device. Tuning for a device starts here. */
#pragma once

#include "core/launch.h"

/* clang-format off */
#define SHAPES static const ClimgShapes
/* On a CPU a group is one work-item. */
#define CPU(lanes, tile_width, tile_height) .cpu = {lanes, 1, 1, tile_width, tile_height}
#define GPU(lanes, group_width, group_height, tile_width, tile_height) .gpu = {lanes, group_width, group_height, tile_width, tile_height}

/* Along rows: pixels of up to two bytes, of three (eight of which are whole pairs of words), and of more. */
SHAPES climg_stream_narrow = {CPU(16, 2048, 16), GPU(8, 32, 4, 256, 8)};
SHAPES climg_stream_triples = {CPU(16, 2048, 16), GPU(8, 32, 4, 256, 8)};
SHAPES climg_stream_wide = {CPU(16, 2048, 16), GPU(4, 32, 4, 128, 8)};
/* A position at a time. */
SHAPES climg_scalar = {CPU(1, 2048, 16), GPU(1, 32, 4, 128, 8)};

/* From scattered places, in pixels of under four bytes and of more. A compact tile touches few cache lines of the
 * source, however it is turned. */
SHAPES climg_gather_narrow = {CPU(16, 128, 32), GPU(4, 16, 8, 64, 32)};
SHAPES climg_gather_wide = {CPU(16, 128, 32), GPU(2, 16, 8, 32, 64)};

/* Affine warps, by the bytes in a pixel: the largest tile whose patch has room at any angle. */
SHAPES climg_patch_1 = {CPU(16, 128, 64), GPU(4, 8, 16, 64, 64)};
SHAPES climg_patch_2 = {CPU(16, 128, 64), GPU(4, 8, 16, 64, 32)};
SHAPES climg_patch_3 = {CPU(16, 64, 64), GPU(4, 8, 16, 32, 32)};
SHAPES climg_patch_4 = {CPU(16, 64, 64), GPU(2, 16, 8, 32, 32)};
SHAPES climg_patch_8 = {CPU(16, 64, 32), GPU(2, 16, 8, 32, 16)};

/* A GPU's tiles are large, because each item pays for finding its tile's place. */
SHAPES climg_perspective_narrow = {CPU(16, 128, 32), GPU(4, 16, 8, 64, 64)};
SHAPES climg_perspective_wide = {CPU(16, 128, 32), GPU(2, 16, 8, 32, 128)};

/* The map is most of the traffic, and streams best in wide rows. */
SHAPES climg_remap_bytes = {CPU(16, 2048, 16), GPU(2, 32, 8, 64, 32)};
SHAPES climg_remap_triples = {CPU(16, 2048, 16), GPU(4, 16, 8, 64, 32)};
SHAPES climg_remap_wide = {CPU(16, 2048, 16), GPU(2, 32, 4, 64, 16)};

/* An item turns a square block of `lanes` pixels a side in its registers. */
SHAPES climg_transpose_narrow = {CPU(8, 256, 128), GPU(8, 8, 16, 64, 128)};
SHAPES climg_transpose_wide = {CPU(8, 256, 128), GPU(4, 16, 16, 64, 64)};

SHAPES climg_resize_columns = {CPU(8, 2048, 8), GPU(4, 64, 1, 256, 4)};

/* A GPU's tile gives each item one run of the source, and every tile is whole chunks of whole pixels. */
SHAPES climg_separable = {CPU(16, 768, 8), GPU(4, 128, 1, 480, 8)};

/* The tile is that of kernels/frame/scene-args.h. */
SHAPES climg_scene_survey = {CPU(16, 0, 0), GPU(1, 32, 8, 0, 0)};
SHAPES climg_one_group = {CPU(1, 1, 1), GPU(1, 128, 1, 128, 1)};
/* Much arithmetic for each pixel. */
SHAPES climg_light = {CPU(16, 2048, 16), GPU(4, 32, 4, 128, 16)};

/* Strips of small unsharp masks, in pixels of one byte and of more. Only a GPU runs them. */
SHAPES climg_sharpen_narrow = {GPU(8, 32, 4, 256, 64)};
SHAPES climg_sharpen_wide = {GPU(4, 32, 4, 128, 64)};

/* With its halo, a GPU's tile gives each item one strip in each stage. */
SHAPES climg_demosaic = {CPU(16, 480, 32), GPU(4, 32, 4, 120, 22)};

/* One group, which reads runs from all over a picture. */
SHAPES climg_survey = {CPU(4, 1, 1), GPU(4, 256, 1, 1, 1)};

/* Pixels that are near in both directions read few lines of a cube. */
SHAPES climg_cube = {CPU(16, 2048, 16), GPU(4, 8, 16, 32, 32)};

/* Networks' sides are multiples of 32. A CPU's tile is the widest whose footprints fit in local memory. */
SHAPES climg_tensor = {CPU(8, 320, 16), GPU(1, 32, 8, 32, 32)};
SHAPES climg_tensor_filtered = {CPU(8, 32, 8), GPU(2, 32, 4, 32, 4)};

/* A row of the grid is a pair of rows. */
SHAPES climg_field_rows = {CPU(16, 4096, 16), GPU(4, 32, 4, 128, 4)};

/* An item holds a block of 8x8 samples, so these have 8 lanes. The filter's GPU tile has a block for nearly every
 * item, and its heights divide CLIMG_SHEET_PART_ROWS. */
SHAPES climg_block_search = {CPU(8, 64, 4), GPU(8, 16, 4, 16, 4)};
SHAPES climg_block_survey = {CPU(8, 1, 1), GPU(8, 256, 1, 1, 1)};
SHAPES climg_block_filter = {CPU(8, 128, 56), GPU(8, 8, 16, 56, 28)};

/* A group for each point, with one lane on a GPU; and an item for each cell. */
SHAPES climg_point_window = {CPU(8, 1, 1), GPU(1, 32, 1, 1, 1)};
SHAPES climg_cell_scan = {CPU(1, 32, 4), GPU(1, 4, 1, 4, 1)};

/* An item makes square blocks of `lanes` samples a side. At half size, a tile reads two runs for each of them. */
SHAPES climg_layers = {CPU(8, 256, 32), GPU(4, 32, 1, 120, 8)};
/* Most of a tile that meets an outline has nothing to draw. */
SHAPES climg_boxes = {CPU(8, 64, 32), GPU(4, 16, 8, 64, 32)};

#undef SHAPES
#undef CPU
#undef GPU
/* clang-format on */
