/* What travels with a filter's pictures: metas downstream, and pointer positions upstream. */
#include "filter.h"
#include "regions.h"

/* Empty until a point is added. */
typedef struct {
    double first[2], end[2];
} Bounds;

static void add_point(Bounds *bounds, double x, double y)
{
    *bounds = (Bounds){{fmin(bounds->first[0], x), fmin(bounds->first[1], y)},
                       {fmax(bounds->end[0], x), fmax(bounds->end[1], y)}};
}

/* Regions and pointers count from the picture's corner, and matrices from the centre of its first pixel. */
static ClimgMatrix from_corners(ClimgMatrix matrix)
{
    return climg_matrix_product(climg_matrix_scaling(1, 0.5, 1, 0.5),
                                climg_matrix_product(matrix, climg_matrix_scaling(1, -0.5, 1, -0.5)));
}

/* The moved corners of a region. Where an edge passes behind a horizon, a point just short of it stands in.
 */
static void add_corners(Bounds *bounds, ClimgMatrix matrix, const ClimgRegion *region)
{
    const double right = (double)region->x + region->width, bottom = (double)region->y + region->height;
    const double corners[4][3] = {
        {region->x, region->y, 1}, {right, region->y, 1}, {right, bottom, 1}, {region->x, bottom, 1}};
    for (int i = 0; i < 4; i++) {
        double corner[3], other[3];
        climg_matrix_apply(matrix, corners[i], corner);
        for (int turn = 1; turn < 4; turn += 2) {
            climg_matrix_apply(matrix, corners[(i + turn) % 4], other);
            if (corner[2] <= 0 && other[2] <= 0)
                continue;
            const double w = corner[2] > 0 ? corner[2] : 1e-9 * other[2];
            const double share = corner[2] > 0 ? 0 : (w - corner[2]) / (other[2] - corner[2]);
            add_point(bounds, (corner[0] + share * (other[0] - corner[0])) / w,
                      (corner[1] + share * (other[1] - corner[1])) / w);
        }
    }
}

/* A lens bends a region's edges, so points all along them are moved. The outline misses what goes round a
 * pole or behind the view, which a lattice over the output finds. */
static void add_through_lens(Bounds *bounds, const ClimgLensView *view, const ClimgRegion *region,
                             const double size[2])
{
    enum {
        STEPS = 16,
        SIDE = STEPS + 1
    };
    double outline[4 * SIDE][2], lattice[SIDE * SIDE][2], shown[SIDE * SIDE][2];
    for (int i = 0; i < 4 * SIDE; i++) {
        const int step = i / 4, side = i / 2 % 2;
        const double along = (double)step / STEPS;
        outline[i][0] = region->x + (i % 2 ? along : side) * region->width - 0.5;
        outline[i][1] = region->y + (i % 2 ? side : along) * region->height - 0.5;
    }
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int row = i / SIDE, column = i % SIDE;
        lattice[i][0] = shown[i][0] = column * size[0] / STEPS - 0.5;
        lattice[i][1] = shown[i][1] = row * size[1] / STEPS - 0.5;
    }
    climg_lens_move_points(view, CLIMG_MAPS_INPUT_TO_OUTPUT, *outline, 4 * SIDE, NULL);
    climg_lens_move_points(view, CLIMG_MAPS_OUTPUT_TO_INPUT, *shown, SIDE * SIDE, NULL);

    for (int i = 0; i < 4 * SIDE; i++) /* bounds pass over NaN */
        add_point(bounds, outline[i][0] + 0.5, outline[i][1] + 0.5);
    for (int i = 0; i < SIDE * SIDE; i++)
        if (fabs(shown[i][0] + 0.5 - region->x - region->width / 2.0) < region->width / 2.0 &&
            fabs(shown[i][1] + 0.5 - region->y - region->height / 2.0) < region->height / 2.0)
            add_point(bounds, lattice[i][0] + 0.5, lattice[i][1] + 0.5);
}

static void move_region(const ClimgRegion *region, GArray *moved, gpointer data)
{
    const GstClimgFilter *self = data;
    const double size[2] = {self->stream.out.info.width, self->stream.out.info.height};
    const double rounding_slack = 1e-6;
    Bounds bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    if (self->lens_view.size)
        add_through_lens(&bounds, &self->lens_view, region, size);
    else if (self->element->to_output)
        add_corners(&bounds, from_corners(self->to_output), region);
    double first[2], end[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = fmax(floor(bounds.first[axis] + rounding_slack), 0);
        end[axis] = fmin(ceil(bounds.end[axis] - rounding_slack), size[axis]);
    }
    if (end[0] <= first[0] || end[1] <= first[1])
        return;

    const ClimgRegion box = {(int)first[0], (int)first[1], (int)(end[0] - first[0]),
                             (int)(end[1] - first[1])};
    g_array_append_val(moved, box);
}

gboolean gst_climg_filter_transform_meta(GstBaseTransform *base, GstBuffer *output, GstMeta *meta,
                                         GstBuffer *input)
{
    const GstClimgFilter *self = (GstClimgFilter *)base;
    const bool moves = self->element->geometry != GST_CLIMG_KEEPS_GEOMETRY;
    if (!gst_climg_meta_holds_regions(meta))
        return gst_climg_meta_still_holds(meta, moves, self->element->changes_format);
    gst_climg_regions_copy_meta(output, input, meta, moves ? move_region : NULL, base);
    return FALSE;
}

/* False if nothing of the input shows there. */
static bool move_back(GstClimgFilter *self, double point[2])
{
    GST_OBJECT_LOCK(self);
    const ClimgMatrix to_output = self->to_output;
    const ClimgLensView view = self->lens_view;
    GST_OBJECT_UNLOCK(self);

    if (view.size)
        return climg_lens_move_points(&view, CLIMG_MAPS_OUTPUT_TO_INPUT, point, 1, NULL) && !isnan(point[0]);
    ClimgMatrix to_input;
    climg_matrix_invert(to_output, &to_input);
    climg_matrix_project(to_input, point);
    return isfinite(point[0] + point[1]);
}

GstEvent *gst_climg_filter_map_navigation(GstClimgFilter *self, GstEvent *event)
{
    double x, y;
    if ((!self->element->to_output && !self->element->lens_view) ||
        !gst_navigation_event_get_coordinates(event, &x, &y))
        return event;
    double point[2] = {x - 0.5, y - 0.5};
    const bool shows = move_back(self, point);
    event = gst_event_make_writable(event);
    gst_navigation_event_set_coordinates(event, shows ? point[0] + 0.5 : -1, shows ? point[1] + 0.5 : -1);
    return event;
}
