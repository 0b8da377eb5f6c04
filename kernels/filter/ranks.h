/* Runs of RANKS samples that are only compared and chosen between, and so need not be widened. Each form has:
 *
 *   lesser, greater      of two runs
 *   excess               of a run over one that is no greater, unless the samples are signed integers
 *   same_ranks(value)    a run of one value
 *   window_ranks()       as window_values() of tile.h
 *   load_ranks(im, x, y) as load_samples()
 *   shared_ranks(row, x) from any sample of a row in shared memory
 *   share_ranks(row, x)  to a multiple of RANKS in one
 *   write_ranks()        as store_block() */
#include "common/args.h" /* here, since a header is expanded only at its first mention, even under an #if */
#include "filter/block.h"
#include "filter/stored.h"
#ifdef REACH
#include "filter/tile.h"
#endif

#if NATIVE_CPU
#include "filter/ranks-narrow.h"
#elif GPU && !IS_FLOAT && !RANKS_ARE_COUNTED
#include "filter/ranks-paired.h"
#else
#include "filter/ranks-plain.h"
#endif

INLINE void store_ranks(const image im, int x, int y, vrank values[ROWS])
{
#if SAMPLE_BYTES == 2
    UNROLLED_FOR (r, low_bits(im) ? ROWS : 0)
        values[r] &= same_ranks(0xffff << low_bits(im));
#endif
    write_ranks(im, x, y, values);
}
