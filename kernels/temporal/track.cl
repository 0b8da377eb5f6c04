/* One level of pyramidal Lucas-Kanade (Bouguet, 2000). A work-group follows one point: it keeps the WINDOW x
 * WINDOW pixels around it, with their gradients, and moves them over the other picture by Gauss-Newton steps.
 * Between levels, `tracks` holds the estimate so far. */
#include "common/image.h"
#include "temporal/track-args.h"

#define RUNS_FOR(width) (((width) + LANES - 1) / LANES)
#define WINDOW_RUNS RUNS_FOR(WINDOW)
/* The patch is the window with a pixel around it, for the gradients. */
#define PATCH_RUNS RUNS_FOR(WINDOW_RUNS *LANES + 2)
#define PATCH_ROWS (WINDOW + 2)

/* This item's share of `rows` rows of `runs` runs, as strips that are one run wide. Going down a strip, each
 * row of the picture serves two rows of the window. */
#define BANDS(runs) GREATER(GROUP_SIZE / (runs), 1)
#define FOR_EACH_PIECE(run, top, end, runs, rows)                                                            \
    for (int piece = ITEM, run, top, end; run = piece % (runs), top = piece / (runs) * (rows) / BANDS(runs), \
             end = (piece / (runs) + 1) * (rows) / BANDS(runs), piece < (runs)*BANDS(runs);                  \
         piece += GROUP_SIZE)

/* Where a window's top left pixel lies in a picture. */
typedef struct {
    int x, y;
    float right, below; /* the shares of the next column and row */
    bool is_inside;
} placement;

INLINE placement place(const image im, float2 corner, const int runs, const int rows)
{
    const float2 whole = floor(corner);
    placement at = {(int)whole.x, (int)whole.y, corner.x - whole.x, corner.y - whole.y};
    at.is_inside = at.x >= 0 && at.y >= 0 && at.x + runs * LANES < im.width && at.y + rows < im.height;
    return at;
}

/* Reflects about the edge pixels, once. */
#define REFLECTED(i, size) GREATER(LESSER(GREATER(i, -(i)), 2 * (size)-2 - GREATER(i, -(i))), 0)

/* A run of the window's row, interpolated across only. */
INLINE vfloat row_run(const image im, const placement at, int run, int row)
{
    const int x = at.x + run * LANES, y = at.y + row;
    vfloat taps[2];
    if (at.is_inside) {
        UNROLLED_FOR (i, 2)
            taps[i] = load_samples(im, x + i, y);
    } else {
        UNROLLED_FOR (i, 2) {
            const vint columns = x + i + lane_numbers();
            taps[i] =
                gather_pixels(im, REFLECTED(columns, im.width), (vint)REFLECTED(y, im.height)).channel[0];
        }
    }
    return taps[0] + at.right * (taps[1] - taps[0]);
}

/* `upper` holds the run of row `row`, and moves down with it. */
INLINE vfloat next_run(const image im, const placement at, int run, int row, vfloat *upper)
{
    const vfloat lower = row_run(im, at, run, row + 1), between = *upper + at.below * (lower - *upper);
    *upper = lower;
    return between;
}

/* Each row is a miss in a CPU's cache, so they are all asked for at once. */
INLINE void fetch_window(const image im, float2 centre)
{
    for (int row = 0; !GPU && row <= PATCH_ROWS; row++)
        UNROLLED_FOR (side, 2)
            fetch_early(pixel_address(im, (int)centre.x + (2 * side - 1) * (WINDOW / 2 + 2),
                                      (int)centre.y + row - PATCH_ROWS / 2));
}

INLINE vfloat patch_run(const SHARED float *patch, int x, int y)
{
#if GPU
    return patch[y * PATCH_RUNS + x];
#else
    return AT_ANY_ADDRESS(SHARED, vfloat, patch + y * PATCH_RUNS * LANES + x);
#endif
}

/* Three sums over all lanes of all items. Every item must call it, and all get the same result. */
INLINE float4 sum_over_group(vfloat a, vfloat b, vfloat c, SHARED float4 *partial)
{
    float4 sum = 0;
    FOR_EACH_LANE (i)
        sum += (float4)(LANE(float, a, i), LANE(float, b, i), LANE(float, c, i), 0);
    SYNC_GROUP();
    partial[ITEM] = sum;
    SYNC_GROUP();
    sum = 0;
    for (int i = 0; i < GROUP_SIZE; i++)
        sum += partial[i];
    return sum;
}

INLINE bool is_within(const image im, float2 point, float margin)
{
    return point.x >= -margin && point.y >= -margin && point.x <= im.width - 1 + margin &&
           point.y <= im.height - 1 + margin;
}

KERNEL track(IMAGE_ARG(from), IMAGE_ARG(to), IMAGE_ARG(points), IMAGE_ARG(tracks), const ClimgTrackArgs args)
{
    const image first = unaligned(IMAGE(from)), second = unaligned(IMAGE(to));
    const float radius = (WINDOW - 1) / 2.0f;
    SHARED vfloat patch_runs[PATCH_RUNS * PATCH_ROWS];
    SHARED vfloat values[WINDOW][WINDOW_RUNS], across[WINDOW][WINDOW_RUNS], down[WINDOW][WINDOW_RUNS];
    SHARED float4 partial[GROUP_SIZE];

    const float2 given = vload2(0, (global float *)pixel_address(IMAGE(points), TILE_X, TILE_Y));
    global float *track = (global float *)pixel_address(IMAGE(tracks), TILE_X, TILE_Y);
    const bool starts_inside = is_within(first, given * args.level_scale, args.is_finest ? 0.5f : 1);
    const float2 point = starts_inside ? given * args.level_scale : 0;
    float2 estimate = args.is_coarsest || !starts_inside ? point : vload2(0, track) * args.level_scale;

    const placement origin = place(first, point - (radius + 1), PATCH_RUNS, PATCH_ROWS);
    fetch_window(first, point);
    fetch_window(second, estimate);
    FOR_EACH_PIECE (run, top, end, PATCH_RUNS, PATCH_ROWS) {
        vfloat upper = row_run(first, origin, run, top);
        for (int y = top; y < end; y++)
            patch_runs[y * PATCH_RUNS + run] = next_run(first, origin, run, y, &upper);
    }
    SYNC_GROUP();

    /* Scharr's gradients. They are 0 outside the window and the picture, so those pixels do not count. */
    vfloat xx = 0, xy = 0, yy = 0, x_sum = 0, y_sum = 0, counted = 0;
    FOR_EACH_PIECE (run, top, end, WINDOW_RUNS, WINDOW) {
        const vint place_in_row = run * LANES + lane_numbers(), column = origin.x + 1 + place_in_row;
        const vint outside = (WINDOW - 1 - place_in_row) | column | (first.width - 1 - column);
        const vfloat in_columns = outside < 0 ? (vfloat)0 : (vfloat)1;
        for (int y = top; y < end; y++) {
            vfloat near[3][3];
            UNROLLED_FOR (k, 9)
                near[k / 3][k % 3] =
                    patch_run((const SHARED float *)patch_runs, run * LANES + k % 3, y + k / 3);
            const vfloat counts = (uint)(origin.y + 1 + y) < (uint)first.height ? in_columns : (vfloat)0;
            const vfloat falling = near[2][2] - near[0][0], rising = near[0][2] - near[2][0];
            const vfloat dx =
                counts * (3 / 32.0f * (falling + rising) + 10 / 32.0f * (near[1][2] - near[1][0]));
            const vfloat dy =
                counts * (3 / 32.0f * (falling - rising) + 10 / 32.0f * (near[2][1] - near[0][1]));
            values[y][run] = near[1][1], across[y][run] = dx, down[y][run] = dy;
            xx += dx * dx, xy += dx * dy, yy += dy * dy;
            x_sum += dx, y_sum += dy, counted += counts;
        }
    }

    /* Solving for a brightness offset too comes to taking the mean off the gradients. */
    const float4 sums = sum_over_group(x_sum, y_sum, counted, partial);
    const float2 mean = args.ignores_offset ? sums.xy / max(sums.z, 1.0f) : 0;
    const float4 tensor = sum_over_group(xx, xy, yy, partial) - (float4)(mean.xxy * sums.xyy, 0);
    const float spread = sqrt((tensor.x - tensor.z) * (tensor.x - tensor.z) + 4 * tensor.y * tensor.y);
    const float determinant = tensor.x * tensor.z - tensor.y * tensor.y;
    const bool has_texture =
        starts_inside && (tensor.x + tensor.z - spread) / 2 >= args.least_strength && determinant > 0;

    /* The last turn on the finest level takes no step, and measures the difference. */
    int steps_left = has_texture ? args.iterations : 0;
    float2 last_step = 0;
    float difference = 0;
    for (bool is_done = !has_texture; !is_done;) {
        const placement at = place(second, estimate - radius, WINDOW_RUNS, WINDOW);
        vfloat x_pull = 0, y_pull = 0, total = 0;
        FOR_EACH_PIECE (run, top, end, WINDOW_RUNS, WINDOW) {
            vfloat upper = row_run(second, at, run, top), changes = 0;
            for (int y = top; y < end; y++) {
                const vfloat change = next_run(second, at, run, y, &upper) - values[y][run];
                x_pull += change * across[y][run], y_pull += change * down[y][run];
                changes += steps_left == 0 ? absolute(change) : change;
            }
            total += run * LANES + lane_numbers() < WINDOW ? changes : (vfloat)0;
        }
        const float4 pulls = sum_over_group(x_pull, y_pull, total, partial);
        is_done = steps_left == 0;
        difference = pulls.z / (WINDOW * WINDOW);
        if (!is_done) {
            const float2 pull = pulls.xy - mean * sums.z * difference;
            const float2 step = (tensor.y * pull.yx - tensor.zx * pull) / determinant,
                         swing = step + last_step;
            /* Two steps that cancel have the answer between them. */
            const bool swings = steps_left < args.iterations && max(fabs(swing.x), fabs(swing.y)) < 0.01f;
            estimate += swings ? step / 2 : step;
            last_step = step;
            steps_left =
                swings || step.x * step.x + step.y * step.y <= args.last_step_squared ? 0 : steps_left - 1;
            if (!is_within(second, estimate, radius + 1)) {
                estimate = clamp(estimate, -radius - 1, (float2)(second.width, second.height) + radius);
                is_done = true;
            }
            is_done |= steps_left == 0 && !args.is_finest;
        }
    }

    const bool is_found = has_texture && is_within(second, estimate, 0.5f);
    /* Every item has read the old estimate. SYNC_GROUP() orders only local memory. */
    if (GROUP_SIZE > 1)
        barrier(CLK_GLOBAL_MEM_FENCE);
    if (ITEM == 0)
        vstore4((float4)(starts_inside ? estimate / args.level_scale : given, is_found ? 1.0f : 0.0f,
                         is_found ? difference : 0.0f),
                0, track);
}
