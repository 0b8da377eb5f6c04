/* A filter whose cost does not grow with its size. Its weights are a constant plus HARMONICS cosines, and the
 * sum under each is carried down a column, gaining one sample and losing one. The result is written
 * transposed, so that a second launch filters the other axis and turns the image back. */
#include "common/border.h"
#include "filter/sliding-args.h"

/* With PRECISE, what each addition rounds away is carried to the next (Kahan). */
typedef struct {
    vfloat total, lost;
} running_sum;

INLINE void add(running_sum *sum, vfloat term)
{
    const vfloat corrected = term - sum->lost, total = sum->total + corrected;
    if (PRECISE)
        sum->lost = (total - sum->total) - corrected;
    sum->total = total;
}

INLINE const global float *waves_at(const image waves, int row)
{
    return (const global float *)pixel_address(waves, 0, row);
}

INLINE void store_transposed(const image out, int x, int y, vfloat values)
{
    const vuint bits = encode(out, saturate(out, values));
    FOR_EACH_LANE (lane) {
        const int row = (x + lane) / out.channels;
        if (row >= out.height)
            continue;
        global uchar *at = pixel_address(as_samples(out), y * out.channels + (x + lane) % out.channels, row);
        if (sample_bytes(out) == 1)
            *at = LANE(uint, bits, lane);
        else if (sample_bytes(out) == 2)
            *(global ushort *)at = LANE(uint, bits, lane);
        else
            *(global uint *)at = LANE(uint, bits, lane);
    }
}

/* The grid is samples across and segments down. */
KERNEL slide(IMAGE_ARG(src), IMAGE_ARG(dst), IMAGE_ARG(waves), const CosineSeries filter,
             const int segment_rows, const border edge)
{
    const image in = IMAGE(src);
    FOR_EACH_RUN (x, segment, row_samples(in), (in.height + segment_rows - 1) / segment_rows) {
        const columns run = fold_columns(in, x, edge);
        const int first = segment * segment_rows, top = first - filter.anchor;
        const int rows = LESSER(segment_rows, in.height - first) + filter.taps - 1;
        /* Summing differences from one sample keeps a flat picture exact. */
        const vfloat pivot = load_samples(in, x, first);
        running_sum level = {0}, harmonics[2 * CLIMG_MAX_HARMONICS] = {{0}};

        for (int j = 0; j < rows; j++) {
            const int gone = GREATER(j - filter.taps, 0);
            const vfloat gained = load_columns(in, run, top + j, edge) - pivot;
            const vfloat lost = j < filter.taps ? (vfloat)0 : load_columns(in, run, top + gone, edge) - pivot;
            add(&level, gained - lost);
            UNROLLED_FOR (i, 2 * HARMONICS)
                add(&harmonics[i],
                    gained * waves_at(IMAGE(waves), j)[i] - lost * waves_at(IMAGE(waves), gone)[i]);

            const int y = j - (filter.taps - 1);
            if (y < 0)
                continue;
            vfloat sum = filter.amplitude[0] * level.total;
            UNROLLED_FOR (i, 2 * HARMONICS)
                sum += filter.amplitude[1 + i / 2] * waves_at(IMAGE(waves), y + filter.anchor)[i] *
                       harmonics[i].total;
            store_transposed(IMAGE(dst), x, first + y, pivot + sum);
        }
    }
}
