/* Which layers show, and the order in which they are drawn. */
#include "frame/packing.h"
#include "ops/compose/layers.h"
#include <climg/color.h>
#include <climg/plan.h>

static bool check_layer(const ClimgLayer *layer, GError **error)
{
    return climg_check_layout(layer->frame.layout, error) &&
           climg_check_range(layer->alpha, 0, 1, "alpha", error) &&
           climg_check_enum((int)layer->blend, CLIMG_BLEND_ADD, "blend", error) &&
           climg_check_range(layer->source_x, -CLIMG_MAX_SIDE, CLIMG_MAX_SIDE, "source_x", error) &&
           climg_check_range(layer->source_y, -CLIMG_MAX_SIDE, CLIMG_MAX_SIDE, "source_y", error) &&
           climg_check_range(layer->source_width, 0, CLIMG_MAX_SIDE, "source_width", error) &&
           climg_check_range(layer->source_height, 0, CLIMG_MAX_SIDE, "source_height", error);
}

static bool blame_layer(int index, GError **error)
{
    g_prefix_error(error, "Layer %d: ", index);
    return false;
}

static bool check_layers(const ClimgLayer *layers, int count, GError **error)
{
    if (!climg_check_range(count, 0, CLIMG_MAX_LAYERS, "count", error) ||
        (count && !climg_given(layers, error)))
        return false;
    for (int i = 0; i < count; i++)
        if (!check_layer(&layers[i], error))
            return blame_layer(i, error);
    return true;
}

/* The pixels that each layer lies on, and those in which it hides the layers before it. */
typedef struct {
    int count;
    Area *areas, *covers;
} Stack;

static void stack_clear(Stack *stack)
{
    g_free(stack->areas);
    g_free(stack->covers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stack, stack_clear)

static Stack stack_of(const ClimgLayer *layers, int count, Area picture)
{
    const Stack stack = {count, g_new0(Area, count + 1), g_new0(Area, count + 1)};
    for (int i = 0; i < count; i++) {
        if (layers[i].alpha > 0)
            stack.areas[i] = climg_area_of(layers[i].box, 0, picture);
        if (climg_layer_hides(&layers[i]))
            stack.covers[i] = stack.areas[i];
    }
    return stack;
}

/* The bounds of what the layers above layer `index` leave of an area. */
static Area in_view(const Stack *stack, int index, Area area)
{
    return climg_area_uncovered(area, stack->covers + index + 1, stack->count - index - 1);
}

bool climg_find_shown_layers(const ClimgLayer *layers, int count, int width, int height, bool *shows,
                             GError **error)
{
    if (!check_layers(layers, count, error) || (count && !climg_given(shows, error)) ||
        !climg_check_range(width, 1, CLIMG_MAX_SIDE, "width", error) ||
        !climg_check_range(height, 1, CLIMG_MAX_SIDE, "height", error))
        return false;
    g_auto(Stack) stack = stack_of(layers, count, (Area){0, 0, width, height});
    for (int i = 0; i < count; i++)
        shows[i] = !climg_area_is_empty(in_view(&stack, i, stack.areas[i]));
    return true;
}

/* Where an opaque layer above takes the other half of an edge's chroma samples, this one takes all that is
 * left, so that no background shows in the seam. */
static void find_shared_edges(const ClimgCanvas *canvas, const Stack *stack, int index,
                              ClimgShownLayer *shown)
{
    const Area own = shown->area;
    const Area whole = climg_area_intersect(climg_area_grow(own, canvas->parts->grid.step), canvas->picture);
    const Area beside[4] = {{whole.left, own.top, own.left, own.bottom},
                            {own.left, whole.top, own.right, own.top},
                            {own.right, own.top, whole.right, own.bottom},
                            {own.left, own.bottom, own.right, whole.bottom}};
    for (int i = 0; i < 4; i++)
        shown->shares_edge[i] = !climg_area_is_empty(in_view(stack, index, beside[i]));
}

static void clear_frame(gpointer frame)
{
    climg_frame_clear(frame);
}

/* The kernel reads no V210, and weights colours only by alpha that lies beside them. `copies` keeps a frame
 * that stands in for such a one. */
static bool make_readable(ClimgFrame *frame, GArray *copies, GError **error)
{
    if (!climg_check_frame(frame, "frame", error))
        return false;
    if (frame->interlaced)
        return climg_invalid(error, "The frame is interlaced");
    const bool is_packed = frame->layout == CLIMG_LAYOUT_V210;
    if (!is_packed && climg_view_count(frame) < 4)
        return true;
    const ClimgFrame given = *frame;
    if (!climg_scratch_frame(frame, &given, is_packed ? CLIMG_LAYOUT_Y42B : CLIMG_LAYOUT_AYUV,
                             given.planes->width, given.planes->height, given.planes->depth, error))
        return false;
    g_array_append_vals(copies, frame, 1);
    return climg_convert_color(&given, frame, NULL, error);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not follow automatic cleanup. */
static bool list_shown(const ClimgCanvas *canvas, const ClimgLayer *layers, int count, GArray *list,
                       GArray *copies, GError **error)
{
    g_auto(Stack) stack = stack_of(layers, count, canvas->picture);
    for (int i = 0; i < count; i++) {
        const Area seen = climg_area_grow(in_view(&stack, i, stack.areas[i]), canvas->parts->grid.step);
        ClimgShownLayer shown = {layers[i], climg_area_intersect(seen, stack.areas[i])};
        ClimgLayer *layer = &shown.layer;
        if (climg_area_is_empty(shown.area))
            continue;
        if (!make_readable(&layer->frame, copies, error))
            return blame_layer(i, error);
        layer->source_width = layer->source_width == 0 ? layer->frame.planes->width : layer->source_width;
        layer->source_height = layer->source_height == 0 ? layer->frame.planes->height : layer->source_height;
        find_shared_edges(canvas, &stack, i, &shown);
        g_array_append_val(list, shown);
    }
    return true;
}

/* The bounds of the samples that no layer replaces. */
static Area find_background(const ClimgCanvas *canvas, const ClimgShownLayer *shown, int count)
{
    g_autofree Area *covers = g_new0(Area, count + 1);
    for (int i = 0; i < count; i++) {
        const int *step = canvas->parts->grid.step;
        const Area inner = climg_area_shrink(shown[i].area, step),
                   outer = climg_area_grow(shown[i].area, step);
        const bool *shares = shown[i].shares_edge;
        if (climg_layer_hides(&shown[i].layer))
            covers[i] = (Area){(shares[0] ? inner : outer).left, (shares[1] ? inner : outer).top,
                               (shares[2] ? inner : outer).right, (shares[3] ? inner : outer).bottom};
    }
    return climg_area_uncovered(canvas->picture, covers, count);
}

/* A layer joins the earliest batch of its type that is drawn after everything that it lies on. */
static bool draw_in_batches(const ClimgCanvas *canvas, const ClimgShownLayer *shown, int count,
                            GError **error)
{
    g_autofree ClimgLayerBatch *batches = g_new0(ClimgLayerBatch, count + 1);
    g_autofree struct {
        Area reach;
        int batch;
    } *places = g_malloc_n(count + 1, sizeof *places);
    for (int i = 0; i < count; i++) {
        int batch = 0;
        places[i].reach = climg_layer_reach(canvas, &shown[i]);
        for (int under = 0; under < i; under++)
            if (!climg_area_is_empty(climg_area_intersect(places[i].reach, places[under].reach)))
                batch = MAX(batch, places[under].batch + 1);
        while (batches[batch].count && !climg_batch_takes(canvas, &batches[batch], &shown[i]))
            batch++;
        batches[batch].layers[batches[batch].count++] = &shown[i];
        places[i].batch = batch;
    }
    for (const ClimgLayerBatch *batch = batches; batch->count; batch++)
        if (!climg_draw_batch(canvas, batch, error))
            return false;
    return true;
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

typedef struct {
    const ClimgLayer *layers;
    int count;
    ClimgComposeParams params;
} Scene;

static bool draw_scene(const ClimgCanvas *canvas, gconstpointer data, GError **error)
{
    const Scene *scene = data;
    g_autoptr(GArray) list = g_array_sized_new(FALSE, FALSE, sizeof(ClimgShownLayer), scene->count);
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(ClimgFrame));
    g_array_set_clear_func(copies, clear_frame);
    if (!list_shown(canvas, scene->layers, scene->count, list, copies, error))
        return false;
    const ClimgShownLayer *shown = (gpointer)list->data;
    const Area background = scene->params.background == CLIMG_BACKGROUND_KEPT
                                ? (Area){0}
                                : find_background(canvas, shown, (int)list->len);
    return (climg_area_is_empty(background) ||
            climg_paint_background(canvas, background, &scene->params, error)) &&
           draw_in_batches(canvas, shown, (int)list->len, error);
}

bool climg_compose(const ClimgLayer *layers, int count, const ClimgFrame *dst,
                   const ClimgComposeParams *params, GError **error)
{
    Scene scene = {layers, count, CLIMG_COMPOSE_PARAMS_INIT};
    return climg_take_params(&scene.params, params, error) && check_layers(layers, count, error) &&
           climg_check_enum((int)scene.params.background, CLIMG_BACKGROUND_KEPT, "background", error) &&
           climg_check_frame(dst, "destination", error) &&
           climg_draw_on(dst, scene.params.background == CLIMG_BACKGROUND_KEPT, draw_scene, &scene, error);
}

/* Draws a background, a copy and a blend, so that the kernels of all three are built. */
static bool rehearse(const ClimgFrame *layer, const ClimgFrame *dst, gpointer has_layer, GError **error)
{
    const ClimgRegion box = {0, 0, layer->planes->width, layer->planes->height};
    const ClimgLayer layers[] = {{*layer, box, 1}, {*layer, box, 0.5}};
    ClimgComposeParams params = CLIMG_COMPOSE_PARAMS_INIT;
    params.background = CLIMG_BACKGROUND_KEPT;
    return climg_compose(NULL, 0, dst, NULL, error) &&
           climg_compose(layers, has_layer ? 2 : 0, dst, &params, error);
}

bool climg_compose_build(ClimgDevice *device, const ClimgFrame *layer, const ClimgFrame *dst, GError **error)
{
    g_autoptr(ClimgPlan) plan = climg_given(dst, error) ? climg_plan_new(device, layer ? layer : dst, dst,
                                                                         rehearse, (gpointer)layer, error)
                                                        : NULL;
    return plan && climg_plan_build(plan, error);
}
