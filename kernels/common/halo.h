/* Reading a run of bytes with its neighbours in the row, as words. */
#include "common/memory.h"

/* `halo` bytes before the run and as many after it. Both counts are whole words. At a row's ends the halo
 * holds other bytes, which the caller replaces with the border. */
INLINE void read_words_with_halo(const global uchar *at, bool starts_row, const int bytes, const int halo,
                                 const int alignment, uint *words)
{
    read_words(starts_row ? at : at - halo, halo, alignment, words);
    read_words(at, bytes, alignment, words + halo / 4);
    read_words(at + bytes, halo, alignment, words + (halo + bytes) / 4);
}
