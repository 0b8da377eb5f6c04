/* The device counts the response's peaks by strength, and then lists them in batches, strongest first, until
 * the host has kept enough. */
#include "analysis/corner-args.h"
#include "core/launch.h"
#include "core/params.h"
#include "core/shapes.h"
#include "ops/analysis/sort.h"
#include <climg/copy.h>
#include <climg/corners.h>
#include <math.h>

extern const ClimgSource climg_peaks_cl;

enum {
    LIST_WIDTH = 16384,
    LEAST_CELL = 16,
};

/* From the top: the bits of the response, y and x. In falling order, ties come as they do in OpenCV. */
typedef guint64 Peak;

typedef union {
    float value;
    guint32 bits;
} FloatBits;

static ClimgCorner peak_corner(Peak peak)
{
    return (ClimgCorner){peak & 0xffff, peak >> 16 & 0xffff, (FloatBits){.bits = peak >> 32}.value};
}

/* The corners so far, in a list for each cell of a grid. A corner that is too near lies in the 3x3 cells
 * around. */
typedef struct {
    GArray *corners;
    GArray *earlier; /* for each corner, the one before it in its cell */
    GArray *latest;  /* for each cell; corners are counted from 1 */
    int cell, columns;
    double min_distance;
    guint most;
} Kept;

static Kept kept_new(const ClimgImage *response, const ClimgPickCornersParams *p)
{
    const int cell = (int)CLAMP(ceil(p->min_distance), LEAST_CELL, CLIMG_MAX_SIDE);
    const int columns = response->width / cell + 3, rows = response->height / cell + 3;
    return (Kept){g_array_new(FALSE, FALSE, sizeof(ClimgCorner)),
                  g_array_new(FALSE, FALSE, sizeof(int)),
                  g_array_set_size(g_array_new(FALSE, TRUE, sizeof(int)), columns * rows),
                  cell,
                  columns,
                  p->min_distance,
                  p->max_corners ? p->max_corners : G_MAXINT};
}

static void kept_clear(Kept *kept)
{
    g_array_unref(kept->corners);
    g_array_unref(kept->earlier);
    g_array_unref(kept->latest);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Kept, kept_clear)

static bool is_full(const Kept *kept)
{
    return kept->corners->len == kept->most;
}

static void keep_if_apart(Kept *kept, ClimgCorner corner)
{
    int *cell = &g_array_index(kept->latest, int,
                               (corner.y / kept->cell + 1) * kept->columns + corner.x / kept->cell + 1);
    for (int i = 0; i < 9; i++)
        for (int n = cell[(i / 3 - 1) * kept->columns + i % 3 - 1]; n;
             n = g_array_index(kept->earlier, int, n - 1)) {
            const ClimgCorner *other = &g_array_index(kept->corners, ClimgCorner, n - 1);
            const double dx = other->x - corner.x, dy = other->y - corner.y;
            if (dx * dx + dy * dy < kept->min_distance * kept->min_distance)
                return;
        }
    g_array_append_val(kept->corners, corner);
    g_array_append_val(kept->earlier, *cell);
    *cell = (int)kept->corners->len;
}

static bool launch(const char *kernel, const ClimgArg *args, GError **error)
{
    const ClimgImage *response = args[0].image;
    const ClimgShape shape = climg_shape(&climg_peak_scan, response);
    return climg_launch(
        &(ClimgLaunch){&climg_peaks_cl, kernel, shape, response->width - 2, response->height - 2, NULL, args},
        error);
}

static bool count_peaks(const ClimgImage *response, ClimgImage *totals, PeakTally *tally, GError **error)
{
    return climg_scratch_image(totals, response, sizeof *tally / sizeof(gint32), 1, CLIMG_DEPTH_32S, 1,
                               error) &&
           climg_set(totals, (const double[4]){0}, error) &&
           launch("count_peaks",
                  CLIMG_ARGS(CLIMG_READS("response", response), CLIMG_WRITES("totals", totals)), error) &&
           climg_image_read(totals, tally, sizeof *tally, error);
}

typedef struct {
    gint32 bins[2]; /* the lowest and the highest */
    gint32 count, listed_before;
} Batch;

static bool keep_from_batch(Kept *kept, const ClimgImage *response, const ClimgImage *totals, Batch batch,
                            float threshold, GError **error)
{
    /* Few sizes, so that the lists are recycled. */
    const int rows = 1 << (g_bit_storage((batch.count - 1) / LIST_WIDTH * 2 + 1) - 1);
    g_auto(ClimgImage) list = {0};
    if (!climg_scratch_image(&list, response, LIST_WIDTH, rows, CLIMG_DEPTH_64S, 1, error) ||
        !launch("list_peaks",
                CLIMG_ARGS(CLIMG_READS("response", response), CLIMG_WRITES("totals", totals),
                           CLIMG_WRITES("list", &list), CLIMG_VALUE(batch.bins),
                           CLIMG_VALUE(batch.listed_before)),
                error))
        return false;
    const Peak *listed = climg_buffer_map(list.buffer, CLIMG_ACCESS_READ, error);
    if (!listed)
        return false;
    g_autofree Peak *peaks = g_memdup2(listed, batch.count * sizeof *listed);
    climg_buffer_unmap(list.buffer);

    climg_sort_keys(peaks, batch.count, 0);
    for (int i = batch.count - 1; i >= 0 && !is_full(kept) && peak_corner(peaks[i]).response > threshold; i--)
        keep_if_apart(kept, peak_corner(peaks[i]));
    return true;
}

static bool keep_strongest(Kept *kept, const ClimgImage *response, double quality, GError **error)
{
    g_auto(ClimgImage) totals = {0};
    PeakTally tally;
    if (!count_peaks(response, &totals, &tally, error))
        return false;

    const FloatBits threshold = {(float)fmax((FloatBits){.bits = tally.highest}.value * quality, 0)};
    const int last_bin = (int)(threshold.bits >> BIN_SHIFT) % BINS;
    int bin = BINS - 1, listed = 0;
    /* A least distance drops many peaks, and a second batch costs more than a longer first. */
    for (gint64 wanted = (kept->min_distance > 1 ? 3 : 1) * (gint64)kept->most; !is_full(kept); wanted *= 3) {
        Batch batch = {{bin, bin}, 0, listed};
        for (; bin >= last_bin && batch.count < wanted; bin--) {
            batch.bins[0] = bin;
            batch.count += tally.counts[bin];
        }
        if (batch.count == 0)
            break;
        if (!keep_from_batch(kept, response, &totals, batch, threshold.value, error))
            return false;
        listed += batch.count;
    }
    return true;
}

bool climg_pick_corners(const ClimgImage *response, ClimgCorner **corners, int *count,
                        const ClimgPickCornersParams *params, GError **error)
{
    if (!climg_given(corners, error) || !climg_given(count, error))
        return false;
    *corners = NULL;
    *count = 0;
    ClimgPickCornersParams p = CLIMG_PICK_CORNERS_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) ||
        !climg_check_type(response, "response", CLIMG_DEPTH_32F, 1, error) ||
        !climg_check_range(p.quality, 0, 1, "quality", error) ||
        !climg_check_range(p.min_distance, 0, G_MAXFLOAT, "min-distance", error) ||
        !climg_check_range(p.max_corners, 0, G_MAXINT, "max-corners", error))
        return false;
    /* The outermost pixels are never corners. */
    if (response->width < 3 || response->height < 3)
        return true;

    g_auto(Kept) kept = kept_new(response, &p);
    if (!keep_strongest(&kept, response, p.quality, error))
        return false;
    *count = (int)kept.corners->len;
    *corners = g_array_steal(kept.corners, NULL);
    return true;
}
