/* Fills the rows that a field lacks. Each is a blend of two estimates:
 *
 *   still   the same row in the fields before and after, which is exact where nothing moves
 *   moving  the field's own rows, with the fine vertical detail of those fields as far as they can be trusted
 *
 * The trust is detail / (detail + motion), since motion spoils the first estimate and vertical detail the
 * second. The weights are a least-squares fit to progressive clips that were interlaced for the purpose.
 *
 * `current` holds the field, and one of the two that adjoin it in time. `near` holds the other. */
#include "common/image.h"

/* Gives full trust where there is neither detail nor motion. */
#define TINY 1e-6f

/* Row `y`, or past the edge the nearest row of the same field. */
INLINE vfloat field_row(const image im, int x, int y)
{
    const int parity = y & 1, last = im.height - 1 - ((im.height - 1 ^ parity) & 1);
    return load_samples(im, x, y < 0 ? parity : y > last ? last : y);
}

INLINE vfloat rows_around(const image im, int x, int y, const int distance)
{
    return field_row(im, x, y - distance) + field_row(im, x, y + distance);
}

INLINE vfloat change_around(const image other, int x, int y, vfloat above, vfloat below)
{
    return absolute(above - field_row(other, x, y - 1)) + absolute(below - field_row(other, x, y + 1));
}

INLINE vfloat adapt(const image current, const image near, const image far, int x, int y)
{
    const vfloat above = field_row(current, x, y - 1), below = field_row(current, x, y + 1);
    const vfloat own = load_samples(current, x, y), other = load_samples(near, x, y);
    const vfloat motion = 1.26f * absolute(own - other) + 0.5f * (change_around(near, x, y, above, below) +
                                                                  change_around(far, x, y, above, below));

    const vfloat still = 0.5f * (own + other);
    const vfloat fine = still - 0.25f * (rows_around(current, x, y, 2) + rows_around(near, x, y, 2));
    const vfloat coarse = still - 0.25f * (rows_around(current, x, y, 4) + rows_around(near, x, y, 4));
    const vfloat curve = above + below - rows_around(current, x, y, 3);
    const vfloat detail = 0.215f * absolute(above - below) + absolute(fine) + 0.17f * absolute(curve) + TINY;
    const vfloat trust = detail * reciprocal_of(detail + motion);

    const vfloat moving =
        0.5f * (above + below) + 0.0945f * curve + trust * (0.943f * fine - 0.378f * coarse);
    return moving + trust * trust * (3 - 2 * trust) * (still - moving);
}

/* The grid has a row for each pair of rows. */
PART deinterlace(const int2 tile_index, IMAGE_ARG(current), IMAGE_ARG(near), IMAGE_ARG(far), IMAGE_ARG(dst),
                 const int field)
{
    const image in = as_samples(IMAGE(current)), out = as_samples(IMAGE(dst));
    FOR_EACH_RUN (x, pair, out.width, (out.height + 1) / 2) {
        const int kept = 2 * pair + field, missing = kept ^ 1;
        if (kept < out.height)
            store_encoded(out, x, kept, load_encoded(in, x, kept));
        if (missing >= out.height)
            continue;
        const vfloat filled =
            out.height == 1 ? load_samples(in, x, 0)
            : ADAPTIVE ? saturate(out, adapt(in, as_samples(IMAGE(near)), as_samples(IMAGE(far)), x, missing))
                       : tip_ties_up(out, 0.5f * rows_around(in, x, missing, 1));
        store_samples(out, x, missing, 1, &filled);
    }
}
