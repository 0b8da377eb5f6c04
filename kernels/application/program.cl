/* What a user's program is appended to. Every name outside climg_ is theirs, so this file does without the
 * shared helpers, whose names (sample, saturate, image) are the very ones that they would choose.
 *
 *   SOURCES, TARGETS  a nibble for each of R, G, B and A: its channel, or 15 if there is none
 *   HAS_ALPHA         bit 0 for the source and bit 1 for the destination; if clear, the A channel is padding
 *   SAME_WIDTH        the source is as wide as the destination */

#define CLIMG_INLINE static inline __attribute__((always_inline))
#define CLIMG_CHANNELS(type) ((type) >> 4 & 15)
#define CLIMG_PLACE(places, component) ((places) >> 4 * (component)&3)
#define UNROLLED_FOR(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

#if (src_TYPE & 15) == 0
typedef uchar climg_unit;
typedef uchar4 climg_unit4;
#define CLIMG_FULL_SCALE 255.0f
#else
typedef ushort climg_unit;
typedef ushort4 climg_unit4;
#define CLIMG_FULL_SCALE 65535.0f
#endif

/* A GPU moves four channels at once if they are aligned. */
#define CLIMG_IS_WHOLE(type) (CLIMG_CHANNELS(type) == 4 && (type) >> 8 >= sizeof(climg_unit4))

enum { /* ClimgBorder */
    CLIMG_CONSTANT,
    CLIMG_REPLICATE,
    CLIMG_REFLECT,
    CLIMG_REFLECT_101,
    CLIMG_WRAP,
};

typedef struct {
    int width, height;
    /* The rest is not for programs. */
    const global uchar *climg_bytes;
    int climg_stride;
    float4 climg_color;
} climg_frame;

typedef struct { /* ProgramArg */
    float params[32], color[4];
} climg_arguments;

/* Defined after the program, as a call of its process(), which PoCL would otherwise not inline. */
CLIMG_INLINE __attribute__((flatten)) float4 climg_process(int2 position, climg_frame input,
                                                           const float *params);

/* A GPU converts at an eighth of the rate at which it adds. */
CLIMG_INLINE float4 climg_to_floats(uint4 units)
{
    return GPU ? as_float4(units | as_uint(0x1p23f)) - 0x1p23f
               : (float4)((int)units.x, (int)units.y, (int)units.z, (int)units.w);
}

/* A gray pixel is one number for as long as it can be, which lets a compiler take several at once. */
#if CLIMG_CHANNELS(src_TYPE) == 1
typedef float climg_pixel;
#define CLIMG_PIXEL(rgba) (rgba).x
#define CLIMG_RGBA(gray) ((float4)((float3)(gray), 1))
#else
typedef float4 climg_pixel;
#define CLIMG_PIXEL
#define CLIMG_RGBA
#endif

/* In the frame's own units. */
CLIMG_INLINE climg_pixel climg_load(climg_frame frame, int x, int y)
{
    const int channels = CLIMG_CHANNELS(src_TYPE);
    const global climg_unit *at =
        (const global climg_unit *)(frame.climg_bytes + y * frame.climg_stride) + x * channels;
    climg_unit units[4];
    if (CLIMG_IS_WHOLE(src_TYPE))
        vstore4(*(const global climg_unit4 *)at, 0, units);
    else
        UNROLLED_FOR (c, channels)
            units[c] = at[c];
    return CLIMG_PIXEL(climg_to_floats((
        uint4)(units[CLIMG_PLACE(SOURCES, 0)], units[CLIMG_PLACE(SOURCES, 1)], units[CLIMG_PLACE(SOURCES, 2)],
               HAS_ALPHA & 1 ? units[CLIMG_PLACE(SOURCES, 3)] : (uint)CLIMG_FULL_SCALE)));
}

/* NaN becomes `low`. */
CLIMG_INLINE float climg_limit(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

/* Adding 2^23 leaves the rounded value in the low bits. */
CLIMG_INLINE climg_unit climg_encode(float value)
{
    return as_uint(climg_limit(value, 0, 1) * CLIMG_FULL_SCALE + 0x1p23f);
}

CLIMG_INLINE void climg_store(global uchar *row, int x, float4 color)
{
    const int channels = CLIMG_CHANNELS(dst_TYPE);
    const float luma = 0.299f * color.x + 0.587f * color.y + 0.114f * color.z;
    const float components[4] = {channels == 1 ? luma : color.x, color.y, color.z,
                                 HAS_ALPHA & 2 ? color.w : 1};
    climg_unit units[4];
    UNROLLED_FOR (c, channels)
        units[CLIMG_PLACE(TARGETS, c)] = climg_encode(components[c]);
    global climg_unit *at = (global climg_unit *)row + x * channels;
    if (CLIMG_IS_WHOLE(dst_TYPE))
        *(global climg_unit4 *)at = vload4(0, units);
    else
        UNROLLED_FOR (c, channels)
            at[c] = units[c];
}

CLIMG_INLINE int climg_fold(int i, int size)
{
    if (BORDER == CLIMG_REPLICATE || size == 1) {
        i = i > 0 ? i : 0;
        return i < size ? i : size - 1;
    }
    const int mirror = BORDER == CLIMG_REFLECT_101 ? 2 * size - 2 : 2 * size - 1;
    const int period = BORDER == CLIMG_WRAP ? size : BORDER == CLIMG_REFLECT ? 2 * size : mirror;
    const int phase = i % period + (i % period < 0 ? period : 0);
    return phase < size ? phase : mirror - phase;
}

CLIMG_INLINE float4 climg_read(climg_frame input, int2 position)
{
    int x = position.x, y = position.y;
    /* Clamping is cheaper than asking whether it is needed. */
    if (BORDER == CLIMG_REPLICATE || (uint)x >= input.width || (uint)y >= input.height) {
        if (BORDER == CLIMG_CONSTANT)
            return input.climg_color;
        x = climg_fold(x, input.width);
        y = climg_fold(y, input.height);
    }
    return CLIMG_RGBA(climg_load(input, x, y) * (1 / CLIMG_FULL_SCALE));
}

#define CLIMG_TAPS (1 << INTERPOLATION)
#define CLIMG_TAPS_BEFORE (CLIMG_TAPS / 4)

CLIMG_INLINE float climg_weight(int tap, float t)
{
    const float a = -0.75f, near = tap < 2 ? t : 1 - t, far = 1 - near;
    return tap % 3 == 0 ? a * near * far * far : ((a + 2) * near - (a + 3)) * near * near + 1;
}

/* A sum over taps, taken one at a time. */
#define CLIMG_ADD_TAP(sum, value, tap, t) \
    (CLIMG_TAPS == 4 ? sum + (value)*climg_weight(tap, t) : tap == 0 ? (value) : sum + (t) * ((value)-sum))

CLIMG_INLINE int climg_floor(float value)
{
    return (int)value - ((int)value > value);
}

CLIMG_INLINE bool climg_is_near(float x, float y)
{
    return (x * x <= 0x1p48f) & (y * y <= 0x1p48f);
}

/* In the frame's own units. Unless it `folds` them, all the taps must be inside. */
CLIMG_INLINE climg_pixel climg_sum_taps(climg_frame input, float x, float y, const bool folds)
{
    const int left = folds ? climg_floor(x) : (int)x, top = folds ? climg_floor(y) : (int)y;
    climg_pixel sum = 0;
    UNROLLED_FOR (j, CLIMG_TAPS) {
        climg_pixel row = 0;
        UNROLLED_FOR (i, CLIMG_TAPS) {
            const int tap_x = left - CLIMG_TAPS_BEFORE + i, tap_y = top - CLIMG_TAPS_BEFORE + j;
            const climg_pixel value =
                folds ? climg_load(input, climg_fold(tap_x, input.width), climg_fold(tap_y, input.height))
                      : climg_load(input, tap_x, tap_y);
            row = CLIMG_ADD_TAP(row, value, i, x - left);
        }
        sum = CLIMG_ADD_TAP(sum, row, j, y - top);
    }
    return sum;
}

CLIMG_INLINE float4 climg_sample_anywhere(climg_frame input, float x, float y)
{
    if (!climg_is_near(x, y))
        return input.climg_color;
    const int left = climg_floor(x), top = climg_floor(y);
    float4 sum = 0;
#pragma unroll 1
    for (int j = 0; j < CLIMG_TAPS; j++) {
        float4 row = 0;
#pragma unroll 1
        for (int i = 0; i < CLIMG_TAPS; i++) {
            const float4 value = climg_read(input, (int2)(left + i, top + j) - CLIMG_TAPS_BEFORE);
            row = CLIMG_ADD_TAP(row, value, i, x - left);
        }
        sum = CLIMG_ADD_TAP(sum, row, j, y - top);
    }
    return sum;
}

/* Read as unsigned, the bits of a negative number or a NaN are beyond any size. */
CLIMG_INLINE bool climg_taps_fit(float at, int size)
{
    return as_uint(at - CLIMG_TAPS_BEFORE) < as_uint((float)max(size + 1 - CLIMG_TAPS, 0));
}

CLIMG_INLINE float4 climg_sample(climg_frame input, float2 position)
{
    const float shift = CLIMG_TAPS == 1 ? 0.5f : -0.0f, x = position.x + shift, y = position.y + shift;
#if !GPU && CLIMG_CHANNELS(src_TYPE) == 1
    /* A CPU takes several gray pixels at once if there is no branch, nor a choice that could become one. */
    if (BORDER == CLIMG_REPLICATE) {
        const float near = climg_is_near(x, y);
        const float gray = climg_sum_taps(input, climg_limit(x, -CLIMG_TAPS, input.width + CLIMG_TAPS),
                                          climg_limit(y, -CLIMG_TAPS, input.height + CLIMG_TAPS), true) *
                           (near / CLIMG_FULL_SCALE);
        const float4 color = input.climg_color;
        return (float4)(gray + (1 - near) * color.x, gray + (1 - near) * color.y, gray + (1 - near) * color.z,
                        near + (1 - near) * color.w);
    }
#endif
    return climg_taps_fit(x, input.width) && climg_taps_fit(y, input.height)
               ? CLIMG_RGBA(climg_sum_taps(input, x, y, false) * (1 / CLIMG_FULL_SCALE))
               : climg_sample_anywhere(input, x, y);
}

kernel __attribute__((reqd_work_group_size(GROUP_WIDTH, GROUP_HEIGHT, 1))) void
climg_run(global uchar *src, const int4 src_view, global uchar *restrict dst, const int4 dst_view,
          const climg_arguments given)
{
    const climg_frame input = {src_view.z, src_view.w, src + src_view.x, src_view.y, vload4(0, given.color)};
    const int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * TILE_HEIGHT;
    const int right = min(left + TILE_WIDTH, dst_view.z), bottom = min(top + TILE_HEIGHT, dst_view.w);
    for (int y = top + get_local_id(1); y < bottom; y += GROUP_HEIGHT)
        for (int x = left + get_local_id(0); x < right; x += GROUP_WIDTH) {
#if SAME_WIDTH && !GPU && defined(__clang__)
            /* Reading at the output's own position then needs no border. */
            __builtin_assume(x >= 0);
            __builtin_assume(x < input.width);
#endif
            climg_store(dst + dst_view.x + y * dst_view.y, x,
                        climg_process((int2)(x, y), input, given.params));
        }
}

#undef UNROLLED_FOR
#undef src_TYPE
#undef dst_TYPE
#undef NVIDIA_GENERATION
#undef GPU
#undef LANES
#undef GROUP_WIDTH
#undef GROUP_HEIGHT
#undef TILE_WIDTH
#undef TILE_HEIGHT
#undef SOURCES
#undef TARGETS
#undef HAS_ALPHA
#undef SAME_WIDTH
#undef INTERPOLATION
#undef BORDER
