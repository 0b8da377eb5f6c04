/* Text as pixels, where Pango is there to make them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A line of plain text, as a label of `height` rows of `stride` bytes that are 255 where there is ink. Its
 * width is returned: `stride` at most, to which the text is cut, or 0 without Pango. `pixels` starts as
 * zeros, and `stride` is a multiple of 4. */
int gst_climg_render_label(const char *text, guint8 *pixels, int stride, int height);
