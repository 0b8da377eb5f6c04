#include "base/element.h"

typedef struct {
    GstClimgSettings shared;
    int bins;
} Settings;

/* Copies, since holding the buffer would keep it from its pool and from being written downstream. */
typedef struct {
    ClimgImage previous[GST_VIDEO_MAX_PLANES];
} State;

typedef struct {
    int view, channel;
} Place;

/* Each view is measured once, whichever components it holds. The rest is on its way from the device. */
typedef struct {
    int component_count, view_count;
    Place places[GST_VIDEO_MAX_COMPONENTS];
    ClimgImage views[GST_VIDEO_MAX_PLANES];
    ClimgMeasurement *own[GST_VIDEO_MAX_PLANES], *change[GST_VIDEO_MAX_PLANES];
    ClimgImage histograms[GST_VIDEO_MAX_PLANES];
} Results;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_INT(Settings, bins, "bins", "Bins of each channel's histogram (0: no histogram)", 0,
                  CLIMG_MAX_BINS, 0),
    {0},
};

static const struct {
    const char *name;
    ClimgStatistic statistic;
} fields[] = {
    {"mean", CLIMG_STATISTIC_MEAN},
    {"stddev", CLIMG_STATISTIC_STDDEV},
    {"min", CLIMG_STATISTIC_MIN},
    {"max", CLIMG_STATISTIC_MAX},
};

static void clear_state(gpointer state)
{
    for (int i = 0; i < GST_VIDEO_MAX_PLANES; i++)
        climg_image_clear(&((State *)state)->previous[i]);
}

static void clear_results(Results *results)
{
    for (int i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
        climg_measurement_free(results->own[i]);
        climg_measurement_free(results->change[i]);
        climg_image_clear(&results->histograms[i]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, clear_results)

static bool start_histogram(const ClimgImage *src, ClimgDevice *device, int bins, ClimgImage *histogram,
                            GError **error)
{
    const int rows = bins > CLIMG_MAX_SIDE ? 2 : 1;
    return climg_image_alloc(histogram, device, bins / rows, rows, CLIMG_DEPTH_32S, src->channels, error) &&
           climg_histogram(src, histogram, NULL, error) &&
           climg_buffer_prefetch(histogram->buffer, CLIMG_SIDE_HOST, error);
}

/* The first frame is its own predecessor. */
static bool start_plane(const GstClimgPicture *picture, int plane, int bins, Results *results, GError **error)
{
    const ClimgImage *src = &results->views[plane];
    ClimgImage *previous = &((State *)picture->state)->previous[plane];
    if (!previous->buffer && (!climg_image_alloc(previous, picture->device, src->width, src->height,
                                                 src->depth, src->channels, error) ||
                              !climg_copy(src, previous, error)))
        return false;

    guint32 wanted = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        wanted |= fields[i].statistic;
    return (results->own[plane] = climg_measure(src, wanted, error)) &&
           (results->change[plane] =
                climg_measure_difference(src, previous, CLIMG_STATISTIC_NORM_L1, error)) &&
           (!bins || start_histogram(src, picture->device, bins, &results->histograms[plane], error)) &&
           climg_copy(src, previous, error);
}

static bool find_views(Results *results, const ClimgFrame *frame, GError **error)
{
    for (int c = 0; c < results->component_count; c++) {
        ClimgImage view;
        Place *place = &results->places[c];
        if (!climg_frame_component(frame, c, &view, &place->channel, error))
            return false;
        const ClimgImage *known = results->views;
        while (known < results->views + results->view_count &&
               (known->buffer != view.buffer || known->offset != view.offset ||
                known->channels != view.channels))
            known++;
        place->view = (int)(known - results->views);
        results->views[place->view] = view;
        results->view_count = MAX(results->view_count, place->view + 1);
    }
    return true;
}

static bool add_statistic(GstStructure *report, const char *name, const Results *results,
                          ClimgMeasurement *const *measurements, ClimgStatistic statistic, GError **error)
{
    g_auto(GValue) array = G_VALUE_INIT;
    g_value_init(&array, GST_TYPE_ARRAY);
    for (int c = 0; c < results->component_count; c++) {
        const Place place = results->places[c];
        const double samples = (double)results->views[place.view].width * results->views[place.view].height;
        double values[4];
        if (!climg_measurement_read(measurements[place.view], statistic, values, error))
            return false;
        gst_climg_append_double(&array,
                                values[place.channel] / (statistic == CLIMG_STATISTIC_NORM_L1 ? samples : 1));
    }
    gst_structure_set_value(report, name, &array);
    return true;
}

static bool add_histograms(GstStructure *report, const Results *results, int bins, GError **error)
{
    g_auto(GValue) array = G_VALUE_INIT;
    g_value_init(&array, GST_TYPE_ARRAY);
    for (int c = 0; c < results->component_count; c++) {
        const Place place = results->places[c];
        const ClimgImage *histogram = &results->histograms[place.view];
        const int row_length = histogram->width * histogram->channels;
        g_autofree gint32 *counts = g_new(gint32, (gsize)row_length * histogram->height);
        if (!climg_image_read(histogram, counts, row_length * (gssize)sizeof *counts, error))
            return false;

        GValue own = G_VALUE_INIT;
        gst_value_array_init(&own, bins);
        for (int bin = 0; bin < bins; bin++)
            gst_climg_append_double(&own, counts[bin * histogram->channels + place.channel]);
        gst_value_array_append_and_take_value(&array, &own);
    }
    gst_structure_set_value(report, "histogram", &array);
    return true;
}

static bool post(const GstClimgPicture *picture, const Results *results, int bins, GError **error)
{
    g_autoptr(GstStructure) report =
        gst_structure_new("clstats", "timestamp", GST_TYPE_CLOCK_TIME, GST_BUFFER_PTS(picture->input), NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        if (!add_statistic(report, fields[i].name, results, results->own, fields[i].statistic, error))
            return false;
    if (!add_statistic(report, "difference", results, results->change, CLIMG_STATISTIC_NORM_L1, error) ||
        (bins && !add_histograms(report, results, bins, error)))
        return false;
    gst_element_post_message(picture->element,
                             gst_message_new_element(GST_OBJECT(picture->element), g_steal_pointer(&report)));
    return true;
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const int bins = ((const Settings *)settings)->bins;
    g_auto(Results) results = {(int)GST_VIDEO_INFO_N_COMPONENTS(&picture->stream->in.info)};
    if (!find_views(&results, picture->src, error))
        return false;
    for (int i = 0; i < results.view_count; i++)
        if (!start_plane(picture, i, bins, &results, error))
            return false;
    return !picture->input || post(picture, &results, bins, error);
}

static bool is_identity(gconstpointer settings, const GstClimgStream *stream)
{
    return true;
}

GST_CLIMG_FILTER(stats) = {
    .name = "clstats",
    .type_name = "GstClStats",
    .title = "OpenCL statistics",
    .classification = "Filter/Analyzer/Video",
    .description = "Posts each frame's mean, deviation, extremes, change and histogram",
    .by_frame = true,
    .schema = {sizeof(Settings), properties},
    .state_size = sizeof(State),
    .clear_state = clear_state,
    .is_identity = is_identity,
    .process = process,
};
