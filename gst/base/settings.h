/* An element's properties, as a struct that one table describes. */
#pragma once

#include <climg/climg.h>
#include <gst/gst.h>

typedef enum {
    GST_CLIMG_KIND_INT,    /* int */
    GST_CLIMG_KIND_DOUBLE, /* double */
    GST_CLIMG_KIND_SWITCH, /* bool */
    GST_CLIMG_KIND_ENUM,   /* int */
    GST_CLIMG_KIND_COLOR,  /* guint */
    GST_CLIMG_KIND_TEXT,   /* char *: NULL when empty, and a new pointer each time that it is set */
    GST_CLIMG_KIND_BYTES,  /* GBytes *; never a GObject property */
} GstClimgKind;

typedef struct {
    const char *type_name;
    const GEnumValue *values;
} GstClimgEnum;

/* A row with no blurb is carried along with the others, but is not a GObject property. */
typedef struct {
    const char *name, *blurb;
    gsize offset;
    GstClimgKind kind;
    double initial, lowest, highest;
    const GstClimgEnum *choices;
    bool set_before_start;
} GstClimgProperty;

typedef struct {
    gsize size;
    const GstClimgProperty *properties; /* ends with a row of zeros */
    /* Releases what the struct holds beyond its properties. Those fields start as their defaults in every
     * copy. */
    void (*unload)(gpointer settings);
    gconstpointer defaults; /* optional; for the fields of a library's parameter struct that have no row */
} GstClimgSchema;

/* The first member of every settings struct, with the properties that elements share. */
typedef struct {
    const GstClimgSchema *schema;
    guint64 given; /* a bit for each row that has been set */
    char *device;
    guint border_color;
    ClimgWarpParams sampling; /* of an element that moves pixels */
} GstClimgSettings;

extern const GstClimgEnum gst_climg_borders, gst_climg_interpolations, gst_climg_warp_interpolations;

/* clang-format off */
#define GST_CLIMG_SIZE_INT sizeof(int)
#define GST_CLIMG_SIZE_DOUBLE sizeof(double)
#define GST_CLIMG_SIZE_SWITCH sizeof(bool)
#define GST_CLIMG_SIZE_ENUM sizeof(int)
#define GST_CLIMG_SIZE_COLOR sizeof(guint)
#define GST_CLIMG_SIZE_TEXT sizeof(char *)
#define GST_CLIMG_SIZE_BYTES sizeof(GBytes *)
/* A field of the wrong size for its kind does not compile. */
#define GST_CLIMG_FIELD(kind, Type, field, name, blurb) \
    name, blurb, offsetof(Type, field) * sizeof(char[sizeof(((Type *)NULL)->field) == GST_CLIMG_SIZE_##kind ? 1 : -1]), GST_CLIMG_KIND_##kind
#define GST_CLIMG_INT(Type, field, name, blurb, lowest, highest, initial) \
    {GST_CLIMG_FIELD(INT, Type, field, name, blurb), initial, lowest, highest}
#define GST_CLIMG_DOUBLE(Type, field, name, blurb, lowest, highest, initial) \
    {GST_CLIMG_FIELD(DOUBLE, Type, field, name, blurb), initial, lowest, highest}
#define GST_CLIMG_ENUM(Type, field, name, blurb, enumeration, initial) \
    {GST_CLIMG_FIELD(ENUM, Type, field, name, blurb), initial, .choices = &(enumeration)}
#define GST_CLIMG_SWITCH(Type, field, name, blurb) {GST_CLIMG_FIELD(SWITCH, Type, field, name, blurb)}
#define GST_CLIMG_TEXT(Type, field, name, blurb) {GST_CLIMG_FIELD(TEXT, Type, field, name, blurb)}

#define GST_CLIMG_DEVICE \
    {GST_CLIMG_FIELD(TEXT, GstClimgSettings, device, "device", \
                     "gpu, cpu, an index or part of a name. Empty shares the pipeline's device, or takes the " \
                     "first GPU, or else any device. The default is $CLIMG_DEVICE"), .set_before_start = true}
#define GST_CLIMG_BORDER_COLOR \
    {GST_CLIMG_FIELD(COLOR, GstClimgSettings, border_color, "border-color", \
                     "The colour of a constant border, as 0xAARRGGBB"), 0xFF000000}
#define GST_CLIMG_BORDER(Type, field, initial) \
    GST_CLIMG_ENUM(Type, field, "border", "What lies beyond the edge", gst_climg_borders, initial), GST_CLIMG_BORDER_COLOR
#define GST_CLIMG_INTERPOLATION(Type, field) \
    GST_CLIMG_ENUM(Type, field, "interpolation", "How to sample between pixels", gst_climg_interpolations, \
                   CLIMG_INTERPOLATION_LINEAR)
#define GST_CLIMG_WARP_INTERPOLATION \
    GST_CLIMG_ENUM(GstClimgSettings, sampling.interpolation, "interpolation", "How to sample between pixels", \
                   gst_climg_warp_interpolations, CLIMG_INTERPOLATION_AUTO)
#define GST_CLIMG_WARP_SAMPLING \
    GST_CLIMG_WARP_INTERPOLATION, GST_CLIMG_BORDER(GstClimgSettings, sampling.border, CLIMG_BORDER_CONSTANT)
#define GST_CLIMG_AUTO_BLURB "Bilinear, but filtered where the picture shrinks"
/* clang-format on */

/* A property's id is its row, counted from 1. */
void gst_climg_settings_install(const GstClimgSchema *schema, GObjectClass *klass);

/* Settings are reference counted, and have no lock of their own. */
gpointer gst_climg_settings_new(const GstClimgSchema *schema);
gpointer gst_climg_settings_copy(gconstpointer settings);
gpointer gst_climg_settings_ref(gpointer settings);
void gst_climg_settings_unref(gpointer settings);
/* Takes over `settings`, which may be NULL. */
void gst_climg_settings_replace(GstClimgSettings **slot, GstClimgSettings *settings);

void gst_climg_settings_set(gpointer settings, guint id, const GValue *value);
void gst_climg_settings_get(gconstpointer settings, guint id, GValue *value);

/* Whether the property at `field` of `settings` has been set, even if to its default. */
bool gst_climg_settings_is_given(gconstpointer settings, gconstpointer field);

/* Numbers are stored even when out of range, so that this check can report them on the bus. */
bool gst_climg_settings_check(gconstpointer settings, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClimgSettings, gst_climg_settings_unref)
