/* Visits a stencil whose strips have weights. The includer defines the types `weight`, `vterm` and `vsum`,
 * load_terms(in, x, y), and add_terms(sum, weight, terms). */
#include "filter/stencil.h"

INLINE void add_strip(const image in, int x, int y, int length, STENCIL_SPACE weight *weights,
                      vsum sums[ROWS])
{
    if (length < RAMP) {
#pragma unroll 1
        for (int j = 0; j < length; j++)
            UNROLLED_FOR (r, ROWS)
                add_terms(&sums[r], weights[j], load_terms(in, x, y + j + r));
        return;
    }
    UNROLLED_FOR (j, RAMP) {
        const vterm terms = load_terms(in, x, y + j);
        UNROLLED_FOR (r, ROWS)
            if (r <= j)
                add_terms(&sums[r], weights[j - r], terms);
    }
    for (int j = RAMP; j < length; j++) {
        const vterm terms = load_terms(in, x, y + j);
        UNROLLED_FOR (r, ROWS)
            add_terms(&sums[r], weights[j - r], terms);
    }
    UNROLLED_FOR (j, RAMP) {
        const vterm terms = load_terms(in, x, y + length + j);
        UNROLLED_FOR (r, ROWS)
            if (r > j)
                add_terms(&sums[r], weights[length + j - r], terms);
    }
}

/* `step` is the distance between neighbouring pixels, in the units of `x`. */
INLINE void add_stencil(const image in, int x, int y, const int step, STENCIL_SPACE uchar *strips, int count,
                        vsum sums[ROWS])
{
    STENCIL_SPACE ClimgStrip *part = (STENCIL_SPACE ClimgStrip *)strips;
    for (int i = 0; i < count; i++) {
        STENCIL_SPACE weight *weights = (STENCIL_SPACE weight *)(part + 1);
        add_strip(in, x + part->x * step, y + part->y, part->length, weights, sums);
        part = (STENCIL_SPACE ClimgStrip *)(weights + part->length);
    }
}
