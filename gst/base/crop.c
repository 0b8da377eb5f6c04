#include "base/crop.h"
#include "library/shared/buffer.h"
#include "library/shared/errors.h"

double gst_climg_cropped_side(const GstClimgCrop *crop, const GstClimgVideo *video, int axis)
{
    return (axis ? video->info.height : video->info.width) - crop->before[axis] - crop->after[axis];
}

bool gst_climg_crop_check(const GstClimgCrop *crop, const GstClimgVideo *video, GError **error)
{
    for (int axis = 0; axis < 2; axis++)
        if (gst_climg_cropped_side(crop, video, axis) < 1)
            return gst_climg_invalid(error, "%s leave less than a pixel of the input",
                                     axis ? "crop-top and crop-bottom" : "crop-left and crop-right");
    return true;
}

void gst_climg_crop_add_meta(GstClimgCrop *crop, GstBuffer *buffer, const GstClimgVideo *video)
{
    const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta(buffer);
    if (!meta || gst_climg_buffer_window(buffer, video))
        return;
    crop->before[0] += meta->x;
    crop->before[1] += meta->y;
    crop->after[0] += MAX((double)video->info.width - meta->x - meta->width, 0);
    crop->after[1] += MAX((double)video->info.height - meta->y - meta->height, 0);
}
