#include "core/shapes.h"
#include "frame/kernel.h"
#include "ops/pixel/look-up.h"
#include "ops/pixel/pointwise.h"
#include "pixel/color-lut-args.h"
#include <climg/lut.h>
#include <math.h>

extern const ClimgSource climg_color_lut_cl;

enum {
    COMPACT_SPAN = 2, /* entries that span no more are then within a quarter of an 8-bit level */
};

typedef struct {
    ClimgColorTable shape; /* with no entries */
    ClimgImage entries;    /* may be wider than an image can be */
    double step, origin;   /* an entry e stands for origin + e * step */
} Stage;

struct ClimgColorLut {
    Stage curves;       /* a row for each of R, G and B */
    Stage cube;         /* one row of R, G, B and padding */
    Stage compact_cube; /* for 8U frames: a word an entry, so that a usual cube fits in the cache */
    ClimgImage levels;  /* for 8U frames, if there is no cube: the result for each input */
    bool keeps_gray;
};

static gsize entry_count(const ClimgColorTable *table, int dimensions)
{
    return dimensions == 1 ? (gsize)table->points : (gsize)table->points * table->points * table->points;
}

static bool check_table(const ClimgColorTable *table, int dimensions, GError **error)
{
    const char *name = dimensions == 1 ? "The size of the curves" : "The size of the cube";
    if (!climg_check_range(table->points, 2, dimensions == 1 ? CLIMG_MAX_CURVE_SIZE : CLIMG_MAX_CUBE_SIZE,
                           name, error))
        return false;
    if (!table->entries)
        return climg_invalid(error, "A table has no entries");
    for (int c = 0; c < 3; c++)
        if (!(table->domain_max[c] > table->domain_min[c]) ||
            !isfinite(table->domain_max[c] - table->domain_min[c]))
            return climg_invalid(error, "A table's domain must be finite, and end above its start");
    for (gsize i = 0; i < 3 * entry_count(table, dimensions); i++)
        if (!isfinite(table->entries[i]))
            return climg_invalid(error, "A table holds a number that is not finite");
    return true;
}

/* Gives the stage the memory that `layout` needs, and maps it. */
static void *map_new_stage(Stage *stage, ClimgDevice *device, const ClimgColorTable *table, ClimgImage layout,
                           GError **error)
{
    layout.stride = climg_round_up(climg_row_bytes(&layout), 16);
    layout.buffer = climg_buffer_new(device, (gsize)layout.stride * layout.height, error);
    *stage = (Stage){*table, layout, .step = 1};
    stage->shape.entries = NULL;
    return layout.buffer ? climg_buffer_map(layout.buffer, CLIMG_ACCESS_WRITE, error) : NULL;
}

static bool store_curves(Stage *stage, ClimgDevice *device, const ClimgColorTable *curves, GError **error)
{
    const ClimgImage layout = {.width = curves->points, .height = 3, .depth = CLIMG_DEPTH_32F, .channels = 1};
    float *rows = map_new_stage(stage, device, curves, layout, error);
    if (!rows)
        return false;
    for (int i = 0; i < 3 * curves->points; i++)
        rows[i % 3 * stage->entries.stride / sizeof(float) + i / 3] = curves->entries[i];
    climg_buffer_unmap(stage->entries.buffer);
    return true;
}

static bool store_cube(ClimgColorLut *lut, ClimgDevice *device, const ClimgColorTable *cube, GError **error)
{
    const gsize count = entry_count(cube, 3);
    ClimgImage layout = {.width = (int)count, .height = 1, .depth = CLIMG_DEPTH_32F, .channels = 4};
    float *exact = map_new_stage(&lut->cube, device, cube, layout, error), lowest = 0, highest = 1;
    if (!exact)
        return false;
    for (gsize i = 0; i < 3 * count; i++) {
        exact[i + i / 3] = cube->entries[i];
        lowest = fminf(lowest, cube->entries[i]);
        highest = fmaxf(highest, cube->entries[i]);
    }
    climg_buffer_unmap(lut->cube.entries.buffer);
    if (highest - lowest > COMPACT_SPAN)
        return true;

    Stage *stage = &lut->compact_cube;
    layout.depth = CLIMG_DEPTH_32S;
    layout.channels = 1;
    guint32 *words = map_new_stage(stage, device, cube, layout, error);
    if (!words)
        return false;
    stage->origin = lowest;
    stage->step = ((double)highest - lowest) / ((1 << COMPACT_BITS) - 1);
    for (gsize i = 0; i < count; i++) {
        words[i] = 0;
        for (int c = 0; c < 3; c++)
            words[i] |= lrint((cube->entries[3 * i + c] - stage->origin) / stage->step) << COMPACT_BITS * c;
    }
    climg_buffer_unmap(stage->entries.buffer);
    return true;
}

static double follow_curve(const ClimgColorTable *curves, int c, double input)
{
    const double along = (input - curves->domain_min[c]) / (curves->domain_max[c] - curves->domain_min[c]);
    const double position = CLAMP(along, 0, 1) * (curves->points - 1);
    const int before = MIN((int)position, curves->points - 2);
    const double from = curves->entries[3 * before + c], to = curves->entries[3 * (before + 1) + c];
    return from + (position - before) * (to - from);
}

static bool store_levels(ClimgImage *levels, ClimgDevice *device, const ClimgColorTable *curves,
                         GError **error)
{
    guint8 results[256][3];
    for (int level = 0; level < 256; level++)
        for (int c = 0; c < 3; c++)
            results[level][c] = (guint8)lrint(255 * fmin(fmax(follow_curve(curves, c, level / 255.0), 0), 1));
    return climg_image_alloc(levels, device, 256, 1, CLIMG_DEPTH_8U, 3, error) &&
           climg_image_write(levels, results, sizeof results, error);
}

static bool are_equal_curves(const ClimgColorTable *curves)
{
    for (int i = 0; i < 3 * curves->points; i++)
        if (curves->entries[i] != curves->entries[i - i % 3] ||
            curves->domain_min[i % 3] != curves->domain_min[0] ||
            curves->domain_max[i % 3] != curves->domain_max[0])
            return false;
    return true;
}

ClimgColorLut *climg_color_lut_new(ClimgDevice *device, const ClimgColorTable *curves,
                                   const ClimgColorTable *cube, GError **error)
{
    if (!climg_given(device, error))
        return NULL;
    if (!curves && !cube) {
        g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_INVALID, "A colour LUT needs curves or a cube");
        return NULL;
    }
    g_autoptr(ClimgColorLut) lut = g_atomic_rc_box_new0(ClimgColorLut);
    if ((curves && (!check_table(curves, 1, error) || !store_curves(&lut->curves, device, curves, error))) ||
        (cube && (!check_table(cube, 3, error) || !store_cube(lut, device, cube, error))) ||
        (!cube && !store_levels(&lut->levels, device, curves, error)))
        return NULL;
    lut->keeps_gray = !cube && are_equal_curves(curves);
    return g_steal_pointer(&lut);
}

ClimgColorLut *climg_color_lut_ref(ClimgColorLut *lut)
{
    g_return_val_if_fail(lut, NULL);
    return g_atomic_rc_box_acquire(lut);
}

static void clear(gpointer data)
{
    ClimgColorLut *lut = data;
    climg_image_clear(&lut->curves.entries);
    climg_image_clear(&lut->cube.entries);
    climg_image_clear(&lut->compact_cube.entries);
    climg_image_clear(&lut->levels);
}

void climg_color_lut_unref(ClimgColorLut *lut)
{
    if (!lut)
        return;
    g_atomic_rc_box_release_full(lut, clear);
}

static LutAxes axes_of(const Stage *stage)
{
    const ClimgColorTable *shape = &stage->shape;
    LutAxes axes = {.size = shape->points};
    for (int c = 0; c < 3; c++) {
        const double per_unit = (shape->points - 1) / (shape->domain_max[c] - shape->domain_min[c]);
        axes.scale[c] = (float)per_unit;
        axes.offset[c] = (float)(-shape->domain_min[c] * per_unit);
    }
    return axes;
}

/* From the last stage's entries to the frame's samples. Gray's three curves are equal, so it needs only one.
 */
static ColorMatrix entries_to_samples(const Stage *stage, bool compact, const ClimgFrame *dst)
{
    const double step = stage->step, origin = stage->origin,
                 green = compact ? step / (1 << COMPACT_BITS) : step;
    const ClimgMatrix of_gray = {{{step}, {step}, {step}}}, of_colors = {{{step}, {0, green}, {0, 0, step}}};
    const ClimgColorMap to_rgb = {climg_layout_info(dst)->model == CLIMG_MODEL_GRAY ? of_gray : of_colors,
                                  {origin, origin, origin}};
    const ColorMatrix usual = climg_encoding_matrix(dst);
    return climg_color_matrix(climg_color_map_then(to_rgb, climg_frame_encoding(dst)), usual.factors[3][3],
                              usual.offset[3]);
}

static bool interpolate(const ClimgFrame *src, const ClimgFrame *dst, const ClimgColorLut *lut,
                        GError **error)
{
    const bool has_curves = lut->curves.entries.buffer, has_cube = lut->cube.entries.buffer;
    const bool compact = dst->planes->depth == CLIMG_DEPTH_8U && lut->compact_cube.entries.buffer;
    const Stage *last = compact ? &lut->compact_cube : has_cube ? &lut->cube : &lut->curves;
    const Stage *first = has_curves ? &lut->curves : last;
    /* Y, U and V must be those of the colour that RGB would clip to. */
    const double green = compact ? 1 << COMPACT_BITS : 1, black = -last->origin / last->step,
                 white = black + 1 / last->step;
    const LutLimits limits = {{black, black * green, black}, {white, white * green, white}};
    const LutAxes curve_axes = axes_of(first), cube_axes = axes_of(last);
    return climg_launch_on_frames(
        &(ClimgFrameKernel){
            &climg_color_lut_cl,
            "color_lut",
            {climg_decoding_matrix(src), entries_to_samples(last, compact, dst)},
            .shapes = has_cube ? &climg_cube : NULL,
            .defines = CLIMG_DEFINES({"CURVES", has_curves}, {"CUBE", has_cube},
                                     {"CLIPS", climg_layout_info(dst)->model == CLIMG_MODEL_YUV}),
            .args = CLIMG_ARGS(CLIMG_READS("curves", &first->entries), CLIMG_READS("cube", &last->entries),
                               CLIMG_VALUE(curve_axes), CLIMG_VALUE(cube_axes), CLIMG_VALUE(limits))},
        src, dst, error);
}

bool climg_apply_color_lut(const ClimgFrame *src, const ClimgFrame *dst, const ClimgColorLut *lut,
                           GError **error)
{
    if (!climg_given(lut, error) || !climg_check_frames(src, dst, error) ||
        !climg_check_same_size(src, dst, error))
        return false;
    const ClimgLayoutInfo *layout = climg_layout_info(src);
    if (layout->model == CLIMG_MODEL_GRAY && !lut->keeps_gray)
        return climg_invalid(error,
                             "A GRAY frame takes one table, not one for each of R, G and B, or a 3D one");
    if (src->planes->depth != CLIMG_DEPTH_8U || !lut->levels.buffer || layout->model == CLIMG_MODEL_YUV ||
        climg_view_count(src) > 1 || climg_frame_is_limited(src) || climg_frame_is_limited(dst))
        return interpolate(src, dst, lut, error);

    gint32 columns[4] = {CLIMG_NO_COLUMN, CLIMG_NO_COLUMN, CLIMG_NO_COLUMN, CLIMG_NO_COLUMN};
    for (int c = 0; c < MIN(src->planes->channels, 3); c++)
        columns[layout->places[c]] = c;
    return climg_look_up_columns(src->planes, dst->planes, &lut->levels, columns, error);
}
