#include "color/convert-color-args.h"
#include "core/shapes.h"
#include "frame/kernel.h"
#include "frame/light.h"
#include "frame/packing.h"
#include <climg/color.h>

extern const ClimgSource climg_convert_color_cl, climg_convert_light_cl, climg_yuv_to_rgb_cpu_cl;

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

static ColorMatrix source_to_target(const ClimgFrame *src, const ClimgFrame *dst, ClimgSpace space)
{
    ClimgColorMap map =
        climg_color_map_then(climg_frame_decoding(src), space_map(space, makes_space(space) ? dst : src));
    map = climg_color_map_then(map, climg_encoding_from(src, dst));
    if (space == CLIMG_SPACE_RGB_TO_HSV)
        map.matrix.m[0][0] = 1;
    const double from = climg_frame_full_scale(src), to = climg_frame_full_scale(dst);
    const bool keeps_alpha = climg_layout_info(src)->has_alpha && climg_layout_info(dst)->has_alpha;
    return climg_color_matrix(map, keeps_alpha * to / from, !keeps_alpha * to);
}

static bool suits_cpu_integers(const ClimgFrame *src, const ClimgFrame *dst)
{
    const ClimgLayoutInfo *from = climg_layout_info(src), *to = climg_layout_info(dst);
    return !climg_wants_gpu_shape(dst->planes) && src->planes->depth == CLIMG_DEPTH_8U &&
           dst->planes->depth == CLIMG_DEPTH_8U && from->chroma_shift[0] && !from->packing &&
           !from->has_alpha && to->model == CLIMG_MODEL_RGB && to->channels[0] >= 3;
}

static bool convert_directly(const ClimgFrame *src, const ClimgFrame *dst,
                             const ClimgConvertColorParams *params, GError **error)
{
    const ClimgSpace space = params->space;
    const FrameColors colors = {.encode = source_to_target(src, dst, space)};
    const bool nearest = params->interpolation == CLIMG_INTERPOLATION_NEAREST;
    if (suits_cpu_integers(src, dst))
        return climg_launch_on_frames(
            &(ClimgFrameKernel){&climg_yuv_to_rgb_cpu_cl, "yuv_to_rgb", colors, nearest}, src, dst, error);
    const HsvScales hsv = {(float)climg_frame_full_scale(src),
                           (float)hue_scale(makes_space(space) ? dst : src)};
    return climg_launch_on_frames(
        &(ClimgFrameKernel){
            &climg_convert_color_cl, "convert_color", colors, nearest,
            .defines = CLIMG_DEFINES(
                {"SPACE", space <= CLIMG_SPACE_HSV_TO_RGB ? space : CLIMG_SPACE_NONE},
                {"DITHER", params->dither && space == CLIMG_SPACE_NONE && climg_loses_bits(src, dst)}),
            .args = CLIMG_ARGS(CLIMG_VALUE(hsv))},
        src, dst, error);
}

static bool convert_through_light(const ClimgFrame *src, const ClimgFrame *dst,
                                  const ClimgConvertColorParams *params, GError **error)
{
    g_auto(ClimgFrame) planar = {0};
    if (src->layout == CLIMG_LAYOUT_V210)
        return climg_planar_twin(&planar, src, error) && climg_unpack_sixes(src, &planar, error) &&
               convert_through_light(&planar, dst, params, error);
    g_auto(ClimgLight) light = {0};
    if (!climg_prepare_light(&light, src, dst, &params->tone, error))
        return false;

    const ClimgFrame target = climg_with_gray_matrix(*dst, src);
    ClimgLaunchLists lists = {
        {{"DITHER", params->dither && climg_loses_bits(src, dst)},
         {"PREMULTIPLIED", climg_layout_info(src)->has_alpha && src->alpha == CLIMG_ALPHA_PREMULTIPLIED}}};
    climg_add_light(&lists, &light);
    return climg_launch_on_frames(
        &(ClimgFrameKernel){&climg_convert_light_cl,
                            "convert_through_light",
                            {climg_decoding_matrix(src), climg_encoding_matrix(&target)},
                            params->interpolation == CLIMG_INTERPOLATION_NEAREST,
                            &climg_light,
                            lists.defines,
                            lists.args},
        src, dst, error);
}

/* The spaces are defined on full-range RGB in the holder's light, so any other frame is converted to or from
 * that on the way. */
static bool convert_with_space(const ClimgFrame *src, const ClimgFrame *dst,
                               const ClimgConvertColorParams *params, GError **error)
{
    const bool forwards = makes_space(params->space);
    const ClimgFrame *picture = forwards ? src : dst;
    ClimgFrame holder = forwards ? *dst : *src;
    if (climg_layout_info(&holder)->model != CLIMG_MODEL_RGB)
        return climg_invalid(error, "space needs an RGB format for the %s", forwards ? "output" : "input");
    holder.range = CLIMG_RANGE_FULL;
    if (climg_layout_info(picture)->model == CLIMG_MODEL_RGB && !climg_frame_is_limited(picture) &&
        !climg_light_differs(src, dst))
        return convert_directly(forwards ? src : &holder, forwards ? &holder : dst, params, error);

    g_auto(ClimgFrame) rgb = {0};
    if (!climg_scratch_frame(&rgb, &holder, holder.layout, src->planes->width, src->planes->height,
                             holder.planes->depth, error))
        return false;
    rgb.interlaced = src->interlaced;
    ClimgConvertColorParams plain = *params;
    plain.space = CLIMG_SPACE_NONE;
    return climg_convert_color(src, &rgb, forwards ? &plain : params, error) &&
           climg_convert_color(&rgb, dst, forwards ? params : &plain, error);
}

bool climg_convert_color(const ClimgFrame *src, const ClimgFrame *dst, const ClimgConvertColorParams *params,
                         GError **error)
{
    ClimgConvertColorParams p = CLIMG_CONVERT_COLOR_PARAMS_INIT;
    if (!climg_take_params(&p, params, error) || !climg_check_frame(src, "source", error) ||
        !climg_check_frame(dst, "destination", error) || !climg_check_same_size(src, dst, error) ||
        !climg_check_enum((int)p.space, CLIMG_SPACE_YCRCB_TO_RGB, "space", error) ||
        !climg_check_tone_mapping(&p.tone, error))
        return false;
    if ((guint)p.interpolation > CLIMG_INTERPOLATION_LINEAR)
        return climg_invalid(error, "interpolation must be nearest or linear for chroma");
    if (p.space != CLIMG_SPACE_NONE)
        return convert_with_space(src, dst, &p, error);
    return (climg_light_differs(src, dst) ? convert_through_light : convert_directly)(src, dst, &p, error);
}
