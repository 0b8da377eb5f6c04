/* Measures the noise of a sheet's components, with a work-group for each, and notices cuts.
 *
 * A sampled block shows the noise in its high frequencies, along with any fine texture. So does its
 * difference from the earlier frames, along with any error in the motion. The lesser of the two counts, and
 * the quietest blocks are taken to hold noise alone. A camera's processing makes noise coarser than a pixel,
 * so the low frequencies are measured likewise, and a Gaussian spectrum is laid through the two. */
#include "temporal/sheet.h"

enum {
    SAMPLES_ACROSS = 32,
    SAMPLES_DOWN = 16,
    SAMPLES = SAMPLES_ACROSS * SAMPLES_DOWN,
};

/* Of the coefficients outside the first row and column, where straight edges lie: those whose two frequencies
 * add up to 5 at most, and the rest. */
enum {
    LOW,
    HIGH,
    BANDS,
};
#define COEFFICIENTS(band) ((band) == LOW ? 10 : 39)
#define SQUARED_FREQUENCY(band) ((band) == LOW ? 10.0f : 42.0f) /* a typical one */

/* From the high band's deviation to the low one's. A little of it is always the picture. */
#define TILT_IGNORED 1.1f
#define STEEPEST_TILT 4.0f
#define FLAT_BEYOND 30.0f /* a squared frequency along an axis; rounding keeps the rest up */

/* Small enough to change no sample. */
#define LEAST_DEVIATION 0.01f

/* In 8-bit levels. */
#define FLAT 0.1f          /* a drawn area or a bar, which says nothing about the camera */
#define HARMLESS 0.7f      /* about what rounding and a good encoder leave */
#define CHANGE_AT_CUT 5.0f /* beyond the noise, in most blocks */

/* In blocks of pure noise, the high band's estimate spreads by 12% and the low one's by 24%. These follow. */
#define QUIET_SHARE 0.12f
#define QUIET_ESTIMATE(band) ((band) == LOW ? 0.72f : 0.86f) /* that share of the blocks give less */
/* A block above this may hold more than noise. */
#define HIGHEST_ESTIMATE(band) ((band) == LOW ? 1.2f : 1.15f)
#define MEAN_OF_THE_REST(band) ((band) == LOW ? 0.91f : 0.975f)

typedef enum {
    BLOCK_IS_FLAT,
    BLOCK_IS_CLIPPED, /* at black or white, which cuts its noise */
    BLOCK_IS_SOUND,
} block_quality;

/* From the mean magnitude, which a few strong coefficients sway less than they would the energy. */
INLINE float deviation_in(const float8 *spectrum, const int band)
{
    const int8 v = lane_numbers();
    float8 sum = 0;
    UNROLLED_FOR (u, BLOCK)
        sum += v * u > 0 && (band == LOW ? v <= 5 - u : v > 5 - u) ? absolute(spectrum[u]) : (float8)0;
    return sum_of_lanes(sum) * (1.2533f / COEFFICIENTS(band));
}

/* A few samples at the ends of the full range, or many at those of the limited one, which are also ordinary
 * values. */
INLINE bool is_clipped(const float8 *rows)
{
    float8 weight = 0;
    UNROLLED_FOR (i, BLOCK) {
        const float8 levels = rows[i] * (1.0f / CLIMG_SHEET_LEVEL);
        weight += levels <= 0 || levels >= 255    ? (float8)3
                  : levels == 16 || levels == 235 ? (float8)1
                                                  : (float8)0;
    }
    return sum_of_lanes(weight) >= 12;
}

/* The least quality that leaves a quarter of the samples, and how many have it. */
INLINE int count_usable(const SHARED int *qualities, int *least)
{
    int sound = 0, not_flat = 0;
    for (int i = 0; i < SAMPLES; i++)
        sound += qualities[i] == BLOCK_IS_SOUND, not_flat += qualities[i] != BLOCK_IS_FLAT;
    *least = sound >= SAMPLES / 4 ? BLOCK_IS_SOUND : BLOCK_IS_CLIPPED;
    return sound >= SAMPLES / 4 ? sound : not_flat >= SAMPLES / 4 ? not_flat : 0;
}

/* Called by every item. `estimates` are infinite where they do not count. */
INLINE float quiet_deviation(const SHARED float *estimates, int band, int usable, SHARED float *quiet)
{
    SYNC_GROUP();
    if (ITEM == 0)
        *quiet = 0;
    SYNC_GROUP();
    for (int i = ITEM; i < SAMPLES; i += GROUP_SIZE) {
        const float own = estimates[i];
        int rank = 0;
        for (int other = 0; other < SAMPLES; other++)
            rank += (estimates[other] < own) | (estimates[other] == own & other < i);
        if (usable && rank == (int)(QUIET_SHARE * usable))
            *quiet = own;
    }
    SYNC_GROUP();
    const float highest = *quiet * (HIGHEST_ESTIMATE(band) / QUIET_ESTIMATE(band));
    float sum = 0, count = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += estimates[i] <= highest ? estimates[i] : 0, count += estimates[i] <= highest ? 1 : 0;
    return usable ? sum / (count * MEAN_OF_THE_REST(band)) : 0;
}

INLINE int sample_position(int i, const int count, int side)
{
    /* The last few columns and rows before the margin may be mirrored too. */
    return CLIMG_SHEET_MARGIN + i * GREATER(side - 2 * CLIMG_SHEET_MARGIN - 2 * BLOCK + 1, 0) / (count - 1);
}

KERNEL measure_noise(IMAGE_ARG(sheet), IMAGE_ARG(history), IMAGE_ARG(motion), IMAGE_ARG(result),
                     const ClimgDenoiseArgs args)
{
    const ClimgSheetPart part = PART_NUMBER(args, TILE_X);
    SHARED float estimates[BANDS][SAMPLES], changes[SAMPLES], quiet;
    SHARED int qualities[SAMPLES];

    for (int i = ITEM; i < SAMPLES; i += GROUP_SIZE) {
        const int x = sample_position(i % SAMPLES_ACROSS, SAMPLES_ACROSS, part.width);
        const int y = sample_position(i / SAMPLES_ACROSS, SAMPLES_DOWN, part.height);
        float8 block[BLOCK], change[BLOCK], energy = 0;
        load_block(part_of(IMAGE(sheet), part), x, y, block);
        const bool clips = is_clipped(block);
        UNROLLED_FOR (k, BLOCK)
            change[k] = 0;
        if (args.has_history)
            sample_block(part_of(IMAGE(history), part), earlier_place(IMAGE(motion), part, x, y), change);
        UNROLLED_FOR (k, BLOCK) {
            change[k] -= block[k];
            energy += change[k] * change[k];
        }
        transform_block(block);
        transform_block(change);
        UNROLLED_FOR (band, BANDS)
            estimates[band][i] = min(deviation_in(block, band), deviation_in(change, band));
        changes[i] = sum_of_lanes(energy) / (BLOCK * BLOCK);
        qualities[i] = deviation_in(block, HIGH) < FLAT * CLIMG_SHEET_LEVEL ? BLOCK_IS_FLAT
                       : clips                                              ? BLOCK_IS_CLIPPED
                                                                            : BLOCK_IS_SOUND;
    }
    SYNC_GROUP();

    int least_quality;
    const int usable = count_usable(qualities, &least_quality);
    for (int i = ITEM; i < SAMPLES; i += GROUP_SIZE)
        if (qualities[i] < least_quality)
            estimates[LOW][i] = estimates[HIGH][i] = INFINITY;
    const float low = quiet_deviation(estimates[LOW], LOW, usable, &quiet);
    const float high = quiet_deviation(estimates[HIGH], HIGH, usable, &quiet);
    if (ITEM != 0)
        return;

    const float harmless = HARMLESS * CLIMG_SHEET_LEVEL, change_at_cut = CHANGE_AT_CUT * CLIMG_SHEET_LEVEL;
    /* Only a match in earlier frames tells coarse noise from the picture. */
    const float plain = min(low, STEEPEST_TILT * high);
    int changed = 0;
    for (int i = 0; i < SAMPLES; i++)
        changed += changes[i] > 3 * plain * plain + change_at_cut * change_at_cut;
    const bool starts_afresh = !args.has_history || changed > SAMPLES * 2 / 3,
               is_given = args.given_deviation > 0;
    const float deviation =
        is_given ? args.given_deviation : sqrt(max(high * high - harmless * harmless, 0.0f));
    const float tilt = is_given || starts_afresh || deviation == 0
                           ? 1
                           : clamp(low / (TILT_IGNORED * high), 1.0f, STEEPEST_TILT);

    global ClimgNoise *noise = (global ClimgNoise *)IMAGE(result).bytes;
    if (TILE_X == 0)
        noise->starts_afresh = starts_afresh;
    const float slope = log(tilt) / (SQUARED_FREQUENCY(HIGH) - SQUARED_FREQUENCY(LOW));
    for (int u = 0; u < BLOCK; u++)
        noise->spectra[TILE_X][u] =
            sqrt(max(deviation, LEAST_DEVIATION)) *
            exp(slope * (SQUARED_FREQUENCY(HIGH) / 2 - min((float)(u * u), FLAT_BEYOND)));
}
