/* Moving runs of 1- to 4-byte units between memory and lanes, with the widest accesses that the device has.
 * `alignment` is what the address is known to be a multiple of. Reads may pass the end of what was asked for,
 * into the slack that ends every buffer; writes never do.
 *
 *   read_units         `count` vectors of consecutive units, zero-extended
 *   write_units        the reverse; a unit must have no bits beyond its size
 *   write_first_units  the same for only the first few, slowly
 *   write_first_bytes  the first few bytes of `count` words, slowly
 *   gather_words       for each lane, the words that hold `bytes` bytes from its own offset */
#include "common/lanes.h"

#define MOST_VECTORS 4
#define MOST_GATHERED_WORDS 32

INLINE int common_alignment(const int a, const int b)
{
    return (a | b) & -(a | b);
}

INLINE uint low_bytes(const int count)
{
    return 0xffffffffu >> (32 - 8 * count);
}

/* Starts bringing a line into a CPU's cache. Any address will do. */
INLINE void fetch_early(const global uchar *at)
{
#if !GPU && (defined(__x86_64__) || defined(__aarch64__))
    __builtin_prefetch((const void *)(size_t)at);
#endif
}

/* For a loop that streams through `bytes`, up to 256, at each step. A CPU's own prefetcher stops at pages. */
INLINE void stream_ahead(const global uchar *at, const int bytes)
{
    UNROLLED_FOR (line, 4)
        if (64 * line < bytes)
            fetch_early(at + 4096 + 64 * line);
}

#if GPU
#include "common/memory-gpu.h"
#else
#include "common/memory-cpu.h"
#endif

/* As write_units(), but of the first `wanted` units only. */
INLINE void write_some_units(global uchar *at, const int size, const int count, const int alignment,
                             const vuint *units, int wanted)
{
    if (wanted >= count * LANES)
        write_units(at, size, count, alignment, units);
    else
        write_first_units(at, size, count, units, wanted);
}
