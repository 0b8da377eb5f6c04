#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    int disparities;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, disparities, "disparities", "The sample value that is drawn in red; 0 is blue", 1,
                  G_MAXUINT16, 64),
    {0},
};

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    /* OpenCV's matchers write signed samples, with a negative one for no match, and video has no such format.
     */
    ClimgImage map = picture->src->planes[0];
    if (map.depth == CLIMG_DEPTH_16U && s->disparities <= G_MAXINT16)
        map.depth = CLIMG_DEPTH_16S;
    return climg_disparity_to_color(&map, picture->dst->planes, s->disparities, error);
}

GST_CLIMG_FILTER(disparity) = {
    .name = "cldisparitycolor",
    .type_name = "GstClDisparityColor",
    .title = "OpenCL disparity colouring",
    .classification = "Filter/Converter/Video",
    .description = "Draws a disparity map in colours from blue (far) to red (near)",
    .formats = "GRAY8, GRAY16_LE",
    .output_formats = "RGBA",
    .schema = {sizeof(Settings), properties},
    .process = process,
};
