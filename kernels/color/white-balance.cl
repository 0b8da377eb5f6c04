/* Follows a mosaic's gray-world gains, in `figures`: one for each colour, and whether they are known yet. The
 * survey's blocks are LANES samples by two. */
#include "color/mosaic.h"
#include "color/survey.h"

#define CLIPPED 0.98f /* light at which a sample no longer tells its colour */
#define MOST_GAIN 8   /* since a scene may really be of one colour */
#define PARTIAL_SUMS 16

/* The sum of each colour, over the block's 2x2 squares that are whole and not clipped. */
INLINE float3 colors_at(const image in, const survey_place place, const SensorLevels levels)
{
    vfloat rows[2];
    UNROLLED_FOR (row, 2)
        rows[row] =
            light_of(load_samples(in, place.x * LANES, LESSER(2 * place.y + row, in.height - 1)), levels);
    float3 sum = 0;
    UNROLLED_FOR (square, LANES / 2) {
        const float2 top = LANE(float2, rows[0], square), bottom = LANE(float2, rows[1], square);
        const float2 brightest = GREATER(top, bottom);
        const bool counts = place.is_used && place.x * LANES + 2 * square + 1 < in.width && in.height > 1 &&
                            GREATER(brightest.x, brightest.y) < CLIPPED;
        const float3 colors = GREEN_FIRST ? (float3)(top.y, (top.x + bottom.y) / 2, bottom.x)
                                          : (float3)(top.x, (top.y + bottom.x) / 2, bottom.y);
        sum += counts ? colors : (float3)0;
    }
    return sum;
}

/* A black or a blown frame says nothing of the light, and leaves the gains as they were. */
INLINE void follow(global float4 *figures, float3 sum)
{
    const float4 last = *figures;
    const float most = GREATER(sum.x, GREATER(sum.y, sum.z));
    const float3 gains = most / GREATER(sum, (float3)(most / MOST_GAIN));
    if (most > 0)
        *figures = (float4)(last.w != 0 ? last.xyz + EASING * (gains - last.xyz) : gains, 1);
}

KERNEL white_balance(IMAGE_ARG(src), IMAGE_ARG(figures), const SurveyGrid grid, const SensorLevels levels)
{
    SHARED float3 sums[GROUP_SIZE];
    float3 sum = 0;
#pragma unroll 4
    for (int turn = 0; turn < PLACES_PER_ITEM; turn++)
        sum += colors_at(IMAGE(src), own_place(grid, turn), levels);
    sums[ITEM] = sum;
    SYNC_GROUP();

    if (ITEM < PARTIAL_SUMS)
        for (int i = ITEM + PARTIAL_SUMS; i < GROUP_SIZE; i += PARTIAL_SUMS)
            sums[ITEM] += sums[i];
    SYNC_GROUP();

    if (ITEM == 0) {
        for (int i = 1; i < LESSER(PARTIAL_SUMS, GROUP_SIZE); i++)
            sums[0] += sums[i];
        follow((global float4 *)IMAGE(figures).bytes, sums[0]);
    }
}
