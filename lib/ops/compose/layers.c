#include "ops/compose/layers.h"
#include "common/shrink-args.h"
#include "core/shapes.h"
#include "frame/light.h"
#include <climg/copy.h>
#include <math.h>
#include <string.h>

extern const ClimgSource climg_layers_cl;

#define ONE ((double)(G_GINT64_CONSTANT(1) << POSITION_BITS))

/* How many of a layer's pixels a group's memory holds: enough for a whole tile at half size. */
enum {
    CPU_COLUMNS = 544,
    GPU_COLUMNS = 256,
};

bool climg_layer_hides(const ClimgLayer *layer)
{
    return layer->blend == CLIMG_BLEND_SOURCE ||
           (layer->alpha == 1 && !climg_layout_info(&layer->frame)->has_alpha);
}

static ClimgShape shape_for(const ClimgCanvas *canvas)
{
    return climg_shape(&climg_layers, canvas->frame.planes);
}

static int most_columns(const ClimgCanvas *canvas)
{
    return climg_wants_gpu_shape(canvas->frame.planes) ? GPU_COLUMNS : CPU_COLUMNS;
}

static ColorMatrix matrix_for(const ClimgCanvas *canvas, const ClimgFrame *from, double alpha)
{
    ClimgColorMap map = climg_frame_decoding(from);
    if (!climg_light_differs(from, &canvas->frame))
        map = climg_color_map_then(map, climg_encoding_from(from, &canvas->frame));
    const bool has_alpha = climg_layout_info(from)->has_alpha;
    return climg_color_matrix(map, has_alpha * alpha / climg_frame_full_scale(from), !has_alpha * alpha);
}

/* What a part of the canvas reads of a layer. */
typedef struct {
    ClimgFrameArg planes;
    unsigned stored; /* which of the frame's those are */
    int terms;
} Reading;

static Reading reading_for(const ClimgCanvas *canvas, const ClimgCanvasPart *part, const ClimgFrame *frame)
{
    const ClimgLayoutInfo *info = climg_layout_info(frame);
    const ColorMatrix matrix = matrix_for(canvas, frame, 1);
    Reading reading = {.terms = climg_color_terms(&matrix)};
    unsigned components = info->model == CLIMG_MODEL_GRAY;
    for (int row = 0; row < 4; row++)
        if (row == 3 || LAYOUT_PLACE(part->planes.layout, row) != NO_PLACE ||
            climg_light_differs(frame, &canvas->frame))
            components |= reading.terms >> 4 * row & 15;
    for (int i = 0; i < 4; i++)
        reading.stored |= (components >> i & 1) << info->places[i] / 4;
    reading.planes = climg_planes_arg(frame, reading.stored, climg_plane_grid(frame, 0));
    for (int i = 0; i < 4; i++)
        reading.planes.layout |= components >> i & 1 ? 0 : NO_PLACE << 4 * i;
    return reading;
}

static bool are_alike(const ClimgFrame *a, const ClimgFrame *b)
{
    bool alike = a->layout == b->layout && a->planes->depth == b->planes->depth && a->matrix == b->matrix &&
                 a->transfer == b->transfer && a->primaries == b->primaries && a->alpha == b->alpha;
    for (int i = 0; alike && i < climg_stored_plane_count(a); i++)
        alike = climg_image_alignment(&a->planes[i]) == climg_image_alignment(&b->planes[i]);
    return alike;
}

/* Finds whether the area is a plain copy of part of the layer. A CPU copies far faster than it converts. */
static bool find_copy(const ClimgCanvas *canvas, const ClimgShownLayer *shown, ClimgFrame *from,
                      ClimgFrame *to)
{
    const ClimgLayer *layer = &shown->layer;
    const ClimgFrame *frame = &layer->frame, *target = &canvas->frame;
    const Area area = shown->area;
    const double x = layer->source_x + area.left - layer->box.x,
                 y = layer->source_y + area.top - layer->box.y;
    const int width = area.right - area.left, height = area.bottom - area.top;
    return !climg_wants_gpu_shape(target->planes) && layer->source_width == layer->box.width &&
           layer->source_height == layer->box.height && x == (int)x && y == (int)y && layer->alpha == 1 &&
           climg_layout_info(frame)->places[3] == NO_PLACE && are_alike(frame, target) &&
           climg_frame_is_limited(frame) == climg_frame_is_limited(target) && frame->site == target->site &&
           !shown->shares_edge[2] && !shown->shares_edge[3] &&
           climg_frame_crop(frame, from, (int)x, (int)y, width, height, NULL) &&
           climg_frame_crop(target, to, area.left, area.top, width, height, NULL) &&
           from->planes[1].height == to->planes[1].height;
}

static bool is_copy(const ClimgCanvas *canvas, const ClimgShownLayer *shown)
{
    ClimgFrame from, to;
    return find_copy(canvas, shown, &from, &to);
}

bool climg_batch_takes(const ClimgCanvas *canvas, const ClimgLayerBatch *batch, const ClimgShownLayer *layer)
{
    const ClimgFrame *frame = &layer->layer.frame;
    if (batch->count == LAYER_IMAGES || !are_alike(frame, &batch->layers[0]->layer.frame) ||
        climg_light_differs(frame, &canvas->frame) || is_copy(canvas, layer) ||
        is_copy(canvas, batch->layers[0]))
        return false;
    bool has_room = true;
    for (int i = 0; i < canvas->part_count; i++)
        has_room &=
            (batch->count + 1) * reading_for(canvas, &canvas->parts[i], frame).planes.count <= LAYER_IMAGES;
    return has_room;
}

Area climg_layer_reach(const ClimgCanvas *canvas, const ClimgShownLayer *layer)
{
    const int *step = canvas->parts->grid.step;
    return climg_area_grow(layer->area, (int[]){shape_for(canvas).lanes * step[0], step[1]});
}

/* From sample `first` of the grid `to`, in a plane on the grid `from`. */
static LayerAxis make_axis(const ClimgLayer *layer, int axis, ClimgGrid from, ClimgGrid to, int first)
{
    const double corner = axis ? layer->box.y : layer->box.x,
                 source = axis ? layer->source_y : layer->source_x;
    const double scale =
        axis ? layer->source_height / layer->box.height : layer->source_width / layer->box.width;
    const double pixel = source + (first * to.step[axis] + to.origin[axis] + 0.5 - corner) * scale - 0.5;
    const double step = scale * to.step[axis] / from.step[axis], stretch = fmax(step, 1);
    const double cubic_share =
        CLAMP((scale - LEAST_FILTERED_SHRINK) / (WHOLLY_FILTERED_SHRINK - LEAST_FILTERED_SHRINK), 0, 1);
    /* At their own size, pixels become chroma as in climg_convert_color(). */
    const double tent = to.step[axis] > from.step[axis] ? fmax(to.origin[axis] == 0 ? step : scale, 1) : 1;
    const double radius = cubic_share > 0 ? 2 * stretch : tent;
    LayerAxis made = {llround((pixel - from.origin[axis]) / from.step[axis] * ONE),
                      llround(step * ONE),
                      (float)radius,
                      (float)(1 / tent),
                      (float)(1 / stretch),
                      (float)cubic_share,
                      (int)ceil(2 * radius)};
    if (radius == 1 && step == 1 && (guint32)made.start == 0)
        made.taps = 1;
    return made;
}

/* The most samples, in whole runs, whose taps fit a group's memory. */
static int strip_for(const ClimgCanvas *canvas, const LayerAxis *across)
{
    const ClimgShape shape = shape_for(canvas);
    const double room = most_columns(canvas) - 2 * across->radius - shape.lanes - 3;
    const double fitting = 1 + room * ONE / (double)MAX(across->step, 1);
    return (int)CLAMP(fitting, shape.lanes, shape.tile_width) / shape.lanes * shape.lanes;
}

static GridLayer describe(const ClimgCanvas *canvas, const ClimgCanvasPart *part,
                          const ClimgShownLayer *shown, int layout)
{
    const ClimgLayer *layer = &shown->layer;
    const bool keeps_own_alpha = layer->blend == CLIMG_BLEND_SOURCE &&
                                 climg_alpha_kind(&canvas->frame) != ALPHA_IGNORED &&
                                 (layer->alpha < 1 || climg_alpha_kind(&layer->frame) != ALPHA_IGNORED);
    GridLayer entry = {.matrix = matrix_for(canvas, &layer->frame, layer->alpha),
                       .black = climg_color_in(&layer->frame, 0),
                       .area = climg_canvas_samples(part, shown->area),
                       .blend = layer->blend,
                       .replaces = climg_layer_hides(layer) && !keeps_own_alpha,
                       .strip = G_MAXINT};
    for (int i = 0; i < 4; i++)
        entry.edges[i] = shown->shares_edge[i] && part->grid.step[i % 2] > 1 ? 0.5F : 1;
    for (int plane = 0; plane < 2; plane++) {
        const ClimgGrid grid = climg_plane_grid(&layer->frame, plane);
        entry.axes[plane][0] = make_axis(layer, 0, grid, part->grid, entry.area.left);
        entry.axes[plane][1] = make_axis(layer, 1, grid, part->grid, entry.area.top);
        if (plane == 1 || LAYOUT_PLACE(layout, 0) != NO_PLACE)
            entry.strip = MIN(entry.strip, strip_for(canvas, entry.axes[plane]));
    }
    return entry;
}

/* A launch on one part of the canvas. */
typedef struct {
    Reading reading;
    ClimgImage images[LAYER_IMAGES];
    int columns, rows; /* of tiles */
} Pass;

/* Images that no layer needs repeat the first's, so that a launch's types do not depend on its count. */
static Pass plan_pass(const ClimgCanvas *canvas, const ClimgCanvasPart *part, const ClimgLayerBatch *batch,
                      GridLayer table[LAYER_IMAGES])
{
    const ClimgShape shape = shape_for(canvas);
    Pass pass = {reading_for(canvas, part, &batch->layers[0]->layer.frame)};
    const int planes = pass.reading.planes.count;
    for (int i = 0; i < LAYER_IMAGES; i++) {
        pass.images[i] = pass.reading.planes.views[i % planes];
        table[i] = (GridLayer){.first_row = G_MAXINT};
    }
    for (int i = 0; i < batch->count; i++) {
        const ClimgFrameArg own =
            climg_planes_arg(&batch->layers[i]->layer.frame, pass.reading.stored, part->grid);
        memcpy(&pass.images[i * planes], own.views, planes * sizeof *own.views);
        table[i] = describe(canvas, part, batch->layers[i], pass.reading.planes.layout);
        table[i].first_row = pass.rows;
        const Area area = table[i].area;
        const int width = area.right - area.left + area.left % shape.lanes;
        pass.columns = MAX(pass.columns, climg_divide_up(width, table[i].strip));
        pass.rows += climg_divide_up(MAX(area.bottom - area.top, 1), shape.tile_height);
    }
    return pass;
}

G_STATIC_ASSERT(sizeof(LayerTable) <= CLIMG_MAX_TABLE_BYTES);

static bool launch_pass(const ClimgCanvas *canvas, int part, const ClimgFrame *like, const Pass *pass,
                        const LayerTable *table, const ClimgLight *light, GError **error)
{
    static const char *const names[LAYER_IMAGES] = {"src0", "src1", "src2", "src3", "src4", "src5"};
    const ClimgShape shape = shape_for(canvas);
    const ClimgFrameArg *planes = &pass->reading.planes;
    const int alpha = climg_alpha_kind(like);
    int channels = 0;
    ClimgLaunchLists lists = climg_canvas_lists(canvas, &canvas->parts[part]);
    for (int i = 0; i < LAYER_IMAGES; i++) {
        climg_add_args(&lists, CLIMG_ARGS(CLIMG_READS(names[i], &pass->images[i])));
        channels = MAX(channels, pass->images[i].channels);
    }
    climg_add_args(&lists, CLIMG_ARGS(CLIMG_TABLE(*table)));
    climg_add_light(&lists, light);
    climg_add_defines(
        &lists, CLIMG_DEFINES({"LAYER_PLANES", planes->count}, {"LAYER_LAYOUT", planes->layout},
                              {"LAYER_ALPHA", alpha},
                              {"ALPHA", alpha == ALPHA_STRAIGHT ? LAYOUT_PLACE(planes->layout, 3) : NO_ALPHA},
                              {"GRID", part}, {"TERMS", pass->reading.terms},
                              {"ENCODE_TERMS", light->steps ? climg_color_terms(&table->encoding) : 0},
                              {"MOST_COLUMNS", most_columns(canvas)}, {"MOST_CHANNELS", channels}));
    return climg_launch(&(ClimgLaunch){&climg_layers_cl, "draw_layers", shape,
                                       pass->columns * shape.tile_width, pass->rows * shape.tile_height,
                                       lists.defines, lists.args},
                        error);
}

bool climg_draw_batch(const ClimgCanvas *canvas, const ClimgLayerBatch *batch, GError **error)
{
    ClimgFrame from, to;
    if (find_copy(canvas, batch->layers[0], &from, &to))
        return climg_copy_frame(&from, &to, error);

    const ClimgLayer *first = &batch->layers[0]->layer;
    g_auto(ClimgLight) light = {0};
    if (!climg_prepare_light(&light, &first->frame, &canvas->frame, &first->tone, error))
        return false;
    LayerTable table = {.encoding =
                            climg_color_matrix(climg_encoding_from(&first->frame, &canvas->frame), 1, 0),
                        canvas->black};
    Pass passes[2];
    for (int i = 0; i < canvas->part_count; i++)
        passes[i] = plan_pass(canvas, &canvas->parts[i], batch, table.grids[i]);
    bool ok = true;
    climg_begin_join();
    for (int i = 0; ok && i < canvas->part_count; i++)
        ok = launch_pass(canvas, i, &first->frame, &passes[i], &table, &light, error);
    return climg_end_join(ok, error);
}
