/* The output that clcompositor offers. */
#include "elements/compose/compositor-caps.h"
#include "base/color-caps.h"
#include "base/filter.h"

/* For an output that has no input to follow. */
#define USUAL_CAPS "video/x-raw, format=NV12, width=1280, height=720, framerate=25/1"

GstCaps *gst_climg_compositor_template_caps(GstPadDirection direction)
{
    GstCaps *caps = gst_climg_filter_template_caps(&(GstClimgElement){.refuses_fields = true}, direction);
    if (direction == GST_PAD_SRC)
        gst_caps_set_simple(caps, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
    return caps;
}

/* What the inputs ask of the output. */
typedef struct {
    GPtrArray *pads; /* those with a picture */
    GstClimgCompositorPad *leader;
    const GstVideoInfo *fastest, *with_alpha;
} Inputs;

/* The largest input leads, and one in colour before any that is gray. */
static gint64 weight_of(const GstVideoInfo *info)
{
    return (gint64)info->width * info->height + (GST_VIDEO_INFO_IS_GRAY(info) ? 0 : G_MAXUINT32);
}

static void count_in(Inputs *inputs, GstClimgCompositorPad *pad)
{
    const GstVideoInfo *info = &pad->input.video.info, *fastest = inputs->fastest;
    g_ptr_array_add(inputs->pads, pad);
    if (!inputs->leader || weight_of(info) > weight_of(&inputs->leader->input.video.info))
        inputs->leader = pad;
    if (info->fps_n > 0 &&
        (!fastest || gst_util_fraction_compare(info->fps_n, info->fps_d, fastest->fps_n, fastest->fps_d) > 0))
        inputs->fastest = info;
    if (!inputs->with_alpha && GST_VIDEO_INFO_HAS_ALPHA(info))
        inputs->with_alpha = info;
}

static bool has_alpha(const GstCaps *caps)
{
    const char *format = gst_structure_get_string(gst_caps_get_structure(caps, 0), "format");
    return GST_VIDEO_FORMAT_INFO_HAS_ALPHA(gst_video_format_get_info(gst_video_format_from_string(format)));
}

/* An input's alpha is kept if downstream takes it, but not at the cost of the model's bits. */
static GstCaps *choose_format(const GstCaps *choices, const GstVideoFormatInfo *model,
                              const GstVideoInfo *with_alpha)
{
    if (with_alpha && with_alpha->finfo->depth[0] >= model->depth[0]) {
        g_autoptr(GstCaps) caps =
            gst_climg_choose_format(choices, with_alpha->finfo, (int)with_alpha->finfo->depth[0]);
        if (has_alpha(caps))
            return g_steal_pointer(&caps);
    }
    return gst_climg_choose_format(choices, model, (int)model->depth[0]);
}

/* HDR metadata comes from the leader's caps. */
static void choose_colors(GstStructure *structure, const GstClimgVideo *model, GstClimgCompositorPad *leader)
{
    g_autoptr(GstCaps) given = leader && gst_climg_video_has_same_light(model, &leader->input.video)
                                   ? gst_pad_get_current_caps(GST_PAD(leader))
                                   : NULL;
    gst_climg_fixate_colors(structure, model, given ? gst_caps_get_structure(given, 0) : structure, false);
}

static void choose_size(GstStructure *structure, GstClimgLayout layout, const Inputs *inputs,
                        const GstVideoInfo *otherwise)
{
    if (gst_structure_has_field(structure, "pixel-aspect-ratio"))
        gst_structure_fixate_field_nearest_fraction(structure, "pixel-aspect-ratio", 1, 1);
    else
        gst_structure_set(structure, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
    gst_structure_get_fraction(structure, "pixel-aspect-ratio", layout.pixel_aspect, layout.pixel_aspect + 1);
    for (guint i = 0; i < inputs->pads->len; i++) {
        const GstClimgCompositorPad *pad = inputs->pads->pdata[i];
        gst_climg_make_room(&layout, (GstClimgLayerSettings *)pad->values.active, &pad->input.video);
    }
    gst_structure_fixate_field_nearest_int(structure, "width",
                                           layout.size[0] ? layout.size[0] : otherwise->width);
    gst_structure_fixate_field_nearest_int(structure, "height",
                                           layout.size[1] ? layout.size[1] : otherwise->height);
}

static bool fixes_size_and_rate(const GstCaps *choices)
{
    const GstStructure *first = gst_caps_get_structure(choices, 0);
    return gst_structure_has_field_typed(first, "width", G_TYPE_INT) &&
           gst_structure_has_field_typed(first, "height", G_TYPE_INT) &&
           gst_structure_has_field_typed(first, "framerate", GST_TYPE_FRACTION);
}

GstCaps *gst_climg_compositor_choose_caps(const GstCaps *choices, const GPtrArray *pads,
                                          const GstClimgSceneSettings *settings, const GstClimgVideo *present,
                                          bool must_choose)
{
    g_autoptr(GPtrArray) with_pictures = g_ptr_array_new();
    Inputs inputs = {with_pictures};
    for (guint i = 0; i < pads->len; i++)
        if (gst_climg_compositor_pad_has_picture(pads->pdata[i]))
            count_in(&inputs, pads->pdata[i]);
    if (!inputs.leader && !present && !must_choose && !fixes_size_and_rate(choices))
        return NULL;

    GstClimgVideo usual;
    g_autoptr(GstCaps) usual_caps = gst_caps_from_string(USUAL_CAPS);
    gst_climg_video_from_caps(&usual, usual_caps, NULL, NULL);
    /* The colours stay as they first were, so that inputs come and go with no kernel to build. */
    const GstClimgVideo *model = present ? present : inputs.leader ? &inputs.leader->input.video : &usual;
    const GstVideoInfo *otherwise = present ? &present->info : &usual.info;
    const GstVideoInfo *paced = inputs.fastest ? inputs.fastest : otherwise;

    GstCaps *caps = choose_format(choices, model->info.finfo, present ? NULL : inputs.with_alpha);
    GstStructure *structure = gst_caps_get_structure(caps, 0);
    choose_size(structure, (GstClimgLayout){settings, (int)pads->len, .pixel_aspect = {1, 1}}, &inputs,
                otherwise);
    gst_structure_fixate_field_nearest_fraction(structure, "framerate", paced->fps_n, paced->fps_d);
    choose_colors(structure, model, inputs.leader);
    return gst_caps_fixate(caps);
}
