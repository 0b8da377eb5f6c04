/* Filtering where a warp shrinks the picture. An output pixel there is a mean of linear samples, under a tent
 * that reaches to its neighbours. FILTERS says whether any of the picture needs it. */
#include "common/alpha.h"
#include "common/sample.h"

/* In source pixels. Wider apart, the samples would alias themselves. */
#define SAMPLE_SPACING 1.25f

/* Samples along an axis. Only a border that repeats the picture can ask for this many at every pixel. */
#define MOST_SAMPLES(edge) ((edge).rule == CLIMG_BORDER_CONSTANT ? 32 : 16)

/* A position in the source, or how far it moves from one output pixel to the next. */
typedef struct {
    vfloat x, y;
} place;

/* Positions and steps for a run of output pixels. */
typedef struct {
    place centre, across, down;
} footprint;

INLINE pixels sample_weighted(const image im, vfloat x, vfloat y, const border edge)
{
    const coordinates u = split_near_float(x), v = split_near_float(y);
    const bool inside =
        !any_negative(u.whole | (im.width - 2 - u.whole) | v.whole | (im.height - 2 - v.whole));
    pixels sum = {{0}};
#pragma unroll 1
    for (int j = 0; j < 2; j++) {
        pixels pair[2];
        if (inside)
            gather_neighbours(im, u.whole, v.whole + j, 2, pair);
        else
            UNROLLED_FOR (i, 2)
                pair[i] = gather_folded(im, fold(u.whole + i, im.width, edge),
                                        fold(v.whole + j, im.height, edge), edge);
        const pixels row =
            add_taps(im, weigh_by_alpha(im, pair[0]), weigh_by_alpha(im, pair[1]), 1, u.fraction);
        sum = add_taps(im, sum, row, j, v.fraction);
    }
    return sum;
}

/* How much of the tent each axis of the output needs, from 0 to 1. `aspect` is the width of the plane's
 * samples over their height, in pixels of the picture, since it is the picture's shrinking that counts. */
INLINE place filter_widths(const footprint at, float aspect)
{
    const place a = {at.across.x, at.across.y / aspect}, d = {at.down.x * aspect, at.down.y};
    const vfloat across = a.x * a.x + a.y * a.y, down = d.x * d.x + d.y * d.y, skew = a.x * d.x + a.y * d.y;
    /* The square of the greatest shrinking in any direction, which the more shrunk axis stands for. */
    const vfloat greatest =
        0.5f * (across + down + sqrt((across - down) * (across - down) + 4 * skew * skew));
    const vfloat gain = greatest / GREATER(across, down);
    const float slope = 1 / (WHOLLY_FILTERED_SHRINK - LEAST_FILTERED_SHRINK);
    const place widths = {limit((sqrt(across * gain) - LEAST_FILTERED_SHRINK) * slope, 0, 1),
                          limit((sqrt(down * gain) - LEAST_FILTERED_SHRINK) * slope, 0, 1)};
    return widths;
}

/* False for NaN too. */
INLINE vint shows_picture(const image im, const footprint at, const border edge)
{
    const vfloat reach_x = absolute(at.across.x) + absolute(at.down.x),
                 reach_y = absolute(at.across.y) + absolute(at.down.y);
    const float room_x = edge.rule == CLIMG_BORDER_CONSTANT ? 0.5f * im.width + 1 : FARTHEST / 2;
    const float room_y = edge.rule == CLIMG_BORDER_CONSTANT ? 0.5f * im.height + 1 : FARTHEST / 2;
    return (absolute(at.centre.x - 0.5f * im.width) - reach_x < room_x) &
           (absolute(at.centre.y - 0.5f * im.height) - reach_y < room_y) & (reach_x + reach_y < FARTHEST / 4);
}

INLINE vfloat count_samples(const place step, const border edge)
{
    const vfloat needed = 2 / SAMPLE_SPACING * sqrt(step.x * step.x + step.y * step.y);
    return CONVERT(float, floor_to_int(limit(needed + 1, 1, MOST_SAMPLES(edge))));
}

/* `linear` is what linear interpolation gave, which stays wherever the picture is not shrunk. */
INLINE encoded filter_where_shrunk(const image im, encoded linear, footprint at, float aspect,
                                   const border edge)
{
    const place widths = filter_widths(at, aspect);
    const vint filtered = (shows_picture(im, at, edge) & (widths.x + widths.y > 0)) ? (vint)-1 : (vint)0;
    if (!any_negative(filtered))
        return linear;

    const vfloat zero = 0;
    const place centre = {filtered ? at.centre.x : zero, filtered ? at.centre.y : zero};
    const place across = {filtered ? widths.x * at.across.x : zero, filtered ? widths.x * at.across.y : zero};
    const place down = {filtered ? widths.y * at.down.x : zero, filtered ? widths.y * at.down.y : zero};
    const vfloat columns = count_samples(across, edge), rows = count_samples(down, edge);
    const vfloat column_step = 1 / columns, row_step = 1 / rows;
    pixels sum = {{0}};
    vfloat total = 0;
#pragma unroll 1
    for (int j = 0; any_negative(j - CONVERT(int, rows)); j++) {
        const vfloat t = LESSER((2.0f * j + 1) * row_step - 1, (vfloat)1);
#pragma unroll 1
        for (int i = 0; any_negative(i - CONVERT(int, columns)); i++) {
            const vfloat s = LESSER((2.0f * i + 1) * column_step - 1, (vfloat)1);
            const vfloat weight = (1 - absolute(s)) * (1 - absolute(t));
            const pixels found = sample_weighted(im, centre.x + s * across.x + t * down.x,
                                                 centre.y + s * across.y + t * down.y, edge);
            FOR_EACH_CHANNEL (c, im)
                sum.channel[c] += weight * found.channel[c];
            total += weight;
        }
    }
    FOR_EACH_CHANNEL (c, im)
        sum.channel[c] /= total;
    unweigh_by_alpha(im, sum.channel);
    const encoded mean = encode_pixels(im, saturate_pixels(im, sum));
    FOR_EACH_UNIT (u, im)
        linear.units[u] = filtered ? mean.units[u] : linear.units[u];
    return linear;
}
