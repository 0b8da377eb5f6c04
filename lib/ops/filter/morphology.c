#include "core/shapes.h"
#include "ops/filter/neighbourhood.h"
#include "ops/planes.h"
#include <climg/arithmetic.h>
#include <climg/copy.h>
#include <climg/morphology.h>
#include <math.h>

extern const ClimgSource climg_morphology_cl, climg_morphology_wide_cl;

enum {
    TILE_REACH = 3, /* whose square has a bit for each pixel in 64 */
    TILE_SIDE = 2 * TILE_REACH + 1,
    MOST_LATTICE_POINTS = 9,
    LATTICE_ROWS = 4,
    TALLEST_IN_ONE_PASS = 128,
};

typedef struct {
    ClimgWindow window; /* with no images */
    bool *members;      /* by row; NULL for a rectangle */
    int iterations;
} Element;

static bool in_shape(ClimgMorphologyShape shape, const ClimgWindow *window, int x, int y)
{
    const int across = window->size[0] / 2, down = window->size[1] / 2;
    if (shape == CLIMG_MORPHOLOGY_SHAPE_CROSS)
        return x == window->anchor[0] || y == window->anchor[1];
    const double height = down ? (double)(down * down - (y - down) * (y - down)) * (1.0 / (down * down)) : 0;
    return ABS(x - across) <= lrint(across * sqrt(height));
}

static bool fill_members(Element *element, ClimgMorphologyShape shape, const guint8 *mask, GError **error)
{
    const int width = element->window.size[0], area = width * element->window.size[1];
    int count = 0;
    element->members = g_new(bool, area);
    for (int i = 0; i < area; i++) {
        const bool member = mask ? mask[i] : in_shape(shape, &element->window, i % width, i / width);
        element->members[i] = member;
        count += member;
    }
    if (count == area)
        g_clear_pointer(&element->members, g_free);
    return count > 0 || climg_invalid(error, "The mask is all zeros");
}

static bool make_element(Element *element, const ClimgMorphologyParams *p, const guint8 *mask, GError **error)
{
    const bool rect = !mask && p->shape == CLIMG_MORPHOLOGY_SHAPE_RECT;
    const int largest = rect ? CLIMG_MAX_MORPHOLOGY_RECT_SIZE : CLIMG_MAX_MORPHOLOGY_SIZE;
    const int height = p->kernel_height ? p->kernel_height : p->kernel_width;
    if (!climg_check_enum((int)p->shape, CLIMG_MORPHOLOGY_SHAPE_ELLIPSE, "shape", error) ||
        !climg_check_range(p->kernel_width, 1, largest, "kernel-width", error) ||
        !climg_check_range(p->kernel_height, 0, largest, "kernel-height", error) ||
        !climg_check_range(p->iterations, 0, CLIMG_MAX_MORPHOLOGY_ITERATIONS, "iterations", error))
        return false;
    if ((p->subsampled_x || p->subsampled_y) && (mask || p->anchor_x != -1 || p->anchor_y != -1))
        return climg_invalid(error, "A subsampled plane takes no mask and no anchor");

    element->iterations = p->iterations;
    element->window.size[0] = p->subsampled_x ? climg_subsampled_size(p->kernel_width) : p->kernel_width;
    element->window.size[1] = p->subsampled_y ? climg_subsampled_size(height) : height;
    return climg_window_set_anchor(&element->window, p->anchor_x, p->anchor_y, error) &&
           (rect || fill_members(element, p->shape, mask, error));
}

/* Iterations of a rectangle are one larger rectangle, which need not reach further than across the image. */
static void merge_iterations(Element *element, const ClimgImage *image)
{
    ClimgWindow *window = &element->window;
    for (int axis = 0; axis < 2; axis++) {
        const int furthest = MAX((axis ? image->height : image->width) - 1, TILE_REACH);
        const int after =
            MIN((window->size[axis] - 1 - window->anchor[axis]) * element->iterations, furthest);
        window->anchor[axis] = MIN(window->anchor[axis] * element->iterations, furthest);
        window->size[axis] = window->anchor[axis] + 1 + after;
    }
    element->iterations = 1;
}

static bool is_small_square(const Element *element)
{
    const int side = 2 * climg_window_reach(&element->window) + 1;
    return !element->members && side <= TILE_SIDE && element->window.size[0] == side &&
           element->window.size[1] == side;
}

static bool by_square(const ClimgWindow *window, bool dilates, bool gradient, GError **error)
{
    return climg_launch_tiled(
        &(ClimgTiledKernel){&climg_morphology_cl, "square", .rows_on_gpu = 8,
                            .defines = CLIMG_DEFINES({"DILATES", dilates}, {"GRADIENT", gradient})},
        window, error);
}

static bool by_small_mask(const ClimgWindow *window, const bool *members, bool dilates, GError **error)
{
    guint64 mask = 0;
    for (int y = 0; y < window->size[1]; y++)
        for (int x = 0; x < window->size[0]; x++)
            if (!members || members[y * window->size[0] + x])
                mask |= (guint64)1 << climg_window_place(window, x, y);
    return climg_launch_tiled(&(ClimgTiledKernel){&climg_morphology_cl, "masked",
                                                  .defines = CLIMG_DEFINES({"DILATES", dilates}),
                                                  CLIMG_ARGS(CLIMG_VALUE(mask))},
                              window, error);
}

static bool by_large_mask(const ClimgWindow *window, const bool *members, bool dilates, GError **error)
{
    g_autoptr(GByteArray) strips = g_byte_array_new();
    int count = 0;
    for (int x = 0; x < window->size[0]; x++)
        for (int y = 0, top = 0; y <= window->size[1]; y++) {
            if (y < window->size[1] && members[y * window->size[0] + x])
                continue;
            if (y > top) {
                climg_append_strip(strips, x, top, y - top);
                count++;
            }
            top = y + 1;
        }
    const int rows = climg_wants_gpu_shape(window->dst) ? 8 : 4;
    return climg_launch_stencil(
        &(ClimgStencilKernel){&climg_morphology_wide_cl, "masked_wide",
                              climg_padded_shape(window->dst, 8, rows), rows, strips, count,
                              CLIMG_DEFINES(CLIMG_STORED_DEFINES(window->src), {"DILATES", dilates})},
        window, error);
}

/* Where the extremes of rectangles of this size go: to the output if it is the window's, and otherwise to a
 * new `partial` image, in which each rectangle starts at its own pixel. NULL on failure. */
static const ClimgImage *choose_target(ClimgImage *partial, const ClimgWindow *window, const gint32 size[2],
                                       GError **error)
{
    const gint32 missing[2] = {window->size[0] - size[0], window->size[1] - size[1]};
    if (missing[0] == 0 && missing[1] == 0)
        return window->dst;
    return climg_image_with_margin(partial, window->dst, missing, error) ? partial : NULL;
}

/* A few rectangles of size `covered` side by side make a larger one, until it has the window's size. */
static bool grow_rectangles(const ClimgImage *src, const gint32 covered[2], const ClimgWindow *window,
                            bool dilates, GError **error)
{
    if (src == window->dst)
        return true;
    gint32 step[2], grown[2], last[2];
    for (int axis = 0, points = MOST_LATTICE_POINTS; axis < 2; axis++) {
        step[axis] = covered[axis];
        grown[axis] = MIN(step[axis] * points, window->size[axis]);
        last[axis] = grown[axis] - step[axis];
        points /= climg_divide_up(grown[axis], step[axis]);
    }
    g_auto(ClimgImage) partial = {0};
    const ClimgImage *dst = choose_target(&partial, window, grown, error);
    return dst &&
           climg_launch(&(ClimgLaunch){&climg_morphology_wide_cl, "lattice",
                                       climg_padded_shape(dst, 8, LATTICE_ROWS), dst->width * dst->channels,
                                       dst->height,
                                       CLIMG_DEFINES(CLIMG_STORED_DEFINES(src), {"DILATES", dilates},
                                                     {"ROWS", LATTICE_ROWS}),
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(step), CLIMG_VALUE(last))},
                        error) &&
           grow_rectangles(dst, grown, window, dilates, error);
}

/* The first pass takes as much of the rectangle as a tile's halo allows, which is usually all of it. */
static bool by_large_rectangle(const ClimgWindow *window, bool dilates, GError **error)
{
    const ClimgImage *src = window->src;
    const bool gpu = climg_wants_gpu_shape(src);
    const int bytes = climg_depth_info(src->depth)->bytes;
    const int run = (gpu ? 8 : 64) / bytes, halo = (gpu ? 256 : 512) / bytes;
    const gint32 corner[2] = {-window->anchor[0], -window->anchor[1]};
    const gint32 size[2] = {MIN(window->size[0], (halo - run) / src->channels + 1),
                            MIN(window->size[1], TALLEST_IN_ONE_PASS)};
    ClimgShape shape = climg_shape(&climg_rectangle_rows, src);
    shape.lanes /= gpu ? bytes : 1;
    shape.tile_width /= bytes;

    g_auto(ClimgImage) partial = {0};
    const ClimgImage *dst = choose_target(&partial, window, size, error);
    return dst &&
           climg_launch(&(ClimgLaunch){&climg_morphology_wide_cl, "rectangle", shape,
                                       dst->width * dst->channels, dst->height,
                                       CLIMG_DEFINES(CLIMG_STORED_DEFINES(src), {"DILATES", dilates},
                                                     {"ROWS", shape.tile_height}, {"HALO", halo}),
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                                  CLIMG_VALUE(corner), CLIMG_VALUE(size))},
                        error) &&
           grow_rectangles(dst, size, window, dilates, error);
}

static bool apply_once(const ClimgImage *src, const ClimgImage *dst, const Element *element, bool dilates,
                       GError **error)
{
    const ClimgDepthInfo *depth = climg_depth_info(src->depth);
    const double neutral = dilates ? depth->lowest : depth->highest;
    ClimgWindow window = element->window;
    window.src = src;
    window.dst = dst;
    window.border = CLIMG_BORDER_CONSTANT;
    window.border_value = (double[]){neutral, neutral, neutral, neutral};

    if (climg_window_reach(&window) > TILE_REACH)
        return element->members ? by_large_mask(&window, element->members, dilates, error)
                                : by_large_rectangle(&window, dilates, error);
    return is_small_square(element) ? by_square(&window, dilates, false, error)
                                    : by_small_mask(&window, element->members, dilates, error);
}

static bool scratch_like(ClimgImage *image, const ClimgImage *like, GError **error)
{
    return climg_scratch_image(image, like, like->width, like->height, like->depth, like->channels, error);
}

/* Erodes or dilates, and with `and_back` then does the other. */
static bool apply(const ClimgImage *src, const ClimgImage *dst, const Element *element, bool dilates,
                  bool and_back, GError **error)
{
    const int passes = element->iterations * (and_back ? 2 : 1);
    g_auto(ClimgImage) spare = {0};
    if (passes == 0)
        return climg_copy(src, dst, error);
    if (passes > 1 && !scratch_like(&spare, dst, error))
        return false;
    for (int pass = 0; pass < passes; pass++) {
        const ClimgImage *to = (passes - pass) % 2 ? dst : &spare;
        if (!apply_once(src, to, element, dilates == (pass < element->iterations), error))
            return false;
        src = to;
    }
    return true;
}

/* The compound operations that subtract a darker image from a brighter. */
static bool subtract(const ClimgImage *src, const ClimgImage *dst, ClimgMorphologyOperation operation,
                     const Element *element, GError **error)
{
    const bool is_hat = operation != CLIMG_MORPHOLOGY_GRADIENT;
    if (!is_hat && is_small_square(element) && src->depth != CLIMG_DEPTH_16S) {
        /* No constant is neutral to both extremes, but a repeat of the edge is. */
        ClimgWindow window = element->window;
        window.src = src;
        window.dst = dst;
        window.border = CLIMG_BORDER_REPLICATE;
        window.border_value = (double[4]){0};
        return by_square(&window, true, true, error);
    }

    g_auto(ClimgImage) brighter = {0}, darker = {0};
    if (operation != CLIMG_MORPHOLOGY_TOP_HAT &&
        (!scratch_like(&brighter, dst, error) || !apply(src, &brighter, element, true, is_hat, error)))
        return false;
    if (operation != CLIMG_MORPHOLOGY_BLACK_HAT &&
        (!scratch_like(&darker, dst, error) || !apply(src, &darker, element, false, is_hat, error)))
        return false;
    return climg_combine(brighter.buffer ? &brighter : src, darker.buffer ? &darker : src, NULL, dst,
                         CLIMG_ARITHMETIC_SUBTRACT, NULL, error);
}

static bool operate(const ClimgImage *src, const ClimgImage *dst, ClimgMorphologyOperation operation,
                    Element *element, GError **error)
{
    if (!element->members)
        merge_iterations(element, src);

    if (operation >= CLIMG_MORPHOLOGY_GRADIENT)
        return subtract(src, dst, operation, element, error);
    return apply(src, dst, element,
                 operation == CLIMG_MORPHOLOGY_DILATE || operation == CLIMG_MORPHOLOGY_CLOSE,
                 operation >= CLIMG_MORPHOLOGY_OPEN, error);
}

bool climg_morphology(const ClimgImage *src, const ClimgImage *dst, ClimgMorphologyOperation operation,
                      const guint8 *mask, const ClimgMorphologyParams *params, GError **error)
{
    ClimgMorphologyParams p = CLIMG_MORPHOLOGY_PARAMS_INIT;
    Element element = {0};
    if (!climg_take_params(&p, params, error) || !climg_check_same_type(src, dst, error) ||
        !climg_check_size(dst, "destination", src->width, src->height, error) ||
        !climg_check_apart(src, dst, error) ||
        !climg_check_enum((int)operation, CLIMG_MORPHOLOGY_BLACK_HAT, "operation", error))
        return false;
    const bool done =
        make_element(&element, &p, mask, error) && operate(src, dst, operation, &element, error);
    g_free(element.members);
    return done;
}

typedef struct {
    ClimgMorphologyOperation operation;
    ClimgMorphologyParams params;
} FrameJob;

static bool morph_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    job.params.subsampled_x = plane->grid.step[0] > 1;
    job.params.subsampled_y = plane->grid.step[1] > 1;
    return climg_morphology(plane->src, plane->dst, job.operation, NULL, &job.params, error);
}

bool climg_morphology_frame(const ClimgFrame *src, const ClimgFrame *dst, ClimgMorphologyOperation operation,
                            const ClimgMorphologyParams *params, GError **error)
{
    FrameJob job = {operation, CLIMG_MORPHOLOGY_PARAMS_INIT};
    return climg_take_params(&job.params, params, error) &&
           climg_for_each_plane(src, dst, &(ClimgPlaneWork){morph_plane, &job}, error);
}
