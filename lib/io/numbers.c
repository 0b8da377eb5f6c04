#include "io/numbers.h"
#include "core/error.h"
#include <math.h>
#include <string.h>

static const char separators[] = " \t\r\n,;[]<>(){}";

GArray *climg_parse_numbers(const char *text, const char *name, GError **error)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(double));
    for (const char *word = text ? text : ""; *(word += strspn(word, separators));) {
        const gsize length = strcspn(word, separators);
        char *end;
        const double number = g_ascii_strtod(word, &end);
        if (end != word + length || !isfinite(number)) {
            g_autofree char *shown = g_utf8_make_valid(word, (gssize)MIN(length, 40));
            g_set_error(error, CLIMG_ERROR, CLIMG_ERROR_INVALID,
                        "%s holds \"%s\", which is not a finite number", name, shown);
            return NULL;
        }
        g_array_append_val(numbers, number);
        word = end;
    }
    return g_steal_pointer(&numbers);
}

bool climg_parse_optional_numbers(const char *text, const char *name, guint count, double *numbers,
                                  bool *given, GError **error)
{
    g_autoptr(GArray) list = climg_parse_numbers(text, name, error);
    if (!list)
        return false;
    *given = list->len > 0;
    if (*given && list->len != count)
        return climg_invalid(error, "%s needs %u numbers, not %u", name, count, list->len);
    for (guint i = 0; i < list->len; i++)
        numbers[i] = g_array_index(list, double, i);
    return true;
}
