/* The kernel of every operation whose output pixel follows from the input pixels at the same place. The file
 * that includes it, last, gives the arithmetic: a `parameters` type, and
 *
 *   pixels compute(const image out, const pixels *in, const parameters p)
 *
 * or the same on whole_pixels, if it defines WHOLE_NUMBERS. With one source, in[1] is a value for each
 * channel. lib/ops/pixel/pointwise.h has the other side.
 *
 *   SOURCES           how many images are read
 *   MASKED            the last of them is a mask, and the first shows through where that is zero
 *   KEPT              a bit for each channel that is copied from the first
 *   PERIOD            if not 0, images come as rows of samples, whose channels repeat with this period
 *   VALUES_ON_DEVICE  the values are the one pixel of an image
 *   RUNS, ROWS        the block that an item loads before it computes any of it */

#ifdef WHOLE_NUMBERS
typedef int number;
typedef int4 number4;
typedef vint vnumber;
typedef whole_pixels operands;
#define load_operands load_whole_pixels
#define store_operands store_whole_pixels
#else
typedef float number;
typedef float4 number4;
typedef vfloat vnumber;
typedef pixels operands;
#define load_operands load_pixels
#define store_operands store_pixels
#endif

/* Not an array, in which compilers see the images' types too late to unroll by them. */
typedef struct {
    image first, second, third, fourth;
} sources;

INLINE vnumber repeat_values(number4 values, const int first)
{
    vnumber lanes;
    FOR_EACH_LANE (i)
        LANE(number, lanes, i) = LANE(number, values, (first + i) % GREATER(PERIOD, 1));
    return lanes;
}

/* For each lane of the run at `x`, the value of the channel that it holds. */
INLINE vnumber channel_values(number4 values, const int channel, int x)
{
    if (!PERIOD)
        return LANE(number, values, channel);
    const uint phase = PERIOD == 3 ? (uint)x % 3 : 0;
    return phase == 0   ? repeat_values(values, 0)
           : phase == 1 ? repeat_values(values, 1)
                        : repeat_values(values, 2);
}

INLINE operands output_pixels(const image out, operands *in, number4 values, const parameters p, int x)
{
    const number4 kept = {KEPT & 1, KEPT & 2, KEPT & 4, KEPT & 8};
    const vnumber mask = in[SOURCES - 1].channel[0];
    if (SOURCES - MASKED == 1) {
        FOR_EACH_CHANNEL (c, out)
            in[1].channel[c] = channel_values(values, c, x);
    }

    operands result = compute(out, in, p);
    FOR_EACH_CHANNEL (c, out) {
        if (MASKED)
            result.channel[c] = mask != 0 ? result.channel[c] : in[0].channel[c];
        if (KEPT)
            result.channel[c] = channel_values(kept, c, x) != 0 ? in[0].channel[c] : result.channel[c];
    }
    return result;
}

/* Fetches once for each cache line of a block. */
INLINE void stream_run(const image im, int x, int y, const int run)
{
    if (run * LANES * pixel_bytes(im) % 64 < LANES * pixel_bytes(im))
        stream_ahead(pixel_address(im, x, y), LANES * pixel_bytes(im));
}

INLINE operands load_run(const image im, int x, int y, const int run)
{
    stream_run(im, x, y, run);
    return load_operands(im, x, y);
}

/* `phase` is x, or any position with the same channels. */
INLINE void make_block(const image out, const sources from, int x, int y, const int runs, const int rows,
                       int phase, number4 values, const parameters p)
{
    operands in[RUNS * ROWS][4];
    UNROLLED_FOR (i, runs * rows) {
        const int run = i % runs, run_x = x + run * LANES, run_y = y + i / runs;
        in[i][0] = load_run(from.first, run_x, run_y, run);
        if (SOURCES > 1)
            in[i][1] = load_run(from.second, run_x, run_y, run);
        if (SOURCES > 2)
            in[i][2] = load_run(from.third, run_x, run_y, run);
        if (SOURCES > 3)
            in[i][3] = load_run(from.fourth, run_x, run_y, run);
        stream_run(out, run_x, run_y, run);
    }
    UNROLLED_FOR (i, runs * rows) {
        const int across = i % runs * LANES;
        store_operands(out, x + across, y + i / runs, output_pixels(out, in[i], values, p, phase + across));
    }
}

KERNEL pointwise(IMAGE_ARG(dst), IMAGE_ARG(first),
#if SOURCES > 1
                 IMAGE_ARG(second),
#endif
#if SOURCES > 2
                 IMAGE_ARG(third),
#endif
#if SOURCES > 3
                 IMAGE_ARG(fourth),
#endif
#if VALUES_ON_DEVICE
                 IMAGE_ARG(values),
#else
                 const number4 values,
#endif
                 const parameters p)
{
    const image out = IMAGE(dst);
    const sources from = {
        IMAGE(first),
#if SOURCES > 1
        IMAGE(second),
#endif
#if SOURCES > 2
        IMAGE(third),
#endif
#if SOURCES > 3
        IMAGE(fourth),
#endif
    };
#if VALUES_ON_DEVICE
    const float4 values = vload4(0, (global float *)IMAGE(values).bytes);
#endif

    FOR_EACH_BLOCK (x, y, RUNS * LANES, ROWS, out.width, out.height) {
        image to_block_end = out; /* lets the compiler see that no run is cut short */
        to_block_end.width = x + RUNS * LANES;
        if (to_block_end.width <= out.width && y + ROWS <= out.height) {
            make_block(to_block_end, from, x, y, RUNS, ROWS, RUNS % 3 ? x : 0, values, p);
            continue;
        }
#pragma unroll 1
        for (int i = 0; i < RUNS * ROWS; i++) {
            const int run_x = x + i % RUNS * LANES, run_y = y + i / RUNS;
            if (run_x < out.width && run_y < out.height)
                make_block(out, from, run_x, run_y, 1, 1, run_x, values, p);
        }
    }
}
