#include "elements/filter/redact-shapes.h"
#include "base/selection.h"
#include "io/numbers.h"
#include "library/shared/errors.h"
#include <math.h>
#include <string.h>

/* Beyond this, the slope of a polygon's edge would lose the precision of a pixel. */
static const double farthest_point = 1e9;

bool gst_climg_shapes_set_rectangles(GstClimgShapes *shapes, const char *text, GError **error)
{
    g_clear_pointer(&shapes->rectangles, g_array_unref);
    GArray *numbers = shapes->rectangles = climg_parse_numbers(text, "rectangles", error);
    if (!numbers)
        return false;
    if (numbers->len % 4)
        return gst_climg_invalid(error, "rectangles needs 4 numbers for each (x y w h), not %u",
                                 numbers->len);
    for (guint i = 0; i < numbers->len; i++)
        if (i % 4 >= 2 && g_array_index(numbers, double, i) < 0)
            return gst_climg_invalid(error, "Number %u of rectangles has a negative width or height",
                                     i / 4 + 1);
    return true;
}

static bool check_polygon(const GArray *points, guint number, GError **error)
{
    if (points->len % 2 || points->len < 6)
        return gst_climg_invalid(error, "Number %u of polygons needs three or more x y pairs, not %u numbers",
                                 number, points->len);
    for (guint i = 0; i < points->len; i++)
        if (fabs(g_array_index(points, double, i)) > farthest_point)
            return gst_climg_invalid(error, "Number %u of polygons has a point beyond the limit of %g",
                                     number, farthest_point);
    return true;
}

bool gst_climg_shapes_set_polygons(GstClimgShapes *shapes, const char *text, GError **error)
{
    g_clear_pointer(&shapes->polygons, g_ptr_array_unref);
    g_auto(GStrv) lists = g_strsplit(text ? text : "", "|", -1);
    for (char **list = lists; *list; list++) {
        g_autoptr(GArray) points = climg_parse_numbers(*list, "polygons", error);
        if (!points)
            return false;
        if (points->len == 0)
            continue;
        if (!shapes->polygons)
            shapes->polygons = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        g_ptr_array_add(shapes->polygons, g_array_ref(points));
        if (!check_polygon(points, shapes->polygons->len, error))
            return false;
    }
    return true;
}

bool gst_climg_shapes_set_mask(GstClimgShapes *shapes, const char *path, GError **error)
{
    g_clear_pointer(&shapes->mask, gst_climg_stencil_unref);
    return !path || (shapes->mask = gst_climg_stencil_read(path, error));
}

GstClimgShapes gst_climg_shapes_copy(const GstClimgShapes *shapes)
{
    return (GstClimgShapes){shapes->rectangles ? g_array_ref(shapes->rectangles) : NULL,
                            shapes->polygons ? g_ptr_array_ref(shapes->polygons) : NULL,
                            shapes->mask ? gst_climg_stencil_ref(shapes->mask) : NULL, shapes->in_fractions,
                            shapes->margin};
}

void gst_climg_shapes_clear(GstClimgShapes *shapes)
{
    g_clear_pointer(&shapes->rectangles, g_array_unref);
    g_clear_pointer(&shapes->polygons, g_ptr_array_unref);
    g_clear_pointer(&shapes->mask, gst_climg_stencil_unref);
}

/* Pixels of the frame for each unit of a list that first met a frame of `first_size`. */
static void find_scale(const GstClimgPlacedShapes *placed, const int first_size[2], double scale[2])
{
    for (int axis = 0; axis < 2; axis++)
        scale[axis] = (double)placed->size[axis] / (placed->shapes.in_fractions ? 1 : first_size[axis]);
}

/* A sliver is nearly always a list of fractions taken for pixels, which would leave its subject in view. */
static bool check_sides(const GstClimgPlacedShapes *placed, const double sides[2], const int first_size[2],
                        const char *list, guint number, GError **error)
{
    const bool in_fractions = placed->shapes.in_fractions;
    for (int axis = 0; axis < 2; axis++)
        if (sides[axis] * (in_fractions ? first_size[axis] : 1) < 1 - 1e-9)
            return gst_climg_invalid(error, "Number %u of %s has a side under one pixel%s", number, list,
                                     in_fractions ? "" : ". For fractions of the frame, set units=fraction");
    return true;
}

static bool place_rectangles(GstClimgPlacedShapes *placed, GError **error)
{
    const GArray *numbers = placed->shapes.rectangles;
    double scale[2];
    find_scale(placed, placed->rectangles_size, scale);
    g_clear_pointer(&placed->boxes, g_array_unref);
    placed->boxes = g_array_new(FALSE, FALSE, sizeof(ClimgRegion));
    placed->stray_rectangle = 0;
    for (guint i = 0; numbers && i < numbers->len; i += 4) {
        const double *given = &g_array_index(numbers, double, i);
        if (!check_sides(placed, given + 2, placed->rectangles_size, "rectangles", i / 4 + 1, error))
            return false;
        double box[4];
        for (int k = 0; k < 4; k++)
            box[k] = CLAMP(given[k] * scale[k % 2], -G_MAXDOUBLE, G_MAXDOUBLE);
        const ClimgRegion region = gst_climg_region_around(box, placed->shapes.margin);
        g_array_append_val(placed->boxes, region);
        if (box[0] >= placed->size[0] || box[1] >= placed->size[1] || box[0] + box[2] <= 0 ||
            box[1] + box[3] <= 0)
            placed->stray_rectangle = i / 4 + 1;
    }
    return true;
}

static bool draw_polygons(GstClimgPlacedShapes *placed, GstClimgStencil *stencil, GError **error)
{
    const GPtrArray *polygons = placed->shapes.polygons;
    double scale[2];
    find_scale(placed, placed->polygons_size, scale);
    for (guint i = 0; i < polygons->len; i++) {
        const GArray *points = polygons->pdata[i];
        double first[2] = {INFINITY, INFINITY}, last[2] = {-INFINITY, -INFINITY};
        for (guint k = 0; k < points->len; k++) {
            first[k % 2] = fmin(first[k % 2], g_array_index(points, double, k));
            last[k % 2] = fmax(last[k % 2], g_array_index(points, double, k));
        }
        if (!check_sides(placed, (double[]){last[0] - first[0], last[1] - first[1]}, placed->polygons_size,
                         "polygons", i + 1, error))
            return false;
        if (!gst_climg_stencil_add_polygon(stencil, points, scale))
            placed->stray_polygon = i + 1;
    }
    return true;
}

static bool draw_mask(GstClimgPlacedShapes *placed, ClimgDevice *device, GError **error)
{
    const GstClimgShapes *shapes = &placed->shapes;
    climg_image_clear(&placed->mask);
    g_clear_pointer(&placed->parts, g_array_unref);
    placed->stray_polygon = 0;
    placed->mask_is_dark = false;
    if (!shapes->polygons && !shapes->mask) {
        placed->parts = g_array_new(FALSE, FALSE, sizeof(ClimgRegion));
        return true;
    }

    g_autoptr(GstClimgStencil) stencil = gst_climg_stencil_new(placed->size[0], placed->size[1]);
    if (shapes->polygons && !draw_polygons(placed, stencil, error))
        return false;
    placed->mask_is_dark = shapes->mask && !gst_climg_stencil_add_stretched(stencil, shapes->mask);
    placed->parts = gst_climg_stencil_grow_parts(stencil, shapes->margin);
    return climg_image_alloc(&placed->mask, device, stencil->width, stencil->height, CLIMG_DEPTH_8U, 1,
                             error) &&
           climg_image_write(&placed->mask, stencil->pixels, stencil->width, error);
}

bool gst_climg_shapes_place(GstClimgPlacedShapes *placed, const GstClimgShapes *shapes, const int size[2],
                            ClimgDevice *device, GError **error)
{
    g_auto(GstClimgShapes) old = placed->shapes;
    const bool new_units = shapes->in_fractions != old.in_fractions;
    const bool all_move =
        new_units || shapes->margin != old.margin || memcmp(size, placed->size, sizeof placed->size) != 0;
    placed->shapes = gst_climg_shapes_copy(shapes);
    for (int axis = 0; axis < 2; axis++) {
        placed->size[axis] = size[axis];
        if (new_units || shapes->rectangles != old.rectangles)
            placed->rectangles_size[axis] = size[axis];
        if (new_units || shapes->polygons != old.polygons)
            placed->polygons_size[axis] = size[axis];
    }
    const bool boxes_hold = !all_move && shapes->rectangles == old.rectangles;
    const bool mask_holds = !all_move && shapes->polygons == old.polygons && shapes->mask == old.mask;
    if ((boxes_hold || place_rectangles(placed, error)) && (mask_holds || draw_mask(placed, device, error)))
        return true;
    /* The next frame must not take what is half placed for up to date. */
    placed->size[0] = 0;
    return false;
}

void gst_climg_placed_shapes_clear(GstClimgPlacedShapes *placed)
{
    g_clear_pointer(&placed->boxes, g_array_unref);
    g_clear_pointer(&placed->parts, g_array_unref);
    climg_image_clear(&placed->mask);
    gst_climg_shapes_clear(&placed->shapes);
}
