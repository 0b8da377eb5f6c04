/* ranks.h for a GPU's integers, two in each word, as the operands of a 16-bit minimum or maximum. An 8-bit
 * sample is the high byte of its half, and whatever the low byte holds can only break ties. So four bytes
 * serve as they are for the odd two samples, and shifted up by a byte for the even two. */

#define RANKS LANES
#define PAIRS (LANES / 2)
#define WORDS (LANES * SAMPLE_BYTES / 4)
#if LANES == 2
typedef uint vrank;
#elif LANES == 4
typedef uint2 vrank;
#else
typedef uint4 vrank;
#endif

#if NVIDIA_GENERATION >= 9 && IS_SIGNED
#define ON_PAIR(function, a, b) asm(#function ".s16x2 %0, %0, %1;" : "+r"(a) : "r"(b))
#elif NVIDIA_GENERATION >= 9
#define ON_PAIR(function, a, b) asm(#function ".u16x2 %0, %0, %1;" : "+r"(a) : "r"(b))
#elif IS_SIGNED
#define ON_PAIR(function, a, b) a = as_uint(function(as_short2(a), as_short2(b)))
#else
#define ON_PAIR(function, a, b) a = as_uint(function(as_ushort2(a), as_ushort2(b)))
#endif

INLINE vrank lesser(vrank a, vrank b)
{
    UNROLLED_FOR (i, PAIRS)
        ON_PAIR(min, LANE(uint, a, i), LANE(uint, b, i));
    return a;
}

INLINE vrank greater(vrank a, vrank b)
{
    UNROLLED_FOR (i, PAIRS)
        ON_PAIR(max, LANE(uint, a, i), LANE(uint, b, i));
    return a;
}

INLINE vrank excess(vrank high, vrank low)
{
    return SAMPLE_BYTES == 1 ? (high | 0x00ff00ffu) - low : high - low;
}

INLINE vrank same_ranks(stored value)
{
    return (STORED_BITS)value * (SAMPLE_BYTES == 1 ? 0x01000100u : 0x00010001u);
}

/* Where a pair's word starts, in bytes from the start of the run. */
INLINE int pair_offset(const int pair)
{
    return SAMPLE_BYTES == 1 ? pair / 2 * 4 + pair % 2 - 1 : pair * 4;
}

#ifdef REACH
INLINE vrank window_ranks(const SHARED stored *window, const int column, const int row)
{
    vrank pairs;
    UNROLLED_FOR (i, PAIRS) {
        /* The byte before the first sample is ignored, and may lie before the tile. */
        const int byte = window_byte(column, 0) + pair_offset(i), skipped = byte & 3;
        const uint low = window_word(window, GREATER(byte, 0), row);
        LANE(uint, pairs, i) =
            skipped ? pick_bytes(low, window_word(window, byte + 3, row), FOUR_BYTES_FROM(skipped)) : low;
    }
    return pairs;
}
#endif

INLINE vrank ranks_from_words(const uint words[WORDS])
{
    vrank pairs;
    UNROLLED_FOR (i, PAIRS)
        LANE(uint, pairs, i) = SAMPLE_BYTES == 2 ? words[i] : words[i / 2] << (i % 2 ? 0 : 8);
    return pairs;
}

INLINE uint word_of(const vrank pairs, const int i)
{
    return SAMPLE_BYTES == 2
               ? LANE(uint, pairs, i)
               : pick_bytes(LANE(uint, pairs, 2 * i), LANE(uint, pairs, 2 * i + 1), CHOOSE(1, 5, 3, 7));
}

INLINE vrank load_ranks(const image im, int x, int y)
{
    uint words[WORDS];
    read_words(pixel_address(as_samples(im), x, y), 4 * WORDS, im.alignment, words);
    return ranks_from_words(words);
}

INLINE vrank shared_ranks(const SHARED stored *row, uint x)
{
    const SHARED uint *around = (const SHARED uint *)row + x * SAMPLE_BYTES / 4;
    uint words[WORDS];
    UNROLLED_FOR (i, WORDS)
        words[i] = bytes_from(around[i], around[i + 1], x * SAMPLE_BYTES % 4);
    return ranks_from_words(words);
}

INLINE void share_ranks(SHARED stored *row, int x, vrank values)
{
    UNROLLED_FOR (i, WORDS)
        ((SHARED uint *)(row + x))[i] = word_of(values, i);
}

INLINE void write_ranks(const image im, int x, int y, const vrank values[ROWS])
{
    uint words[ROWS * WORDS];
    UNROLLED_FOR (i, ROWS * WORDS)
        words[i] = word_of(values[i / WORDS], i % WORDS);
    store_block_words(im, x, y, words);
}
