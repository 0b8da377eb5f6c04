#include "core/shapes.h"
#include "frame/mapping.h"
#include "geometry/resize-args.h"
#include "ops/geometry/raw.h"
#include "ops/geometry/stretch.h"
#include "ops/planes.h"
#include <climg/copy.h>
#include <climg/resize.h>
#include <math.h>

extern const ClimgSource climg_halve_cl, climg_resize_cl, climg_resize_wide_cl, climg_twice_cl,
    climg_two_thirds_cl;

#define ONE ((double)(G_GINT64_CONSTANT(1) << AXIS_FRACTION_BITS))
/* Twice the longest side, since a subsampled plane's window can be longer than the plane. */
#define LONGEST 0x1p17

/* The most pixels that a footprint touches. Its start is a multiple of the lowest bit in `start` and `step`.
 */
static int area_taps(gint64 start, gint64 step)
{
    const gint64 one = (gint64)ONE, bits = start | step | one, latest = one - (bits & -bits);
    return (int)((latest + step + one - 1) / one);
}

static ResizeAxis make_axis(ClimgInterpolation interpolation, double from, double length, int outputs)
{
    const double scale = length / outputs, centre = from + scale / 2 - 0.5, widened = fmax(scale, 1);
    const double cubic_share =
        CLAMP((scale - LEAST_FILTERED_SHRINK) / (WHOLLY_FILTERED_SHRINK - LEAST_FILTERED_SHRINK), 0, 1);
    const double radius = interpolation == CLIMG_INTERPOLATION_LANCZOS ? LANCZOS_LOBES * widened
                          : cubic_share > 0                            ? CUBIC_LOBES * scale
                                                                       : 1;
    const gint64 step = llround(scale * ONE);
    const struct {
        double start, stretch;
        int taps;
    } filters[] =
        {
            /* A tie must go up, whatever the rounding of the steps has added up to. */
            [CLIMG_INTERPOLATION_NEAREST] = {centre + 0.5 + (outputs + 64) / ONE, 1, 1},
            [CLIMG_INTERPOLATION_LINEAR] = {centre, 1, 2},
            [CLIMG_INTERPOLATION_CUBIC] = {centre - 1, 1, 4},
            [CLIMG_INTERPOLATION_AREA] = {from, scale, area_taps(llround(from * ONE), step)},
            [CLIMG_INTERPOLATION_LANCZOS] = {centre + 1 - radius, widened, (int)ceil(2 * radius)},
            [CLIMG_INTERPOLATION_AUTO] = {centre + 1 - radius, widened, (int)ceil(2 * radius)},
        },
      *filter = &filters[interpolation];
    return (ResizeAxis){llround(filter->start * ONE),
                        step,
                        (float)(1 / filter->stretch),
                        filter->taps,
                        (float)radius,
                        (float)cubic_share};
}

/* Resizes the columns of `src`, into the rows of `dst`. */
static bool resize_columns(const ClimgImage *src, const ClimgImage *dst, const ClimgStretch *stretch,
                           bool is_first, GError **error)
{
    return climg_launch(
        &(ClimgLaunch){&climg_resize_wide_cl, "resize_wide", climg_shape(&climg_resize_columns, dst),
                       src->width, dst->width,
                       CLIMG_DEFINES({"INTERPOLATION", stretch->interpolation}, {"ALPHA", stretch->alpha},
                                     {"IS_FIRST_PASS", is_first && stretch->alpha != NO_ALPHA}),
                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst),
                                  is_first ? stretch->down.arg : stretch->across.arg)},
        error);
}

static bool resize_wide(const ClimgImage *src, const ClimgImage *dst, const ClimgStretch *stretch,
                        GError **error)
{
    g_auto(ClimgImage) turned = {0};
    return climg_check_apart(src, dst, error) &&
           climg_scratch_image(&turned, src, dst->height, src->width, CLIMG_DEPTH_32F, src->channels,
                               error) &&
           resize_columns(src, &turned, stretch, true, error) &&
           resize_columns(&turned, dst, stretch, false, error);
}

static bool halve(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return climg_launch(&(ClimgLaunch){&climg_halve_cl, "halve", climg_streaming_shape(dst), dst->width,
                                       dst->height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst))},
                        error);
}

static bool shrink_to_two_thirds(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    const ClimgShapes *shapes =
        climg_pixel_bytes(dst) < 4 ? &climg_two_thirds_narrow : &climg_two_thirds_wide;
    return climg_launch(&(ClimgLaunch){&climg_two_thirds_cl, "two_thirds", climg_shape(shapes, dst),
                                       dst->width, dst->height, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst))},
                        error);
}

/* An item's run is whole words, and makes 16 bytes of each row if it can. */
static ClimgShape twice_shape(const ClimgImage *src)
{
    return climg_block_shape(&climg_twice_blocks, src, src->channels == 3 ? 4 : 8 / src->channels, 1);
}

static bool can_enlarge_twice(const ClimgImage *src)
{
    return climg_wants_gpu_shape(src) && src->depth == CLIMG_DEPTH_8U &&
           src->width % twice_shape(src).lanes == 0;
}

static bool enlarge_twice(const ClimgImage *src, const ClimgImage *dst, GError **error)
{
    return climg_launch(&(ClimgLaunch){&climg_twice_cl, "twice", twice_shape(src), src->width,
                                       src->height + 1, NULL,
                                       CLIMG_ARGS(CLIMG_READS("src", src), CLIMG_WRITES("dst", dst))},
                        error);
}

static bool shrinks(double width, double height, int out_width, int out_height)
{
    return width > LEAST_FILTERED_SHRINK * out_width || height > LEAST_FILTERED_SHRINK * out_height;
}

/* `alpha` is the channel that CLIMG_INTERPOLATION_AUTO weights colours by, or NO_ALPHA. */
static bool resize(const ClimgImage *src, const ClimgImage *dst, ClimgResizeParams wanted, int alpha,
                   GError **error)
{
    const double width = wanted.source_width == 0 ? src->width : wanted.source_width;
    const double height = wanted.source_height == 0 ? src->height : wanted.source_height;
    const bool needs_no_filter =
        wanted.interpolation == CLIMG_INTERPOLATION_AUTO && !shrinks(width, height, dst->width, dst->height);
    const ClimgInterpolation how = needs_no_filter ? CLIMG_INTERPOLATION_LINEAR : wanted.interpolation;
    if (!climg_check_enum((int)how, CLIMG_INTERPOLATION_AUTO, "interpolation", error) ||
        !climg_check_range(wanted.source_x, -LONGEST, LONGEST, "source_x", error) ||
        !climg_check_range(wanted.source_y, -LONGEST, LONGEST, "source_y", error) ||
        !climg_check_range(width, dst->width / LONGEST, LONGEST, "source_width", error) ||
        !climg_check_range(height, dst->height / LONGEST, LONGEST, "source_height", error))
        return false;

    const bool is_whole =
        wanted.source_x == 0 && wanted.source_y == 0 && width == src->width && height == src->height;
    if (is_whole && src->width == dst->width && src->height == dst->height)
        return climg_copy(src, dst, error);
    if (is_whole && src->width == 2 * dst->width && src->height == 2 * dst->height &&
        (how == CLIMG_INTERPOLATION_LINEAR || how == CLIMG_INTERPOLATION_AREA))
        return halve(src, dst, error);
    if (is_whole && 2 * src->width == 3 * dst->width && 2 * src->height == 3 * dst->height &&
        how == CLIMG_INTERPOLATION_LINEAR)
        return shrink_to_two_thirds(src, dst, error);
    if (is_whole && 2 * src->width == dst->width && 2 * src->height == dst->height &&
        how == CLIMG_INTERPOLATION_LINEAR && can_enlarge_twice(src))
        return enlarge_twice(src, dst, error);

    const ResizeAxis across = make_axis(how, wanted.source_x, width, dst->width);
    const ResizeAxis down = make_axis(how, wanted.source_y, height, dst->height);
    const ClimgStretch stretch = {&climg_resize_cl,
                                  how,
                                  {CLIMG_VALUE(across), across.taps, width / dst->width},
                                  {CLIMG_VALUE(down), down.taps, height / dst->height},
                                  how == CLIMG_INTERPOLATION_AUTO ? alpha : NO_ALPHA};
    if (!climg_can_stretch(dst, &stretch))
        return resize_wide(src, dst, &stretch, error);
    if (how != CLIMG_INTERPOLATION_NEAREST)
        return climg_stretch(src, dst, &stretch, error);
    const ClimgImage from = climg_raw_view(src), to = climg_raw_view(dst);
    return climg_stretch(&from, &to, &stretch, error);
}

bool climg_resize(const ClimgImage *src, const ClimgImage *dst, const ClimgResizeParams *params,
                  GError **error)
{
    ClimgResizeParams wanted = CLIMG_RESIZE_PARAMS_INIT;
    return climg_take_params(&wanted, params, error) && climg_check_same_type(src, dst, error) &&
           resize(src, dst, wanted, NO_ALPHA, error);
}

ClimgRegion climg_letterbox(double aspect, int width, int height)
{
    /* A tie goes up, even if `aspect` was rounded. */
    const double half = 0.5 + 1e-9;
    const int across = (int)fmax(fmin(height * aspect + half, width), 1),
              down = (int)fmax(fmin(width / aspect + half, height), 1);
    return (ClimgRegion){(width - across) / 2, (height - down) / 2, across, down};
}

typedef struct {
    ClimgRegion box;
    ClimgMatrix to_input;
    ClimgResizeParams params;
} FrameJob;

/* Every sample that colours a pixel of the box. */
static ClimgRegion box_on_grid(ClimgRegion box, ClimgGrid grid)
{
    const int x = box.x / grid.step[0], y = box.y / grid.step[1];
    return (ClimgRegion){x, y, (box.x + box.width - 1) / grid.step[0] + 1 - x,
                         (box.y + box.height - 1) / grid.step[1] + 1 - y};
}

static bool resize_plane(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    FrameJob job = *(const FrameJob *)data;
    const ClimgRegion box = box_on_grid(job.box, plane->grid);
    const ClimgMatrix to_input = climg_matrix_on_grid(job.to_input, plane->grid);
    /* A whole plane's window must come out as whole numbers. */
    const double grain = 0x1p30;
    job.params.source_x = round(((box.x - 0.5) * to_input.m[0][0] + to_input.m[0][2] + 0.5) * grain) / grain;
    job.params.source_y = round(((box.y - 0.5) * to_input.m[1][1] + to_input.m[1][2] + 0.5) * grain) / grain;
    job.params.source_width = round(box.width * to_input.m[0][0] * grain) / grain;
    job.params.source_height = round(box.height * to_input.m[1][1] * grain) / grain;
    ClimgImage picture;
    return climg_image_crop(plane->dst, &picture, box.x, box.y, box.width, box.height, error) &&
           resize(plane->src, &picture, job.params, climg_straight_alpha(plane), error);
}

static bool paint_bars(const ClimgPlane *plane, gconstpointer data, GError **error)
{
    const ClimgRegion box = box_on_grid(((const FrameJob *)data)->box, plane->grid);
    const int width = plane->dst->width, right = box.x + box.width, bottom = box.y + box.height;
    const ClimgRegion bars[] = {{0, 0, width, box.y},
                                {0, bottom, width, plane->dst->height - bottom},
                                {0, box.y, box.x, box.height},
                                {right, box.y, width - right, box.height}};
    ClimgImage bar;
    for (gsize i = 0; i < G_N_ELEMENTS(bars); i++)
        if (climg_image_crop(plane->dst, &bar, bars[i].x, bars[i].y, bars[i].width, bars[i].height, NULL) &&
            !climg_set(&bar, plane->border_value, error))
            return false;
    return true;
}

static bool resize_between_bars(const ClimgPlane *plane, gconstpointer job, GError **error)
{
    return resize_plane(plane, job, error) && paint_bars(plane, job, error);
}

bool climg_resize_frame(const ClimgFrame *src, const ClimgFrame *dst, const ClimgRegion *box,
                        guint32 border_color, const ClimgResizeParams *params, GError **error)
{
    FrameJob job = {.params = CLIMG_RESIZE_PARAMS_INIT};
    ClimgImage inside;
    if (!climg_take_params(&job.params, params, error) || !climg_check_frames(src, dst, error))
        return false;
    job.box = box ? *box : (ClimgRegion){0, 0, dst->planes->width, dst->planes->height};
    if (!climg_image_crop(dst->planes, &inside, job.box.x, job.box.y, job.box.width, job.box.height, error))
        return false;

    const ClimgResizeParams *p = &job.params;
    const double width = p->source_width == 0 ? src->planes->width : p->source_width,
                 height = p->source_height == 0 ? src->planes->height : p->source_height;
    const double across = width / inside.width, down = height / inside.height;
    job.to_input = climg_matrix_scaling(across, p->source_x - 0.5 + (0.5 - job.box.x) * across, down,
                                        p->source_y - 0.5 + (0.5 - job.box.y) * down);
    if (p->interpolation == CLIMG_INTERPOLATION_AUTO && !shrinks(width, height, inside.width, inside.height))
        job.params.interpolation = CLIMG_INTERPOLATION_LINEAR;
    return climg_for_each_plane(
        src, dst,
        &(ClimgPlaneWork){resize_between_bars, &job, CLIMG_ALL_PLANES, CLIMG_READS_ANYWHERE, border_color,
                          .weighs_alpha = p->interpolation == CLIMG_INTERPOLATION_AUTO},
        error);
}
