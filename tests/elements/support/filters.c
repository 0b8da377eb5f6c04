#include "filters.h"

extern const Filter analysis_filters[], application_filters[], color_filters[], compose_filters[],
    filter_filters[], geometry_filters[], lens_filters[], pixel_filters[], statistics_filters[],
    temporal_filters[];

/* NULL past the last. */
static const Filter *row(int index)
{
    static const Filter *const families[] = {
        analysis_filters, application_filters, color_filters, compose_filters,    filter_filters,
        geometry_filters, lens_filters,        pixel_filters, statistics_filters, temporal_filters};
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++)
        for (const Filter *filter = families[i]; filter->name; filter++)
            if (index-- == 0)
                return filter;
    return NULL;
}

/* Elements with a sink and a source pad that make no new picture. */
static const char *const not_filters[] = {"clbench", "cldownload", "clupload", "clstats", "cltensor", NULL};

static const GstStaticPadTemplate *find_template(GstElementFactory *factory, const char *name)
{
    for (const GList *link = gst_element_factory_get_static_pad_templates(factory); link; link = link->next)
        if (g_str_equal(((const GstStaticPadTemplate *)link->data)->name_template, name))
            return link->data;
    return NULL;
}

static bool has_row(const char *name)
{
    for (int i = 0; row(i); i++)
        if (g_str_equal(row(i)->name, name))
            return true;
    return false;
}

GST_START_TEST(every_registered_filter_is_tested)
{
    GList *features = gst_registry_get_feature_list_by_plugin(gst_registry_get(), "climg");
    fail_unless(features, "the plugin is not on GST_PLUGIN_PATH");
    for (GList *link = features; link; link = link->next) {
        const char *name = GST_OBJECT_NAME(link->data);
        if (find_template(link->data, "sink") && find_template(link->data, "src") &&
            !g_strv_contains(not_filters, name))
            fail_unless(has_row(name), "%s needs a row in its family's filters.c", name);
    }
    gst_plugin_feature_list_free(features);
}
GST_END_TEST

Suite *suite_for_filters(const char *name, void (*fill)(TCase *tcase, int index))
{
    Suite *suite = suite_create(name);
    TCase *registry = tcase_create("registry");
    tcase_add_test(registry, every_registered_filter_is_tested);
    suite_add_tcase(suite, registry);

    for (int i = 0; row(i); i++)
        fill(suite_add_case(suite, row(i)->name), i);
    return suite;
}

const Filter *filter_get(int index)
{
    scratch_write_shift_map("first.npy", 29, 19, 0.25F, -0.5F);
    scratch_write_shift_map("second.npy", 29, 19, 2, 1);
    scratch_write("logo.pgm", "P2 3 2 255 0 90 255 200 30 130", -1);
    return row(index);
}

const Filter *filter_row(int index)
{
    return row(index);
}

const char *filter_name(int index)
{
    return row(index) ? row(index)->name : NULL;
}

bool filter_can_be_mistaken(int index)
{
    return row(index)->mistake.property;
}

static const char *tagged(const Filter *filter, const char *format)
{
    g_autofree char *text = g_strconcat(format, filter->tags, NULL);
    return g_intern_string(text);
}

static char **template_formats(const Filter *filter)
{
    g_autoptr(GstElement) element = gst_object_ref_sink(gst_element_factory_make(filter->name, NULL));
    GstPadTemplate *template = gst_element_get_pad_template(element, "sink");
    g_autoptr(GstCaps) caps = gst_caps_normalize(gst_pad_template_get_caps(template));

    GPtrArray *formats = g_ptr_array_new();
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        const char *format = gst_structure_get_string(gst_caps_get_structure(caps, i), "format");
        if (g_str_equal(format, "v210")) /* a Picture holds only samples of whole bytes */
            continue;
        if (!g_ptr_array_find_with_equal_func(formats, tagged(filter, format), g_str_equal, NULL))
            g_ptr_array_add(formats, g_strdup(tagged(filter, format)));
    }
    g_ptr_array_add(formats, NULL);
    return (char **)g_ptr_array_free(formats, FALSE);
}

const char *filter_usual_format(const Filter *filter)
{
    g_auto(GStrv) formats = template_formats(filter);
    const char *rgba = tagged(filter, "RGBA");
    return g_strv_contains((const char *const *)formats, rgba) ? rgba : g_intern_string(formats[0]);
}

char **filter_formats(const Filter *filter)
{
    g_auto(GStrv) formats = template_formats(filter);
    if (!suite_is_quick())
        return g_steal_pointer(&formats);
    const char *usual = filter_usual_format(filter), *nv12 = tagged(filter, "NV12");
    const bool also_nv12 = g_strv_contains((const char *const *)formats, nv12) && !g_str_equal(usual, nv12);
    return g_strdupv((char *[]){(char *)usual, also_nv12 ? (char *)nv12 : NULL, NULL});
}

const char *filter_one_plane_format(const Filter *filter)
{
    const char *usual = filter_usual_format(filter);
    if (g_str_equal(picture_media_type(usual), "video/x-bayer"))
        return usual;
    return g_str_has_prefix(usual, "RGBA") ? "RGBA" : "GRAY8";
}

int filter_longest_strip(const Filter *filter)
{
    return g_str_equal(filter->name, "clpyrup") ? CLIMG_MAX_SIDE / 2 : 40000;
}
