#include "frame/packing.h"
#include "core/shapes.h"

extern const ClimgSource climg_pack_pairs_cl, climg_v210_cl;

bool climg_planar_twin(ClimgFrame *planar, const ClimgFrame *packed, GError **error)
{
    const ClimgImage *like = packed->planes;
    return climg_scratch_frame(planar, packed, CLIMG_LAYOUT_Y42B, like->width, like->height, like->depth,
                               error);
}

static bool move_sixes(const ClimgFrame *packed, const ClimgFrame *planar, bool packs, GError **error)
{
    const ClimgImage blocks = climg_stored_plane(packed, 0), *planes = planar->planes;
    const ClimgAccess of_blocks = packs ? CLIMG_ACCESS_WRITE : CLIMG_ACCESS_READ,
                      of_planes = packs ? CLIMG_ACCESS_READ : CLIMG_ACCESS_WRITE;
    return climg_launch(
        &(ClimgLaunch){&climg_v210_cl, "v210", climg_shape(&climg_scalar, &blocks), blocks.width,
                       blocks.height, CLIMG_DEFINES({"PACKS", packs}),
                       CLIMG_ARGS({"blocks", &blocks, of_blocks}, {"luma", &planes[0], of_planes},
                                  {"blue", &planes[1], of_planes}, {"red", &planes[2], of_planes})},
        error);
}

bool climg_unpack_sixes(const ClimgFrame *packed, const ClimgFrame *planar, GError **error)
{
    return move_sixes(packed, planar, false, error);
}

bool climg_pack(const ClimgFrame *planar, const ClimgFrame *packed, GError **error)
{
    if (packed->layout == CLIMG_LAYOUT_V210)
        return move_sixes(packed, planar, true, error);
    const ClimgImage pairs = climg_stored_plane(packed, 0);
    ClimgImage luma = planar->planes[0];
    luma.width = pairs.width;
    luma.channels = 2;
    return climg_launch(
        &(ClimgLaunch){&climg_pack_pairs_cl, "pack_pairs", climg_streaming_shape(&pairs), pairs.width,
                       pairs.height, CLIMG_DEFINES({"LUMA_FIRST", packed->layout == CLIMG_LAYOUT_YUY2}),
                       CLIMG_ARGS(CLIMG_READS("luma", &luma), CLIMG_READS("blue", &planar->planes[1]),
                                  CLIMG_READS("red", &planar->planes[2]), CLIMG_WRITES("dst", &pairs),
                                  CLIMG_VALUE(planar->planes[0].width))},
        error);
}
