/* What the readers of text files share. */
#pragma once

#include "core/error.h"
#include <string.h>

#define CLIMG_BYTE_ORDER_MARK "\xEF\xBB\xBF"

static inline bool climg_starts_with(const void *bytes, gsize size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

/* Refuses bytes that are not text. The error says what they are, if that can be told. */
bool climg_check_text(const char *bytes, gsize size, GError **error);

/* A copy that ends in a NUL, with no byte order mark. */
char *climg_text_copy(const char *bytes, gsize size);

/* Ends the line at `*text` in place, moves `*text` past it, and returns the line without its # comment and
 * its outer blanks. Lines end with LF, CRLF or CR. NULL at the end of the text. */
char *climg_text_take_line(char **text);

/* The first line that is neither blank nor a comment starting with one of `marks`. */
const char *climg_text_skip_comments(const char *text, const char *marks);
