#include "elements/filter/redact-stencil.h"
#include "base/selection.h"
#include "io/raster.h"
#include <math.h>
#include <string.h>

enum {
    MOST_PARTS = 256
};

GstClimgStencil *gst_climg_stencil_new(int width, int height)
{
    GstClimgStencil *stencil = g_atomic_rc_box_alloc0(sizeof *stencil + (gsize)width * height);
    stencil->width = width;
    stencil->height = height;
    return stencil;
}

GstClimgStencil *gst_climg_stencil_ref(GstClimgStencil *stencil)
{
    return g_atomic_rc_box_acquire(stencil);
}

void gst_climg_stencil_unref(GstClimgStencil *stencil)
{
    g_atomic_rc_box_release(stencil);
}

GstClimgStencil *gst_climg_stencil_read(const char *path, GError **error)
{
    g_auto(ClimgRaster) picture = {0};
    if (!climg_raster_read_picture(&picture, path, error))
        return NULL;
    GstClimgStencil *stencil = gst_climg_stencil_new(picture.width, picture.height);
    const int colors = picture.channels < 3 ? 1 : 3;
    for (gsize i = 0; i < (gsize)picture.width * picture.height; i++) {
        const float *pixel = &picture.values[i * picture.channels];
        const float opacity = picture.channels > colors ? pixel[colors] / picture.maximum : 1;
        for (int c = 0; c < colors; c++)
            stencil->pixels[i] |= pixel[c] * opacity >= picture.maximum / 2;
    }
    return stencil;
}

static bool add_box(GstClimgStencil *stencil, const double box[4])
{
    const ClimgRegion area =
        gst_climg_visible_part(gst_climg_region_around(box, 0), stencil->width, stencil->height);
    for (int y = area.y; y < area.y + area.height; y++)
        memset(&stencil->pixels[(gsize)y * stencil->width + area.x], 1, area.width);
    return area.width > 0 && area.height > 0;
}

/* Polygons */

typedef struct {
    double top[2], bottom[2];
    int direction; /* 1 if it runs down, or else -1 */
} Edge;

/* Where an edge passes the middle of a row. */
typedef struct {
    int row;
    int direction;
    double x;
} Crossing;

static Edge edge_of(const GArray *points, guint index, const double scale[2])
{
    const double *from = &g_array_index(points, double, index);
    const double *to = &g_array_index(points, double, (index + 2) % points->len);
    const bool runs_down = from[1] < to[1];
    const double *top = runs_down ? from : to, *bottom = runs_down ? to : from;
    return (Edge){{top[0] * scale[0], top[1] * scale[1]},
                  {bottom[0] * scale[0], bottom[1] * scale[1]},
                  runs_down ? 1 : -1};
}

static double x_at(const Edge *edge, double y)
{
    return edge->top[0] +
           (y - edge->top[1]) / (edge->bottom[1] - edge->top[1]) * (edge->bottom[0] - edge->top[0]);
}

/* Marks the pixels that the edge passes through, and notes its crossings. */
static bool trace_edge(GstClimgStencil *stencil, const Edge *edge, GArray *crossings)
{
    const int first = gst_climg_clamp(floor(edge->top[1] + GST_CLIMG_EDGE_SLACK), 0, stencil->height);
    const int end = gst_climg_clamp(ceil(edge->bottom[1] - GST_CLIMG_EDGE_SLACK), 0, stencil->height);
    bool touches = false;
    for (int y = first; y < end; y++) {
        const double entry = y > edge->top[1] ? x_at(edge, y) : edge->top[0];
        const double exit = y + 1 < edge->bottom[1] ? x_at(edge, y + 1) : edge->bottom[0];
        touches |= add_box(stencil, (double[]){fmin(entry, exit), y, fabs(exit - entry), 1});
        if (edge->top[1] <= y + 0.5 && y + 0.5 < edge->bottom[1])
            g_array_append_vals(crossings, &(Crossing){y, edge->direction, x_at(edge, y + 0.5)}, 1);
    }
    return touches;
}

static int compare_crossings(gconstpointer first, gconstpointer second)
{
    const Crossing *a = first, *b = second;
    return a->row != b->row ? a->row - b->row : (a->x > b->x) - (a->x < b->x);
}

bool gst_climg_stencil_add_polygon(GstClimgStencil *stencil, const GArray *points, const double scale[2])
{
    g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(Crossing));
    bool touches = false;
    for (guint i = 0; i < points->len; i += 2) {
        const Edge edge = edge_of(points, i, scale);
        touches |= trace_edge(stencil, &edge, crossings);
    }
    g_array_sort(crossings, compare_crossings);
    /* The winding number is back at 0 after the last crossing of each row. */
    int winding = 0;
    for (guint i = 0; i + 1 < crossings->len; i++) {
        const Crossing *at = &g_array_index(crossings, Crossing, i);
        winding += at->direction;
        if (winding)
            touches |= add_box(stencil, (double[]){at->x, at->row, at[1].x - at->x, 1});
    }
    return touches;
}

/* Runs, and the connected parts that they form */

/* Marked pixels side by side in a row. */
typedef struct {
    int y, first, end;
    guint joined; /* an earlier run of the same part, or this one if it is the first */
    guint part;
} Run;

static GArray *runs_of(const GstClimgStencil *stencil)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(Run));
    for (int y = 0; y < stencil->height; y++) {
        const guint8 *row = &stencil->pixels[(gsize)y * stencil->width], *row_end = row + stencil->width;
        for (const guint8 *first, *end = row; (first = memchr(end, 1, row_end - end));) {
            end = memchr(first, 0, row_end - first);
            end = end ? end : row_end;
            g_array_append_vals(runs, &(Run){y, (int)(first - row), (int)(end - row), runs->len}, 1);
        }
    }
    return runs;
}

bool gst_climg_stencil_add_stretched(GstClimgStencil *stencil, const GstClimgStencil *other)
{
    const double across = (double)stencil->width / other->width,
                 down = (double)stencil->height / other->height;
    g_autoptr(GArray) runs = runs_of(other);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        add_box(stencil,
                (double[]){run->first * across, run->y * down, (run->end - run->first) * across, down});
    }
    return runs->len > 0;
}

static guint first_of_part(Run *runs, guint index)
{
    while (runs[index].joined != index)
        index = runs[index].joined = runs[runs[index].joined].joined;
    return index;
}

/* Union-find over the runs that touch in neighbouring rows, if only at a corner. */
static void join_runs(Run *runs, guint count)
{
    for (guint i = 0, above = 0; i < count; i++) {
        const Run *run = &runs[i];
        while (runs[above].y < run->y - 1 || (runs[above].y < run->y && runs[above].end < run->first))
            above++;
        for (guint j = above; runs[j].y < run->y && runs[j].first <= run->end; j++) {
            const guint a = first_of_part(runs, i), b = first_of_part(runs, j);
            runs[MAX(a, b)].joined = MIN(a, b);
        }
    }
}

static void enclose(ClimgRegion *region, ClimgRegion other)
{
    const int left = MIN(region->x, other.x), top = MIN(region->y, other.y);
    *region = (ClimgRegion){left, top, MAX(region->x + region->width, other.x + other.width) - left,
                            MAX(region->y + region->height, other.y + other.height) - top};
}

/* Numbers each run's part, and returns the regions around the parts. */
static GArray *find_parts(Run *runs, guint count)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(ClimgRegion));
    join_runs(runs, count);
    for (guint i = 0; i < count; i++) {
        const ClimgRegion area = {runs[i].first, runs[i].y, runs[i].end - runs[i].first, 1};
        const guint first = first_of_part(runs, i);
        runs[i].part = first == i ? parts->len : runs[first].part;
        if (first == i)
            g_array_append_val(parts, area);
        enclose(&g_array_index(parts, ClimgRegion, runs[i].part), area);
    }
    return parts;
}

static ClimgRegion with_margin(ClimgRegion region, double margin)
{
    return gst_climg_region_around((double[]){region.x, region.y, region.width, region.height}, margin);
}

/* Each grown run is a rectangle. Its corners go into a table whose running sums count the rectangles over a
 * pixel, so the time does not depend on the margin. */
static void grow_runs(GstClimgStencil *stencil, const GArray *runs, const GArray *parts, double margin)
{
    const gsize stride = stencil->width + 1;
    int *corners = g_malloc0_n(stride * (stencil->height + 1), sizeof *corners);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        const ClimgRegion part = g_array_index(parts, ClimgRegion, run->part);
        const ClimgRegion grown = with_margin(part, margin);
        const int across = part.x - grown.x, down = part.y - grown.y;
        const ClimgRegion area =
            gst_climg_visible_part((ClimgRegion){run->first - across, run->y - down,
                                                 run->end - run->first + 2 * across, 1 + 2 * down},
                                   stencil->width, stencil->height);
        int *top = &corners[area.y * stride + area.x], *bottom = top + area.height * stride;
        top[0]++;
        top[area.width]--;
        bottom[0]--;
        bottom[area.width]++;
    }
    for (gsize y = 0; y < (gsize)stencil->height; y++)
        for (int x = 0, cover = 0; x < stencil->width; x++) {
            cover += corners[y * stride + x];
            corners[(y + 1) * stride + x] += corners[y * stride + x];
            stencil->pixels[y * stencil->width + x] = cover > 0;
        }
    g_free(corners);
}

GArray *gst_climg_stencil_grow_parts(GstClimgStencil *stencil, double margin)
{
    g_autoptr(GArray) runs = runs_of(stencil);
    GArray *parts = find_parts((gpointer)runs->data, runs->len);
    if (margin > 0)
        grow_runs(stencil, runs, parts, margin);
    ClimgRegion *regions = (gpointer)parts->data;
    for (guint i = 0; i < parts->len; i++) {
        regions[i] = with_margin(regions[i], margin);
        if (parts->len > MOST_PARTS)
            enclose(&regions[0], regions[i]);
    }
    return parts->len > MOST_PARTS ? g_array_set_size(parts, 1) : parts;
}
