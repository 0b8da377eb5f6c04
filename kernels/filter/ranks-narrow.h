/* ranks.h for NATIVE_CPU, which has vectors of any length: 64 bytes of samples, as they are stored. */

#define NARROW_RANKS 1
#define RANKS (64 / SAMPLE_BYTES)
typedef stored vrank __attribute__((ext_vector_type(RANKS)));

#define lesser LESSER
#define greater GREATER
#define excess(high, low) ((high) - (low))
#define shared_ranks(row, x) AT_ANY_ADDRESS(SHARED, vrank, (row) + (x))
#define share_ranks(row, x, values) (shared_ranks(row, x) = (values))
#define same_ranks(value) ((vrank)(stored)(value))
#define window_ranks(window, column, row) \
    AT_ANY_ADDRESS(SHARED, vrank, (window) + (row)*PITCH + ((column)-REACH) * CHANNELS)

INLINE vrank load_ranks(const image im, int x, int y)
{
    return AT_ANY_ADDRESS(global, vrank, pixel_address(as_samples(im), x, y));
}

INLINE void write_ranks(const image im, int x, int y, const vrank values[ROWS])
{
    if (block_is_inside(im, x, y, RANKS)) {
        UNROLLED_FOR (r, ROWS)
            AT_ANY_ADDRESS(global, vrank, pixel_address(as_samples(im), x, y + r)) = values[r];
        return;
    }
    vrank indexable[ROWS];
    UNROLLED_FOR (r, ROWS)
        indexable[r] = values[r];
    store_part_of_block(im, x, y, RANKS, SAMPLE_BYTES, (const uchar *)indexable);
}
