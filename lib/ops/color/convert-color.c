#include "core/launch.h"
#include "ops/color/frame.h"
#include <climg/color.h>

extern const ClimgSource climg_convert_color_cl, climg_pack_pairs_cl;

typedef struct {
    float matrix[4][4], offset[4];
    float full_scale, hue_scale;
} ColorMix;

static bool makes_space(ClimgSpace space)
{
    return space == CLIMG_SPACE_RGB_TO_HSV || space == CLIMG_SPACE_RGB_TO_XYZ ||
           space == CLIMG_SPACE_RGB_TO_YCRCB;
}

static double hue_scale(const ClimgFrame *frame)
{
    const ClimgDepth depth = frame->planes[0].depth;
    return depth == CLIMG_DEPTH_8U ? 180 : depth == CLIMG_DEPTH_32F ? 360 : climg_frame_full_scale(frame);
}

/* OpenCV's coefficients, on values in 0..1. `holder` is the frame that is in the other space. */
static ClimgColorMap space_map(ClimgSpace space, const ClimgFrame *holder)
{
    const double full = climg_frame_full_scale(holder);
    const double half = holder->planes[0].depth == CLIMG_DEPTH_32F ? 0.5 : (full + 1) / 2 / full;
    switch (space) {
    case CLIMG_SPACE_RGB_TO_XYZ:
        return (ClimgColorMap){{{{0.412453, 0.357580, 0.180423},
                                 {0.212671, 0.715160, 0.072169},
                                 {0.019334, 0.119193, 0.950227}}}};
    case CLIMG_SPACE_XYZ_TO_RGB:
        return climg_color_map_inverse(space_map(CLIMG_SPACE_RGB_TO_XYZ, holder));
    case CLIMG_SPACE_RGB_TO_YCRCB:
        return (ClimgColorMap){{{{0.299, 0.587, 0.114},
                                 {0.713 * 0.701, 0.713 * -0.587, 0.713 * -0.114},
                                 {0.564 * -0.299, 0.564 * -0.587, 0.564 * 0.886}}},
                               {0, half, half}};
    case CLIMG_SPACE_YCRCB_TO_RGB:
        return (ClimgColorMap){{{{1, 1.403, 0}, {1, -0.714, -0.344}, {1, 0, 1.773}}},
                               {-1.403 * half, (0.714 + 0.344) * half, -1.773 * half}};
    default:
        return (ClimgColorMap){climg_matrix_scaling(1, 0, 1, 0)};
    }
}

/* Gray takes the matrix of a YUV frame on the other side, so that it is that frame's luma. */
static ClimgColorMap encoding_beside(ClimgFrame frame, const ClimgFrame *other)
{
    if (climg_layout_info(&frame)->model == CLIMG_MODEL_GRAY)
        frame.matrix = climg_layout_info(other)->model == CLIMG_MODEL_YUV ? other->matrix : CLIMG_YUV_BT601;
    return climg_frame_encoding(&frame);
}

static ColorMix color_mix(const ClimgFrame *src, const ClimgFrame *dst, ClimgSpace space)
{
    const ClimgFrame *holder = makes_space(space) ? dst : src;
    const ClimgColorMap source = encoding_beside(*src, dst);
    ClimgColorMap map = climg_color_map_then(climg_color_map_inverse(source), space_map(space, holder));
    map = climg_color_map_then(map, encoding_beside(*dst, src));
    if (space == CLIMG_SPACE_RGB_TO_HSV)
        map.matrix.m[0][0] = 1;

    const double from = climg_frame_full_scale(src), to = climg_frame_full_scale(dst);
    ColorMix mix = {.full_scale = (float)from, .hue_scale = (float)hue_scale(holder)};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            if (climg_layout_info(src)->places[j] == CLIMG_NO_PLACE)
                map.offset[i] += map.matrix.m[i][j] * source.offset[j];
            else if (fabs(map.matrix.m[i][j]) > 1e-10)
                mix.matrix[i][j] = (float)map.matrix.m[i][j];
        mix.offset[i] = fabs(map.offset[i]) > 1e-9 ? (float)map.offset[i] : 0;
    }
    if (climg_layout_info(src)->has_alpha && climg_layout_info(dst)->has_alpha)
        mix.matrix[3][3] = (float)(to / from);
    else
        mix.offset[3] = (float)to;
    return mix;
}

/* See kernels/color/resample.h. */
static int resampling_rule(ClimgGrid from, ClimgGrid to, int axis, ClimgInterpolation interpolation)
{
    const int step = 4 * to.step[axis] / from.step[axis];
    const int phase = (int)(4 * (to.origin[axis] - from.origin[axis]) / from.step[axis]);
    const bool as_it_is = interpolation == CLIMG_INTERPOLATION_NEAREST || (step == 4 && phase == 0);
    return step * 8 + (as_it_is ? 0 : phase + 4);
}

typedef struct {
    const ClimgFrame *src, *dst;
    ClimgImage in[3], out[3];
    ClimgConvertColorParams params;
} Conversion;

/* Writes the planes from `first` to `last`, which lie on one grid. */
static bool write_planes(const Conversion *job, const ColorMix *mix, int first, int last, GError **error)
{
    int sources = 0, targets = 0, terms = 0;
    for (int i = 0; i < 4; i++) {
        const int source = climg_layout_info(job->src)->places[i],
                  target = climg_layout_info(job->dst)->places[i];
        const bool written = target / 4 >= first && target / 4 <= last;
        sources |= (source == CLIMG_NO_PLACE ? 0 : source) << 4 * i;
        targets |= (written ? target - CLIMG_PLACE(first, 0) : CLIMG_NO_PLACE) << 4 * i;
        for (int j = 0; j < 4; j++)
            terms |= (written && mix->matrix[i][j] != 0) << (4 * i + j);
    }

    const ClimgInterpolation how = job->params.interpolation;
    const ClimgGrid to = climg_plane_grid(job->dst, first);
    const ClimgGrid luma = climg_plane_grid(job->src, 0), chroma = climg_plane_grid(job->src, 1);
    const ClimgImage *out = &job->out[first];
    const guint8 *channels = climg_layout_info(job->src)->channels;
    /* Eight RGB pixels are whole pairs of words. */
    const bool triples = climg_wants_gpu_shape(out) && climg_pixel_bytes(out) == 3;
    const ClimgShape shape = triples ? (ClimgShape){8, 32, 4, 256, 8} : climg_streaming_shape(out);
    return climg_launch(
        &(ClimgLaunch){
            &climg_convert_color_cl, "convert_color", shape, out->width, out->height,
            CLIMG_DEFINES({"SOURCES", sources}, {"TARGETS", targets}, {"TERMS", terms},
                          {"SPACE", job->params.space <= CLIMG_SPACE_HSV_TO_RGB ? job->params.space : 0},
                          {"FIRST_X", resampling_rule(luma, to, 0, how)},
                          {"FIRST_Y", resampling_rule(luma, to, 1, how)},
                          {"OTHER_X", resampling_rule(chroma, to, 0, how)},
                          {"OTHER_Y", resampling_rule(chroma, to, 1, how)}),
            CLIMG_ARGS(
                CLIMG_READS("src0", &job->in[0]),
                {"src1", &job->in[1], CLIMG_ACCESS_READ, .is_unused = !channels[1]},
                {"src2", &job->in[2], CLIMG_ACCESS_READ, .is_unused = !channels[2]},
                CLIMG_WRITES("dst0", out),
                {"dst1", &job->out[MIN(first + 1, last)], CLIMG_ACCESS_WRITE, .is_unused = first + 1 > last},
                {"dst2", &job->out[MIN(first + 2, last)], CLIMG_ACCESS_WRITE, .is_unused = first + 2 > last},
                CLIMG_VALUE(*mix))},
        error);
}

static bool convert_directly(const Conversion *job, GError **error)
{
    const ColorMix mix = color_mix(job->src, job->dst, job->params.space);
    const guint8 *channels = climg_layout_info(job->dst)->channels;
    const int last = channels[2] ? 2 : channels[1] ? 1 : 0;
    if (climg_plane_grid(job->dst, 1).step[0] == 1)
        return write_planes(job, &mix, 0, last, error);
    return write_planes(job, &mix, 0, 0, error) && write_planes(job, &mix, 1, last, error);
}

/* Packed 4:2:2 mixes two grids in one plane, so it is made as planes and then interleaved. */
static bool convert_to_pairs(const Conversion *job, GError **error)
{
    const ClimgImage *pairs = &job->out[1];
    const gint32 width = job->out[0].width;
    g_auto(ClimgImage) luma = {0}, blue = {0}, red = {0};
    if (!climg_scratch_image(&luma, pairs, pairs->width, pairs->height, pairs->depth, 2, error) ||
        !climg_scratch_image(&blue, pairs, pairs->width, pairs->height, pairs->depth, 1, error) ||
        !climg_scratch_image(&red, pairs, pairs->width, pairs->height, pairs->depth, 1, error))
        return false;

    ClimgFrame planar = {
        CLIMG_LAYOUT_Y42B, job->dst->matrix, job->dst->range, job->dst->site, {luma, blue, red}};
    planar.planes[0].width = width;
    planar.planes[0].channels = 1;
    return climg_convert_color(job->src, &planar, &job->params, error) &&
           climg_launch(&(ClimgLaunch){&climg_pack_pairs_cl, "pack_pairs", climg_streaming_shape(pairs),
                                       pairs->width, pairs->height,
                                       CLIMG_DEFINES({"LUMA_FIRST", job->dst->layout == CLIMG_LAYOUT_YUY2}),
                                       CLIMG_ARGS(CLIMG_READS("luma", &luma), CLIMG_READS("blue", &blue),
                                                  CLIMG_READS("red", &red), CLIMG_WRITES("dst", pairs),
                                                  CLIMG_VALUE(width))},
                        error);
}

/* The spaces are defined on full-range RGB, so any other frame is converted to or from that on the way. */
static bool convert_with_space(const Conversion *job, GError **error)
{
    const bool forwards = makes_space(job->params.space);
    const ClimgFrame *picture = forwards ? job->src : job->dst;
    ClimgFrame holder = forwards ? *job->dst : *job->src;
    if (climg_layout_info(&holder)->model != CLIMG_MODEL_RGB)
        return climg_invalid(error, "space needs an RGB format for the %s", forwards ? "output" : "input");
    holder.range = CLIMG_RANGE_FULL;

    Conversion direct = *job;
    *(forwards ? &direct.dst : &direct.src) = &holder;
    if (climg_layout_info(picture)->model == CLIMG_MODEL_RGB && picture->range != CLIMG_RANGE_LIMITED)
        return convert_directly(&direct, error);

    const ClimgImage *like = &holder.planes[0];
    g_auto(ClimgImage) scratch = {0};
    if (!climg_scratch_image(&scratch, like, like->width, like->height, like->depth, like->channels, error))
        return false;
    const ClimgFrame rgb = {holder.layout, .planes = {scratch}};
    ClimgConvertColorParams plain = job->params;
    plain.space = CLIMG_SPACE_NONE;
    return climg_convert_color(job->src, &rgb, forwards ? &plain : &job->params, error) &&
           climg_convert_color(&rgb, job->dst, forwards ? &job->params : &plain, error);
}

bool climg_convert_color(const ClimgFrame *src, const ClimgFrame *dst, const ClimgConvertColorParams *params,
                         GError **error)
{
    Conversion job = {src, dst, .params = CLIMG_CONVERT_COLOR_PARAMS_INIT};
    if (!climg_take_params(&job.params, params, error) || !climg_frame_planes(src, "source", job.in, error) ||
        !climg_frame_planes(dst, "destination", job.out, error) ||
        !climg_check_size(job.out, "destination", job.in->width, job.in->height, error) ||
        !climg_check_enum((int)job.params.space, CLIMG_SPACE_YCRCB_TO_RGB, "space", error))
        return false;
    if ((guint)job.params.interpolation > CLIMG_INTERPOLATION_LINEAR)
        return climg_invalid(error, "interpolation must be nearest or linear for chroma");

    if (job.params.space != CLIMG_SPACE_NONE)
        return convert_with_space(&job, error);
    return climg_layout_info(dst)->in_pairs ? convert_to_pairs(&job, error) : convert_directly(&job, error);
}
