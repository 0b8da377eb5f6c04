#include "elements/compose/overlay-boxes.h"
#include "elements/compose/overlay-text.h"

enum {
    LABELS_WIDTH = 1024,
    FEWEST_ROWS = 8, /* of labels */
    MOST_LABELS_HEIGHT = 8192,
    LABELS_IN_A_PICTURE = 45, /* one above the other */
    LOWEST_LABEL = 14,
    HIGHEST_LABEL = 96,
    WIDEST_SHAPE = 20,
};

/* Bright, so that they show in gray too. */
static const guint32 palette[GST_CLIMG_BOX_COLORS] = {0xFF3CE05A, 0xFFFFD21E, 0xFF28C8FF, 0xFFFF6E64,
                                                      0xFFE68CFF, 0xFFFF9B28, 0xFF32F0D2, 0xFFC3F03C,
                                                      0xFFFF96C3, 0xFF96A0FF, 0xFFDCB482, 0xFFF0F0F0};

void gst_climg_boxes_clear(GstClimgBoxes *boxes)
{
    climg_image_clear(&boxes->labels);
    g_clear_pointer(&boxes->places, g_hash_table_unref);
}

/* It follows from the name, unless another type has that colour and one is free. */
static guint32 color_of(GstClimgBoxes *boxes, GQuark type)
{
    for (int i = 0; type && i < GST_CLIMG_BOX_COLORS; i++)
        if (boxes->color_owners[i] == type)
            return palette[i];
    const guint own = type ? g_str_hash(g_quark_to_string(type)) % GST_CLIMG_BOX_COLORS : 0;
    for (guint step = 0; type && step < GST_CLIMG_BOX_COLORS; step++) {
        const guint i = (own + step) % GST_CLIMG_BOX_COLORS;
        if (!boxes->color_owners[i]) {
            boxes->color_owners[i] = type;
            return palette[i];
        }
    }
    return palette[own];
}

static bool start_afresh(GstClimgBoxes *boxes, int label_height, int height, ClimgDevice *device,
                         GError **error)
{
    gst_climg_boxes_clear(boxes);
    boxes->places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    boxes->next = (ClimgRegion){.height = label_height};
    return climg_image_alloc(&boxes->labels, device, LABELS_WIDTH, height, CLIMG_DEPTH_8U, 1, error);
}

/* Leaves `place` empty, and sets `is_full`, if there is no room for a new label. */
static bool find_label(GstClimgBoxes *boxes, GQuark type, ClimgRegion *place, bool *is_full, GError **error)
{
    const ClimgRegion *known = g_hash_table_lookup(boxes->places, GUINT_TO_POINTER(type));
    *place = known ? *known : (ClimgRegion){0};
    if (known || *is_full || !type || !*g_quark_to_string(type))
        return true;

    ClimgRegion next = boxes->next;
    const int stride = MIN(WIDEST_SHAPE * next.height, LABELS_WIDTH);
    g_autofree guint8 *pixels = g_malloc0_n(stride, next.height);
    next.width = gst_climg_render_label(g_quark_to_string(type), pixels, stride, next.height);
    if (next.x + next.width > LABELS_WIDTH)
        next = (ClimgRegion){0, next.y + next.height, next.width, next.height};
    *is_full = next.y + next.height > boxes->labels.height;
    if (*is_full || !next.width)
        return true;

    ClimgImage part;
    if (!climg_image_crop(&boxes->labels, &part, next.x, next.y, next.width, next.height, error) ||
        !climg_image_write(&part, pixels, stride, error))
        return false;
    g_hash_table_insert(boxes->places, GUINT_TO_POINTER(type), g_memdup2(&next, sizeof next));
    *place = boxes->next = next;
    boxes->next.x += next.width;
    return true;
}

/* When the image of labels is full it starts again with this frame's, and grows if those alone fill it. */
static bool find_labels(GstClimgBoxes *boxes, const GArray *regions, ClimgLabeledBox *drawn,
                        ClimgDevice *device, GError **error)
{
    for (;;) {
        const bool was_empty = g_hash_table_size(boxes->places) == 0;
        bool is_full = false;
        for (guint i = 0; i < regions->len; i++)
            if (!find_label(boxes, g_array_index(regions, GstClimgRegion, i).type, &drawn[i].label, &is_full,
                            error))
                return false;
        const int height = boxes->labels.height * (was_empty ? 2 : 1);
        if (!is_full || height > MOST_LABELS_HEIGHT)
            return true;
        if (!start_afresh(boxes, boxes->next.height, height, device, error))
            return false;
    }
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not follow automatic cleanup. */
bool gst_climg_boxes_draw(GstClimgBoxes *boxes, const GArray *regions, GstClimgBoxStyle style,
                          const ClimgFrame *dst, ClimgDevice *device, GError **error)
{
    const int label_height = CLAMP(dst->planes->height / LABELS_IN_A_PICTURE, LOWEST_LABEL, HIGHEST_LABEL);
    if (label_height != boxes->next.height &&
        !start_afresh(boxes, label_height, FEWEST_ROWS * label_height, device, error))
        return false;
    g_autofree ClimgLabeledBox *drawn = g_new(ClimgLabeledBox, regions->len);
    for (guint i = 0; i < regions->len; i++) {
        const GstClimgRegion *region = &g_array_index(regions, GstClimgRegion, i);
        drawn[i] = (ClimgLabeledBox){region->box, style.color ? style.color : color_of(boxes, region->type)};
    }
    return find_labels(boxes, regions, drawn, device, error) &&
           climg_draw_boxes(dst, drawn, (int)regions->len, style.line_width, &boxes->labels, error);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

bool gst_climg_boxes_rehearse(const ClimgFrame *dst, GError **error)
{
    guint8 pixels[4 * LOWEST_LABEL * LOWEST_LABEL] = {0};
    gst_climg_render_label("a", pixels, 4 * LOWEST_LABEL, LOWEST_LABEL);
    return climg_draw_boxes(dst, &(ClimgLabeledBox){{0, 0, 1, 1}}, 1, 1, NULL, error);
}
