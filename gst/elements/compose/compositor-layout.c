/* Names, numbers and rounding are those of GStreamer's compositor, so that its pipelines give its pictures.
 */
#include "elements/compose/compositor-layout.h"
#include "base/messages.h"
#include <math.h>

enum {
    BACKGROUND_CHECKER,
    BACKGROUND_BLACK,
    BACKGROUND_WHITE,
    BACKGROUND_TRANSPARENT,
};

enum {
    OPERATOR_SOURCE,
    OPERATOR_OVER,
    OPERATOR_ADD,
};

enum {
    SIZING_NONE,
    SIZING_KEEPS_SHAPE,
};

enum {
    LAYOUT_MANUAL,
    LAYOUT_GRID,
};

static const GstClimgEnum backgrounds = {
    "GstClimgBackground",
    (const GEnumValue[]){
        {BACKGROUND_CHECKER, "Gray squares", "checker"},
        {BACKGROUND_BLACK, "Black", "black"},
        {BACKGROUND_WHITE, "White", "white"},
        {BACKGROUND_TRANSPARENT, "Transparent, or black in a format without alpha", "transparent"},
        {0}}};

static const GstClimgEnum layouts = {
    "GstClimgCompositorLayout",
    (const GEnumValue[]){{LAYOUT_MANUAL, "By each pad's position and size", "manual"},
                         {LAYOUT_GRID, "In equal cells, in the order of the pads' numbers", "grid"},
                         {0}}};

static const GstClimgEnum operators = {
    "GstClimgLayerOperator",
    (const GEnumValue[]){{OPERATOR_SOURCE, "Replace what is under it, alpha included", "source"},
                         {OPERATOR_OVER, "Blend over what is under it", "over"},
                         {OPERATOR_ADD, "Blend, and add the alphas, for a cross-fade", "add"},
                         {0}}};

static const GstClimgEnum sizings = {
    "GstClimgSizingPolicy",
    (const GEnumValue[]){{SIZING_NONE, "Stretch to width and height", "none"},
                         {SIZING_KEEPS_SHAPE, "Fit inside width and height, centred", "keep-aspect-ratio"},
                         {0}}};

#define WITHOUT_EFFECT "Has no effect. It is here so that compositor's pipelines work"

static const GstClimgProperty scene_properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_ENUM(GstClimgSceneSettings, background, "background", "What shows where no input does",
                   backgrounds, BACKGROUND_BLACK),
    GST_CLIMG_ENUM(GstClimgSceneSettings, layout, "layout", "How the inputs are placed", layouts,
                   LAYOUT_MANUAL),
    GST_CLIMG_INT(GstClimgSceneSettings, columns, "columns", "Of the grid; 0 makes it as square as can be", 0,
                  CLIMG_MAX_LAYERS, 0),
    {GST_CLIMG_FIELD(SWITCH, GstClimgSceneSettings, zero_is_unscaled, "zero-size-is-unscaled",
                     "Whether a pad's width or height of 0 means the input's own, or hides it"),
     true},
    GST_CLIMG_SWITCH(GstClimgSceneSettings, ignores_inactive_pads, "ignore-inactive-pads",
                     "When live, do not wait for pads that have never had a frame"),
    GST_CLIMG_INT(GstClimgSceneSettings, max_threads, "max-threads", WITHOUT_EFFECT, 0, G_MAXINT, 0),
    {0},
};

#define PIXELS(field, name, blurb, initial) \
    GST_CLIMG_INT(GstClimgLayerSettings, field, name, blurb, G_MININT, G_MAXINT, initial)

static const GstClimgProperty layer_properties[] = {
    PIXELS(position[0], "xpos", "Of the left edge", 0),
    PIXELS(position[1], "ypos", "Of the top edge", 0),
    PIXELS(size[0], "width", "In the output; -1 is the input's, less the crop", -1),
    PIXELS(size[1], "height", "In the output; -1 is the input's, less the crop", -1),
    GST_CLIMG_DOUBLE(GstClimgLayerSettings, alpha, "alpha", "Opacity, which multiplies the input's own", 0, 1,
                     1),
    GST_CLIMG_ENUM(GstClimgLayerSettings, blend, "operator", "How it is blended", operators, OPERATOR_OVER),
    GST_CLIMG_ENUM(GstClimgLayerSettings, sizing, "sizing-policy", "How it fills width and height", sizings,
                   SIZING_NONE),
    GST_CLIMG_CROP(GstClimgLayerSettings),
    GST_CLIMG_TEXT(GstClimgLayerSettings, converter_config, "converter-config", WITHOUT_EFFECT),
    {0},
};

const GstClimgSchema gst_climg_scene_schema = {sizeof(GstClimgSceneSettings), scene_properties};
const GstClimgSchema gst_climg_layer_schema = {sizeof(GstClimgLayerSettings), layer_properties};

ClimgComposeParams gst_climg_background(const GstClimgSceneSettings *settings)
{
    static const guint32 colors[] = {
        [BACKGROUND_BLACK] = 0xFF000000, [BACKGROUND_WHITE] = 0xFFFFFFFF, [BACKGROUND_TRANSPARENT] = 0};
    ClimgComposeParams params = CLIMG_COMPOSE_PARAMS_INIT;
    params.background =
        settings->background == BACKGROUND_CHECKER ? CLIMG_BACKGROUND_CHECKER : CLIMG_BACKGROUND_COLOR;
    params.color = colors[settings->background];
    return params;
}

static int whole(double pixels)
{
    return (int)CLAMP(pixels + 1e-6, G_MININT, G_MAXINT);
}

/* How much wider an input's pixel is than the output's. */
static double widening(const GstClimgLayout *layout, const GstClimgVideo *video)
{
    return gst_climg_pixel_aspect(video) * layout->pixel_aspect[1] / layout->pixel_aspect[0];
}

static double shape_of(const GstClimgLayout *layout, const GstClimgLayerSettings *s,
                       const GstClimgVideo *video)
{
    return gst_climg_cropped_side(&s->crop, video, 0) * widening(layout, video) /
           gst_climg_cropped_side(&s->crop, video, 1);
}

/* The box that a pad's position and size give, before the input is fitted into it. */
static ClimgRegion pad_box(const GstClimgLayout *layout, const GstClimgLayerSettings *s,
                           const GstClimgVideo *video)
{
    int size[2], across, down;
    for (int axis = 0; axis < 2; axis++) {
        const bool is_own = s->size[axis] < 0 || (s->size[axis] == 0 && layout->settings->zero_is_unscaled);
        size[axis] = is_own ? (int)lround(gst_climg_cropped_side(&s->crop, video, axis)) : s->size[axis];
    }
    if (s->sizing == SIZING_NONE && size[0] && size[1] && widening(layout, video) != 1) {
        gst_util_double_to_fraction(size[0] * widening(layout, video) / size[1], &across, &down);
        if (across > 0 && size[1] % across != 0 && size[0] % down == 0)
            size[1] = whole(size[1] / widening(layout, video));
        else
            size[0] = whole(size[0] * widening(layout, video));
    }
    return (ClimgRegion){s->position[0], s->position[1], size[0], size[1]};
}

static ClimgRegion fit_into(ClimgRegion box, double shape)
{
    const int width = MIN(whole(box.height * shape), box.width),
              height = MIN(whole(box.width / shape), box.height);
    return (ClimgRegion){(int)MIN((gint64)box.x + (box.width - width) / 2, G_MAXINT),
                         (int)MIN((gint64)box.y + (box.height - height) / 2, G_MAXINT), width, height};
}

static int cells_along(const GstClimgLayout *layout, int axis)
{
    const int columns =
        layout->settings->columns ? layout->settings->columns : (int)ceil(sqrt(layout->cell_count));
    return axis ? (layout->cell_count + columns - 1) / columns : columns;
}

static ClimgRegion in_cell(const GstClimgLayout *layout, int cell, double shape)
{
    const int columns = cells_along(layout, 0), rows = cells_along(layout, 1), *size = layout->size;
    const int left = cell % columns * size[0] / columns, right = (cell % columns + 1) * size[0] / columns;
    const int top = cell / columns * size[1] / rows, bottom = (cell / columns + 1) * size[1] / rows;
    if (left == right || top == bottom)
        return (ClimgRegion){0};
    /* Cells differ by a pixel where the size does not divide, which is no reason for a bar. */
    const bool fills = fabs(shape * size[1] / rows - (double)size[0] / columns) < 0.5;
    const ClimgRegion box = fills ? (ClimgRegion){0, 0, right - left, bottom - top}
                                  : climg_letterbox(shape, right - left, bottom - top);
    return (ClimgRegion){left + box.x, top + box.y, box.width, box.height};
}

ClimgLayer gst_climg_place_layer(const GstClimgLayout *layout, int cell, const GstClimgLayerSettings *s,
                                 const GstClimgVideo *video)
{
    static const ClimgBlend blends[] = {[OPERATOR_SOURCE] = CLIMG_BLEND_SOURCE,
                                        [OPERATOR_OVER] = CLIMG_BLEND_OVER,
                                        [OPERATOR_ADD] = CLIMG_BLEND_ADD};
    const double shape = shape_of(layout, s, video);
    const ClimgRegion box = layout->settings->layout == LAYOUT_GRID ? in_cell(layout, cell, shape)
                            : s->sizing == SIZING_KEEPS_SHAPE ? fit_into(pad_box(layout, s, video), shape)
                                                              : pad_box(layout, s, video);
    return (ClimgLayer){video->frame,
                        box,
                        s->alpha,
                        blends[s->blend],
                        s->crop.before[0],
                        s->crop.before[1],
                        gst_climg_cropped_side(&s->crop, video, 0),
                        gst_climg_cropped_side(&s->crop, video, 1)};
}

void gst_climg_make_room(GstClimgLayout *layout, const GstClimgLayerSettings *s, const GstClimgVideo *video)
{
    const ClimgRegion box = pad_box(layout, s, video);
    const double own[2] = {gst_climg_cropped_side(&s->crop, video, 0) * widening(layout, video),
                           gst_climg_cropped_side(&s->crop, video, 1)};
    const double ends[2] = {(double)MAX(box.x, 0) + box.width, (double)MAX(box.y, 0) + box.height};
    for (int axis = 0; axis < 2; axis++) {
        const double wanted = layout->settings->layout == LAYOUT_GRID
                                  ? round(own[axis]) * cells_along(layout, axis)
                              : box.width && box.height ? ends[axis]
                                                        : 0;
        layout->size[axis] = MAX(layout->size[axis], whole(wanted));
    }
}
