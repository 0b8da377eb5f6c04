#include "ops/compose/canvas.h"
#include "compose/background-args.h"
#include "frame/light.h"
#include "frame/packing.h"
#include <climg/color.h>

extern const ClimgSource climg_background_cl;

int climg_alpha_kind(const ClimgFrame *frame)
{
    return !climg_layout_info(frame)->has_alpha        ? ALPHA_IGNORED
           : frame->alpha == CLIMG_ALPHA_PREMULTIPLIED ? ALPHA_PREMULTIPLIED
                                                       : ALPHA_STRAIGHT;
}

Color climg_color_in(const ClimgFrame *frame, guint32 argb)
{
    const ClimgColorMap encoding = climg_frame_encoding(frame);
    double rgb[3] = {(argb >> 16 & 255) / 255.0, (argb >> 8 & 255) / 255.0, (argb & 255) / 255.0}, samples[3];
    climg_convert_sdr_color(frame, rgb);
    climg_matrix_apply(encoding.matrix, rgb, samples);
    Color color = {.component[3] = (float)((argb >> 24) / 255.0 * climg_frame_full_scale(frame))};
    for (int i = 0; i < 3; i++)
        color.component[i] = (float)(samples[i] + encoding.offset[i]);
    return color;
}

/* Chroma is blended by the alpha of its top left pixel. */
static ClimgFrameArg chroma_planes(const ClimgFrame *frame, ClimgGrid grid)
{
    /* The kernels are told of sites in their arguments, so one build serves them all. */
    grid.origin[0] = 0;
    grid.origin[1] = 0.5;
    ClimgFrameArg planes = climg_planes_arg(frame, ~1U, grid);
    if (climg_layout_info(frame)->has_alpha) {
        ClimgImage *alpha = &planes.views[planes.count - 1];
        alpha->channels = grid.step[0];
        alpha->stride *= alpha->height > 1 ? grid.step[1] : 1;
        alpha->width = planes.views->width;
        alpha->height = planes.views->height;
    }
    return planes;
}

static ClimgCanvas canvas_of(const ClimgFrame *frame)
{
    ClimgCanvas canvas = {
        *frame, {0, 0, frame->planes->width, frame->planes->height}, climg_color_in(frame, 0)};
    const ClimgGrid full = climg_plane_grid(frame, 0), chroma = climg_plane_grid(frame, 1);
    const unsigned on_full_grid = climg_is_subsampled(chroma) ? 1 << 0 | 1 << 3 : G_MAXUINT;
    if (climg_is_subsampled(chroma))
        canvas.parts[canvas.part_count++] = (ClimgCanvasPart){chroma, chroma_planes(frame, chroma)};
    canvas.parts[canvas.part_count++] = (ClimgCanvasPart){full, climg_planes_arg(frame, on_full_grid, full)};
    return canvas;
}

bool climg_draw_on(const ClimgFrame *frame, bool is_kept,
                   bool (*draw)(const ClimgCanvas *canvas, gconstpointer data, GError **error),
                   gconstpointer data, GError **error)
{
    g_auto(ClimgFrame) planar = {0};
    const bool is_packed = climg_layout_info(frame)->packing;
    if (is_packed && (!climg_planar_twin(&planar, frame, error) ||
                      (is_kept && !climg_convert_color(frame, &planar, NULL, error))))
        return false;
    const ClimgCanvas canvas = canvas_of(is_packed ? &planar : frame);
    return draw(&canvas, data, error) && (!is_packed || climg_pack(&planar, frame, error));
}

ClimgLaunchLists climg_canvas_lists(const ClimgCanvas *canvas, const ClimgCanvasPart *part)
{
    ClimgLaunchLists lists = {{{"CANVAS_ALPHA", climg_alpha_kind(&canvas->frame)}}};
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("dst"), &part->planes, CLIMG_ACCESS_WRITE);
    return lists;
}

Area climg_canvas_samples(const ClimgCanvasPart *part, Area area)
{
    const ClimgImage *plane = part->planes.views;
    return climg_area_intersect(climg_area_on_grid(area, part->grid),
                                (Area){0, 0, plane->width, plane->height});
}

/* GStreamer's compositor has these samples, whatever the range. */
static Color checker_gray(const ClimgCanvas *canvas, int level)
{
    const double full = climg_frame_full_scale(&canvas->frame);
    const bool is_rgb = climg_layout_info(&canvas->frame)->model == CLIMG_MODEL_RGB;
    Color gray = climg_color_in(&canvas->frame, 0xFF000000);
    for (int i = 0; i < (is_rgb ? 3 : 1); i++)
        gray.component[i] = (float)(level * (full == 1 ? 1 / 255.0 : (full + 1) / 256));
    return gray;
}

static Checker background_colors(const ClimgCanvas *canvas, const ClimgComposeParams *params)
{
    if (params->background == CLIMG_BACKGROUND_CHECKER)
        return (Checker){{checker_gray(canvas, 80), checker_gray(canvas, 160)}};
    const int kind = climg_alpha_kind(&canvas->frame);
    Color color = climg_color_in(&canvas->frame, params->color | (kind == ALPHA_IGNORED ? 0xFF000000 : 0));
    for (int i = 0; i < 3 && kind == ALPHA_PREMULTIPLIED; i++) {
        const float black = canvas->black.component[i];
        color.component[i] = black + (color.component[i] - black) * (float)(params->color >> 24) / 255;
    }
    return (Checker){{color, color}};
}

static bool paint_part(const ClimgCanvas *canvas, const ClimgCanvasPart *part, Area area, Checker checker,
                       GError **error)
{
    const ClimgShape shape = climg_streaming_shape(part->planes.views);
    area.left -= area.left % shape.lanes;
    ClimgLaunchLists lists = climg_canvas_lists(canvas, part);
    climg_add_args(&lists, CLIMG_ARGS(CLIMG_VALUE(area), CLIMG_VALUE(checker)));
    return climg_launch(&(ClimgLaunch){&climg_background_cl, "paint_background", shape,
                                       area.right - area.left, MAX(area.bottom - area.top, 1), lists.defines,
                                       lists.args},
                        error);
}

bool climg_paint_background(const ClimgCanvas *canvas, Area area, const ClimgComposeParams *params,
                            GError **error)
{
    const Checker checker = background_colors(canvas, params);
    bool ok = true;
    climg_begin_join();
    for (const ClimgCanvasPart *part = canvas->parts; ok && part < canvas->parts + canvas->part_count; part++)
        ok = paint_part(canvas, part, climg_canvas_samples(part, area), checker, error);
    return climg_end_join(ok, error);
}
