#include "compose/boxes-args.h"
#include "core/shapes.h"
#include "ops/compose/canvas.h"
#include <math.h>

extern const ClimgSource climg_boxes_cl;

#define BOXES_IN_A_LAUNCH ((int)(CLIMG_MAX_TABLE_BYTES / sizeof(BoxArg)))

typedef struct {
    const ClimgLabeledBox *boxes;
    int count, line_width;
    const ClimgImage *labels;
} Drawing;

static SmallArea small_area(ClimgRegion box, int inset, Area picture)
{
    const Area area = climg_area_of(box, inset, picture);
    return (SmallArea){area.left, area.top, area.right, area.bottom};
}

/* Above the box's corner if there is room, and otherwise below it. */
static SmallArea place_plate(SmallArea outline, ClimgRegion label, Area picture)
{
    label.x = MAX(MIN(outline.left, picture.right - label.width), 0);
    label.y = outline.top >= label.height ? outline.top - label.height : outline.top;
    return small_area(label, 0, picture);
}

static bool is_dark(guint32 argb)
{
    return 0.299 * (argb >> 16 & 255) + 0.587 * (argb >> 8 & 255) + 0.114 * (argb & 255) < 128;
}

static BoxArg describe(const ClimgCanvas *canvas, const ClimgLabeledBox *box, int line_width)
{
    BoxArg arg = {small_area(box->box, 0, canvas->picture), small_area(box->box, line_width, canvas->picture),
                  .label_x = box->label.x, .label_y = box->label.y, .has_white_text = is_dark(box->color)};
    arg.plate = place_plate(arg.outline, box->label, canvas->picture);
    const Color color = climg_color_in(&canvas->frame, box->color);
    for (int i = 0; i < 4; i++)
        arg.color[i] =
            lround(CLAMP(color.component[i] / climg_frame_full_scale(&canvas->frame), 0, 1) * G_MAXUINT16);
    return arg;
}

static bool launch_boxes(const ClimgCanvas *canvas, const BoxArg *boxes, gint32 count,
                         const ClimgImage *labels, GError **error)
{
    const Color white = climg_color_in(&canvas->frame, 0xFFFFFFFF);
    bool ok = true;
    climg_begin_join();
    for (const ClimgCanvasPart *part = canvas->parts; ok && part < canvas->parts + canvas->part_count;
         part++) {
        const ClimgImage *plane = part->planes.views;
        ClimgLaunchLists lists = climg_canvas_lists(canvas, part);
        climg_add_args(
            &lists, CLIMG_ARGS(CLIMG_READS("labels", labels), CLIMG_VALUE(canvas->black), CLIMG_VALUE(white),
                               CLIMG_VALUE(count),
                               {"boxes", .value = boxes, .size = count * sizeof *boxes, .is_table = true}));
        ok = climg_launch(&(ClimgLaunch){&climg_boxes_cl, "draw_boxes", climg_shape(&climg_boxes, plane),
                                         plane->width, plane->height, lists.defines, lists.args},
                          error);
    }
    return climg_end_join(ok, error);
}

static bool draw(const ClimgCanvas *canvas, gconstpointer data, GError **error)
{
    const Drawing *drawing = data;
    BoxArg table[BOXES_IN_A_LAUNCH];
    int listed = 0;
    for (int i = 0; i < drawing->count; i++) {
        table[listed] = describe(canvas, &drawing->boxes[i], drawing->line_width);
        listed += table[listed].outline.right > 0;
        if (listed < BOXES_IN_A_LAUNCH && (i < drawing->count - 1 || !listed))
            continue;
        if (!launch_boxes(canvas, table, listed, drawing->labels, error))
            return false;
        listed = 0;
    }
    return true;
}

static bool check_labels(const Drawing *drawing, GError **error)
{
    if (drawing->labels && (!climg_check_image(drawing->labels, "labels", error) ||
                            !climg_check_type(drawing->labels, "labels", CLIMG_DEPTH_8U, 1, error)))
        return false;
    const int width = drawing->labels ? drawing->labels->width : 0,
              height = drawing->labels ? drawing->labels->height : 0;
    for (int i = 0; i < drawing->count; i++) {
        const ClimgRegion label = drawing->boxes[i].label;
        if (MIN(label.width, label.height) < 0 ||
            (label.width && label.height &&
             (MIN(label.x, label.y) < 0 || label.width > width - label.x || label.height > height - label.y)))
            return climg_invalid(error, "The label of box %d is not inside the image of labels", i);
    }
    return true;
}

bool climg_draw_boxes(const ClimgFrame *dst, const ClimgLabeledBox *boxes, int count, int line_width,
                      const ClimgImage *labels, GError **error)
{
    Drawing drawing = {boxes, count, line_width, labels};
    if (!climg_check_frame(dst, "destination", error) ||
        !climg_check_range(count, 0, G_MAXINT, "count", error) || (count && !climg_given(boxes, error)) ||
        !climg_check_range(line_width, 0, CLIMG_MAX_SIDE, "line_width", error) ||
        !check_labels(&drawing, error))
        return false;
    /* The kernel is the same without labels, and then never reads this. */
    g_auto(ClimgImage) unread = {0};
    if (!labels && !climg_scratch_image(&unread, dst->planes, 1, 1, CLIMG_DEPTH_8U, 1, error))
        return false;
    drawing.labels = labels ? labels : &unread;
    return climg_draw_on(dst, true, draw, &drawing, error);
}
