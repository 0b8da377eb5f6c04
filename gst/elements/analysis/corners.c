#include "base/element.h"

#define GREEN 0xFF00FF00
#define WHITE 0xFFFFFFFF

typedef struct {
    GstClimgSettings shared;
    ClimgCornerResponseParams response;
    ClimgPickCornersParams picking;
    bool draw;
} Settings;

static const GstClimgEnum methods = {
    "GstClimgCornerMethod", (const GEnumValue[]){{CLIMG_CORNER_HARRIS, "Harris's response", "harris"},
                                                 {CLIMG_CORNER_MIN_EIGENVALUE,
                                                  "The lesser eigenvalue (Shi and Tomasi)", "min-eigenvalue"},
                                                 {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(Settings, response.method, "method", "How a corner is scored", methods,
                   CLIMG_CORNER_HARRIS),
    GST_CLIMG_INT(Settings, response.block_size, "block-size",
                  "The side of the block whose gradients are scored", 1, CLIMG_MAX_CORNER_BLOCK, 3),
    GST_CLIMG_INT(Settings, response.aperture_size, "aperture-size",
                  "The size of the Sobel operator: 1, 3, 5 or 7 (-1: Scharr's)", -1, 7, 3),
    GST_CLIMG_DOUBLE(Settings, response.k, "k", "The weight of the squared trace in Harris's response", 0, 1,
                     0.04),
    GST_CLIMG_DOUBLE(Settings, picking.quality, "quality",
                     "A corner is above this part of the greatest response", 0, 1, 0.01),
    GST_CLIMG_DOUBLE(Settings, picking.min_distance, "min-distance",
                     "The least distance between corners, in pixels", 0, G_MAXFLOAT, 1),
    GST_CLIMG_INT(Settings, picking.max_corners, "max-corners", "The most corners in a frame (0: no limit)",
                  0, G_MAXINT, 1000),
    GST_CLIMG_SWITCH(Settings, draw, "draw", "Mark each corner with a cross"),
    {0},
};

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return !((const Settings *)settings)->draw;
}

static bool draw(const GstClimgPicture *picture, const ClimgCorner *corners, int count, GError **error)
{
    const guint32 color = picture->src->layout == CLIMG_LAYOUT_GRAY ? WHITE : GREEN;
    return climg_copy_frame(picture->src, picture->dst, error) &&
           climg_draw_corners(picture->dst, corners, count, color, error);
}

static void post(const GstClimgPicture *picture, const ClimgCorner *corners, int count)
{
    GValue x = G_VALUE_INIT, y = G_VALUE_INIT, response = G_VALUE_INIT;
    gst_value_array_init(&x, count);
    gst_value_array_init(&y, count);
    gst_value_array_init(&response, count);
    for (int i = 0; i < count; i++) {
        gst_climg_append_double(&x, corners[i].x);
        gst_climg_append_double(&y, corners[i].y);
        gst_climg_append_double(&response, corners[i].response);
    }

    GstStructure *report =
        gst_structure_new("clcorners", "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS(picture->input), NULL);
    gst_structure_take_value(report, "x", &x);
    gst_structure_take_value(report, "y", &y);
    gst_structure_take_value(report, "response", &response);
    gst_element_post_message(picture->element, gst_message_new_element(GST_OBJECT(picture->element), report));
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    const ClimgImage *like = picture->src->planes;
    /* A plan ends where the host reads the corners, so the drawing comes first for its kernels to be built.
     */
    if (!picture->input && picture->dst && !draw(picture, &(ClimgCorner){0}, 1, error))
        return false;
    g_auto(ClimgImage) response = {0};
    g_autofree ClimgCorner *corners = NULL;
    int count;
    if (!climg_image_alloc(&response, picture->device, like->width, like->height, CLIMG_DEPTH_32F, 1,
                           error) ||
        !climg_frame_corner_response(picture->src, &response, &s->response, error) ||
        !climg_pick_corners(&response, &corners, &count, &s->picking, error) ||
        (picture->dst && !draw(picture, corners, count, error)))
        return false;
    if (picture->input)
        post(picture, corners, count);
    return true;
}

GST_CLIMG_FILTER(corners) = {
    .name = "clcorners",
    .type_name = "GstClCorners",
    .title = "OpenCL corner detector",
    .classification = "Filter/Analyzer/Video",
    .description = "Posts the strongest corners of each frame, and can mark them",
    .refuses_fields = true,
    .by_frame = true,
    .schema = {sizeof(Settings), properties,
               .defaults = &(const Settings){.response = CLIMG_CORNER_RESPONSE_PARAMS_INIT,
                                             .picking = CLIMG_PICK_CORNERS_PARAMS_INIT}},
    .is_identity = is_identity,
    .process = process,
};
