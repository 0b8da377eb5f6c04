/* All that a one-input element says about itself. GstClimgFilter does the rest. */
#pragma once

#include "math/matrix.h"
#include "messages.h"
#include "settings.h"
#include "video.h"
#include <climg/lens.h>

typedef struct {
    GstClimgVideo in, out;
} GstClimgStream;

/* A frame, or one field of it. */
typedef struct {
    GstElement *element;
    ClimgDevice *device;
    const GstClimgStream *stream;
    GstBuffer
        *input; /* for its metas and times; NULL for the blank frame that builds a live stream's kernels */
    gpointer state;
    const ClimgFrame *src, *dst; /* no `dst` for a frame that passes through */
    int row_step,
        first_row; /* of the picture's rows in the frame: 1 and 0, or for a field 2 and its parity */
} GstClimgPicture;

typedef struct {
    const GstClimgPicture *picture;
    ClimgDevice *device;
    const GstClimgStream *stream;
    int index;
    const ClimgImage *src, *dst;
    ClimgGrid grid;
    int alpha;              /* the channel that holds alpha or padding; -1 if none does */
    double border_value[4]; /* border-color, in this plane's terms */
} GstClimgPlane;

/* What becomes of the chroma planes of a YUV frame. */
typedef enum {
    GST_CLIMG_CHROMA_PROCESSED,
    GST_CLIMG_CHROMA_KEPT,
    GST_CLIMG_CHROMA_NEUTRAL,
} GstClimgChroma;

typedef enum {
    GST_CLIMG_KEEPS_GEOMETRY, /* and treats the fields of interlaced video one by one */
    GST_CLIMG_SIZE_FROM_CAPS, /* these two move pixels, and take only progressive video */
    GST_CLIMG_SIZE_FROM_HOOK,
} GstClimgGeometry;

/* What becomes of the picture's shape, and so of the pixel aspect ratio. */
typedef enum {
    GST_CLIMG_AXES_KEPT,
    GST_CLIMG_AXES_SWAPPED,   /* output_side is given the other side of the input */
    GST_CLIMG_AXES_STRETCHED, /* the pixel aspect ratio keeps the shape */
    GST_CLIMG_AXES_BOXED,     /* bars keep it, and pixels are square */
} GstClimgAxes;

/* `settings` is one consistent set of values, of the schema's struct. When a hook fails on values that were
 * set while playing, the element warns and goes back to the last good ones. */
typedef struct {
    /* Instances are named after the type, so that of `clblur` is GstClBlur. */
    const char *name, *type_name, *title, *classification, *description;
    const char *formats;
    bool changes_format;
    const char *output_formats; /* if they are not `formats` */
    GstClimgGeometry geometry;
    GstClimgChroma chroma; /* for process_plane */
    bool ignores_fields;   /* takes an interlaced frame whole */
    bool refuses_fields;   /* takes only progressive video */
    bool inspects;         /* `process` also sees the frames that pass through */
    bool never_reverts;    /* a bad value is an error even while playing */
    GstClimgSchema schema;

    /* Optional. What is kept from frame to frame. It starts as zeros, and is cleared to that by new caps, a
     * flush or a stop. Before new caps and the end of the stream, `drain` posts what is still owed. */
    gsize state_size;
    void (*clear_state)(gpointer state);
    void (*interrupt)(gpointer state); /* if given, new caps and a flush call it, and clear nothing */
    bool (*drain)(GstElement *element, gpointer state, GError **error);

    /* Optional. Parses lists and reads files. `previous`, if not NULL, may have results to share. */
    bool (*load)(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error);
    /* Optional. */
    GstClimgAxes (*axes)(gconstpointer settings);
    /* The output's width (axis 0) or height (1), which never falls as the input's grows; 0 if unknown. */
    int (*output_side)(gconstpointer settings, int axis, int input_side);
    /* Optional. Where input pixels land. With neither, an element that moves pixels drops the regions. */
    ClimgMatrix (*to_output)(gconstpointer settings, const GstClimgStream *stream);
    bool (*lens_view)(gconstpointer settings, const GstClimgStream *stream, ClimgLensView *view,
                      GError **error);
    /* Optional. Whether frames may pass through. */
    bool (*is_identity)(gconstpointer settings, const GstClimgStream *stream);

    /* Optional. Sees each frame once, with no pixels, before it is processed or QoS drops it. */
    bool (*see_frame)(gconstpointer settings, const GstClimgPicture *picture, GError **error);

    /* One of these queues the work. */
    bool (*process_plane)(gpointer settings, const GstClimgPlane *plane, GError **error);
    bool (*process)(gpointer settings, const GstClimgPicture *picture, GError **error);

    /* Optional. An interface that has no methods. */
    GType (*marker_interface)(void);
    /* Optional. For signals and further overrides. */
    void (*class_init)(GstBaseTransformClass *klass);
} GstClimgElement;

bool gst_climg_filter_register(GstPlugin *plugin, const GstClimgElement *element);

/* For a `process` that treats luma alone. */
bool gst_climg_pass_chroma(const GstClimgPicture *picture, GstClimgChroma fate, GError **error);
