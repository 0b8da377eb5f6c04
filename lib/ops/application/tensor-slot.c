#include "ops/application/tensor-slot.h"
#include "core/params.h"
#include <climg/resize.h>
#include <math.h>

/* Along one axis, in pixels. */
typedef struct {
    double start, length;
} Span;

/* Shows the middle `length` of `region` in the part `box` of the tensor. */
static TensorAxis place(int frame_side, Span region, double length, Span box, double *scale, double *offset)
{
    const double from = region.start + (region.length - length) / 2;
    *scale = length / box.length;
    *offset = from - box.start * *scale;

    /* Pixels whose centres are outside the frame join the bars. */
    const double start = fmax(box.start, ceil(-*offset / *scale - 0.5));
    const double end = fmin(box.start + box.length, ceil((frame_side - *offset) / *scale - 0.5));
    const double low = fmax(region.start, 0), high = fmin(region.start + region.length, frame_side) - 1;
    if (start >= end || low > high)
        return (TensorAxis){0};

    /* The step is rounded up, so that a tie stays one or goes up. */
    const guint64 half_step = (guint64)ceil(length * 0x1p31 / box.length);
    const guint64 first =
        (guint64)llround((from - 0.5) * 0x1p32) + half_step - 2 * half_step * (guint64)box.start;
    return (TensorAxis){first, 2 * half_step, (guint16)start, (guint16)end, (guint16)low, (guint16)high};
}

TensorSlot climg_tensor_slot(const ClimgImage *picture, ClimgRegion region, const ClimgTensor *tensor,
                             const ClimgTensorParams *params, ClimgTensorMapping *mapping)
{
    const double shape = region.width * params->pixel_aspect_ratio / region.height;
    double width = region.width, height = region.height;
    ClimgRegion box = {0, 0, tensor->width, tensor->height};
    if (params->center_crop > 0) {
        const double excess = shape * tensor->height / tensor->width;
        width *= params->center_crop / fmax(excess, 1);
        height *= params->center_crop * fmin(excess, 1);
    } else if (params->add_borders) {
        box = climg_letterbox(shape, tensor->width, tensor->height);
    }
    return (TensorSlot){place(picture->width, (Span){region.x, region.width}, width, (Span){box.x, box.width},
                              &mapping->scale[0], &mapping->offset[0]),
                        place(picture->height, (Span){region.y, region.height}, height,
                              (Span){box.y, box.height}, &mapping->scale[1], &mapping->offset[1])};
}

typedef struct {
    int count, step, last_start;
} TileAxis;

static TileAxis tile_axis(int side, int tile_side, double overlap)
{
    /* The slack keeps 640 * (1 - 0.3) from falling just short of 448. */
    const int step = MAX((int)(tile_side * (1 - overlap) + 1e-6), 1), last_start = MAX(side - tile_side, 0);
    return (TileAxis){(last_start + step - 1) / step + 1, step, last_start};
}

bool climg_list_tiles(int width, int height, int tile_width, int tile_height, double overlap,
                      ClimgRegion *tiles, int capacity, int *count, GError **error)
{
    if (!climg_given(count, error) || (capacity > 0 && !climg_given(tiles, error)) ||
        !climg_check_range(width, 1, CLIMG_MAX_SIDE, "width", error) ||
        !climg_check_range(height, 1, CLIMG_MAX_SIDE, "height", error) ||
        !climg_check_range(tile_width, 1, CLIMG_MAX_SIDE, "A tile's width", error) ||
        !climg_check_range(tile_height, 1, CLIMG_MAX_SIDE, "A tile's height", error) ||
        !climg_check_range(overlap, 0, CLIMG_MAX_TILE_OVERLAP, "tile-overlap", error))
        return false;
    const TileAxis across = tile_axis(width, tile_width, overlap),
                   down = tile_axis(height, tile_height, overlap);
    if (!climg_check_range((double)across.count * down.count, 1, CLIMG_MAX_TILES, "The number of tiles",
                           error))
        return false;
    *count = across.count * down.count;
    for (int i = 0; i < MIN(*count, capacity); i++)
        tiles[i] = (ClimgRegion){MIN(i % across.count * across.step, across.last_start),
                                 MIN(i / across.count * down.step, down.last_start), tile_width, tile_height};
    return true;
}
