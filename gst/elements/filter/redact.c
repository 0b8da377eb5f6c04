#include "elements/elements.h"
#include "io/numbers.h"
#include "regions.h"

typedef struct {
    GstClimgSettings shared;
    char *roi_type, *rectangles;
    int method;
    double strength, margin;
    guint fill_color;

    GArray *numbers; /* of `rectangles` */
} Settings;

static const GstClimgEnum methods = {"GstClimgRedactMethod",
                                     (const GEnumValue[]){{CLIMG_REDACT_BLUR, "Blur", "blur"},
                                                          {CLIMG_REDACT_PIXELATE, "Blocks", "pixelate"},
                                                          {CLIMG_REDACT_FILL, "fill-color", "fill"},
                                                          {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(Settings, roi_type, "roi-type", "Hide only the region metas of this type (empty: all)"),
    GST_CLIMG_TEXT(Settings, rectangles, "rectangles", "Further regions to hide: x y w h for each"),
    GST_CLIMG_ENUM(Settings, method, "method", "How to hide a region", methods, CLIMG_REDACT_BLUR),
    GST_CLIMG_DOUBLE(Settings, strength, "strength",
                     "The size of the detail that is lost, as a part of the region's longer side",
                     CLIMG_MIN_REDACT_STRENGTH, 1, 0.3),
    GST_CLIMG_DOUBLE(Settings, margin, "margin",
                     "Pixels added on every side of a region; below 1, a part of its width and height", 0,
                     CLIMG_MAX_SIDE, 0),
    {GST_CLIMG_FIELD(COLOR, Settings, fill_color, "fill-color", "The colour of a fill, as 0xAARRGGBB"),
     0xFF000000},
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    if (!(s->numbers = climg_parse_numbers(s->rectangles, "rectangles", error)))
        return false;
    if (s->numbers->len % 4)
        return climg_invalid(error, "rectangles needs 4 numbers for each (x y w h), not %u", s->numbers->len);
    for (guint i = 0; i < s->numbers->len; i++)
        if (i % 4 >= 2 && g_array_index(s->numbers, double, i) < 0)
            return climg_invalid(error, "Number %u of rectangles has a negative width or height", i / 4 + 1);
    return true;
}

static void unload(gpointer settings)
{
    g_clear_pointer(&((Settings *)settings)->numbers, g_array_unref);
}

/* Adds every pixel that the rectangle x y w h and its margin touch. */
static void add_region(GArray *regions, const double rectangle[4], double margin,
                       const GstClimgPicture *picture)
{
    const double far = 1 << 29;
    int first[2], end[2];
    for (int axis = 0; axis < 2; axis++) {
        const double side = rectangle[2 + axis], extra = margin < 1 ? margin * side : margin;
        first[axis] = (int)floor(CLAMP(rectangle[axis] - extra, -far, far));
        end[axis] = (int)ceil(CLAMP(rectangle[axis] + side + extra, -far, far));
    }
    first[1] = (int)ceil((double)(first[1] - picture->first_row) / picture->row_step);
    end[1] = (int)ceil((double)(end[1] - picture->first_row) / picture->row_step);
    const ClimgRegion region = {first[0], first[1], end[0] - first[0], end[1] - first[1]};
    g_array_append_val(regions, region);
}

static bool process(gpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(ClimgRegion));
    for (guint i = 0; i < s->numbers->len; i += 4)
        add_region(regions, &g_array_index(s->numbers, double, i), s->margin, picture);

    g_autoptr(GArray) found = picture->input ? gst_climg_regions_read(picture->input, error) : NULL;
    if (picture->input && !found)
        return false;
    for (guint i = 0; found && i < found->len; i++) {
        const GstClimgRegion *r = &g_array_index(found, GstClimgRegion, i);
        if (!s->roi_type || g_strcmp0(g_quark_to_string(r->type), s->roi_type) == 0)
            add_region(regions, (double[]){r->box.x, r->box.y, r->box.width, r->box.height}, s->margin,
                       picture);
    }
    /* The frame that builds the kernels must use them all. */
    if (!picture->input)
        add_region(regions, (double[]){0, 0, 1, 1}, 0, picture);

    ClimgRedactParams params = CLIMG_REDACT_PARAMS_INIT;
    params.method = s->method;
    /* A field halves a region's height, which must not leave finer detail across. */
    params.strength = MIN(s->strength * picture->row_step, 1);
    params.fill_color = s->fill_color;
    return climg_redact(picture->src, picture->dst, (gpointer)regions->data, (int)regions->len, &params,
                        error);
}

const GstClimgElement gst_climg_redact = {
    .name = "clredact",
    .type_name = "GstClRedact",
    .title = "OpenCL redaction",
    .classification = "Filter/Effect/Video",
    .description = "Hides regions of interest, such as faces and number plates",
    .formats = GST_CLIMG_PLANE_FORMATS,
    .never_reverts = true,
    .schema = {sizeof(Settings), properties, unload},
    .load = load,
    .process = process,
};
