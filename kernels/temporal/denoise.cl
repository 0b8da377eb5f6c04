/* Denoises a sheet, in the DCT of 8x8 blocks that overlap by half. Each coefficient goes through two filters.
 *
 * Over time, a Kalman filter predicts it from the history's block, moved along the motion. Whatever differs
 * from that by more than noise would is taken from the new frame, so nothing leaves a ghost. Over space, a
 * shrinkage then removes the noise that is left.
 *
 * The first result is the next frame's history, and the second is shown. Energies are in units of the noise's
 * variance. The constants were tuned on clips with added noise. */
#include "temporal/sheet.h"

#define STEP CLIMG_BLOCK_STEP
/* A tile's first blocks start a step before it. */
#define BLOCKS_ACROSS (TILE_WIDTH / STEP + 1)
#define BLOCKS_DOWN (TILE_HEIGHT / STEP + 1)
#define BLOCKS (BLOCKS_ACROSS * BLOCKS_DOWN)

/* How far a coefficient is expected to change: always; with its own size, since motion is never exact; with
 * the block's change beyond the noise; and with the change around it in the spectrum. */
#define DRIFT 0.07f
#define DRIFT_WITH_SIZE 0.032f
#define DRIFT_WITH_BLOCK 0.04f
#define DRIFT_WITH_NEIGHBOURS 0.016f
#define DRIFT_WITH_BOTH 0.08f
#define USUAL_BLOCK_CHANGE 1.27f
#define LARGEST_ENERGY 30.0f  /* that one coefficient counts for */
#define HALF_KEPT_ENERGY 3.0f /* over the noise that is left */
#define UNKNOWN 1e6f          /* the history's variance where there is none */

/* Two copies, a step apart, add up to 1. */
#define WINDOW ((float8)(0.28f, 0.43f, 0.57f, 0.72f, 0.72f, 0.57f, 0.43f, 0.28f))

/* Row `i` of the energies, each blended with the mean of its four neighbours. */
INLINE float8 smoothed(float8 above, float8 own, float8 below, const float own_share)
{
    return own_share * own + (1 - own_share) / 4 * (above + below + own.s00123456 + own.s12345677);
}

/* Without the mean, which says nothing about texture. */
INLINE float8 texture_energy(const float8 *spectrum, const int i)
{
    const float8 energy = spectrum[i] * spectrum[i];
    return LESSER(energy,
                  (float8)(i == 0 ? 0 : LARGEST_ENERGY, (float3)LARGEST_ENERGY, (float4)LARGEST_ENERGY));
}

/* Takes the spectra of the history and the frame, with the history's variance. Leaves the new history in the
 * first, and each of its coefficients' variance in the second. */
INLINE void filter_over_time(float8 *history, float8 *block, float variance)
{
    const float expected = 1 / (1 + LESSER(variance, 1.0f));
    float8 total = 0;
    UNROLLED_FOR (i, BLOCK) {
        block[i] -= history[i];
        total += block[i] * block[i];
    }
    const float excess = GREATER(sum_of_lanes(total) * expected / (BLOCK * BLOCK) - USUAL_BLOCK_CHANGE, 0.0f);
    float8 above = block[0] * block[0];
    UNROLLED_FOR (i, BLOCK) {
        const float8 change = block[i], next = block[LESSER(i + 1, BLOCK - 1)];
        const float8 around = expected * smoothed(above, change * change, next * next, 0.4f);
        const float8 doubt = variance + DRIFT + DRIFT_WITH_BLOCK * excess +
                             DRIFT_WITH_SIZE * texture_energy(history, i) +
                             (DRIFT_WITH_NEIGHBOURS + DRIFT_WITH_BOTH * excess) * around * around;
        const float8 kept = reciprocal_of(1 + LESSER(doubt, (float8)UNKNOWN)), gain = 1 - kept;
        history[i] += gain * change;
        block[i] = gain * gain + kept * kept * variance;
        above = change * change;
    }
}

/* Replaces the variances with the spectrum to show. */
INLINE void filter_over_space(const float8 *history, float8 *variances)
{
    UNROLLED_FOR (i, BLOCK) {
        const float8 around = smoothed(texture_energy(history, GREATER(i - 1, 0)), texture_energy(history, i),
                                       texture_energy(history, LESSER(i + 1, BLOCK - 1)), 0);
        const float8 signal = 0.15f * history[i] * history[i] + 0.85f * around;
        const float8 noise = HALF_KEPT_ENERGY * variances[i];
        float8 lost = noise * noise * reciprocal_of(noise * noise + signal * signal);
        if (i == 0)
            lost.s0 = 0;
        variances[i] = history[i] - lost * history[i];
    }
}

INLINE void scale_spectra(float8 *history, float8 *block, float8 factors)
{
    UNROLLED_FOR (i, BLOCK) {
        const float8 row = LANE(float, factors, i) * factors;
        history[i] *= row, block[i] *= row;
    }
}

INLINE global float *variance_at(const image variances, const ClimgSheetPart part, int x, int y)
{
    return (global float *)pixel_address(variances, x / STEP, (part.top + y) / STEP);
}

KERNEL denoise(IMAGE_ARG(sheet), IMAGE_ARG(history), IMAGE_ARG(variances), IMAGE_ARG(motion),
               IMAGE_ARG(measured), IMAGE_ARG(new_history), IMAGE_ARG(new_variances), IMAGE_ARG(correction),
               const ClimgDenoiseArgs args)
{
    const int number = (TILE_Y >= args.parts[1].top) + (TILE_Y >= args.parts[2].top);
    const ClimgSheetPart part = PART_NUMBER(args, number);
    const int top = TILE_Y - part.top;
    const global ClimgNoise *noise = (const global ClimgNoise *)IMAGE(measured).bytes;
    const float8 spectrum = vload8(0, noise->spectra[number]), whitening = 1 / spectrum;
    const image in = part_of(IMAGE(sheet), part);

    /* The blocks' weighted sums, for each run of four samples: the history's four, and the four to show. */
    SHARED float8 sums[(BLOCKS_DOWN + 1) * STEP][BLOCKS_ACROSS + 1];
    for (int row = ITEM_Y; row < (BLOCKS_DOWN + 1) * STEP; row += GROUP_HEIGHT)
        for (int column = ITEM_X; column <= BLOCKS_ACROSS; column += GROUP_WIDTH)
            sums[row][column] = 0;

    for (int first = 0; first < BLOCKS; first += GROUP_SIZE) {
        const int column = (first + ITEM) % BLOCKS_ACROSS, row = (first + ITEM) / BLOCKS_ACROSS;
        const int left = TILE_X + (column - 1) * STEP, upper = top + (row - 1) * STEP;
        const bool is_needed = row < BLOCKS_DOWN && left < part.width && upper < part.height;
        float8 history[BLOCK], block[BLOCK];
        if (is_needed) {
            /* A block that is moved inside spoils only the outer half of the margin. */
            const int x = clamp(left, 0, part.width - BLOCK), y = clamp(upper, 0, part.height - BLOCK);
            float variance = UNKNOWN;
            if (noise->starts_afresh) {
                load_block(in, x, y, history);
            } else {
                const float2 at = earlier_place(IMAGE(motion), part, x, y);
                sample_block(part_of(IMAGE(history), part), at, history);
                variance = *variance_at(IMAGE(variances), part, (int)at.x + STEP / 2, (int)at.y + STEP / 2);
            }
            load_block(in, x, y, block);
            transform_block(history);
            transform_block(block);
            scale_spectra(history, block, whitening);

            filter_over_time(history, block, variance);
            float8 total = 0;
            UNROLLED_FOR (i, BLOCK)
                total += block[i];
            if (column > 0 && row > 0)
                *variance_at(IMAGE(new_variances), part, left, upper) = sum_of_lanes(total) / (BLOCK * BLOCK);
            filter_over_space(history, block);
            scale_spectra(history, block, spectrum);
            restore_block(history);
            restore_block(block);
        }
        /* While all blocks add the same quarter, no two meet. */
        UNROLLED_FOR (quarter, 4) {
            SYNC_GROUP();
            if (is_needed)
                UNROLLED_FOR (k, STEP) {
                    const int i = quarter / 2 * STEP + k;
                    const float8 window = WINDOW, weights = LANE(float, window, i) * window;
                    sums[row * STEP + i][column + quarter % 2] +=
                        quarter % 2 ? (float8)(history[i].hi, block[i].hi) * weights.s45674567
                                    : (float8)(history[i].lo, block[i].lo) * weights.s01230123;
                }
        }
    }
    SYNC_GROUP();

    const image kept = part_of(IMAGE(new_history), part), out = part_of(IMAGE(correction), part);
    FOR_EACH_RUN (x, sheet_row, part.width, part.top + part.height) {
        const int y = sheet_row - part.top;
        const SHARED float8 *pair = &sums[y - top + STEP][(x - TILE_X) / STEP + 1];
        const float8 history = saturate(kept, (float8)(pair[0].lo, pair[1].lo));
        const float8 change = saturate(out, (float8)(pair[0].hi, pair[1].hi) - load_samples(in, x, y));
        store_samples(kept, x, y, 1, &history);
        store_samples(out, x, y, 1, &change);
    }
}
