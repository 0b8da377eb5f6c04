/* Blocks of 8x8 samples, as eight rows of eight lanes, which one work-item holds in its registers. */
#include "common/cubic.h"
#include "common/image.h"
#include "geometry/transpose.h"

#define BLOCK 8

INLINE float sum_of_lanes(float8 values)
{
    const float4 halves = values.lo + values.hi;
    return (halves.x + halves.z) + (halves.y + halves.w);
}

INLINE void load_block(const image im, int x, int y, float8 *rows)
{
    UNROLLED_FOR (i, BLOCK)
        rows[i] = load_samples(unaligned(im), x, y + i);
}

/* The block at a place between pixels. Its taps, from 1 before to 2 after, must be inside the image. */
INLINE void sample_block(const image im, float2 at, float8 *rows)
{
    const int x = (int)at.x, y = (int)at.y;
    float across[4], down[4];
    UNROLLED_FOR (tap, 4) {
        const float8 weights = cubic_weight(tap, (float8)(at.x - x, at.y - y, 0, 0, 0, 0, 0, 0));
        across[tap] = weights.s0, down[tap] = weights.s1;
    }
    UNROLLED_FOR (i, BLOCK)
        rows[i] = 0;
    UNROLLED_FOR (j, BLOCK + 3) {
        const float8 a = load_samples(unaligned(im), x - 1, y - 1 + j);
        const float8 b = load_samples(unaligned(im), x + 2, y - 1 + j);
        const float8 row = across[0] * a + across[1] * (float8)(a.s123, b.s1, b.s2345) +
                           across[2] * (float8)(a.s23, b.s12, b.s3456) + across[3] * b;
        UNROLLED_FOR (tap, 4)
            if (j - tap >= 0 && j - tap < BLOCK)
                rows[j - tap] += down[tap] * row;
    }
}

INLINE void transpose_rows(float8 *rows)
{
    uint8 bits[BLOCK];
    UNROLLED_FOR (i, BLOCK)
        bits[i] = as_uint8(rows[i]);
    transpose_block(bits);
    UNROLLED_FOR (i, BLOCK)
        rows[i] = as_float8(bits[i]);
}

/* The first half of each orthonormal cosine. The second half mirrors it, with the other sign in odd ones. */
constant float COSINES[BLOCK][BLOCK / 2] = {
    {0.35355339f, 0.35355339f, 0.35355339f, 0.35355339f},
    {0.49039264f, 0.41573481f, 0.27778512f, 0.09754516f},
    {0.46193977f, 0.19134172f, -0.19134172f, -0.46193977f},
    {0.41573481f, -0.09754516f, -0.49039264f, -0.27778512f},
    {0.35355339f, -0.35355339f, -0.35355339f, 0.35355339f},
    {0.27778512f, -0.49039264f, 0.09754516f, 0.41573481f},
    {0.19134172f, -0.46193977f, 0.46193977f, -0.19134172f},
    {0.09754516f, -0.27778512f, 0.41573481f, -0.49039264f},
};

INLINE void transform_columns(float8 *rows)
{
    float8 folded[2][4];
    UNROLLED_FOR (i, 4) {
        folded[0][i] = rows[i] + rows[7 - i];
        folded[1][i] = rows[i] - rows[7 - i];
    }
    UNROLLED_FOR (k, BLOCK) {
        const float8 *terms = folded[k % 2];
        rows[k] = COSINES[k][0] * terms[0] + COSINES[k][1] * terms[1] + COSINES[k][2] * terms[2] +
                  COSINES[k][3] * terms[3];
    }
}

INLINE void restore_columns(float8 *rows)
{
    float8 folded[2][4];
    UNROLLED_FOR (odd, 2)
        UNROLLED_FOR (i, 4)
            folded[odd][i] = COSINES[odd][i] * rows[odd] + COSINES[odd + 2][i] * rows[odd + 2] +
                             COSINES[odd + 4][i] * rows[odd + 4] + COSINES[odd + 6][i] * rows[odd + 6];
    UNROLLED_FOR (i, 4) {
        rows[i] = folded[0][i] + folded[1][i];
        rows[7 - i] = folded[0][i] - folded[1][i];
    }
}

/* The DCT, which leaves white noise with its deviation. Rows of the result are horizontal frequencies. */
INLINE void transform_block(float8 *rows)
{
    transform_columns(rows);
    transpose_rows(rows);
    transform_columns(rows);
}

INLINE void restore_block(float8 *rows)
{
    restore_columns(rows);
    transpose_rows(rows);
    restore_columns(rows);
}
