/* Correlation with a large stencil, for a group of one item. The columns of a tile go through a Fourier
 * transform, which leaves one row of weights for each frequency. Real weights keep real and imaginary parts
 * apart, so one transform takes the tile's upper half as its real part and the lower half as its imaginary
 * part.
 *
 *   POINTS  of a transform: a power of two, and enough for half of the tile and the stencil's height
 *   WIDEST  stencil, as a multiple of LANES */
#include "filter/keep.h"
#include "filter/stencil.h"

#define BAND (TILE_HEIGHT / 2)
#define MOST_RUNS ((TILE_WIDTH + WIDEST * CHANNELS_OF(src)) / LANES)

typedef struct {
    vfloat re, im;
} vcomplex;

/* Half a circle, clockwise. */
typedef struct {
    float re[POINTS / 2], im[POINTS / 2];
} roots;

INLINE vcomplex times(const vcomplex a, float re, float im)
{
    return (vcomplex){a.re * re - a.im * im, a.re * im + a.im * re};
}

INLINE void butterfly(vcomplex *low, vcomplex *high, const vcomplex a, const vcomplex b)
{
    *low = (vcomplex){a.re + b.re, a.im + b.im};
    *high = (vcomplex){a.re - b.re, a.im - b.im};
}

/* The frequencies are in bit-reversed order, which does not matter to a product of two spectra. */
INLINE void transform(vcomplex column[POINTS], const roots *unity, const bool back)
{
    for (int size = 1; size < POINTS; size *= 2) {
        const int gap = back ? size : POINTS / 2 / size, turn = POINTS / 2 / gap;
        for (int pair = 0; pair < POINTS / 2; pair++) {
            const int i = pair & (gap - 1);
            const float re = unity->re[i * turn], im = unity->im[i * turn];
            vcomplex *low = &column[2 * pair - i], *high = low + gap;
            butterfly(low, high, *low, back ? times(*high, re, -im) : *high);
            if (!back)
                *high = times(*high, re, im);
        }
    }
}

INLINE void transform_weights(vcomplex weights[][POINTS], STENCIL_SPACE ClimgStrip *part, int width,
                              const roots *unity)
{
    for (int run = 0; run * LANES < width; run++)
        for (int y = 0; y < POINTS; y++)
            weights[run][y] = (vcomplex){(vfloat)0, (vfloat)0};
    for (int x = 0; x < width; x++) {
        STENCIL_SPACE float *given = (STENCIL_SPACE float *)(part + 1);
        for (int j = 0; j < part->length; j++)
            LANE(float, weights[x / LANES][part->y + j].re, x % LANES) = given[j] / POINTS;
        part = (STENCIL_SPACE ClimgStrip *)(given + part->length);
    }
    for (int run = 0; run * LANES < width; run++)
        transform(weights[run], unity, false);
}

/* One frequency of a run of outputs. Four sums keep a CPU's multipliers busy. */
INLINE vcomplex correlate(const float *re, const float *im, const int step, const vcomplex weights[][POINTS],
                          int frequency, int width)
{
    vcomplex by_re = {(vfloat)0, (vfloat)0}, by_im = by_re;
    for (int first = 0; first < width; first += LANES) {
        const vcomplex *run = &weights[first / LANES][frequency];
        for (int i = 0; i < LESSER(LANES, width - first); i++, re += step, im += step) {
            const vcomplex term = {AT_ANY_ADDRESS(private, vfloat, re), AT_ANY_ADDRESS(private, vfloat, im)};
            by_re.re += LANE(float, run->re, i) * term.re;
            by_re.im += LANE(float, run->re, i) * term.im;
            by_im.re += LANE(float, run->im, i) * term.re;
            by_im.im += LANE(float, run->im, i) * term.im;
        }
    }
    return (vcomplex){by_re.re + by_im.im, by_re.im - by_im.re};
}

/* There is a strip for each column. */
KERNEL filter_2d_spectral(IMAGE_ARG(src), IMAGE_ARG(dst), STENCIL_ARGS, const int2 anchor, const float delta,
                          const uint kept_channels)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    const int outputs = LESSER(TILE_WIDTH, row_samples(out) - TILE_X);
    vfloat re[POINTS][MOST_RUNS | 1], im[POINTS][MOST_RUNS | 1];
    vcomplex weights[WIDEST / LANES][POINTS], column[POINTS];
    roots unity;
    for (int i = 0; i < POINTS / 2; i++) {
        unity.re[i] = cospi(i * (2.0f / POINTS));
        unity.im[i] = -sinpi(i * (2.0f / POINTS));
    }
    transform_weights(weights, (STENCIL_SPACE ClimgStrip *)stencil_bytes, strip_count, &unity);

    for (int run = 0; run * LANES < outputs + (strip_count - 1) * in.channels; run++) {
        const int x = TILE_X + run * LANES;
        for (int j = 0; j < POINTS; j++)
            column[j] = (vcomplex){load_samples(in, x, LESSER(TILE_Y + j, in.height - 1)),
                                   load_samples(in, x, LESSER(TILE_Y + BAND + j, in.height - 1))};
        transform(column, &unity, false);
        for (int f = 0; f < POINTS; f++) {
            re[f][run] = column[f].re;
            im[f][run] = column[f].im;
        }
    }

    for (int run = 0; run * LANES < outputs; run++) {
        for (int f = 0; f < POINTS; f++)
            column[f] =
                correlate((float *)&re[f][run], (float *)&im[f][run], in.channels, weights, f, strip_count);
        transform(column, &unity, true);
        for (int j = 0; j < LESSER(TILE_HEIGHT, out.height - TILE_Y); j++) {
            const int x = TILE_X + run * LANES, y = TILE_Y + j;
            const vfloat original = load_samples(in, x + anchor.x * in.channels, y + anchor.y);
            const vfloat sum = delta + (j < BAND ? column[j].re : column[j - BAND].im);
            const vfloat result = saturate(out, keep_channels(in, x, kept_channels, original, sum));
            store_samples(out, x, y, 1, &result);
        }
    }
}
