#include "elements/compose/overlay-text.h"
#include <io/lazy-library.h>
#include <pango/pangocairo.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(cairo_create) X(cairo_destroy) X(cairo_image_surface_create_for_data) X(cairo_move_to) \
    X(cairo_surface_destroy) X(pango_cairo_create_layout) X(pango_cairo_show_layout) \
    X(pango_font_description_free) X(pango_font_description_from_string) \
    X(pango_font_description_set_absolute_size) X(pango_layout_get_pixel_size) X(pango_layout_set_auto_dir) \
    X(pango_layout_set_ellipsize) X(pango_layout_set_font_description) \
    X(pango_layout_set_single_paragraph_mode) X(pango_layout_set_text) X(pango_layout_set_width)
/* clang-format on */
CLIMG_LAZY_LIBRARY(pango, FUNCTIONS, "libpangocairo-1.0.so.0");

/* More than fit any label, so that a huge text costs no more than a long one. */
#define MOST_BYTES 1024

static PangoLayout *lay_out(cairo_t *cairo, const char *text, int most_width, int height)
{
    PangoLayout *layout = pango.pango_cairo_create_layout(cairo);
    PangoFontDescription *font = pango.pango_font_description_from_string("Sans");
    pango.pango_font_description_set_absolute_size(font, 0.75 * height * PANGO_SCALE);
    pango.pango_layout_set_font_description(layout, font);
    pango.pango_font_description_free(font);
    /* Text that runs from the right would otherwise lie at the far end of the width. */
    pango.pango_layout_set_auto_dir(layout, FALSE);
    pango.pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango.pango_layout_set_width(layout, most_width * PANGO_SCALE);
    pango.pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    g_autofree char *start = g_strndup(text, MOST_BYTES), *valid = g_utf8_make_valid(start, -1);
    pango.pango_layout_set_text(layout, valid, -1);
    return layout;
}

int gst_climg_render_label(const char *text, guint8 *pixels, int stride, int height)
{
    if (!climg_lazy_library_load(&pango_library, NULL))
        return 0;
    cairo_surface_t *surface =
        pango.cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_A8, stride, height, stride);
    cairo_t *cairo = pango.cairo_create(surface);
    const int margin = height / 4;
    PangoLayout *layout = lay_out(cairo, text, stride - 2 * margin, height);
    int width, line_height;
    pango.pango_layout_get_pixel_size(layout, &width, &line_height);
    const int top = (height - line_height) / 2;
    pango.cairo_move_to(cairo, margin, top);
    pango.pango_cairo_show_layout(cairo, layout);
    g_object_unref(layout);
    pango.cairo_destroy(cairo);
    pango.cairo_surface_destroy(surface);
    return MIN(width + 2 * margin, stride);
}
