/* How each kind of work is shared out on each class of device. Tuning for a device starts here. */
#pragma once

#include "core/launch.h"

/* clang-format off */
#define SHAPES static const ClimgShapes
/* On a CPU a group is one work-item. */
#define CPU(lanes, tile_width, tile_height) .cpu = {lanes, 1, 1, tile_width, tile_height}
#define GPU(lanes, group_width, group_height, tile_width, tile_height) .gpu = {lanes, group_width, group_height, tile_width, tile_height}
/* For other GPUs than NVIDIA's, where a work-item would otherwise spill registers. */
#define LEAN(lanes, group_width, group_height, tile_width, tile_height) .lean = {lanes, group_width, group_height, tile_width, tile_height}

/* Along rows: pixels of up to two bytes, of three (eight of which are whole pairs of words), and of more. */
SHAPES climg_stream_narrow = {CPU(16, 2048, 16), GPU(8, 32, 4, 256, 8), LEAN(4, 32, 4, 128, 8)};
SHAPES climg_stream_triples = {CPU(16, 2048, 16), GPU(8, 32, 4, 256, 8)};
SHAPES climg_stream_wide = {CPU(16, 2048, 16), GPU(4, 32, 4, 128, 8)};
/* A position at a time. */
SHAPES climg_scalar = {CPU(1, 2048, 16), GPU(1, 32, 4, 128, 8)};
/* Rows of bytes, four to a lane. */
SHAPES climg_byte_rows = {CPU(16, 16384, 16), GPU(4, 64, 2, 1024, 4)};
/* The entries of a list. */
SHAPES climg_list = {CPU(1, 64, 1), GPU(1, 64, 1, 64, 1)};

/* For climg_block_shape(): arithmetic on each pixel, moving pixels, and filters that read a padded copy. */
SHAPES climg_pointwise_blocks = {CPU(16, 12288, 16), GPU(1, 32, 4, 32, 4)};
SHAPES climg_raw_blocks = {CPU(16, 4096, 16), GPU(1, 32, 4, 32, 4)};
SHAPES climg_padded_blocks = {CPU(16, 1024, 16), GPU(1, 32, 4, 32, 4)};

/* Doubling the size of bytes. Only a GPU runs it. */
SHAPES climg_twice_blocks = {GPU(1, 32, 4, 32, 8)};

/* Wide filters. A row of the grid is a segment of the columns, or for spectra a band of rows; no GPU uses spectra. */
SHAPES climg_sliding_columns = {CPU(16, 64, 1), GPU(1, 64, 1, 64, 1)};
SHAPES climg_wave_table = {CPU(1, 8, 64), GPU(1, 8, 8, 8, 64)};
SHAPES climg_spectral_bands = {CPU(16, 256, 2)};
SHAPES climg_median_histograms = {CPU(16, 256, 272), GPU(1, 32, 1, 32, 64)};
/* Large rectangles of morphology, in bytes. A GPU's items cover the tile and its halo in one step. */
SHAPES climg_rectangle_rows = {CPU(16, 2048, 8), GPU(8, 128, 1, 768, 8)};

/* A group for each cell of a redacted region; and tiles that are small beside a face. */
SHAPES climg_redact_cell = {CPU(16, 1, 1), GPU(4, 8, 32, 1, 1)};
SHAPES climg_redact_paint = {CPU(16, 512, 32), GPU(4, 16, 8, 64, 32)};

/* A tile is small enough for a lane's subtotals, and large enough that the host has few records to add. */
SHAPES climg_reduction = {CPU(16, 4096, 64), GPU(1, 64, 4, 1024, 32)};
/* In runs of samples. A tile is large beside the counters that its group must clear and add up. */
SHAPES climg_histogram_runs = {CPU(1, 1024, 64), GPU(1, 32, 8, 32, 64)};
/* A group for each table of 256 levels. */
SHAPES climg_one_table = {CPU(1, 1, 1), GPU(1, 256, 1, 1, 1)};
SHAPES climg_clahe_blend = {CPU(16, 2048, 16), GPU(8, 16, 8, 128, 32)};

/* A row of the grid is a band of rows. Along rows, a group keeps a sum for each item, row and channel in 32 KiB, so
 * pixels of more than eight bytes get fewer items. */
SHAPES climg_integral_bands = {CPU(16, 4096, 1), GPU(4, 32, 4, 128, 4)};
SHAPES climg_integral_columns = {CPU(16, 1024, 1), GPU(1, 16, 16, 16, 1)};
SHAPES climg_integral_rows_narrow = {CPU(16, 1, 1), GPU(4, 256, 1, 1, 1)};
SHAPES climg_integral_rows_wide = {CPU(16, 1, 1), GPU(4, 64, 1, 1, 1)};

/* Canny's gradients, and then its blocks of 8x8 pixels. */
SHAPES climg_edge_strips = {CPU(16, 2048, 32), GPU(4, 16, 4, 128, 32)};
SHAPES climg_edge_blocks = {CPU(2, 256, 8), GPU(2, 32, 4, 32, 4)};
SHAPES climg_corner_strips = {CPU(16, 2048, 16), GPU(4, 32, 4, 128, 32)};
SHAPES climg_corner_blocks = {CPU(16, 512, 8), GPU(1, 128, 1, 240, 4)};
SHAPES climg_peak_scan = {CPU(16, 2048, 32), GPU(1, 128, 2, 128, 32)};
SHAPES climg_mode_search = {CPU(16, 128, 16), GPU(1, 8, 16, 8, 16)};
/* With several points for each item, a GPU's stores would lie too far apart. */
SHAPES climg_point_cloud = {CPU(16, 2048, 16), GPU(1, 32, 4, 32, 8)};

SHAPES climg_spectrum_transfer = {CPU(1, 2048, 16), GPU(1, 64, 4, 64, 16)};
SHAPES climg_spectrum_product = {CPU(16, 2048, 16), GPU(2, 64, 4, 128, 16)};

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
SHAPES climg_perspective_narrow = {CPU(16, 128, 32), GPU(4, 16, 8, 64, 64), LEAN(2, 16, 8, 32, 128)};
SHAPES climg_perspective_wide = {CPU(16, 128, 32), GPU(2, 16, 8, 32, 128)};

/* The map is most of the traffic, and streams best in wide rows. */
SHAPES climg_remap_bytes = {CPU(16, 2048, 16), GPU(2, 32, 8, 64, 32)};
SHAPES climg_remap_triples = {CPU(16, 2048, 16), GPU(4, 16, 8, 64, 32)};
SHAPES climg_remap_wide = {CPU(16, 2048, 16), GPU(2, 32, 4, 64, 16)};

/* An item turns a square block of `lanes` pixels a side in its registers. */
SHAPES climg_transpose_narrow = {CPU(8, 256, 128), GPU(8, 8, 16, 64, 128)};
SHAPES climg_transpose_wide = {CPU(8, 256, 128), GPU(4, 16, 16, 64, 64)};

SHAPES climg_two_thirds_narrow = {CPU(8, 2048, 16), GPU(8, 16, 8, 256, 16)};
SHAPES climg_two_thirds_wide = {CPU(8, 2048, 16), GPU(2, 32, 4, 128, 8)};
SHAPES climg_resize_columns = {CPU(8, 2048, 8), GPU(4, 64, 1, 256, 4)};

/* A GPU's tile gives each item one run of the source, and every tile is whole chunks of whole pixels. */
SHAPES climg_separable = {CPU(16, 768, 8), GPU(4, 128, 1, 480, 8)};

/* The tile is that of kernels/frame/scene-args.h. */
SHAPES climg_scene_survey = {CPU(16, 0, 0), GPU(1, 32, 8, 0, 0)};
SHAPES climg_one_group = {CPU(1, 1, 1), GPU(1, 128, 1, 128, 1)};
/* Much arithmetic for each pixel. */
SHAPES climg_light = {CPU(16, 2048, 16), GPU(2, 32, 8, 128, 32)};

/* Strips of small unsharp masks. Only a GPU runs them. */
SHAPES climg_sharpen_strips = {GPU(8, 32, 4, 256, 64)};

/* With its halo, a GPU's tile gives each item one strip in each stage. */
SHAPES climg_demosaic = {CPU(16, 480, 32), GPU(4, 32, 4, 120, 22)};

/* One group, which reads runs from all over a picture. */
SHAPES climg_survey = {CPU(4, 1, 1), GPU(4, 256, 1, 1, 1)};

/* Pixels that are near in both directions read few lines of a cube. */
SHAPES climg_cube = {CPU(16, 2048, 16), GPU(4, 8, 16, 32, 32)};

/* Networks' sides are multiples of 32. A CPU's tile spans a row, which it then reads in order. */
SHAPES climg_tensor = {CPU(8, 1024, 16), GPU(1, 32, 8, 32, 32)};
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
SHAPES climg_layers = {CPU(8, 256, 32), GPU(4, 32, 1, 120, 8), LEAN(2, 64, 1, 120, 8)};
/* Most of a tile that meets an outline has nothing to draw. */
SHAPES climg_boxes = {CPU(8, 64, 32), GPU(4, 8, 16, 32, 32)};

#undef SHAPES
#undef CPU
#undef GPU
#undef LEAN
/* clang-format on */
