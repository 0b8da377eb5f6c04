/* Packed 4:2:2 mixes two grids in one plane, so it is worked on as planes. */
#pragma once

#include "frame/layout.h"

/* A Y42B frame like `packed`. Release it with g_auto(ClimgFrame). */
bool climg_planar_twin(ClimgFrame *planar, const ClimgFrame *packed, GError **error);

/* From such a twin. */
bool climg_pack(const ClimgFrame *planar, const ClimgFrame *packed, GError **error);

/* To one. The frame reader takes pairs as they are. */
bool climg_unpack_sixes(const ClimgFrame *packed, const ClimgFrame *planar, GError **error);
