/* Finding a block of a sheet in the frame before. */
#include "temporal/blocks.h"
#include "temporal/denoise-args.h"

/* Without an index, which would put the arguments in a GPU's memory. */
#define PART_NUMBER(args, i) ((i) == 0 ? (args).parts[0] : (i) == 1 ? (args).parts[1] : (args).parts[2])

INLINE image part_of(image sheet, const ClimgSheetPart part)
{
    sheet.bytes += part.top * sheet.stride;
    sheet.width = part.width;
    sheet.height = part.height;
    return sheet;
}

/* The motion vector whose block is centred nearest to this one, along an axis. */
INLINE int vector_index(int block, int step, int count)
{
    const int centre = (block + BLOCK / 2 - CLIMG_SHEET_MARGIN) * step + CLIMG_SHEET_MARGIN;
    return clamp((centre - CLIMG_MOTION_SPACING / 2) / CLIMG_MOTION_SPACING, 0, count - 1);
}

/* Where the block at (x, y) was, as a place that sample_block() can read. */
INLINE float2 earlier_place(const image motion, const ClimgSheetPart part, int x, int y)
{
    const float2 vector = *(global float2 *)pixel_address(motion, vector_index(x, part.step_x, motion.width),
                                                          vector_index(y, part.step_y, motion.height));
    const float2 at = (float2)(x, y) + 2 * vector / (float2)(part.step_x, part.step_y);
    return (float2)(LESSER(GREATER(at.x, 1.0f), part.width - BLOCK - 2.0f),
                    LESSER(GREATER(at.y, 1.0f), part.height - BLOCK - 2.0f));
}
