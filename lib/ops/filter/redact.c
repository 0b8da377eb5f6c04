#include "core/launch.h"
#include "ops/color/frame.h"
#include <climg/redact.h>
#include <math.h>

extern const ClimgSource climg_redact_cl;

enum {
    MOST_REGIONS = 336, /* in a launch: what a table holds */
    MOST_CELLS = 32,    /* along a side */
    LEAST_CELL_SIDE = 2,
};

typedef struct {
    guint16 left, top, right, bottom;
    guint16 columns, rows;
} Region;

typedef struct {
    float colors[4];
    gint32 count, method;
    Region regions[MOST_REGIONS];
} Batch;

typedef struct {
    ClimgImage src[3], dst[3], cells;
    int planes;
    gint32 chroma_shift[2];
} Images;

static int longer_side(const ClimgRegion *region)
{
    return MAX(region->width, region->height);
}

static int compare_sizes(gconstpointer first, gconstpointer second)
{
    return longer_side(first) - longer_side(second);
}

static guint16 count_cells(int side, double cell_side)
{
    return (guint16)fmin(fmax(fmin(round(side / cell_side), floor((double)side / LEAST_CELL_SIDE)), 1),
                         MOST_CELLS);
}

/* Cells follow the whole region's size, so that a subject stays as well hidden while it leaves the picture.
 */
static void add_visible_part(Batch *batch, const ClimgRegion *region, const ClimgImage *picture,
                             double strength)
{
    const int left = MAX(region->x, 0), right = (int)MIN((gint64)region->x + region->width, picture->width);
    const int top = MAX(region->y, 0), bottom = (int)MIN((gint64)region->y + region->height, picture->height);
    const double cell_side = strength * longer_side(region);
    if (left < right && top < bottom)
        batch->regions[batch->count++] = (Region){left,
                                                  top,
                                                  right,
                                                  bottom,
                                                  count_cells(right - left, cell_side),
                                                  count_cells(bottom - top, cell_side)};
}

static ClimgArg table_of(const Batch *batch)
{
    return (ClimgArg){"batch", .value = batch,
                      .size = offsetof(Batch, regions) + batch->count * sizeof(Region), .is_table = true};
}

static bool measure(const Images *images, const Batch *batch, GError **error)
{
    const ClimgShape one_cell =
        climg_wants_gpu_shape(images->dst) ? (ClimgShape){4, 8, 32, 1, 1} : (ClimgShape){16, 1, 1, 1, 1};
    int cells = 0;
    for (int i = 0; i < batch->count; i++)
        cells = MAX(cells, batch->regions[i].columns * batch->regions[i].rows);
    return cells == 0 || batch->method == CLIMG_REDACT_FILL ||
           climg_launch(&(ClimgLaunch){&climg_redact_cl, "measure", one_cell, cells, batch->count,
                                       CLIMG_DEFINES({"PLANES", images->planes}),
                                       CLIMG_ARGS(CLIMG_READS("src0", &images->src[0]),
                                                  CLIMG_READS("src1", &images->src[1]),
                                                  CLIMG_READS("src2", &images->src[2]),
                                                  CLIMG_WRITES("cells", &images->cells), table_of(batch),
                                                  CLIMG_VALUE(images->chroma_shift))},
                        error);
}

static bool paint(const Images *images, const Batch *batch, bool is_first, GError **error)
{
    const ClimgShape shape =
        climg_wants_gpu_shape(images->dst) ? (ClimgShape){4, 16, 8, 64, 32} : (ClimgShape){16, 1, 1, 512, 32};
    gint32 ends[3] = {0};
    for (int plane = 0, tiles = 0; plane < 3; plane++) {
        tiles += plane < images->planes ? climg_divide_up(images->dst[plane].height, shape.tile_height) : 0;
        ends[plane] = tiles * shape.tile_height;
    }
    const gint32 chroma_rows[2] = {ends[0], ends[1]};
    return climg_launch(
        &(ClimgLaunch){&climg_redact_cl, "paint", shape, images->dst->width, ends[2],
                       CLIMG_DEFINES({"PLANES", images->planes}, {"IS_FIRST_BATCH", is_first}, {"ROWS", 4}),
                       CLIMG_ARGS(CLIMG_READS("src0", &images->src[0]), CLIMG_READS("src1", &images->src[1]),
                                  CLIMG_READS("src2", &images->src[2]), CLIMG_WRITES("dst0", &images->dst[0]),
                                  CLIMG_WRITES("dst1", &images->dst[1]),
                                  CLIMG_WRITES("dst2", &images->dst[2]), CLIMG_READS("cells", &images->cells),
                                  table_of(batch), CLIMG_VALUE(images->chroma_shift),
                                  CLIMG_VALUE(chroma_rows))},
        error);
}

static bool take_frames(Images *images, const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    if (!climg_frame_planes(src, "source", images->src, error) ||
        !climg_frame_planes(dst, "destination", images->dst, error))
        return false;
    if (src->layout != dst->layout)
        return climg_invalid(error, "The source and the destination have different layouts");
    const ClimgLayoutInfo *layout = climg_layout_info(src);
    images->planes = 1 + !!layout->channels[1] + !!layout->channels[2];
    for (int axis = 0; axis < 2; axis++)
        images->chroma_shift[axis] = layout->chroma_shift[axis];
    return climg_check_same_type(images->src, images->dst, error) &&
           climg_check_size(images->dst, "destination", images->src->width, images->src->height, error);
}

static bool find_colors(Batch *batch, const ClimgFrame *frame, const Images *images, guint32 color,
                        GError **error)
{
    for (int plane = 0, channel = 0; plane < images->planes; plane++) {
        double values[4];
        if (!climg_frame_color(frame, plane, color, values, error))
            return false;
        for (int c = 0; c < images->dst[plane].channels; c++)
            batch->colors[channel++] = (float)values[c];
    }
    return true;
}

static bool check_regions(const ClimgRegion *regions, int count, GError **error)
{
    if (count < 0 || (count > 0 && !regions))
        return climg_invalid(error, "There is no list of %d regions", count);
    for (int i = 0; i < count; i++)
        if (regions[i].width < 0 || regions[i].height < 0)
            return climg_invalid(error, "Region %d has a negative size (%dx%d)", i, regions[i].width,
                                 regions[i].height);
    return true;
}

bool climg_redact(const ClimgFrame *src, const ClimgFrame *dst, const ClimgRegion *regions, int count,
                  const ClimgRedactParams *params, GError **error)
{
    ClimgRedactParams p = CLIMG_REDACT_PARAMS_INIT;
    Images images;
    Batch batch = {0};
    g_auto(ClimgImage) cells = {0};
    if (!climg_take_params(&p, params, error) || !take_frames(&images, src, dst, error) ||
        !climg_check_enum((int)p.method, CLIMG_REDACT_FILL, "method", error) ||
        !climg_check_range(p.strength, CLIMG_MIN_REDACT_STRENGTH, 1, "strength", error) ||
        !check_regions(regions, count, error) || !find_colors(&batch, dst, &images, p.fill_color, error) ||
        !climg_scratch_image(&cells, images.dst, MOST_CELLS * MOST_CELLS, MOST_REGIONS, CLIMG_DEPTH_32F, 4,
                             error))
        return false;
    images.cells = cells;
    batch.method = (gint32)p.method;

    /* A small region's fine cells must not show through a large one. */
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof *regions);
    g_array_append_vals(sorted, regions, count);
    g_array_sort(sorted, compare_sizes);
    int next = 0;
    do {
        const bool is_first = next == 0;
        for (batch.count = 0; next < count && batch.count < MOST_REGIONS; next++)
            add_visible_part(&batch, &g_array_index(sorted, ClimgRegion, next), images.dst, p.strength);
        if (!measure(&images, &batch, error) || !paint(&images, &batch, is_first, error))
            return false;
    } while (next < count);
    return true;
}
