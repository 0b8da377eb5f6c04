#define _POSIX_C_SOURCE 200809L
#include "io/file.h"
#include "core/error.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define LARGEST_FILE ((gint64)4 << 30)
#define START_SIZE (128 << 10)

static bool refuse_errno(GError **error)
{
    return climg_invalid(error, "%s", errno == ENOENT ? "no such file" : g_strerror(errno));
}

/* Reads the first `size` bytes, which must all be of the version of the file that `before` describes. */
static bool parse_bytes(int file, const struct stat *before, gsize size, ClimgFileParser parse, void *result,
                        GError **error)
{
    g_autofree char *bytes = g_try_malloc(size);
    if (!bytes)
        return climg_fail(error, CLIMG_ERROR_LIMIT, "there is not enough memory for it");
    gsize done = 0;
    for (gssize count = 1; count > 0 && done < size; done += count)
        if ((count = pread(file, bytes + done, size - done, (off_t)done)) < 0)
            return refuse_errno(error);

    struct stat after;
    if (fstat(file, &after) != 0)
        return refuse_errno(error);
    if (done < size || after.st_size != before->st_size || after.st_mtim.tv_sec != before->st_mtim.tv_sec ||
        after.st_mtim.tv_nsec != before->st_mtim.tv_nsec)
        return climg_invalid(error, "it changed while it was being read");
    return parse(result, bytes, size, error);
}

static bool parse_file(int file, ClimgFileParser check_start, ClimgFileParser parse, void *result,
                       GError **error)
{
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return refuse_errno(error);
    if (!S_ISREG(status.st_mode))
        return climg_invalid(error, "it is not a regular file");
    if (status.st_size == 0)
        return climg_invalid(error, "it is empty");
    if (status.st_size > (check_start ? LARGEST_FILE : CLIMG_LARGEST_TEXT_FILE))
        return climg_fail(error, CLIMG_ERROR_LIMIT, "it is above the limit of %s",
                          check_start ? "4 GiB" : "64 MiB");
    if (check_start && status.st_size > CLIMG_LARGEST_TEXT_FILE &&
        !parse_bytes(file, &status, START_SIZE, check_start, result, error))
        return false;
    return parse_bytes(file, &status, status.st_size, parse, result, error);
}

bool climg_read_large_file(const char *path, ClimgFileParser check_start, ClimgFileParser parse, void *result,
                           GError **error)
{
    /* Without O_NONBLOCK, opening a FIFO waits for a writer. */
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    const bool parsed = parse_file(file, check_start, parse, result, error);
    if (file >= 0)
        close(file);
    if (!parsed) {
        g_autofree char *name = g_filename_display_name(path);
        g_prefix_error(error, "Cannot read \"%s\": ", name);
    }
    return parsed;
}

bool climg_read_file(const char *path, ClimgFileParser parse, void *result, GError **error)
{
    return climg_read_large_file(path, NULL, parse, result, error);
}
