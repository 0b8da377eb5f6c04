/* Where a mapping's output shows a region. Bounds here count from the corner of the first pixel, as regions
 * do. */
#include "frame/mapping.h"
#include "math/homography.h"

enum {
    CELL = 16,        /* the side of the squares whose bounds a lens or a map keeps */
    MOST_CORNERS = 8, /* of a rectangle that four lines have clipped */
};

/* As far as a kernel samples. */
#define FARTHEST 0x1p24
#define ROUNDING_SLACK 1e-6

static const ClimgBounds nothing = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void extend(ClimgBounds *bounds, double x, double y)
{
    *bounds = (ClimgBounds){{MIN(bounds->first[0], x), MIN(bounds->first[1], y)},
                            {MAX(bounds->last[0], x), MAX(bounds->last[1], y)}};
}

static bool is_empty(ClimgBounds bounds)
{
    return bounds.first[0] > bounds.last[0] || bounds.first[1] > bounds.last[1];
}

static void unite(ClimgBounds *bounds, ClimgBounds other)
{
    if (!is_empty(other)) {
        extend(bounds, other.first[0], other.first[1]);
        extend(bounds, other.last[0], other.last[1]);
    }
}

static bool overlap(ClimgBounds a, ClimgBounds b)
{
    return a.first[0] < b.last[0] && b.first[0] < a.last[0] && a.first[1] < b.last[1] &&
           b.first[1] < a.last[1];
}

static ClimgBounds grown(ClimgBounds bounds, double by)
{
    return (ClimgBounds){{bounds.first[0] - by, bounds.first[1] - by},
                         {bounds.last[0] + by, bounds.last[1] + by}};
}

typedef struct {
    int count;
    double corners[MOST_CORNERS][3];
} Polygon;

/* Keeps the part where `side` times the homogeneous coordinates is not negative. */
static Polygon clip(const Polygon *polygon, const double side[3])
{
    Polygon kept = {0};
    for (int i = 0; i < polygon->count; i++) {
        const double *a = polygon->corners[i], *b = polygon->corners[(i + 1) % polygon->count];
        const double at_a = side[0] * a[0] + side[1] * a[1] + side[2] * a[2],
                     at_b = side[0] * b[0] + side[1] * b[1] + side[2] * b[2];
        const double shares[] = {at_a >= 0 ? 0 : NAN,
                                 (at_a >= 0) != (at_b >= 0) ? at_a / (at_a - at_b) : NAN};
        for (int k = 0; k < 2; k++) {
            if (isnan(shares[k]) || kept.count == MOST_CORNERS)
                continue;
            for (int axis = 0; axis < 3; axis++)
                kept.corners[kept.count][axis] = a[axis] + shares[k] * (b[axis] - a[axis]);
            kept.count++;
        }
    }
    return kept;
}

/* The bounds of the part of `from` that the matrix takes into `within`, which cuts it short of the horizon
 * too. */
static ClimgBounds project_within(ClimgMatrix matrix, ClimgBounds from, ClimgBounds within)
{
    Polygon polygon = {4};
    for (int i = 0; i < 4; i++) {
        const double x = i == 0 || i == 3 ? from.first[0] : from.last[0],
                     y = i < 2 ? from.first[1] : from.last[1];
        double *corner = polygon.corners[i];
        /* Matrices count from the centre of the first pixel. */
        climg_matrix_apply(matrix, (double[]){x - 0.5, y - 0.5, 1}, corner);
        corner[0] += corner[2] / 2;
        corner[1] += corner[2] / 2;
    }
    const double sides[4][3] = {
        {1, 0, -within.first[0]}, {-1, 0, within.last[0]}, {0, 1, -within.first[1]}, {0, -1, within.last[1]}};
    for (int i = 0; i < 4; i++)
        polygon = clip(&polygon, sides[i]);
    ClimgBounds bounds = nothing;
    for (int i = 0; i < polygon.count; i++)
        if (polygon.corners[i][2] > 0)
            extend(&bounds, polygon.corners[i][0] / polygon.corners[i][2],
                   polygon.corners[i][1] / polygon.corners[i][2]);
    return bounds;
}

static ClimgBounds project_both_sides(const ClimgMapping *mapping, ClimgMatrix matrix, ClimgBounds from,
                                      ClimgBounds within)
{
    ClimgBounds bounds = project_within(matrix, from, within);
    if (mapping->ignores_horizon)
        unite(&bounds, project_within(climg_homography_negated(matrix), from, within));
    return bounds;
}

/* The square of the input that a linear sample for the output's pixel reads. */
static ClimgBounds read_by(const ClimgMapping *mapping, int x, int y)
{
    double point[2] = {x, y};
    if (!climg_mapping_to_input(mapping, point) || MAX(fabs(point[0]), fabs(point[1])) > FARTHEST)
        return nothing;
    return (ClimgBounds){{point[0], point[1]}, {point[0] + 1, point[1] + 1}};
}

static ClimgBounds read_by_all(const ClimgMapping *mapping, int left, int top, int step)
{
    const int reach = step > 1 ? CELL : CELL - 1;
    ClimgBounds bounds = nothing;
    int seen = 0, count = 0;
    for (int y = top; y <= top + reach; y += step)
        for (int x = left; x <= left + reach; x += step, count++) {
            const ClimgBounds read =
                read_by(mapping, MIN(x, mapping->width - 1), MIN(y, mapping->height - 1));
            unite(&bounds, read);
            seen += !is_empty(read);
        }
    if (step == 1 || seen == 0)
        return bounds;
    /* A margin allows for the lens bending between samples. Where its view ends, every pixel is checked. */
    const double bend = 0.25 * MAX(bounds.last[0] - bounds.first[0], bounds.last[1] - bounds.first[1]);
    return seen == count ? grown(bounds, bend) : read_by_all(mapping, left, top, 1);
}

static const ClimgBounds *cells_of(const ClimgMapping *mapping)
{
    ClimgMappingCache *cache = mapping->cache;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    if (cache->cells)
        return cache->cells;
    ClimgBounds *cell = cache->cells = g_new(ClimgBounds, (gsize)climg_divide_up(mapping->width, CELL) *
                                                              climg_divide_up(mapping->height, CELL));
    for (int y = 0; y < mapping->height; y += CELL)
        for (int x = 0; x < mapping->width; x += CELL)
            *cell++ = read_by_all(mapping, x, y, mapping->kind == CLIMG_MAPPING_MAP ? 1 : CELL / 2);
    return cache->cells;
}

/* Whether any pixel of a row or a column of `box` reads `wanted`. */
static bool line_reads(const ClimgMapping *mapping, const ClimgBounds *cells, ClimgBounds box, int axis,
                       int line, ClimgBounds wanted)
{
    const int columns = climg_divide_up(mapping->width, CELL);
    for (int along = (int)box.first[!axis]; along < box.last[!axis]; along++) {
        const int x = axis ? along : line, y = axis ? line : along;
        if (!overlap(cells[y / CELL * columns + x / CELL], wanted))
            along |= CELL - 1;
        else if (overlap(read_by(mapping, x, y), wanted))
            return true;
    }
    return false;
}

/* The cells that may read `wanted` give a box, whose sides then move in until each meets a pixel that does.
 */
static ClimgBounds search_output(const ClimgMapping *mapping, ClimgBounds wanted)
{
    const ClimgBounds *cells = cells_of(mapping), *cell = cells;
    ClimgBounds box = nothing;
    for (int y = 0; y < mapping->height; y += CELL)
        for (int x = 0; x < mapping->width; x += CELL)
            if (overlap(*cell++, wanted))
                unite(&box,
                      (ClimgBounds){{x, y}, {MIN(x + CELL, mapping->width), MIN(y + CELL, mapping->height)}});
    for (int axis = 0; axis < 2 && !is_empty(box); axis++) {
        while (box.first[axis] < box.last[axis] &&
               !line_reads(mapping, cells, box, axis, (int)box.first[axis], wanted))
            box.first[axis]++;
        if (box.first[axis] == box.last[axis])
            box = nothing;
        while (box.first[axis] < box.last[axis] &&
               !line_reads(mapping, cells, box, axis, (int)box.last[axis] - 1, wanted))
            box.last[axis]--;
    }
    return box;
}

static ClimgBounds to_output(const ClimgMapping *mapping, ClimgBounds input)
{
    if (mapping->kind == CLIMG_MAPPING_MATRIX) {
        ClimgMatrix matrix;
        climg_matrix_invert(mapping->to_input, &matrix);
        return project_both_sides(mapping, matrix, input,
                                  (ClimgBounds){{0, 0}, {mapping->width, mapping->height}});
    }
    ClimgBounds box = search_output(mapping, input);
    /* Where a lens shrinks the picture, a small region can lie between the samples and still be filtered in.
     */
    double centre[2] = {(input.first[0] + input.last[0] - 1) / 2, (input.first[1] + input.last[1] - 1) / 2};
    if (is_empty(box) && mapping->kind == CLIMG_MAPPING_LENS &&
        climg_lens_point_to_output(&mapping->lens, centre))
        box = (ClimgBounds){{centre[0], centre[1]}, {centre[0] + 1, centre[1] + 1}};
    return box;
}

/* Of all the positions that the output reads. */
static ClimgBounds input_reach(const ClimgMapping *mapping)
{
    if (mapping->kind == CLIMG_MAPPING_MATRIX)
        return project_both_sides(mapping, mapping->to_input,
                                  (ClimgBounds){{0, 0}, {mapping->width, mapping->height}},
                                  (ClimgBounds){{-FARTHEST, -FARTHEST}, {FARTHEST, FARTHEST}});
    const ClimgBounds *cells = cells_of(mapping);
    ClimgBounds reach = nothing;
    for (int i = 0; i < climg_divide_up(mapping->width, CELL) * climg_divide_up(mapping->height, CELL); i++)
        unite(&reach, cells[i]);
    return reach;
}

/* The stretches of one axis where a border shows a region, as far as they lie within the output's reach. */
typedef struct {
    int count; /* above CLIMG_MAX_REGION_COPIES if there are too many to list */
    double first[CLIMG_MAX_REGION_COPIES + 2], last[CLIMG_MAX_REGION_COPIES + 2];
} Copies;

static void add_copy(Copies *copies, double first, double last, double from, double to)
{
    if (first >= to || last <= from)
        return;
    const int previous = copies->count - 1;
    if (previous >= 0 && first <= copies->last[previous]) {
        copies->last[previous] = MAX(copies->last[previous], last);
        return;
    }
    copies->first[copies->count] = first;
    copies->last[copies->count++] = last;
}

static void find_copies(Copies *copies, ClimgBorder border, int side, double first, double last, double from,
                        double to)
{
    copies->count = 0;
    first = MAX(first, 0);
    last = MIN(last, side);
    if (first >= last || from > to)
        return;
    if (border == CLIMG_BORDER_CONSTANT) {
        add_copy(copies, first, last, from, to);
    } else if (border == CLIMG_BORDER_REPLICATE || (first == 0 && last == side)) {
        add_copy(copies, first == 0 ? -FARTHEST : first, last == side ? FARTHEST : last, from, to);
    } else {
        const double period = border == CLIMG_BORDER_WRAP      ? side
                              : border == CLIMG_BORDER_REFLECT ? 2 * side
                                                               : 2 * side - 2;
        const double mirror = border == CLIMG_BORDER_REFLECT_101 ? 2 * side - 1 : 2 * side;
        for (gint64 turn = (gint64)floor(from / period) - 1;
             (double)turn * period < to && copies->count <= CLIMG_MAX_REGION_COPIES &&
             to - from < CLIMG_MAX_REGION_COPIES * period;
             turn++) {
            const double shift = (double)turn * period;
            add_copy(copies, shift + first, shift + last, from, to);
            if (border != CLIMG_BORDER_WRAP)
                add_copy(copies, shift + mirror - last, shift + mirror - first, from, to);
        }
        if (to - from >= CLIMG_MAX_REGION_COPIES * period)
            copies->count = CLIMG_MAX_REGION_COPIES + 1;
    }
}

static bool to_region(const ClimgMapping *mapping, ClimgBounds bounds, ClimgRegion *region)
{
    const double left = MAX(floor(bounds.first[0] + ROUNDING_SLACK), 0),
                 top = MAX(floor(bounds.first[1] + ROUNDING_SLACK), 0);
    const double right = MIN(ceil(bounds.last[0] - ROUNDING_SLACK), mapping->width),
                 bottom = MIN(ceil(bounds.last[1] - ROUNDING_SLACK), mapping->height);
    if (!(left < right && top < bottom))
        return false;
    *region = (ClimgRegion){(int)left, (int)top, (int)(right - left), (int)(bottom - top)};
    return true;
}

int climg_mapping_move_region(const ClimgMapping *mapping, int input_width, int input_height,
                              ClimgBorder border, const ClimgRegion *region,
                              ClimgRegion moved[CLIMG_MAX_REGION_COPIES])
{
    g_return_val_if_fail(mapping && region && moved, 0);
    const bool repeats = border != CLIMG_BORDER_CONSTANT && border != CLIMG_BORDER_REPLICATE;
    const ClimgBounds reach =
        repeats ? input_reach(mapping) : (ClimgBounds){{-FARTHEST, -FARTHEST}, {FARTHEST, FARTHEST}};
    Copies across, down;
    find_copies(&across, border, input_width, region->x, (double)region->x + region->width, reach.first[0],
                reach.last[0]);
    find_copies(&down, border, input_height, region->y, (double)region->y + region->height, reach.first[1],
                reach.last[1]);
    if (across.count * down.count > CLIMG_MAX_REGION_COPIES) {
        moved[0] = (ClimgRegion){0, 0, mapping->width, mapping->height};
        return 1;
    }
    int count = 0;
    for (int row = 0; row < down.count; row++)
        for (int column = 0; column < across.count; column++) {
            const ClimgBounds copy = {{across.first[column], down.first[row]},
                                      {across.last[column], down.last[row]}};
            count += to_region(mapping, to_output(mapping, copy), &moved[count]);
        }
    return count;
}
