#include "compose/boxes-args.h"
#include "core/shapes.h"
#include "ops/compose/canvas.h"
#include <math.h>
#include <string.h>

extern const ClimgSource climg_boxes_cl;

G_STATIC_ASSERT(sizeof(BoxTable) <= CLIMG_MAX_TABLE_BYTES);

/* How far back a box looks for one of its colour, which saves converting that again. */
#define RECENT_BOXES 16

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

/* The boxes of one launch. */
typedef struct {
    BoxTable table;
    guint32 colors[MOST_BOXES];
    int count;
} List;

static void start_list(List *list, Area picture)
{
    memset(list->table.bands, 0, sizeof list->table.bands);
    list->table.band_shift[0] = (int)g_bit_storage((picture.right - 1) / BOX_BANDS);
    list->table.band_shift[1] = (int)g_bit_storage((picture.bottom - 1) / BOX_BANDS);
    list->count = 0;
}

static BoxArg in_color(const ClimgCanvas *canvas, const List *list, guint32 argb)
{
    for (int i = list->count - 1; i >= MAX(list->count - RECENT_BOXES, 0); i--)
        if (list->colors[i] == argb)
            return list->table.boxes[i];
    BoxArg arg = {.has_white_text = is_dark(argb)};
    const Color color = climg_color_in(&canvas->frame, argb);
    for (int i = 0; i < 4; i++)
        arg.color[i] =
            lround(CLAMP(color.component[i] / climg_frame_full_scale(&canvas->frame), 0, 1) * G_MAXUINT16);
    return arg;
}

static void mark_bands(List *list, SmallArea area)
{
    const int firsts[2] = {area.left, area.top}, ends[2] = {area.right, area.bottom};
    for (int axis = 0; axis < 2; axis++) {
        const int shift = list->table.band_shift[axis];
        for (int band = firsts[axis] >> shift; band << shift < ends[axis]; band++)
            list->table.bands[axis][band][list->count / 32] |= 1U << list->count % 32;
    }
}

/* Unless it is outside the picture. */
static void add_box(List *list, const ClimgCanvas *canvas, const ClimgLabeledBox *box, int line_width)
{
    BoxArg arg = in_color(canvas, list, box->color);
    arg.outline = small_area(box->box, 0, canvas->picture);
    if (arg.outline.right == 0)
        return;
    arg.hole = small_area(box->box, line_width, canvas->picture);
    arg.plate = place_plate(arg.outline, box->label, canvas->picture);
    arg.label_x = box->label.x;
    arg.label_y = box->label.y;
    mark_bands(list, arg.outline);
    mark_bands(list, arg.plate);
    list->colors[list->count] = box->color;
    list->table.boxes[list->count++] = arg;
}

static bool launch_boxes(const ClimgCanvas *canvas, const List *list, const ClimgImage *labels,
                         GError **error)
{
    const gsize size = offsetof(BoxTable, boxes) + list->count * sizeof(BoxArg);
    const Color white = climg_color_in(&canvas->frame, 0xFFFFFFFF);
    bool ok = true;
    climg_begin_join();
    for (const ClimgCanvasPart *part = canvas->parts; ok && part < canvas->parts + canvas->part_count;
         part++) {
        const ClimgImage *plane = part->planes.views;
        ClimgLaunchLists lists = climg_canvas_lists(canvas, part);
        climg_add_args(&lists, CLIMG_ARGS(CLIMG_READS("labels", labels), CLIMG_VALUE(canvas->black),
                                          CLIMG_VALUE(white),
                                          {"table", .value = &list->table, .size = size, .is_table = true}));
        ok = climg_launch(&(ClimgLaunch){&climg_boxes_cl, "draw_boxes", climg_shape(&climg_boxes, plane),
                                         plane->width, plane->height, lists.defines, lists.args},
                          error);
    }
    return climg_end_join(ok, error);
}

static bool draw(const ClimgCanvas *canvas, gconstpointer data, GError **error)
{
    const Drawing *drawing = data;
    List list;
    for (int next = 0; next < drawing->count;) {
        start_list(&list, canvas->picture);
        while (next < drawing->count && list.count < MOST_BOXES)
            add_box(&list, canvas, &drawing->boxes[next++], drawing->line_width);
        if (list.count && !launch_boxes(canvas, &list, drawing->labels, error))
            return false;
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
