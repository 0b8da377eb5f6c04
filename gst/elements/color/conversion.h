/* What clcvtcolor and cltonemap share: both are climg_convert_color() with a scene to follow. */
#pragma once

#include "base/element.h"

typedef struct {
    ClimgScene *scene;
} GstClimgConversionState;

/* clang-format off */
#define GST_CLIMG_DITHER(Type, field) \
    {GST_CLIMG_FIELD(SWITCH, Type, field, "dither", "Add a fixed pattern where bits are lost, against banding"), true}
/* clang-format on */

static inline void gst_climg_conversion_clear(gpointer state)
{
    climg_scene_free(((GstClimgConversionState *)state)->scene);
}

static inline bool gst_climg_convert(const GstClimgPicture *picture, const ClimgFrame *dst,
                                     ClimgConvertColorParams params, GError **error)
{
    GstClimgConversionState *state = picture->state;
    const bool keeps_light = gst_climg_video_has_same_light(&picture->stream->in, &picture->stream->out);
    if (!keeps_light && !state->scene && !(state->scene = climg_scene_new(picture->device, error)))
        return false;
    params.tone.scene = state->scene;
    return climg_convert_color(picture->src, dst, &params, error);
}
