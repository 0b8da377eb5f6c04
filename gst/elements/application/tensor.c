/* cltensor. A frame gives a list of crops, and those give as many buffers as they fill. */
#include "base/crop.h"
#include "base/filter.h"
#include "base/regions.h"
#include "base/selection.h"
#include "elements/application/tensor-caps.h"
#include "io/numbers.h"
#include <gst/climg/tensor.h>

typedef GstClimgTensorSettings Settings;

enum {
    SOURCE_FRAME,
    SOURCE_REGIONS,
    SOURCE_TILES
};

static const GstClimgEnum sources = {
    "GstClimgTensorSource",
    (const GEnumValue[]){{SOURCE_FRAME, "The whole frame", "frame"},
                         {SOURCE_REGIONS, "Each region that a detector found", "regions"},
                         {SOURCE_TILES, "The frame at its own scale, in tiles", "tiles"},
                         {0}}};

static const GstClimgEnum interpolations = {
    "GstClimgTensorInterpolation",
    (const GEnumValue[]){
        {CLIMG_INTERPOLATION_NEAREST, "Nearest pixel", "nearest"},
        {CLIMG_INTERPOLATION_LINEAR, "Bilinear", "linear"},
        {CLIMG_INTERPOLATION_CUBIC, "Bicubic", "cubic"},
        {CLIMG_INTERPOLATION_AREA, "The mean of what a pixel covers", "area"},
        {CLIMG_INTERPOLATION_LANCZOS, "Lanczos, with four lobes, or three with antialias", "lanczos"},
        {0}}};

static const GstClimgEnum orders = {"GstClimgChannelOrder",
                                    (const GEnumValue[]){{CLIMG_ORDER_RGB, "Red first", "rgb"},
                                                         {CLIMG_ORDER_BGR, "Blue first", "bgr"},
                                                         {CLIMG_ORDER_GRAY, "One channel", "gray"},
                                                         {0}}};

static const GstClimgEnum layouts = {
    "GstClimgTensorLayout", (const GEnumValue[]){{CLIMG_TENSOR_NCHW, "A plane for each channel", "nchw"},
                                                 {CLIMG_TENSOR_NHWC, "Interleaved channels", "nhwc"},
                                                 {0}}};

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, width, "width", "The tensor's width; 0 is downstream's, or else the input's", 0,
                  CLIMG_MAX_SIDE, 0),
    GST_CLIMG_INT(Settings, height, "height", "The tensor's height; 0 is downstream's, or else the input's",
                  0, CLIMG_MAX_SIDE, 0),
    {GST_CLIMG_FIELD(SWITCH, Settings, call.add_borders, "add-borders",
                     "Keep the picture's shape, between centred bars"),
     true},
    {GST_CLIMG_FIELD(COLOR, Settings, call.border_color, "border-color", "The bars' colour, as 0xAARRGGBB"),
     0xFF000000},
    GST_CLIMG_DOUBLE(Settings, call.center_crop, "center-crop",
                     "Show only the centred box whose side is this share of the largest that fits; 0 is off",
                     0, 1, 0),
    GST_CLIMG_ENUM(Settings, call.interpolation, "interpolation", "How to sample between pixels",
                   interpolations, CLIMG_INTERPOLATION_LINEAR),
    GST_CLIMG_SWITCH(Settings, call.antialias, "antialias",
                     "Filter as Pillow and torchvision do, which widens linear and cubic when shrinking"),
    GST_CLIMG_ENUM(Settings, call.channel_order, "channel-order", "The order of the channels", orders,
                   CLIMG_ORDER_RGB),
    GST_CLIMG_ENUM(Settings, layout, "layout",
                   "The order of the axes; unless it is set, downstream may choose", layouts,
                   CLIMG_TENSOR_NCHW),
    GST_CLIMG_ENUM(Settings, type, "type", "The type of the values; unless it is set, downstream may choose",
                   gst_climg_tensor_types, CLIMG_TENSOR_FLOAT32),
    GST_CLIMG_TEXT(Settings, mean, "mean", "A number for each channel, to subtract from values in 0..1"),
    GST_CLIMG_TEXT(Settings, std, "std", "A number for each channel, to divide by after that"),
    GST_CLIMG_ENUM(Settings, source, "source", "What fills the slots", sources, SOURCE_FRAME),
    GST_CLIMG_INT(Settings, batch_size, "batch-size", "Slots in a buffer", 1, CLIMG_MAX_BATCH, 1),
    GST_CLIMG_TEXT(Settings, roi_type, "roi-type",
                   "The types of region to take, in any letter case (empty: all)"),
    GST_CLIMG_DOUBLE(Settings, margin, "margin",
                     "Pixels added on every side of a region; below 1, a part of its width and height", 0,
                     CLIMG_MAX_SIDE, 0),
    GST_CLIMG_DOUBLE(Settings, tile_overlap, "tile-overlap",
                     "The least part of a side that neighbouring tiles share", 0, CLIMG_MAX_TILE_OVERLAP,
                     0.2),
    {0},
};

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    const guint channels = gst_climg_tensor_channels(s);
    bool given;
    s->type_words = gst_climg_type_words(s->roi_type);
    return climg_parse_optional_numbers(s->mean, "mean", channels, s->call.mean, &given, error) &&
           climg_parse_optional_numbers(s->std, "std", channels, s->call.std, &given, error);
}

static void unload(gpointer settings)
{
    g_free(((Settings *)settings)->type_words);
}

typedef struct {
    ClimgScene *scene; /* of video that is tone mapped */
    /* The frame whose buffers are being made. */
    GstBuffer *input, *planes_owner;
    ClimgFrame frame;
    GArray *crops;      /* of ClimgRegion */
    GArray *region_ids; /* of int; empty unless the crops are regions */
    guint done;         /* crops that earlier buffers hold */
} State;

static void end_frame(State *state)
{
    gst_clear_buffer(&state->input);
    gst_clear_buffer(&state->planes_owner);
    g_clear_pointer(&state->crops, g_array_unref);
    g_clear_pointer(&state->region_ids, g_array_unref);
    state->done = 0;
}

static void clear_state(gpointer state)
{
    end_frame(state);
    climg_scene_free(((State *)state)->scene);
}

static bool find_tensor(const Settings *s, const GstClimgStream *stream, ClimgTensor *tensor, GError **error)
{
    return gst_climg_tensor_in_format(s, &stream->tensor, tensor) ||
           gst_climg_invalid(error, "The values make a tensor that downstream does not take");
}

/* All of the frame, less what a crop meta leaves out. */
static bool find_shown(GstBuffer *input, const GstClimgVideo *video, ClimgRegion *shown, GError **error)
{
    GstClimgCrop crop = {0};
    if (input)
        gst_climg_crop_add_meta(&crop, input, video);
    if (!gst_climg_crop_check(&crop, video, NULL))
        return gst_climg_invalid(error, "A buffer's crop meta leaves nothing of its frame");
    *shown =
        (ClimgRegion){(int)crop.before[0], (int)crop.before[1], (int)gst_climg_cropped_side(&crop, video, 0),
                      (int)gst_climg_cropped_side(&crop, video, 1)};
    return true;
}

static bool list_tiles(const Settings *s, const GstClimgStream *stream, ClimgRegion shown, GArray *crops,
                       GError **error)
{
    ClimgTensor tensor;
    int count;
    if (!find_tensor(s, stream, &tensor, error) ||
        !climg_list_tiles(shown.width, shown.height, tensor.width, tensor.height, s->tile_overlap, NULL, 0,
                          &count, error) ||
        !climg_list_tiles(shown.width, shown.height, tensor.width, tensor.height, s->tile_overlap,
                          (gpointer)g_array_set_size(crops, count)->data, count, &count, error))
        return false;
    for (int i = 0; i < count; i++) {
        g_array_index(crops, ClimgRegion, i).x += shown.x;
        g_array_index(crops, ClimgRegion, i).y += shown.y;
    }
    return true;
}

static bool list_regions(const Settings *s, const GstVideoInfo *in, State *state, GError **error)
{
    g_autoptr(GArray) regions = gst_climg_regions_read(state->input, error);
    for (guint i = 0; regions && i < regions->len; i++) {
        const GstClimgRegion *region = &g_array_index(regions, GstClimgRegion, i);
        const double box[4] = {region->box.x, region->box.y, region->box.width, region->box.height};
        const ClimgRegion crop =
            gst_climg_visible_part(gst_climg_region_around(box, s->margin), in->width, in->height);
        if (crop.width > 0 && crop.height > 0 && gst_climg_lists_type(s->type_words, region->type)) {
            g_array_append_val(state->crops, crop);
            g_array_append_val(state->region_ids, region->id);
        }
    }
    return regions;
}

/* With no input, as when kernels are built, the whole frame stands in for regions. */
static bool list_crops(const Settings *s, const GstClimgStream *stream, State *state, GError **error)
{
    state->crops = g_array_new(FALSE, FALSE, sizeof(ClimgRegion));
    state->region_ids = g_array_new(FALSE, FALSE, sizeof(int));
    if (s->source == SOURCE_REGIONS && state->input)
        return list_regions(s, &stream->in.info, state, error);
    ClimgRegion shown = {0};
    if (!find_shown(state->input, &stream->in, &shown, error))
        return false;
    if (s->source == SOURCE_TILES)
        return list_tiles(s, stream, shown, state->crops, error);
    g_array_append_val(state->crops, shown);
    return true;
}

static void add_meta(GstBuffer *output, const State *state, const ClimgTensorMapping *mappings, int count)
{
    /* Looking these up for each slot would take longer than filling it does on a GPU. */
    const GQuark name = g_quark_from_static_string("slot"), id = g_quark_from_static_string("region-id");
    const GQuark scale[2] = {g_quark_from_static_string("scale-x"), g_quark_from_static_string("scale-y")};
    const GQuark offset[2] = {g_quark_from_static_string("offset-x"), g_quark_from_static_string("offset-y")};
#define FIELDS_OF(mapping)                                                                               \
    scale[0], G_TYPE_DOUBLE, (mapping).scale[0], scale[1], G_TYPE_DOUBLE, (mapping).scale[1], offset[0], \
        G_TYPE_DOUBLE, (mapping).offset[0], offset[1], G_TYPE_DOUBLE, (mapping).offset[1]

    GValue slots = G_VALUE_INIT;
    gst_value_array_init(&slots, count);
    for (int i = 0; i < count; i++) {
        const int region =
            state->region_ids->len ? g_array_index(state->region_ids, int, state->done + i) : -1;
        GValue slot = G_VALUE_INIT;
        g_value_take_boxed(g_value_init(&slot, GST_TYPE_STRUCTURE),
                           gst_structure_new_id(name, FIELDS_OF(mappings[i]), id, G_TYPE_INT, region, NULL));
        gst_value_array_append_and_take_value(&slots, &slot);
    }
    GstStructure *meta =
        gst_custom_meta_get_structure(gst_buffer_add_custom_meta(output, GST_CLIMG_TENSOR_META));
    gst_structure_id_set(meta, FIELDS_OF(mappings[0]), NULL);
    gst_structure_set(meta, "count", G_TYPE_INT, count, NULL);
    gst_structure_take_value(meta, "slots", &slots);
}

static ClimgTensorParams params_for(const Settings *s, const GstClimgStream *stream, const State *state)
{
    ClimgTensorParams call = s->call;
    call.pixel_aspect_ratio = gst_climg_pixel_aspect(&stream->in);
    call.tone = (ClimgToneMapping){.scene = state->scene, .same_frame = state->done > 0};
    if (s->source == SOURCE_TILES) { /* pixel for pixel */
        call.interpolation = CLIMG_INTERPOLATION_NEAREST;
        call.add_borders = false;
        call.center_crop = 0;
    }
    return call;
}

/* Fills one buffer with the next crops. */
static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    State *state = picture->state;
    ClimgTensor tensor;
    if (!find_tensor(s, picture->stream, &tensor, error) ||
        (!state->crops && !list_crops(s, picture->stream, state, error)))
        return false;
    const bool keeps_light = gst_climg_video_has_same_light(&picture->stream->in, &picture->stream->out);
    if (!keeps_light && !state->scene && !(state->scene = climg_scene_new(picture->device, error)))
        return false;
    tensor.buffer = picture->dst->planes->buffer;
    const ClimgTensorParams call = params_for(s, picture->stream, state);
    const int count = MIN((int)(state->crops->len - state->done), s->batch_size);
    g_autofree ClimgTensorMapping *mappings = g_new(ClimgTensorMapping, count);
    if (!climg_make_tensor_batch(picture->src, &g_array_index(state->crops, ClimgRegion, state->done), count,
                                 &tensor, s->batch_size, mappings, &call, error))
        return false;
    if (picture->output)
        add_meta(picture->output, state, mappings, count);
    state->done += count;
    return true;
}

/* Takes over `input`. A frame with no crops is not uploaded. */
static bool begin_frame(GstClimgFilter *self, GstBuffer *input, GError **error)
{
    State *state = self->state;
    end_frame(state);
    state->input = input;
    if (!list_crops((const Settings *)self->job->settings, &self->job->stream, state, error))
        return false;
    if (state->crops->len == 0) {
        gst_climg_filter_push_gap(self, input);
        return true;
    }
    state->planes_owner = gst_climg_filter_take_input(self, input, &state->frame, error);
    return state->planes_owner;
}

/* The base class calls this until it gives no buffer. */
static GstFlowReturn generate_output(GstBaseTransform *base, GstBuffer **output)
{
    GstClimgFilter *self = (GstClimgFilter *)base;
    State *state = self->state;
    g_autoptr(GError) error = NULL;
    if (base->queued_buf && !begin_frame(self, g_steal_pointer(&base->queued_buf), &error))
        return gst_climg_post_error(self, error);
    if (!state->crops || state->done == state->crops->len) {
        end_frame(state);
        return GST_FLOW_OK;
    }

    g_autoptr(GstBuffer) batch = NULL;
    const GstFlowReturn flow = GST_CLIMG_FILTER_CLASS->prepare_output_buffer(base, state->input, &batch);
    if (flow != GST_FLOW_OK)
        return flow;
    if (state->done > 0)
        GST_BUFFER_FLAG_UNSET(batch, GST_BUFFER_FLAG_DISCONT);
    if (!gst_climg_filter_make_output(self, state->input, &state->frame, batch, &error))
        return gst_climg_post_error(self, error);
    *output = g_steal_pointer(&batch);
    return GST_FLOW_OK;
}

static void class_init(GstBaseTransformClass *klass)
{
    /* With no tags, elements that make a new buffer from the tensor keep the meta. */
    gst_meta_register_custom(GST_CLIMG_TENSOR_META, (const char *[]){NULL}, NULL, NULL, NULL);
    gst_climg_tensor_install_caps(klass);
    klass->generate_output = generate_output;
}

GST_CLIMG_FILTER(tensor) = {
    .name = "cltensor",
    .type_name = "GstClTensor",
    .title = "OpenCL tensor converter",
    .classification = "Filter/Converter/Video/Tensor",
    .description = "Converts, resizes and normalises frames, regions or tiles into a neural network's input",
    .geometry = GST_CLIMG_NOT_VIDEO,
    .by_frame = true,
    .schema = {sizeof(Settings), properties, unload, &(const Settings){.call = CLIMG_TENSOR_PARAMS_INIT}},
    .state_size = sizeof(State),
    .clear_state = clear_state,
    .load = load,
    .process = process,
    .class_init = class_init,
};
