#include "core/launch.h"
#include "math/letterbox.h"
#include "ops/color/frame.h"
#include <climg/tensor.h>

extern const ClimgSource climg_tensor_cl;

typedef enum {
    ON_EVERY_PIXEL,
    ON_EVEN_PIXELS,
    BETWEEN_PAIRS,
} ChromaPlacing;

typedef struct {
    guint64 first, step;
    gint32 start, end;
} TensorAxis;

typedef struct {
    float to_rgb[3][4];
    float scale[3], offset[3];
    float bars[3];
    gint32 blue_first;
} TensorColors;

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
    const ClimgColorMap encoding = climg_frame_encoding(src), to_rgb = climg_color_map_inverse(encoding);
    const bool is_gray = climg_layout_info(src)->model == CLIMG_MODEL_GRAY;
    const double unit = type == CLIMG_TENSOR_UINT8 ? 255 : 1;
    TensorColors colors = {.blue_first = p->channel_order == CLIMG_ORDER_BGR};
    for (int c = 0; c < 3; c++) {
        for (int k = 0; k < 3; k++)
            colors.to_rgb[c][k] = (float)to_rgb.matrix.m[c][is_gray ? 0 : k];
        colors.to_rgb[c][3] =
            (float)(is_gray ? -to_rgb.matrix.m[c][0] * encoding.offset[0] : to_rgb.offset[c]);

        const double bar = (p->border_color >> 8 * (colors.blue_first ? c : 2 - c) & 255) / 255.0;
        colors.scale[c] = (float)(unit / p->std[c]);
        colors.offset[c] = (float)(unit * (0 - p->mean[c]) / p->std[c]);
        colors.bars[c] = (float)(unit * (bar - p->mean[c]) / p->std[c]);
    }
    return colors;
}

static ChromaPlacing chroma_placing(const ClimgFrame *frame, int axis)
{
    const ClimgGrid grid = climg_plane_grid(frame, 1);
    return grid.step[axis] == 1 ? ON_EVERY_PIXEL : grid.origin[axis] == 0 ? ON_EVEN_PIXELS : BETWEEN_PAIRS;
}

static int component_sources(const ClimgLayoutInfo *layout)
{
    return layout->model == CLIMG_MODEL_GRAY
               ? 0
               : layout->places[0] | layout->places[1] << 4 | layout->places[2] << 8;
}

static ClimgShape tensor_shape(const ClimgImage *out)
{
    return climg_wants_gpu_shape(out) ? (ClimgShape){2, 32, 4, 64, 4} : (ClimgShape){8, 1, 1, 1024, 16};
}

bool climg_make_tensor(const ClimgFrame *src, const ClimgTensor *dst, ClimgTensorMapping *mapping,
                       const ClimgTensorParams *params, GError **error)
{
    if (!climg_given(dst, error))
        return false;
    ClimgTensorParams p = CLIMG_TENSOR_PARAMS_INIT;
    ClimgImage in[3], out;
    if (!climg_take_params(&p, params, error) || !check_params(&p, error) ||
        !climg_frame_planes(src, "source", in, error) || !tensor_image(dst, &out, error))
        return false;
    /* The kernel gives a weight of 0 to bytes beyond the edge, which as floats might be NaN. */
    if (in->depth == CLIMG_DEPTH_32F)
        return climg_invalid(error, "The source is 32F, which this operation does not take");

    const ClimgBox box = p.add_borders ? climg_letterbox(in->width * p.pixel_aspect_ratio / in->height,
                                                         dst->width, dst->height)
                                       : (ClimgBox){0, 0, dst->width, dst->height};
    if (mapping) {
        const double x_scale = (double)in->width / box.width, y_scale = (double)in->height / box.height;
        *mapping = (ClimgTensorMapping){{x_scale, y_scale}, {-box.x * x_scale, -box.y * y_scale}};
    }

    const ClimgLayoutInfo *layout = climg_layout_info(src);
    const TensorAxis across = tensor_axis(in->width, box.x, box.width),
                     down = tensor_axis(in->height, box.y, box.height);
    const TensorColors colors = tensor_colors(src, dst->type, &p);
    return climg_launch(
        &(ClimgLaunch){
            &climg_tensor_cl, "make_tensor", tensor_shape(&out), dst->width, dst->height,
            CLIMG_DEFINES({"INTERPOLATION", p.interpolation}, {"SOURCES", component_sources(layout)},
                          {"IS_YUV", layout->model == CLIMG_MODEL_YUV}, {"CHROMA_X", chroma_placing(src, 0)},
                          {"CHROMA_Y", chroma_placing(src, 1)}),
            CLIMG_ARGS(CLIMG_READS("src0", &in[0]), CLIMG_READS("src1", &in[1]), CLIMG_READS("src2", &in[2]),
                       CLIMG_WRITES("dst", &out), CLIMG_VALUE(across), CLIMG_VALUE(down),
                       CLIMG_VALUE(colors))},
        error);
}
