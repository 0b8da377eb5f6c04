#include "frame/mapping.h"
#include "common/shrink-args.h"
#include "math/homography.h"
#include <string.h>

bool climg_check_mapping_size(int width, int height, GError **error)
{
    return climg_check_range(width, 1, CLIMG_MAX_SIDE, "A mapping's width", error) &&
           climg_check_range(height, 1, CLIMG_MAX_SIDE, "A mapping's height", error);
}

bool climg_matrix_mapping(ClimgMapping *mapping, int width, int height, const double *numbers, int rows,
                          ClimgMatrixDirection direction, ClimgHorizon horizon, GError **error)
{
    if (!climg_check_finite(numbers, 3 * rows, "matrix", error) ||
        !climg_check_enum((int)direction, CLIMG_MAPS_OUTPUT_TO_INPUT, "direction", error) ||
        !climg_check_enum((int)horizon, CLIMG_HORIZON_IGNORE, "horizon", error))
        return false;
    const ClimgMatrix given = climg_matrix_from_rows(numbers, rows);
    ClimgMatrix to_input;
    if (!climg_matrix_invert(given, &to_input))
        return climg_invalid(error, "matrix is singular");
    if (direction == CLIMG_MAPS_OUTPUT_TO_INPUT)
        to_input = given;
    if (horizon != CLIMG_HORIZON_CLIP_NEGATIVE)
        to_input = climg_homography_facing(to_input, width, height);
    *mapping = (ClimgMapping){CLIMG_MAPPING_MATRIX, width, height, to_input, horizon == CLIMG_HORIZON_IGNORE};
    return true;
}

void climg_lens_mapping(ClimgMapping *mapping, int width, int height, const ClimgLensView *view)
{
    *mapping =
        (ClimgMapping){CLIMG_MAPPING_LENS, width, height, .view = *view, .lens = climg_lens_points(view)};
}

ClimgMapping *climg_mapping_keep(const ClimgMapping *mapping)
{
    ClimgMapping *kept = g_atomic_rc_box_new(ClimgMapping);
    *kept = *mapping;
    kept->cache = g_new0(ClimgMappingCache, 1);
    g_mutex_init(&kept->cache->lock);
    return kept;
}

ClimgMapping *climg_mapping_new_matrix(int width, int height, const double matrix[9],
                                       ClimgMatrixDirection direction, ClimgHorizon horizon, GError **error)
{
    ClimgMapping mapping;
    return climg_check_mapping_size(width, height, error) &&
                   climg_matrix_mapping(&mapping, width, height, matrix, 3, direction, horizon, error)
               ? climg_mapping_keep(&mapping)
               : NULL;
}

ClimgMapping *climg_mapping_from_positions(int width, int height, const float *positions, ClimgDevice *device,
                                           GError **error)
{
    if (!climg_check_mapping_size(width, height, error))
        return NULL;
    g_autoptr(ClimgMapping) mapping = climg_mapping_keep(&(ClimgMapping){CLIMG_MAPPING_MAP, width, height});
    const gsize row_bytes = sizeof(float[2]) * width;
    if (!climg_given(positions, error) ||
        !climg_image_alloc(&mapping->map, device, width, height, CLIMG_DEPTH_32F, 2, error) ||
        !climg_image_write(&mapping->map, positions, (gssize)row_bytes, error))
        return NULL;
    mapping->positions = g_memdup2(positions, row_bytes * height);
    return g_steal_pointer(&mapping);
}

ClimgMapping *climg_mapping_then(const ClimgMapping *first, const ClimgMapping *second, GError **error)
{
    if (!climg_given(first, error) || !climg_given(second, error))
        return NULL;
    if (first->kind == CLIMG_MAPPING_MAP || second->kind != CLIMG_MAPPING_MATRIX) {
        g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                            "Only a matrix can follow another mapping, and nothing can follow a map");
        return NULL;
    }
    ClimgMapping both = *second;
    if (first->kind == CLIMG_MAPPING_MATRIX) {
        both.to_input = climg_matrix_product(first->to_input, second->to_input);
        both.ignores_horizon |= first->ignores_horizon;
        return climg_mapping_keep(&both);
    }
    ClimgMatrix onward;
    climg_matrix_invert(second->to_input, &onward);
    ClimgLensView view = first->view;
    onward = climg_matrix_product(onward, climg_matrix_from_rows(view.output_matrix, 3));
    memcpy(view.output_matrix, onward.m, sizeof view.output_matrix);
    climg_lens_mapping(&both, second->width, second->height, &view);
    return climg_mapping_keep(&both);
}

ClimgMapping *climg_mapping_ref(ClimgMapping *mapping)
{
    g_return_val_if_fail(mapping, NULL);
    return g_atomic_rc_box_acquire(mapping);
}

static void clear(gpointer data)
{
    ClimgMapping *mapping = data;
    for (gsize i = 0; i < G_N_ELEMENTS(mapping->cache->chroma_maps); i++)
        climg_image_clear(&mapping->cache->chroma_maps[i]);
    g_free(mapping->cache->cells);
    g_mutex_clear(&mapping->cache->lock);
    g_free(mapping->cache);
    climg_image_clear(&mapping->map);
    g_free(mapping->positions);
}

void climg_mapping_unref(ClimgMapping *mapping)
{
    if (mapping)
        g_atomic_rc_box_release_full(mapping, clear);
}

static bool project(const ClimgMapping *mapping, ClimgMatrix matrix, double point[2])
{
    return (climg_matrix_project(matrix, point) || mapping->ignores_horizon) && isfinite(point[0] + point[1]);
}

bool climg_mapping_to_input(const ClimgMapping *mapping, double point[2])
{
    if (mapping->kind == CLIMG_MAPPING_MATRIX)
        return project(mapping, mapping->to_input, point);
    if (mapping->kind == CLIMG_MAPPING_LENS)
        return climg_lens_point_to_input(&mapping->lens, point);
    const double x = floor(point[0] + 0.5), y = floor(point[1] + 0.5);
    if (!(x >= 0 && x < mapping->width && y >= 0 && y < mapping->height))
        return false;
    const float *position = mapping->positions + 2 * ((gsize)y * mapping->width + (gsize)x);
    point[0] = position[0];
    point[1] = position[1];
    return isfinite(point[0] + point[1]);
}

static bool find_in_map(const ClimgMapping *mapping, double point[2])
{
    double least = INFINITY;
    gsize nearest = 0;
    for (gsize i = 0; i < (gsize)mapping->width * mapping->height; i++) {
        const double x = mapping->positions[2 * i] - point[0], y = mapping->positions[2 * i + 1] - point[1];
        if (x * x + y * y < least) {
            least = x * x + y * y;
            nearest = i;
        }
    }
    const gsize row = nearest / mapping->width;
    point[0] = (double)(nearest % mapping->width);
    point[1] = (double)row;
    return isfinite(least);
}

bool climg_mapping_move_point(const ClimgMapping *mapping, ClimgMatrixDirection direction, double point[2])
{
    g_return_val_if_fail(mapping && point, false);
    if (direction == CLIMG_MAPS_OUTPUT_TO_INPUT)
        return climg_mapping_to_input(mapping, point);
    if (mapping->kind == CLIMG_MAPPING_LENS)
        return climg_lens_point_to_output(&mapping->lens, point);
    if (mapping->kind == CLIMG_MAPPING_MAP)
        return find_in_map(mapping, point);
    ClimgMatrix to_output;
    climg_matrix_invert(mapping->to_input, &to_output);
    return project(mapping, to_output, point);
}

/* Input pixels to an output pixel, in the direction where there are the most. 0 if nothing shows there. */
static double shrink_at(const ClimgMapping *mapping, double x, double y)
{
    const double nudge = 1e-3;
    double here[2] = {x, y}, right[2] = {x + nudge, y}, below[2] = {x, y + nudge};
    if (!climg_mapping_to_input(mapping, here) || !climg_mapping_to_input(mapping, right) ||
        !climg_mapping_to_input(mapping, below))
        return 0;
    const double a = right[0] - here[0], b = below[0] - here[0], c = right[1] - here[1],
                 d = below[1] - here[1];
    return (hypot(a + d, c - b) + hypot(a - d, c + b)) / 2 / nudge;
}

/* The scale changes smoothly and the filter fades in, so sampling a coarse grid of points is enough.
 */
bool climg_mapping_shrinks(const ClimgMapping *mapping)
{
    const double *w = mapping->to_input.m[2];
    const bool is_matrix = mapping->kind == CLIMG_MAPPING_MATRIX;
    if (is_matrix && climg_horizon_crosses(mapping->to_input, mapping->width, mapping->height))
        return true;
    const int steps = !is_matrix ? 6 : w[0] != 0 || w[1] != 0 ? 1 : 0;
    for (int row = 0; row <= steps; row++)
        for (int column = 0; column <= steps; column++)
            if (shrink_at(mapping, (mapping->width - 1.0) * column / MAX(steps, 1),
                          (mapping->height - 1.0) * row / MAX(steps, 1)) > LEAST_FILTERED_SHRINK + 1e-3)
                return true;
    return false;
}

ClimgMatrix climg_matrix_to_grid(ClimgGrid grid)
{
    return climg_matrix_scaling(1.0 / grid.step[0], -grid.origin[0] / grid.step[0], 1.0 / grid.step[1],
                                -grid.origin[1] / grid.step[1]);
}

ClimgMatrix climg_matrix_on_grid(ClimgMatrix matrix, ClimgGrid grid)
{
    const ClimgMatrix to_picture =
        climg_matrix_scaling(grid.step[0], grid.origin[0], grid.step[1], grid.origin[1]);
    return climg_matrix_product(climg_matrix_to_grid(grid), climg_matrix_product(matrix, to_picture));
}

bool climg_four_point_matrix(const double from[8], const double to[8], double matrix[9], GError **error)
{
    ClimgMatrix from_basis, to_basis, inverse;
    if (!climg_check_finite(from, 8, "from", error) || !climg_check_finite(to, 8, "to", error) ||
        !climg_given(matrix, error))
        return false;
    if (!climg_homography_to_points(from, &from_basis) || !climg_homography_to_points(to, &to_basis))
        return climg_invalid(error, "Three of the points lie on one line");
    climg_matrix_invert(from_basis, &inverse);
    const ClimgMatrix product = climg_matrix_product(to_basis, inverse);
    memcpy(matrix, product.m, sizeof product.m);
    return true;
}
