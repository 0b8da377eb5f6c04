#include "ops/temporal/sheet.h"
#include "core/shapes.h"
#include "frame/layout.h"
#include <climg/copy.h>

extern const ClimgSource climg_sheet_cl;

/* Brightness and two colour differences. The rows are orthogonal, and all have the length OPPONENT_GAIN. */
static const double opponent_colors[3][3] = {
    {1 / 3.0, 1 / 3.0, 1 / 3.0},
    {0.40824829, 0, -0.40824829},
    {0.23570226, -0.47140452, 0.23570226},
};
#define OPPONENT_GAIN 0.57735027

static bool is_packed_rgb(const ClimgFrame *frame)
{
    return climg_layout_info(frame)->model == CLIMG_MODEL_RGB && frame->planes[0].channels >= 3;
}

static int plane_of(const ClimgFrame *frame, int component)
{
    return climg_layout_info(frame)->places[component] / 4;
}

bool climg_sheet_layout(ClimgSheetLayout *layout, const ClimgFrame *frame, GError **error)
{
    *layout =
        (ClimgSheetLayout){.count = climg_layout_info(frame)->model == CLIMG_MODEL_GRAY ? 1 : 3,
                           .noise_gain = CLIMG_SHEET_LEVEL * (is_packed_rgb(frame) ? OPPONENT_GAIN : 1)};
    for (int k = 0; k < 3; k++) {
        ClimgSheetPart *part = &layout->parts[k];
        part->top = layout->height;
        if (k >= layout->count)
            continue;
        const ClimgImage *plane = &frame->planes[plane_of(frame, k)];
        const ClimgGrid grid = climg_plane_grid(frame, plane_of(frame, k));
        part->width = climg_round_up(plane->width, 8) + 2 * CLIMG_SHEET_MARGIN;
        part->height = climg_round_up(plane->height, 8) + 2 * CLIMG_SHEET_MARGIN;
        part->step_x = grid.step[0];
        part->step_y = grid.step[1];
        layout->height += climg_round_up(part->height, CLIMG_SHEET_PART_ROWS);
    }
    layout->width = layout->parts[0].width;
    return MAX(layout->width, layout->parts[0].height) <= CLIMG_MAX_SIDE ||
           climg_fail(error, CLIMG_ERROR_LIMIT,
                      "The frame is %dx%d, but denoising limits a width or height to %d",
                      frame->planes[0].width, frame->planes[0].height,
                      CLIMG_MAX_SIDE / 8 * 8 - 2 * CLIMG_SHEET_MARGIN);
}

bool climg_sheet_alloc(ClimgImage *sheet, const ClimgImage *beside, const ClimgSheetLayout *layout,
                       GError **error)
{
    const int stride = climg_round_up(layout->width, 32) * (int)sizeof(gint16);
    *sheet = (ClimgImage){climg_buffer_new(climg_image_device(beside), (gsize)stride * layout->height, error),
                          0,
                          stride,
                          layout->width,
                          layout->height,
                          CLIMG_DEPTH_16S,
                          1};
    return sheet->buffer;
}

/* A plane's share of a sheet. */
typedef struct {
    int components;
    ClimgImage view;
    ClimgSheetPlaneArgs args;
} Share;

/* The weights are orthogonal, so those for the way back differ only by a factor. */
static Share share_of(const ClimgFrame *frame, int plane, const ClimgImage *sheet,
                      const ClimgSheetLayout *layout, bool to_sheet)
{
    const guint8 *places = climg_layout_info(frame)->places;
    const double scale = CLIMG_SHEET_LEVEL * 255 / climg_depth_info(frame->planes[plane].depth)->full_scale;
    const bool mixes = is_packed_rgb(frame);
    const double factor = to_sheet ? scale : (mixes ? 3 : 1) / scale;
    const int count = mixes ? 3 : layout->count;
    Share share = {.view = *sheet};
    for (int k = 0; k < count; k++) {
        if (plane_of(frame, k) != plane)
            continue;
        const ClimgSheetPart *part = &layout->parts[k];
        if (share.components == 0) {
            share.view.offset += (gsize)part->top * sheet->stride;
            share.view.width = part->width;
            share.args.rows = climg_round_up(part->height, CLIMG_SHEET_PART_ROWS);
            share.args.height = part->height;
        }
        for (int j = 0; j < count; j++)
            if (mixes || j == k)
                share.args.weights[share.components][places[j] % 4] =
                    (float)(factor * (mixes ? opponent_colors[k][j] : 1));
        share.args.offsets[share.components++] = mixes && k > 0 ? 128 * CLIMG_SHEET_LEVEL : 0;
    }
    share.view.height = share.components * share.args.rows;
    return share;
}

bool climg_sheet_fill(const ClimgFrame *src, const ClimgImage *sheet, const ClimgSheetLayout *layout,
                      GError **error)
{
    bool ok = true;
    climg_begin_join();
    for (int i = 0; ok && i < MIN(climg_view_count(src), 3); i++) {
        const Share share = share_of(src, i, sheet, layout, true);
        ok = climg_launch(
            &(ClimgLaunch){&climg_sheet_cl, "fill_sheet", climg_shape(&climg_stream_wide, sheet),
                           share.view.width, share.args.height,
                           CLIMG_DEFINES({"COMPONENTS", share.components}),
                           CLIMG_ARGS(CLIMG_READS("src", &src->planes[i]), CLIMG_WRITES("sheet", &share.view),
                                      CLIMG_VALUE(share.args))},
            error);
    }
    return climg_end_join(ok, error);
}

bool climg_sheet_correct(const ClimgFrame *src, const ClimgImage *correction, const ClimgFrame *dst,
                         const ClimgSheetLayout *layout, GError **error)
{
    bool ok = true;
    climg_begin_join();
    for (int i = 0; ok && i < climg_view_count(src); i++) {
        const Share share = share_of(src, i, correction, layout, false);
        const ClimgImage *in = &src->planes[i], *out = &dst->planes[i];
        ok =
            share.components == 0
                ? climg_copy(in, out, error)
                : climg_launch(
                      &(ClimgLaunch){&climg_sheet_cl, "add_correction", climg_shape(&climg_stream_wide, out),
                                     out->width, out->height, CLIMG_DEFINES({"COMPONENTS", share.components}),
                                     CLIMG_ARGS(CLIMG_READS("src", in), CLIMG_READS("sheet", &share.view),
                                                CLIMG_WRITES("dst", out), CLIMG_VALUE(share.args))},
                      error);
    }
    return climg_end_join(ok, error);
}
