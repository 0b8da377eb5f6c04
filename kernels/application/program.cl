/* What a user's program is appended to. It has one lane, and leaves vectors to the compiler. The names that
 * begin with climg_ here are the ones that programs see.
 *
 *   HAS_ALPHA   bit 0 for the source and bit 1 for the destination; if clear, the A channel is padding
 *   SAME_WIDTH  the source is as wide as the destination */
#include "application/program-args.h"
#include "common/cubic.h"
#include "common/frame.h"

#if DEPTH_OF(src0) == CLIMG_DEPTH_8U
typedef uchar unit;
typedef uchar4 unit4;
typedef uchar8 unit8;
typedef uchar16 unit16;
typedef ushort unit_pair;
#define FULL_SCALE 255.0f
#else
typedef ushort unit;
typedef ushort4 unit4;
typedef ushort8 unit8;
typedef ushort16 unit16;
typedef uint unit_pair;
#define FULL_SCALE 65535.0f
#endif

/* A GPU moves four channels at once if they are aligned. */
#define IS_WHOLE(name) (CHANNELS_OF(name) == 4 && ALIGNMENT_OF(name) >= sizeof(unit4))
#define SOURCE_CHANNEL(component) \
    (HAS_COMPONENT(src_LAYOUT, component) ? CHANNEL_OF(src_LAYOUT, component) : 0)

typedef struct {
    int width, height;
    /* The rest is not for programs. */
    const global uchar *climg_bytes;
    int climg_stride;
    float4 climg_color;
} climg_frame;

/* Defined after the program, as a call of its process(), which PoCL would otherwise not inline. */
INLINE __attribute__((flatten)) float4 climg_process(int2 position, climg_frame input, const float *params);

/* A GPU converts at an eighth of the rate at which it adds. */
INLINE float4 to_floats(uint4 units)
{
    return GPU ? as_float4(units | as_uint(0x1p23f)) - 0x1p23f
               : (float4)((int)units.x, (int)units.y, (int)units.z, (int)units.w);
}

/* A gray pixel is one number for as long as it can be, which lets a compiler take several at once. */
#if CHANNELS_OF(src0) == 1
typedef float texel;
#define PIXEL(rgba) (rgba).x
#define RGBA(gray) ((float4)((float3)(gray), 1))
#else
typedef float4 texel;
#define PIXEL
#define RGBA
#endif

INLINE const global unit *texel_address(climg_frame frame, int x, int y)
{
    return (const global unit *)(frame.climg_bytes + y * frame.climg_stride) + x * CHANNELS_OF(src0);
}

/* A CPU keeps a colour in one register from its load to its store. */
#define LOADS_VECTORS (NATIVE_CPU && CHANNELS_OF(src0) > 1)

#if LOADS_VECTORS
INLINE float4 in_rgba_order(float4 stored)
{
    return (float4)(stored[SOURCE_CHANNEL(0)], stored[SOURCE_CHANNEL(1)], stored[SOURCE_CHANNEL(2)],
                    HAS_ALPHA & 1 ? stored[SOURCE_CHANNEL(3)] : FULL_SCALE);
}
#endif

/* In the frame's own units. */
INLINE texel load_texel(climg_frame frame, int x, int y)
{
    const global unit *at = texel_address(frame, x, y);
#if LOADS_VECTORS
    return in_rgba_order(__builtin_convertvector(AT_ANY_ADDRESS(global, unit4, at), float4));
#else
    const int channels = CHANNELS_OF(src0);
    unit units[4];
    if (IS_WHOLE(src0))
        vstore4(*(const global unit4 *)at, 0, units);
    else
        UNROLLED_FOR (c, channels)
            units[c] = at[c];
    return PIXEL(
        to_floats((uint4)(units[SOURCE_CHANNEL(0)], units[SOURCE_CHANNEL(1)], units[SOURCE_CHANNEL(2)],
                          HAS_ALPHA & 1 ? units[SOURCE_CHANNEL(3)] : (uint)FULL_SCALE)));
#endif
}

/* Adding 2^23 leaves the rounded value in the low bits. */
INLINE unit to_unit(float value)
{
    return as_uint(limit(value, 0, 1) * FULL_SCALE + 0x1p23f);
}

INLINE void store_color(global uchar *row, int x, float4 color)
{
    const int channels = CHANNELS_OF(dst0);
    const float luma = 0.299f * color.x + 0.587f * color.y + 0.114f * color.z;
    const float components[4] = {channels == 1 ? luma : color.x, color.y, color.z,
                                 HAS_ALPHA & 2 ? color.w : 1};
    global unit *at = (global unit *)row + x * channels;
    unit units[4];
    UNROLLED_FOR (c, channels)
        units[CHANNEL_OF(dst_LAYOUT, c)] = to_unit(components[c]);
    if (IS_WHOLE(dst0))
        *(global unit4 *)at = vload4(0, units);
    else
        UNROLLED_FOR (c, channels)
            at[c] = units[c];
}

#define STORES_FOURS (NATIVE_CPU && CHANNELS_OF(dst0) == 4)

#if STORES_FOURS
/* Rounding and packing take as long for four colours as for one. */
INLINE void store_four_colors(global uchar *row, int x, const float4 colors[4])
{
    float16 stored;
    UNROLLED_FOR (i, 4)
        UNROLLED_FOR (c, 4)
            stored[4 * i + CHANNEL_OF(dst_LAYOUT, c)] = c < 3 || HAS_ALPHA & 2 ? colors[i][c] : 1;
    stored = GREATER(stored, (float16)0);
    AT_ANY_ADDRESS(global, unit16, (global unit *)row + 4 * x) =
        __builtin_convertvector(as_uint16(LESSER(stored, (float16)1) * FULL_SCALE + 0x1p23f), unit16);
}
#endif

INLINE int fold_index(int i, int size)
{
    if (BORDER == CLIMG_BORDER_REPLICATE || size == 1) {
        i = i > 0 ? i : 0;
        return i < size ? i : size - 1;
    }
    const int mirror = BORDER == CLIMG_BORDER_REFLECT_101 ? 2 * size - 2 : 2 * size - 1;
    const int period = BORDER == CLIMG_BORDER_WRAP      ? size
                       : BORDER == CLIMG_BORDER_REFLECT ? 2 * size
                                                        : mirror;
    const int phase = i % period + (i % period < 0 ? period : 0);
    return phase < size ? phase : mirror - phase;
}

INLINE float4 climg_read(climg_frame input, int2 position)
{
    int x = position.x, y = position.y;
    /* Clamping is cheaper than asking whether it is needed. */
    if (BORDER == CLIMG_BORDER_REPLICATE || (uint)x >= input.width || (uint)y >= input.height) {
        if (BORDER == CLIMG_BORDER_CONSTANT)
            return input.climg_color;
        x = fold_index(x, input.width);
        y = fold_index(y, input.height);
    }
    return RGBA(load_texel(input, x, y) * (1 / FULL_SCALE));
}

#define TAPS (1 << INTERPOLATION)
#define TAPS_BEFORE (TAPS / 4)

/* A sum over taps, taken one at a time. */
#define ADD_TAP(sum, value, tap, t) \
    (TAPS == 4 ? sum + (value)*cubic_weight(tap, t) : tap == 0 ? (value) : sum + (t) * ((value)-sum))

INLINE bool is_near(float x, float y)
{
    return (x * x <= 0x1p48f) & (y * y <= 0x1p48f);
}

#if NATIVE_CPU
/* Bilinear, in the frame's own units, with one load for each row's two taps. */
INLINE texel mix_pairs(climg_frame input, int left, int top, int bottom, float across, float down)
{
#if LOADS_VECTORS
    const float8 upper =
        __builtin_convertvector(AT_ANY_ADDRESS(global, unit8, texel_address(input, left, top)), float8);
    const float8 lower =
        __builtin_convertvector(AT_ANY_ADDRESS(global, unit8, texel_address(input, left, bottom)), float8);
    const float8 both = upper + down * (lower - upper);
    return in_rgba_order(both.lo + across * ((CHANNELS_OF(src0) == 4 ? both.hi : both.s3456) - both.lo));
#else
    const int mask = FULL_SCALE, bits = 8 * sizeof(unit);
    const uint upper = AT_ANY_ADDRESS(global, unit_pair, texel_address(input, left, top));
    const uint lower = AT_ANY_ADDRESS(global, unit_pair, texel_address(input, left, bottom));
    const float taps[4] = {(int)(upper & mask), (int)(upper >> bits & mask), (int)(lower & mask),
                           (int)(lower >> bits & mask)};
    const float first = taps[0] + across * (taps[1] - taps[0]),
                second = taps[2] + across * (taps[3] - taps[2]);
    return first + down * (second - first);
#endif
}
#endif

/* In the frame's own units. Unless it `folds` them, all the taps must be inside. */
INLINE texel sum_taps(climg_frame input, float x, float y, const bool folds)
{
#if NATIVE_CPU && TAPS == 2
    if (folds) { /* a tap past the row's end gets no weight */
        x = limit(x, 0, input.width - 1);
        y = limit(y, 0, input.height - 1);
    }
    const int left = x, top = y;
    return mix_pairs(input, left, top, folds ? LESSER(top + 1, input.height - 1) : top + 1, x - left,
                     y - top);
#else
    if (folds) {
        x = limit(x, -TAPS, input.width + TAPS);
        y = limit(y, -TAPS, input.height + TAPS);
    }
    const int left = folds ? floor_to_int(x) : (int)x, top = folds ? floor_to_int(y) : (int)y;
    texel sum = 0;
    UNROLLED_FOR (j, TAPS) {
        texel row = 0;
        UNROLLED_FOR (i, TAPS) {
            const int tap_x = left - TAPS_BEFORE + i, tap_y = top - TAPS_BEFORE + j;
            const texel value =
                folds ? load_texel(input, fold_index(tap_x, input.width), fold_index(tap_y, input.height))
                      : load_texel(input, tap_x, tap_y);
            row = ADD_TAP(row, value, i, x - left);
        }
        sum = ADD_TAP(sum, row, j, y - top);
    }
    return sum;
#endif
}

INLINE float4 sample_anywhere(climg_frame input, float x, float y)
{
    if (!is_near(x, y))
        return input.climg_color;
    const int left = floor_to_int(x), top = floor_to_int(y);
    float4 sum = 0;
#pragma unroll 1
    for (int j = 0; j < TAPS; j++) {
        float4 row = 0;
#pragma unroll 1
        for (int i = 0; i < TAPS; i++) {
            const float4 value = climg_read(input, (int2)(left + i, top + j) - TAPS_BEFORE);
            row = ADD_TAP(row, value, i, x - left);
        }
        sum = ADD_TAP(sum, row, j, y - top);
    }
    return sum;
}

/* Read as unsigned, the bits of a negative number or a NaN are beyond any size. */
INLINE bool taps_fit(float at, int size)
{
    return as_uint(at - TAPS_BEFORE) < as_uint((float)max(size + 1 - TAPS, 0));
}

INLINE float4 climg_sample(climg_frame input, float2 position)
{
    const float shift = TAPS == 1 ? 0.5f : -0.0f, x = position.x + shift, y = position.y + shift;
#if !GPU && CHANNELS_OF(src0) == 1
    /* A CPU takes several gray pixels at once if there is no branch, nor a choice that could become one. */
    if (BORDER == CLIMG_BORDER_REPLICATE) {
        const float near = is_near(x, y);
        const float gray = sum_taps(input, x, y, true) * (near * (1 / FULL_SCALE));
        const float4 color = input.climg_color;
        return (float4)(gray + (1 - near) * color.x, gray + (1 - near) * color.y, gray + (1 - near) * color.z,
                        near + (1 - near) * color.w);
    }
#endif
    return taps_fit(x, input.width) && taps_fit(y, input.height)
               ? RGBA(sum_taps(input, x, y, false) * (1 / FULL_SCALE))
               : sample_anywhere(input, x, y);
}

INLINE float4 color_at(int x, int y, const climg_frame input, const float *params)
{
#if SAME_WIDTH && !GPU && defined(__clang__)
    /* Reading at the output's own position then needs no border. */
    __builtin_assume(x >= 0);
    __builtin_assume(x < input.width);
#endif
    return climg_process((int2)(x, y), input, params);
}

KERNEL run_program(FRAME_ARG(src), global uchar *restrict dst, const int4 dst_view, const ProgramArgs given)
{
    const image in = IMAGE(src0);
    const climg_frame input = {in.width, in.height, in.bytes, in.stride, vload4(0, given.border_color)};
    const int right = min(TILE_X + TILE_WIDTH, dst_view.z), bottom = min(TILE_Y + TILE_HEIGHT, dst_view.w);
    for (int y = TILE_Y + ITEM_Y; y < bottom; y += GROUP_HEIGHT) {
        global uchar *row = dst + dst_view.x + y * dst_view.y;
        int x = TILE_X + ITEM_X;
#if STORES_FOURS
        for (; x < right - 3; x += 4) {
            float4 colors[4];
            stream_ahead((const global uchar *)texel_address(input, x, y), 1);
            stream_ahead(row + x * sizeof(unit4), 1);
            UNROLLED_FOR (i, 4)
                colors[i] = color_at(x + i, y, input, given.params);
            store_four_colors(row, x, colors);
        }
#endif
#if NATIVE_CPU && CHANNELS_OF(src0) == 1 && CHANNELS_OF(dst0) == 1
#pragma clang loop vectorize_width(16)
#endif
        for (; x < right; x += GROUP_WIDTH)
            store_color(row, x, color_at(x, y, input, given.params));
    }
}
