#include "base/regions.h"
#include <climg/error.h>
#include <string.h>
#if HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Stands in for an analytics meta that could not be moved with the picture, so that a reader further on does
 * not take the frame for one with no regions. */
#define LOST_REGIONS_META "GstClimgLostRegionsMeta"

static bool is_roi(const GstMeta *meta)
{
    return meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE;
}

/* By name, which needs no analytics library. */
bool gst_climg_meta_holds_regions(const GstMeta *meta)
{
    const char *api = g_type_name(meta->info->api);
    return is_roi(meta) || g_str_has_prefix(api, "GstAnalyticsRelationMeta") ||
           g_str_has_prefix(api, LOST_REGIONS_META);
}

static int within_reach(gint64 edge)
{
    return (int)CLAMP(edge, -GST_CLIMG_FARTHEST_EDGE, GST_CLIMG_FARTHEST_EDGE);
}

/* A negative side reaches back from the corner. */
static ClimgRegion box_of(int x, int y, gint64 width, gint64 height)
{
    const int left = within_reach(x + MIN(width, 0)), top = within_reach(y + MIN(height, 0));
    return (ClimgRegion){left, top, within_reach(x + MAX(width, 0)) - left,
                         within_reach(y + MAX(height, 0)) - top};
}

static GArray *moved_boxes(ClimgRegion box, GstClimgMoveRegion move, gpointer data)
{
    GArray *moved = g_array_new(FALSE, FALSE, sizeof box);
    move(&box, moved, data);
    for (guint i = moved->len; i-- > 0;)
        if (g_array_index(moved, ClimgRegion, i).width <= 0 ||
            g_array_index(moved, ClimgRegion, i).height <= 0)
            g_array_remove_index(moved, i);
    return moved;
}

/* Detectors store a position left of or above the frame in the unsigned x and y. */
static GstClimgRegion read_roi(const GstVideoRegionOfInterestMeta *roi)
{
    return (GstClimgRegion){box_of((gint)roi->x, (gint)roi->y, roi->w, roi->h), roi->roi_type, roi->id};
}

static void move_roi(GstBuffer *output, const GstVideoRegionOfInterestMeta *roi, GstClimgMoveRegion move,
                     gpointer data)
{
    g_autoptr(GArray) boxes = moved_boxes(read_roi(roi).box, move, data);
    for (guint i = 0; i < boxes->len; i++) {
        const ClimgRegion *box = &g_array_index(boxes, ClimgRegion, i);
        GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id(
            output, roi->roi_type, box->x, box->y, box->width, box->height);
        moved->id = roi->id;
        moved->parent_id = roi->parent_id;
        for (const GList *param = roi->params; param; param = param->next)
            gst_video_region_of_interest_meta_add_param(moved, gst_structure_copy(param->data));
    }
}

#if HAVE_ANALYTICS
/* Some detectors leave the type to a related classification. */
static GQuark detection_type(GstAnalyticsODMtd *detection)
{
    GQuark type = gst_analytics_od_mtd_get_obj_type(detection);
    GstAnalyticsClsMtd classes;
    if (type || !gst_analytics_relation_meta_get_direct_related(
                    detection->meta, detection->id, GST_ANALYTICS_REL_TYPE_ANY,
                    gst_analytics_cls_mtd_get_mtd_type(), &(gpointer){NULL}, &classes))
        return type;
    float best = -G_MAXFLOAT;
    for (gsize i = 0; i < gst_analytics_cls_mtd_get_length(&classes); i++)
        if (gst_analytics_cls_mtd_get_level(&classes, i) > best) {
            best = gst_analytics_cls_mtd_get_level(&classes, i);
            type = gst_analytics_cls_mtd_get_quark(&classes, i);
        }
    return type;
}

static ClimgRegion detection_box(GstAnalyticsODMtd *detection, float *confidence)
{
    int x = 0, y = 0, width = 0, height = 0;
    gst_analytics_od_mtd_get_location(detection, &x, &y, &width, &height, confidence);
    return box_of(x, y, width, height);
}

static void read_detections(GArray *regions, GstAnalyticsRelationMeta *meta)
{
    gpointer position = NULL;
    GstAnalyticsODMtd detection;
    while (gst_analytics_relation_meta_iterate(meta, &position, gst_analytics_od_mtd_get_mtd_type(),
                                               &detection)) {
        const GstClimgRegion region = {detection_box(&detection, NULL), detection_type(&detection),
                                       (int)detection.id};
        g_array_append_val(regions, region);
    }
}

/* The id of an analytics entry on the input, and of one of its copies on the output. */
typedef struct {
    guint from, to;
} Copy;

typedef struct {
    GstBuffer *output, *input;
    GstAnalyticsRelationMeta *target;
    GArray *copies;
} Analytics;

static const GstAnalyticsMtdImpl *kind_of(GstAnalyticsMtd *entry)
{
    return (const GstAnalyticsMtdImpl *)gst_analytics_mtd_get_mtd_type(entry); /* NOLINT(*-int-to-ptr) */
}

/* Kinds with a transform of their own, such as segmentation masks, have positions that only they know. A
 * tensor has one only to count its references. */
static bool has_positions(GstAnalyticsMtd *entry)
{
    return kind_of(entry)->mtd_meta_transform && !g_str_equal(kind_of(entry)->name, "tensor");
}

static void copy_entry(const Analytics *analytics, GstAnalyticsMtd *entry)
{
    const GstAnalyticsMtdImpl *kind = kind_of(entry);
    const gsize size = gst_analytics_mtd_get_size(entry);
    GstAnalyticsMtd copy;
    memcpy(gst_analytics_relation_meta_add_mtd(analytics->target, kind, size, &copy),
           gst_analytics_relation_meta_get_mtd_data(entry->meta, entry->id), size);
    if (kind->mtd_meta_transform)
        kind->mtd_meta_transform(analytics->output, &copy, analytics->input, _gst_meta_transform_copy,
                                 &(GstMetaTransformCopy){FALSE, 0, -1});
    g_array_append_vals(analytics->copies, &(Copy){entry->id, copy.id}, 1);
}

typedef struct {
    GstAnalyticsODMtd detection;
    ClimgRegion box;
    float confidence;
} MovedDetection;

static void add_detection(const Analytics *analytics, MovedDetection *moved)
{
    GstAnalyticsODMtd copy;
    if (gst_analytics_relation_meta_add_od_mtd(
            analytics->target, gst_analytics_od_mtd_get_obj_type(&moved->detection), moved->box.x,
            moved->box.y, moved->box.width, moved->box.height, moved->confidence, &copy))
        g_array_append_vals(analytics->copies, &(Copy){moved->detection.id, copy.id}, 1);
}

/* Adds the first of the detection's boxes and leaves the others in `repeats`. False if it has none. */
static bool move_detection(const Analytics *analytics, GstAnalyticsODMtd *detection, GArray *repeats,
                           GstClimgMoveRegion move, gpointer data)
{
    MovedDetection moved = {*detection};
    g_autoptr(GArray) boxes = moved_boxes(detection_box(detection, &moved.confidence), move, data);
    for (guint i = 0; i < boxes->len; i++) {
        moved.box = g_array_index(boxes, ClimgRegion, i);
        if (i == 0)
            add_detection(analytics, &moved);
        else
            g_array_append_val(repeats, moved);
    }
    return boxes->len > 0;
}

static void copy_relations(const Analytics *analytics, GstAnalyticsRelationMeta *source)
{
    const Copy *copies = (gpointer)analytics->copies->data;
    for (guint i = 0; i < analytics->copies->len; i++)
        for (guint j = 0; j < analytics->copies->len; j++) {
            const GstAnalyticsRelTypes relation =
                gst_analytics_relation_meta_get_relation(source, copies[i].from, copies[j].from);
            if (relation)
                gst_analytics_relation_meta_set_relation(analytics->target, relation, copies[i].to,
                                                         copies[j].to);
        }
}

/* An entry's id is its place in the list. To keep the ids, a blank takes the place of an entry that is left
 * out, and the repeats of detections come last. */
static void copy_analytics(GstBuffer *output, GstBuffer *input, GstAnalyticsRelationMeta *source,
                           GstClimgMoveRegion move, gpointer data)
{
    static const GstAnalyticsMtdImpl blank = {"climg-left-out"};
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(Copy));
    g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(MovedDetection));
    const Analytics analytics = {output, input, gst_buffer_add_analytics_relation_meta(output), copies};
    for (guint id = 0; id < gst_analytics_relation_get_length(source); id++) {
        GstAnalyticsMtd entry;
        bool is_kept = gst_analytics_relation_meta_get_mtd(source, id, GST_ANALYTICS_MTD_TYPE_ANY, &entry);
        if (is_kept && move && gst_analytics_mtd_get_mtd_type(&entry) == gst_analytics_od_mtd_get_mtd_type())
            is_kept = move_detection(&analytics, &entry, repeats, move, data);
        else if (is_kept && (!move || !has_positions(&entry)))
            copy_entry(&analytics, &entry);
        else
            is_kept = false;
        if (!is_kept)
            gst_analytics_relation_meta_add_mtd(analytics.target, &blank, 0, &entry);
    }
    for (guint i = 0; i < repeats->len; i++)
        add_detection(&analytics, &g_array_index(repeats, MovedDetection, i));
    copy_relations(&analytics, source);
}
#endif

GArray *gst_climg_regions_read(GstBuffer *buffer, GError **error)
{
    g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(GstClimgRegion));
    gpointer position = NULL;
    for (GstMeta *meta; (meta = gst_buffer_iterate_meta(buffer, &position));) {
        if (is_roi(meta)) {
            const GstClimgRegion region = read_roi((GstVideoRegionOfInterestMeta *)meta);
            g_array_append_val(regions, region);
#if HAVE_ANALYTICS
        } else if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE) {
            read_detections(regions, (GstAnalyticsRelationMeta *)meta);
#endif
        } else if (gst_climg_meta_holds_regions(meta)) {
            g_set_error_literal(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                                "A frame's regions came in an analytics meta, which this build cannot read. "
                                "Build gst-climg with gstreamer-analytics-1.0");
            return NULL;
        }
    }
    return g_steal_pointer(&regions);
}

static gpointer register_lost_regions(gpointer unused)
{
    return (gpointer)gst_meta_register_custom(LOST_REGIONS_META, (const char *[]){NULL}, NULL, NULL, NULL);
}

void gst_climg_regions_copy_meta(GstBuffer *output, GstBuffer *input, GstMeta *meta, GstClimgMoveRegion move,
                                 gpointer data)
{
#if HAVE_ANALYTICS
    if (meta->info->api == GST_ANALYTICS_RELATION_META_API_TYPE) {
        copy_analytics(output, input, (GstAnalyticsRelationMeta *)meta, move, data);
        return;
    }
#endif
    static GOnce lost_regions = G_ONCE_INIT;
    if (move && is_roi(meta))
        move_roi(output, (GstVideoRegionOfInterestMeta *)meta, move, data);
    else if (move || !meta->info->transform_func ||
             !meta->info->transform_func(output, meta, input, _gst_meta_transform_copy,
                                         &(GstMetaTransformCopy){FALSE, 0, -1}))
        gst_buffer_add_meta(output, g_once(&lost_regions, register_lost_regions, NULL), NULL);
}

void gst_climg_regions_copy(GstBuffer *output, GstBuffer *input, GstClimgMoveRegion move, gpointer data)
{
    gpointer position = NULL;
    for (GstMeta *meta; (meta = gst_buffer_iterate_meta(input, &position));)
        if (gst_climg_meta_holds_regions(meta))
            gst_climg_regions_copy_meta(output, input, meta, move, data);
}
