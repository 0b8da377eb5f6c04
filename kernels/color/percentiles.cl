/* Follows the 1st and the 99th percentile of a gray picture, in `figures`: the two, and whether they are
 * known yet. This is a radix selection. One histogram finds each percentile's high byte, and another, of the
 * samples with that high byte, its low byte. */
#include "color/survey.h"

#define BINS 256
#define BINS_IN_BAND 16
#define BANDS (BINS / BINS_IN_BAND)
#define NO_SAMPLE 0xffffffffu

/* The sums over bands of bins make a search short. */
typedef struct {
    uint bins[BINS], bands[BANDS];
} histogram;

INLINE void read_samples(const image in, const SurveyGrid grid, vuint *samples)
{
#pragma unroll 16
    for (int turn = 0; turn < PLACES_PER_ITEM; turn++) {
        const survey_place place = own_place(grid, turn);
        const vuint values = as_vuint(round_to_int(load_samples(in, place.x * LANES, place.y)));
        const int inside = place.is_used ? in.width - place.x * LANES : 0;
        samples[turn] = lane_numbers() < inside ? values : (vuint)NO_SAMPLE;
    }
}

/* Counts the byte at `shift` of the samples that have `prefix` above it. A streak of equal ones takes one
 * addition, or the items would queue for the few bins that a thermal picture fills. */
INLINE void tally(SHARED histogram *counts, const vuint *samples, uint prefix, const int shift)
{
    uint bin = BINS, streak = 0;
    for (int turn = 0; turn < PLACES_PER_ITEM; turn++) {
        const vuint bins = (samples[turn] >> shift) - prefix * BINS;
        FOR_EACH_LANE (i) {
            const uint next = LANE(uint, bins, i);
            if (next != bin && bin < BINS)
                add_to_shared(&counts->bins[bin], streak);
            streak = next == bin ? streak + 1 : 1;
            bin = next;
        }
    }
    if (bin < BINS)
        add_to_shared(&counts->bins[bin], streak);
}

INLINE uint sum_of(const SHARED uint *counts, const int length)
{
    uint sum = 0;
    UNROLLED_FOR (i, length)
        sum += counts[i];
    return sum;
}

INLINE void sum_bands(SHARED histogram *counts, const int histograms)
{
    SYNC_GROUP();
    for (int i = ITEM; i < histograms * BANDS; i += GROUP_SIZE)
        counts[i / BANDS].bands[i % BANDS] =
            sum_of(counts[i / BANDS].bins + i % BANDS * BINS_IN_BAND, BINS_IN_BAND);
    SYNC_GROUP();
}

/* Which of the counts holds the sample with `rank`, which becomes its rank there. */
INLINE int find_among(const SHARED uint *counts, const int length, uint *rank)
{
    uint sum = 0, before = 0, found = 0;
    UNROLLED_FOR (i, length - 1) {
        sum += counts[i];
        found += sum <= *rank;
        before = sum <= *rank ? sum : before;
    }
    *rank -= before;
    return found;
}

INLINE int find_bin(const SHARED histogram *counts, uint *rank)
{
    const int first = find_among(counts->bands, BANDS, rank) * BINS_IN_BAND;
    return first + find_among(counts->bins + first, BINS_IN_BAND, rank);
}

/* Easing towards a range that has nothing in common with the last would show one colour for many frames. */
INLINE void follow(global float4 *figures, float2 range)
{
    const float4 last = *figures;
    const bool is_cut = last.z == 0 || range.x > last.y + 1 || range.y < last.x - 1;
    *figures = (float4)(is_cut ? range : last.xy + EASING * (range - last.xy), 1, 0);
}

KERNEL percentiles(IMAGE_ARG(src), IMAGE_ARG(figures), const SurveyGrid grid)
{
    SHARED histogram counts[3];
    SHARED histogram *high_bytes = &counts[2], *low_bytes_at = counts;
    vuint samples[PLACES_PER_ITEM];
    read_samples(IMAGE(src), grid, samples);
    for (int i = ITEM; i < 3 * BINS; i += GROUP_SIZE)
        counts[i / BINS].bins[i % BINS] = 0;
    SYNC_GROUP();

    tally(high_bytes, samples, 0, 8);
    sum_bands(high_bytes, 1);
    const uint total = sum_of(high_bytes->bands, BANDS);
    uint ranks[2] = {total / 100, total - 1 - total / 100}, prefixes[2];
    UNROLLED_FOR (end, 2) {
        prefixes[end] = find_bin(high_bytes, &ranks[end]);
        tally(&low_bytes_at[end], samples, prefixes[end], 0);
    }
    sum_bands(low_bytes_at, 2);

    if (ITEM == 0)
        follow((global float4 *)IMAGE(figures).bytes,
               (float2)(prefixes[0] * BINS + find_bin(&low_bytes_at[0], &ranks[0]),
                        prefixes[1] * BINS + find_bin(&low_bytes_at[1], &ranks[1])));
}
