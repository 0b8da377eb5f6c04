#include "elements/compose/overlay-text.h"

int gst_climg_render_label(const char *text, guint8 *pixels, int stride, int height)
{
    return 0;
}
