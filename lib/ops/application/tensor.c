#include "application/tensor-args.h"
#include "core/shapes.h"
#include "frame/kernel.h"
#include <climg/resize.h>
#include <climg/tensor.h>

extern const ClimgSource climg_tensor_cl;

/* Checks the tensor, and gives it as an image, with any planes one above the other. */
static bool tensor_image(const ClimgTensor *tensor, ClimgImage *whole, GError **error)
{
    static const ClimgDepth depths[] = {[CLIMG_TENSOR_FLOAT32] = CLIMG_DEPTH_32F,
                                        [CLIMG_TENSOR_FLOAT16] = CLIMG_DEPTH_16U,
                                        [CLIMG_TENSOR_UINT8] = CLIMG_DEPTH_8U};
    if (!climg_check_enum((int)tensor->type, CLIMG_TENSOR_UINT8, "type", error) ||
        !climg_check_enum((int)tensor->layout, CLIMG_TENSOR_NHWC, "layout", error) ||
        !climg_check_range(tensor->width, 1, CLIMG_MAX_SIDE, "width", error))
        return false;

    const bool planar = tensor->layout == CLIMG_TENSOR_NCHW;
    ClimgImage image = {tensor->buffer,       tensor->offset, 0, tensor->width, tensor->height,
                        depths[tensor->type], planar ? 1 : 3};
    image.stride = climg_row_bytes(&image);
    *whole = image;
    for (int plane = 0; plane < (planar ? 3 : 1); plane++) {
        if (!climg_check_image(&image, "tensor", error))
            return false;
        image.offset += (gsize)image.stride * image.height;
    }
    whole->height *= planar ? 3 : 1;
    return true;
}

static bool check_params(const ClimgTensorParams *p, GError **error)
{
    if (p->std[0] == 0 || p->std[1] == 0 || p->std[2] == 0)
        return climg_invalid(error, "std holds a 0");
    return climg_check_finite(p->mean, 3, "mean", error) && climg_check_finite(p->std, 3, "std", error) &&
           climg_check_enum((int)p->interpolation, CLIMG_INTERPOLATION_CUBIC, "interpolation", error) &&
           climg_check_enum((int)p->channel_order, CLIMG_ORDER_BGR, "channel-order", error) &&
           climg_check_range(p->pixel_aspect_ratio, 0x1p-31, 0x1p31, "pixel aspect ratio", error);
}

/* The step is rounded up, so that a tie stays one or goes up. */
static TensorAxis tensor_axis(int frame_side, int start, int side)
{
    const guint64 half_step = (((guint64)frame_side << 31) + side - 1) / side, half_pixel = 1U << 31;
    return (TensorAxis){half_step - half_pixel - 2 * half_step * start, 2 * half_step, start, start + side};
}

static TensorColors tensor_colors(const ClimgFrame *src, ClimgTensorType type, const ClimgTensorParams *p)
{
    const double unit = type == CLIMG_TENSOR_UINT8 ? 255 : 1;
    TensorColors colors = {climg_decoding_matrix(src), .blue_first = p->channel_order == CLIMG_ORDER_BGR};
    for (int c = 0; c < 3; c++) {
        const double bar = (p->border_color >> 8 * (colors.blue_first ? c : 2 - c) & 255) / 255.0;
        colors.scale[c] = (float)(unit / p->std[c]);
        colors.offset[c] = (float)(unit * (0 - p->mean[c]) / p->std[c]);
        colors.bars[c] = (float)(unit * (bar - p->mean[c]) / p->std[c]);
    }
    return colors;
}

bool climg_make_tensor(const ClimgFrame *src, const ClimgTensor *dst, ClimgTensorMapping *mapping,
                       const ClimgTensorParams *params, GError **error)
{
    if (!climg_given(dst, error))
        return false;
    ClimgTensorParams p = CLIMG_TENSOR_PARAMS_INIT;
    ClimgImage out;
    if (!climg_take_params(&p, params, error) || !check_params(&p, error) ||
        !climg_check_frame(src, "source", error) || !tensor_image(dst, &out, error))
        return false;
    const ClimgImage *in = src->planes;
    if (src->layout == CLIMG_LAYOUT_V210)
        return climg_invalid(error, "The source is V210, which only climg_convert_color() takes");
    /* The kernel gives a weight of 0 to bytes beyond the edge, which as floats might be NaN. */
    if (in->depth == CLIMG_DEPTH_32F)
        return climg_invalid(error, "The source is 32F, which this operation does not take");

    const ClimgRegion box = p.add_borders ? climg_letterbox(in->width * p.pixel_aspect_ratio / in->height,
                                                            dst->width, dst->height)
                                          : (ClimgRegion){0, 0, dst->width, dst->height};
    if (mapping) {
        const double x_scale = (double)in->width / box.width, y_scale = (double)in->height / box.height;
        *mapping = (ClimgTensorMapping){{x_scale, y_scale}, {-box.x * x_scale, -box.y * y_scale}};
    }

    const TensorAxis across = tensor_axis(in->width, box.x, box.width),
                     down = tensor_axis(in->height, box.y, box.height);
    const TensorColors colors = tensor_colors(src, dst->type, &p);
    const ClimgFrameArg source = climg_frame_arg(src);
    ClimgLaunchLists lists = {
        {{"INTERPOLATION", p.interpolation}, {"DECODE_TERMS", climg_color_terms(&colors.to_rgb)}}};
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("src"), &source, CLIMG_ACCESS_READ);
    climg_add_args(&lists, CLIMG_ARGS(CLIMG_WRITES("dst", &out), CLIMG_VALUE(across), CLIMG_VALUE(down),
                                      CLIMG_VALUE(colors)));
    return climg_launch(&(ClimgLaunch){&climg_tensor_cl, "make_tensor", climg_shape(&climg_tensor, &out),
                                       dst->width, dst->height, lists.defines, lists.args},
                        error);
}
