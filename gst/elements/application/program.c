#include "base/element.h"
#include "io/file.h"
#include "io/numbers.h"

#define MAX_FILE_MIB 1

typedef struct {
    GstClimgSettings shared;
    char *source, *location, *params;

    char *file_text; /* a GRefString */
    ClimgProgram *program;
    ClimgProgramParams call;
} Settings;

static const GstClimgProperty properties[] = {
    GST_CLIMG_DEVICE,
    GST_CLIMG_TEXT(
        Settings, source, "source",
        "OpenCL C that defines float4 process(int2 position, climg_frame input, const float *params)"),
    GST_CLIMG_TEXT(Settings, location, "location",
                   "A file that holds the source. Setting it again reads it again"),
    GST_CLIMG_TEXT(Settings, params, "params", "Up to 32 numbers for the program; the rest are 0"),
    GST_CLIMG_INTERPOLATION(Settings, call.interpolation),
    GST_CLIMG_BORDER(Settings, call.border, CLIMG_BORDER_REPLICATE),
    {0},
};

static bool take_text(void *result, const char *bytes, gsize size, GError **error)
{
    if (size > MAX_FILE_MIB << 20)
        return gst_climg_fail(error, CLIMG_ERROR_LIMIT, "it is above the limit of %d MiB", MAX_FILE_MIB);
    if (memchr(bytes, 0, size))
        return gst_climg_invalid(error, "it is binary or UTF-16, not plain text");
    *(char **)result = g_ref_string_new_len(bytes, (gssize)size);
    return true;
}

static bool load_program(Settings *s, const Settings *old, GError **error)
{
    if (!s->source == !s->location)
        return gst_climg_invalid(error, s->source ? "source and location are both set, so clear one"
                                                  : "There is no program: set source or location");
    if (s->source) {
        s->program = climg_program_new(s->source, "source");
        return true;
    }

    if (old && old->location == s->location)
        s->file_text = g_ref_string_acquire(old->file_text);
    else if (!climg_read_file(s->location, take_text, &s->file_text, error))
        return false;
    g_autofree char *name = g_filename_display_name(s->location);
    s->program = climg_program_new(s->file_text, name);
    return true;
}

static bool load(gpointer settings, gconstpointer previous, ClimgDevice *device, GError **error)
{
    Settings *s = settings;
    g_autoptr(GArray) numbers = climg_parse_numbers(s->params, "params", error);
    if (!numbers)
        return false;
    if (numbers->len > CLIMG_MAX_PROGRAM_VALUES)
        return gst_climg_fail(error, CLIMG_ERROR_LIMIT, "params has %u numbers, but is limited to %d",
                              numbers->len, CLIMG_MAX_PROGRAM_VALUES);

    s->call.border_color = s->shared.border_color;
    for (guint i = 0; i < numbers->len; i++)
        s->call.values[i] = (float)g_array_index(numbers, double, i);
    return load_program(s, previous, error);
}

static void unload(gpointer settings)
{
    Settings *s = settings;
    g_clear_pointer(&s->file_text, g_ref_string_release);
    g_clear_pointer(&s->program, climg_program_free);
}

static bool process(gconstpointer settings, const GstClimgPicture *picture, GError **error)
{
    const Settings *s = settings;
    return climg_run_program(picture->src, picture->dst, s->program, &s->call, error);
}

GST_CLIMG_FILTER(program) = {
    .name = "clprogram",
    .type_name = "GstClProgram",
    .title = "OpenCL program",
    .classification = "Filter/Effect/Video",
    .description = "Runs your own OpenCL C for each pixel",
    .schema = {sizeof(Settings), properties, unload, &(const Settings){.call = CLIMG_PROGRAM_PARAMS_INIT}},
    .load = load,
    .process = process,
};
