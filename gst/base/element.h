/* All that a one-input element says about itself. GstClimgFilter does the rest. */
#pragma once

#include "base/messages.h"
#include "base/settings.h"
#include "base/tensor-format.h"
#include "library/shared/video.h"
#include <math.h>

typedef struct {
    GstClimgVideo in, out;
    GstClimgTensorFormat tensor; /* of an output that is not video */
} GstClimgStream;

/* What a hook works on. */
typedef struct {
    GstElement *element;
    ClimgDevice *device;
    const GstClimgStream *stream;
    const ClimgFrame *src, *dst; /* no `dst` for a frame that passes through */
    /* For an element that works `by_frame`. While its plan is made there are no buffers, and the state is a
     * blank one. */
    GstBuffer *input, *output;
    gpointer state;
} GstClimgPicture;

typedef enum {
    GST_CLIMG_KEEPS_GEOMETRY,
    /* These move pixels, and take only progressive video. */
    GST_CLIMG_SIZE_FROM_CAPS,
    GST_CLIMG_SIZE_FROM_HOOK,
    GST_CLIMG_NOT_VIDEO, /* the output has the element's own template, transform_caps and fixate_caps */
} GstClimgGeometry;

/* What becomes of the picture's shape, and so of the pixel aspect ratio. */
typedef enum {
    GST_CLIMG_AXES_KEPT,
    GST_CLIMG_AXES_SWAPPED,   /* output_side is given the other side of the input */
    GST_CLIMG_AXES_STRETCHED, /* the pixel aspect ratio keeps the shape */
    GST_CLIMG_AXES_BOXED,     /* bars keep it, and pixels are square */
} GstClimgAxes;

typedef struct GstClimgHistoryRules GstClimgHistoryRules;

/* `settings` is one consistent set of values, of the schema's struct. Values that are set while playing pass
 * through `load`, `map` and `process` before any frame meets them. If one fails, the element warns and keeps
 * the last good ones. Every hook is optional. */
typedef struct {
    /* Instances are named after the type, so that of `clblur` is GstClBlur. */
    const char *name, *type_name, *title, *classification, *description;
    const char *input_type;     /* NULL for video/x-raw */
    const char *formats;        /* NULL for GST_CLIMG_FORMATS */
    const char *output_formats; /* if the format may change */
    GstClimgGeometry geometry;
    bool keeps_views;    /* moves pixels, but stereo views stay side by side or one above the other */
    bool makes_sdr;      /* prefers BT.709 SDR for its output, whatever the input's light */
    bool makes_colors;   /* from an input that has none, so the output's format is chosen as if from RGB */
    bool refuses_fields; /* takes only progressive video, though it moves no pixels */
    bool by_frame; /* `process` depends on more than the values, and sees the frames that pass through too */
    bool takes_overlays; /* its input caps may have the feature of overlay compositions */
    bool never_reverts;  /* even while playing, a bad value is an error and a good one holds at once */
    GstClimgSchema schema;

    /* What is kept from frame to frame. It starts as zeros, and is cleared to that by a stop, and by new caps
     * or a flush unless it `outlasts_breaks`. Launches that are replayed refer to it, so unless the element
     * works `by_frame`, each set of values has its own. */
    gsize state_size;
    void (*clear_state)(gpointer state);
    bool outlasts_breaks;
    const GstClimgHistoryRules *history; /* for an element that holds frames back; see history.h */

    /* Parses lists and reads files. `previous`, if not NULL, may have results to share. */
    bool (*load)(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error);
    GstClimgAxes (*axes)(gconstpointer settings);
    /* The output's width (axis 0) or height (1), which never falls as the input's grows. 0 is unknown, and -n
     * is whatever downstream asks for, up to n. */
    int (*output_side)(gconstpointer settings, int axis, int input_side);
    /* Whether new values lead to other caps, in a way that the two hooks above do not show. */
    bool (*changes_caps)(gconstpointer settings, gconstpointer previous);
    /* Where pixels go. Regions and pointers follow it, with the border of `sampling`. The picture has no
     * frames. */
    ClimgMapping *(*map)(gpointer settings, const GstClimgPicture *picture, GError **error);
    /* Whether frames may pass through. */
    bool (*is_identity)(gconstpointer settings, const GstClimgStream *stream);
    /* Queues the work. Unless it works `by_frame` it is called once, and its launches are replayed. Without
     * it, the frame is resampled as `map` says. */
    bool (*process)(gconstpointer settings, const GstClimgPicture *picture, GError **error);

    /* For signals, interfaces and overrides of the base class. */
    void (*class_init)(GstBaseTransformClass *klass);
    void (*type_init)(GType type);
} GstClimgElement;

bool gst_climg_filter_register(GstPlugin *plugin, const GstClimgElement *element);

/* Begins the function that plugin.c calls for FAMILY/NAME.c, which has a `plugin`. */
#define GST_CLIMG_REGISTER(name)                       \
    bool gst_climg_register_##name(GstPlugin *plugin); \
    bool gst_climg_register_##name(GstPlugin *plugin)

/* That function, and the start of the definition of the file's one filter. */
#define GST_CLIMG_FILTER(name)                                     \
    static const GstClimgElement name##_element;                   \
    GST_CLIMG_REGISTER(name)                                       \
    {                                                              \
        return gst_climg_filter_register(plugin, &name##_element); \
    }                                                              \
    static const GstClimgElement name##_element

/* For `map`: output = input * scale + shift, across and then down, between the centres of pixels. */
ClimgMapping *gst_climg_map_scaling(const GstClimgPicture *picture, const double scale[2],
                                    const double shift[2], GError **error);
