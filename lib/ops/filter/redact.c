#include "core/shapes.h"
#include "filter/redact-args.h"
#include "ops/planes.h"
#include <climg/redact.h>
#include <math.h>

extern const ClimgSource climg_redact_cl;

enum {
    MOST_CELLS = 32, /* along a side */
    LEAST_CELL_SIDE = 2,
    LARGEST_WHOLE_CELL = 1 << 15, /* pixels that one group sums as fast as a further launch would */
};

typedef struct {
    ClimgRegion region;
    bool is_masked;
} Request;

typedef struct {
    ClimgImage src[3], dst[3], cells, mask;
    int planes;
    gint32 chroma_shift[2];
} Images;

static int longer_side(const ClimgRegion *region)
{
    return MAX(region->width, region->height);
}

static int compare_sizes(gconstpointer first, gconstpointer second)
{
    return longer_side(&((const Request *)first)->region) - longer_side(&((const Request *)second)->region);
}

static guint8 count_cells(int side, double cell_side)
{
    const int cells = MIN((int)(side / cell_side + 0.5), side / LEAST_CELL_SIDE);
    return CLAMP(cells, 1, MOST_CELLS);
}

/* Cells follow the whole region's size, so that a subject stays as well hidden while it leaves the picture.
 */
static void add_visible_part(RedactBatch *batch, const Request *request, const ClimgImage *picture,
                             double strength)
{
    const ClimgRegion *region = &request->region;
    const int left = MAX(region->x, 0), right = (int)MIN((gint64)region->x + region->width, picture->width);
    const int top = MAX(region->y, 0), bottom = (int)MIN((gint64)region->y + region->height, picture->height);
    const double cell_side = strength * longer_side(region);
    if (left < right && top < bottom)
        batch->regions[batch->count++] = (RedactRegion){left,
                                                        top,
                                                        right,
                                                        bottom,
                                                        count_cells(right - left, cell_side),
                                                        count_cells(bottom - top, cell_side),
                                                        request->is_masked};
}

static ClimgArg table_of(const RedactBatch *batch)
{
    return (ClimgArg){"batch", .value = batch,
                      .size = offsetof(RedactBatch, regions) + batch->count * sizeof(RedactRegion),
                      .is_table = true};
}

/* A few large cells would leave most of a GPU idle, so several groups share each. */
static int count_slices(const Images *images, const RedactBatch *batch, ClimgShape shape)
{
    int rows = 0;
    for (const RedactRegion *r = batch->regions; r < batch->regions + batch->count; r++)
        if ((r->right - r->left) * (gint64)(r->bottom - r->top) >
            (gint64)r->columns * r->rows * LARGEST_WHOLE_CELL)
            rows = MAX(rows, (r->bottom - r->top) / r->rows);
    const int slices = MIN(rows / shape.group_height, MOST_REGIONS / batch->count - 1);
    return climg_wants_gpu_shape(images->dst) ? MAX(slices, 1) : 1;
}

static bool measure(const Images *images, const RedactBatch *batch, GError **error)
{
    if (batch->count == 0 || batch->method == CLIMG_REDACT_FILL)
        return true;
    const ClimgShape shape = climg_shape(&climg_redact_cell, images->dst);
    const gint32 slices = count_slices(images, batch, shape);
    int cells = 0;
    for (int i = 0; i < batch->count; i++)
        cells = MAX(cells, batch->regions[i].columns * batch->regions[i].rows);
    bool ok = true;
    for (gint32 joins = 0; ok && joins <= (slices > 1); joins++)
        ok = climg_launch(
            &(ClimgLaunch){
                &climg_redact_cl, "measure", shape, cells, batch->count * (joins ? 1 : slices),
                CLIMG_DEFINES({"PLANES", images->planes}),
                CLIMG_ARGS(CLIMG_READS("src0", &images->src[0]), CLIMG_READS("src1", &images->src[1]),
                           CLIMG_READS("src2", &images->src[2]), CLIMG_WRITES("cells", &images->cells),
                           table_of(batch), CLIMG_VALUE(images->chroma_shift), CLIMG_VALUE(slices),
                           CLIMG_VALUE(joins))},
            error);
    return ok;
}

static bool paint(const Images *images, const RedactBatch *batch, bool is_first, GError **error)
{
    const ClimgShape shape = climg_shape(&climg_redact_paint, images->dst);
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
                                  CLIMG_READS("mask", &images->mask), table_of(batch),
                                  CLIMG_VALUE(images->chroma_shift), CLIMG_VALUE(chroma_rows))},
        error);
}

/* Missing planes repeat the last. */
static bool take_frames(Images *images, const ClimgFrame *src, const ClimgFrame *dst, GError **error)
{
    images->planes = climg_view_count(src);
    for (int axis = 0; axis < 2; axis++)
        images->chroma_shift[axis] = climg_layout_info(src)->chroma_shift[axis];
    for (int i = 0; i < 3; i++) {
        images->src[i] = src->planes[MIN(i, images->planes - 1)];
        images->dst[i] = dst->planes[MIN(i, images->planes - 1)];
        if (!climg_check_alike(&images->dst[i], "destination", &images->src[i], error))
            return false;
    }
    return true;
}

/* The kernel takes a mask whether or not a region needs one, so that adding one builds nothing. */
static bool take_mask(Images *images, const ClimgImage *mask, int masked_count, int count, GError **error)
{
    if (!climg_check_range(masked_count, 0, count, "The count of masked regions", error))
        return false;
    if (!mask && masked_count == 0) {
        images->mask = images->cells;
        images->mask.depth = CLIMG_DEPTH_8U;
        images->mask.channels = 1;
        return true;
    }
    if (!mask)
        return climg_invalid(error, "There are masked regions, but no mask");
    images->mask = *mask;
    return climg_check_type(mask, "mask", CLIMG_DEPTH_8U, 1, error) &&
           climg_check_size(mask, "mask", images->dst->width, images->dst->height, error);
}

static bool find_colors(RedactBatch *batch, const ClimgFrame *frame, const Images *images, guint32 color,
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

typedef struct {
    const ClimgImage *mask;
    const ClimgRegion *regions;
    int count, masked_count;
    ClimgRedactParams params;
} Job;

/* For frames of up to three planes. */
static bool hide(const ClimgFrame *src, const ClimgFrame *dst, const Job *job, GError **error)
{
    const ClimgRedactParams p = job->params;
    const int count = job->count, masked_count = job->masked_count;
    Images images;
    RedactBatch batch = {0};
    g_auto(ClimgImage) cells = {0};
    if (!take_frames(&images, src, dst, error) || !find_colors(&batch, dst, &images, p.fill_color, error) ||
        !climg_scratch_image(&cells, images.dst, MOST_CELLS * MOST_CELLS, MOST_REGIONS, CLIMG_DEPTH_32F, 4,
                             error))
        return false;
    images.cells = cells;
    if (!take_mask(&images, job->mask, masked_count, count, error))
        return false;
    batch.method = (gint32)p.method;

    /* A small region's fine cells must not show through a large one. */
    g_autoptr(GArray) sorted = g_array_sized_new(FALSE, FALSE, sizeof(Request), count);
    for (int i = 0; i < count; i++)
        g_array_append_vals(sorted, &(Request){job->regions[i], i < masked_count}, 1);
    g_array_sort(sorted, compare_sizes);
    int next = 0;
    do {
        const bool is_first = next == 0;
        for (batch.count = 0; next < count && batch.count < MOST_REGIONS; next++)
            add_visible_part(&batch, &g_array_index(sorted, Request, next), images.dst, p.strength);
        if (!measure(&images, &batch, error) || !paint(&images, &batch, is_first, error))
            return false;
    } while (next < count);
    return true;
}

/* A plane of alpha can show an outline, so it is hidden too, as a gray picture. */
static bool hide_with_alpha(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error)
{
    Job job = *(const Job *)data;
    if (climg_view_count(src) < 4)
        return hide(src, dst, &job, error);
    ClimgFrame from = *src, to = *dst;
    from.layout = to.layout = src->layout == CLIMG_LAYOUT_A420 ? CLIMG_LAYOUT_I420 : CLIMG_LAYOUT_Y444;
    job.params.fill_color = (job.params.fill_color >> 24) * 0x010101;
    return hide(&from, &to, data, error) && hide(&(ClimgFrame){.planes = {src->planes[3]}},
                                                 &(ClimgFrame){.planes = {dst->planes[3]}}, &job, error);
}

static bool hide_in_fields(const ClimgFrame *src, const ClimgFrame *dst, gpointer data, GError **error)
{
    const Job *whole = data;
    if (!src->interlaced)
        return hide_with_alpha(src, dst, data, error);
    g_autoptr(GArray) halved = g_array_new(FALSE, FALSE, sizeof(ClimgRegion));
    ClimgRegion *regions = (gpointer)g_array_set_size(halved, whole->count)->data;
    ClimgFrame from, to, mask;
    Job job = {whole->mask ? mask.planes : NULL, regions, whole->count, whole->masked_count, whole->params};
    /* A field halves a region's height, which must not leave finer detail across. */
    job.params.strength = MIN(2 * job.params.strength, 1);
    for (int parity = 0; parity < 2; parity++) {
        for (int i = 0; i < job.count; i++) {
            const double top = (double)whole->regions[i].y - parity;
            regions[i] = whole->regions[i];
            regions[i].y = (int)ceil(top / 2);
            regions[i].height = (int)(ceil((top + regions[i].height) / 2) - regions[i].y);
        }
        if (!climg_frame_field(src, &from, parity, error) || !climg_frame_field(dst, &to, parity, error) ||
            (whole->mask &&
             !climg_frame_field(&(ClimgFrame){.planes = {*whole->mask}}, &mask, parity, error)) ||
            !hide_with_alpha(&from, &to, &job, error))
            return false;
    }
    return true;
}

bool climg_redact_masked(const ClimgFrame *src, const ClimgImage *mask, const ClimgFrame *dst,
                         const ClimgRegion *regions, int count, int masked_count,
                         const ClimgRedactParams *params, GError **error)
{
    Job job = {mask, regions, count, masked_count, CLIMG_REDACT_PARAMS_INIT};
    return climg_take_params(&job.params, params, error) && climg_check_frames(src, dst, error) &&
           climg_check_same_size(src, dst, error) &&
           climg_check_enum((int)job.params.method, CLIMG_REDACT_FILL, "method", error) &&
           climg_check_range(job.params.strength, CLIMG_MIN_REDACT_STRENGTH, 1, "strength", error) &&
           check_regions(regions, count, error) && climg_work_unpacked(src, dst, hide_in_fields, &job, error);
}

bool climg_redact(const ClimgFrame *src, const ClimgFrame *dst, const ClimgRegion *regions, int count,
                  const ClimgRedactParams *params, GError **error)
{
    return climg_redact_masked(src, NULL, dst, regions, count, 0, params, error);
}
