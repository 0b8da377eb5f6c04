#include <gst/climg/context.h>

/* The box keeps the device alive for as long as any copy of the context. */
GType gst_climg_device_get_type(void);
G_DEFINE_BOXED_TYPE(ClimgDevice, gst_climg_device, climg_device_ref, climg_device_unref)

GstContext *gst_climg_context_new(ClimgDevice *device, bool persistent)
{
    g_return_val_if_fail(device, NULL);
    GstContext *context = gst_context_new(GST_CLIMG_CONTEXT_TYPE, persistent);
    gst_structure_set(gst_context_writable_structure(context), "device", gst_climg_device_get_type(), device,
                      NULL);
    return context;
}

ClimgDevice *gst_climg_context_device(const GstContext *context)
{
    ClimgDevice *device = NULL;
    if (context)
        gst_structure_get(gst_context_get_structure(context), "device", gst_climg_device_get_type(), &device,
                          NULL);
    return device;
}
