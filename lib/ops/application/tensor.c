#include "core/shapes.h"
#include "frame/kernel.h"
#include "frame/light.h"
#include "ops/application/tensor-slot.h"

extern const ClimgSource climg_tensor_cl, climg_tensor_filtered_cl;

#define SLOTS_IN_A_LAUNCH 256
G_STATIC_ASSERT(SLOTS_IN_A_LAUNCH * sizeof(TensorSlot) <= CLIMG_MAX_TABLE_BYTES);

/* Keeps positions within the kernels' fixed point, and a filter's taps few enough to visit. */
#define FARTHEST_EDGE (1 << 20)

static int channels_of(const ClimgTensorParams *p)
{
    return p->channel_order == CLIMG_ORDER_GRAY ? 1 : 3;
}

/* Checks the batch, and gives its first slot as an image, with any planes one above the other. */
static bool slot_image(const ClimgTensor *tensor, int channels, int batch_size, ClimgImage *slot,
                       GError **error)
{
    static const ClimgDepth depths[] = {[CLIMG_TENSOR_FLOAT32] = CLIMG_DEPTH_32F,
                                        [CLIMG_TENSOR_FLOAT16] = CLIMG_DEPTH_16U,
                                        [CLIMG_TENSOR_UINT8] = CLIMG_DEPTH_8U};
    if (!climg_check_enum((int)tensor->type, CLIMG_TENSOR_UINT8, "type", error) ||
        !climg_check_enum((int)tensor->layout, CLIMG_TENSOR_NHWC, "layout", error) ||
        !climg_check_range(tensor->width, 1, CLIMG_MAX_SIDE, "width", error) ||
        !climg_check_range(batch_size, 1, CLIMG_MAX_BATCH, "batch-size", error))
        return false;

    const int planes = tensor->layout == CLIMG_TENSOR_NCHW ? channels : 1;
    *slot = (ClimgImage){tensor->buffer,       tensor->offset,   0, tensor->width, tensor->height,
                         depths[tensor->type], channels / planes};
    slot->stride = climg_row_bytes(slot);
    if (!climg_check_image(slot, "tensor", error))
        return false;
    ClimgImage last_plane = *slot;
    last_plane.offset += ((gsize)planes * batch_size - 1) * slot->stride * slot->height;
    slot->height *= planes;
    return climg_check_image(&last_plane, "tensor", error);
}

static bool check_params(const ClimgTensorParams *p, GError **error)
{
    const int channels = channels_of(p);
    for (int c = 0; c < channels; c++)
        if (p->std[c] == 0)
            return climg_invalid(error, "std holds a 0");
    return climg_check_finite(p->mean, channels, "mean", error) &&
           climg_check_finite(p->std, channels, "std", error) &&
           climg_check_enum((int)p->interpolation, CLIMG_INTERPOLATION_LANCZOS, "interpolation", error) &&
           climg_check_enum((int)p->channel_order, CLIMG_ORDER_GRAY, "channel-order", error) &&
           climg_check_range(p->center_crop, 0, 1, "center-crop", error) &&
           climg_check_range(p->pixel_aspect_ratio, 0x1p-31, 0x1p31, "pixel aspect ratio", error);
}

static bool check_source(const ClimgFrame *src, GError **error)
{
    if (!climg_check_frame(src, "source", error))
        return false;
    if (src->layout == CLIMG_LAYOUT_V210)
        return climg_invalid(error, "The source is V210, which only climg_convert_color() takes");
    /* The kernels give a weight of 0 to bytes beyond the edge, which as floats might be NaN. */
    return src->planes->depth != CLIMG_DEPTH_32F ||
           climg_invalid(error, "The source is 32F, which this operation does not take");
}

static bool check_regions(const ClimgRegion *regions, int count, int batch_size, GError **error)
{
    bool ok = climg_check_range(count, 0, batch_size, "The number of regions", error) &&
              (count == 0 || climg_given(regions, error));
    for (int i = 0; i < count && ok; i++)
        ok = climg_check_range(regions[i].x, -FARTHEST_EDGE, FARTHEST_EDGE, "A region's x", error) &&
             climg_check_range(regions[i].y, -FARTHEST_EDGE, FARTHEST_EDGE, "A region's y", error) &&
             climg_check_range(regions[i].width, 1, FARTHEST_EDGE, "A region's width", error) &&
             climg_check_range(regions[i].height, 1, FARTHEST_EDGE, "A region's height", error);
    return ok;
}

static TensorColors tensor_colors(const ClimgFrame *src, ClimgTensorType type, const ClimgTensorParams *p)
{
    const double unit = type == CLIMG_TENSOR_UINT8 ? 255 : 1;
    TensorColors colors = {climg_decoding_matrix(src), .blue_first = p->channel_order == CLIMG_ORDER_BGR};
    double bars[3];
    for (int c = 0; c < 3; c++)
        bars[c] = (p->border_color >> 8 * (colors.blue_first ? c : 2 - c) & 255) / 255.0;
    if (p->channel_order == CLIMG_ORDER_GRAY)
        bars[0] = GRAY_OF(bars[0], bars[1], bars[2]);
    for (int c = 0; c < channels_of(p); c++) {
        colors.scale[c] = (float)(unit / p->std[c]);
        colors.offset[c] = (float)(unit * (0 - p->mean[c]) / p->std[c]);
        colors.bars[c] = (float)(unit * (bars[c] - p->mean[c]) / p->std[c]);
    }
    return colors;
}

/* The slots of one launch. */
typedef struct {
    ClimgImage out;
    int size, used;
    TensorSlot slots[SLOTS_IN_A_LAUNCH];
} Batch;

static bool launch(const ClimgFrame *src, const ClimgTensor *dst, const Batch *batch, const ClimgLight *light,
                   const ClimgTensorParams *p, GError **error)
{
    const bool antialias = p->antialias && p->interpolation != CLIMG_INTERPOLATION_NEAREST &&
                           p->interpolation != CLIMG_INTERPOLATION_AREA;
    const bool is_filtered = antialias || p->interpolation > CLIMG_INTERPOLATION_CUBIC;
    const TensorColors colors = tensor_colors(src, dst->type, p);
    const ClimgFrameArg source = climg_frame_arg(src);
    const ClimgArg slots = {"slots", .value = batch->slots, .size = MAX(batch->used, 1) * sizeof(TensorSlot),
                            .is_table = true};
    ClimgLaunchLists lists = {{{"INTERPOLATION", p->interpolation},
                               {"ANTIALIAS", antialias},
                               {"CHANNELS", channels_of(p)},
                               {"DECODE_TERMS", climg_color_terms(&colors.to_rgb)}}};
    climg_add_frame(&lists, CLIMG_FRAME_NAMES("src"), &source, CLIMG_ACCESS_READ);
    climg_add_args(&lists, CLIMG_ARGS(CLIMG_WRITES("dst", &batch->out), slots, CLIMG_VALUE(batch->used),
                                      CLIMG_VALUE(dst->height), CLIMG_VALUE(colors)));
    climg_add_light(&lists, light);
    const ClimgShape shape = climg_shape(is_filtered ? &climg_tensor_filtered : &climg_tensor, &batch->out);
    const int width = climg_divide_up(dst->width, shape.tile_width) * shape.tile_width * batch->size;
    return climg_launch(&(ClimgLaunch){is_filtered ? &climg_tensor_filtered_cl : &climg_tensor_cl,
                                       is_filtered ? "make_filtered_tensor" : "make_tensor", shape, width,
                                       dst->height, lists.defines, lists.args},
                        error);
}

bool climg_make_tensor_batch(const ClimgFrame *src, const ClimgRegion *regions, int count,
                             const ClimgTensor *dst, int batch_size, ClimgTensorMapping *mappings,
                             const ClimgTensorParams *params, GError **error)
{
    ClimgTensorParams p = CLIMG_TENSOR_PARAMS_INIT;
    ClimgImage slot;
    if (!climg_given(dst, error) || !climg_take_params(&p, params, error) || !check_params(&p, error) ||
        !check_source(src, error) || !slot_image(dst, channels_of(&p), batch_size, &slot, error) ||
        !check_regions(regions, count, batch_size, error))
        return false;
    g_auto(ClimgLight) light = {0};
    if (!climg_prepare_light(&light, src, &(ClimgFrame){.planes = {slot}}, &p.tone, error))
        return false;

    for (int first = 0; first < batch_size; first += SLOTS_IN_A_LAUNCH) {
        Batch batch = {slot, MIN(batch_size - first, SLOTS_IN_A_LAUNCH),
                       CLAMP(count - first, 0, SLOTS_IN_A_LAUNCH)};
        batch.out.offset += (gsize)first * slot.stride * slot.height;
        batch.out.height *= batch.size;
        ClimgTensorMapping unwanted;
        for (int i = 0; i < batch.used; i++)
            batch.slots[i] = climg_tensor_slot(src->planes, regions[first + i], dst, &p,
                                               mappings ? &mappings[first + i] : &unwanted);
        if (!launch(src, dst, &batch, &light, &p, error))
            return false;
    }
    return true;
}

bool climg_make_tensor(const ClimgFrame *src, const ClimgTensor *dst, ClimgTensorMapping *mapping,
                       const ClimgTensorParams *params, GError **error)
{
    return climg_given(src, error) &&
           climg_make_tensor_batch(src, &(ClimgRegion){0, 0, src->planes->width, src->planes->height}, 1, dst,
                                   1, mapping, params, error);
}
