#include "elements/pixel/combine-pad.h"
#include "base/cuda-caps.h"
#include "base/messages.h"

typedef GstAggregatorPadClass GstClimgCombinePadClass;
G_DEFINE_TYPE(GstClimgCombinePad, gst_climg_combine_pad, GST_TYPE_AGGREGATOR_PAD)

bool gst_climg_combine_pad_set_caps(GstClimgCombinePad *pad, GstCaps *caps, ClimgDevice *device,
                                    GError **error)
{
    const bool ok = gst_climg_input_check_caps(GST_PAD(pad), caps, error) &&
                    gst_climg_input_set_caps(&pad->input, caps, device, error);
    gst_caps_take(&pad->caps, ok ? gst_climg_plain_caps(caps) : NULL);
    return ok;
}

void gst_climg_combine_pad_reset(GstClimgCombinePad *pad)
{
    gst_climg_combine_pad_forget(pad);
    gst_climg_follower_clear(&pad->follower);
    gst_climg_input_clear(&pad->input);
    gst_clear_caps(&pad->caps);
}

void gst_climg_combine_pad_forget(GstClimgCombinePad *pad)
{
    gst_clear_buffer(&pad->given);
    gst_clear_buffer(&pad->usable);
}

bool gst_climg_combine_pad_use(GstClimgCombinePad *pad, GstBuffer *buffer, ClimgDevice *device,
                               GError **error)
{
    if (buffer == pad->given)
        return true;
    if (!pad->caps)
        return gst_climg_invalid(error, "A frame came to %s before its caps", GST_PAD_NAME(pad));
    gst_climg_combine_pad_forget(pad);
    pad->given = gst_buffer_ref(buffer);
    pad->usable = gst_climg_input_take(&pad->input, buffer, device, &pad->frame, error);
    return pad->usable;
}

static void finalize(GObject *object)
{
    gst_climg_combine_pad_reset((GstClimgCombinePad *)object);
    G_OBJECT_CLASS(gst_climg_combine_pad_parent_class)->finalize(object);
}

static void gst_climg_combine_pad_class_init(GstClimgCombinePadClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = finalize;
}

static void gst_climg_combine_pad_init(GstClimgCombinePad *pad)
{
    GST_PAD_SET_ACCEPT_TEMPLATE(pad);
}
