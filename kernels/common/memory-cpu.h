/* memory.h for devices that load a vector from any address. */

#define AT_ANY_ADDRESS(space, type, address) \
    ((space struct __attribute__((packed, may_alias)) { type value; } *)(address))->value

/* Units of three bytes go four at a time, which takes one shuffle of sixteen bytes. The last four come with
 * the bytes before them, since another group may be writing those after. */
INLINE vuint read_triples(const global uchar *at)
{
    vuint units;
    UNROLLED_FOR (i, LANES / 4)
        LANE(uint4, units, i) = as_uint4(
            i > 0 && i == LANES / 4 - 1 ? AT_ANY_ADDRESS(global, uchar16, at + 12 * i - 4).s4567789aabcddeff
                                        : AT_ANY_ADDRESS(global, uchar16, at + 12 * i).s0123345667899abc);
    UNROLLED_FOR (i, LANES % 4)
        LANE(uint, units, i) = AT_ANY_ADDRESS(global, uint, at + 3 * i);
    return units & low_bytes(3);
}

INLINE void write_triples(global uchar *at, vuint units)
{
    UNROLLED_FOR (i, LANES / 4) {
        const uint4 words = as_uint4(as_uchar16(LANE(uint4, units, i)).s01245689acdeffff);
        if (i < LANES / 4 - 1) { /* the next one covers the spare word */
            AT_ANY_ADDRESS(global, uint4, at + 12 * i) = words;
        } else {
            AT_ANY_ADDRESS(global, uint2, at + 12 * i) = words.lo;
            AT_ANY_ADDRESS(global, uint, at + 12 * i + 8) = words.z;
        }
    }
    UNROLLED_FOR (i, LANES % 4 * 3)
        at[i] = LANE(uchar, units, i + i / 3);
}

INLINE void read_units(const global uchar *at, const int size, const int count, const int alignment,
                       vuint *units)
{
    UNROLLED_FOR (i, count) {
        const global uchar *run = at + i * size * LANES;
        units[i] = size == 1   ? CONVERT(uint, AT_ANY_ADDRESS(global, VECTOR(uchar), run))
                   : size == 2 ? CONVERT(uint, AT_ANY_ADDRESS(global, VECTOR(ushort), run))
                   : size == 3 ? read_triples(run)
                               : AT_ANY_ADDRESS(global, vuint, run);
    }
}

INLINE void write_units(global uchar *at, const int size, const int count, const int alignment,
                        const vuint *units)
{
    UNROLLED_FOR (i, count) {
        global uchar *run = at + i * size * LANES;
        if (size == 1)
            AT_ANY_ADDRESS(global, VECTOR(uchar), run) = CONVERT(uchar, units[i]);
        else if (size == 2)
            AT_ANY_ADDRESS(global, VECTOR(ushort), run) = CONVERT(ushort, units[i]);
        else if (size == 3)
            write_triples(run, units[i]);
        else
            AT_ANY_ADDRESS(global, vuint, run) = units[i];
    }
}

INLINE void write_first_units(global uchar *at, const int size, const int count, const vuint *units,
                              int wanted)
{
    vuint indexable[MOST_VECTORS];
    UNROLLED_FOR (i, count)
        indexable[i] = units[i];
#pragma unroll 1
    for (int i = 0; i < wanted; i++)
        UNROLLED_FOR (byte, size)
            at[i * size + byte] = LANE(uint, indexable, i) >> 8 * byte;
}

INLINE void write_first_bytes(global uchar *at, const int step, const int count, const uint *words, int bytes)
{
    for (int i = 0; i < bytes; i++)
        at[i] = ((const uchar *)words)[i];
}

/* mul_hi(), as the one instruction that the compiler does not always find. */
INLINE ushort16 high_product(ushort16 a, ushort16 b)
{
#ifdef __AVX2__
    return as_ushort16(__builtin_ia32_pmulhuw256(as_short16(a), as_short16(b)));
#else
    return mul_hi(a, b);
#endif
}

/* Keeps the compiler from mixing the shuffles before and after into slower ones. */
INLINE float8 settled(float8 value)
{
#ifdef __AVX2__
    __asm__("" : "+x"(value));
#endif
    return value;
}

/* The first and the second word of each lane's pair. */
INLINE void part_pairs(const float2 *pairs, vuint *words)
{
    UNROLLED_FOR (i, LANES / 8) {
        const float2 *own = pairs + 8 * i;
        const float8 a = settled((float8)(own[0], own[1], own[4], own[5])),
                     b = settled((float8)(own[2], own[3], own[6], own[7]));
        LANE(float8, words[0], i) = (float8)(a.s02, b.s02, a.s46, b.s46);
        LANE(float8, words[1], i) = (float8)(a.s13, b.s13, a.s57, b.s57);
    }
    UNROLLED_FOR (i, LANES % 8 * 2)
        LANE(float, words[i % 2], i / 2) = LANE(float, *pairs, i);
}

/* Gather instructions are several times slower than plain loads on many CPUs, and `volatile` keeps the
 * compiler from choosing them. Words that come in pairs take one load, as floats so that it is a vector's. */
#define DEFINE_GATHER(name, space)                                                                \
    INLINE void name(const space uchar *base, vint offsets, const int bytes, const int alignment, \
                     vuint *words)                                                                \
    {                                                                                             \
        const int count = (bytes + 3) / 4;                                                        \
        volatile vint spilled = offsets;                                                          \
        float2 pairs[MOST_GATHERED_WORDS / 2][LANES];                                             \
        FOR_EACH_LANE (lane) {                                                                    \
            const space uchar *at = base + ((volatile int *)&spilled)[lane];                      \
            UNROLLED_FOR (i, count / 2)                                                           \
                pairs[i][lane] = AT_ANY_ADDRESS(volatile space, float2, at + 8 * i);              \
            if (count % 2)                                                                        \
                LANE(uint, words[count - 1], lane) =                                              \
                    AT_ANY_ADDRESS(volatile space, uint, at + 4 * (count - 1));                   \
        }                                                                                         \
        UNROLLED_FOR (i, count / 2)                                                               \
            part_pairs(pairs[i], words + 2 * i);                                                  \
    }

DEFINE_GATHER(gather_words, global)
