/* Nothing here may call OpenCL: the plugin must load, whole, on a machine with no driver. */
#include "base/messages.h"
#include "element-table.h"

#define DECLARE(name) bool gst_climg_register_##name(GstPlugin *plugin);
FOR_EACH_ELEMENT(DECLARE)

static gboolean plugin_init(GstPlugin *plugin)
{
    GST_DEBUG_CATEGORY_INIT(gst_climg_debug, "climg", 0, "OpenCL video filters");
    bool registered = true;
#define REGISTER(name) registered &= gst_climg_register_##name(plugin);
    FOR_EACH_ELEMENT(REGISTER)
    return registered;
}

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, climg, "OpenCL video filters", plugin_init, VERSION,
                  "LGPL", PACKAGE, PACKAGE)
