/* Between a plane of a frame and the COMPONENTS that it has in the denoiser's sheet. */
#include "common/border.h"
#include "temporal/denoise-args.h"

#if KERNEL_fill_sheet
PART fill_sheet(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(sheet), const ClimgSheetPlaneArgs args)
{
    const image in = unaligned(IMAGE(src)), out = IMAGE(sheet);
    const ClimgBorderArg mirror = {{0}, CLIMG_BORDER_REFLECT_101};
    FOR_EACH_RUN (x, y, out.width, args.height) {
        const int left = x - CLIMG_SHEET_MARGIN, top = y - CLIMG_SHEET_MARGIN;
        const pixels values = left >= 0 && left + LANES <= in.width && top >= 0 && top < in.height
                                  ? load_pixels(in, left, top)
                                  : gather_pixels(in, fold(left + lane_numbers(), in.width, mirror).index,
                                                  fold((vint)top, in.height, mirror).index);
        UNROLLED_FOR (k, COMPONENTS) {
            vfloat component = args.offsets[k];
            FOR_EACH_CHANNEL (c, in)
                component += args.weights[k][c] * values.channel[c];
            component = saturate(out, component);
            store_samples(out, x, k * args.rows + y, 1, &component);
        }
    }
}
#endif

#if KERNEL_add_correction
/* Adding the filter's change to the source keeps the bits that a sheet has no room for. */
PART add_correction(const int2 tile_index, IMAGE_ARG(src), IMAGE_ARG(sheet), IMAGE_ARG(dst),
                    const ClimgSheetPlaneArgs args)
{
    const image in = IMAGE(src), out = IMAGE(dst);
    FOR_EACH_RUN (x, y, out.width, out.height) {
        pixels values = load_pixels(in, x, y);
        UNROLLED_FOR (k, COMPONENTS) {
            const vfloat change =
                load_samples(IMAGE(sheet), x + CLIMG_SHEET_MARGIN, k * args.rows + y + CLIMG_SHEET_MARGIN);
            FOR_EACH_CHANNEL (c, in)
                values.channel[c] += args.weights[k][c] * change;
        }
        store_pixels(out, x, y, saturate_pixels(out, values));
    }
}
#endif
