/* Reading the files that users name. They are read and never mapped, because a mapped file that is saved in
 * place ends the process. */
#pragma once

#include <climg/error.h>

#define CLIMG_LARGEST_TEXT_FILE (64 << 20)

typedef bool (*ClimgFileParser)(void *result, const char *bytes, gsize size, GError **error);

/* Hands `parse` the bytes of a regular file of at most CLIMG_LARGEST_TEXT_FILE. Errors name the file. */
bool climg_read_file(const char *path, ClimgFileParser parse, void *result, GError **error);

/* The same, for up to 4 GiB. A file above the usual limit is read only if `check_start` accepts its start. */
bool climg_read_large_file(const char *path, ClimgFileParser check_start, ClimgFileParser parse, void *result,
                           GError **error);
