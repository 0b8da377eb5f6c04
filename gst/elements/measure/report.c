#define _XOPEN_SOURCE 700 /* NOLINT: for realpath() */
#include "elements/measure/report.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>

static double number(const GstStructure *structure, const char *name)
{
    return g_value_get_double(gst_structure_get_value(structure, name));
}

char *gst_climg_report_to_text(const GstStructure *report, const char *name)
{
    const GstStructure *ms = gst_value_get_structure(gst_structure_get_value(report, "frame_ms"));
    const GstStructure *latency = gst_value_get_structure(gst_structure_get_value(report, "latency_ms"));
    GString *text = g_string_new(NULL);
    g_string_printf(
        text,
        "%s: %.1f fps, %" G_GUINT64_FORMAT " frames in %.2f s; ms a frame: p50 %.2f, p95 %.2f, p99 %.2f, "
        "max %.2f; latency: p50 %.2f, p99 %.2f; limit: %s; CPU %.0f%%; device: %s\n",
        name, number(report, "fps"), g_value_get_uint64(gst_structure_get_value(report, "frames")),
        number(report, "seconds"), number(ms, "p50"), number(ms, "p95"), number(ms, "p99"), number(ms, "max"),
        number(latency, "p50"), number(latency, "p99"), gst_structure_get_string(report, "limit"),
        number(report, "cpu_percent"), gst_structure_get_string(report, "device"));

    const GValue *elements = gst_structure_get_value(report, "elements");
    for (guint i = 0; elements && i < gst_value_array_get_size(elements); i++) {
        const GstStructure *element = gst_value_get_structure(gst_value_array_get_value(elements, i));
        g_string_append_printf(text, "  %s: %.1f us of kernels a frame\n",
                               gst_structure_get_string(element, "name"), number(element, "kernel_us"));
    }
    return g_string_free(text, FALSE);
}

static void append_string(GString *json, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_string_append_c(json, '"');
    for (const char *c = valid; *c; c++)
        g_string_append_printf(json, (guchar)*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    g_string_append_c(json, '"');
}

static void append_value(GString *json, const GValue *value) /* NOLINT(misc-no-recursion) */
{
    if (GST_VALUE_HOLDS_STRUCTURE(value)) {
        const GstStructure *structure = gst_value_get_structure(value);
        g_string_append_c(json, '{');
        for (int i = 0; i < gst_structure_n_fields(structure); i++) {
            const char *name = gst_structure_nth_field_name(structure, i);
            g_string_append_printf(json, "%s\"%s\": ", i ? ", " : "", name);
            append_value(json, gst_structure_get_value(structure, name));
        }
        g_string_append_c(json, '}');
    } else if (GST_VALUE_HOLDS_ARRAY(value)) {
        g_string_append_c(json, '[');
        for (guint i = 0; i < gst_value_array_get_size(value); i++) {
            g_string_append(json, i ? ", " : "");
            append_value(json, gst_value_array_get_value(value, i));
        }
        g_string_append_c(json, ']');
    } else if (G_VALUE_HOLDS_STRING(value)) {
        append_string(json, g_value_get_string(value));
    } else {
        g_autofree char *text = gst_value_serialize(value);
        g_string_append(json, text);
    }
}

static char *to_json(const GstStructure *report)
{
    g_auto(GValue) value = G_VALUE_INIT;
    gst_value_set_structure(g_value_init(&value, GST_TYPE_STRUCTURE), report);
    GString *json = g_string_new(NULL);
    append_value(json, &value);
    return g_string_free(g_string_append_c(json, '\n'), FALSE);
}

static bool write_to_stream(const char *path, const char *text, GError **error)
{
    FILE *stream = g_fopen(path, "w");
    const bool written = stream && fputs(text, stream) != EOF;
    if (stream && fclose(stream) == 0 && written)
        return true;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), "%s: %s", path, g_strerror(errno));
    return false;
}

/* Only a regular file is replaced by renaming: not a link, a pipe or /dev/null. */
bool gst_climg_report_save(const GstStructure *report, const char *path, GError **error)
{
    g_autofree char *json = to_json(report);
    GStatBuf old;
    const bool exists = g_stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_to_stream(path, json, error);
    g_autofree char *target = realpath(path, NULL);
    return g_file_set_contents_full(target ? target : path, json, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                    exists ? (int)(old.st_mode & 0777) : 0666, error);
}
