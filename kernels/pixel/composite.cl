/* Porter and Duff's operators, with the second image as their source and the first as their backdrop. */
#include "common/image.h"
#include "pixel/composite-args.h"

#define PREMULTIPLIED (OPERATION & 1)
#define ALPHA (OPERATION >> 1)

typedef Shares parameters;

INLINE pixels compute(const image out, const pixels *in, const parameters p)
{
    const pixels backdrop = in[0], source = in[1];
    const float level = 1 / p.full_scale;
    const vfloat backdrop_alpha = backdrop.channel[ALPHA], source_alpha = source.channel[ALPHA];
    vfloat of_source = (p.source_base * p.full_scale + p.source_slope * backdrop_alpha) * level;
    vfloat of_backdrop = (p.backdrop_base * p.full_scale + p.backdrop_slope * source_alpha) * level;
    const vfloat alpha = limit(of_source * source_alpha + of_backdrop * backdrop_alpha, 0, p.full_scale);
    if (!PREMULTIPLIED) {
        const vfloat share = alpha > 0 ? 1 / alpha : 0;
        of_source *= source_alpha * share;
        of_backdrop *= backdrop_alpha * share;
    }

    pixels result;
    FOR_EACH_CHANNEL (c, out)
        result.channel[c] = saturate(out, of_source * source.channel[c] + of_backdrop * backdrop.channel[c]);
    result.channel[ALPHA] = alpha;
    return result;
}

#include "pixel/pointwise.h"
