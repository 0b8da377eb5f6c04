/* A corner response in one launch, for a reflect-101 border and a small block.
 *
 *   BLOCK  the side of the block
 *   ROWS   a strip's height */
#define ANCHOR (BLOCK / 2)
#define REACH_UP (ANCHOR + APERTURE / 2)
#define REACH_DOWN (BLOCK - 1 - ANCHOR + APERTURE / 2)
#define MIRRORS true
#include "analysis/corner-score.h"
#include "analysis/gradient.h"

typedef struct {
    vfloat xx[RUNS], xy[RUNS], yy[RUNS];
} moments;

INLINE vfloat sum_across(const span row, const int run)
{
    vfloat sum = run_from(row, LEAD - ANCHOR + run * LANES);
    UNROLLED_FOR (i, BLOCK - 1)
        sum += run_from(row, LEAD - ANCHOR + run * LANES + i + 1);
    return sum;
}

/* The border reflects the products. Reflecting the picture does the same, but for the sign of dx dy. */
INLINE moments row_moments(const image in, int x, int y, const gradient slope)
{
    span xx, xy, yy;
    UNROLLED_FOR (i, SPAN_RUNS) {
        const vfloat dx = slope.dx.run[i], dy = slope.dy.run[i];
        const vint signs = (outside_columns(in, x, i) & INT_MIN) ^ (outside_row(in, y) & INT_MIN);
        xx.run[i] = dx * dx;
        xy.run[i] = as_vfloat(as_vint(dx) ^ signs) * dy;
        yy.run[i] = dy * dy;
    }
    moments sums;
    UNROLLED_FOR (r, RUNS) {
        sums.xx[r] = sum_across(xx, r);
        sums.xy[r] = sum_across(xy, r);
        sums.yy[r] = sum_across(yy, r);
    }
    return sums;
}

INLINE vfloat block_score(const moments rows[BLOCK], const int run, const Scoring rule)
{
    vfloat xx = rows[0].xx[run], xy = rows[0].xy[run], yy = rows[0].yy[run];
    UNROLLED_FOR (i, BLOCK - 1) {
        xx += rows[i + 1].xx[run];
        xy += rows[i + 1].xy[run];
        yy += rows[i + 1].yy[run];
    }
    return corner_score(rule, xx, xy, yy);
}

KERNEL corner_strips(IMAGE_ARG(src), IMAGE_ARG(dst), const Scoring rule)
{
    SHARED vfloat stage[STAGE_RUNS];
    const image in = IMAGE(src), out = IMAGE(dst);
    fill_stage(stage, in);
    FOR_EACH_BLOCK (x, y, STRIP_WIDTH, ROWS, out.width, out.height) {
        span source[APERTURE] = {0};
        moments rows[BLOCK] = {0};
        UNROLLED_FOR (i, APERTURE - 1)
            PUSH(source, load_span(stage, in, x, y - REACH_UP + i));

        FOR_EACH_STRIP_ROW (i, ROWS + BLOCK - 1) {
            PUSH(source, load_span(stage, in, x, y - ANCHOR + i + SOBEL_RADIUS));
            PUSH(rows, row_moments(in, x, y - ANCHOR + i, sobel(source)));
            const int row = y + i - (BLOCK - 1);
            if (i >= BLOCK - 1 && row < out.height) {
                vfloat scores[RUNS];
                UNROLLED_FOR (r, RUNS)
                    scores[r] = block_score(rows, r, rule);
                store_samples(out, x, row, RUNS, scores);
            }
        }
    }
}
