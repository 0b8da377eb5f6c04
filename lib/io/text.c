#include "io/text.h"
#include <string.h>

static const char *const binary_kinds[][2] = {
    {"\x1F\x8B", "compressed with gzip: unpack it first"},
    {"\x80", "a Python pickle, which is never loaded: save its arrays with numpy.savez"},
    {"\x93NUMPY", "a single NumPy array"},
    {"\x76\x2F\x31\x01", "OpenEXR, which is not supported: save it as a TIFF"},
    {"\xFF\xD8\xFF", "a JPEG, which is not supported"},
    {"MATLAB 5", "a MATLAB file, which is not supported"},
};

bool climg_check_text(const char *bytes, gsize size, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(binary_kinds); i++)
        if (climg_starts_with(bytes, size, binary_kinds[i][0]))
            return climg_invalid(error, "it is %s", binary_kinds[i][1]);
    return !memchr(bytes, '\0', size) ||
           climg_invalid(error, "it is binary, compressed or UTF-16, not plain text");
}

char *climg_text_copy(const char *bytes, gsize size)
{
    const gsize start =
        climg_starts_with(bytes, size, CLIMG_BYTE_ORDER_MARK) ? strlen(CLIMG_BYTE_ORDER_MARK) : 0;
    return g_strndup(bytes + start, size - start);
}

char *climg_text_take_line(char **text)
{
    char *line = *text, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return NULL;
    *text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    line[strcspn(line, "#")] = '\0';
    return g_strchomp(line + strspn(line, " \t\v\f"));
}

const char *climg_text_skip_comments(const char *text, const char *marks)
{
    while (*(text += strspn(text, " \t\r\n")) && strchr(marks, *text))
        text += strcspn(text, "\r\n");
    return text;
}
