/* What lies beyond an image's edge. The rule is a run-time value, since only edges pay for it. */
#include "common/border-args.h"
#include "common/image.h"

typedef ClimgBorderArg border;

/* How far inside the edge the pixel `beyond` it is found, by a rule that replicates or reflects. */
INLINE int mirrored(int rule, int beyond)
{
    return rule == CLIMG_BORDER_REPLICATE ? 0 : rule == CLIMG_BORDER_REFLECT ? beyond - 1 : beyond;
}

/* For an index that is less than `size` outside. */
INLINE int mirror_index(int rule, int i, int size)
{
    return i < 0 ? mirrored(rule, -i) : i < size ? i : size - 1 - mirrored(rule, i - (size - 1));
}

/* Coordinates along one axis, brought inside the image. */
typedef struct {
    vint index;
    vint constant_if_negative;
} folded;

/* Vectors have no integer division. The first pass leaves a float's rounding error, and the second none. */
INLINE vint modulo(vint value, int period)
{
    const float reciprocal = 1.0f / period;
    UNROLLED_FOR (pass, 2)
        value -= CONVERT(int, CONVERT(float, value) * reciprocal) * period;
    value = value < 0 ? value + period : value;
    return value >= period ? value - period : value;
}

INLINE folded fold(vint i, int size, const border edge)
{
    folded result = {i, edge.rule == CLIMG_BORDER_CONSTANT ? i | (size - 1 - i) : (vint)0};
    if (edge.rule > CLIMG_BORDER_REPLICATE) {
        const int turn = edge.rule == CLIMG_BORDER_REFLECT_101 ? 2 * size - 2 : 2 * size - 1;
        const int period = edge.rule == CLIMG_BORDER_WRAP      ? size
                           : edge.rule == CLIMG_BORDER_REFLECT ? 2 * size
                                                               : turn;
        const vint phase = modulo(i, GREATER(period, 1));
        result.index = LESSER(phase, turn - phase);
    }
    result.index = limit_int(result.index, 0, size - 1);
    return result;
}

INLINE pixels gather_folded(const image im, folded x, folded y, const border edge)
{
    pixels values = gather_pixels(im, x.index, y.index);
    FOR_EACH_CHANNEL (c, im)
        values.channel[c] =
            (x.constant_if_negative | y.constant_if_negative) < 0 ? (vfloat)edge.value[c] : values.channel[c];
    return values;
}

/* A run of sample columns that may start before the row or pass its end. */
typedef struct {
    int start;
    bool inside;
    folded samples;
    vfloat constants;
} columns;

INLINE columns fold_columns(const image im, int start, const border edge)
{
    /* Far enough left that the division rounds down. */
    const int lead = 0x20000;
    const vuint samples = as_vuint(start + lane_numbers() + lead * im.channels);
    const vint channel = as_vint(samples % (uint)im.channels);

    columns run = {start, start >= 0 && start + LANES <= row_samples(im),
                   fold(as_vint(samples / (uint)im.channels) - lead, im.width, edge), (vfloat)0};
    run.samples.index = run.samples.index * im.channels + channel;
    FOR_EACH_CHANNEL (c, im)
        run.constants = channel == c ? (vfloat)edge.value[c] : run.constants;
    return run;
}

/* A row of the columns, which is the same in every lane. */
INLINE vfloat load_folded_row(const image im, const columns run, const folded row)
{
    /* A GPU would lose more to the branch than it saves. */
    const vfloat values = !GPU && run.inside
                              ? load_samples(im, run.start, LANE(int, row.index, 0))
                              : gather_pixels(as_samples(im), run.samples.index, row.index).channel[0];
    return (run.samples.constant_if_negative | row.constant_if_negative) < 0 ? run.constants : values;
}

/* Row `y` of the columns, wherever it is. */
INLINE vfloat load_columns(const image im, const columns run, int y, const border edge)
{
    folded row = {(vint)y, (vint)0};
    if (GPU || y < 0 || y >= im.height)
        row = fold((vint)y, im.height, edge);
    return load_folded_row(im, run, row);
}
